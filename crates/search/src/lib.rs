//! The contract of a sharded, resumable search, and each kind of search on the knight's graph.
//!
//! A kind of search implements [`Kind`], and is listed in [`KINDS`]. The coordinator and the
//! workers see it only as an [`AnyKind`], which speaks bytes.

mod answer;
mod contract;
mod cost;
pub mod counting;
pub mod cover;
mod description;
mod erased;
mod slice;
mod summary;
#[cfg(test)]
mod testing;
pub mod trials;
pub mod verification;
pub mod windows;

pub use answer::{Answer, Census, CoverAnswer, WindowsAnswer};
pub use contract::{
    Context, Demand, Kind, Malformed, Outcome, Refusal, Report, Status, StoredCovers,
};
pub use cost::Cost;
pub use counting::CountAnswer;
pub use description::{Description, SearchCommand};
pub use erased::{
    AnyKind, AnySearch, EncodedOutcome, EncodedReport, Facts, Planned, Submission, decode,
};
pub use knights_tour::Cache;
pub use slice::{Memos, Slice, Warm, time_for_steps};
pub use summary::{DetailTable, Summary};

/// Every kind of search.
pub const KINDS: &[&dyn AnyKind] = &[
    &counting::Blocks,
    &counting::Completions,
    &counting::Enumerate,
    &counting::Estimate,
    &counting::Frontier,
    &counting::Sampling,
    &counting::Symmetric,
    &counting::Transfer,
    &cover::Auto,
    &cover::Exact,
    &cover::Local,
    &cover::Rubin,
    &trials::Trials,
    &verification::BoundVerification,
    &verification::Verification,
    &windows::Windows,
];

/// The kind with this name.
pub fn kind(name: &str) -> Option<&'static dyn AnyKind> {
    KINDS.iter().copied().find(|kind| kind.name() == name)
}
