//! The entries of a search's log.

use knights_proto::{Outcome, Terms};
use knights_search::{EncodedReport, Facts};
use knights_store::ShardId;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::error::{Result, malformed};

/// One change to a search's state. The variants' order and fields are a storage format.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum LogEntry {
    Begin {
        state: Vec<u8>,
    },
    Plan {
        facts: Facts,
        shards: Vec<(ShardId, Vec<u8>)>,
    },
    Slice(LoggedSlice),
    /// A slice that an audit voided, and the id under which its shard was queued again.
    Void {
        shard: ShardId,
        reissued: ShardId,
    },
    /// Where an upgrade left the search. The entries before it are from earlier kernels.
    Checkpoint {
        state: Vec<u8>,
        shards: Vec<(ShardId, Vec<u8>)>,
        slices: u64,
    },
}

/// All that it takes to run a slice again, and what came of it.
#[derive(Serialize, Deserialize)]
pub struct LoggedSlice {
    pub id: ShardId,
    pub shard: Vec<u8>,
    pub brief: Vec<u8>,
    pub memory: u64,
    pub pieces: u32,
    pub limit: u64,
    pub evidence: Evidence,
    /// The ids given to the remainder.
    pub children: Vec<ShardId>,
}

/// What a replay must repeat.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub tally: Vec<u8>,
    pub remainder: Vec<Vec<u8>>,
    pub work: u64,
    pub solutions: usize,
    /// Each solution was verified, so their hash only has to show up one that was left out.
    digest: u128,
}

impl Evidence {
    pub fn of(outcome: Outcome) -> Self {
        let mut digest = Xxh3::new();
        for solution in &outcome.solutions {
            digest.update(solution);
        }
        Self {
            tally: outcome.tally,
            remainder: outcome.remainder,
            work: outcome.work,
            solutions: outcome.solutions.len(),
            digest: digest.digest128(),
        }
    }

    /// What a kind of search absorbs of it.
    pub fn report<'a>(&'a self, shard: &'a [u8]) -> EncodedReport<'a> {
        EncodedReport {
            shard,
            tally: &self.tally,
            remainder: &self.remainder,
            work: self.work,
            solutions: self.solutions,
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("evidence is plain data")
    }
}

impl LoggedSlice {
    pub fn decode(entry: &[u8]) -> Result<Self> {
        match LogEntry::decode(entry)? {
            LogEntry::Slice(slice) => Ok(slice),
            _ => Err(malformed("the log entry is not a slice")),
        }
    }

    /// The terms for a replay.
    pub fn terms(&self) -> Terms {
        Terms {
            brief: self.brief.clone(),
            memory: self.memory,
            pieces: self.pieces,
            millis: 0,
            replayable: true,
        }
    }
}

impl LogEntry {
    /// The state in an entry from which a rebuild starts.
    pub fn first_state(bytes: &[u8]) -> Option<Vec<u8>> {
        match Self::decode(bytes).ok()? {
            Self::Begin { state } | Self::Checkpoint { state, .. } => Some(state),
            _ => None,
        }
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("entries are plain data")
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes)
            .map_err(|error| malformed(format!("unreadable log entry: {error}")))
    }
}
