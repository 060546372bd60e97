use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use knights_board::{Board, Budget, Shape, Square, Symmetry};
use knights_tour::Cache;
use knights_tour::{
    Question,
    count::{
        Classifier, Counter, Enumerator, OrbitCounter, OrbitLimits, OrbitPart, OrbitTally,
        POSITIONS, Subgroup, SymmetryType, symmetry_classes,
    },
};
use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng, seq::IndexedRandom};

use crate::{aborted, closed, count, open, sequence};

fn counter(question: &Question, symmetry: Symmetry) -> OrbitCounter {
    OrbitCounter::new(question, Subgroup::generated_by(&[symmetry])).unwrap()
}

fn classes(question: &Question, tours: BigUint) -> BTreeMap<SymmetryType, BigUint> {
    let fixed = |group| match group {
        Subgroup::TRIVIAL => (group, tours.clone()),
        _ => (group, OrbitCounter::new(question, group).unwrap().total()),
    };
    symmetry_classes(&Vec::from_iter(
        Subgroup::all_of(question).into_iter().map(fixed),
    ))
    .unwrap()
}

fn symmetric(classes: &BTreeMap<SymmetryType, BigUint>) -> BigUint {
    classes
        .range(..SymmetryType::None)
        .map(|(_, classes)| classes)
        .sum()
}

#[test]
fn width_3_has_knuths_symmetric_tours() {
    let check = |name, term: &dyn Fn(&Question) -> BigUint| {
        for (length, expected) in sequence(name) {
            assert_eq!(term(&closed(3, length)), expected, "{name}, 3x{length}");
        }
    };
    let shifted = |it: &Question| OrbitCounter::shifted(it).unwrap().total();
    check("A169765", &|it| {
        counter(it, Symmetry::FlipLeftRight).total()
    });
    check("A169766", &|it| {
        counter(it, Symmetry::HalfTurn).total() - shifted(it)
    });
    check("A169767", &shifted);
    check("A169768", &|it| symmetric(&classes(it, count(it))));
    check("A169769", &|it| classes(it, count(it)).values().sum());
}

#[test]
fn width_4_has_howroyds_symmetric_paths() {
    for (length, expected) in sequence("A328340") {
        let question = open(4, length);
        assert_eq!(
            symmetric(&classes(&question, count(&question))),
            expected,
            "4x{length}"
        );
    }
}

#[test]
fn the_chessboard_has_mckays_classes() {
    let expected = [
        (SymmetryType::HalfTurn, 608_233u64),
        (SymmetryType::None, 1_658_420_855_433 - 608_233),
    ];
    assert_eq!(
        classes(&closed(8, 8), 13_267_364_410_532u64.into()),
        expected
            .map(|(kind, classes)| (kind, classes.into()))
            .into()
    );
}

/// A small question whose holes, and perhaps ends, some symmetries keep.
fn symmetric_question(rng: &mut impl Rng) -> Question {
    let sizes = [
        (1, 1),
        (2, 3),
        (3, 3),
        (4, 4),
        (5, 5),
        (5, 5),
        (6, 6),
        (6, 6),
        (3, 7),
        (8, 3),
        (3, 10),
        (4, 5),
        (6, 5),
        (4, 7),
    ];
    let &(rows, cols) = sizes.choose(rng).unwrap();
    let board = Board::new(rows, cols);
    let generators = Vec::from_iter(Symmetry::of(board).sample(rng, 2).copied());
    let group = Subgroup::generated_by(&generators[..rng.random_range(1..=2)]);
    let orbit = |&at: &Square| group.members().map(move |it| it.apply(board, at));
    let squares: Vec<_> = board.squares().collect();
    let orbits = rng.random_range(usize::from(board.area() > 30)..=2);
    let shape = Shape::new(board, squares.sample(rng, orbits).flat_map(orbit));
    let ends = Vec::from_iter(orbit(squares.choose(rng).unwrap()));
    let (start, end) = match rng.random_range(0..6) {
        0..3 => return Question::closed(shape),
        3 => (Some(ends[0]), ends.get(1).copied().filter(|_| rng.random())),
        _ => (None, None),
    };
    Question::between(shape.clone(), start, end).unwrap_or(Question::open(shape))
}

#[test]
fn classes_by_orbits_are_those_that_enumeration_finds() {
    let (mut rng, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(5), BTreeSet::new());
    for _ in 0..600 {
        let question = symmetric_question(&mut rng);
        let enumerator = Enumerator::new(&question).unwrap();
        let (classifier, mut tours) = (Classifier::new(&enumerator), 0u64);
        let mut found = BTreeMap::<_, BigUint>::new();
        enumerator.visit(POSITIONS, &Budget::unlimited(), |visit| {
            tours += 1;
            if let Some(kind) = classifier.representative(visit) {
                *found.entry(kind).or_default() += 1u8;
            }
            ControlFlow::Continue(())
        });
        assert_eq!(classes(&question, tours.into()), found, "{question:?}");
        seen.extend(found.into_keys());
    }
    assert!(seen.len() >= 7, "only {seen:?} occurred");
}

