use serde::{Deserialize, Serialize};

use crate::{Board, Square, Symmetry};

/// A board, less any holes: the squares that a tour must visit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(Board, Vec<Square>)", into = "(Board, Vec<Square>)")]
pub struct Shape {
    board: Board,
    /// Sorted, so that equal shapes compare and serialise alike.
    holes: Vec<Square>,
}

impl Shape {
    /// `board` without the squares in `holes`.
    pub fn new(board: Board, holes: impl IntoIterator<Item = Square>) -> Self {
        let mut holes: Vec<_> = holes
            .into_iter()
            .filter(|&hole| board.contains(hole))
            .collect();
        holes.sort_unstable();
        holes.dedup();
        Self { board, holes }
    }

    /// A board with no holes.
    pub fn full(board: Board) -> Self {
        Self::new(board, [])
    }

    /// The board that the shape is cut from.
    pub const fn board(&self) -> Board {
        self.board
    }

    /// The missing squares, in reading order.
    pub fn holes(&self) -> &[Square] {
        &self.holes
    }

    /// The number of squares present.
    pub fn area(&self) -> usize {
        self.board.area() - self.holes.len()
    }

    /// The squares present of each [colour](Square::colour).
    pub fn colours(&self) -> [usize; 2] {
        let area = self.board.area();
        let mut colours = [area.div_ceil(2), area / 2];
        for hole in &self.holes {
            colours[hole.colour() as usize] -= 1;
        }
        colours
    }

    /// Whether `square` is present.
    pub fn contains(&self, square: Square) -> bool {
        self.board.contains(square) && self.holes.binary_search(&square).is_err()
    }

    /// The squares present, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + Clone {
        self.board.squares().filter(|&square| self.contains(square))
    }

    /// The squares present that are a knight's move away.
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + Clone {
        self.board
            .neighbours(square)
            .filter(|&square| self.contains(square))
    }

    /// The image under a symmetry.
    pub fn image(&self, symmetry: Symmetry) -> Self {
        Self::new(
            symmetry.board(self.board),
            self.holes
                .iter()
                .map(|&hole| symmetry.apply(self.board, hole)),
        )
    }
}

impl From<(Board, Vec<Square>)> for Shape {
    fn from((board, holes): (Board, Vec<Square>)) -> Self {
        Self::new(board, holes)
    }
}

impl From<Shape> for (Board, Vec<Square>) {
    fn from(shape: Shape) -> Self {
        (shape.board, shape.holes)
    }
}
