use std::time::Duration;

use knights_board::Cover;
use knights_cover::{DualWeights, Instance, InstanceError};
use serde::{Deserialize, Serialize};

use super::{Question, Target};
use crate::{Context, Demand, Kind, Library, Malformed, Outcome, Refusal, Status, Summary};

/// The steps after which a local search reports, at the end of its current run.
pub(super) const STEPS_PER_SLICE: u64 = 3_000_000;

/// What every cover heuristic remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    /// The bound from the linear relaxation. A search under a symmetry claims none.
    pub(super) bound: Option<u32>,
    /// Under a symmetry, the smallest cover found. Otherwise the board's stored best serves.
    symmetric: Option<Cover>,
    seeds_used: u64,
}

impl Progress {
    pub(super) fn begin(question: &Question) -> Result<Self, Refusal> {
        question.check()?;
        let instance =
            Instance::new(question.problem, question.symmetry).map_err(|error| match error {
                InstanceError::TooLarge(_) | InstanceError::NotSquare(_) => {
                    Refusal::Usage(error.to_string())
                }
                InstanceError::Uncoverable(..) | InstanceError::SymmetryForbids => {
                    Refusal::Impossible(error.to_string())
                }
            })?;
        let bound = || DualWeights::solve(question.problem).lower_bound();
        Ok(Self {
            bound: instance.symmetry().is_none().then(bound),
            symmetric: None,
            seeds_used: 0,
        })
    }

    /// A seed that no other shard has, of this search or of one with a nearby seed.
    pub(super) const fn next_seed(&mut self, question: &Question) -> u64 {
        self.seeds_used += 1;
        question.seed.rotate_left(32) ^ self.seeds_used
    }

    /// Whether no seed has been handed out.
    pub(super) const fn is_new(&self) -> bool {
        self.seeds_used == 0
    }

    /// The size to beat.
    pub(super) fn size(&self, question: &Question, context: &Context<Target>) -> Option<u32> {
        match question.symmetry {
            Some(_) => self.symmetric.as_ref().map(Cover::size),
            None => context.best.map(|best| best.size),
        }
    }

    /// The cover to beat.
    pub(super) fn best(
        &self,
        question: &Question,
        context: &Context<Target>,
        library: &dyn Library,
    ) -> Option<Cover> {
        match question.symmetry {
            Some(_) => self.symmetric.clone(),
            None => library.cover(context.best?.id),
        }
    }

    pub(super) fn absorb(&mut self, question: &Question, found: Found) -> Result<(), Malformed> {
        let Found(Some(cover)) = found else {
            return Ok(());
        };
        if question.symmetry.is_none() || !instance(question).accepts(&cover) {
            return Err(Malformed("the cover does not have the symmetry".into()));
        }
        self.symmetric = self
            .symmetric
            .take()
            .into_iter()
            .chain([cover])
            .min_by_key(Cover::size);
        Ok(())
    }

    pub(super) fn status(&self, question: &Question, context: &Context<Target>) -> Status {
        context.cover_status(self.size(question, context))
    }

    pub(super) fn summary(&self, question: &Question, context: &Context<Target>) -> Summary {
        Summary {
            cover: self.symmetric.clone(),
            ..context.cover_summary(self.size(question, context), self.bound)
        }
    }
}

/// A slice's improvement under a symmetry, which the store might keep in another orientation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found(Option<Cover>);

impl Found {
    /// The outcome of a slice that met `cover`, which is reported only if it is below `size`.
    pub(super) fn outcome<K: Kind>(
        question: &Question,
        cover: Option<Cover>,
        size: Option<u32>,
        tally: impl FnOnce(Self) -> K::Tally,
        remainder: Option<K::Shard>,
    ) -> Outcome<K> {
        let cover = cover.filter(|cover| beats(cover, size));
        let found = Self(question.symmetry.and_then(|_| cover.clone()));
        Outcome {
            covers: cover.into_iter().collect(),
            ..Outcome::new(tally(found), remainder.into_iter().collect())
        }
    }
}

pub(super) fn beats(cover: &Cover, size: Option<u32>) -> bool {
    size.is_none_or(|size| cover.size() < size)
}

/// The instance of a question that [`Progress::begin`] took.
pub(super) fn instance(question: &Question) -> Instance {
    Instance::new(question.problem, question.symmetry).expect("the search began")
}

/// The needs of a local search. It ends its own slices, and a run that is cut short is wasted.
pub(super) fn local_demand(question: &Question) -> Demand {
    Demand {
        memo_bytes: 0,
        slice_bytes: (4 << 20) + 10 * question.problem.board.area() as u64,
        patience: Duration::from_secs(2),
    }
}
