//! Large numbers from their residues modulo primes, by the Chinese remainder theorem.

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

/// The primes below `limit`, largest first.
pub(super) fn primes_below(limit: u32) -> impl Iterator<Item = u32> {
    let is_prime = |number: &u32| (2..=number.isqrt()).all(|factor| !number.is_multiple_of(factor));
    (2..limit).rev().filter(is_prime)
}

/// The inverse of `number` modulo `prime`, unless that divides it.
pub(super) fn inverse(number: u64, prime: u32) -> Option<u64> {
    let inverse = BigUint::from(number).modinv(&prime.into())?;
    inverse.try_into().ok()
}

pub(super) fn residue(number: &BigUint, prime: u32) -> u64 {
    u64::try_from(number % prime).expect("a residue is less than its prime")
}

/// Some numbers, as far as they are known: modulo the product of the primes so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Remainders {
    pub modulus: BigUint,
    pub values: Vec<BigUint>,
}

impl Remainders {
    pub fn new(len: usize) -> Self {
        Self {
            modulus: 1u8.into(),
            values: vec![BigUint::ZERO; len],
        }
    }

    /// Takes in each number's residue modulo `prime`, unless that prime is not new.
    pub fn add(&mut self, prime: u32, residues: impl Iterator<Item = u32>) -> Option<()> {
        let inverse = inverse(residue(&self.modulus, prime), prime)?;
        for (value, wanted) in self.values.iter_mut().zip(residues) {
            let lacking = u64::from(wanted) + u64::from(prime) - residue(value, prime);
            *value += &self.modulus * (lacking * inverse % u64::from(prime));
        }
        self.modulus *= prime;
        Some(())
    }

    /// The numbers of either sign that are nearest to zero.
    pub fn nearest_zero(&self) -> Vec<BigInt> {
        let nearest = |value: &BigUint| match value << 1u8 > self.modulus {
            true => -BigInt::from(&self.modulus - value),
            false => value.clone().into(),
        };
        self.values.iter().map(nearest).collect()
    }
}
