//! Searches for smallest covers.

mod auto;
mod auto_proof;
mod exact;
mod heuristic;
#[cfg(test)]
mod heuristics_tests;
mod local;
mod published;
mod relaxation;
mod rubin;
mod spec;

pub use auto::Auto;
pub use exact::{Exact, ExactSpec};
pub use local::Local;
pub use published::{Published, published};
pub use relaxation::{relaxation_bound, rough_relaxation_bound};
pub use rubin::Rubin;
pub use spec::{CoverSpec, Target};
