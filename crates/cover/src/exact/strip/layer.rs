//! The partial covers in hand between two lines.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// A partial cover. Bit i of `ahead` says whether the i-th square from the current one is covered.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Partial {
    pub ahead: u64,
    /// How many knights it has above its layer's `base`.
    pub knights: u32,
    /// Which partial cover of the layer before it extends.
    pub from: u32,
}

impl Partial {
    /// All its fields as one number, which sorts faster than they do.
    pub fn key(&self) -> u128 {
        u128::from(self.ahead) << 64 | u128::from(self.knights) << 32 | u128::from(self.from)
    }
}

/// Partial covers in the order of `ahead`, no two with the same.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Layer {
    pub base: u32,
    #[serde(with = "gaps")]
    pub partials: Vec<Partial>,
}

impl Layer {
    /// The layer before the first line.
    pub fn start() -> Self {
        Self::new(0, vec![Partial::default()])
    }

    /// Raises `base` to the cheapest partial cover, so that layers that repeat are equal above it.
    pub fn new(base: u32, mut partials: Vec<Partial>) -> Self {
        let least = partials.iter().map(|it| it.knights).min().unwrap_or(0);
        partials.iter_mut().for_each(|it| it.knights -= least);
        partials.sort_unstable_by_key(|it| it.ahead);
        let base = base + least;
        Self { base, partials }
    }

    /// Whether the layers hold the same sets, at costs that differ by a constant.
    pub fn repeats(&self, other: &Self) -> bool {
        self.costs().eq(other.costs())
    }

    /// A hash that is the same for layers that repeat each other.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        for (ahead, knights) in self.costs() {
            hash.update(&(ahead ^ u64::from(knights).reverse_bits()).to_le_bytes());
        }
        hash.digest()
    }

    /// A copy for comparing with, which takes less room since it does not lead back.
    pub fn detached(&self) -> Self {
        let mut copy = self.clone();
        copy.partials.iter_mut().for_each(|it| it.from = 0);
        copy
    }

    /// Drops the partial covers that none in `next` extends, and says whether there were any.
    pub fn trim(&mut self, next: &mut Self) -> bool {
        let mut places = vec![None; self.partials.len()];
        for partial in &next.partials {
            places[partial.from as usize] = Some(0);
        }
        let mut kept = Vec::new();
        for (place, &partial) in places.iter_mut().zip(&self.partials) {
            if let Some(place) = place {
                *place = kept.len() as u32;
                kept.push(partial);
            }
        }
        for partial in &mut next.partials {
            partial.from = places[partial.from as usize].expect("it was marked above");
        }
        self.partials = kept;
        self.partials.len() < places.len()
    }

    fn costs(&self) -> impl Iterator<Item = (u64, u32)> {
        self.partials.iter().map(|it| (it.ahead, it.knights))
    }
}

/// Stores each `ahead` as its distance from the one before, which takes far fewer bytes.
mod gaps {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Partial;

    pub fn serialize<S: Serializer>(partials: &[Partial], to: S) -> Result<S::Ok, S::Error> {
        let mut last = 0;
        to.collect_seq(partials.iter().map(|&partial| Partial {
            ahead: partial.ahead - std::mem::replace(&mut last, partial.ahead),
            ..partial
        }))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Partial>, D::Error> {
        let (mut partials, mut last) = (Vec::<Partial>::deserialize(from)?, 0);
        for partial in &mut partials {
            last += partial.ahead;
            partial.ahead = last;
        }
        Ok(partials)
    }
}
