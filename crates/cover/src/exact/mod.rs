//! Proofs that a cover is optimal, and lists of all optimal covers.
//!
//! A [`Tree`] decides one square at a time, and closes a branch once integer weights show that it
//! needs too many knights. A [`Proof`] asks it about one size after another, so the lower bound
//! rises step by step. A long, narrow board is swept instead, as a [`Strip`]. `docs/proofs.md`
//! states each pruning rule and why it is sound.
//!
//! ```
//! use knights_board::{Board, Budget, CoverProblem};
//! use knights_cover::{Instance, exact::Proof};
//!
//! let instance = Instance::new(CoverProblem::plain(Board::new(12, 12)), None)?;
//! let mut proof = Proof::new(instance);
//! proof.climb(instance, &Budget::unlimited());
//! assert_eq!(proof.lower_bound(), 24);
//! assert_eq!(proof.cover().map(|cover| cover.size()), Some(24));
//! # Ok::<(), knights_cover::InstanceError>(())
//! ```

mod bound;
mod branch;
mod candidates;
mod certificate;
mod estimate;
mod graph;
mod lanes;
mod motions;
mod node;
mod parts;
mod proof;
mod relaxation;
mod strip;
#[cfg(test)]
mod tests;
mod tree;

pub use branch::{Branch, Decision};
pub use certificate::{Certificate, Leaf, Ledger, Replay, Tally, Verdict};
pub use parts::Parts;
pub use proof::Proof;
pub use strip::{Optima, Period, Strip, Sweep, SweepError};
pub use tree::{Aim, Findings, Tree};

/// Changes whenever the same question could get another tree, tally or amount of work.
pub const VERSION: u32 = 1;
