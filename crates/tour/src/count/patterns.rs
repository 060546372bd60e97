//! The tree of patterns, searched depth first with a layer of each half at every node.
//!
//! Once a shared vertex is settled its degree never changes, so states that differ in it never
//! merge. Branching on it therefore loses no merging, and keeps the layers small enough for the
//! cache. A branch ends as soon as either half has no state.
//!
//! The search takes one subtree after another, and [descends](super::descent) to each from the
//! trunks. It starts with a single pattern, so that something is soon counted, and then takes
//! larger subtrees for as long as they fit in its memory.

use std::ops::Range;

use knights_board::Budget;
use num_bigint::BigUint;

use super::{
    Position,
    cut::Halves,
    descent::descend,
    join::{ExactWeight, Joiner},
    prefix::Prefix,
};
use crate::frontier::{Halt, StateLayer, SweepStep, Sweeper};

/// How many levels higher each subtree is than the one before.
const CLIMB: usize = 4;

/// Why a search of the tree ended early.
pub(super) enum PatternExit {
    Spent,
    Overflow,
    Halt(Halt),
}

impl PatternExit {
    pub fn halt(self) -> Option<Halt> {
        match self {
            Self::Halt(halt) => Some(halt),
            Self::Spent | Self::Overflow => None,
        }
    }
}

impl From<Halt> for PatternExit {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// How far along its range a count has come.
pub(super) struct LinePlace {
    /// The tours counted so far.
    pub tours: BigUint,
    /// The positions not yet counted.
    pub rest: Range<Position>,
    /// The units spent when it last passed a position.
    pub passed_at: u64,
}

pub(super) struct PatternSearch<'a, const N: usize, W> {
    cut: &'a Halves,
    budget: &'a Budget,
    memory: usize,
    sweeper: Sweeper<'a, N>,
    joiner: Joiner<'a, W>,
    /// Spare layers for each half and depth, so that each keeps the size that its depth needs.
    spare: Vec<[[StateLayer<N, W>; 2]; 2]>,
    scratch: StateLayer<N, W>,
    place: &'a mut LinePlace,
}

impl<'a, const N: usize, W: ExactWeight> PatternSearch<'a, N, W> {
    pub fn new(
        cut: &'a Halves,
        place: &'a mut LinePlace,
        memory: usize,
        budget: &'a Budget,
    ) -> Self {
        Self {
            cut,
            budget,
            memory,
            sweeper: Sweeper::new(memory, budget),
            joiner: Joiner::new(budget),
            spare: vec![Default::default(); cut.shared.len() + 1],
            scratch: StateLayer::default(),
            place,
        }
    }

    /// Counts from the layers in which the trunks end.
    pub fn run(&mut self, trunks: &[StateLayer<N, W>; 2]) -> Result<(), PatternExit> {
        let trunk_bytes = trunks.iter().map(StateLayer::bytes).sum();
        self.sweeper.hold(trunk_bytes)?;
        let deepest = self.cut.shared.len();
        let (mut depth, mut highest, mut fresh) = (deepest, 0, true);
        let mut layers = Default::default();
        while !self.place.rest.is_empty() {
            match self.subtree(depth, trunks, &mut layers) {
                Ok(()) => (depth, fresh) = (self.climb(depth).max(highest), false),
                Err(PatternExit::Halt(Halt::Memory)) if depth < deepest || !fresh => {
                    self.spare.fill_with(Default::default);
                    (layers, self.scratch) = Default::default();
                    self.sweeper = Sweeper::new(self.memory, self.budget);
                    self.sweeper.hold(trunk_bytes)?;
                    depth = deepest.min(depth + 1);
                    (highest, fresh) = (depth, true);
                }
                Err(exit) => return Err(exit),
            }
        }
        Ok(())
    }

    /// The depth of the subtree after one at `depth`. It is no higher than the least that holds all
    /// the rest, and goes straight there from nearby, since descents near the top cost the most.
    fn climb(&self, depth: usize) -> usize {
        let rest = &self.place.rest;
        let holds_rest = |&depth: &usize| {
            !rest.is_empty() && Prefix::around(self.cut, rest.start, depth).0.end() >= rest.end
        };
        let top = (1..=depth).take_while(holds_rest).count();
        if depth < top + 2 * CLIMB {
            top
        } else {
            depth - CLIMB
        }
    }

