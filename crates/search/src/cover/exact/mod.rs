//! `cover --method exact`: a proof in steps, each of which raises the lower bound by one.

mod forecast;
mod shard;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

use knights_board::{Board, Problem};
use knights_cover::{
    Instance,
    exact::{self, Certificate, Strip, Tree},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::{
    shard::{Brief, Finding, Shard},
    state::State,
};
use super::{CoverSpec, Target};
use crate::{
    Answer, Census, Context, CoverAnswer, Demand, Description, Kind, Malformed, Outcome, Refusal,
    Report, SearchCommand, Slice, Status, StoredCovers, Summary,
};

/// Proves a cover optimal, and can then find every optimal cover.
pub struct Exact;

/// The spec of an [`Exact`] search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactSpec {
    #[serde(flatten)]
    question: CoverSpec,
    all: bool,
}

impl ExactSpec {
    /// About this many classes of optimal covers are stored. Any more are only counted.
    pub const MOST_STORED: u64 = Certificate::FULL_LIST;

    /// The question, for one optimal cover or for `all`. Its seed is ignored.
    pub fn new(question: CoverSpec, all: bool) -> Self {
        Self {
            question: CoverSpec {
                seed: 0,
                ..question
            },
            all,
        }
    }

    fn check(&self) -> Result<(), Refusal> {
        let instance = self.question.instance()?;
        let (problem, symmetry) = (instance.problem(), instance.symmetry());
        let (board, most) = (problem.board, Tree::MAX_SQUARES);
        let too_large = board.area() > most;
        Err(Refusal::Usage(if self.all && symmetry.is_some() {
            "--all counts the board's own optimal covers: drop --symmetry".into()
        } else if self.all && too_large {
            format!(
                "{board} is too large for --all, which is limited to {most} squares: drop --all"
            )
        } else if too_large && Strip::preferred(instance).is_none() {
            let width = Strip::max_width(problem.rule);
            format!(
                "{board} is too large to prove: the limit is {most} squares, or a width of {width} with edges and no symmetry; --method auto finds a cover and a weaker bound"
            )
        } else {
            return Ok(());
        }))
    }

    fn instance(&self) -> Instance {
        Instance::new(self.question.problem, self.question.symmetry)
            .expect("the question was checked")
    }
}

impl Kind for Exact {
    const NAME: &'static str = "cover/exact";
    const COMMAND: SearchCommand = SearchCommand::Cover;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = exact::VERSION;

    type Spec = ExactSpec;
    type Goal = Target;
    type State = State;
    type Shard = Shard;
    type Brief = Brief;
    type Tally = Finding;

    fn problem(spec: &ExactSpec) -> Problem {
        Problem::Covers(spec.question.problem)
    }

    fn describe(spec: &ExactSpec, asked: Board) -> Description {
        spec.question
            .describe("exact", asked)
            .with(spec.all.then_some("all"))
    }

    fn begin(spec: &ExactSpec, _: &[(ExactSpec, State)]) -> Result<State, Refusal> {
        spec.check().map(|()| State::new(spec.instance()))
    }

    fn plan(spec: &ExactSpec, state: &mut State, context: &Context<Target>) -> Vec<Shard> {
        match context.outstanding {
            0 => state.plan(spec),
            _ => Vec::new(),
        }
    }

