//! The shard of a [`Counter`].

use std::{ops::Range, time::Duration};

use knights_tour::{
    Halt,
    count::{Counter, PatternRange, Position},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::ranges::{CountState, split};
use crate::{Demand, Slice};

/// A range of patterns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patterns {
    pub(super) range: PatternRange,
    /// More than the memory in which it last failed to fit, or 0.
    needs: u64,
    /// Whether its count saves by a left–right mirror. Those begun in format 1 do not.
    pub(super) mirror: bool,
}

/// [`Patterns`] in format 1: the positions, and the memory that they need.
pub(super) type PatternsFormat1 = (Range<Position>, u64);

impl Patterns {
    pub(super) fn new(positions: Range<Position>) -> Self {
        Self {
            range: positions.into(),
            needs: 0,
            mirror: true,
        }
    }

    /// The `shards` of format 1 and all that `line` has still to plan, none of them mirrored.
    pub(super) fn upgrade(line: &mut CountState, shards: Vec<PatternsFormat1>) -> Vec<Self> {
        let unplanned = line.take(usize::MAX).map(|positions| (positions, 0));
        let upgraded = |(positions, needs): PatternsFormat1| Self {
            range: positions.into(),
            needs,
            mirror: false,
        };
        shards.into_iter().chain(unplanned).map(upgraded).collect()
    }

    /// The tours that one slice counts, and the shards left, unless it was aborted before it moved on.
    /// The process remembers the counter from `plan` under `key`.
    pub(super) fn count(
        &self,
        key: &str,
        plan: impl FnOnce() -> Counter,
        slice: &Slice,
    ) -> Option<(BigUint, Vec<Self>)> {
        let memory = super::memory(slice);
        let waiting = |range| {
            let needs = super::more_memory(slice.memory);
            vec![Self {
                range,
                needs,
                ..*self
            }]
        };
        let mut halt = Halt::Memory;
        let memo = slice.memos.get(key, |budget| {
            let counter = plan();
            let trunks = counter.trunks(memory, budget, slice.memos.cache());
            Some((counter, trunks.inspect_err(|&why| halt = why).ok()?))
        });
        // Trunks that a larger slice swept must not change what this one reports.
        let Some((counter, trunks)) = memo
            .as_deref()
            .filter(|(_, trunks)| trunks.peak_bytes() <= memory)
        else {
            return (halt == Halt::Memory).then(|| (BigUint::ZERO, waiting(self.range.clone())));
        };
        let counted = counter.count(trunks, self.range.clone(), memory, &slice.budget);
        match counted.halt {
            Some(Halt::Aborted) if counted.rest == self.range => None,
            Some(Halt::Memory) => Some((counted.tours, waiting(counted.rest))),
            _ => {
                let PatternRange {
                    positions,
                    counted: mut first,
                } = counted.rest;
                let remainder = split(positions, slice.pieces).map(|positions| {
                    let counted = std::mem::take(&mut first);
                    let range = PatternRange { positions, counted };
                    Self { range, ..*self }
                });
                Some((counted.tours, remainder.collect()))
            }
        }
    }

    /// What it needs, with slices of at least `seconds`.
    pub(super) fn demand(&self, seconds: u64) -> Demand {
        Demand {
            slice_bytes: self.needs,
            least_time: Duration::from_secs(seconds),
            ..Demand::default()
        }
    }
}
