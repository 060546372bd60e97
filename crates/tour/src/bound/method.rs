//! The ways to count a piece. Each gives a lower bound, and the same one every time.

use std::sync::Arc;

use knights_board::{Budget, Shape};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Piece, Snake, beam::Beam};
use crate::{
    Cache, Halt, Resumable,
    count::{Product, RoundedDown, StripQuestion, TransferMatrix},
    frontier::{Program, SweepGraph, with_slots},
};

/// The bytes for each state that a beam keeps: it has up to about six successors.
const BEAM_BYTES: u64 = 500;

/// How a piece is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By a frontier sweep.
    Sweep {
        /// How many states it keeps after each step.
        beam: u32,
        /// The walls that it follows, on a piece with no fixed edges.
        snake: Option<Snake>,
    },
    /// By a transfer matrix, if the fixed edges lie in the first two rows.
    Transfer,
}

/// A count in progress, which has [`Method::steps`] to take.
pub trait PieceCount: Resumable {
    /// After the last step, a lower bound on the piece's cycles. It leaves nothing in the cache.
    fn finish(&self) -> BigUint;
}

impl Default for Method {
    /// A sweep that keeps every state.
    fn default() -> Self {
        Self::Sweep {
            beam: u32::MAX,
            snake: None,
        }
    }
}

impl Method {
    /// The limit on a beam, as a power of two.
    pub(super) const MAX_BEAM_BITS: u32 = 28;
    /// The limits on a block's sides, unless it is a snake.
    pub(super) const MAX_WIDTH: u32 = 7;
    pub(super) const MAX_LENGTH: u32 = 10_000;

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it can count `piece`, within the limits. The other functions need that.
    pub fn admits(self, piece: &Piece) -> bool {
        let (width, length, edges) = (piece.board.cols(), piece.board.rows(), &piece.fixed_edges);
        let is_strip = width <= Self::MAX_WIDTH && length <= Self::MAX_LENGTH;
        match self {
            _ if self.is_default() => width <= Piece::MAX_WIDTH && length <= Piece::MAX_LENGTH,
            Self::Sweep { beam, .. } if !(1..=1 << Self::MAX_BEAM_BITS).contains(&beam) => false,
            Self::Sweep { snake: None, .. } => is_strip,
            Self::Sweep {
                snake: Some(snake), ..
            } => {
                edges.is_empty()
                    && snake.fits(piece.board)
                    && snake.sweep(piece.board).1.slots <= 32
            }
            Self::Transfer => {
                let distinct = edges.array_windows().all(|[a, b]| a != b);
                is_strip && width >= 3 && distinct && edges.iter().flatten().all(|end| end.row < 2)
            }
        }
    }

    /// The steps of its count.
    pub fn steps(self, piece: &Piece) -> u32 {
        match self {
            Self::Sweep { .. } => (piece.board.area() + piece.fixed_edges.len()) as u32,
            Self::Transfer => strip(piece).steps(),
        }
    }

    /// About how many seconds of one core its count takes.
    pub fn seconds(self, piece: &Piece) -> f64 {
        match self {
            _ if self.is_default() => 4e-8 * piece.cost() as f64,
            Self::Sweep { beam, .. } => 1e-7 * f64::from(beam) * piece.board.area() as f64,
            Self::Transfer => {
                strip(piece).size().row_seconds() * f64::from(piece.board.rows() + 40)
            }
        }
    }

    /// The memory that its count needs.
    pub fn bytes(self, piece: &Piece) -> u64 {
        match self {
            _ if self.is_default() => 2 * piece.states() * BEAM_BYTES,
            Self::Sweep { beam, .. } => u64::from(beam) * BEAM_BYTES,
            Self::Transfer => 5 * strip(piece).size().bytes(),
        }
    }

    /// Itself if it fits in `memory` bytes, or else the widest beam that does.
    pub fn within(self, piece: &Piece, memory: u64) -> Self {
        let beam = (memory / BEAM_BYTES).max(1) as u32;
        match self {
            _ if self.bytes(piece) <= memory => self,
            Self::Sweep { snake, .. } => Self::Sweep { beam, snake },
            Self::Transfer => Self::Sweep { beam, snake: None },
        }
    }

    /// Begins a count in at least [its bytes](Self::bytes), or goes on with the one that `cache` has
    /// under `name`. No other piece may have that name.
    pub fn start<'a>(
        self,
        piece: &Piece,
        cache: &'a Cache,
        name: &str,
        memory: usize,
    ) -> Box<dyn PieceCount + 'a> {
        match self {
            Self::Sweep { beam, snake } => {
                let sweep = snake.map_or_else(|| plain_sweep(piece), |it| it.sweep(piece.board));
                let key = format!("{name}-layer-{beam}");
                with_slots!(sweep.1.slots, N => Box::new(Beam::<N>::new(sweep, beam, cache, key)), 16, 24, 32)
            }
            Self::Transfer => {
                let matrix = TransferMatrix::with_fixed_edges(
                    &strip(piece),
                    &piece.fixed_edges,
                    name.into(),
                );
                let matrix = Arc::new(matrix);
                let product =
                    Product::new(Arc::clone(&matrix), RoundedDown, cache, name.into(), memory);
                Box::new(ByTransfer {
                    matrix,
                    product,
                    cache,
                })
            }
        }
    }

    /// The whole count. It stops only if `budget` is aborted.
    pub fn count(
        self,
        piece: &Piece,
        cache: &Cache,
        name: &str,
        memory: usize,
        budget: &Budget,
    ) -> Result<BigUint, Halt> {
        let mut count = self.start(piece, cache, name, memory);
        count.reach(self.steps(piece), budget)?;
        Ok(count.finish())
    }
}

fn plain_sweep(piece: &Piece) -> (SweepGraph, Program) {
    let mut graph = SweepGraph::new(&Shape::full(piece.board));
    for edge in &piece.fixed_edges {
        graph.add_vertex(edge.map(|end| piece.board.index(end)));
    }
    let program = Program::whole(&graph);
    (graph, program)
}

fn strip(piece: &Piece) -> StripQuestion {
    StripQuestion {
        width: piece.board.cols(),
        lengths: piece.board.rows()..=piece.board.rows(),
        closed: true,
        piece: knights_board::Piece::KNIGHT,
    }
}

struct ByTransfer<'a> {
    matrix: Arc<TransferMatrix>,
    product: Product<'a, RoundedDown>,
    cache: &'a Cache,
}

impl Resumable for ByTransfer<'_> {
    fn reach(&mut self, steps: u32, budget: &Budget) -> Result<(), Halt> {
        self.product.reach(steps, budget)
    }

    fn save(&mut self) {
        self.product.save();
    }
}

impl PieceCount for ByTransfer<'_> {
    fn finish(&self) -> BigUint {
        self.matrix.remove(self.cache);
        let (cycles, halvings) = self.product.finish();
        cycles.sum::<BigUint>() << halvings
    }
}
