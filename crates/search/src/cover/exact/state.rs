//! The coordinator's account of a proof.

use knights_board::Cover;
use knights_cover::{
    DualWeights, Instance,
    exact::{Aim, Branch, Ledger, Parts, Proof, Tally},
};
use serde::{Deserialize, Serialize};

use super::{
    Exact, ExactSpec,
    forecast::{Forecast, Left},
    shard::{Finding, OPENING_WORK, Shard},
};
use crate::{Malformed, Report};

/// About how many times as long a step takes as the one before.
const GROWTH: u64 = 20;

/// The least work that is worth a top-level shard, and the most such shards in a step.
const SHARD_WORK: u64 = 100_000_000;
const MOST_SHARDS: u64 = 256;

/// A step of the local search takes about as long as this much work in the tree.
const WORK_PER_HUNT_STEP: u64 = 400;

/// A tree that is expected to take less work than this gets no forecast.
const LONG: u64 = 10_000_000_000;

#[derive(Serialize, Deserialize)]
pub struct State {
    pub proof: Proof,
    /// For each part the last tree that raised its floor, and the count of all optimal covers.
    pub ledgers: Vec<Ledger>,
    opened: bool,
    /// How many steps have been planned, and the one under way.
    steps: u32,
    step: Option<Step>,
    /// The work of the last finished step, and of all steps.
    last_work: u64,
    work: u64,
    forecasts: Vec<Forecast>,
}

/// One tree, being searched.
#[derive(Serialize, Deserialize)]
struct Step {
    ledger: Ledger,
    /// The branches that are not yet accounted for. The tree is finished when there are none.
    open: usize,
    /// Their share of the tree.
    share: u64,
}

impl State {
    pub fn new(instance: Instance) -> Self {
        let mut proof = Proof::new(instance);
        proof.raise_whole(DualWeights::solve(instance.problem()).lower_bound());
        Self {
            proof,
            ledgers: Vec::new(),
            opened: false,
            steps: 0,
            step: None,
            last_work: OPENING_WORK / 8,
            work: 0,
            forecasts: Vec::new(),
        }
    }

    /// The tree to search next, or `None` if the search is over.
    pub fn next_aim(&self, spec: &ExactSpec) -> Option<Aim> {
        let step = self
            .proof
            .next_step(spec.instance())
            .map(|(part, limit)| Aim::Any { part, limit });
        let count = spec.all && self.census().is_none() && self.proof.is_optimal();
        step.or_else(|| {
            count.then(|| Aim::All {
                sizes: self.proof.floors().into(),
            })
        })
    }

    /// The count of all optimal covers, once it is complete.
    pub fn census(&self) -> Option<Tally> {
        let census = self
            .ledgers
            .iter()
            .find(|ledger| matches!(ledger.aim, Aim::All { .. }));
        census.map(Ledger::tally)
    }

    /// Whether the step with this number is under way.
    pub const fn is_on(&self, step: u32) -> bool {
        step == self.steps && self.step.is_some()
    }

    /// The shards of the next step. Nothing may be outstanding.
    pub fn plan(&mut self, spec: &ExactSpec) -> Vec<Shard> {
        if !self.opened {
            return vec![Shard::Opening];
        }
        let Some(aim) = self.next_aim(spec) else {
            return Vec::new();
        };
        self.steps += 1;
        let (step, mut shards) = (self.steps, Vec::new());
        if !self.proof.is_optimal() {
            let steps = (self.last_work / WORK_PER_HUNT_STEP).clamp(20_000, 5_000_000);
            let enough = self.proof.lower_bound();
            shards.extend([0, 1].map(|half| Shard::Hunt {
                seed: u64::from(2 * step + half),
                steps,
                enough,
            }));
        }
        shards.extend(self.plan_forecasts(spec).into_iter().map(Shard::Forecast));
        self.step = Some(Step {
            ledger: Ledger::new(aim.clone(), [Branch::ROOT]),
            open: 1,
            share: Branch::WHOLE,
        });
        shards.push(
            match (self.last_work / (SHARD_WORK / GROWTH)).min(MOST_SHARDS) as usize {
                0 | 1 => Shard::Search {
                    step,
                    aim,
                    leaf: 0,
                    branches: vec![Branch::ROOT],
                },
                count => Shard::Split { step, aim, count },
            },
        );
        shards
    }

    /// The last trees are nearly all of the work, if the best cover is optimal. Returns those that
    /// need a forecast.
    fn plan_forecasts(&mut self, spec: &ExactSpec) -> Vec<Aim> {
        let (parts, floors) = (Parts::of(spec.instance()), self.proof.floors());
        let Some(cover) = self.proof.cover() else {
            return Vec::new();
        };
        let sizes: Vec<u32> = (0..parts.count())
            .map(|part| parts.size(cover, part))
            .collect();
        let gap = sizes
            .iter()
            .zip(floors)
            .map(|(size, &floor)| size.saturating_sub(floor))
            .fold(0, u32::max);
        let expected = GROWTH
            .saturating_pow(gap + u32::from(spec.all))
            .saturating_mul(self.last_work);
        let open = (0..parts.count())
            .filter(|&part| parts.alike(part).start == part && sizes[part] > floors[part]);
        let mut last: Vec<_> = open
            .map(|part| Aim::Any {
                part,
                limit: sizes[part] - 1,
            })
            .collect();
        last.extend(spec.all.then_some(Aim::All { sizes }));
        self.forecasts
            .retain(|forecast| last.contains(&forecast.aim));
        last.retain(|aim| {
            expected > LONG && self.forecasts.iter().all(|forecast| forecast.aim != *aim)
        });
        last
    }

