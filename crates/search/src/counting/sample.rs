use std::time::Duration;

use knights_board::{Board, Problem, Shape};
use knights_tour::build::Walker;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary,
};

/// `bound --method sample`, Parberry's bound: generate random tours, and count the different ones.
pub struct Sampling;

/// The board whose closed tours are sampled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SampleSpec {
    /// The canonical board.
    pub board: Board,
    /// Chooses the tours.
    pub seed: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SampleState {
    planned: u64,
    generated: u64,
}

/// The next `tours` walks that succeed in a stream, from the one numbered `attempt`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Walks {
    stream: u64,
    attempt: u64,
    tours: u64,
}

impl Sampling {
    /// The limit on a board's squares, since every class is stored.
    const MAX_SQUARES: usize = 10_000;
}

/// A shard's tours have about this many squares in all.
const SQUARES_PER_SHARD: u64 = 4_000_000;

impl Kind for Sampling {
    const NAME: &'static str = "bound/sample";
    const COMMAND: SearchCommand = SearchCommand::Bound;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;

    type Spec = SampleSpec;
    /// How many tours to generate, repeats included.
    type Goal = Option<u64>;
    type State = SampleState;
    type Shard = Walks;
    type Brief = ();
    /// The tours generated.
    type Tally = u64;

    fn problem(spec: &SampleSpec) -> Problem {
        super::problem(&super::closed(spec.board))
    }

    fn describe(spec: &SampleSpec, _: Board) -> Description {
        Description::new("sample").seeded(spec.seed)
    }

    fn endless(goal: &Self::Goal) -> bool {
        goal.is_none()
    }

    fn begin(spec: &SampleSpec, _: &[(SampleSpec, SampleState)]) -> Result<SampleState, Refusal> {
        super::require_tours(&super::closed(spec.board))?;
        if spec.board.area() > Self::MAX_SQUARES {
            let limit = Self::MAX_SQUARES;
            return Err(Refusal::Usage(format!(
                "sampling stops at {limit} squares: use --method blocks"
            )));
        }
        Ok(SampleState::default())
    }

    fn plan(
        spec: &SampleSpec,
        state: &mut SampleState,
        context: &Context<Self::Goal>,
    ) -> Vec<Walks> {
        let goal = context.goal.unwrap_or(u64::MAX);
        let most = (SQUARES_PER_SHARD / spec.board.area() as u64).min(50_000);
        let next = |_| {
            let (stream, tours) = (state.planned, goal.saturating_sub(state.planned).min(most));
            state.planned += tours;
            (tours > 0).then_some(Walks {
                stream,
                attempt: 0,
                tours,
            })
        };
        (context.outstanding..context.wanted)
            .map_while(next)
            .collect()
    }

    fn brief(
        _: &SampleSpec,
        _: &SampleState,
        _: &Walks,
        _: &Context<Self::Goal>,
        _: &dyn StoredCovers,
    ) {
    }

    fn run(spec: &SampleSpec, shard: &Walks, (): &(), slice: &mut Slice) -> Option<Outcome<Self>> {
        let mut walker = Walker::new(&Shape::full(spec.board));
        let (mut rest, mut tours) = (*shard, Vec::new());
        // Each tour is held as moves, and again as bytes for the report.
        let room = slice.memory / (2 * spec.board.area() as u64 + 128);
        while rest.tours > 0 {
            let mut rng = super::generator(&[spec.seed, rest.stream, rest.attempt]);
            rest.attempt += 1;
            if let Some(tour) = walker.attempt(&mut rng, &slice.budget) {
                tours.push(tour.clone());
                rest.tours -= 1;
            }
            if slice.budget.exhausted() || tours.len() as u64 >= room {
                break;
            }
        }
        let remainder = Vec::from_iter((rest.tours > 0).then_some(rest));
        Some(Outcome {
            tours,
            ..Outcome::new(shard.tours - rest.tours, remainder)
        })
    }

    fn absorb(
        _: &SampleSpec,
        state: &mut SampleState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let left = report
            .remainder
            .iter()
            .try_fold(report.tally, |sum, rest| sum.checked_add(rest.tours));
        if left != Some(report.shard.tours) {
            return Err(Malformed(
                "the tours generated and left are not the shard's".into(),
            ));
        }
        state.generated += report.tally;
        Ok(())
    }

    fn status(_: &SampleSpec, state: &SampleState, context: &Context<Self::Goal>) -> Status {
        match context.goal {
            Some(goal) if state.generated >= goal => Status::GoalReached,
            _ => Status::Searching,
        }
    }

    fn summary(_: &SampleSpec, state: &SampleState, context: &Context<Self::Goal>) -> Summary {
        let (generated, solutions) = (state.generated, context.solutions);
        let headline = format!(
            "proved lower bound: {} closed tours, in {} classes, from {generated} generated ({} distinct)",
            solutions.members, solutions.classes, solutions.distinct
        );
        let fraction = context
            .goal
            .map(|goal| (generated as f64 / goal.max(1) as f64).min(1.0));
        Summary::new(headline, Answer::Bound(Some(solutions.members.into())))
            .done(fraction)
            .with("generated", generated)
            .with("distinct", solutions.distinct)
            .with("classes", solutions.classes)
    }

    fn demand(_: &SampleSpec, _: &Walks) -> Demand {
        // The store is quickest with whole shards.
        Demand {
            least_time: Duration::from_millis(250),
            ..Demand::default()
        }
    }
}
