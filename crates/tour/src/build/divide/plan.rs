//! Where a rectangle is cut, and which moves join the parts.

use knights_board::{Board, Move, Square};

use super::block::relative;

/// What a block must be. Equal plans share a block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Division {
    pub board: Board,
    /// Moves near the corners that the tour must make.
    pub kept: Vec<[Square; 2]>,
    /// The ends, if the tour is open.
    pub start: Option<Square>,
    pub end: Option<Square>,
}

/// One of the blocks that a plan divides into, and where the tour enters and leaves it.
pub(super) struct SubBlock {
    pub origin: Square,
    pub board: Board,
    /// Relative to the whole. They are a move apart, unless they are the ends of a path.
    pub gates: [Square; 2],
}

impl Division {
    /// The blocks in the order visited, or none if this is a smallest block.
    pub fn cuts(&self) -> Vec<SubBlock> {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let start = self.start.unwrap_or(Square::new(0, 0));
        let cut = |(top, bottom), (left, right), gates: [(u32, u32); 2]| SubBlock {
            origin: Square::new(top, left),
            board: Board::new(bottom - top, right - left),
            gates: gates.map(|(row, col)| Square::new(row, col)),
        };
        let side_by_side = |rows, cols, seam: u32| {
            let gates = if rows == 3 {
                [[(2, seam - 2), (0, seam - 1)], [(2, seam), (1, seam)]]
            } else {
                [[(1, seam - 2), (3, seam - 1)], [(2, seam + 1), (0, seam)]]
            };
            [
                cut((0, rows), (0, seam), gates[0]),
                cut((0, rows), (seam, cols), gates[1]),
            ]
        };
        match (
            self.seam(rows, cols, start.row),
            self.seam(cols, rows, start.col),
        ) {
            (None, None) => Vec::new(),
            (None, Some(col)) => side_by_side(rows, cols, col).into(),
            (Some(row), None) => side_by_side(cols, rows, row)
                .map(SubBlock::transposed)
                .into(),
            (Some(row), Some(col)) => vec![
                cut((0, row), (0, col), [(row - 1, col - 3), (row - 2, col - 1)]),
                cut((0, row), (col, cols), [(row - 3, col + 1), (row - 1, col)]),
                cut((row, rows), (col, cols), [(row, col + 2), (row + 1, col)]),
                cut((row, rows), (0, col), [(row + 2, col - 2), (row, col - 1)]),
            ],
        }
    }

    /// Where to cut a side, if it is long enough. An odd side leaves one odd part, which holds the
    /// start, so that all blocks but the start's have closed tours.
    fn seam(&self, side: u32, other_side: u32, start: u32) -> Option<u32> {
        if other_side == 3 {
            let least = if self.end.is_some() { 4 } else { 10 };
            return (side >= least + 4).then(|| side - 4 * ((side - least) / 8).max(1));
        }
        let even = side / 4 * 2;
        (side >= 12).then_some(if side % 2 == 1 && start < side - even {
            side - even
        } else {
            even
        })
    }

    pub fn of_part(&self, cut: &SubBlock) -> Self {
        let inside =
            |square| Some(relative(square, cut.origin)).filter(|&inner| cut.board.contains(inner));
        let mut kept: Vec<_> = self
            .kept
            .iter()
            .filter_map(|&[from, to]| Some([inside(from)?, inside(to)?]))
            .collect();
        let gates = cut.gates.map(|gate| relative(gate, cut.origin));
        if Move::between(gates[0], gates[1]).is_none() {
            return Self {
                board: cut.board,
                kept,
                start: Some(gates[0]),
                end: Some(gates[1]),
            };
        }
        kept.push(gates);
        kept.sort();
        Self {
            board: cut.board,
            kept,
            start: self.start.and_then(inside),
            end: self.end.and_then(inside),
        }
    }
}

impl SubBlock {
    fn transposed(self) -> Self {
        let flip = |square: Square| Square::new(square.col, square.row);
        Self {
            origin: flip(self.origin),
            board: self.board.transposed(),
            gates: self.gates.map(flip),
        }
    }
}
