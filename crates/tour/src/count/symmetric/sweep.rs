use std::ops::Range;

use knights_board::{Budget, Symmetry};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Subgroup, plan::OrbitPlan};
use crate::{
    Cache, Question, TourRefusal,
    count::{Counter, POSITIONS, Position},
    frontier::{Divider, Halt, SavedLayer, StateLayer, Sweeper, Weight, with_slots},
};

/// Counts the tours that every symmetry of a group maps to themselves.
///
/// ```
/// use knights_board::{Board, Shape, Symmetry};
/// use knights_tour::{Question, count::{OrbitCounter, Subgroup}};
///
/// let question = Question::closed(Shape::full(Board::new(6, 6)));
/// let turns = Subgroup::generated_by(&[Symmetry::QuarterTurn]);
/// assert_eq!(OrbitCounter::new(&question, turns)?.total(), 10u8.into());
/// # Ok::<(), knights_tour::TourRefusal>(())
/// ```
#[derive(Debug)]
pub struct OrbitCounter {
    /// It has no step where there is plainly no tour.
    plan: OrbitPlan,
}

/// The tours whose states lie on given sides of some dividers. The default is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrbitPart {
    /// The step before which a divider applies, and whether the part is its high side.
    sides: Vec<(usize, Divider, bool)>,
}

impl OrbitPart {
    /// Its place on the line, where each divider halves a range.
    pub fn positions(&self) -> Range<Position> {
        self.sides
            .iter()
            .fold(POSITIONS, |Range { start, end }, &(.., high)| {
                let middle = start.midpoint(end);
                if high { middle..end } else { start..middle }
            })
    }
}

/// What a count of orbits may use.
#[derive(Clone, Copy)]
pub struct OrbitLimits<'a> {
    /// The bytes that it may hold.
    pub memory: usize,
    /// Pays for each part that is divided or counted, the same whatever the cache held.
    pub budget: &'a Budget,
    /// Pays for the steps that it really takes.
    pub steps: &'a Budget,
    /// Where an aborted sweep goes on from.
    pub cache: &'a Cache,
}

/// What was counted of a part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrbitTally {
    /// The tours counted.
    pub tours: BigUint,
    /// The parts left, in the order of their positions.
    pub rest: Vec<OrbitPart>,
    /// Why the count could not go on, unless it finished or spent its budget.
    pub halt: Option<Halt>,
}

/// A layer is divided only this near the end. Its parts soon grow back, so each further step would
/// multiply their number.
const DIVISIBLE_STEPS: usize = 50;

impl OrbitCounter {
    /// Refuses a question that is past the limits, or that `group` does not map to itself.
    pub fn admit(question: &Question, group: Subgroup) -> Result<(), TourRefusal> {
        Counter::admit(question)?;
        if !Subgroup::all_of(question).contains(&group) {
            return Err(TourRefusal(
                "that symmetry does not map the board, with its holes and ends, to itself".into(),
            ));
        }
        Ok(())
    }

    /// Plans the count.
    pub fn new(question: &Question, group: Subgroup) -> Result<Self, TourRefusal> {
        Self::planned(question, group, false)
    }

    /// Plans the count of the closed tours that a half turn shifts by half their length. It
    /// reverses the others that it keeps, and each of those passes through the board's centre.
    pub fn shifted(question: &Question) -> Result<Self, TourRefusal> {
        Self::planned(
            question,
            Subgroup::generated_by(&[Symmetry::HalfTurn]),
            true,
        )
    }

    /// Whether a square or a move lies on the centre, so that a half turn could reverse a tour.
    pub fn can_reverse(question: &Question) -> bool {
        let graph = question.graph();
        graph.vertices().iter().any(|&vertex| {
            let image = graph.image(Symmetry::HalfTurn, vertex);
            image == vertex || graph.neighbours(vertex).contains(&image)
        })
    }

    fn planned(question: &Question, group: Subgroup, shifted: bool) -> Result<Self, TourRefusal> {
        Self::admit(question, group)?;
        if !question.colours_allow() {
            let plan = OrbitPlan::default();
            return Ok(Self { plan });
        }
        let (graph, group) = match question.board().rows() < question.board().cols() {
            true => (
                question.image(Symmetry::Transpose).graph(),
                group.transposed(),
            ),
            false => (question.graph(), group),
        };
        let members: Vec<_> = group.members().collect();
        let off_centre = |a, b| {
            let images = [a, b].map(|end| graph.image(Symmetry::HalfTurn, end));
            !images.contains(&a) && !images.contains(&b)
        };
        let mut plan = OrbitPlan::new(&graph, &members, |a, b| !shifted || off_centre(a, b));
        plan.name = format!("{members:?} {shifted}");
        Ok(Self { plan })
    }

    /// About how many seconds of one core the count takes.
    pub fn seconds(&self) -> f64 {
        1e-7 * self.plan.states
    }

    /// The whole count, with no limits.
    pub fn total(&self) -> BigUint {
        let (budget, cache) = (Budget::unlimited(), Cache::default());
        let limits = OrbitLimits {
            memory: usize::MAX,
            budget: &budget,
            steps: &budget,
            cache: &cache,
        };
        self.count(OrbitPart::default(), limits).tours
    }

