//! The patch rule: a partial cover is dropped if a kept one, with more knights to cover the squares
//! that it lacks, costs no more. That one, those knights and any completion of the dropped one are
//! a cover that is no larger.

use arrayvec::ArrayVec;
use knights_board::Budget;
use multiversion::multiversion;

use super::layer::Partial;

/// A patch is sought only if each of its knights need cover at most this many squares. Five drops
/// 5% more partial covers of a strip 10 wide, and takes half as long again.
const SQUARES_PER_KNIGHT: i64 = 4;

const LANES: usize = 32;

/// Some kept partial covers, laid out for vector instructions.
struct LaneGroup {
    lacks: [u64; LANES],
    knights: [i64; LANES],
}

impl LaneGroup {
    /// Its lanes cost too much to be near anything.
    const EMPTY: Self = Self {
        lacks: [0; LANES],
        knights: [1 << 32; LANES],
    };

    /// A bit for each lane that lacks at most `squares` of what `partial` covers for each knight
    /// that it has fewer.
    #[inline(always)]
    fn near(&self, partial: Partial, squares: i64) -> u32 {
        let mut lanes = 0;
        for lane in 0..LANES {
            let lacking = i64::from((self.lacks[lane] & partial.ahead).count_ones());
            // Nothing wraps, but a check for it would cost the tests their vector instructions.
            let spare = i64::from(partial.knights).wrapping_sub(self.knights[lane]);
            lanes |= u32::from(lacking <= spare.wrapping_mul(squares)) << lane;
        }
        lanes
    }
}

/// For each square ahead, what the knights that could cover it cover.
struct Patches([ArrayVec<u64, 9>; 64]);

impl Patches {
    fn new(knights: impl Iterator<Item = u64>) -> Self {
        let mut patches = [const { ArrayVec::new_const() }; 64];
        for covers in knights {
            bits(covers).for_each(|square| patches[square].push(covers));
        }
        Self(patches)
    }

    /// Whether a greedy choice of `spare` knights covers `lacking`. It starts from the farthest
    /// square, which the fewest knights reach.
    #[inline(always)]
    fn cover(&self, mut lacking: u64, mut spare: i64) -> bool {
        loop {
            let squares = i64::from(lacking.count_ones());
            if squares <= spare || spare == 0 || squares > SQUARES_PER_KNIGHT * spare + 1 {
                return squares <= spare;
            }
            let mut least = lacking;
            for covers in &self.0[lacking.ilog2() as usize] {
                if (lacking & !covers).count_ones() < least.count_ones() {
                    least = lacking & !covers;
                }
            }
            (lacking, spare) = (least, spare - 1);
        }
    }
}

/// Applies the rule. `knights` gives the squares ahead that each knight of a patch would cover.
pub(super) fn drop_patchable(
    partials: &mut Vec<Partial>,
    knights: impl Iterator<Item = u64>,
    budget: &Budget,
) {
    // Whatever could be patched into a partial cover comes before it.
    partials.sort_unstable_by_key(|it| (it.knights, it.ahead.count_zeros(), it.ahead));
    *partials = unpatchable(partials, &Patches::new(knights), budget);
}

#[multiversion(targets(
    "x86_64+avx512vpopcntdq+avx512vl+avx512dq+avx512bw+popcnt+lzcnt+bmi1",
    "x86_64+avx2+popcnt+lzcnt+bmi1"
))]
fn unpatchable(partials: &[Partial], patches: &Patches, budget: &Budget) -> Vec<Partial> {
    let (mut kept, mut blocks, mut work) = (Vec::new(), Vec::<LaneGroup>::new(), 0);
    'partials: for &partial in partials {
        // Most fall to a knight for each square, which needs no search.
        for block in blocks.iter().rev() {
            work += 4;
            if block.near(partial, 1) != 0 {
                continue 'partials;
            }
        }
        let knights = i64::from(partial.knights);
        let cheaper = blocks.partition_point(|block| block.knights[0] < knights);
        for block in blocks[..cheaper].iter().rev() {
            work += 4;
            for lane in bits(block.near(partial, SQUARES_PER_KNIGHT).into()) {
                work += 20;
                let lacking = block.lacks[lane] & partial.ahead;
                if patches.cover(lacking, knights - block.knights[lane]) {
                    continue 'partials;
                }
            }
        }
        let (block, lane) = (kept.len() / LANES, kept.len() % LANES);
        blocks.resize_with(block + 1, || LaneGroup::EMPTY);
        blocks[block].lacks[lane] = !partial.ahead;
        blocks[block].knights[lane] = knights;
        kept.push(partial);
    }
    budget.spend(work);
    kept
}

/// The places of the bits that are set.
#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
