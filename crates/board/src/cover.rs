use serde::{Deserialize, Serialize};

use crate::{Board, ParseError, Square, Symmetry};

/// Knights placed on a board. [`CoverProblem::faults`](crate::CoverProblem::faults) says whether
/// they cover it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "(Board, Vec<u8>)", into = "(Board, Vec<u8>)")]
pub struct Cover {
    board: Board,
    /// A bit for each square in reading order, lowest bit first.
    bits: Vec<u8>,
}

impl Cover {
    /// Knights on the given squares. A square named twice holds one knight.
    ///
    /// # Panics
    /// If a square is off the board.
    pub fn new(board: Board, knights: impl IntoIterator<Item = Square>) -> Self {
        let mut bits = vec![0; board.area().div_ceil(8)];
        // Unlike a loop, `for_each` runs through nested iterators without resuming each at every step.
        knights.into_iter().for_each(|knight| {
            assert!(
                board.contains(knight),
                "{knight:?} is off the {board} board"
            );
            let index = board.index(knight);
            bits[index / 8] |= 1 << (index % 8);
        });
        Self { board, bits }
    }

    /// The inverse of [`bytes`](Self::bytes), unless the length or the padding is wrong.
    pub fn from_bytes(board: Board, bits: Vec<u8>) -> Option<Self> {
        let used_in_last = (board.area() - 1) % 8 + 1;
        let fits =
            bits.len() == board.area().div_ceil(8) && u16::from(*bits.last()?) >> used_in_last == 0;
        fits.then_some(Self { board, bits })
    }

    /// The stored form: a bit for each square in reading order, lowest bit first.
    pub fn bytes(&self) -> &[u8] {
        &self.bits
    }

    /// The board.
    pub const fn board(&self) -> Board {
        self.board
    }

    /// The number of knights.
    pub fn size(&self) -> u32 {
        self.bits.iter().map(|byte| byte.count_ones()).sum()
    }

    /// Whether a knight stands on this square of the board.
    pub fn contains(&self, square: Square) -> bool {
        let index = self.board.index(square);
        self.bits[index / 8] >> (index % 8) & 1 == 1
    }

    /// The occupied squares, in reading order.
    pub fn knights(&self) -> impl Iterator<Item = Square> + Clone {
        self.bits.iter().enumerate().flat_map(move |(at, &byte)| {
            std::iter::successors(Some(byte), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| self.board.square(at * 8 + rest.trailing_zeros() as usize))
        })
    }

    /// Rubin's measure of elegance: the groups of knights that touch by a side or a corner.
    pub fn clusters(&self, torus: bool) -> u32 {
        let board = self.board;
        let beside = |at: u32, side: u32| {
            [at + side - 1, at + side, at + side + 1]
                .into_iter()
                .filter(move |&to| torus || to / side == 1)
                .map(move |to| to % side)
        };
        let mut seen = vec![false; board.area()];
        let mut enter = |square: Square| {
            self.contains(square) && !std::mem::replace(&mut seen[board.index(square)], true)
        };
        let (mut clusters, mut stack) = (0, Vec::new());
        for knight in self.knights() {
            stack.extend(Some(knight).filter(|&knight| enter(knight)));
            clusters += stack.len() as u32;
            while let Some(at) = stack.pop() {
                for row in beside(at.row, board.rows()) {
                    stack.extend(
                        beside(at.col, board.cols())
                            .map(|col| Square::new(row, col))
                            .filter(|&next| enter(next)),
                    );
                }
            }
        }
        clusters
    }

    /// The image under a symmetry.
    pub fn image(&self, symmetry: Symmetry) -> Self {
        Self::new(
            symmetry.board(self.board),
            self.knights()
                .map(|knight| symmetry.apply(self.board, knight)),
        )
    }

    /// This cover, transposed if it lies on the transpose of `board`.
    pub fn oriented(self, board: Board) -> Self {
        if self.board == board {
            self
        } else {
            self.image(Symmetry::Transpose)
        }
    }
}

impl TryFrom<(Board, Vec<u8>)> for Cover {
    type Error = ParseError;

    fn try_from((board, bits): (Board, Vec<u8>)) -> Result<Self, ParseError> {
        Self::from_bytes(board, bits)
            .ok_or_else(|| ParseError(format!("the cover does not fit {board}")))
    }
}

impl From<Cover> for (Board, Vec<u8>) {
    fn from(cover: Cover) -> Self {
        (cover.board, cover.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_touch_by_corners_and_round_a_torus() {
        let knights =
            [(0, 0), (1, 1), (0, 3), (4, 4), (3, 2)].map(|(row, col)| Square::new(row, col));
        let cover = Cover::new(Board::new(5, 5), knights);
        assert_eq!((cover.clusters(false), cover.clusters(true)), (4, 2));
    }
}
