//! Stitching a long board's cover together from stretches of other covers of the same width.
//!
//! Whether a line across the board is covered depends only on it and the two lines on each side.
//! So wherever two covers agree on four lines in a row, one may carry on as the other. The covers
//! thus make a graph, whose nodes are runs of four lines, and the lightest path of the right length
//! is the best cover that they can be cut into. This finds patterns of any period.

use std::collections::{BTreeSet, HashMap};

use knights_board::{Board, Budget, Cover, Square, Symmetry};

/// No more covers are added to a graph with this many nodes, which bounds time and memory.
const ENOUGH_NODES: usize = 2000;

/// The widest board whose lines fit in a [`LineBits`].
const MAX_WIDTH: u32 = 62;

/// A bit for each knight on a line across the board, or one of the two marks for off the board.
type LineBits = u64;
const BEFORE: LineBits = 1 << 62;
const AFTER: LineBits = 1 << 63;

#[derive(Default)]
struct StitchGraph {
    nodes: HashMap<[LineBits; 4], u16>,
    /// From, to, and the line that the step adds.
    edges: BTreeSet<(u16, u16, LineBits)>,
}

impl StitchGraph {
    fn node(&mut self, lines: &[LineBits]) -> u16 {
        let next = self.nodes.len() as u16;
        let lines = lines.try_into().expect("a node is four lines");
        *self.nodes.entry(lines).or_insert(next)
    }

    /// Adds a cover that lies lengthwise from left to right.
    fn add(&mut self, cover: &Cover) {
        let mut lines = vec![BEFORE; 4];
        lines.resize(4 + cover.board().cols() as usize, 0);
        lines.extend([AFTER; 4]);
        for knight in cover.knights() {
            lines[4 + knight.col as usize] |= 1 << knight.row;
        }
        for five in lines.windows(5) {
            let edge = (self.node(&five[..4]), self.node(&five[1..]), five[4]);
            self.edges.insert(edge);
        }
    }

    /// The lines of the lightest cover of this length.
    fn lightest(&mut self, length: usize) -> Option<Vec<LineBits>> {
        let ends = [BEFORE, AFTER].map(|mark| usize::from(self.node(&[mark; 4])));
        let edges: Vec<_> = self.edges.iter().copied().collect();
        let mut knights = vec![UNREACHED; self.nodes.len()];
        knights[ends[0]] = 0;
        let mut arrivals = Vec::new();
        for _ in 0..length + 4 {
            let (mut next, mut by) = (vec![UNREACHED; knights.len()], vec![0; knights.len()]);
            for (edge, &(from, to, line)) in (0u16..).zip(&edges) {
                let total = knights[usize::from(from)] + line.count_ones();
                if total < next[usize::from(to)] {
                    (next[usize::from(to)], by[usize::from(to)]) = (total, edge);
                }
            }
            arrivals.push(by);
            knights = next;
        }
        if knights[ends[1]] == UNREACHED {
            return None;
        }
        let (mut lines, mut at) = (Vec::new(), ends[1]);
        for by in arrivals.iter().rev() {
            let (from, _, line) = edges[usize::from(by[at])];
            lines.push(line);
            at = from.into();
        }
        Some(lines.into_iter().skip(4).rev().collect())
    }
}

const UNREACHED: u32 = u32::MAX / 2;

/// The smallest cover of `board`, which has edges, that can be stitched from the first few `covers`
/// of its width and their reflections.
pub(super) fn stitch<'a>(
    covers: impl IntoIterator<Item = &'a Cover>,
    board: Board,
    budget: &Budget,
) -> Option<Cover> {
    let wide = board.canonical();
    if wide.rows() > MAX_WIDTH {
        return None;
    }
    let turn = if board == wide {
        Symmetry::Identity
    } else {
        Symmetry::Transpose
    };
    let mut graph = StitchGraph::default();
    let fits = |cover: &&Cover| turn.board(cover.board()).rows() == wide.rows();
    let images = covers.into_iter().filter(fits).flat_map(|cover| {
        let cover = cover.image(turn);
        Symmetry::ALL[..4]
            .iter()
            .map(move |&flip| cover.image(flip))
    });
    for image in images {
        graph.add(&image);
        budget.spend(image.board().cols().into());
        if graph.nodes.len() >= ENOUGH_NODES {
            break;
        }
    }
    budget.spend(graph.edges.len() as u64 * u64::from(wide.cols()) / 64);
    let lines = graph.lightest(wide.cols() as usize)?;
    let is_occupied = |square: &Square| lines[square.col as usize] >> square.row & 1 == 1;
    Some(Cover::new(wide, wide.squares().filter(is_occupied)).image(turn))
}

#[cfg(test)]
mod tests {
    use knights_board::{CoverProblem, Rule};

    use super::*;
    use crate::{Instance, local::LocalSearch};

    fn problem(rows: u32, cols: u32, rule: Rule) -> CoverProblem {
        CoverProblem {
            rule,
            ..CoverProblem::plain(Board::new(rows, cols))
        }
    }

    fn found(problem: CoverProblem, seed: u64) -> Cover {
        let mut search = LocalSearch::new(Instance::new(problem, None).unwrap(), seed);
        search.run(None, &Budget::unlimited()).unwrap()
    }

    #[test]
    fn a_stitched_cover_keeps_the_rule_and_is_no_larger_than_its_parts() {
        for rule in Rule::ALL {
            for problem in [problem(5, 40, rule), problem(33, 7, rule)] {
                let covers = [0, 1, 2].map(|seed| found(problem, seed));
                let cover = stitch(&covers, problem.board, &Budget::unlimited()).unwrap();
                assert!(problem.accepts(&cover), "{problem}");
                assert!(covers.iter().all(|part| cover.size() <= part.size()));
            }
        }
    }

    #[test]
    fn a_pattern_of_period_six_is_carried_on() {
        // Four knights cover 4×6, so 4×24 needs 16.
        let short = found(problem(4, 24, Rule::Plain), 0);
        let long = problem(4, 600, Rule::Plain);
        let cover = stitch([&short], long.board, &Budget::unlimited()).unwrap();
        assert!(long.accepts(&cover));
        assert_eq!((short.size(), cover.size()), (16, 400));
        assert_eq!(
            stitch([&short], Board::new(5, 600), &Budget::unlimited()),
            None
        );
    }
}