    /// Counts `part`, dividing it where a layer would not fit. It stops where it has divided or
    /// finished a part and the budget is exhausted. An abort loses only the step in hand.
    pub fn count(&self, part: OrbitPart, limits: OrbitLimits) -> OrbitTally {
        let choices = self
            .plan
            .steps
            .iter()
            .map(|step| step.choices.iter().map(Vec::len));
        let mut most = choices.map(|choices| choices.fold(1, usize::max) as u128);
        let small = most.try_fold(1, u128::checked_mul).is_some();
        with_slots!(self.plan.slots, N => match small {
            true => self.sweep::<N, u128>(part, limits),
            false => self.sweep::<N, BigUint>(part, limits),
        }, 16, 32, 48, 96, 248)
    }

    fn sweep<const N: usize, W: Weight + Into<BigUint> + TryFrom<BigUint>>(
        &self,
        part: OrbitPart,
        limits: OrbitLimits,
    ) -> OrbitTally {
        let OrbitLimits { memory, budget, .. } = limits;
        let mut sweep = OrbitSweep::<N, W> {
            plan: &self.plan,
            limits,
            sweeper: Sweeper::new(memory - memory / 4, limits.steps),
            buffers: Default::default(),
            room: memory / 4,
            most_states: StateLayer::<N, W>::most_states(memory),
            waiting: vec![(part, None)],
            tours: BigUint::ZERO,
        };
        let mut halt = None;
        while !sweep.waiting.is_empty() && halt.is_none() {
            halt = sweep.advance().err();
            if halt == Some(Halt::Aborted) {
                budget.rewind(budget.spent());
            } else if budget.exhausted() {
                break;
            }
        }
        OrbitTally {
            tours: sweep.tours,
            rest: sweep
                .waiting
                .into_iter()
                .rev()
                .map(|(part, _)| part)
                .collect(),
            halt,
        }
    }
}

/// A layer, and the step that it comes before.
type Saved<const N: usize, W> = Option<(usize, StateLayer<N, W>)>;

struct OrbitSweep<'a, const N: usize, W> {
    plan: &'a OrbitPlan,
    limits: OrbitLimits<'a>,
    sweeper: Sweeper<'a, N>,
    buffers: [StateLayer<N, W>; 2],
    /// The bytes for saved layers.
    room: usize,
    most_states: usize,
    /// The parts left, the next last. One whose layer was not saved starts from the first step.
    waiting: Vec<(OrbitPart, Saved<N, W>)>,
    tours: BigUint,
}

impl<const N: usize, W: Weight + Into<BigUint> + TryFrom<BigUint>> OrbitSweep<'_, N, W> {
    /// Sweeps the next part until it is counted, or divided in two.
    fn advance(&mut self) -> Result<(), Halt> {
        let ([layer, next], steps) = (&mut self.buffers, &self.plan.steps);
        let (part, saved) = self.waiting.last_mut().expect("a part is waiting");
        let OrbitLimits { budget, cache, .. } = self.limits;
        // Where a part is divided depends on the memory, and so does the way to it.
        let name = format!("{} {part:?} {}", self.plan.name, self.most_states);
        let key = format!("orbits-{:032x}", xxh3_128(name.as_bytes()));
        let cached = || {
            let saved = SavedLayer::read(cache.get(&key)?)?;
            let [step] = saved.place.try_into().ok()?;
            Some((step as usize, StateLayer::new(saved.states, saved.weights)))
        };
        let start = saved.take().or_else(cached);
        let (first, start) = start.unwrap_or_else(|| (0, StateLayer::start()));
        self.sweeper.merge(&start, layer)?;
        drop(start);
        for (at, step) in steps.iter().enumerate().skip(first) {
            for &(_, divider, high) in part.sides.iter().filter(|side| side.0 == at) {
                layer.retain(|state| divider.is_high(state) == high);
            }
            let divisible = steps.len() - at <= DIVISIBLE_STEPS
                && part.sides.len() < POSITIONS.end.ilog2() as usize;
            if layer.len() > self.most_states && divisible {
                budget.spend(layer.len() as u64);
                cache.remove(&key);
                self.divide(at);
                return Ok(());
            }
            let stepped = match budget.aborted() {
                true => Err(Halt::Aborted),
                false => (self.sweeper).expand(layer, next, |it, all| step.successors(it, all)),
            };
            if stepped == Err(Halt::Aborted) && at > first {
                SavedLayer::put(cache, &key, &[at as u64], &layer.states, &layer.weights);
            }
            stepped?;
            std::mem::swap(layer, next);
        }
        budget.spend(steps.len() as u64 + 1);
        cache.remove(&key);
        if !steps.is_empty() {
            self.tours += layer.weights.iter().cloned().map(W::into).sum::<BigUint>();
        }
        self.waiting.pop();
        Ok(())
    }

    fn divide(&mut self, at: usize) {
        let (whole, _) = self.waiting.pop().expect("a part is waiting");
        let (layer, later) = (&self.buffers[0], &self.plan.steps[at..]);
        let divider = Divider::new(
            &layer.states,
            0,
            later.iter().flat_map(|step| &step.slots).copied(),
        );
        for high in [true, false] {
            let mut part = whole.clone();
            part.sides.push((at, divider, high));
            let side = layer.filtered(|state| divider.is_high(state) == high);
            let saved = self.waiting.iter().filter_map(|(_, saved)| saved.as_ref());
            let held: usize = saved.map(|(_, layer)| layer.bytes()).sum();
            let fits = held + side.bytes() <= self.room;
            self.waiting.push((part, fits.then_some((at, side))));
        }
    }
}
