//! A good order in which to settle a few orbits. It affects the time, never the count.
//!
//! A turn folds the board into a cone, where reading order has a long frontier. A beam search over
//! the sets of settled orbits finds a shorter one. Stored parts name their steps by number, so a
//! change of order is a change of their format.

use std::collections::HashSet;

/// The most orbits that are worth ordering. A board with more is long, and is read row by row.
pub(super) const MOST_ORBITS: usize = 64;

const BEAM: usize = 256;

/// A sweep of fewer [`states`] takes less time than the search for a better order.
const QUICK: u128 = 100_000;

/// The order of the orbits, given the set of each one's neighbours.
pub(super) fn cheap_order(neighbours: &[u64]) -> Vec<usize> {
    let firsts = (0..neighbours.len()).map(|last| u64::MAX >> (63 - last));
    if firsts
        .map(|settled| states(neighbours, settled))
        .sum::<u128>()
        < QUICK
    {
        return (0..neighbours.len()).collect();
    }
    let mut beam = vec![(0u128, 0u64, Vec::new())];
    for _ in neighbours {
        let mut longer = Vec::new();
        for (at, (cost, settled, _)) in beam.iter().enumerate() {
            for orbit in (0..neighbours.len()).filter(|orbit| settled >> orbit & 1 == 0) {
                let settled = settled | 1 << orbit;
                longer.push((cost + states(neighbours, settled), settled, at, orbit));
            }
        }
        longer.sort_unstable();
        let mut seen = HashSet::new();
        let distinct = longer.into_iter().filter(|it| seen.insert(it.1));
        let extended = |(cost, settled, at, orbit): (_, _, usize, _)| {
            (cost, settled, [&beam[at].2[..], &[orbit]].concat())
        };
        beam = distinct.take(BEAM).map(extended).collect();
    }
    beam.swap_remove(0).2
}

/// A guess at the size of a layer. It is in integers, so that every machine finds the same order.
fn states(neighbours: &[u64], settled: u64) -> u128 {
    // A vertex varies most when it has several edges on both sides of the frontier.
    const QUARTER_BITS: [u32; 4] = [0, 4, 7, 8];
    let quarters = |(orbit, &others): (usize, &u64)| {
        let sides = [others & settled, others & !settled].map(u64::count_ones);
        let variety = QUARTER_BITS[sides[0].min(sides[1]).min(3) as usize];
        variety * u32::from(settled >> orbit & 1 == 0)
    };
    let quarters: u32 = neighbours.iter().enumerate().map(quarters).sum();
    u128::from(4 + quarters % 4) << (quarters / 4).min(100)
}
