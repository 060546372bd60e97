//! A second count of the tours that a turn shifts, by walking them. It shares no code with the sweep.
//!
//! From a corner, such a tour visits one square of each orbit, and then moves to the corner's image.

use knights_tour::count::{OrbitCounter, Subgroup};

use super::*;

struct Walks {
    neighbours: Vec<u128>,
    orbits: Vec<u128>,
    /// The corner's images under the turn and its inverse.
    goals: u128,
}

fn squares(set: u128) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)));
    (sets.take_while(|&set| set != 0)).map(|set| set.trailing_zeros() as usize)
}

impl Walks {
    fn new(side: u32, turn: Symmetry) -> Self {
        let board = Board::new(side, side);
        let bit = |square| 1u128 << board.index(square);
        let orbit = |square| {
            let next = |&it: &Square| Some(turn.apply(board, it)).filter(|&it| it != square);
            Vec::from_iter(std::iter::successors(Some(square), next).map(bit))
        };
        let corners = orbit(Square::new(0, 0));
        Self {
            neighbours: Vec::from_iter(
                board
                    .squares()
                    .map(|it| board.neighbours(it).map(bit).sum()),
            ),
            orbits: board.squares().map(|it| orbit(it).iter().sum()).collect(),
            goals: corners[1] | corners[corners.len() - 1],
        }
    }

    /// The undirected tours. `follow` keeps some of each step's moves, and may weight them.
    fn tours(&self, follow: &mut impl FnMut(&mut Vec<(usize, f64)>)) -> f64 {
        let all: u128 = (0..self.orbits.len()).map(|square| 1 << square).sum();
        self.ways(0, all ^ self.orbits[0], follow) / 2.0
    }

    fn ways(&self, at: usize, left: u128, follow: &mut impl FnMut(&mut Vec<(usize, f64)>)) -> f64 {
        if left == 0 {
            return (self.neighbours[at] & self.goals).count_ones().into();
        }
        let exits =
            |square: usize| (self.neighbours[square] & (left | self.orbits[0])).count_ones();
        // A neighbour with one exit can only be visited now.
        let mut moves = Vec::from_iter(squares(self.neighbours[at] & left));
        if let Some(&needy) = moves.iter().find(|&&square| exits(square) < 2) {
            moves.retain(|&square| self.orbits[square] == self.orbits[needy]);
        }
        let mut moves = Vec::from_iter(moves.into_iter().map(|it| (it, exits(it).max(1).into())));
        follow(&mut moves);
        let onward =
            |(to, weight): (usize, f64)| weight * self.ways(to, left ^ self.orbits[to], follow);
        moves.into_iter().map(onward).sum()
    }

    fn count(&self) -> f64 {
        self.tours(&mut |moves| moves.iter_mut().for_each(|it| it.1 = 1.0))
    }

    /// Knuth's estimate from random walks, which prefer squares with few exits, and its standard error.
    fn estimate(&self, walks: u32) -> (f64, f64) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut follow = |moves: &mut Vec<(usize, f64)>| {
            let odds = |it: &(usize, f64)| 1.0 / (it.1 - 0.5);
            let total: f64 = moves.iter().map(odds).sum();
            let chosen = moves.choose_weighted(&mut rng, odds).ok();
            *moves = Vec::from_iter(chosen.map(|it| (it.0, total / odds(it))));
        };
        let values = (0..walks).map(|_| self.tours(&mut follow));
        let (sum, squares) = values.fold((0.0, 0.0), |(a, b), it| (a + it, b + it * it));
        (sum / f64::from(walks), squares.sqrt() / f64::from(walks))
    }
}

#[test]
fn walks_count_the_turned_tours_of_6x6() {
    let count = |turn| Walks::new(6, turn).count();
    assert_eq!(count(Symmetry::QuarterTurn), 2.0 * 5.0);
    assert_eq!(count(Symmetry::HalfTurn), 2.0 * 5.0 + 4.0 * 17.0);
}

#[test]
fn random_walks_agree_with_mckays_half_turn_tours_of_8x8() {
    let (tours, error) = Walks::new(8, Symmetry::HalfTurn).estimate(20_000);
    assert!((tours - 4.0 * 608_233.0).abs() < 3.0 * error && error < tours / 5.0);
}

#[test]
#[ignore = "takes a minute"]
fn walks_agree_with_the_quarter_turn_count_of_10x10() {
    let turns = Subgroup::generated_by(&[Symmetry::QuarterTurn]);
    let swept = OrbitCounter::new(&closed(10, 10), turns).unwrap().total();
    let walked = Walks::new(10, Symmetry::QuarterTurn).count();
    assert_eq!(swept.to_string(), walked.to_string());
}

#[test]
#[ignore = "takes minutes"]
fn random_walks_agree_with_the_half_turn_count_of_10x10() {
    let counted = Counter::half_turn(&closed(10, 10)).unwrap().total();
    let (walked, error) = Walks::new(10, Symmetry::HalfTurn).estimate(3_000_000);
    println!("counted {counted}; estimated {walked:.4e}, with a standard error of {error:.1e}");
    let counted = u64::try_from(counted).unwrap() as f64;
    assert!((counted - walked).abs() < 3.0 * error && error < walked / 50.0);
}
