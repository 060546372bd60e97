/// The state of a frontier, a byte for each slot.
///
/// An end of a path holds the slot of its other end. A bare vertex, as a path of no edges, holds
/// its own slot, and so does a slot that is not in use. `N` is a multiple of 8, below 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub(crate) struct Mates<const N: usize>([u8; N]);

/// Held by a vertex that has both its edges.
const INNER: u8 = u8::MAX;

impl<const N: usize> Mates<N> {
    /// No edges.
    pub const BARE: Self = {
        let mut mates = [0; N];
        let mut slot = 0;
        while slot < N {
            mates[slot] = slot as u8;
            slot += 1;
        }
        Self(mates)
    };

    pub fn bytes(self) -> [u8; N] {
        self.0
    }

    /// The far end of the path at `slot`, which must not be inner.
    #[inline]
    pub fn mate(&self, slot: u8) -> u8 {
        self.0[usize::from(slot)]
    }

    #[inline]
    pub fn degree(&self, slot: u8) -> u8 {
        u8::from(self.mate(slot) != slot) + u8::from(self.mate(slot) == INNER)
    }

    /// Becomes `source` with a path added between `a` and `b`, neither inner. Returns false, and is
    /// left meaningless, if that closes a cycle.
    #[inline]
    pub fn join(&mut self, source: &Self, a: u8, b: u8) -> bool {
        *self = *source;
        self.tie(a, b, source.mate(a), source.mate(b))
    }

    /// The same, in place.
    #[inline]
    pub fn link(&mut self, a: u8, b: u8) -> bool {
        self.tie(a, b, self.mate(a), self.mate(b))
    }

    #[inline]
    fn tie(&mut self, a: u8, b: u8, far_a: u8, far_b: u8) -> bool {
        self.fill(a);
        self.fill(b);
        self.0[usize::from(far_a)] = far_b;
        self.0[usize::from(far_b)] = far_a;
        far_a != b
    }

    /// Finishes a state whose path from `a` to `b` has just closed, and says whether the cycle
    /// holds the vertices in all of `slots`.
    pub fn complete(&mut self, slots: &[u8], a: u8, b: u8) -> bool {
        self.fill(a);
        self.fill(b);
        slots.iter().all(|&slot| self.degree(slot) == 2)
    }

    /// Marks a vertex as inner.
    #[inline]
    pub fn fill(&mut self, slot: u8) {
        self.0[usize::from(slot)] = INNER;
    }

    /// Hands the slot of an inner vertex on to a later one.
    #[inline]
    pub fn release(&mut self, slot: u8) {
        self.0[usize::from(slot)] = slot;
    }

    /// The same state with its vertices moved.
    #[inline]
    pub fn relabelled(&self, relabelling: &Relabelling<N>) -> Self {
        let Relabelling { old, new } = relabelling;
        Self(old.map(|slot| new[usize::from(self.mate(slot))]))
    }

    /// The lesser of two states, in some fixed order.
    #[inline]
    pub fn least(self, other: Self) -> Self {
        let words = self.0.as_chunks().0.iter().zip(other.0.as_chunks().0);
        let less = words.fold(false, |less, (&a, &b)| {
            let (a, b) = (u64::from_le_bytes(a), u64::from_le_bytes(b));
            (a < b) | (less & (a == b))
        });
        *std::hint::select_unpredictable(less, &self, &other)
    }

    /// Only an index: the bytes decide equality.
    #[inline]
    pub fn hash(&self) -> u64 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let (words, _) = self.0.as_chunks();
        words.iter().fold(0, |hash, &word| {
            let product = u128::from(hash ^ u64::from_le_bytes(word)) * u128::from(ODD);
            (product >> 64) as u64 ^ product as u64
        })
    }
}

impl<const N: usize> From<[u8; N]> for Mates<N> {
    fn from(bytes: [u8; N]) -> Self {
        Self(bytes)
    }
}

/// A permutation of the slots.
#[derive(Clone, Debug)]
pub(crate) struct Relabelling<const N: usize> {
    /// The old slot of each new one.
    old: [u8; N],
    /// The new slot of each old one. [`INNER`] stays itself.
    new: [u8; 256],
}

impl<const N: usize> Relabelling<N> {
    /// `moves` has the old and new slot of each vertex in use.
    pub fn new(moves: &[(u8, u8)]) -> Self {
        let slots = || 0..N as u8;
        let unused = slots().filter(|&slot| moves.iter().all(|&(old, _)| old != slot));
        let vacant = slots().filter(|&slot| moves.iter().all(|&(_, new)| new != slot));
        let (mut old, mut new) = ([0; N], [INNER; 256]);
        for (from, to) in moves.iter().copied().chain(unused.zip(vacant)) {
            (old[usize::from(to)], new[usize::from(from)]) = (from, to);
        }
        Self { old, new }
    }
}

/// Evaluates `$body` with the constant `$n` set to the least state size that has `$slots` slots.
macro_rules! with_slots {
    ($slots:expr, $n:ident => $body:expr) => {
        with_slots!($slots, $n => $body, 16, 24, 32, 64)
    };
    ($slots:expr, $n:ident => $body:expr, $($size:literal),+) => {
        match $slots {
            $(slots if slots <= $size => {
                const $n: usize = $size;
                $body
            })+
            slots => unreachable!("a frontier of {slots} slots is refused when it is planned"),
        }
    };
}
pub(crate) use with_slots;