#[test]
fn patterns_of_the_folded_chessboard_give_mckays_half_turn_tours() {
    let counter = Counter::half_turn(&closed(8, 8)).unwrap();
    assert_eq!(counter.total(), (4 * 608_233u32).into());
}

#[test]
fn patterns_of_a_folded_board_agree_with_orbits() {
    let (mut rng, mut with_tours) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
    for _ in 0..400 {
        let sizes = [
            (4, 4),
            (6, 6),
            (6, 6),
            (8, 6),
            (6, 8),
            (8, 8),
            (10, 8),
            (10, 10),
        ];
        let &(rows, cols) = sizes.choose(&mut rng).unwrap();
        let board = Board::new(rows, cols);
        let other = *Symmetry::of(board).choose(&mut rng).unwrap();
        let third = *Symmetry::of(board).choose(&mut rng).unwrap();
        let group =
            Subgroup::generated_by(&[Symmetry::HalfTurn, other, third][..rng.random_range(1..=3)]);
        let (squares, mut shape) = (Vec::from_iter(board.squares()), Shape::full(board));
        let most = rng.random_range(board.area() / 2..=board.area()).min(64);
        while shape.area() > most {
            let hole = *squares.choose(&mut rng).unwrap();
            let orbit = group.members().map(|it| it.apply(board, hole));
            shape = Shape::new(board, orbit.chain(shape.holes().iter().copied()));
        }
        let question = Question::closed(shape);
        if let Some(folded) = Counter::half_turn(&question) {
            let tours = counter(&question, Symmetry::HalfTurn).total();
            assert_eq!(folded.total(), tours, "{question:?}");
            with_tours += usize::from(tours != BigUint::ZERO);
        }
    }
    assert!(with_tours > 30, "{with_tours}");
}

#[test]
fn counts_that_no_tours_have_give_no_classes() {
    let groups = Subgroup::all_of(&closed(3, 10));
    let classes = |counts: [u8; 5]| {
        symmetry_classes(&Vec::from_iter(
            groups.iter().copied().zip(counts.map(Into::into)),
        ))
    };
    assert!(classes([16, 4, 0, 4, 0]).is_some());
    assert_eq!(
        [classes([17, 4, 0, 4, 0]), classes([6, 4, 0, 4, 0])],
        [None, None]
    );
}

/// Counts `part` in 4 MB. Its steps are paid from `steps`.
fn count_part(
    counter: &OrbitCounter,
    part: OrbitPart,
    [budget, steps]: [&Budget; 2],
    cache: &Cache,
) -> OrbitTally {
    let memory = 4 << 20;
    counter.count(
        part,
        OrbitLimits {
            memory,
            budget,
            steps,
            cache,
        },
    )
}

#[test]
fn parts_in_a_small_memory_add_up() {
    let counter = counter(&closed(8, 8), Symmetry::HalfTurn);
    let (mut waiting, mut tours, mut slices) = (vec![OrbitPart::default()], BigUint::ZERO, 0);
    while let Some(part) = waiting.pop() {
        let budgets = [&Budget::units(20_000), &Budget::unlimited()];
        let tally = count_part(&counter, part, budgets, &Cache::default());
        assert_eq!(tally.halt, None);
        waiting.extend(tally.rest);
        (tours, slices) = (tours + tally.tours, slices + 1);
    }
    assert!(slices > 5);
    assert_eq!(tours, (4 * 608_233u32).into());
}

#[test]
fn an_aborted_count_keeps_its_parts_and_replays() {
    let counter = counter(&closed(10, 10), Symmetry::HalfTurn);
    let (steps, cache) = (Budget::unlimited(), Cache::default());
    let count = |budget: &_| count_part(&counter, OrbitPart::default(), [budget, &steps], &cache);
    let (first, budget) = aborted(20_000, count);
    assert!(first.rest.len() > 1);
    let replay = Budget::units(budget.limit());
    let again = count(&replay);
    assert_eq!(
        (again.tours, again.rest, replay.spent()),
        (first.tours, first.rest, budget.spent())
    );
}

#[test]
fn an_aborted_sweep_goes_on_from_the_cache() {
    let (counter, cache) = (counter(&closed(8, 8), Symmetry::HalfTurn), Cache::default());
    let first_part = |steps: &Budget, cache: &Cache| {
        let budgets = [&Budget::units(0), steps];
        count_part(&counter, OrbitPart::default(), budgets, cache)
    };
    let (whole, rest) = (Budget::unlimited(), Budget::unlimited());
    let fresh = first_part(&whole, &Cache::default());
    let (stopped, _) = aborted(whole.spent() / 2, |steps| first_part(steps, &cache));
    assert_eq!(first_part(&rest, &cache), fresh);
    // The thread that aborts may come too late, and then there is nothing to go on from.
    // Otherwise only a sweep that began again spends the same: reading a layer back costs too.
    assert!(stopped == fresh || rest.spent() != whole.spent());
}
