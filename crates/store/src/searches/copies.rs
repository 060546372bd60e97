//! A whole search, on its way from one database to another.

use std::collections::HashMap;

use knights_model::{Merge, Millis, SearchId, SolutionId};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::{Audit, Db, LogRow, Result, SearchRow, ShardRow};

/// All that is stored of a search, but for what follows from its state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SearchCopy {
    pub row: SearchRow,
    pub state: Vec<u8>,
    pub certificate: Option<Vec<u8>>,
    pub shards: Vec<ShardRow>,
    pub log: Vec<LogRow>,
    pub audits: Vec<Audit>,
    pub merges: Vec<Merge>,
    /// The solutions that it has reported, and which members of their classes.
    pub solutions: Vec<(SolutionId, u8)>,
    distrusted: Vec<String>,
    improvements: Vec<(u32, Millis, u64)>,
}

impl SearchCopy {
    /// About how large it is.
    pub fn bytes(&self) -> usize {
        let log = self.log.iter().map(|logged| logged.entry.len());
        let shards = self.shards.iter().map(|shard| shard.body.len());
        let rest = [
            self.state.len(),
            self.row.spec.len(),
            8 * self.solutions.len(),
        ];
        log.chain(shards)
            .chain(rest)
            .chain(self.certificate.iter().map(Vec::len))
            .sum()
    }
}

impl Db<'_> {
    /// Reads a whole search.
    pub fn copy_search(self, row: SearchRow) -> Result<SearchCopy> {
        let id = [row.id];
        let solutions = "SELECT solution, members FROM search_solutions WHERE search = ?";
        let improvements = "SELECT size, found_at, busy_micros FROM improvements WHERE search = ?";
        let distrusted = "SELECT name FROM distrusted WHERE search = ?";
        Ok(SearchCopy {
            state: self.state(row.id)?,
            certificate: self.certificate(row.id)?,
            shards: self.shards(row.id)?,
            log: self.whole_log(row.id)?,
            audits: self.audits(row.id)?,
            merges: self.merges(row.id)?,
            solutions: self.all(solutions, id, |row| row.try_into())?,
            distrusted: self.all(distrusted, id, |row| row.get(0))?,
            improvements: self.all(improvements, id, |row| row.try_into())?,
            row,
        })
    }

    /// Empties the search with this number, so that a copy can be pasted over it.
    pub fn clear_search(self, id: SearchId) -> Result<()> {
        let tables = [
            "shards",
            "log",
            "audits",
            "search_solutions",
            "improvements",
            "merges",
        ];
        let clear = |table| self.run(&format!("DELETE FROM {table} WHERE search = ?"), [id]);
        tables.into_iter().try_for_each(clear)
    }

    /// Fills the empty search whose number `copy` has. Its log entries get new numbers.
    pub fn paste_search(self, copy: SearchCopy) -> Result<SearchRow> {
        let SearchCopy { mut row, .. } = copy;
        let (search, old_log) = (row.id, std::mem::take(&mut row.old_log));
        self.save_state(search, &copy.state)?;
        self.save_certificate(search, copy.certificate.as_deref())?;
        for shard in copy.shards {
            self.add_shard(&ShardRow { search, ..shard })?;
        }
        let mut numbers = HashMap::new();
        for LogRow { id, worker, entry } in copy.log {
            let number = self.log(search, worker.as_deref(), &entry)?;
            numbers.insert(id, number);
            if id <= old_log {
                row.old_log = number;
            }
        }
        for audit in copy.audits.into_iter().filter(|it| it.verdict.is_some()) {
            // A mismatch outlives its slice. No entry has a negative number.
            let unused =
                || self.value("SELECT min(coalesce(min(slice), 0), 0) - 1 FROM audits", []);
            let slice = numbers
                .get(&audit.slice)
                .map_or_else(unused, |&it| Ok(it))?;
            self.save_audit(&Audit {
                slice,
                search,
                ..audit
            })?;
        }
        for name in copy.distrusted {
            self.distrust(search, &name)?;
        }
        for (solution, members) in copy.solutions {
            self.run(
                "INSERT INTO search_solutions VALUES (?, ?, ?)",
                (search, solution, members),
            )?;
        }
        for (size, found_at, busy) in copy.improvements {
            self.run(
                "INSERT INTO improvements VALUES (?, ?, ?, ?)",
                (search, size, found_at, busy),
            )?;
        }
        for it in copy.merges {
            self.run(
                "INSERT INTO merges VALUES (?, ?, ?, ?)",
                params![search, it.source, it.search, it.merged_at],
            )?;
        }
        self.save_search(&row)?;
        Ok(row)
    }

    /// The merges that a search has been through, oldest first.
    pub fn merges(self, search: SearchId) -> Result<Vec<Merge>> {
        let query =
            "SELECT source, source_search, merged_at FROM merges WHERE search = ? ORDER BY rowid";
        self.all(query, [search], |row| {
            let (source, search, merged_at) = row.try_into()?;
            Ok(Merge {
                source,
                search,
                merged_at,
            })
        })
    }

    /// The searches that began as `row` did, in this database or another: its copies.
    pub fn copies_of(self, row: &SearchRow) -> Result<Vec<SearchRow>> {
        let query =
            "SELECT * FROM searches WHERE created_at = ? AND kind = ? AND spec = ? ORDER BY id";
        self.all(
            query,
            (row.created_at, &row.kind, &row.spec),
            super::search_row,
        )
    }

    /// Every search of one question, oldest first.
    pub fn searches_asking(self, kind: &str, spec: &str) -> Result<Vec<SearchRow>> {
        let query = "SELECT * FROM searches WHERE kind = ? AND spec = ? ORDER BY id";
        self.all(query, [kind, spec], super::search_row)
    }

    /// Makes `row` the search that its question's command continues.
    pub fn prefer_search(self, row: &SearchRow) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO set_aside SELECT id FROM searches WHERE kind = ? AND spec = ? AND id > ?",
            (&row.kind, &row.spec, row.id),
        )?;
        self.run("DELETE FROM set_aside WHERE search = ?", [row.id])
    }
}
