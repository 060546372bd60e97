//! `cover --method exact`: a proof in steps, each of which raises the lower bound by one.

mod count;
mod forecast;
mod format1;
mod schedule;
mod shard;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

use knights_board::{Board, Problem};
use knights_cover::{
    DualWeights, Instance,
    exact::{self, Aim, Certificate, PartCovers, Proof, Strip, Tree},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::{
    count::PartCount,
    shard::{ExactBrief, ExactShard, Finding},
    state::ExactState,
};
use super::{CoverSpec, Target, heuristic::local_demand};
use crate::{
    Answer, Context, CoverAnswer, Demand, Description, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary, decode,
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

    /// The question, for one optimal cover or for `all`. Its seed decides the trees' partitions,
    /// and so how the answer is reached.
    pub const fn new(question: CoverSpec, all: bool) -> Self {
        Self { question, all }
    }

    fn check(&self) -> Result<(), Refusal> {
        let instance = self.question.instance()?;
        let (problem, symmetry) = (instance.problem(), instance.symmetry());
        let (board, most) = (problem.board, Tree::MAX_SQUARES);
        let bare = problem.with_holes([]).with_fixed([]);
        Err(Refusal::Usage(if self.all && symmetry.is_some() {
            "--all counts the board's own optimal covers: drop --symmetry".into()
        } else if self.all && !Tree::takes(instance) {
            format!(
                "{board} is too large for --all, which is limited to {most} squares: drop --all"
            )
        } else if !Proof::takes(instance) && Instance::new(bare, None).is_ok_and(Proof::takes) {
            format!(
                "a proof with a symmetry, holes or fixed pieces is limited to {most} squares, so {board} can be proved only without them; --method auto finds a cover and a weaker bound"
            )
        } else if !Proof::takes(instance) {
            let width = Strip::max_width(problem);
            format!(
                "{board} is too large to prove: the limit is {most} squares, or a width of {width} with edges and no symmetry, holes or fixed pieces; --method auto finds a cover and a weaker bound"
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
    const FORMAT: u32 = 3;
    /// It has changed once with no change to the trees, to count the parts apart.
    const KERNEL: u32 = exact::VERSION + 1;

    type Spec = ExactSpec;
    type Goal = Target;
    type State = ExactState;
    type Shard = ExactShard;
    type Brief = ExactBrief;
    type Tally = Finding;

    fn problem(spec: &ExactSpec) -> Problem {
        Problem::Covers(spec.question.problem)
    }

    fn describe(spec: &ExactSpec, asked: Board) -> Description {
        spec.question
            .describe("exact", asked)
            .with(spec.all.then_some("all"))
    }

    fn begin(spec: &ExactSpec, _: &[(ExactSpec, ExactState)]) -> Result<ExactState, Refusal> {
        spec.check()?;
        let relaxed_bound = DualWeights::solve(spec.question.problem).lower_bound();
        Ok(ExactState::new(spec.instance(), relaxed_bound))
    }

    fn plan(
        spec: &ExactSpec,
        state: &mut ExactState,
        context: &Context<Target>,
    ) -> Vec<ExactShard> {
        if context.outstanding > 0 {
            return Vec::new();
        }
        match context
            .best
            .and_then(|best| state.catch_up(spec, best.size))
        {
            Some(shard) => vec![shard],
            None => state.plan(spec, f64::INFINITY),
        }
    }

    fn brief(
        spec: &ExactSpec,
        state: &ExactState,
        shard: &ExactShard,
        context: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> ExactBrief {
        let own = state.proof.cover();
        let better = context
            .best
            .filter(|best| own.is_none_or(|own| best.size < own.size()));
        let stored = better.and_then(|best| stored.cover(best.id));
        ExactBrief {
            cover: stored
                .filter(|cover| spec.instance().accepts(cover))
                .or_else(|| own.cloned()),
            needless: shard.tree().is_some_and(|tree| !state.is_on(tree)),
            store: match shard.tree().map(|tree| &tree.aim) {
                Some(&Aim::Each { part, .. }) => state.count.covers.has_room(spec.instance(), part),
                _ => context.solutions.classes < ExactSpec::MOST_STORED,
            },
            parts: match shard {
                ExactShard::List { .. } => state.count.covers.clone(),
                _ => PartCovers::default(),
            },
        }
    }

    fn run(
        spec: &ExactSpec,
        shard: &ExactShard,
        brief: &ExactBrief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        Some(shard.run(spec, brief, slice))
    }

    fn absorb(
        spec: &ExactSpec,
        state: &mut ExactState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        state.absorb(spec.instance(), report)
    }

    fn status(spec: &ExactSpec, state: &ExactState, context: &Context<Target>) -> Status {
        let floor = state.proof.lower_bound().max(context.lower_bound);
        let size = state.proof.cover().map(|cover| cover.size());
        match (state.is_over(spec), context.goal) {
            (_, Some(target)) if target < floor => Status::GoalImpossible,
            (true, _) if size.is_none() => Status::GoalImpossible,
            (true, _) => Status::Done,
            (_, Some(target)) if size.is_some_and(|size| size <= target) => Status::GoalReached,
            _ => Status::Searching,
        }
    }

    fn summary(spec: &ExactSpec, state: &ExactState, context: &Context<Target>) -> Summary {
        let (cover, bound) = (state.proof.cover(), state.proof.lower_bound());
        let (proving, symmetric) = (!state.is_over(spec), spec.question.symmetry.is_some());
        let piece = spec.question.problem.piece;
        let scope = if symmetric { " with this symmetry" } else { "" };
        let mut headline = match cover.map(|cover| cover.size()) {
            Some(size) if size == bound => {
                format!("{}, proved optimal{scope}", piece.counted(size))
            }
            Some(size) => format!(
                "{}, at least {bound} proved{scope}",
                context.credit(piece, size)
            ),
            None if proving && bound == 0 => "no cover yet".into(),
            None if proving => format!("no cover yet, at least {bound} proved{scope}"),
            None => format!("proved that there is no cover{scope}"),
        };
        let census = state.census();
        if let Some(census) = &census {
            headline += &format!(
                "; counted {} in all, {} up to symmetry",
                census.total, census.classes
            );
        } else if spec.all && state.proof.is_optimal() {
            headline += "; the count of all optimal covers is unfinished";
        }
        let answer = CoverAnswer {
            cover: cover.filter(|_| symmetric).cloned(),
            proving,
            all: spec.all,
            census,
            ..spec
                .question
                .answer(cover.map(|cover| cover.size()), context.goal)
        };
        let mut summary =
            Summary::new(headline, Answer::Cover(answer)).done((!proving).then_some(1.0));
        if let Some(cost) = state.cost().filter(|_| proving) {
            summary = summary.costing(cost);
        }
        let hours_left = summary.cpu_seconds_left.map(|seconds| seconds / 3600.0);
        summary.with("core_hours_left", hours_left)
    }

    fn upgrade(
        spec: &ExactSpec,
        format: u32,
        state: &[u8],
        shards: &[Vec<u8>],
    ) -> Result<(ExactState, Vec<ExactShard>), Malformed> {
        if format == 1 {
            return Ok((format1::read(spec.instance(), state)?, Vec::new()));
        }
        let shards = shards.iter().map(|shard| decode(shard));
        let state = decode::<ExactState<()>>(state)?.upgraded();
        Ok((state, shards.collect::<Result<_, _>>()?))
    }

    fn demand(spec: &ExactSpec, shard: &ExactShard) -> Demand {
        let instance = spec.instance();
        let (slice_bytes, millis) = match shard {
            ExactShard::Improve { .. } => return local_demand(&spec.question),
            ExactShard::Sweep(_) => (Strip::new(instance).map_or(0, Strip::bytes), 1000),
            ExactShard::List { .. } => (64 << 20, 250),
            _ => (Tree::bytes(instance), 250),
        };
        Demand {
            memo_bytes: 0,
            slice_bytes,
            least_time: Duration::from_millis(millis),
        }
    }

    fn replayable(shard: &ExactShard) -> bool {
        !matches!(
            shard,
            ExactShard::Improve { .. } | ExactShard::Prepare { .. }
        )
    }

    fn proved(spec: &ExactSpec, state: &ExactState) -> Option<u32> {
        Some(state.proof.lower_bound())
            .filter(|&bound| bound > 0 && spec.question.symmetry.is_none())
    }

    fn certificate(
        spec: &ExactSpec,
        state: &ExactState,
        _: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> Option<Value> {
        let (instance, mut covers) = (spec.instance(), Vec::new());
        if state.census().is_some() {
            covers = stored.reported();
            covers.retain(|cover| cover.size() == state.proof.lower_bound());
        }
        if covers.is_empty() {
            covers.push(state.proof.cover()?.clone());
        }
        let mut certificate = Certificate::new(instance, &state.proof, &state.evidence(), &covers);
        if state.is_product() {
            certificate = certificate.with_parts(instance, &state.count.covers);
        }
        serde_json::to_value(certificate).ok()
    }
}
