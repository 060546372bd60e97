//! Checking what cannot be verified: each slice is logged, judged by a replay, and undone by a rebuild.

pub mod judge;
pub mod log;
pub mod rebuild;
