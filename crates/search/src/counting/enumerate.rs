use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
};

use knights_board::{Board, Problem};
use knights_tour::{
    Question,
    count::{Classifier, Enumerator, Position, SymmetryType},
};
use serde::{Deserialize, Serialize};

use super::ranges::{CountState, split};
use crate::{
    Context, CountAnswer, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary,
};

/// `count --method enumerate`. A shard is a range of the backtracking tree.
pub struct Enumerate;

/// What to enumerate, and what to do with each tour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnumerateSpec {
    /// The tours.
    pub question: Question,
    /// Whether to count their symmetry classes, by type.
    pub classes: bool,
    /// Whether to store a tour of each class, up to [`Enumerate::MOST_KEPT`].
    pub keep: bool,
}

type Classes = BTreeMap<SymmetryType, u64>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnumerateState {
    line: CountState,
    classes: Classes,
    /// Whether a class was passed over for want of room.
    overflowed: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Visited {
    tours: u64,
    classes: Classes,
    overflowed: bool,
}

impl Enumerate {
    /// Once this many classes are stored, slices store no more.
    pub const MOST_KEPT: u64 = 1_000_000;
}

/// A slice ends soon after it has this many tours to store.
const BATCH: usize = 50_000;

impl Kind for Enumerate {
    const NAME: &'static str = "count/enumerate";
    const COMMAND: SearchCommand = SearchCommand::Count;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;

    type Spec = EnumerateSpec;
    type Goal = ();
    type State = EnumerateState;
    type Shard = Range<Position>;
    /// Whether there is room to store tours.
    type Brief = bool;
    type Tally = Visited;

    fn problem(spec: &EnumerateSpec) -> Problem {
        super::problem(&spec.question)
    }

    fn describe(spec: &EnumerateSpec, asked: Board) -> Description {
        super::describe("enumerate", &spec.question, asked)
            .with(spec.classes.then_some("classes"))
            .with(spec.keep.then_some("keep"))
    }

    fn begin(
        spec: &EnumerateSpec,
        _: &[(EnumerateSpec, EnumerateState)],
    ) -> Result<EnumerateState, Refusal> {
        Enumerator::new(&spec.question)?;
        let line = CountState::new(match spec.question.shape().area() {
            _ if !spec.question.colours_allow() => 0,
            ..=34 => 0,
            35..=42 => 2,
            43..=48 => 5,
            _ => 8,
        });
        Ok(EnumerateState {
            line,
            classes: Classes::new(),
            overflowed: false,
        })
    }

    fn plan(
        _: &EnumerateSpec,
        state: &mut EnumerateState,
        context: &Context<()>,
    ) -> Vec<Self::Shard> {
        state.line.plan(context).collect()
    }

    fn brief(
        spec: &EnumerateSpec,
        _: &EnumerateState,
        _: &Self::Shard,
        context: &Context<()>,
        _: &dyn StoredCovers,
    ) -> bool {
        spec.keep && context.solutions.classes < Self::MOST_KEPT
    }

    fn run(
        spec: &EnumerateSpec,
        shard: &Self::Shard,
        &room: &bool,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let enumerator = Enumerator::new(&spec.question).expect("the search has begun");
        let classifier = (spec.classes || room).then(|| Classifier::new(&enumerator));
        let (mut visited, mut tours) = (Visited::default(), Vec::new());
        let rest = enumerator.visit(shard.clone(), &slice.budget, |visit| {
            visited.tours += 1;
            if let Some(kind) = classifier
                .as_ref()
                .and_then(|classifier| classifier.representative(visit))
            {
                *visited.classes.entry(kind).or_default() += 1;
                tours.extend(room.then(|| visit.tour()));
            }
            if tours.len() < BATCH {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        visited.overflowed = spec.keep && !room && visited.tours > 0;
        Some(Outcome {
            tours,
            ..Outcome::new(visited, split(rest, slice.pieces).collect())
        })
    }

    fn absorb(
        _: &EnumerateSpec,
        state: &mut EnumerateState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        state.line.absorb(
            &report.shard,
            report.remainder.iter(),
            report.tally.tours.into(),
        )?;
        for (kind, classes) in report.tally.classes {
            *state.classes.entry(kind).or_default() += classes;
        }
        state.overflowed |= report.tally.overflowed;
        Ok(())
    }

    fn status(_: &EnumerateSpec, state: &EnumerateState, _: &Context<()>) -> Status {
        state.line.status()
    }

    fn summary(spec: &EnumerateSpec, state: &EnumerateState, context: &Context<()>) -> Summary {
        let done = state.line.count().is_some();
        let types = state
            .classes
            .iter()
            .map(|(&kind, &classes)| (kind, classes.into()));
        let answer = CountAnswer {
            classify: spec.classes,
            types: (spec.classes && done).then(|| types.collect()),
            ..state.line.answer(&spec.question)
        };
        let mut summary = Summary::from(answer).done(Some(state.line.fraction()));
        if spec.keep {
            let kept = context.solutions.classes;
            let limit = if state.overflowed {
                ", which is the limit"
            } else {
                ""
            };
            // The store knows nothing of given ends, so its classes can be fewer than those counted.
            let coarser = if spec.question.ends().is_empty() {
                ""
            } else {
                " under every symmetry of the board"
            };
            summary.headline += &format!("; {kept} classes stored{coarser}{limit}");
            summary = summary
                .with("kept", kept)
                .with("kept_all", done && !state.overflowed);
        }
        summary
    }
}
