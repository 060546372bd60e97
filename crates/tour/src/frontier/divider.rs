//! Cutting a layer in two. Counts are linear in a layer, so the parts can go on separately.

use serde::{Deserialize, Serialize};

use super::Mates;

/// How many states are looked at to choose a divider.
const SAMPLE: usize = 512;

/// A test that puts each state on one side or the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Divider {
    slot: u8,
    /// The least degree, and then mate, on the high side.
    threshold: (u8, u8),
}

impl Divider {
    /// A divider with some of two or more `states` on each side. The first `kept` slots take no more
    /// edges, and `settled` has the slots in the order that later steps settle them.
    ///
    /// States on different sides no longer merge. Few would have if they differ in a path between
    /// kept vertices, which never changes, or else in the degree of a vertex that is settled late.
    pub fn new<const N: usize>(
        states: &[Mates<N>],
        kept: u8,
        settled: impl Iterator<Item = u8>,
    ) -> Self {
        let mut slots = Vec::new();
        for slot in settled {
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        let sample: Vec<_> = states
            .iter()
            .step_by(states.len().div_ceil(SAMPLE))
            .collect();
        let lesser_side = |divider: &Self| {
            let high = sample.iter().filter(|state| divider.is_high(state)).count();
            high.min(sample.len() - high)
        };
        let by_degree = |slot| [(1, 0), (2, 0)].map(|threshold| Self { slot, threshold });
        let by_degrees = slots.into_iter().rev().flat_map(by_degree);
        let by_path = |slot| {
            (1..=kept).map(move |mate| Self {
                slot,
                threshold: (1, mate),
            })
        };
        let by_paths = (0..kept).filter_map(|slot| by_path(slot).max_by_key(lesser_side));
        let fair = (by_paths.chain(by_degrees)).find(|it| 4 * lesser_side(it) > sample.len());
        fair.unwrap_or_else(|| {
            let by_mates = (0..N as u8).flat_map(|slot| {
                sample[..sample.len().min(8)].iter().map(move |state| Self {
                    slot,
                    threshold: (state.degree(slot), state.mate(slot)),
                })
            });
            by_mates.max_by_key(lesser_side).expect("there are states")
        })
    }

    pub fn is_high<const N: usize>(self, state: &Mates<N>) -> bool {
        (state.degree(self.slot), state.mate(self.slot)) >= self.threshold
    }
}
