//! The pieces of work in a proof, and how a worker runs each.

use knights_board::{Budget, Cover};
use knights_cover::{
    Instance,
    exact::{Aim, Branch, Parts, Proof, Strip, Tally, Tree},
    local::LocalSearch,
};
use serde::{Deserialize, Serialize};

use super::{Exact, ExactSpec, forecast::Forecast};
use crate::{Outcome, Slice};

/// The work of the opening, which settles the small boards.
pub const OPENING_WORK: u64 = 50_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shard {
    /// The first steps in one piece, or the sweep of a strip.
    Opening,
    /// Local search for a cover of `enough` knights, which would spare the tree its hardest step.
    Hunt { seed: u64, steps: u64, enough: u32 },
    /// An estimate of the work in a tree.
    Forecast(Aim),
    /// Cuts a step's tree into top-level shards.
    Split { step: u32, aim: Aim, count: usize },
    /// Searches branches of the top-level shard number `leaf`.
    Search {
        step: u32,
        aim: Aim,
        leaf: usize,
        branches: Vec<Branch>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Brief {
    /// The best cover known.
    pub cover: Option<Cover>,
    /// Whether a cover has ended the shard's step.
    pub needless: bool,
    /// Whether counted covers are still being stored.
    pub store: bool,
}

/// What a slice tells the state.
#[derive(Serialize, Deserialize)]
pub enum Finding {
    /// Nothing that a proof rests on. A step's shard that says so has not been searched.
    Nothing,
    Opened(Proof),
    Cover(Cover),
    Forecast(Forecast),
    Split(Vec<Branch>),
    /// All that the branches hold, apart from the remainder.
    Searched(Tally),
}

impl Shard {
    /// The number of the step that this is part of.
    pub const fn step(&self) -> Option<u32> {
        match self {
            Self::Split { step, .. } | Self::Search { step, .. } => Some(*step),
            Self::Opening | Self::Hunt { .. } | Self::Forecast(_) => None,
        }
    }

    /// The branches that this is to search.
    pub fn branches(&self) -> &[Branch] {
        match self {
            Self::Search { branches, .. } => branches,
            _ => &[],
        }
    }

    pub fn run(&self, spec: &ExactSpec, brief: &Brief, slice: &Slice) -> Option<Outcome<Exact>> {
        let (instance, budget) = (spec.instance(), &slice.budget);
        budget.spend(1);
        Some(match self {
            _ if brief.needless => Outcome::new(Finding::Nothing, Vec::new()),
            Self::Opening => open(instance, brief, slice)?,
            &Self::Hunt {
                seed,
                steps,
                enough,
            } => {
                let mut best = brief.cover.clone();
                let (mut search, mut start) = (
                    LocalSearch::new(instance, seed),
                    spec.question.from.as_ref(),
                );
                let wanted =
                    |best: &Option<Cover>| best.as_ref().is_none_or(|best| best.size() > enough);
                while wanted(&best) && budget.spent() < steps {
                    best = search
                        .run(start.take(), budget)
                        .map(|found| improved(instance, &found, best.as_ref()))
                        .or(best);
                    if budget.exhausted() {
                        break;
                    }
                }
                let left = steps.checked_sub(budget.spent()).filter(|_| wanted(&best));
                let rest = left.map(|steps| Self::Hunt {
                    seed: seed + (1 << 32),
                    steps,
                    enough,
                });
                found(best, rest.into_iter().collect())
            }
            Self::Forecast(aim) => {
                let forecast = Forecast::sample(instance, aim, budget)?;
                Outcome::new(Finding::Forecast(forecast), Vec::new())
            }
            Self::Split { step, aim, count } => {
                let leaves = Tree::new(instance, aim.clone()).split(*count, budget);
                let search = |(leaf, branch): (usize, &Branch)| Self::Search {
                    step: *step,
                    aim: aim.clone(),
                    leaf,
                    branches: vec![branch.clone()],
                };
                let shards = leaves.iter().enumerate().map(search).collect();
                Outcome::new(Finding::Split(leaves), shards)
            }
            Self::Search {
                step,
                aim,
                leaf,
                branches,
            } => {
                let shard = |branches| Self::Search {
                    step: *step,
                    aim: aim.clone(),
                    leaf: *leaf,
                    branches,
                };
                search(instance, aim, branches, brief, slice, shard)
            }
        })
    }
}

fn open(instance: Instance, brief: &Brief, slice: &Slice) -> Option<Outcome<Exact>> {
    let mut proof = Proof::new(instance);
    if Strip::preferred(instance).is_some() {
        let swept = slice.memos.get("sweep", |budget| {
            let before = budget.spent();
            proof.climb(instance, budget);
            proof
                .is_optimal()
                .then(|| (proof.clone(), budget.spent() - before))
        })?;
        proof = swept.0.clone();
        slice.budget.spend(swept.1);
    } else {
        let budget = Budget::units(OPENING_WORK);
        brief
            .cover
            .iter()
            .for_each(|cover| proof.offer(cover.clone()));
        proof.climb(instance, &budget);
        slice.budget.spend(budget.spent());
    }
    Some(Outcome {
        covers: proof.cover().cloned().into_iter().collect(),
        ..Outcome::new(Finding::Opened(proof), Vec::new())
    })
}

fn search(
    instance: Instance,
    aim: &Aim,
    branches: &[Branch],
    brief: &Brief,
    slice: &Slice,
    shard: impl Fn(Vec<Branch>) -> Shard,
) -> Outcome<Exact> {
    if let (&Aim::Any { part, limit }, Some(cover)) = (aim, &brief.cover)
        && Parts::of(instance).size(cover, part) <= limit
    {
        return found(Some(cover.clone()), Vec::new());
    }
    let findings = Tree::new(instance, aim.clone()).search(branches.into(), &slice.budget);
    if let (Aim::Any { .. }, Some(cover)) = (aim, findings.covers.first()) {
        return found(
            Some(improved(instance, cover, brief.cover.as_ref())),
            Vec::new(),
        );
    }
    // Dealt like cards, since the branches grow towards the end of the list.
    let hands = slice.pieces.min(findings.remainder.len());
    let hand = |first| {
        shard(
            findings
                .remainder
                .iter()
                .skip(first)
                .step_by(hands)
                .cloned()
                .collect(),
        )
    };
    Outcome {
        tally: Finding::Searched(Tally::of(
            instance.problem(),
            &findings.covers,
            slice.budget.spent(),
        )),
        remainder: (0..hands).map(hand).collect(),
        covers: if brief.store {
            findings.covers
        } else {
            Vec::new()
        },
        tours: Vec::new(),
    }
}

/// The best that can be made of a new cover and the known one.
fn improved(instance: Instance, cover: &Cover, known: Option<&Cover>) -> Cover {
    Parts::of(instance).combine(known.unwrap_or(cover), cover)
}

fn found(cover: Option<Cover>, remainder: Vec<Shard>) -> Outcome<Exact> {
    Outcome {
        covers: cover.iter().cloned().collect(),
        ..Outcome::new(cover.map_or(Finding::Nothing, Finding::Cover), remainder)
    }
}
