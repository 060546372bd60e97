//! The cut for the tours that a half turn maps to themselves.
//!
//! Such a tour is a cycle of the [folded](crate::frontier::SweepGraph::fold) board with an odd number
//! of crossed edges. Folding leaves two quadrants, which share the squares of the two middle rows and
//! the two middle columns. They share the parity too, last of all. As at any shared vertex, their
//! degrees there add up to 2, so one of them is odd and the other even.

use knights_board::Symmetry;

use super::{
    cut::{Half, Halves},
    part::part_edges,
};
use crate::{
    Question,
    frontier::{Program, Vertex},
};

/// The limit on the sum of the sides, which leaves slots enough.
const MAX_SIDES: u32 = 32;

/// The shared vertices from which a single pattern may take minutes.
const LARGE_PATTERN: usize = 22;

/// Twice the way from the centre of the board, across and down. Each is odd for a square.
type Offset = [i64; 2];

impl Halves {
    /// The cut, for the questions that [`Counter::half_turn`](super::Counter::half_turn) takes.
    pub fn quadrants(question: &Question) -> Option<Self> {
        let question = question.upright();
        let (board, symmetries) = (question.board(), question.symmetries());
        let sides = [board.cols(), board.rows()];
        let is_even = sides.iter().all(|side| side % 2 == 0);
        // Four squares fold into two, whose cycle no step would take.
        let is_fit =
            is_even && sides.iter().sum::<u32>() <= MAX_SIDES && question.shape().area() > 4;
        let is_knights = question.is_closed() && question.piece().is_knight();
        if !is_fit || !is_knights || !symmetries.contains(&Symmetry::HalfTurn) {
            return None;
        }
        let mut graph = question.graph();
        let mut order = graph.vertices()[..graph.vertices().len() / 2].to_vec();
        let parity = graph.fold();
        let offset = |vertex: Vertex| -> Offset {
            let square = board.square(vertex);
            [(square.col, sides[0]), (square.row, sides[1])]
                .map(|(at, side)| i64::from(2 * at + 1) - i64::from(side))
        };
        order.sort_by_key(|&vertex| sweep_key(offset(vertex)));
        let among = |keep: &dyn Fn(Offset) -> bool| {
            let squares = order.iter().copied().filter(|&it| keep(offset(it)));
            Vec::from_iter(squares.chain([parity]))
        };
        let shared = among(&is_shared);
        let half = |half| {
            let order = among(&|it| is_shared(it) || quadrant(it) == half);
            let owns = |a, b| owner(offset(a), offset(b)) == half;
            let program = Program::new(&graph, &order, &shared, owns);
            Half { program, trunk: 0 }
        };
        let halves = [0, 1].map(half);
        // Deciding the moves along its diagonal cuts a quadrant in two.
        let off_diagonal = |vertex| offset(vertex)[0].abs().abs_diff(offset(vertex)[1].abs());
        // A reflection in a middle line exchanges the quadrants, and one in a diagonal keeps them
        // and reverses the order of the shared pairs.
        let flips = symmetries.contains(&Symmetry::FlipLeftRight);
        Some(Self {
            columns: shared.len() / 2,
            flip: flips.then(Vec::new),
            mirrored: flips && symmetries.contains(&Symmetry::Transpose),
            edges: part_edges(&halves, |a, b| Some(off_diagonal(a) + off_diagonal(b))),
            has_large_patterns: shared.len() >= LARGE_PATTERN,
            halves,
            shared,
        })
    }
}

fn is_shared([x, y]: Offset) -> bool {
    x.abs() == 1 || y.abs() == 1
}

fn quadrant([x, y]: Offset) -> usize {
    usize::from(x * y < 0)
}

/// A move goes with its midpoint or, if that is on a middle line, with its outer end.
fn owner(a: Offset, b: Offset) -> usize {
    match [a[0] + b[0], a[1] + b[1]] {
        [0, _] | [_, 0] => quadrant(std::cmp::max_by_key(a, b, |it| it[0].abs() + it[1].abs())),
        midpoint => quadrant(midpoint),
    }
}

/// The sweep takes the rows from the outermost, and the shared one from its centre. The shared squares
/// come in pairs, each a square of quadrant 0 and its mirror image.
fn sweep_key(offset: Offset) -> (i64, i64, usize) {
    let [x, y] = offset.map(i64::abs);
    (-y, if y == 1 { x } else { -x }, quadrant(offset))
}
