//! What commands and the dashboard may ask. Nothing here writes.

use knights_board::Problem;
use knights_catalogue::SearchView;
use knights_model::{
    Bounds, Cursor, Filter, SearchId, Selection, Solution, SolutionCount, SolutionId, WorkerStatus,
};
use knights_search::cover::{relaxation_bound, rough_relaxation_bound};

use crate::{
    error::Result,
    schedule::{shares, workers},
    search::{loaded::LoadedSearch, view},
    transaction::Transaction,
};

const LONGEST_PAGE: u32 = 10_000;

impl Transaction<'_> {
    /// A search, judged by `goal` if one is given. Only its `detail` has the large parts.
    pub fn search(self, id: SearchId, goal: Option<&str>, detail: bool) -> Result<SearchView> {
        let loaded = LoadedSearch::load(self, self.row(id)?)?;
        view::of(&loaded, goal, detail, &shares::of_open_searches(self)?)
    }

    /// Up to `limit` searches with numbers below `before`, newest first.
    pub fn searches(
        self,
        selection: Selection,
        before: SearchId,
        limit: usize,
    ) -> Result<Vec<SearchView>> {
        let ids = self
            .db
            .select_searches(selection, before, limit)?
            .into_iter();
        let shares = shares::of_open_searches(self)?;
        let view = |id| {
            view::of(
                &LoadedSearch::load(self, self.row(id)?)?,
                None,
                false,
                &shares,
            )
        };
        ids.map(view).collect()
    }

    /// How many searches are open.
    pub fn open_searches(self) -> Result<usize> {
        Ok(self.db.open_searches()?.len())
    }

    /// Every worker heard of lately, and every barred name.
    pub fn workers(self) -> Result<Vec<WorkerStatus>> {
        workers::list(self)
    }

    /// The threads of all live workers.
    pub fn live_threads(self) -> Result<usize> {
        Ok(self.db.live_threads(self.now)?)
    }

    /// Where a problem stands.
    pub fn bounds(self, problem: &Problem) -> Result<Bounds> {
        self.with_relaxation(self.db.bounds(problem)?, relaxation_bound)
    }

    /// Where each problem with a stored cover stands.
    pub fn all_bounds(self) -> Result<Vec<Bounds>> {
        let all = self.db.all_bounds()?.into_iter();
        all.map(|bounds| self.with_relaxation(bounds, rough_relaxation_bound))
            .collect()
    }

    /// A search on a board stores at least the relaxation's bound. Other boards get it here.
    fn with_relaxation(self, mut bounds: Bounds, relax: fn(&Problem) -> u32) -> Result<Bounds> {
        let problem = bounds.problem.parse()?;
        if self.db.searched_bound(&problem)? == 0 {
            bounds.lower_bound = bounds.lower_bound.max(relax(&problem));
        }
        Ok(bounds)
    }

    /// Every sort of solution that is stored, of one family or of all.
    pub fn solution_counts(self, family: Option<&str>) -> Result<Vec<SolutionCount>> {
        Ok(self.db.solution_counts(family)?)
    }

    /// The solution with this number.
    pub fn solution(self, id: SolutionId) -> Result<Option<Solution>> {
        Ok(self.db.solution(id)?)
    }

    /// The place after the first `count` solutions.
    pub fn skip_solutions(self, filter: &Filter, count: usize) -> Result<Cursor> {
        Ok(self.db.skip_solutions(filter, count)?)
    }

    /// Up to `limit` solutions that follow `after`, and where to go on if there are more.
    pub fn solutions(
        self,
        filter: &Filter,
        after: Cursor,
        limit: u32,
    ) -> Result<(Vec<Solution>, Option<Cursor>)> {
        Ok(self
            .db
            .solutions(filter, after, limit.min(LONGEST_PAGE) as usize)?)
    }
}
