use knights_board::{Board, Cover, Problem};
use knights_cover::local::LocalSearch;
use serde::{Deserialize, Serialize};

use super::{
    CoverSpec, Target,
    heuristic::{HeuristicState, STEPS_PER_SLICE, SymmetricCover, beats, instance, local_demand},
};
use crate::{
    Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand, Slice,
    Status, StoredCovers, Summary,
};

/// Weighted local search with restarts. A shard is a seed, good for a few runs.
pub struct Local;

/// Some runs of the local search.
#[derive(Serialize, Deserialize)]
pub struct LocalShard {
    seed: u64,
    /// Whether they start from the user's knights, as the first and every second shard does.
    from_given: bool,
}

impl Kind for Local {
    const NAME: &'static str = "cover/local";
    const COMMAND: SearchCommand = SearchCommand::Cover;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;
    const HEURISTIC: bool = true;

    type Spec = CoverSpec;
    type Goal = Target;
    type State = HeuristicState;
    type Shard = LocalShard;
    /// The cover to beat.
    type Brief = Option<Cover>;
    type Tally = SymmetricCover;

    fn problem(spec: &CoverSpec) -> Problem {
        Problem::Covers(spec.problem)
    }

    fn describe(spec: &CoverSpec, asked: Board) -> Description {
        spec.describe("local", asked)
    }

    fn endless(target: &Target) -> bool {
        target.is_none()
    }

    fn begin(
        spec: &CoverSpec,
        _: &[(CoverSpec, HeuristicState)],
    ) -> Result<HeuristicState, Refusal> {
        HeuristicState::begin(spec)
    }

    fn plan(
        spec: &CoverSpec,
        progress: &mut HeuristicState,
        context: &Context<Target>,
    ) -> Vec<LocalShard> {
        let seeds = (context.outstanding..context.wanted).map(|_| progress.next_seed(spec));
        seeds
            .map(|seed| LocalShard {
                seed,
                from_given: seed % 2 == 1,
            })
            .collect()
    }

    fn brief(
        spec: &CoverSpec,
        progress: &HeuristicState,
        _: &LocalShard,
        context: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> Option<Cover> {
        progress.best(spec, context, stored)
    }

    fn run(
        spec: &CoverSpec,
        runs: &LocalShard,
        best: &Option<Cover>,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let mut search = LocalSearch::new(instance(spec), runs.seed);
        let (given, size) = (spec.from.as_ref(), best.as_ref().map(Cover::size));
        let start = if search.sees_whole_board() {
            given.filter(|_| runs.from_given || best.is_none())
        } else {
            // There is no time to start again, so go on from the smaller of the two.
            let given = given.filter(|given| runs.from_given && beats(given, size));
            given.or(best.as_ref()).or(spec.from.as_ref())
        };
        let cover = loop {
            let cover = search.run(start, &slice.budget);
            if cover.as_ref().is_some_and(|cover| beats(cover, size))
                || slice.budget.spent() >= STEPS_PER_SLICE
                || slice.budget.exhausted()
            {
                break cover;
            }
        };
        Some(SymmetricCover::outcome(
            spec,
            cover,
            size,
            |found| found,
            None,
        ))
    }

    fn absorb(
        spec: &CoverSpec,
        progress: &mut HeuristicState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        progress.absorb(spec, report.tally)
    }

    fn status(spec: &CoverSpec, progress: &HeuristicState, context: &Context<Target>) -> Status {
        progress.status(spec, context)
    }

    fn summary(spec: &CoverSpec, progress: &HeuristicState, context: &Context<Target>) -> Summary {
        progress.summary(spec, false, context)
    }

    fn demand(spec: &CoverSpec, _: &LocalShard) -> Demand {
        local_demand(spec)
    }

    fn proved(_: &CoverSpec, progress: &HeuristicState) -> Option<u32> {
        progress.bound
    }
}
