use std::{any::Any, ops::Range};

use knights_board::Budget;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{
    POSITIONS, Position,
    cut::Halves,
    part::EDGES,
    patterns::{LinePlace, PatternExit, PatternSearch},
    trunk::TrunkLayers,
};
use crate::{
    Cache, Question, TourRefusal,
    frontier::{Degrees, GroupedLayer, Halt, with_slots},
};

/// The shared vertices from which a single pattern may outlast a short run.
const SLOW_PATTERN: usize = 16;

/// Counts tours exactly, without visiting them.
///
/// ```
/// use knights_board::{Board, Shape};
/// use knights_tour::{Question, count::Counter};
///
/// let question = Question::closed(Shape::full(Board::new(6, 6)));
/// assert_eq!(Counter::new(&question)?.total(), 9862u32.into());
/// # Ok::<(), knights_tour::TourRefusal>(())
/// ```
#[derive(Debug)]
pub struct Counter {
    /// Absent where there is plainly no tour.
    cut: Option<Halves>,
}

/// The sweeps of a long board's far rows, which every range starts from. Build them once.
#[derive(Debug)]
pub struct Trunks {
    layers: Box<dyn Any + Send + Sync>,
    peak: usize,
}

impl Trunks {
    /// The least memory in which they can be swept.
    pub const fn peak_bytes(&self) -> usize {
        self.peak
    }
}

/// The patterns at some positions, less any parts of the first that are counted already.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PatternRange {
    /// The patterns' positions.
    pub positions: Range<Position>,
    /// Where the next part of the first pattern starts, or 0.
    pub counted: Position,
}

impl From<Range<Position>> for PatternRange {
    fn from(positions: Range<Position>) -> Self {
        let counted = 0;
        Self { positions, counted }
    }
}

/// The part of a range that was counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted {
    /// The tours in it.
    pub tours: BigUint,
    /// What is left, which is the end of the range.
    pub rest: PatternRange,
    /// Why the count could not go on, unless it finished or spent its budget.
    pub halt: Option<Halt>,
}

impl Counter {
    /// The limit on a board's shorter side times the piece's reach.
    const MAX_SHARED: u32 = 30;
    /// The limit on a board's longer side.
    pub(super) const MAX_LENGTH: u32 = 10_000;

    /// Refuses a question that is past the limits.
    pub fn admit(question: &Question) -> Result<(), TourRefusal> {
        match question.piece().is_knight() {
            // A knight's cut has slots enough, and a long board's takes a while to plan.
            true => Self::admit_sides(question),
            false => Self::new(question).map(drop),
        }
    }

    fn admit_sides(question: &Question) -> Result<(), TourRefusal> {
        let (board, piece) = (question.board().canonical(), question.piece());
        let (width, length) = (Self::MAX_SHARED / piece.reach(), Self::MAX_LENGTH);
        if board.rows() > width || board.cols() > length {
            return Err(TourRefusal(format!(
                "exact counts stop at {width}x{length}: try `knights estimate`, or for a knight `knights bound`"
            )));
        }
        Ok(())
    }

    /// Plans the count.
    pub fn new(question: &Question) -> Result<Self, TourRefusal> {
        Self::planned(question, true)
    }

    /// Plans the count with or without the saving from a left–right `mirror`. That decides which
    /// tours a position stands for, so every range of one count needs the same.
    pub fn planned(question: &Question, mirror: bool) -> Result<Self, TourRefusal> {
        Self::admit_sides(question)?;
        let cut = (question.colours_allow()).then(|| Halves::new(question, mirror));
        if cut.as_ref().is_some_and(|cut| cut.slots() > Degrees::SLOTS) {
            return Err(TourRefusal(format!(
                "{} is too wide to count with this piece: try `knights estimate`",
                question.board().canonical()
            )));
        }
        Ok(Self { cut })
    }

