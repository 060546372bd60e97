use std::collections::HashMap;

use knights_model::{Millis, SearchId};
use rusqlite::params;

use crate::{Db, LONGEST_LEASE, Result, ShardRow, WorkerId};

/// A worker process, as last heard of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerRow {
    /// Its id.
    pub id: WorkerId,
    /// What its owner calls it.
    pub name: String,
    /// Its program's version.
    pub version: String,
    /// Its threads.
    pub threads: u32,
    /// Bytes for all of them.
    pub memory: u64,
    /// The one search that it serves, if it belongs to a command.
    pub serves: Option<SearchId>,
    /// When it last spoke.
    pub seen_at: Millis,
    /// When it counts as gone.
    pub until: Millis,
    /// The slices that it has reported.
    pub slices: u64,
}

impl Db<'_> {
    /// Adds a worker or brings it up to date, keeping its count of slices. Says whether it is new.
    pub fn see_worker(self, worker: &WorkerRow) -> Result<bool> {
        let WorkerRow {
            id,
            name,
            version,
            threads,
            memory,
            serves,
            seen_at,
            until,
            slices,
        } = worker;
        let known = self.execute(
            "UPDATE workers SET seen_at = ?, until = ? WHERE id = ?",
            [seen_at, until, id],
        )? > 0;
        if !known {
            self.execute(
                "INSERT INTO workers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    id, name, version, threads, memory, serves, seen_at, until, slices
                ],
            )?;
        }
        Ok(!known)
    }

    /// Counts a slice to a worker.
    pub fn credit_worker(self, id: WorkerId) -> Result<()> {
        self.run("UPDATE workers SET slices = slices + 1 WHERE id = ?", [id])
    }

    /// Drops a worker that has left.
    pub fn delete_worker(self, id: WorkerId) -> Result<()> {
        self.release_all(id)?;
        self.run("DELETE FROM workers WHERE id = ?", [id])
    }

    /// Drops the workers that have been gone for ten minutes, or were seen in the future.
    pub fn delete_lost_workers(self, now: Millis) -> Result<()> {
        self.run(
            "DELETE FROM workers WHERE until < ? OR until > ?",
            [now - 600_000, now + LONGEST_LEASE],
        )
    }

    /// Every worker by name, with how many shards it holds.
    pub fn workers(self) -> Result<Vec<(WorkerRow, u64)>> {
        self.all("SELECT *, (SELECT count(*) FROM leases WHERE worker = id) FROM workers ORDER BY name, id", [], |row| {
            let worker = WorkerRow {
                id: row.get(0)?,
                name: row.get(1)?,
                version: row.get(2)?,
                threads: row.get(3)?, memory: row.get(4)?,
                serves: row.get(5)?,
                seen_at: row.get(6)?,
                until: row.get(7)?,
                slices: row.get(8)?,
            };
            Ok((worker, row.get(9)?))
        })
    }

    /// The threads of all live workers.
    pub fn live_threads(self, now: Millis) -> Result<usize> {
        self.value(
            "SELECT coalesce(sum(threads), 0) FROM workers WHERE until >= ?",
            [now],
        )
    }

    /// The live threads that serve only one search, by search, and under `None` those that serve any.
    /// A barred worker serves none.
    pub fn threads_serving(self, now: Millis) -> Result<HashMap<Option<SearchId>, usize>> {
        let query = "SELECT serves, sum(threads) FROM workers WHERE until >= ? AND name NOT IN barred GROUP BY serves";
        Ok(self
            .all(query, [now], |row| row.try_into())?
            .into_iter()
            .collect())
    }

    /// Whether a live worker has this name.
    pub fn is_live(self, name: &str, now: Millis) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT * FROM workers WHERE name = ? AND until >= ?)",
            params![name, now],
        )
    }

    /// The bytes that `shard` needs, if there are live workers and none of them has as many.
    pub fn unmet_need(self, shard: &ShardRow, now: Millis) -> Result<Option<u64>> {
        self.value(
            "SELECT iif(?2 + ?3 > max(memory), ?2 + ?3, NULL) FROM workers WHERE until >= ?1 AND coalesce(serves, ?4) = ?4",
            params![now, shard.memo_bytes, shard.slice_bytes, shard.search],
        )
    }

    /// Bars a name, or lifts the bar.
    pub fn set_barred(self, name: &str, barred: bool) -> Result<()> {
        if barred {
            return self.run("INSERT OR IGNORE INTO barred VALUES (?)", [name]);
        }
        self.run("DELETE FROM barred WHERE name = ?", [name])?;
        self.run("DELETE FROM distrusted WHERE name = ?", [name])
    }

    /// The barred names.
    pub fn barred(self) -> Result<Vec<String>> {
        self.all("SELECT name FROM barred", [], |row| row.get(0))
    }

    /// Keeps a worker away from one search.
    pub fn distrust(self, search: SearchId, name: &str) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO distrusted VALUES (?, ?)",
            params![search, name],
        )
    }

    /// Whether a worker is kept away from a search.
    pub fn is_distrusted(self, search: SearchId, name: &str) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT * FROM distrusted WHERE search = ? AND name = ?)",
            params![search, name],
        )
    }
}