    pub fn absorb(&mut self, instance: Instance, report: Report<Exact>) -> Result<(), Malformed> {
        let Report {
            shard,
            tally,
            remainder,
            ..
        } = report;
        let current = shard.step().is_some_and(|step| self.is_on(step));
        match (&shard, tally) {
            (Shard::Opening, Finding::Opened(mut proof)) => {
                if proof.floors().len() != self.proof.floors().len() {
                    return Err(Malformed("the opening has the wrong parts".into()));
                }
                proof
                    .cover()
                    .map(|cover| verify(instance, cover))
                    .transpose()?;
                proof.raise_whole(self.proof.lower_bound());
                (self.proof, self.opened) = (proof, true);
            }
            (_, Finding::Cover(cover)) => {
                verify(instance, &cover)?;
                self.proof.offer(cover.clone());
                let ends = |step: &mut Step| match step.ledger.aim {
                    Aim::Any { part, limit } => Parts::of(instance).size(&cover, part) <= limit,
                    Aim::All { .. } => false,
                };
                self.step.take_if(ends);
            }
            (Shard::Forecast(_), Finding::Forecast(forecast)) => self.forecasts.push(forecast),
            // A step's shard then stays open, so the step proves nothing and is planned again.
            (_, Finding::Nothing) => {}
            (Shard::Split { .. } | Shard::Search { .. }, _) if !current => {}
            (Shard::Split { .. }, Finding::Split(leaves)) => {
                let whole = Branch::tile(leaves.iter().map(|leaf| &leaf.decisions[..]));
                if !whole || !remainder.iter().flat_map(Shard::branches).eq(&leaves) {
                    return Err(Malformed("the shards do not make up the tree".into()));
                }
                if let Some(step) = &mut self.step {
                    step.open = leaves.len();
                    step.ledger = Ledger::new(step.ledger.aim.clone(), leaves);
                }
            }
            (Shard::Search { leaf, branches, .. }, Finding::Searched(tally)) => {
                self.account(instance, *leaf, branches, tally, &remainder)
                    .ok_or_else(|| Malformed("the report does not fit the step".into()))?;
            }
            _ => return Err(Malformed("the finding does not fit the shard".into())),
        }
        Ok(())
    }

    /// Replaces `branches` by their remainder, and concludes the step if nothing is left.
    fn account(
        &mut self,
        instance: Instance,
        leaf: usize,
        branches: &[Branch],
        tally: Tally,
        remainder: &[Shard],
    ) -> Option<()> {
        let step = self.step.as_mut()?;
        let remainder: Vec<_> = remainder.iter().flat_map(Shard::branches).collect();
        let open = (step.open + remainder.len()).checked_sub(branches.len())?;
        step.ledger.shards.get_mut(leaf)?.tally += tally;
        step.open = open;
        step.share = branches
            .iter()
            .fold(step.share, |share, gone| share.saturating_sub(gone.share));
        step.share = remainder
            .iter()
            .fold(step.share, |share, back| share.saturating_add(back.share));
        self.work = self.work.saturating_add(tally.work);

        if let Some(Step { ledger, .. }) = self.step.take_if(|step| step.open == 0) {
            if let Aim::Any { part, limit } = ledger.aim {
                self.proof.raise(instance, part, limit + 1);
                self.ledgers
                    .retain(|old| !matches!(old.aim, Aim::Any { part: same, .. } if same == part));
            }
            self.forecasts.retain(|forecast| forecast.aim != ledger.aim);
            self.last_work = ledger.tally().work;
            self.ledgers.push(ledger);
        }
        Some(())
    }

    /// What is left if the best cover is optimal, once there is a forecast.
    pub fn left(&self) -> Option<Left> {
        let left = |forecast: &Forecast| match &self.step {
            Some(step) if step.ledger.aim == forecast.aim => {
                let done = 1.0 - step.share as f64 / Branch::WHOLE as f64;
                forecast.left(done.max(0.0), step.ledger.tally().work as f64)
            }
            _ => forecast.work,
        };
        let work: f64 = self.forecasts.iter().map(left).sum();
        Some(Left {
            core_hours: work / self.forecasts.last()?.work_per_hour,
            fraction_done: self.work as f64 / (self.work as f64 + work + 1.0),
        })
    }
}

fn verify(instance: Instance, cover: &Cover) -> Result<(), Malformed> {
    match instance.accepts(cover) {
        true => Ok(()),
        false => Err(Malformed("the reported knights are not a cover".into())),
    }
}
