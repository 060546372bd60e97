//! A board cut into two halves that share its middle rows.
//!
//! They share as many rows as the piece can move, which is two for a knight, so every move belongs
//! to one half. A tour gives each shared vertex 0, 1 or 2 edges from the top half and the rest from
//! the bottom. That *pattern* of degrees splits the tours into disjoint sets, as in McKay's count
//! of 8×8.

use knights_board::{Square, Symmetry};

use super::{colours::require_ends_of_both_colours, part::part_edges};
use crate::{
    Question,
    frontier::{Program, SweepGraph, Vertex},
};

/// The shared vertices from which a single pattern may take minutes.
const LARGE_PATTERN: usize = 18;

/// The two halves' sweeps. Both settle the shared vertices in the same order, into the same slots.
#[derive(Debug)]
pub(super) struct Halves {
    pub halves: [Half; 2],
    /// The shared vertices, in that order.
    pub shared: Vec<Vertex>,
    /// Where a symmetry is used, the first shared vertices are this many columns of two squares.
    pub columns: usize,
    /// If turning the board upside down exchanges the halves: each slot in use where the top trunk
    /// ends, and its image's slot in the bottom half.
    pub flip: Option<Vec<(u8, u8)>>,
    /// Whether reflecting the board from left to right keeps each half.
    pub mirrored: bool,
    /// The edges that [parts of a pattern](super::part) decide, in order. Each has its lesser end first.
    pub edges: Vec<(Vertex, Vertex)>,
    /// Whether a single pattern may take minutes.
    pub has_large_patterns: bool,
}

#[derive(Debug)]
pub(super) struct Half {
    pub program: Program,
    /// How many steps come before any that depends on the pattern.
    pub trunk: usize,
}

