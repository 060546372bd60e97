//! When `auto` turns from finding covers to proving its best one optimal.

use knights_board::Cover;
use knights_cover::{
    exact::{Proof, Strip},
    local::LocalSearch,
};
use serde::{Deserialize, Serialize};

use super::{
    CoverSpec, ExactSpec,
    exact::{Exact, ExactShard, ExactState, PartCount},
    heuristic::instance,
};
use crate::{Malformed, Report};

/// A proof of this much work fits a search's default time on a laptop.
const FIRST_ALLOWANCE: f64 = 1.5e10;

/// A longer one starts once the heuristics have had this part of its work. So it starts in any run
/// that is a little longer than it needs.
const HEAD_START: f64 = 1.0 / 3.0;

/// On a board of more squares a proof is not likely to end, and waits until the heuristics stall.
const PROMISING: usize = 1024;

/// The exact search within an `auto` one.
#[derive(Serialize, Deserialize)]
pub struct AutoProof<Count = PartCount> {
    pub exact: ExactState<Count>,
    /// Its shards that have not been reported.
    outstanding: usize,
    /// The steps that the heuristics have taken, and whether a slice of them has found nothing.
    steps: u64,
    stalled: bool,
}

impl AutoProof<()> {
    pub fn upgraded(self) -> AutoProof {
        AutoProof {
            exact: self.exact.upgraded(),
            outstanding: self.outstanding,
            steps: self.steps,
            stalled: self.stalled,
        }
    }
}

impl AutoProof {
    /// The exact search that it makes.
    pub fn spec(spec: &CoverSpec) -> ExactSpec {
        ExactSpec::new(spec.clone(), false)
    }

    /// `None` if the board is past the limits of a proof, or a symmetry is imposed: a proof under
    /// that is not about the board, and `auto` keeps no other bound.
    pub fn new(spec: &CoverSpec, relaxed_bound: Option<u32>) -> Option<Self> {
        let (instance, bound) = (instance(spec), relaxed_bound?);
        (instance.symmetry().is_none() && Proof::takes(instance)).then(|| Self {
            exact: ExactState::new(instance, bound),
            outstanding: 0,
            steps: 0,
            stalled: false,
        })
    }

    /// The proof's next shards, if it is due. Under a target it waits until the heuristics stall,
    /// so as not to delay them.
    pub fn plan(&mut self, spec: &CoverSpec, has_target: bool) -> Vec<ExactShard> {
        let small = spec.problem.board.area() <= PROMISING;
        let promising = Strip::preferred(instance(spec)).map_or(small, Strip::is_quick);
        let is_due = self.stalled || (promising && !has_target);
        let spec = Self::spec(spec);
        let earned = (self.steps * LocalSearch::WORK_PER_STEP) as f64 / HEAD_START;
        let allowance = FIRST_ALLOWANCE.max(earned);
        let fits = || self.exact.least_work(&spec) <= allowance;
        if self.outstanding > 0 || !is_due || (self.exact.has_opened() && !fits()) {
            return Vec::new();
        }
        let shards = self.exact.plan(&spec, allowance);
        self.outstanding = shards.len();
        shards
    }

    /// Whether it is at work, and so is to have every worker. A sweep can use only one.
    pub fn takes_over(&self, spec: &CoverSpec) -> bool {
        self.is_running() && Strip::preferred(instance(spec)).is_none()
    }

    pub const fn is_running(&self) -> bool {
        self.outstanding > 0
    }

    pub fn absorb(&mut self, spec: &CoverSpec, report: Report<Exact>) -> Result<(), Malformed> {
        let outstanding = (self.outstanding + report.remainder.len()).saturating_sub(1);
        self.exact.absorb(instance(spec), report)?;
        self.outstanding = outstanding;
        Ok(())
    }

    /// Notes a slice of the heuristics, and their `best` cover after it.
    pub fn note_moves(
        &mut self,
        spec: &CoverSpec,
        steps: u64,
        stalled: bool,
        best: Option<&Cover>,
    ) {
        self.steps = self
            .steps
            .saturating_add(steps)
            .min(u64::MAX / LocalSearch::WORK_PER_STEP);
        self.stalled |= stalled;
        if let Some(best) = best {
            self.exact.offer(instance(spec), best.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use knights_board::{Board, CoverProblem};

    use super::*;
    use crate::{
        Status,
        cover::Auto,
        testing::{Slicing, drive},
    };

    fn run(rows: u32, cols: u32, target: Option<u32>, slices: usize) -> (Status, u32) {
        let spec = CoverSpec::new(CoverProblem::plain(Board::new(rows, cols)));
        let slicing = Slicing {
            units: 50_000_000,
            slices,
            ..Slicing::default()
        };
        let driven = drive(Auto, &spec, &target, slicing);
        (driven.status, driven.facts.lower_bound)
    }

    #[test]
    fn auto_proves_what_fits_and_then_stops() {
        assert_eq!(run(8, 8, None, 20), (Status::Done, 12));
        assert_eq!(run(17, 17, None, 1000), (Status::Done, 46));
        assert_eq!(run(4, 600, None, 20), (Status::Done, 400));
        assert_eq!(run(8, 8, Some(11), 20), (Status::GoalImpossible, 12));
    }

    #[test]
    fn a_proof_that_does_not_fit_leaves_the_workers_to_the_heuristics() {
        let spec = CoverSpec::new(CoverProblem::plain(Board::new(32, 32)));
        let mut proof = AutoProof::new(&spec, Some(128)).unwrap();
        assert!(proof.plan(&spec, true).is_empty());
        assert!(matches!(
            proof.plan(&spec, false)[..],
            [ExactShard::Opening]
        ));
        let mut found = proof.exact.proof.clone();
        found.offer(Cover::new(spec.problem.board, spec.problem.board.squares()));
        let report = Report {
            shard: ExactShard::Opening,
            tally: crate::cover::exact::Finding::Opened(found),
            remainder: Vec::new(),
            work: 1,
            solutions: 1,
        };
        proof.absorb(&spec, report).unwrap();
        assert!(proof.plan(&spec, false).is_empty() && !proof.takes_over(&spec));
    }
}
