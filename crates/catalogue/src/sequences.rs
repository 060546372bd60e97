//! Published sequences, to set beside our own terms. No search ever reads them.

use std::sync::LazyLock;

use knights_board::Board;

use crate::{Comparison, Numbering, Subject};

/// A published sequence.
#[derive(Debug)]
pub struct Sequence {
    /// Where it is published, such as `OEIS A006076`.
    pub source: &'static str,
    /// Which board each term is for.
    pub numbering: Numbering,
    /// The index of its first term.
    pub first: u32,
    /// That of its last, unless a formula gives every term.
    last: Option<u32>,
    subject: Subject,
    /// As many of its first terms as we have a copy of.
    terms: Vec<&'static str>,
}

/// What is published for one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublishedTerm {
    /// The term, if we have a copy of it.
    pub value: Option<&'static str>,
    /// Where.
    pub source: &'static str,
}

static SEQUENCES: LazyLock<Vec<Sequence>> = LazyLock::new(|| {
    let lines = include_str!("../data/sequences.tsv").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|row| Sequence::read(row).expect("the table is well formed"))
        .collect()
});

impl Subject {
    fn sequences(self) -> impl Iterator<Item = &'static Sequence> {
        SEQUENCES.iter().filter(move |it| it.subject == self)
    }

    /// Its sequence over the boards with these rows, or over the square ones.
    pub fn sequence(self, rows: Option<u32>) -> Option<&'static Sequence> {
        self.sequences().find(|it| it.numbering.rows == rows)
    }

    /// The published term for a board, which may lie either way round unless that matters.
    pub fn published(self, board: Board) -> Option<PublishedTerm> {
        let terms = self
            .places(board)
            .filter_map(|(sequence, n)| sequence.term(n));
        terms.min_by_key(|term| term.value.is_none())
    }

    /// How an exact `figure` for a board stands to the literature, if we can tell.
    pub fn compare(self, board: Board, figure: &str) -> Option<Comparison> {
        match self.published(board).map(|term| term.value) {
            Some(Some(value)) if value == figure => Some(Comparison::Agrees),
            Some(Some(_)) => Some(Comparison::Differs),
            Some(None) => Some(Comparison::Uncompared),
            // Theorems say which boards have no solution, so sequences leave those out.
            None if figure == "0" => None,
            None if self.places(board).next().is_some() => Some(Comparison::Extends),
            None if self.is_unsurveyed(board) => None,
            None => Some(Comparison::Unlisted),
        }
    }

    fn places(self, board: Board) -> impl Iterator<Item = (&'static Sequence, u32)> {
        self.sequences().filter_map(move |sequence| {
            let n = |board| sequence.numbering.n(board).filter(|&n| n >= sequence.first);
            Some((sequence, self.ways_round(board).find_map(n)?))
        })
    }
}

impl Sequence {
    fn read(row: &'static str) -> Option<Self> {
        let fields = Vec::from_iter(row.split('\t'));
        let &[
            source,
            subject,
            rows,
            step,
            shift,
            first,
            last,
            terms,
            _credit,
        ] = &fields[..]
        else {
            return None;
        };
        Some(Self {
            source,
            subject: Subject::read(subject)?,
            numbering: Numbering {
                rows: rows.parse().ok(),
                step: step.parse().ok()?,
                shift: shift.parse().ok()?,
            },
            first: first.parse().ok()?,
            last: last.parse().ok(),
            terms: terms.split_terminator(',').collect(),
        })
    }

    fn term(&self, n: u32) -> Option<PublishedTerm> {
        let value = self.terms.get((n - self.first) as usize).copied();
        let source = self.source;
        (self.last.is_none_or(|last| n <= last)).then_some(PublishedTerm { value, source })
    }
}

#[cfg(test)]
mod tests {
    use knights_board::Piece;

    use super::*;
    use crate::Quantity;

    #[test]
    fn sequences_that_share_a_board_agree_on_it() {
        let mut shared = 0;
        for sequence in SEQUENCES.iter() {
            let subject = sequence.subject;
            for (n, &term) in (sequence.first..).zip(&sequence.terms) {
                assert!(
                    sequence.term(n).is_some(),
                    "{} ends before a({n})",
                    sequence.source
                );
                let cols = sequence.numbering.cols(n);
                let board = Board::new(sequence.numbering.rows.unwrap_or(cols), cols);
                for (other, n) in subject
                    .places(board)
                    .filter(|it| it.0.source != sequence.source)
                {
                    let Some(value) = other.term(n).and_then(|it| it.value) else {
                        continue;
                    };
                    assert_eq!(
                        value, term,
                        "{board} in {} and {}",
                        sequence.source, other.source
                    );
                    shared += 1;
                }
            }
        }
        assert!(shared > 40, "{shared}");
    }

    #[test]
    fn a_term_is_new_only_past_the_last_published_one() {
        let closed = Subject::tours(Quantity::Tours, Piece::KNIGHT, true);
        for (rows, cols, figure, comparison) in [
            (7, 6, "1067638", Some(Comparison::Agrees)),
            (6, 7, "1067639", Some(Comparison::Differs)),
            (32, 8, "1", Some(Comparison::Uncompared)),
            (8, 33, "1", Some(Comparison::Extends)),
            (3, 5000, "1", Some(Comparison::Uncompared)),
            (9, 10, "1", Some(Comparison::Unlisted)),
            (9, 9, "0", None),
        ] {
            assert_eq!(
                closed.compare(Board::new(rows, cols), figure),
                comparison,
                "{rows}x{cols}"
            );
        }
    }
}
