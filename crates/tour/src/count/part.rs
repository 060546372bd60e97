//! Parts of one pattern, for when it is too large for a run or for the memory.
//!
//! A part takes or leaves each of the first few of some edges. Parts repeat much of each other's
//! work, so a pattern is cut no finer than it must be.

use super::{
    Position,
    cut::{Half, Halves},
};
use crate::frontier::Vertex;

/// How many edges a part can decide.
pub(super) const EDGES: u32 = Position::BITS;

/// The edges for parts to decide: those after the trunks that have the least `rank`, lesser end first.
pub(super) fn part_edges<Rank: Ord>(
    halves: &[Half; 2],
    rank: impl Fn(Vertex, Vertex) -> Option<Rank>,
) -> Vec<(Vertex, Vertex)> {
    let steps = halves.iter().flat_map(|it| &it.program.steps[it.trunk..]);
    let edges = steps.flat_map(|it| it.links.iter().map(|link| (it.vertex, link.vertex)));
    let ranked = |(a, b): (Vertex, Vertex)| Some((rank(a, b)?, (a.min(b), a.max(b))));
    let mut ranked = Vec::from_iter(edges.filter_map(ranked));
    ranked.sort_unstable();
    // Its ends do not tell one of a folded board's double edges from the other.
    let single = ranked.chunk_by(|a, b| a == b).filter(|it| it.len() == 1);
    single.take(EDGES as usize).map(|it| it[0].1).collect()
}

/// The tours of a pattern whose first `edges` edges are taken as the leading bits of `start` say.
#[derive(Clone, Copy, Default)]
pub(super) struct PatternPart {
    start: Position,
    edges: u32,
}

impl PatternPart {
    /// The largest part from `start` that decides at least `edges` of those that `cut` has.
    pub fn at(cut: &Halves, start: Position, edges: u32) -> Self {
        let edges = edges.min(cut.edges.len() as u32);
        let edges = edges.max(EDGES - start.trailing_zeros());
        Self { start, edges }
    }

    /// How many edges it decides.
    pub fn edges(self) -> u32 {
        self.edges
    }

    /// Where the next part starts, or 0 after the last.
    pub fn end(self) -> Position {
        let len = Position::from(1u8).unbounded_shl(EDGES - self.edges);
        self.start.wrapping_add(len)
    }

    /// Whether its tours take the edge from `a` to `b`, if it decides that.
    pub fn takes(self, cut: &Halves, a: Vertex, b: Vertex) -> Option<bool> {
        let mut decided = cut.edges.iter().take(self.edges as usize);
        let place = decided.position(|&edge| edge == (a.min(b), a.max(b)))?;
        Some(self.start << place >> (EDGES - 1) == 1)
    }
}
