use std::time::Duration;

use knights_cover::{
    DualWeights,
    rubin::{self, MAX_SQUARES, Pass, Recursion, SCORINGS, SQUARE, Tuning},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Question, Target,
    progress::{Found, Progress, instance},
};
use crate::{
    Context, Demand, Kind, Library, Malformed, Outcome, Refusal, Report, Slice, Status, Subject,
    Summary, Table,
};

/// Rubin's recursion. A shard is one pass over the board, with its own scoring and quota.
pub struct Rubin;

/// The cutoffs so far, and what the passes have met.
#[derive(Serialize, Deserialize)]
pub struct State {
    progress: Progress,
    tuning: Tuning,
    tally: rubin::Tally,
    passes: u64,
}

/// The pass with the latest cutoffs, and the size to beat.
#[derive(Serialize, Deserialize)]
pub struct Brief {
    pass: Pass,
    size: Option<u32>,
}

/// What a slice met, and the cutoffs that it left.
#[derive(Serialize, Deserialize)]
pub struct Tally {
    found: Found,
    met: rubin::Tally,
    pass: Pass,
}

impl Kind for Rubin {
    const NAME: &'static str = "cover/rubin";
    const VERSION: u32 = 1;
    const HEURISTIC: bool = true;
    const ENDLESS: bool = true;

    type Spec = Question;
    type Goal = Target;
    type State = State;
    type Shard = Pass;
    type Brief = Brief;
    type Tally = Tally;

    fn subject(question: &Question) -> Subject {
        Subject::Covers(question.problem)
    }

    fn begin(question: &Question, neighbours: &[(Question, State)]) -> Result<State, Refusal> {
        question.check()?;
        let board = question.problem.board;
        if board.area() > MAX_SQUARES {
            return Err(Refusal::Usage(format!(
                "{board} is past the recursion's limit of {MAX_SQUARES} squares: use --method auto"
            )));
        }
        if question.from.is_some() {
            return Err(Refusal::Usage(
                "the recursion starts from an empty board: use --from with --method local or auto"
                    .into(),
            ));
        }
        let last = neighbours
            .iter()
            .find(|(other, _)| question.differs_only_in_size(other));
        Ok(State {
            progress: Progress::begin(question)?,
            tuning: last.map_or_else(Tuning::default, |(_, last)| last.tuning.for_next_board()),
            tally: rubin::Tally::default(),
            passes: 0,
        })
    }

    fn plan(question: &Question, state: &mut State, context: &Context<Target>) -> Vec<Pass> {
        let seeds =
            (context.outstanding..context.wanted).map(|_| state.progress.next_seed(question));
        seeds
            .map(|seed| state.tuning.next_pass(question.problem.board, seed))
            .collect()
    }

    fn brief(
        question: &Question,
        state: &State,
        pass: &Pass,
        context: &Context<Target>,
        _: &dyn Library,
    ) -> Brief {
        Brief {
            pass: state.tuning.tuned(pass.clone()),
            // The recursion builds on no stored cover, so it has a result of its own to report.
            size: match question.symmetry {
                Some(_) => state.progress.size(question, context),
                None => context.own_best,
            },
        }
    }

    fn run(
        question: &Question,
        _: &Pass,
        brief: &Brief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let weights = slice.memos.get("dual weights", |_| {
            Some(DualWeights::solve(question.problem))
        })?;
        let warm = slice.warm.take::<Recursion>();
        let mut recursion = warm
            .filter(|recursion| *recursion.pass() == brief.pass)
            .unwrap_or_else(|| Recursion::new(instance(question), &weights, brief.pass.clone()));
        let (cover, met) = recursion.run(brief.size.unwrap_or(u32::MAX), &slice.budget);
        let pass = recursion.pass().clone();
        let remainder = (!pass.is_finished()).then(|| {
            slice.warm.keep(recursion);
            pass.clone()
        });
        let tally = |found| Tally { found, met, pass };
        Some(Found::outcome(
            question, cover, brief.size, tally, remainder,
        ))
    }

    fn absorb(
        question: &Question,
        state: &mut State,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let Tally { found, met, pass } = report.tally;
        state.progress.absorb(question, found)?;
        state.tally.add(&met);
        state.passes += u64::from(pass.is_finished());
        state.tuning.learn(pass);
        Ok(())
    }

    fn status(question: &Question, state: &State, context: &Context<Target>) -> Status {
        state.progress.status(question, context)
    }

    fn summary(question: &Question, state: &State, context: &Context<Target>) -> Summary {
        let quota = state
            .tuning
            .cutoffs
            .iter()
            .map(|cutoffs| cutoffs.quota)
            .max();
        let summary = Summary {
            tables: vec![depths(state)],
            ..state.progress.summary(question, context)
        };
        summary
            .with("passes", state.passes)
            .with("quota", quota)
            .with("redundant", state.tally.redundant)
            .with("solutions", state.tally.solutions)
            .with("duplicate_solutions", state.tally.duplicate_solutions)
    }

    fn demand(question: &Question, pass: &Pass) -> Demand {
        Demand {
            memo_bytes: 0,
            slice_bytes: pass.bytes(question.problem.board),
            // A pass that goes on in another thread has lost its duplicate tables.
            patience: Duration::from_secs(4),
        }
    }

    fn proved(_: &Question, state: &State) -> Option<u32> {
        state.progress.bound
    }
}

/// The table that Rubin's program printed after a run, with a cutoff for each scoring, in squares.
fn depths(state: &State) -> Table {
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
    Table {
        name: "depths".into(),
        columns: names.into_iter().chain(cutoff_names).collect(),
        rows: rows.collect(),
    }
}
