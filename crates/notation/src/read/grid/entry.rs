//! A cell of a tour's matrix.

use crate::read::grid::{row::number, signs::shows_a_square};

/// What a cell of the matrix says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Visit(u32),
    /// The word for the first visit, in place of its number.
    Start,
    /// The word for the last.
    End,
    /// A mark such as `#`.
    Hole,
    /// Nothing, which is a hole only if the user says so.
    Blank,
    /// `-1` or a sign such as `.`, which programs leave on the squares that they never reached.
    Unreached,
}

impl Entry {
    pub fn new(word: &str) -> Self {
        let marked = || {
            let rest = word.strip_suffix(['-', '*'])?;
            number(rest.strip_prefix(['-', '*']).unwrap_or(rest))
        };
        let is = |words: [&str; 2]| words.iter().any(|other| word.eq_ignore_ascii_case(other));
        match number(word).or_else(marked) {
            Some(visit) => Self::Visit(visit),
            None if word.is_empty() => Self::Blank,
            None if is(["start", "s"]) => Self::Start,
            None if is(["end", "e"]) => Self::End,
            None if word == "-1" || shows_a_square(word) => Self::Unreached,
            None => Self::Hole,
        }
    }
}

/// Whether a word marks the first or the last visit, as `start`, `end` and `*64*` do.
pub fn is_end_mark(word: &str) -> bool {
    matches!(
        Entry::new(word),
        Entry::Visit(_) | Entry::Start | Entry::End
    )
}
