//! Estimates of what a proof costs. No claim depends on them.

use std::time::Instant;

use knights_board::Budget;
use knights_cover::{Instance, exact::Plan};
use serde::{Deserialize, Serialize};

/// Fitting a partition saves at most about this factor.
const FITTING_GAIN: f64 = 10.0;

/// One of a proof's last trees, which are nearly all of its work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecast {
    pub plan: Plan,
    /// The work and the time of its samples, which give the pace of the workers.
    work: u64,
    seconds: f64,
}

impl Forecast {
    pub const fn new(plan: Plan) -> Self {
        Self {
            plan,
            work: 0,
            seconds: 0.0,
        }
    }

    /// Goes on preparing the plan.
    pub fn refine(&mut self, instance: Instance, budget: &Budget) {
        let (before, started) = (budget.spent(), Instant::now());
        self.plan.prepare(instance, budget);
        self.work += budget.spent() - before;
        self.seconds += started.elapsed().as_secs_f64();
    }

    /// The least that the tree is likely to take, once it has been sampled.
    pub fn least_work(&self) -> Option<f64> {
        let unfitted = || Some(self.plan.guess()? / FITTING_GAIN);
        self.plan.work().or_else(unfitted)
    }

    pub fn seconds_per_unit(&self) -> f64 {
        self.seconds / self.work.max(1) as f64
    }
}
