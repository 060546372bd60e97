//! The unfinished searches of older formats. Each function mends the counts, and returns the shards.

use knights_tour::count::OrbitPart;
use serde::Deserialize;

use super::{ALL, SetCounts, SymmetricShard, SymmetricSpec, TourSet};
use crate::{
    Malformed,
    counting::patterns::{Patterns, PatternsFormat1},
    decode,
};

#[derive(Deserialize)]
enum ShardFormat1 {
    Patterns(PatternsFormat1),
    Orbits(#[expect(dead_code, reason = "it is only skipped")] (TourSet, OrbitPart, u64)),
}

pub(super) fn from_format_1(
    spec: &SymmetricSpec,
    counts: &mut SetCounts,
    old: &[Vec<u8>],
) -> Result<Vec<SymmetricShard>, Malformed> {
    let (mut patterns, mut shards) = (Vec::new(), Vec::new());
    for shard in old {
        if let ShardFormat1::Patterns(shard) = decode(shard)? {
            patterns.push(shard);
        }
    }
    for (set, line) in counts {
        if *set == ALL {
            shards = Patterns::upgrade(line, std::mem::take(&mut patterns));
        } else if line.count().is_none() {
            // Its parts were divided by states that are now merged.
            *line = spec.line(*set);
        }
    }
    Ok(shards.into_iter().map(SymmetricShard::Patterns).collect())
}

/// A sweep by orbits that has finished no part gives way to folding, and so loses nothing.
pub(super) fn from_format_2(
    spec: &SymmetricSpec,
    counts: &mut SetCounts,
    old: &[Vec<u8>],
) -> Result<Vec<SymmetricShard>, Malformed> {
    let shards = old.iter().map(|shard| decode(shard));
    let mut shards: Vec<SymmetricShard> = shards.collect::<Result<_, _>>()?;
    for (set, line) in counts {
        if spec.folded(*set).is_some() && line.fraction() == 0.0 {
            *line = spec.line(*set);
            shards.retain(|shard| shard.set() != *set);
        }
    }
    Ok(shards)
}
