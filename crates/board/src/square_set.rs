use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use crate::Square;

/// The holes or the fixed pieces of a problem.
///
/// Each distinct set is kept once for the life of the process, so that a problem is free to copy.
/// Use it for what a user asks, and not for what a search makes up as it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SquareSet(Option<&'static Members>);

/// At least one square.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Members {
    /// In reading order.
    squares: Box<[Square]>,
    /// Marks each square's [`bucket`], so that most other squares need no search. Its length is a
    /// power of two.
    buckets: Box<[bool]>,
}

impl SquareSet {
    /// No squares.
    pub const EMPTY: Self = Self(None);

    /// Whether it has no square.
    pub const fn is_empty(self) -> bool {
        self.0.is_none()
    }

    /// The number of squares.
    pub const fn len(self) -> usize {
        match self.0 {
            Some(members) => members.squares.len(),
            None => 0,
        }
    }

    /// Whether it has `square`.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        self.0.is_some_and(|Members { squares, buckets }| {
            buckets[bucket(square, buckets.len())] && squares.binary_search(&square).is_ok()
        })
    }

    /// The squares, in reading order.
    pub fn iter(self) -> impl Iterator<Item = Square> + Clone {
        let squares = self.0.map_or(&[][..], |members| &members.squares);
        squares.iter().copied()
    }
}

/// A row's squares share cache lines, and an odd step scatters the rows.
fn bucket(square: Square, buckets: usize) -> usize {
    let row = square.row.wrapping_mul(0x9e37_79b9);
    row.wrapping_add(square.col) as usize & (buckets - 1)
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        static KEPT: Mutex<BTreeMap<&[Square], &Members>> = Mutex::new(BTreeMap::new());
        let mut squares = Vec::from_iter(squares);
        if squares.is_empty() {
            return Self::EMPTY;
        }
        squares.sort_unstable();
        squares.dedup();
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept.get(&squares[..]) {
            return Self(Some(known));
        }
        let count = (8 * squares.len()).next_power_of_two();
        let mut buckets = vec![false; count];
        for &square in &squares {
            buckets[bucket(square, count)] = true;
        }
        let members: &Members = Box::leak(Box::new(Members {
            squares: squares.into(),
            buckets: buckets.into(),
        }));
        kept.insert(&members.squares, members);
        Self(Some(members))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn a_set_has_its_squares_and_none_that_only_share_their_buckets() {
        let board = Board::new(40, 50);
        for step in [1, 7, 50, 333, 2000] {
            let squares = Vec::from_iter(board.squares().step_by(step));
            let set = SquareSet::from_iter(squares.iter().rev().copied());
            assert_eq!(
                Vec::from_iter(board.squares().filter(|&it| set.contains(it))),
                squares
            );
            assert_eq!(Vec::from_iter(set.iter()), squares);
        }
    }
}
