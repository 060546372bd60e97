//! Pairings of a few path ends, numbered so that adding an edge is a table look-up.
//!
//! A pairing's rank is a mixed-radix number. Its leading digit says which of the other ends is the
//! first one's mate, and the rest is the rank of what remains without those two.

use std::sync::OnceLock;

use crate::frontier::Mates;

/// The most pairs that have tables.
pub(super) const RANKED_PAIRS: usize = 7;

/// The most pairs that have a table of which pairings form one cycle.
pub(super) const MATCHED_PAIRS: usize = 4;

/// The number of pairings, by the number of pairs.
pub(super) const PAIRINGS: [u32; RANKED_PAIRS + 1] = [1, 1, 3, 15, 105, 945, 10_395, 135_135];

/// The rank of the pairing of the slots in the set `ends`.
#[inline]
pub(super) fn rank<const N: usize>(state: &Mates<N>, mut ends: u64) -> u32 {
    let (mut rank, mut radix) = (0, ends.count_ones());
    while radix > 2 {
        let mate = 1 << state.mate(ends.trailing_zeros() as u8);
        ends &= ends - 1;
        rank = rank * (radix - 1) + (ends & (mate - 1)).count_ones();
        ends ^= mate;
        radix -= 2;
    }
    rank
}

fn pairing(pairs: usize, mut rank: u32) -> Mates<16> {
    let mut ends: Vec<u8> = (0..2 * pairs as u8).collect();
    let mut state = Mates::BARE;
    for &below in PAIRINGS[..pairs].iter().rev() {
        let (first, mate) = (ends.remove(0), ends.remove((rank / below) as usize));
        state.link(first, mate);
        rank %= below;
    }
    state
}

/// For each rank, the rank with one pair fewer that results from joining the first end to the end
/// that `digit` names. Where that closes a cycle, the entry is one past the last rank.
pub(super) fn contraction(pairs: usize, digit: u32) -> &'static [u16] {
    static TABLES: [OnceLock<Vec<u16>>; RANKED_PAIRS + 1] = [const { OnceLock::new() }; _];
    let len = PAIRINGS[pairs] as usize;
    let table = TABLES[pairs].get_or_init(|| {
        let mut table = vec![PAIRINGS[pairs - 1] as u16; (2 * pairs - 1) * len];
        for old in 0..len {
            let (state, mut joined) = (pairing(pairs, old as u32), Mates::BARE);
            for other in 1..2 * pairs {
                if joined.join(&state, 0, other as u8) {
                    let ends = (1 << (2 * pairs)) - 2 - (1 << other);
                    table[(other - 1) * len + old] = rank(&joined, ends) as u16;
                }
            }
        }
        table
    });
    &table[digit as usize * len..][..len]
}

/// For each two ranks, whether their pairings together form a single cycle.
pub(super) fn one_cycle(pairs: usize) -> &'static [[bool; 128]] {
    static TABLES: [OnceLock<Vec<[bool; 128]>>; MATCHED_PAIRS + 1] = [const { OnceLock::new() }; _];
    TABLES[pairs].get_or_init(|| {
        let pairings: Vec<_> = (0..PAIRINGS[pairs])
            .map(|rank| pairing(pairs, rank))
            .collect();
        let row = |a: &Mates<16>| {
            std::array::from_fn(|rank| {
                pairings.get(rank).is_some_and(|b| {
                    let next = |&end: &u8| Some(b.mate(a.mate(end))).filter(|&end| end != 0);
                    std::iter::successors(Some(0), next).count() >= pairs
                })
            })
        };
        pairings.iter().map(row).collect()
    })
}
