//! The loop that claims shards from a coordinator, runs them and reports.

mod memory;
mod retry;
mod slice;
mod worker;

pub use retry::{Error, RetryingLink};
pub use worker::{WorkerOptions, work};
