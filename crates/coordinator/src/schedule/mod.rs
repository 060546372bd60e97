//! Handing shards to workers, and taking in what they report.

pub mod dispatch;
pub mod pacing;
pub mod report;
pub mod shares;
pub mod time_limit;
pub mod workers;