    /// Plans the count of the tours that a half turn maps to themselves, if the question is one of a
    /// knight's closed tours on a board with even sides, which the half turn keeps.
    pub fn half_turn(question: &Question) -> Option<Self> {
        let cut = Halves::quadrants(question)?;
        let cut = question.colours_allow().then_some(cut);
        Some(Self { cut })
    }

    /// The whole count, with no limits.
    pub fn total(&self) -> BigUint {
        let budget = Budget::unlimited();
        let trunks = self
            .trunks(usize::MAX, &budget, &Cache::default())
            .expect("nothing limits the sweep");
        self.count(&trunks, POSITIONS.into(), usize::MAX, &budget)
            .tours
    }

    /// Sweeps the trunks in `memory` bytes. This stops only if `budget` is aborted, and then goes on
    /// from `cache` when it is called again.
    pub fn trunks(&self, memory: usize, budget: &Budget, cache: &Cache) -> Result<Trunks, Halt> {
        let (layers, peak) = match &self.cut {
            None => (Box::new(()) as _, 0),
            Some(cut) => with_slots!(cut.slots(), N => {
                let (layers, peak) = TrunkLayers::<N>::sweep(cut, memory, budget, cache)?;
                (Box::new(layers) as _, peak)
            }),
        };
        Ok(Trunks { layers, peak })
    }

    /// Counts the tours in `range`, in order, until `budget` is exhausted. Unless it halts, it
    /// moves on by a pattern or a part of one. An abort loses only the work since it last moved on.
    /// The trunks count towards the `memory` bytes that it may hold.
    ///
    /// # Panics
    /// If `trunks` are another counter's.
    pub fn count(
        &self,
        trunks: &Trunks,
        range: PatternRange,
        memory: usize,
        budget: &Budget,
    ) -> Counted {
        let Some(cut) = &self.cut else {
            return Counted {
                tours: BigUint::ZERO,
                rest: (range.positions.end..range.positions.end).into(),
                halt: None,
            };
        };
        let mut place = LinePlace {
            tours: BigUint::ZERO,
            rest: range,
            passed_at: budget.spent(),
            edges: 0,
        };
        let count_on = |place: &mut LinePlace, budget: &Budget| {
            let exit =
                with_slots!(cut.slots(), N => count::<N>(cut, trunks, place, memory, budget));
            exit.err().and_then(PatternExit::halt)
        };
        // Where a pattern can outlast a run, a run that has counted nothing takes the least part.
        let takes_least = || cut.shared.len() >= SLOW_PATTERN && budget.limit() == 0;
        let mut halt = None;
        if !takes_least() {
            halt = count_on(&mut place, budget);
        }
        if halt == Some(Halt::Aborted) {
            budget.rewind(place.passed_at);
        }
        if takes_least() {
            place.edges = EDGES;
            halt = count_on(&mut place, &Budget::units(0));
        }
        let LinePlace { tours, rest, .. } = place;
        Counted { tours, rest, halt }
    }
}

/// Counts on from `place`, in machine words until one overflows.
fn count<const N: usize>(
    cut: &Halves,
    trunks: &Trunks,
    place: &mut LinePlace,
    memory: usize,
    budget: &Budget,
) -> Result<(), PatternExit> {
    let layers = trunks.layers.downcast_ref();
    let small = match layers.expect("the trunks are this counter's") {
        TrunkLayers::<N>::Small(small) => small,
        TrunkLayers::Big(big) => return PatternSearch::new(cut, place, memory, budget).run(big),
    };
    let exit = PatternSearch::new(cut, place, memory, budget).run(small);
    let Err(PatternExit::Overflow) = exit else {
        return exit;
    };
    let memory = memory.saturating_sub(small.iter().map(GroupedLayer::bytes).sum());
    let big = small.each_ref().map(GroupedLayer::widened);
    PatternSearch::<N, BigUint>::new(cut, place, memory, budget).run(&big)
}
