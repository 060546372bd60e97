//! The one attempt at a proof that `auto` makes, on boards where it takes about a second.

use std::time::Duration;

use knights_board::{Budget, Cover, Rule};
use knights_cover::{
    Instance,
    exact::{Proof, Strip, Tree},
    local::LocalSearch,
};
use serde::{Deserialize, Serialize};

use crate::Demand;

/// The steps of local search that find a cover to report if the proof is cut short.
const STEPS_TO_A_COVER: u64 = 100_000;

/// How far the attempt has got.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuickProof {
    /// Not yet planned. Under a target it waits until the heuristics stall, so as not to delay them.
    Waiting {
        stalled: bool,
    },
    Planned,
    /// Made, or not worth making.
    Over,
}

impl QuickProof {
    pub fn new(instance: Instance) -> Self {
        let problem = instance.problem();
        let most_squares = match (problem.rule, problem.torus) {
            (Rule::Total, false) => 22 * 22,
            (_, false) => 17 * 17,
            (_, true) => 13 * 13,
        };
        let quick = match Strip::preferred(instance) {
            Some(strip) => strip.is_quick(),
            None => problem.board.area() <= most_squares,
        };
        // A bound under a symmetry is not the board's, and `auto` keeps no other.
        match quick && instance.symmetry().is_none() {
            true => Self::Waiting { stalled: false },
            false => Self::Over,
        }
    }

    /// Notes that a slice of the heuristics found no better cover.
    pub const fn note_stall(&mut self) {
        if let Self::Waiting { stalled } = self {
            *stalled = true;
        }
    }

    /// Whether to plan the attempt now.
    pub fn start(&mut self, has_target: bool) -> bool {
        let due = matches!(*self, Self::Waiting { stalled } if stalled || !has_target);
        if due {
            *self = Self::Planned;
        }
        due
    }

    /// Proves what it can before the slice ends.
    pub fn run(instance: Instance, best: Option<&Cover>, budget: &Budget) -> Proof {
        let mut proof = Proof::new(instance);
        let steps = Budget::units(STEPS_TO_A_COVER);
        let first = || LocalSearch::new(instance, 0).run(None, &steps);
        if let Some(cover) = best.cloned().or_else(first) {
            proof.offer(cover);
        }
        budget.spend(1 + steps.spent());
        proof.climb(instance, budget);
        proof
    }

    pub fn demand(instance: Instance) -> Demand {
        Demand {
            memo_bytes: 0,
            slice_bytes: Strip::preferred(instance)
                .map_or_else(|| Tree::bytes(instance), Strip::bytes),
            least_time: Duration::from_millis(1500),
        }
    }
}

#[cfg(test)]
mod tests {
    use knights_board::{Board, CoverProblem};

    use super::*;
    use crate::{
        Status,
        cover::{Auto, CoverSpec},
        testing::{Slicing, drive},
    };

    #[test]
    fn a_proof_that_is_cut_short_still_has_a_cover() {
        let instance = Instance::new(CoverProblem::plain(Board::new(17, 17)), None).unwrap();
        let proof = QuickProof::run(instance, None, &Budget::units(1));
        assert!(!proof.is_optimal());
        assert!(proof.cover().is_some_and(|cover| instance.accepts(cover)));
    }

    #[test]
    fn auto_proves_small_boards_and_strips_and_then_stops() {
        for (rows, cols, target, status, bound) in [
            (8, 8, None, Status::Done, 12),
            (4, 600, None, Status::Done, 400),
            (8, 8, Some(11), Status::GoalImpossible, 12),
        ] {
            let question = CoverSpec::new(CoverProblem::plain(Board::new(rows, cols)));
            let slicing = Slicing {
                units: 1_000_000,
                slices: 20,
                ..Slicing::default()
            };
            let driven = drive(Auto, &question, &target, slicing);
            assert_eq!((driven.status, driven.facts.lower_bound), (status, bound));
        }
    }
}
