use knights_board::Budget;
use knights_tour::count::{Recurrence, StripQuestion, Terms, TransferMatrix};
use num_bigint::{BigInt, BigUint};

use crate::{count, enumerate, sequence};

fn strip(width: u32, last: u32, closed: bool) -> StripQuestion {
    let lengths = 1..=last;
    StripQuestion {
        width,
        lengths,
        closed,
    }
}

/// The counts are the published ones, and the matrix is within a little of its stated size.
fn assert_published(name: &str, width: u32, closed: bool) {
    let published = sequence(name);
    let strip = strip(width, published.last().unwrap().0, closed);
    let budget = Budget::unlimited();
    let (matrix, size) = (TransferMatrix::new(&strip, &budget).unwrap(), strip.size());
    assert!(matrix.peak_bytes() as u64 <= size.peak_bytes, "{name}");
    assert!(matrix.vector_bytes() as u64 <= size.vector_bytes, "{name}");
    let mut terms = Terms::new(&strip).unwrap();
    for group in (0..strip.groups()).rev() {
        terms
            .add(&strip, group, &matrix.residues(group, &budget).unwrap())
            .unwrap();
    }
    let counts: Vec<_> = terms.counts(&strip).collect();
    for (length, term) in published {
        assert_eq!(
            counts[length as usize - 1],
            Some(&term),
            "{name}, length {length}"
        );
    }
}

#[test]
fn strips_match_the_published_sequences() {
    assert_published("A070030", 3, true);
    assert_published("A175855", 5, true);
    assert_published("A175881", 6, true);
    assert_published("A169696", 3, false);
    assert_published("A079137", 4, false);
    assert_published("A083386", 5, false);
}

#[test]
#[ignore = "takes half a minute and 2 GB"]
fn wide_strips_match_the_published_sequences() {
    assert_published("A193054", 7, true);
    assert_published("A306281", 6, false);
}

#[test]
fn a_strip_agrees_with_enumeration_on_short_boards() {
    for (width, closed) in (1..=5).flat_map(|width| [(width, true), (width, false)]) {
        let strip = strip(width, 30 / width, closed);
        for (length, tours) in strip.lengths.clone().zip(strip.counts().unwrap()) {
            assert_eq!(
                tours,
                enumerate(&strip.question(length), u64::MAX),
                "{strip:?}, {length}"
            );
        }
    }
}

#[test]
fn counts_from_many_groups_of_primes_agree_with_the_sweep_in_integers() {
    for (width, length, closed) in [
        (3, 400, true),
        (3, 301, false),
        (4, 150, false),
        (5, 70, true),
    ] {
        let strip = StripQuestion {
            width,
            lengths: length..=length,
            closed,
        };
        assert!(strip.groups() > 2);
        assert_eq!(strip.counts().unwrap(), [count(&strip.question(length))]);
    }
}

#[test]
fn short_boards_are_settled_first_and_wrong_residues_are_refused() {
    let (strip, budget) = (strip(3, 200, true), Budget::unlimited());
    let matrix = TransferMatrix::new(&strip, &budget).unwrap();
    let residues = |group| matrix.residues(group, &budget).unwrap();
    let mut terms = Terms::new(&strip).unwrap();
    terms.add(&strip, 1, &residues(1)).unwrap();
    let settled: Vec<_> = terms.counts(&strip).map(|count| count.is_some()).collect();
    assert!(settled[9] && !settled[199]);

    let mut swapped = residues(0);
    swapped.swap(39, 41);
    for (group, residues) in [
        (0, swapped),
        (0, residues(2)),
        (1, residues(1)),
        (99, residues(99)),
        (0, Vec::new()),
    ] {
        assert!(terms.add(&strip, group, &residues).is_err());
    }
    terms.add(&strip, 0, &residues(0)).unwrap();
}

#[test]
fn strips_past_a_limit_are_refused() {
    for strip in [
        strip(9, 20, true),
        strip(8, 20, false),
        strip(0, 5, true),
        strip(3, 0, true),
        strip(6, 10_000, true),
    ] {
        assert!(strip.admit().is_err(), "{strip:?}");
    }
}

/// Knuth and Elkies found it in 1994 (OEIS A070030).
#[test]
fn closed_tours_of_width_3_have_a_recurrence_of_order_21() {
    let counts = strip(3, 120, true).counts().unwrap();
    let even: Vec<_> = counts.into_iter().skip(1).step_by(2).collect();
    let published = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336,
        -151296, 145920, -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    let found = Recurrence::of(&even).unwrap();
    assert_eq!(found.coefficients, published.map(BigInt::from));
    assert_eq!((found.start, found.confirmations), (22, 16));

    assert_eq!(Recurrence::of(&even[..53]), None);
    let mut wrong = even;
    wrong[59] += 1u8;
    assert_eq!(Recurrence::of(&wrong), None);
}

#[test]
fn coefficients_pass_any_machine_word() {
    let base = BigUint::from(7u8).pow(40);
    let terms: Vec<_> = (0..20).map(|n| base.pow(n) + 1u8).collect();
    let base = BigInt::from(base);
    assert_eq!(
        Recurrence::of(&terms).unwrap().coefficients,
        [&base + 1, -base]
    );
}
