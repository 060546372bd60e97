use std::{any::Any, ops::Range};

use knights_board::Budget;
use num_bigint::BigUint;

use super::{
    POSITIONS, Position,
    cut::{Half, Halves},
    join::ExactWeight,
    patterns::{LinePlace, PatternExit, PatternSearch},
};
use crate::{
    Question, TourRefusal,
    frontier::{Halt, Relabelling, StateLayer, Sweeper, with_slots},
};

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

/// The part of a range that was counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted {
    /// The tours in it.
    pub tours: BigUint,
    /// The positions left, which are the end of the range.
    pub rest: Range<Position>,
    /// Why the count could not go on, unless it finished or spent its budget.
    pub halt: Option<Halt>,
}

impl Counter {
    /// The limit on a board's shorter side.
    const MAX_WIDTH: u32 = 15;
    /// The limit on a board's longer side.
    pub(super) const MAX_LENGTH: u32 = 10_000;

    /// Refuses a question that is past the limits.
    pub fn admit(question: &Question) -> Result<(), TourRefusal> {
        let board = question.board().canonical();
        if board.rows() > Self::MAX_WIDTH || board.cols() > Self::MAX_LENGTH {
            return Err(TourRefusal(format!(
                "exact counts stop at {}x{}: try `knights bound` or `knights estimate`",
                Self::MAX_WIDTH,
                Self::MAX_LENGTH
            )));
        }
        Ok(())
    }

    /// Plans the count.
    pub fn new(question: &Question) -> Result<Self, TourRefusal> {
        Self::admit(question)?;
        let cut = question.colours_allow().then(|| Halves::new(question));
        Ok(Self { cut })
    }

    /// The whole count, with no limits.
    pub fn total(&self) -> BigUint {
        let budget = Budget::unlimited();
        let trunks = self
            .trunks(usize::MAX, &budget)
            .expect("nothing limits the sweep");
        self.count(&trunks, POSITIONS, usize::MAX, &budget).tours
    }

    /// Sweeps the trunks in `memory` bytes. This stops only if `budget` is aborted.
    pub fn trunks(&self, memory: usize, budget: &Budget) -> Result<Trunks, Halt> {
        let Some(cut) = &self.cut else {
            return Ok(Trunks {
                layers: Box::new(()),
                peak: 0,
            });
        };
        let trunks = with_slots!(cut.slots(), N => match trunks::<N, u64>(cut, memory, budget) {
            Err(PatternExit::Overflow) => trunks::<N, BigUint>(cut, memory, budget),
            trunks => trunks,
        });
        trunks.map_err(|exit| exit.halt().expect("big weights do not overflow"))
    }

    /// Counts the tours at `positions`, in order, until `budget` is exhausted. Unless it halts, it
    /// passes at least one position. An abort loses only the work since the last that it passed.
    /// The trunks count towards the `memory` bytes that it may hold.
    ///
    /// # Panics
    /// If `trunks` are another counter's.
    pub fn count(
        &self,
        trunks: &Trunks,
        positions: Range<Position>,
        memory: usize,
        budget: &Budget,
    ) -> Counted {
        let Some(cut) = &self.cut else {
            return Counted {
                tours: BigUint::ZERO,
                rest: positions.end..positions.end,
                halt: None,
            };
        };
        let mut place = LinePlace {
            tours: BigUint::ZERO,
            rest: positions,
            passed_at: budget.spent(),
        };
        let exit =
            with_slots!(cut.slots(), N => count::<N>(cut, trunks, &mut place, memory, budget));
        let halt = exit.err().and_then(PatternExit::halt);
        if halt == Some(Halt::Aborted) {
            budget.rewind(place.passed_at);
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
    let Some(small) = trunks.layers.downcast_ref::<[StateLayer<N, u64>; 2]>() else {
        let big = trunks
            .layers
            .downcast_ref()
            .expect("the trunks are this counter's");
        return PatternSearch::<N, BigUint>::new(cut, place, memory, budget).run(big);
    };
    let exit = PatternSearch::new(cut, place, memory, budget).run(small);
    let Err(PatternExit::Overflow) = exit else {
        return exit;
    };
    let memory = memory.saturating_sub(small.iter().map(StateLayer::bytes).sum());
    let big = small.each_ref().map(StateLayer::widened);
    PatternSearch::<N, BigUint>::new(cut, place, memory, budget).run(&big)
}

fn trunks<const N: usize, W: ExactWeight>(
    cut: &Halves,
    memory: usize,
    budget: &Budget,
) -> Result<Trunks, PatternExit> {
    let mut sweeper = Sweeper::<N>::new(memory, budget);
    let mut next = StateLayer::<N, W>::default();
    let mut sweep = |half: &Half| {
        let mut layer = StateLayer::start();
        for step in &half.program.steps[..half.trunk] {
            sweeper.advance(&mut layer, step, &mut next)?;
            if !W::fit(&layer.weights) {
                return Err(PatternExit::Overflow);
            }
        }
        Ok(layer)
    };
    let top = sweep(&cut.halves[0])?;
    let bottom = match &cut.mirror {
        None => sweep(&cut.halves[1])?,
        Some(mirror) => {
            drop(next);
            let mut bottom = top.clone();
            let relabelling = Relabelling::new(&mirror.slots);
            for state in &mut bottom.states {
                *state = state.relabelled(&relabelling);
            }
            bottom
        }
    };
    Ok(Trunks {
        layers: Box::new([top, bottom]),
        peak: sweeper.peak(),
    })
}
