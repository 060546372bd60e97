//! The one value that says what is asked. The service knows a problem only through these methods,
//! so a new rule or surface changes nothing there.

use std::{fmt, str::FromStr};

use serde_json::json;

use crate::{Board, CoverProblem, ParseError, Rule, Shape, Symmetry};

/// A [`Problem`] as text, on its canonical board. Databases hold these, so a key never changes.
pub type ProblemKey = String;

/// What a solution must be.
///
/// ```
/// let problem: knights_board::Problem = "cover 8x6 torus total".parse()?;
/// assert_eq!(problem.key(), "cover 6x8 torus total");
/// assert_eq!(problem.family().key(), "cover 6x8 torus");
/// # Ok::<(), knights_board::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A cover, the smaller the better.
    Covers(CoverProblem),
    /// A tour.
    Tours {
        /// The squares to visit.
        shape: Shape,
        /// Whether it is a cycle.
        closed: bool,
    },
    /// The infinite board. It has bounds, but no solution that could be stored.
    Infinite,
}

impl Problem {
    /// The tours of a board, open or closed.
    pub fn tours(board: Board) -> Self {
        let (shape, closed) = (Shape::full(board), false);
        Self::Tours { shape, closed }
    }

    /// The board. The infinite one is filed under its repeating unit, a single square.
    pub const fn board(&self) -> Board {
        match self {
            Self::Covers(problem) => problem.board,
            Self::Tours { shape, .. } => shape.board(),
            Self::Infinite => Board::new(1, 1),
        }
    }

    /// Whether a smaller solution is a better one.
    pub const fn minimises(&self) -> bool {
        matches!(self, Self::Covers(_))
    }

    /// Its name in the store and on the wire, which its transpose shares.
    pub fn key(&self) -> ProblemKey {
        match *self {
            Self::Covers(problem) => Self::Covers(problem.canonical()).to_string(),
            _ if self.board() == self.board().canonical() => self.to_string(),
            Self::Tours { ref shape, closed } => {
                let shape = shape.image(Symmetry::Transpose);
                Self::Tours { shape, closed }.to_string()
            }
            Self::Infinite => self.to_string(),
        }
    }

    /// The name that it shares with all other sizes of its board: its key, with `*` for the size.
    pub fn series(&self) -> String {
        let size = self.board().canonical().to_string();
        self.key().replacen(&size, "*", 1)
    }

    /// The widest problem of its sort, under whose key its solutions are stored.
    pub fn family(&self) -> Self {
        match *self {
            Self::Covers(problem) => Self::Covers(CoverProblem {
                rule: Rule::Plain,
                ..problem
            }),
            Self::Tours { .. } => Self::tours(self.board()),
            Self::Infinite => Self::Infinite,
        }
    }

    /// The problems whose lower bounds hold for this one, since its solutions solve them.
    pub fn bounded_by(&self) -> Vec<ProblemKey> {
        let mut keys = vec![self.key(), self.family().key()];
        keys.dedup();
        keys
    }

    /// The one board on which its bounds hold, or `None` if they reach every board.
    pub const fn bounded_board(&self) -> Option<Board> {
        match self {
            Self::Covers(_) | Self::Tours { .. } => Some(self.board()),
            Self::Infinite => None,
        }
    }

    /// What the solutions of its family are called.
    pub const fn solutions_name(&self) -> &'static str {
        match self {
            Self::Covers(CoverProblem { torus: true, .. }) => "torus covers",
            Self::Covers(_) | Self::Infinite => "covers",
            Self::Tours { .. } => "tours",
        }
    }

    /// What the SQL views show of it, as JSON. They leave out a problem with no `family`.
    pub fn labels(&self) -> String {
        let board = self.board().canonical();
        let (rows, cols) = (board.rows(), board.cols());
        match self {
            Self::Covers(CoverProblem { rule, torus, .. }) => json!({
                "family": if *torus { "torus" } else { "cover" }, "rows": rows, "cols": cols,
                "rule": rule, "torus": torus, "bounded_by": self.bounded_by(),
            }),
            Self::Tours { .. } => json!({ "family": "tour", "rows": rows, "cols": cols }),
            Self::Infinite => json!({}),
        }
        .to_string()
    }
}

/// The words of a key, with the board as it is.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Covers(problem) => write!(f, "cover {problem}"),
            Self::Infinite => f.write_str("infinite"),
            Self::Tours { shape, closed } => {
                let board = shape.board();
                write!(f, "tour {board}{}", if *closed { " closed" } else { "" })?;
                let mut holes = shape.holes().iter();
                holes.try_for_each(|&hole| write!(f, " -{}", board.name(hole)))
            }
        }
    }
}

impl FromStr for Problem {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut words = text.split(' ').peekable();
        let (sort, board) = (words.next(), words.next().unwrap_or_default().parse()?);
        match sort {
            Some("cover") => {
                let torus = words.next_if_eq(&"torus").is_some();
                let rule = words.next().map_or(Ok(Rule::Plain), str::parse)?;
                words
                    .next()
                    .is_none()
                    .then_some(Self::Covers(CoverProblem { board, rule, torus }))
            }
            Some("tour") => {
                let closed = words.next_if_eq(&"closed").is_some();
                let hole = |word: &str| board.parse_square(word.strip_prefix('-')?).ok();
                let holes: Option<Vec<_>> = words.map(hole).collect();
                holes.map(|holes| Self::Tours {
                    shape: Shape::new(board, holes),
                    closed,
                })
            }
            _ => None,
        }
        .ok_or_else(|| ParseError(format!("this release knows no problem {text:?}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_read_back_and_are_shared_by_transposes() {
        for (text, key) in [
            ("cover 8x8", "cover 8x8"),
            ("cover 9x4 independent", "cover 4x9 independent"),
            ("cover 4x9 torus total", "cover 4x9 torus total"),
            ("tour 6x5", "tour 5x6"),
            ("tour 4x3 closed -a4 -a1", "tour 3x4 closed -a3 -d3"),
        ] {
            let problem: Problem = text.parse().unwrap();
            assert_eq!(
                (problem.to_string(), problem.key()),
                (text.into(), key.into())
            );
        }
        for text in [
            "",
            "cover",
            "cover 8 camel",
            "cover 8 total torus",
            "tour 8 a1",
            "walk 8",
        ] {
            assert!(text.parse::<Problem>().is_err(), "{text}");
        }
    }
}
