//! Leases only keep workers from doing the same shard. No result depends on one.

use knights_model::Millis;
use rusqlite::params;

use crate::{Db, Result, ShardId};

/// No lease is granted for longer, so one that ends later shows that the clock has jumped back.
pub const LONGEST_LEASE: Millis = 300_000;

/// A worker process's random id.
pub type WorkerId = i64;

/// A worker's hold on a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    /// The holder.
    pub worker: WorkerId,
    /// When it runs out.
    pub until: Millis,
    /// The work last heard of.
    pub work: i64,
    /// When that last rose.
    pub rose_at: Millis,
}

impl Db<'_> {
    /// The lease on a shard.
    pub fn lease(self, shard: ShardId) -> Result<Option<Lease>> {
        let query = "SELECT worker, until, work, rose_at FROM leases WHERE shard = ?";
        self.first(query, [shard], |row| {
            Ok(Lease {
                worker: row.get(0)?,
                until: row.get(1)?,
                work: row.get(2)?,
                rose_at: row.get(3)?,
            })
        })
    }

    /// Grants or renews the lease on an outstanding shard.
    pub fn set_lease(self, shard: ShardId, lease: Lease) -> Result<()> {
        self.execute(
            "UPDATE shards SET leased = 1 WHERE id = ? AND leased = 0",
            [shard],
        )?;

        self.run(
            "INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?, ?)",
            params![shard, lease.worker, lease.until, lease.work, lease.rose_at],
        )
    }

    /// Puts a shard back in the queue if `worker` holds it, and says whether it did.
    pub fn release(self, shard: ShardId, worker: WorkerId) -> Result<bool> {
        let held = self.execute(
            "DELETE FROM leases WHERE shard = ? AND worker = ?",
            params![shard, worker],
        )? > 0;
        if held {
            self.execute("UPDATE shards SET leased = 0 WHERE id = ?", [shard])?;
        }
        Ok(held)
    }

    /// Puts back every shard that `worker` holds.
    pub fn release_all(self, worker: WorkerId) -> Result<()> {
        self.execute(
            "UPDATE shards SET leased = 0 WHERE id IN (SELECT shard FROM leases WHERE worker = ?)",
            [worker],
        )?;
        self.run("DELETE FROM leases WHERE worker = ?", [worker])
    }

    /// Whether [`expire_leases`](Self::expire_leases) has anything to do.
    pub fn any_lease_overdue(self, now: Millis) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT * FROM leases WHERE until < ? OR until > ?)",
            [now, now + LONGEST_LEASE],
        )
    }

    /// Puts overdue shards back in the queue, each with one more loss.
    pub fn expire_leases(self, now: Millis) -> Result<usize> {
        let window = [now, now + LONGEST_LEASE];
        self.execute(
            "UPDATE shards SET leased = 0, losses = losses + 1
             WHERE id IN (SELECT shard FROM leases WHERE until < ? OR until > ?)",
            window,
        )?;
        self.execute("DELETE FROM leases WHERE until < ? OR until > ?", window)
    }
}
