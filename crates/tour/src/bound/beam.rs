//! A frontier sweep that keeps only its most promising states, and so counts some of the cycles.
//!
//! A certificate's check repeats the sweep, so what it keeps must never change. That depends only
//! on the set of states and on correctly rounded arithmetic, which is the same on every machine.

use knights_board::Budget;
use num_bigint::BigUint;

use super::PieceCount;
use crate::{
    Cache, Halt, Resumable,
    estimate::Prospects,
    frontier::{Mates, Program, SavedLayer, StateLayer, SweepGraph, Sweeper},
};

/// Weights that reach this are halved, rounding down, until they are below it.
const WEIGHT_BITS: u32 = 58;

pub(super) struct Beam<'a, const N: usize> {
    program: Program,
    prospects: Prospects,
    /// How many states it keeps, and any that tie with the last of them.
    states: usize,
    cache: &'a Cache,
    key: String,
    /// The steps taken, now and at the last save.
    steps: usize,
    saved: usize,
    /// How often the weights have been halved.
    halvings: u64,
    layer: StateLayer<N, u64>,
    next: StateLayer<N, u64>,
}

impl<'a, const N: usize> Beam<'a, N> {
    /// The sweep that `cache` has under `key`, or a new one.
    pub fn new(
        (graph, program): (SweepGraph, Program),
        states: u32,
        cache: &'a Cache,
        key: String,
    ) -> Self {
        let (steps, halvings, layer) = load(cache, &key).unwrap_or((0, 0, StateLayer::start()));
        Self {
            prospects: Prospects::new(&graph, &program),
            program,
            states: states as usize,
            cache,
            key,
            steps,
            saved: steps,
            halvings,
            layer,
            next: StateLayer::default(),
        }
    }

    /// Moves the best states of the next layer into this one.
    fn select(&mut self) {
        let (layer, next) = (&mut self.layer, &mut self.next);
        if next.len() <= self.states {
            return std::mem::swap(layer, next);
        }
        let all = || next.states.iter().zip(&next.weights);
        // Positive floats are in the order of their bits, and the first 32 are enough.
        let score = |(state, &weight): (&Mates<N>, &u64)| {
            ((weight as f64 * self.prospects.of(self.steps, state)).to_bits() >> 32) as u32
        };
        let scores: Vec<_> = all().map(score).collect();
        let least = *scores
            .clone()
            .select_nth_unstable(scores.len() - self.states)
            .1;
        layer.states.clear();
        layer.weights.clear();
        for ((&state, &weight), _) in all().zip(scores).filter(|&(_, score)| score >= least) {
            layer.states.push(state);
            layer.weights.push(weight);
        }
    }

    fn shrink(&mut self) {
        let weights = &mut self.layer.weights;
        let bits = weights.iter().fold(0, |bits, weight| bits | weight);
        let excess = (u64::BITS - bits.leading_zeros()).saturating_sub(WEIGHT_BITS);
        if excess > 0 {
            weights.iter_mut().for_each(|weight| *weight >>= excess);
            self.halvings += u64::from(excess);
        }
    }
}

fn load<const N: usize>(cache: &Cache, key: &str) -> Option<(usize, u64, StateLayer<N, u64>)> {
    let saved = SavedLayer::read(cache.get(key)?)?;
    let [steps, halvings] = saved.place.try_into().ok()?;
    let layer = StateLayer::new(saved.states, saved.weights);
    Some((steps as usize, halvings, layer))
}

impl<const N: usize> Resumable for Beam<'_, N> {
    fn reach(&mut self, steps: u32, budget: &Budget) -> Result<(), Halt> {
        while self.steps < steps as usize {
            let step = &self.program.steps[self.steps];
            Sweeper::new(usize::MAX, budget).step(&self.layer, step, &mut self.next)?;
            self.select();
            self.shrink();
            self.steps += 1;
        }
        Ok(())
    }

    fn save(&mut self) {
        if std::mem::replace(&mut self.saved, self.steps) != self.steps {
            let (place, layer) = ([self.steps as u64, self.halvings], &self.layer);
            SavedLayer::put(self.cache, &self.key, &place, &layer.states, &layer.weights);
        }
    }
}

impl<const N: usize> PieceCount for Beam<'_, N> {
    fn finish(&self) -> BigUint {
        self.cache.remove(&self.key);
        self.layer.weights.iter().sum::<BigUint>() << self.halvings
    }
}
