//! A tour as smaller tours, cut open and chained.

use std::sync::Arc;

use knights_board::{Board, Move, Square};

/// A tour of a rectangle as a cycle. An open tour counts as closed by a move that is never written.
#[derive(Debug)]
pub(super) struct BlockTour {
    pub board: Board,
    /// The end of an open tour that is not its start.
    pub end: Option<Square>,
    /// The move out of each place on the cycle, if the block is small.
    pub moves: Vec<Move>,
    /// In a smallest block, each square's place on the cycle.
    pub places: Vec<u16>,
    /// In any other, the smaller blocks in the order visited.
    pub parts: Vec<TourPart>,
}

#[derive(Debug)]
pub(super) struct TourPart {
    pub origin: Square,
    pub stretch: Stretch,
    /// The move to the next part.
    pub onward: Move,
}

/// A block's cycle, cut open.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub block: Arc<BlockTour>,
    pub first: usize,
    pub backwards: bool,
}

impl BlockTour {
    pub fn place(&self, square: Square) -> usize {
        let mut before = 0;
        for TourPart {
            origin, stretch, ..
        } in &self.parts
        {
            let (inner, area) = (relative(square, *origin), stretch.block.board.area());
            if stretch.block.board.contains(inner) {
                let ahead = (stretch.block.place(inner) + area - stretch.first) % area;
                return before
                    + if stretch.backwards {
                        (area - ahead) % area
                    } else {
                        ahead
                    };
            }
            before += area;
        }
        self.places[self.board.index(square)].into()
    }

    /// The moves from a place on, without passing the end of the cycle.
    pub fn fill(&self, mut skip: usize, mut out: &mut [Move]) {
        if !self.moves.is_empty() {
            return out.copy_from_slice(&self.moves[skip..skip + out.len()]);
        }
        for part in &self.parts {
            let area = part.stretch.block.board.area();
            if skip < area && !out.is_empty() {
                let (inside, rest) = out.split_at_mut(out.len().min(area - 1 - skip));
                part.stretch.fill(skip, inside);
                out = rest;
                if let Some(link) = out.split_off_first_mut() {
                    *link = part.onward;
                }
            }
            skip = skip.saturating_sub(area);
        }
    }
}

impl Stretch {
    /// The way round `block` from `entry` to `exit`, which follow each other on its cycle.
    pub fn new(block: Arc<BlockTour>, entry: Square, exit: Square) -> Self {
        let first = block.place(entry);
        Self {
            backwards: block.place(exit) == (first + 1) % block.board.area(),
            first,
            block,
        }
    }

    pub fn fill(&self, skip: usize, out: &mut [Move]) {
        let area = self.block.board.area();
        let from = if self.backwards {
            self.first + area - skip - out.len()
        } else {
            self.first + skip
        } % area;
        let (head, wrapped) = out.split_at_mut(out.len().min(area - from));
        self.block.fill(from, head);
        self.block.fill(0, wrapped);
        if self.backwards {
            out.reverse();
            out.iter_mut().for_each(|step| *step = step.reversed());
        }
    }
}

/// `square` as seen from `origin`. One above it or to its left is on no board.
pub(super) fn relative(square: Square, origin: Square) -> Square {
    Square::new(
        square.row.wrapping_sub(origin.row),
        square.col.wrapping_sub(origin.col),
    )
}
