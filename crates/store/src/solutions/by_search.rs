//! What each search has found, whatever was stored before.

use knights_board::Verified;
use knights_model::{Improvement, Millis, SearchId, Solution, SolutionId, SolutionTotals};
use rusqlite::params;

use crate::{Db, Result, SearchRow, solutions::solution};

impl Db<'_> {
    /// Records that a search has reported these members of stored classes, and counts those that
    /// are new to it in `totals`.
    pub fn add_search_solutions<'a>(
        self,
        search: SearchId,
        reported: impl IntoIterator<Item = (SolutionId, &'a Verified)>,
        totals: &mut SolutionTotals,
    ) -> Result<()> {
        let mut reported: Vec<_> = reported.into_iter().collect();
        reported.sort_unstable_by_key(|&(id, ..)| id);
        let mut insert = self
            .0
            .prepare_cached("INSERT OR IGNORE INTO search_solutions VALUES (?, ?, ?)")?;
        let mut mark = self
            .0
            .prepare_cached("UPDATE search_solutions SET members = members | ?3 WHERE search = ?1 AND solution = ?2 AND members & ?3 = 0")?;
        for (id, Verified { class, member }) in reported {
            if totals.classes == 0 || class.size < totals.size {
                *totals = SolutionTotals {
                    size: class.size,
                    ..SolutionTotals::default()
                };
            }
            let bit = 1 << member.unwrap_or(0);
            let new_class = insert.execute(params![search, id, bit])? > 0;
            let new_member = new_class || mark.execute([search, id, bit])? > 0;
            if class.size == totals.size {
                totals.classes += u64::from(new_class);
                totals.members += u64::from(new_class) * class.members;
                totals.distinct += u64::from(new_member && member.is_some());
            }
        }
        Ok(())
    }

    /// A search's totals, counted afresh. Members are told apart only where there are no clusters: in tours.
    pub fn count_search_solutions(self, search: SearchId) -> Result<SolutionTotals> {
        let totals = self.first(
            "SELECT size, count(*), sum(solutions.members),
                 sum((clusters IS NULL) * ((seen & 1) + (seen >> 1 & 1) + (seen >> 2 & 1) + (seen >> 3 & 1)
                     + (seen >> 4 & 1) + (seen >> 5 & 1) + (seen >> 6 & 1) + (seen >> 7 & 1)))
             FROM (SELECT solution, members AS seen FROM search_solutions WHERE search = ?1) CROSS JOIN solutions ON id = solution
             GROUP BY size ORDER BY size LIMIT 1", [search],
            |row| row.try_into(),
        )?;
        let (size, classes, members, distinct) = totals.unwrap_or_default();
        Ok(SolutionTotals {
            size,
            classes,
            members,
            distinct,
        })
    }

    /// The solutions of one size that a search has reported.
    pub fn search_solutions(self, search: SearchId, size: u32) -> Result<Vec<Solution>> {
        self.all(
            "SELECT solutions.* FROM search_solutions CROSS JOIN solutions ON id = solution WHERE search = ? AND size = ?",
            params![search, size],
            solution,
        )
    }

    /// Records a search's cover, unless it has reported one as small.
    pub fn add_improvement(self, search: &SearchRow, size: u32, now: Millis) -> Result<()> {
        self.run(
            "INSERT INTO improvements SELECT ?1, ?2, ?3, ?4
             WHERE NOT EXISTS (SELECT * FROM improvements WHERE search = ?1 AND size <= ?2)",
            (search.id, size, now, search.busy_micros),
        )
    }

    /// The size of the smallest cover that a search has reported.
    pub fn own_best(self, search: SearchId) -> Result<Option<u32>> {
        self.value(
            "SELECT min(size) FROM improvements WHERE search = ?",
            [search],
        )
    }

    /// A search's improvements, oldest first.
    pub fn improvements(self, search: SearchId) -> Result<Vec<Improvement>> {
        self.all("SELECT size, found_at, busy_micros / 1e6 FROM improvements WHERE search = ? ORDER BY size DESC", [search], |row| {
            Ok(Improvement { knights: row.get(0)?, found_at: row.get(1)?, cpu_seconds: row.get(2)? })
        })
    }
}
