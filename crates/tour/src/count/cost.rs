//! Rough costs, known before any work. They choose a method and warn a user, and prove nothing.

use std::{collections::BTreeMap, ops::ControlFlow};

use knights_board::{Budget, Piece};
use num_traits::ToPrimitive;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Counter, Enumerator, POSITIONS, cut::Halves};
use crate::{
    Question,
    estimate::Estimator,
    frontier::{Program, SweepGraph},
};

impl Counter {
    /// About how many seconds of one core an [admitted](Self::admit) count takes. It is fitted to
    /// boards up to 8×8, with and without holes, and assumes that memory is no limit.
    pub fn seconds(question: &Question) -> f64 {
        if !question.colours_allow() {
            return 0.0;
        }
        // Free ends loosen the degrees, so more of the conceivable states occur.
        let scale = if question.is_closed() { 1e-11 } else { 6e-11 };
        // So do a king's moves, which follow no colour.
        let scale = scale
            * if question.piece() == Piece::KING {
                100.0
            } else {
                1.0
            };
        scale * effort(question, &Halves::new(question, true))
    }

    /// The same for a count that [`half_turn`](Self::half_turn) takes. It is fitted to 10×10.
    pub fn half_turn_seconds(question: &Question) -> Option<f64> {
        Some(1e-10 * effort(question, &Halves::quadrants(question)?))
    }
}

/// What the time of a count by `cut` is in proportion to.
fn effort(question: &Question, cut: &Halves) -> f64 {
    let graph = question.upright().graph();
    let halves = cut.halves.iter();
    let states = halves.flat_map(|half| conceivable_states(&graph, &half.program));
    let copies = (1 + u8::from(cut.flip.is_some())) * (1 + u8::from(cut.mirrored));
    states.sum::<f64>().powf(1.1) / f64::from(copies)
}

/// An enumerator's pace. It spends about a unit for each tour.
const UNITS_A_SECOND: f64 = 16e6;

impl Enumerator {
    /// About how many seconds of one core it takes, from a sample of the tours. A board too wide to
    /// sample has few of its squares, and is taken to be quick.
    pub fn seconds(&self) -> f64 {
        let estimator = Estimator::new(&self.question)
            .ok()
            .filter(|_| self.question.colours_allow());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let run = estimator.and_then(|it| it.run(2_000, &mut rng, &Budget::unlimited()));
        run.and_then(|run| run.value.to_f64()).unwrap_or(0.0) / UNITS_A_SECOND
    }

    /// Whether it is clearly quicker than a [`Counter`]. Holes can leave so few tours that it is,
    /// and nothing tells that as surely as a short try.
    pub fn is_quicker(question: &Question) -> bool {
        let Ok(enumerator) = Self::new(question) else {
            return false;
        };
        if Counter::admit(question).is_err() {
            return true;
        }
        let seconds = (Counter::seconds(question) / 20.0).min(1.0);
        let budget = Budget::units((seconds * UNITS_A_SECOND) as u64);
        let finishes = || {
            enumerator
                .visit(POSITIONS, &budget, |_| ControlFlow::Continue(()))
                .is_empty()
        };
        !question.shape().holes().is_empty() && seconds > 0.001 && finishes()
    }
}

/// For each step, the number of states that the frontier's degrees and pairings would allow.
fn conceivable_states(graph: &SweepGraph, program: &Program) -> impl Iterator<Item = f64> {
    // The edges decided so far, of each vertex that a state holds.
    let mut decided = BTreeMap::<_, usize>::new();
    program.steps.iter().map(move |step| {
        for end in step
            .links
            .iter()
            .flat_map(|link| [link.vertex, step.vertex])
        {
            *decided.entry(end).or_default() += 1;
        }
        if !step.kept {
            decided.remove(&step.vertex);
        }
        let mut by_ends = vec![1.0];
        for (&vertex, &decided) in &decided {
            let undecided = graph.neighbours(vertex).len() - decided;
            let [bare, end, inner] =
                [0, 1, 2].map(|degree| f64::from(degree <= decided && degree + undecided >= 2));
            by_ends.push(0.0);
            for ends in (0..by_ends.len()).rev() {
                let fewer = ends.checked_sub(1).map_or(0.0, |fewer| by_ends[fewer]);
                by_ends[ends] = (bare + inner) * by_ends[ends] + end * fewer;
            }
        }
        let pairings = (0..).scan(1.0, |pairings, pairs| {
            Some(std::mem::replace(
                pairings,
                *pairings * f64::from(2 * pairs + 1),
            ))
        });
        by_ends
            .iter()
            .step_by(2)
            .zip(pairings)
            .map(|(ways, pairings)| ways * pairings)
            .sum()
    })
}