    fn brief(
        spec: &ExactSpec,
        state: &State,
        shard: &Shard,
        context: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> Brief {
        let own = state.proof.cover();
        let better = context
            .best
            .filter(|best| own.is_none_or(|own| best.size < own.size()));
        let stored = better.and_then(|best| stored.cover(best.id));
        Brief {
            cover: stored
                .filter(|cover| spec.instance().accepts(cover))
                .or_else(|| own.cloned()),
            needless: shard.step().is_some_and(|step| !state.is_on(step)),
            store: context.solutions.classes < ExactSpec::MOST_STORED,
        }
    }

    fn run(
        spec: &ExactSpec,
        shard: &Shard,
        brief: &Brief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        shard.run(spec, brief, slice)
    }

    fn absorb(spec: &ExactSpec, state: &mut State, report: Report<Self>) -> Result<(), Malformed> {
        state.absorb(spec.instance(), report)
    }

    fn status(spec: &ExactSpec, state: &State, context: &Context<Target>) -> Status {
        let floor = state.proof.lower_bound().max(context.lower_bound);
        let size = state.proof.cover().map(|cover| cover.size());
        match (state.next_aim(spec), context.goal) {
            (_, Some(target)) if target < floor => Status::GoalImpossible,
            (None, _) if size.is_none() => Status::GoalImpossible,
            (None, _) => Status::Done,
            (_, Some(target)) if size.is_some_and(|size| size <= target) => Status::GoalReached,
            _ => Status::Searching,
        }
    }

    fn summary(spec: &ExactSpec, state: &State, context: &Context<Target>) -> Summary {
        let (cover, bound) = (state.proof.cover(), state.proof.lower_bound());
        let (proving, symmetric) = (
            state.next_aim(spec).is_some(),
            spec.question.symmetry.is_some(),
        );
        let scope = if symmetric { " with this symmetry" } else { "" };
        let mut headline = match cover.map(|cover| cover.size()) {
            Some(size) if size == bound => format!(
                "{}, proved optimal{scope}",
                knights_board::plural(size, "knight")
            ),
            Some(size) => format!("{}, at least {bound} proved{scope}", context.credit(size)),
            None if proving && bound == 0 => "no cover yet".into(),
            None if proving => format!("no cover yet, at least {bound} proved{scope}"),
            None => format!("proved that there is no cover{scope}"),
        };
        let (census, left) = (state.census(), state.left().filter(|_| proving));
        if let Some(tally) = census {
            headline += &format!(
                "; counted {} in all, {} up to symmetry",
                tally.total, tally.classes
            );
        } else if spec.all && state.proof.is_optimal() {
            headline += "; the count of all optimal covers is unfinished";
        }
        if let Some(left) = left {
            headline += &format!("; an estimated {left} left");
        }
        let answer = CoverAnswer {
            cover: cover.filter(|_| symmetric).cloned(),
            proving,
            all: spec.all,
            census: census.map(|tally| Census {
                classes: tally.classes,
                total: tally.total,
            }),
            ..spec
                .question
                .answer(cover.map(|cover| cover.size()), context.goal)
        };
        let mut summary = Summary::new(headline, Answer::Cover(answer))
            .with("core_hours_left", left.map(|left| left.core_hours));
        summary.fraction = if proving {
            left.map(|left| left.fraction_done)
        } else {
            Some(1.0)
        };
        summary.cpu_seconds_left = left.map(|left| 3600.0 * left.core_hours);

        summary
    }

    fn demand(spec: &ExactSpec, shard: &Shard) -> Demand {
        let instance = spec.instance();
        match (shard, Strip::preferred(instance)) {
            (Shard::Opening, Some(strip)) => Demand {
                memo_bytes: strip.bytes(),
                ..Demand::default()
            },
            _ => Demand {
                slice_bytes: Tree::bytes(instance),
                least_time: match shard {
                    Shard::Forecast(_) => Duration::from_secs(1),
                    _ => Duration::from_millis(250),
                },
                ..Demand::default()
            },
        }
    }

    fn replayable(shard: &Shard) -> bool {
        !matches!(shard, Shard::Hunt { .. } | Shard::Forecast(_))
    }

    fn proved(spec: &ExactSpec, state: &State) -> Option<u32> {
        Some(state.proof.lower_bound())
            .filter(|&bound| bound > 0 && spec.question.symmetry.is_none())
    }

    fn certificate(
        spec: &ExactSpec,
        state: &State,
        _: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> Option<Value> {
        let covers = match state.census() {
            Some(_) => stored.reported(),
            None => vec![state.proof.cover()?.clone()],
        };
        serde_json::to_value(Certificate::new(
            spec.instance(),
            &state.proof,
            &state.ledgers,
            &covers,
        ))
        .ok()
    }
}
