use std::time::Duration;

use knights_board::{Board, Problem};
use knights_cover::{
    DualWeights,
    rubin::{MAX_SQUARES, Pass, Recursion, SCORINGS, SQUARE, Statistics, Tuning},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    CoverSpec, Target,
    heuristic::{HeuristicState, SymmetricCover, instance},
};
use crate::{
    Context, Demand, Description, DetailTable, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary,
};

/// Rubin's recursion. A shard is one pass over the board, with its own scoring and quota.
pub struct Rubin;

/// The cutoffs so far, and what the passes have met.
#[derive(Serialize, Deserialize)]
pub struct RubinState {
    progress: HeuristicState,
    tuning: Tuning,
    tally: Statistics,
    passes: u64,
}

/// The pass with the latest cutoffs, and the size to beat.
#[derive(Serialize, Deserialize)]
pub struct RubinBrief {
    pass: Pass,
    size: Option<u32>,
}

/// What a slice met, and the cutoffs that it left.
#[derive(Serialize, Deserialize)]
pub struct RubinTally {
    found: SymmetricCover,
    met: Statistics,
    pass: Pass,
}

impl Kind for Rubin {
    const NAME: &'static str = "cover/rubin";
    const COMMAND: SearchCommand = SearchCommand::Cover;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;
    const HEURISTIC: bool = true;

    type Spec = CoverSpec;
    type Goal = Target;
    type State = RubinState;
    type Shard = Pass;
    type Brief = RubinBrief;
    type Tally = RubinTally;

    fn problem(spec: &CoverSpec) -> Problem {
        Problem::Covers(spec.problem)
    }

    fn describe(spec: &CoverSpec, asked: Board) -> Description {
        spec.describe("rubin", asked)
    }

    fn endless(target: &Target) -> bool {
        target.is_none()
    }

    fn begin(
        spec: &CoverSpec,
        neighbours: &[(CoverSpec, RubinState)],
    ) -> Result<RubinState, Refusal> {
        spec.instance()?;
        let board = spec.problem.board;
        if board.area() > MAX_SQUARES {
            return Err(Refusal::Usage(format!(
                "{board} is past the recursion's limit of {MAX_SQUARES} squares: use --method auto"
            )));
        }
        if spec.from.is_some() {
            return Err(Refusal::Usage(
                "the recursion starts from an empty board: use --from with --method local or auto"
                    .into(),
            ));
        }
        let last = neighbours
            .iter()
            .find(|(other, _)| spec.differs_only_in_size(other));
        Ok(RubinState {
            progress: HeuristicState::begin(spec)?,
            tuning: last.map_or_else(Tuning::default, |(_, last)| last.tuning.for_next_board()),
            tally: Statistics::default(),
            passes: 0,
        })
    }

    fn plan(spec: &CoverSpec, state: &mut RubinState, context: &Context<Target>) -> Vec<Pass> {
        let seeds = (context.outstanding..context.wanted).map(|_| state.progress.next_seed(spec));
        seeds
            .map(|seed| state.tuning.next_pass(spec.problem.board, seed))
            .collect()
    }

    fn brief(
        spec: &CoverSpec,
        state: &RubinState,
        pass: &Pass,
        context: &Context<Target>,
        _: &dyn StoredCovers,
    ) -> RubinBrief {
        RubinBrief {
            pass: state.tuning.tuned(pass.clone()),
            // The recursion builds on no stored cover, so it has a result of its own to report.
            size: match spec.symmetry {
                Some(_) => state.progress.size(spec, context),
                None => context.own_best,
            },
        }
    }

    fn run(
        spec: &CoverSpec,
        _: &Pass,
        brief: &RubinBrief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let weights = slice
            .memos
            .get("dual weights", |_| Some(DualWeights::solve(spec.problem)))?;
        let warm = slice.warm.take::<Recursion>();
        let mut recursion = warm
            .filter(|recursion| *recursion.pass() == brief.pass)
            .unwrap_or_else(|| Recursion::new(instance(spec), &weights, brief.pass.clone()));
        let (cover, met) = recursion.run(brief.size.unwrap_or(u32::MAX), &slice.budget);
        let pass = recursion.pass().clone();
        let remainder = (!pass.is_finished()).then(|| {
            slice.warm.keep(recursion);
            pass.clone()
        });
        let tally = |found| RubinTally { found, met, pass };
        Some(SymmetricCover::outcome(
            spec, cover, brief.size, tally, remainder,
        ))
    }

    fn absorb(
        spec: &CoverSpec,
        state: &mut RubinState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let RubinTally { found, met, pass } = report.tally;
        state.progress.absorb(spec, found)?;
        state.tally.add(&met);
        state.passes += u64::from(pass.is_finished());
        state.tuning.learn(pass);
        Ok(())
    }

    fn status(spec: &CoverSpec, state: &RubinState, context: &Context<Target>) -> Status {
        state.progress.status(spec, context)
    }

    fn summary(spec: &CoverSpec, state: &RubinState, context: &Context<Target>) -> Summary {
        let quota = state
            .tuning
            .cutoffs
            .iter()
            .map(|cutoffs| cutoffs.quota)
            .max();
        let summary = state.progress.summary(spec, false, context);
        summary
            .table(depths(state))
            .with("passes", state.passes)
            .with("quota", quota)
            .with("redundant", state.tally.redundant)
            .with("solutions", state.tally.solutions)
            .with("duplicate_solutions", state.tally.duplicate_solutions)
    }

    fn demand(spec: &CoverSpec, pass: &Pass) -> Demand {
        Demand {
            memo_bytes: 0,
            slice_bytes: pass.bytes(spec.problem.board),
            // A pass that goes on in another thread has lost its duplicate tables.
            least_time: Duration::from_secs(4),
        }
    }

    fn proved(_: &CoverSpec, state: &RubinState) -> Option<u32> {
        state.progress.bound
    }
}

/// The table that Rubin's program printed after a run, with a cutoff for each scoring, in squares.
fn depths(state: &RubinState) -> DetailTable {
    let cutoff_names = SCORINGS.map(|blend| match blend {
        0 => "cutoff".into(),
        _ => format!("cutoff_{blend}"),
    });
    let names = ["depth", "positions", "duplicates"].map(String::from);
    let met = state.tally.depths.iter().enumerate();
    let rows = met
        .filter(|(_, met)| met.positions > 0)
        .map(|(depth, met)| {
            let cutoffs = state.tuning.cutoffs.iter().map(|cutoffs| {
                let score = cutoffs.scores.get(depth);
                Value::from(score.map(|score| score.div_ceil(SQUARE)))
            });
            let counts = [depth as u64, met.positions, met.duplicates].map(Value::from);
            counts.into_iter().chain(cutoffs).collect()
        });
    DetailTable {
        name: "depths".into(),
        columns: names.into_iter().chain(cutoff_names).collect(),
        rows: rows.collect(),
    }
}
