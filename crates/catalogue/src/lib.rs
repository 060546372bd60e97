//! Searches and stored solutions as people read them.
//!
//! The commands and the dashboard get the same values from the coordinator. Both word them here,
//! so that they cannot disagree about what is found and what is proved.

mod best_known;
mod comparison;
mod disputes;
mod numbering;
mod sequences;
mod solution;
mod subject;
mod terms;
mod text;
mod view;

pub use best_known::BestKnown;
pub use comparison::Comparison;
pub use disputes::{Dispute, disputes};
pub use numbering::Numbering;
pub use sequences::{PublishedTerm, Sequence};
pub use solution::{DecodedSolution, Solved};
pub use subject::{Quantity, Subject};
pub use terms::Term;
pub use text::{Record, cell, plain, record, timestamp};
pub use view::{SearchView, waiting_for};
