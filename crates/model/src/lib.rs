//! The plain data that the store, the protocol and the commands share.

mod search;
mod solution;

pub use search::*;
pub use solution::*;

/// Milliseconds since 1970.
pub type Millis = i64;