impl Halves {
    /// With `mirror`, the cut respects a left–right symmetry if it can.
    pub fn new(question: &Question, mirror: bool) -> Self {
        let question = question.upright();
        let (graph, board) = (question.graph(), question.board());
        let reach = question.piece().reach();
        let mut rows = Rows {
            graph: &graph,
            middle: (board.rows() + 1).saturating_sub(reach) / 2,
            reach,
            width: board.cols(),
            mirrored: false,
        };
        let mut shared: Vec<_> = graph.vertices().to_vec();
        shared.retain(|&vertex| rows.half(vertex).is_none());
        shared.sort_by_key(|&vertex| graph.square(vertex).map_or(u32::MAX, |square| square.col));

        let squares = Vec::from_iter(shared.iter().filter_map(|&vertex| graph.square(vertex)));
        let mut columns = squares.chunk_by(|a, b| a.col == b.col);
        let paired = question.piece().is_knight() && columns.all(|column| column.len() == 2);
        let has = |it| paired && question.image(it) == question && question.ends().is_empty();
        rows.mirrored = mirror && board.cols() % 2 == 0 && has(Symmetry::FlipLeftRight);

        let depths = [
            rows.middle,
            board.rows().saturating_sub(rows.middle + reach),
        ];
        let mut halves = [0, 1].map(|half| rows.sweep(half, depths[half], &shared));
        let [light, dark] = question.shape().colours();
        let has_free_ends = !question.is_closed() && question.ends().is_empty();
        if has_free_ends && light == dark && question.piece().changes_colour() {
            for half in &mut halves {
                require_ends_of_both_colours(&mut half.program, &graph);
            }
        }
        let flip = Symmetry::FlipTopBottom;
        Self {
            columns: squares.len() / 2,
            flip: (board.rows() % 2 == 0 && has(flip))
                .then(|| trunk_slots(&halves, |vertex| graph.image(flip, vertex))),
            mirrored: rows.mirrored,
            edges: part_edges(&halves, |a, b| rows.remoteness(a, b)),
            has_large_patterns: shared.len() >= LARGE_PATTERN,
            halves,
            shared,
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

/// Where the vertices lie. The `reach` rows from `middle` are shared, as are the extra vertices.
struct Rows<'a> {
    graph: &'a SweepGraph,
    middle: u32,
    reach: u32,
    width: u32,
    mirrored: bool,
}

impl Rows<'_> {
    /// 0 above the middle of the board and 1 below it.
    fn side(&self, square: Square) -> usize {
        usize::from(2 * square.row >= 2 * self.middle + self.reach)
    }

    /// The distance from the nearest shared row.
    fn depth(&self, square: Square) -> u32 {
        let last = self.middle + self.reach - 1;
        square.row.abs_diff(square.row.clamp(self.middle, last))
    }

    /// The half that a vertex belongs to, unless it is shared.
    fn half(&self, vertex: Vertex) -> Option<usize> {
        let square = self.graph.square(vertex)?;
        (self.depth(square) > 0).then(|| self.side(square))
    }

    /// Twice the distance from the line between the left and the right of the board.
    fn outwardness(&self, square: Square) -> u32 {
        (2 * square.col + 1).abs_diff(self.width)
    }

    /// The half that an edge belongs to. One between shared squares goes with its left end, so that
    /// turning the board upside down takes it to the other half. For a mirror to keep it in its
    /// half as well, it goes with its outer end instead.
    fn owner(&self, a: Vertex, b: Vertex) -> usize {
        self.half(a).or(self.half(b)).unwrap_or_else(|| {
            let squares = [a, b].into_iter().filter_map(|end| self.graph.square(end));
            let end = match self.mirrored {
                true => squares.max_by_key(|&square| self.outwardness(square)),
                false => squares.min_by_key(|square| square.col),
            };
            end.map_or(0, |square| self.side(square))
        })
    }

    /// How many of a half's `depth` rows to sweep from left to right. A deep half takes all but its
    /// last in reading order, since a sideways sweep would have the longer frontier.
    fn band(&self, depth: u32) -> u32 {
        match self.reach {
            1 => 0,
            _ if depth <= self.width.saturating_sub(4).max(3) => depth,
            _ => 1,
        }
    }

    /// The sweep of a half with `depth` rows of its own: a trunk of whole rows, and then the rest
    /// from left to right.
    fn sweep(&self, half: usize, depth: u32, shared: &[Vertex]) -> Half {
        let mut order: Vec<_> = self.graph.vertices().to_vec();
        order.retain(|&vertex| self.half(vertex) == Some(half));
        order.extend(shared);
        let in_trunk = |square| self.depth(square) > self.band(depth);
        order.sort_by_key(|&vertex| {
            let Some(square) = self.graph.square(vertex) else {
                return (i64::MAX, 0, 0);
            };
            let (depth, col) = (i64::from(self.depth(square)), i64::from(square.col));
            match in_trunk(square) {
                true => (i64::MIN, -depth, col),
                false => (col - lead(depth, shared.len()), -depth, col),
            }
        });
        let squares = order.iter().filter_map(|&vertex| self.graph.square(vertex));
        Half {
            trunk: squares.filter(|&square| in_trunk(square)).count(),
            program: Program::new(self.graph, &order, shared, |a, b| self.owner(a, b) == half),
        }
    }

    /// How far a move is from the line between left and right, and then from the shared rows. Deciding
    /// the nearest cuts each half in two.
    fn remoteness(&self, a: Vertex, b: Vertex) -> Option<(u32, u32)> {
        let (a, b) = (self.graph.square(a)?, self.graph.square(b)?);
        let outwardness = (a.col + b.col + 1).abs_diff(self.width);
        Some((outwardness, self.depth(a) + self.depth(b)))
    }
}

/// How many columns a row at `depth` runs ahead of the `shared` vertices, for the least work that
/// was measured. A lead enlarges the early layers, which many patterns share, and shrinks the late
/// ones. Large patterns are counted a few at a time, so they gain nothing from it.
fn lead(depth: i64, shared: usize) -> i64 {
    match shared {
        ..16 => depth,
        16..LARGE_PATTERN => (2 * depth - 3).max(0),
        _ => 0,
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

#[cfg(test)]
mod tests {
    use knights_board::{Board, Shape};

    use super::*;
    use crate::frontier::Degrees;

    #[test]
    fn the_widest_boards_of_a_knight_have_slots_enough() {
        for (width, length) in (13..=15).flat_map(|width| (width..34).map(move |it| (width, it))) {
            let shape = Shape::full(Board::new(width, length));
            let question = Question::between(shape, Some(Square::new(0, 0)), None).unwrap();
            assert!(Halves::new(&question, true).slots() <= Degrees::SLOTS);
        }
    }
}
