//! How the number of workers sets the pace, so that the store's load levels off as it grows.

use knights_model::Millis;
use knights_store::LONGEST_LEASE;

/// The lost leases after which a shard is shown as suspect, and is split.
pub const SUSPECT_LOSSES: u32 = 3;

/// The pace for the live workers' threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pacing {
    pub threads: usize,
}

impl Pacing {
    /// How many outstanding shards keep every thread busy.
    pub fn wanted(self) -> usize {
        2 * self.threads.max(1)
    }

    /// Into how many shards a slice should split its remainder.
    pub fn pieces(self, outstanding: usize) -> u32 {
        if self.threads > 1 {
            self.wanted().div_ceil(outstanding.max(1)).min(64) as u32
        } else {
            1
        }
    }

    /// How long a slice lasts: short while its search is young, so that small jobs answer at once,
    /// and never so short that the workers report more than 200 a second for long.
    pub fn slice_millis(self, busy_micros: u64) -> u64 {
        (busy_micros / 8000).clamp(20, (5 * self.threads as u64).max(2000))
    }

    /// The time between a worker's heartbeats: at most 500 a second in all.
    pub fn heartbeat_millis(self) -> Millis {
        (2 * self.threads as Millis).clamp(1000, LONGEST_LEASE / 8)
    }

    /// How long a silent worker keeps its shards.
    pub fn lease_millis(self) -> Millis {
        4 * self.heartbeat_millis()
    }
}
