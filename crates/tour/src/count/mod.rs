//! Exact counts.
//!
//! | Method | What it counts |
//! |---|---|
//! | [`Counter`] | Any question, by frontier sweeps of two half boards, and the half-turn tours of wide boards |
//! | [`StripQuestion`] | Whole boards of one width and many lengths, by a transfer matrix |
//! | [`OrbitCounter`] | The tours with given symmetries, by a sweep of orbits |
//! | [`Enumerator`] | Any small question, by visiting every tour |
//!
//! All but `StripQuestion` spread the tours along a line of [`POSITIONS`]. Ranges that partition the line
//! can be searched independently, in any order, and their counts add.

mod backtrack;
mod classes;
mod colours;
mod cost;
mod counter;
mod cut;
mod descent;
mod enumerate;
mod join;
mod matching;
mod part;
mod patterns;
mod prefix;
mod quadrants;
mod recurrence;
mod remainders;
#[cfg(test)]
mod sample;
mod symmetric;
mod transfer;
mod trunk;

use std::ops::Range;

pub use classes::{Classifier, SymmetryType};
pub use counter::{Counted, Counter, PatternRange, Trunks};
pub use enumerate::{Enumerator, Visit};
pub use recurrence::Recurrence;
pub use symmetric::{OrbitCounter, OrbitLimits, OrbitPart, OrbitTally, Subgroup, symmetry_classes};
pub use transfer::{MatrixSize, Residues, StripQuestion, Terms, TransferMatrix};
pub(crate) use transfer::{Product, RoundedDown};

/// A place on the line along which a method spreads the tours.
pub type Position = u128;

/// The whole line.
pub const POSITIONS: Range<Position> = 0..1 << 126;
