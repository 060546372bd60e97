//! A board cut into two halves that share its two middle rows.
//!
//! A knight cannot jump two rows, so every move belongs to one half. A tour gives each shared
//! vertex 0, 1 or 2 edges from the top half and the rest from the bottom. That *pattern* of degrees
//! splits the tours into disjoint sets, as in McKay's count of 8×8.

use knights_board::{Square, Symmetry};

use crate::{
    Question,
    frontier::{Program, SweepGraph, Vertex},
};

/// The two halves' sweeps. Both settle the shared vertices in the same order, into the same slots.
#[derive(Debug)]
pub(super) struct Halves {
    pub halves: [Half; 2],
    /// The shared vertices, in that order.
    pub shared: Vec<Vertex>,
    /// Present if turning the board upside down exchanges the halves.
    pub mirror: Option<Mirror>,
}

#[derive(Debug)]
pub(super) struct Half {
    pub program: Program,
    /// How many steps come before any that depends on the pattern.
    pub trunk: usize,
}

#[derive(Debug)]
pub(super) struct Mirror {
    /// The first `2 * pairs` shared vertices are pairs of squares, each the other's image.
    pub pairs: usize,
    /// Each slot in use where the top trunk ends, and its image's slot in the bottom half.
    pub slots: Vec<(u8, u8)>,
}

/// The most rows that a half of a board this wide sweeps from left to right. A deeper half takes
/// all but its last row in reading order, since a sideways sweep would have the longer frontier.
fn deepest_band(width: u32) -> u32 {
    width.saturating_sub(4).max(3)
}

impl Halves {
    pub fn new(question: &Question) -> Self {
        let question = question.upright();
        let (graph, board) = (question.graph(), question.board());
        let middle = board.rows().div_ceil(2).saturating_sub(1);
        let rows = Rows {
            graph: &graph,
            middle,
            deepest_band: deepest_band(board.cols()),
        };
        let mut shared: Vec<_> = graph.vertices().to_vec();
        shared.retain(|&vertex| rows.half(vertex).is_none());
        shared.sort_by_key(|&vertex| graph.square(vertex).map_or(u32::MAX, |square| square.col));

        let depths = [middle, board.rows().saturating_sub(middle + 2)];
        let halves = [0, 1].map(|half| rows.sweep(half, depths[half], &shared));
        let flip = Symmetry::FlipTopBottom;
        let mirrored =
            board.rows() % 2 == 0 && question.image(flip) == question && question.ends().is_empty();
        let mirror = mirrored.then(|| Mirror {
            pairs: shared
                .iter()
                .filter_map(|&vertex| graph.square(vertex))
                .count()
                / 2,
            slots: trunk_slots(&halves, |vertex| graph.image(flip, vertex)),
        });
        Self {
            halves,
            shared,
            mirror,
        }
    }

    /// How many slots a state needs.
    pub fn slots(&self) -> usize {
        self.halves[0]
            .program
            .slots
            .max(self.halves[1].program.slots)
    }
}

/// Where the vertices lie. Rows `middle` and `middle + 1` are shared, as are the extra vertices.
struct Rows<'a> {
    graph: &'a SweepGraph,
    middle: u32,
    deepest_band: u32,
}

impl Rows<'_> {
    /// 0 above the middle of the board and 1 below it.
    fn side(&self, square: Square) -> usize {
        usize::from(square.row > self.middle)
    }

    /// The distance from the nearer shared row.
    fn depth(&self, square: Square) -> u32 {
        square.row.abs_diff(self.middle + self.side(square) as u32)
    }

    /// The half that a vertex belongs to, unless it is shared.
    fn half(&self, vertex: Vertex) -> Option<usize> {
        let square = self.graph.square(vertex)?;
        (self.depth(square) > 0).then(|| self.side(square))
    }

    /// The half that an edge belongs to. One between shared squares goes with its left end, so that
    /// turning the board upside down takes it to the other half.
    fn owner(&self, a: Vertex, b: Vertex) -> usize {
        self.half(a).or(self.half(b)).unwrap_or_else(|| {
            let squares = [a, b].into_iter().filter_map(|end| self.graph.square(end));
            let left = squares.min_by_key(|square| square.col);
            left.map_or(0, |square| self.side(square))
        })
    }

    /// The sweep of a half with `depth` rows of its own: a trunk of whole rows, and then the rest
    /// from left to right.
    fn sweep(&self, half: usize, depth: u32, shared: &[Vertex]) -> Half {
        let band = if depth <= self.deepest_band { depth } else { 1 };
        let mut order: Vec<_> = self.graph.vertices().to_vec();
        order.retain(|&vertex| self.half(vertex) == Some(half));
        order.extend(shared);
        let in_trunk = |square| self.depth(square) > band;
        order.sort_by_key(|&vertex| {
            let Some(square) = self.graph.square(vertex) else {
                return (i64::MAX, 0);
            };
            let (depth, col) = (i64::from(self.depth(square)), i64::from(square.col));
            // The slant settles a shared square once few of its edges are left to choose.
            if in_trunk(square) {
                (-depth, col)
            } else {
                (0, col - depth)
            }
        });
        let squares = order.iter().filter_map(|&vertex| self.graph.square(vertex));
        Half {
            trunk: squares.filter(|&square| in_trunk(square)).count(),
            program: Program::new(self.graph, &order, shared, |a, b| self.owner(a, b) == half),
        }
    }
}

fn trunk_slots([top, bottom]: &[Half; 2], image: impl Fn(Vertex) -> Vertex) -> Vec<(u8, u8)> {
    let (trunk, rest) = top.program.steps.split_at(top.trunk);
    let met = |vertex| {
        trunk
            .iter()
            .rev()
            .flat_map(|step| &step.links)
            .any(|link| link.vertex == vertex)
    };
    let below = &bottom.program.steps[bottom.trunk..];
    rest.iter()
        .filter(|step| met(step.vertex))
        .filter_map(|step| {
            let twin = below
                .iter()
                .find(|twin| twin.vertex == image(step.vertex))?;
            Some((step.slot, twin.slot))
        })
        .collect()
}
