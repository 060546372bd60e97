use std::{array, fmt, iter::Take};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::{Board, Move, ParseError, Square};

/// What a cover must do.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Self>)]
pub enum Rule {
    /// Every square is occupied or attacked.
    #[default]
    Plain,
    /// As `Plain`, and no knight attacks another.
    Independent,
    /// Every square is attacked, the occupied ones too.
    Total,
}

impl Rule {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Plain, Self::Independent, Self::Total];

    /// Whether a knight covers the square that it stands on.
    pub const fn covers_own_square(self) -> bool {
        !matches!(self, Self::Total)
    }

    /// The name that users type.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A board to cover, and under which rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CoverProblem {
    /// The board.
    pub board: Board,
    /// The rule.
    pub rule: Rule,
    /// Whether moves wrap round the edges.
    pub torus: bool,
}

impl CoverProblem {
    /// The longest side of a board that is searched for covers, or stored.
    pub const MAX_SIDE: u32 = 2000;

    /// The usual problem: the plain rule, with edges.
    pub const fn plain(board: Board) -> Self {
        Self {
            board,
            rule: Rule::Plain,
            torus: false,
        }
    }

    /// The same problem on [`Board::canonical`].
    pub const fn canonical(self) -> Self {
        Self {
            board: self.board.canonical(),
            ..self
        }
    }

    /// The squares that a knight on `square` attacks. On a torus, moves that coincide count once,
    /// and a knight never attacks itself.
    #[inline]
    pub fn attacks(self, square: Square) -> impl Iterator<Item = Square> + Clone {
        let inland = |at: u32, side: u32| at >= 2 && at + 2 < side;
        if inland(square.row, self.board.rows()) && inland(square.col, self.board.cols()) {
            return Move::ALL.map(|step| step.from(square)).into_iter().take(8);
        }
        self.attacks_near_edge(square)
    }

    fn attacks_near_edge(self, square: Square) -> Take<array::IntoIter<Square, 8>> {
        let Self { board, torus, .. } = self;
        let wrap = |at: u32, by: i32, side: u32| {
            (i64::from(at) + i64::from(by)).rem_euclid(side.into()) as u32
        };
        let mut targets = [square; 8];
        let mut count = 0;
        for step in Move::ALL {
            let (down, right) = step.offset();
            let target = match board.step(square, step) {
                Some(target) => target,
                None if torus => Square::new(
                    wrap(square.row, down, board.rows()),
                    wrap(square.col, right, board.cols()),
                ),
                None => continue,
            };
            if !torus || (target != square && !targets[..count].contains(&target)) {
                targets[count] = target;
                count += 1;
            }
        }
        targets.into_iter().take(count)
    }

    /// A square that no knight can cover, which makes the problem unsolvable. Any other problem
    /// has a cover.
    pub fn uncoverable(self) -> Option<Square> {
        let isolated = |&square: &Square| self.attacks(square).next().is_none();
        // Only a single line, or a board within 3×3, has such a square.
        (!self.rule.covers_own_square())
            .then(|| self.board.squares().take(9).find(isolated))
            .flatten()
    }
}

impl fmt::Display for CoverProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.board,
            if self.torus { " torus" } else { "" }
        )?;
        match self.rule {
            Rule::Plain => Ok(()),
            rule => write!(f, " {rule}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_isolated_square_leaves_a_rule_without_a_cover() {
        let total = |side, torus| CoverProblem {
            board: Board::new(side, side),
            rule: Rule::Total,
            torus,
        };
        assert_eq!(total(3, false).uncoverable(), Some(Square::new(1, 1)));
        assert_eq!(total(1, true).uncoverable(), Some(Square::new(0, 0)));
        assert_eq!(total(4, false).uncoverable(), None);
        assert_eq!(total(2, true).attacks(Square::new(0, 0)).count(), 2);
    }

    #[test]
    fn shortcuts_agree_with_a_look_at_every_square() {
        for (rows, cols) in (1..12).flat_map(|rows| (1..12).map(move |cols| (rows, cols))) {
            for torus in [false, true] {
                let (board, rule) = (Board::new(rows, cols), Rule::Total);
                let problem = CoverProblem { board, rule, torus };
                let attacks = |square| problem.attacks_near_edge(square);
                assert!(
                    board
                        .squares()
                        .all(|it| problem.attacks(it).eq(attacks(it)))
                );
                let isolated = board.squares().find(|&it| attacks(it).next().is_none());
                assert_eq!(problem.uncoverable(), isolated, "{problem}");
            }
        }
    }
}
