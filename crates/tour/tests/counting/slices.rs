//! A frontier count is the same however it is stopped, and in whatever memory.

use std::ops::Range;

use knights_tour::{
    Cache, Halt,
    count::{PatternRange, Position, Trunks},
};

use super::*;

fn planned(question: &Question, memory: usize) -> (Counter, Trunks) {
    let counter = Counter::new(question).unwrap();
    let trunks = counter.trunks(memory, &Budget::unlimited(), &Cache::default());
    (counter, trunks.unwrap())
}

/// The position of the largest pattern, in which each half gives each `shared` square one edge.
fn all_ones(shared: u32) -> Position {
    (0..shared).map(|depth| POSITIONS.end >> (depth + 2)).sum()
}

/// Counts in slices with each of `units` in turn. Returns how many stopped inside a pattern too.
fn in_slices(question: &Question, memory: usize, units: &[u64]) -> (BigUint, usize) {
    let (counter, trunks) = planned(question, memory);
    let (mut total, mut inside, third) = (BigUint::ZERO, 0, POSITIONS.end / 3);
    let mut budgets = units.iter().copied().cycle().map(Budget::units);
    for mut rest in [third..POSITIONS.end, 0..third].map(PatternRange::from) {
        while !rest.positions.is_empty() {
            let counted = counter.count(&trunks, rest, memory, &budgets.next().unwrap());
            assert_eq!(counted.halt, None, "{question:?}");
            (total, rest) = (total + counted.tours, counted.rest);
            inside += usize::from(rest.counted > 0);
        }
    }
    (total, inside)
}

#[test]
fn a_count_in_small_slices_is_the_same() {
    for question in [closed(6, 6), closed(5, 10), open(4, 7)] {
        assert_eq!(
            in_slices(&question, usize::MAX, &[20_000]),
            (count(&question), 0)
        );
    }
}

/// The board is 4×9 amid holes, so it is cut as a wide one is.
#[test]
fn a_wide_count_moves_on_with_no_budget_at_all() {
    let board = Board::new(10, 9);
    let holes = board.squares().filter(|it| !(3..7).contains(&it.row));
    let question = Question::open(Shape::new(board, holes));
    let (tours, inside) = in_slices(&question, usize::MAX, &[0, 100_000]);
    assert!(
        tours == count(&open(4, 9)) && inside > 3,
        "{tours} {inside}"
    );
}

/// The board is a cross. The pattern is the first with any tours, from a quarter of the way along.
#[test]
fn the_parts_of_a_folded_pattern_add_up() {
    let (board, arm) = (Board::new(12, 12), 4..8);
    let corners = (board.squares()).filter(|it| !arm.contains(&it.row) && !arm.contains(&it.col));
    let counter = Counter::half_turn(&Question::closed(Shape::new(board, corners))).unwrap();
    let trunks = counter.trunks(usize::MAX, &Budget::unlimited(), &Cache::default());
    let trunks = trunks.unwrap();
    let count = |range, units| counter.count(&trunks, range, usize::MAX, &Budget::units(units));
    let tours = |positions: Range<Position>| count(positions.into(), u64::MAX).tours;
    let mut start = POSITIONS.end / 4;
    for len in (0..120).rev().map(|bits| 1 << bits) {
        while tours(start..start + len) == BigUint::ZERO {
            start += len;
        }
    }
    let (whole, least) = (tours(start..start + 1), count((start..start + 1).into(), 0));
    assert_ne!(least.rest.counted, 0);
    assert_eq!(least.tours + count(least.rest, u64::MAX).tours, whole);
}

/// In the least of these memories, even the layers of one pattern are divided.
#[test]
fn a_count_fits_a_small_memory() {
    for (question, memory) in [(closed(6, 8), 1_500_000), (closed(6, 6), 100_000)] {
        let (tours, _) = in_slices(&question, memory, &[1_000_000]);
        assert_eq!(tours, count(&question), "{question:?}");
    }
}

#[test]
fn a_pattern_that_does_not_fit_is_cut_into_parts() {
    let (counter, trunks) = planned(&closed(8, 7), usize::MAX);
    // The halves have odd numbers of squares, so the last two degrees are 2 and 0.
    let start = all_ones(12) + 3 * (POSITIONS.end >> 14);
    let count = |memory| {
        let (mut rest, mut parts) = (PatternRange::from(start..start + 1), Vec::new());
        while !rest.positions.is_empty() {
            let counted = counter.count(&trunks, rest, memory, &Budget::units(1));
            assert_eq!(counted.halt, None);
            parts.push(counted.tours);
            rest = counted.rest;
        }
        (parts.iter().sum::<BigUint>(), parts.len())
    };
    let (whole, _) = count(usize::MAX);
    let memories = (250_000..=500_000).rev().step_by(10_000);
    let (sum, _) = memories.map(count).find(|&(_, parts)| parts > 1).unwrap();
    assert!(whole == sum && whole != BigUint::ZERO);
}

#[test]
fn a_count_halts_rather_than_pass_its_memory() {
    let ((counter, trunks), budget) = (planned(&closed(6, 8), usize::MAX), Budget::unlimited());
    let counted = counter.count(&trunks, POSITIONS.into(), 500, &budget);
    assert_eq!(counted.halt, Some(Halt::Memory));
    let rest = counter.count(&trunks, counted.rest, 64 << 20, &budget);
    assert_eq!(counted.tours + rest.tours, 55_488_142u32.into());
}

#[test]
fn an_aborted_count_moves_on_and_replays() {
    for (side, start) in [(8, POSITIONS.end / 3), (10, all_ones(20))] {
        let (counter, trunks) = planned(&closed(side, side), usize::MAX);
        let range = PatternRange::from(start..POSITIONS.end);
        let count = |budget: &Budget| counter.count(&trunks, range.clone(), 1 << 30, budget);
        let (first, budget) = aborted(3_000_000, count);
        assert!(first.rest != range && !first.rest.positions.is_empty());
        let replay = Budget::units(budget.limit());
        let again = count(&replay);
        assert_eq!(
            (again.tours, again.rest, replay.spent()),
            (first.tours, first.rest, budget.spent())
        );
    }
}

/// Its weights pass a machine word on the way.
#[test]
fn an_aborted_trunk_goes_on_from_the_cache() {
    let (counter, cache) = (Counter::new(&closed(5, 40)).unwrap(), Cache::default());
    let sweep = |budget: &Budget| counter.trunks(usize::MAX, budget, &cache);
    let whole = Budget::unlimited();
    let fresh = counter.trunks(usize::MAX, &whole, &Cache::default());
    let (stopped, _) = aborted(whole.spent() / 2, sweep);
    let budget = Budget::unlimited();
    let trunks = sweep(&budget).unwrap();
    // The thread that aborts may come too late, and then there is nothing to go on from.
    assert!(stopped.is_ok() || budget.spent() < whole.spent() * 2 / 3);
    assert_eq!(trunks.peak_bytes(), fresh.unwrap().peak_bytes());
    let counted = counter.count(&trunks, POSITIONS.into(), usize::MAX, &budget);
    assert_eq!(counted.tours, counter.total());
}
