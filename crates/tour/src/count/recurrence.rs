//! The linear recurrence that a sequence's terms determine, by Berlekamp and Massey's algorithm.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::remainders::{Remainders, inverse, primes_below, residue};

/// A rule a(n) = c₁ a(n − 1) + c₂ a(n − 2) + ⋯ that some terms obey. That they go on obeying it is
/// checked as far as they reach, and not proved.
///
/// ```
/// use knights_tour::count::Recurrence;
///
/// let squares: Vec<_> = (0..20u32).map(|n| (n * n).into()).collect();
/// assert_eq!(Recurrence::of(&squares).unwrap().coefficients, [3, -3, 1].map(Into::into));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// c₁, c₂ and so on. The last is not 0.
    pub coefficients: Vec<BigInt>,
    /// The place, from 0, of the first term that obeys it. Twice as many terms determine it.
    pub start: usize,
    /// How many terms after those confirm it.
    pub confirmations: usize,
}

impl Recurrence {
    /// The fewest further terms that must confirm a recurrence.
    pub const LEAST_CONFIRMATIONS: usize = 10;

    /// The shortest recurrence with integer coefficients, if `terms` determine and confirm one.
    pub fn of(terms: &[BigUint]) -> Option<Self> {
        let signed: Vec<_> = terms.iter().cloned().map(BigInt::from).collect();
        // The coefficients are found modulo more and more primes, until they hold in integers.
        let most_bits = terms.iter().map(BigUint::bits).max()? + terms.len() as u64;
        let mut known: Option<Remainders> = None;
        for prime in primes_below(1 << 31).take(most_bits as usize / 30 + 2) {
            let residues: Vec<_> = terms.iter().map(|term| residue(term, prime)).collect();
            let shortest = shortest(&residues, prime);
            let start = shortest.len();
            let confirmations = terms.len().checked_sub(2 * start);
            let confirmations = confirmations.filter(|&it| it >= Self::LEAST_CONFIRMATIONS)?;
            // A prime that divides the wrong number gives too short a recurrence.
            known.take_if(|known| known.values.len() < start);
            let known = known.get_or_insert_with(|| Remainders::new(start));
            if known.values.len() > start {
                continue;
            }
            known.add(prime, shortest.into_iter().map(|it| it as u32))?;
            let mut coefficients = known.nearest_zero();
            let obeys = |terms: &[BigInt]| {
                let earlier = terms[..start].iter().rev().zip(&coefficients);
                earlier.map(|(term, factor)| term * factor).sum::<BigInt>() == terms[start]
            };
            if signed.windows(start + 1).rev().all(obeys) {
                while coefficients.pop_if(|last| *last == BigInt::ZERO).is_some() {}
                return Some(Self {
                    coefficients,
                    start,
                    confirmations,
                });
            }
        }
        None
    }
}

/// As the OEIS writes it: `a(n) = 3*a(n-1) - 3*a(n-2) + 1*a(n-3)`.
impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = (1..)
            .zip(&self.coefficients)
            .filter(|(_, it)| **it != BigInt::ZERO);
        let Some((back, factor)) = terms.next() else {
            return write!(f, "a(n) = 0");
        };
        write!(f, "a(n) = {factor}*a(n-{back})")?;
        terms.try_for_each(|(back, factor)| {
            let sign = if factor.is_negative() { '-' } else { '+' };
            write!(f, " {sign} {}*a(n-{back})", factor.abs())
        })
    }
}

/// The coefficients of the shortest recurrence modulo `prime`, with any zeros at their end.
fn shortest(terms: &[u64], prime: u32) -> Vec<u64> {
    let modulus = u64::from(prime);
    // Polynomials whose product with the terms' series ends early: the best, and the one before.
    let (mut best, mut before) = (vec![1], vec![1]);
    let (mut before_inverse, mut shift) = (1, 1);
    for at in 0..terms.len() {
        let products = best.iter().zip(terms[..=at].iter().rev());
        let error = products.map(|(a, b)| a * b % modulus).sum::<u64>() % modulus;
        if let Some(error_inverse) = inverse(error, prime) {
            let (mut mended, factor) = (best.clone(), modulus - error * before_inverse % modulus);
            mended.resize(best.len().max(before.len() + shift), 0);
            for (sum, term) in mended[shift..].iter_mut().zip(&before) {
                *sum = (*sum + factor * term) % modulus;
            }
            if mended.len() > best.len() {
                (before, before_inverse, shift) = (best, error_inverse, 0);
            }
            best = mended;
        }
        shift += 1;
    }
    best[1..]
        .iter()
        .map(|it| (modulus - it) % modulus)
        .collect()
}
