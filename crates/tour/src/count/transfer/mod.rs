//! The counts of every length of one width, from a transfer matrix.
//!
//! On a long board, a sweep meets the same states in row after row. They are numbered once, which
//! makes a row a product of fixed sparse matrices, with no hashing. The products are taken modulo
//! primes, a *group* of them side by side in a vector. Groups are independent of each other, and
//! each gives every length's count on the way.

mod matrix;
mod numbering;
mod stages;
mod strip;
mod terms;

pub use matrix::TransferMatrix;
pub use strip::StripQuestion;
pub use terms::{Residues, Terms};