    /// Counts the rest of the subtree at `depth` that the next position is in.
    fn subtree(
        &mut self,
        depth: usize,
        trunks: &[StateLayer<N, W>; 2],
        layers: &mut [StateLayer<N, W>; 2],
    ) -> Result<(), PatternExit> {
        let (prefix, degrees) = Prefix::around(self.cut, self.place.rest.start, depth);
        if prefix.is_counted_in(self.cut, &self.place.rest) {
            let mut steps = [&[][..]; 2];
            for half in 0..2 {
                let buffers = [&mut layers[half], &mut self.scratch];
                steps[half] = descend(
                    self.cut,
                    half,
                    &degrees,
                    &trunks[half],
                    &mut self.sweeper,
                    buffers,
                )?;
                if layers[half].is_empty() {
                    return self.pass(prefix);
                }
            }
            self.visit(prefix, layers.each_ref(), steps)?;
        }
        self.pass(prefix)
    }

    fn visit(
        &mut self,
        prefix: Prefix,
        layers: [&StateLayer<N, W>; 2],
        mut steps: [&[SweepStep]; 2],
    ) -> Result<(), PatternExit> {
        let [mut settled, mut branched] = std::mem::take(&mut self.spare[prefix.depth]);
        let mut layers = layers;
        for (half, settled) in settled.iter_mut().enumerate() {
            let own = steps[half].iter().take_while(|step| !step.kept).count();
            if own > 0 {
                self.settle(layers[half], &steps[half][..own], settled)?;
                (layers[half], steps[half]) = (settled, &steps[half][own..]);
            }
        }
        if prefix.depth == self.cut.shared.len() {
            self.join(prefix, layers)?;
        } else {
            for degree in 0..=2 {
                let child = prefix.child(self.cut, degree);
                if !child.is_counted_in(self.cut, &self.place.rest) {
                    continue;
                }
                let [top, bottom] = &mut branched;
                self.sweeper.step(layers[0], &steps[0][0], degree, top)?;
                if !top.is_empty() {
                    self.sweeper
                        .step(layers[1], &steps[1][0], 2 - degree, bottom)?;
                    if !bottom.is_empty() {
                        self.visit(child, [top, bottom], steps.map(|steps| &steps[1..]))?;
                    }
                }
                self.pass(child)?;
            }
        }
        self.spare[prefix.depth] = [settled, branched];
        Ok(())
    }

    /// Takes `steps`, at least one, from `layer` into `result`.
    fn settle(
        &mut self,
        layer: &StateLayer<N, W>,
        steps: &[SweepStep],
        result: &mut StateLayer<N, W>,
    ) -> Result<(), Halt> {
        // The two buffers take turns, starting so that the last step fills `result`.
        let (mut next, mut other) = (result, &mut self.scratch);
        if steps.len().is_multiple_of(2) {
            std::mem::swap(&mut next, &mut other);
        }
        self.sweeper.step(layer, &steps[0], 2, next)?;
        for step in &steps[1..] {
            std::mem::swap(&mut next, &mut other);
            self.sweeper.step(other, step, 2, next)?;
        }
        Ok(())
    }

    fn join(
        &mut self,
        pattern: Prefix,
        mut layers: [&StateLayer<N, W>; 2],
    ) -> Result<(), PatternExit> {
        if !layers.iter().all(|layer| W::fit(&layer.weights)) {
            return Err(PatternExit::Overflow);
        }
        layers.sort_by_key(|layer| layer.len());
        self.budget
            .spend((layers[0].len() + layers[1].len()) as u64);
        let [few, many] = layers.map(|layer| layer.states.iter().zip(&layer.weights));
        let tours: BigUint = self.joiner.join(pattern.ends, few, many)?.into();
        self.place.tours += tours * pattern.copies;
        Ok(())
    }

    /// Records that every pattern of `prefix` is counted, and stops there if the budget is spent.
    fn pass(&mut self, prefix: Prefix) -> Result<(), PatternExit> {
        self.place.rest.start = self.place.rest.end.min(prefix.end());
        self.budget.spend(1);
        self.place.passed_at = self.budget.spent();
        if self.budget.exhausted() {
            return Err(PatternExit::Spent);
        }
        Ok(())
    }
}
