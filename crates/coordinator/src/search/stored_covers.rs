//! The stored covers, as a kind of search sees them.

use std::cell::OnceCell;

use knights_board::Cover;
use knights_model::{Solution, SolutionId};
use knights_search::{Malformed, StoredCovers};
use knights_store::{Db, SearchRow};

use crate::error::Result;

/// Lets a kind's `code` read the covers. If the store fails meanwhile, its answer is not to be trusted.
pub fn with_covers<T>(
    db: Db,
    row: &SearchRow,
    code: impl FnOnce(&dyn StoredCovers) -> std::result::Result<T, Malformed>,
) -> Result<T> {
    let reader = CoverReader {
        db,
        row,
        failure: OnceCell::new(),
    };
    let answer = code(&reader);
    match reader.failure.into_inner() {
        Some(failure) => Err(failure.into()),
        None => Ok(answer?),
    }
}

struct CoverReader<'a> {
    db: Db<'a>,
    row: &'a SearchRow,
    failure: OnceCell<knights_store::Error>,
}

impl CoverReader<'_> {
    fn covers(
        &self,
        found: knights_store::Result<impl IntoIterator<Item = Solution>>,
    ) -> impl Iterator<Item = Cover> {
        found
            .map_err(|error| self.failure.get_or_init(|| error))
            .into_iter()
            .flatten()
            .filter_map(|Solution { class, .. }| {
                Cover::from_bytes(self.row.asked.canonical(), class.body)
            })
    }
}

impl StoredCovers for CoverReader<'_> {
    fn cover(&self, id: SolutionId) -> Option<Cover> {
        self.covers(self.db.solution(id)).next()
    }

    fn reported(&self) -> Vec<Cover> {
        self.covers(
            self.db
                .search_solutions(self.row.id, self.row.solutions.size),
        )
        .collect()
    }
}
