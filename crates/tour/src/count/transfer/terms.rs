//! Putting a strip's counts together from their residues.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::StripQuestion;
use crate::{
    TourRefusal,
    count::remainders::{Remainders, primes_below},
};

const PRIMES: usize = 8;

/// The product of a group's primes has more bits than this.
const GROUP_BITS: u64 = 247;

/// A count waits for a prime more than its ceiling needs. A wrong residue then takes it past the
/// ceiling, except once in 2³⁰ times.
const SPARE_BITS: u64 = 31;

/// A number, modulo each prime of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(align(32))]
pub struct Residues([u32; PRIMES]);

impl Residues {
    pub(super) const ZERO: Self = Self([0; PRIMES]);
    pub(super) const ONE: Self = Self([1; PRIMES]);

    /// A group's primes. Those below 2³¹ are under 300 apart, so no two groups share one.
    pub(super) fn primes(group: u32) -> Self {
        let mut primes = primes_below((1 << 31) - 4096 * group);
        Self([(); PRIMES].map(|()| primes.next().expect("there are primes below")))
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self, primes: &Self) {
        let mut sums = self.0;
        for ((sum, other), prime) in sums.iter_mut().zip(other.0).zip(primes.0) {
            let whole = sum.wrapping_add(other);
            *sum = whole.min(whole.wrapping_sub(prime));
        }
        self.0 = sums;
    }
}

impl StripQuestion {
    /// How many groups of primes settle every count. They are numbered from 0.
    pub fn groups(&self) -> u32 {
        let bits = self.ceiling_bits().fold(0, u64::max);
        (bits + SPARE_BITS).div_ceil(GROUP_BITS) as u32
    }
}

/// A strip's counts, as far as the groups so far settle them. Short boards need fewer groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms(Remainders);

impl Terms {
    /// No count yet. A strip that is not [admitted](StripQuestion::admit) is refused.
    pub fn new(strip: &StripQuestion) -> Result<Self, TourRefusal> {
        strip.admit()?;
        Ok(Self(Remainders::new(strip.lengths.clone().count())))
    }

    /// Takes in a group's residues, in any order of the groups. It refuses, and changes nothing,
    /// if they cannot be right beside those before.
    pub fn add(
        &mut self,
        strip: &StripQuestion,
        group: u32,
        residues: &[Residues],
    ) -> Result<(), TourRefusal> {
        let misfit = || {
            TourRefusal(format!(
                "group {group} is not a residue for each length, once"
            ))
        };
        if group >= strip.groups() || residues.len() != self.0.values.len() {
            return Err(misfit());
        }
        let mut terms = self.clone();
        for (lane, prime) in Residues::primes(group).0.into_iter().enumerate() {
            let residues = residues.iter().map(|residues| residues.0[lane]);
            terms.0.add(prime, residues).ok_or_else(misfit)?;
        }
        let mut values = terms.0.values.iter().zip(strip.ceiling_bits());
        if values.any(|(value, ceiling)| value.bits() > ceiling) {
            return Err(TourRefusal(format!(
                "the residues of group {group} contradict each other or an earlier group's"
            )));
        }
        *self = terms;
        Ok(())
    }

    /// Each length's count, if it is settled.
    pub fn counts<'a>(
        &'a self,
        strip: &'a StripQuestion,
    ) -> impl Iterator<Item = Option<&'a BigUint>> {
        let Remainders { modulus, values } = &self.0;
        let settled = |(value, ceiling)| (modulus.bits() > ceiling + SPARE_BITS).then_some(value);
        values.iter().zip(strip.ceiling_bits()).map(settled)
    }
}
