//! Searches for smallest covers.

mod auto;
mod exact;
mod heuristic;
#[cfg(test)]
mod heuristics_tests;
mod local;
mod published;
mod quick_proof;
mod rubin;
mod spec;

pub use auto::Auto;
pub use exact::{Exact, ExactSpec};
pub use local::Local;
pub use published::{Published, published};
pub use rubin::Rubin;
pub use spec::{CoverSpec, Target};
