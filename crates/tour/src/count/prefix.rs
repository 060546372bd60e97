//! Patterns, laid out on a line.
//!
//! A prefix owns an interval, and gives a quarter, a half and a quarter of it to degrees 0, 1 and 2.
//! A pattern's *position* is where its interval starts.

use std::ops::Range;

use super::{POSITIONS, Position, cut::Halves};

/// The patterns that begin with some degrees.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub depth: usize,
    start: Position,
    len: Position,
    /// The slots of the shared vertices with one edge from each half.
    pub ends: u64,
    /// The top half's degree at the latest shared vertex.
    degree: u8,
    /// How often its tours count: twice if they stand for their mirror images too, and not at all
    /// if those stand for them.
    pub copies: u8,
}

impl Prefix {
    /// The prefix of `depth` degrees that owns `position`, and those degrees.
    pub fn around(cut: &Halves, position: Position, depth: usize) -> (Self, Vec<u8>) {
        let mut prefix = Self {
            depth: 0,
            start: 0,
            len: POSITIONS.end,
            ends: 0,
            degree: 0,
            copies: 1,
        };
        let mut degrees = Vec::new();
        while prefix.depth < depth && prefix.copies > 0 {
            let quarter = (position - prefix.start) / (prefix.len / 4);
            prefix = prefix.child(cut, [0, 1, 1, 2][quarter as usize]);
            degrees.push(prefix.degree);
        }
        (prefix, degrees)
    }

    /// The patterns in which the top half gives the next shared vertex `degree` edges.
    pub fn child(self, cut: &Halves, degree: u8) -> Self {
        let (offset, quarters) = [(0, 1), (1, 2), (3, 1)][usize::from(degree)];
        // The mirror turns a column's degrees (a, b) into (2 - b, 2 - a). So in the first column
        // where a + b is not 2, it exchanges the tours with a + b < 2 and those with a + b > 2.
        let paired = cut.mirror.as_ref().map_or(0, |mirror| 2 * mirror.pairs);
        let decides = self.copies == 1 && self.depth < paired && self.depth % 2 == 1;
        Self {
            depth: self.depth + 1,
            start: self.start + self.len / 4 * offset,
            len: self.len / 4 * quarters,
            ends: self.ends | u64::from(degree == 1) << self.depth,
            degree,
            copies: match decides {
                true => [2, 2, 1, 0, 0][usize::from(self.degree + degree)],
                false => self.copies,
            },
        }
    }

    pub fn end(self) -> Position {
        self.start + self.len
    }

    /// Whether any of its tours may count towards `positions`.
    pub fn is_counted_in(self, cut: &Halves, positions: &Range<Position>) -> bool {
        let is_pattern = self.depth == cut.shared.len();
        let last = if is_pattern {
            self.start
        } else {
            self.end() - 1
        };
        self.copies > 0 && self.start < positions.end && positions.start <= last
    }
}
