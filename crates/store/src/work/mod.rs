//! Work in progress: the queue of shards, their leases, and the workers that hold them.

pub mod leases;
pub mod shards;
pub mod workers;
