//! `cover --method exact`: a proof in steps, each of which raises the lower bound by one.

mod forecast;
mod shard;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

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
use super::{Question, Target};
use crate::{
    Context, Demand, Kind, Library, Malformed, Outcome, Refusal, Report, Slice, Status, Subject,
    Summary,
};

/// Proves a cover optimal, and can then find every optimal cover.
pub struct Exact;

/// The spec of an [`Exact`] search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactQuestion {
    #[serde(flatten)]
    question: Question,
    all: bool,
}

impl ExactQuestion {
    /// About this many classes of optimal covers are stored. Any more are only counted.
    pub const MOST_STORED: u64 = Certificate::FULL_LIST;

    /// The question, for one optimal cover or for `all`. Its seed is ignored.
    pub fn new(question: Question, all: bool) -> Self {
        Self {
            question: Question {
                seed: 0,
                ..question
            },
            all,
        }
    }

    fn check(&self) -> Result<(), Refusal> {
        self.question.check()?;
        let Question {
            problem, symmetry, ..
        } = self.question;
        let instance = Instance::new(problem, symmetry)
            .map_err(|error| Refusal::Impossible(error.to_string()))?;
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
    const VERSION: u32 = exact::VERSION;

    type Spec = ExactQuestion;
    type Goal = Target;
    type State = State;
    type Shard = Shard;
    type Brief = Brief;
    type Tally = Finding;

    fn subject(spec: &ExactQuestion) -> Subject {
        Subject::Covers(spec.question.problem)
    }

    fn begin(spec: &ExactQuestion, _: &[(ExactQuestion, State)]) -> Result<State, Refusal> {
        spec.check().map(|()| State::new(spec.instance()))
    }

    fn plan(spec: &ExactQuestion, state: &mut State, context: &Context<Target>) -> Vec<Shard> {
        match context.outstanding {
            0 => state.plan(spec),
            _ => Vec::new(),
        }
    }

    fn brief(
        spec: &ExactQuestion,
        state: &State,
        shard: &Shard,
        context: &Context<Target>,
        library: &dyn Library,
    ) -> Brief {
        let own = state.proof.cover();
        let better = context
            .best
            .filter(|best| own.is_none_or(|own| best.size < own.size()));
        let stored = better.and_then(|best| library.cover(best.id));
        Brief {
            cover: stored
                .filter(|cover| spec.instance().accepts(cover))
                .or_else(|| own.cloned()),
            needless: shard.step().is_some_and(|step| !state.is_on(step)),
            store: context.harvest.classes < ExactQuestion::MOST_STORED,
        }
    }

    fn run(
        spec: &ExactQuestion,
        shard: &Shard,
        brief: &Brief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        shard.run(spec, brief, slice)
    }

    fn absorb(
        spec: &ExactQuestion,
        state: &mut State,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        state.absorb(spec.instance(), report)
    }

    fn status(spec: &ExactQuestion, state: &State, context: &Context<Target>) -> Status {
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

    fn summary(spec: &ExactQuestion, state: &State, context: &Context<Target>) -> Summary {
        let (cover, bound) = (state.proof.cover(), state.proof.lower_bound());
        let (proving, symmetric) = (
            state.next_aim(spec).is_some(),
            spec.question.symmetry.is_some(),
        );
        let scope = if symmetric { " with this symmetry" } else { "" };
        let mut headline = match cover.map(|cover| cover.size()) {
            Some(size) if size == bound => format!("{size} knights, proved optimal{scope}"),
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
        let mut summary = Summary::new(headline)
            .with("proving", proving)
            .with("core_hours_left", left.map(|left| left.core_hours));
        if spec.all {
            summary = summary
                .with("classes", census.map(|tally| tally.classes))
                .with("total", census.map(|tally| tally.total));
        }
        summary.fraction = if proving {
            left.map(|left| left.fraction_done)
        } else {
            Some(1.0)
        };
        summary.cpu_seconds_left = left.map(|left| 3600.0 * left.core_hours);
        summary.cover = cover.filter(|_| symmetric).cloned();
        summary
    }

    fn demand(spec: &ExactQuestion, shard: &Shard) -> Demand {
        let instance = spec.instance();
        match (shard, Strip::preferred(instance)) {
            (Shard::Opening, Some(strip)) => Demand {
                memo_bytes: strip.bytes(),
                ..Demand::default()
            },
            _ => Demand {
                slice_bytes: Tree::bytes(instance),
                patience: match shard {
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

    fn proved(spec: &ExactQuestion, state: &State) -> Option<u32> {
        Some(state.proof.lower_bound())
            .filter(|&bound| bound > 0 && spec.question.symmetry.is_none())
    }

    fn certificate(
        spec: &ExactQuestion,
        state: &State,
        _: &Context<Target>,
        library: &dyn Library,
    ) -> Option<Value> {
        let covers = match state.census() {
            Some(_) => library.harvest(),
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
