use std::time::Duration;

use knights_board::Cover;
use knights_cover::{DualWeights, Instance};
use serde::{Deserialize, Serialize};

use super::{CoverSpec, Target};
use crate::{
    Answer, Context, CoverAnswer, Demand, Kind, Malformed, Outcome, Refusal, Status, StoredCovers,
    Summary,
};

/// The steps after which a local search reports, at the end of its current run.
pub(super) const STEPS_PER_SLICE: u64 = 3_000_000;

/// What every cover heuristic remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeuristicState {
    /// The bound from the linear relaxation, which is the board's own under any symmetry. Only a
    /// symmetric search that was stored without one has none.
    pub(super) bound: Option<u32>,
    /// Under a symmetry, the smallest cover found. Otherwise the board's stored best serves.
    symmetric: Option<Cover>,
    seeds_used: u64,
}

impl HeuristicState {
    pub(super) fn begin(spec: &CoverSpec) -> Result<Self, Refusal> {
        spec.instance()?;
        Ok(Self {
            bound: Some(DualWeights::solve(spec.problem).lower_bound()),
            symmetric: None,
            seeds_used: 0,
        })
    }

    /// A seed that no other shard has, of this search or of one with a nearby seed.
    pub(super) const fn next_seed(&mut self, spec: &CoverSpec) -> u64 {
        self.seeds_used += 1;
        spec.seed.rotate_left(32) ^ self.seeds_used
    }

    /// Whether no seed has been handed out.
    pub(super) const fn is_new(&self) -> bool {
        self.seeds_used == 0
    }

    /// The size to beat.
    pub(super) fn size(&self, spec: &CoverSpec, context: &Context<Target>) -> Option<u32> {
        match spec.symmetry {
            Some(_) => self.symmetric.as_ref().map(Cover::size),
            None => context.best.map(|best| best.size),
        }
    }

    /// The cover to beat.
    pub(super) fn best(
        &self,
        spec: &CoverSpec,
        context: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> Option<Cover> {
        match spec.symmetry {
            Some(_) => self.symmetric.clone(),
            None => stored.cover(context.best?.id),
        }
    }

    pub(super) fn absorb(
        &mut self,
        spec: &CoverSpec,
        found: SymmetricCover,
    ) -> Result<(), Malformed> {
        let SymmetricCover(Some(cover)) = found else {
            return Ok(());
        };
        if spec.symmetry.is_none() || !instance(spec).accepts(&cover) {
            return Err(Malformed("the cover does not have the symmetry".into()));
        }
        if beats(&cover, self.symmetric.as_ref().map(Cover::size)) {
            self.symmetric = Some(cover);
        }
        Ok(())
    }

    pub(super) fn status(&self, spec: &CoverSpec, context: &Context<Target>) -> Status {
        context.cover_status(self.size(spec, context))
    }

    pub(super) fn summary(
        &self,
        spec: &CoverSpec,
        proving: bool,
        context: &Context<Target>,
    ) -> Summary {
        let (size, cover) = (self.size(spec, context), self.symmetric.clone());
        let answer = CoverAnswer {
            cover,
            proving,
            ..spec.answer(size, context.goal)
        };
        Summary::new(
            context.cover_headline(spec.problem.piece, size, self.bound),
            Answer::Cover(answer),
        )
    }
}

/// A slice's improvement under a symmetry, which the store might keep in another orientation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SymmetricCover(Option<Cover>);

impl SymmetricCover {
    /// The outcome of a slice that met `cover`, which is reported only if it is below `size`.
    pub(super) fn outcome<K: Kind>(
        spec: &CoverSpec,
        cover: Option<Cover>,
        size: Option<u32>,
        tally: impl FnOnce(Self) -> K::Tally,
        remainder: Option<K::Shard>,
    ) -> Outcome<K> {
        let cover = cover.filter(|cover| beats(cover, size));
        let found = Self(spec.symmetry.and_then(|_| cover.clone()));
        Outcome {
            covers: cover.into_iter().collect(),
            ..Outcome::new(tally(found), remainder.into_iter().collect())
        }
    }
}

pub(super) fn beats(cover: &Cover, size: Option<u32>) -> bool {
    size.is_none_or(|size| cover.size() < size)
}

/// The instance of a spec that [`HeuristicState::begin`] took.
pub(super) fn instance(spec: &CoverSpec) -> Instance {
    Instance::new(spec.problem, spec.symmetry).expect("the search began")
}

/// The needs of a local search. It ends its own slices, and a run that is cut short is wasted.
pub(super) fn local_demand(spec: &CoverSpec) -> Demand {
    Demand {
        memo_bytes: 0,
        slice_bytes: (4 << 20) + 10 * spec.problem.board.area() as u64,
        least_time: Duration::from_secs(2),
    }
}
