//! The arguments that say which boards are meant, and what stands on them.

use std::{path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use knights_board::{Board, CoverProblem, Piece};
use knights_cover::{Instance, InstanceError};

use crate::{exit::Exit, files, reading};

const MOST_BOARDS: usize = 10_000;

/// `--piece`, for any command to flatten.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct PieceArg {
    /// knight, camel, zebra, giraffe, antelope, wazir, ferz, king, or a leaper such as 2,5
    /// [default: knight]
    #[arg(long = "piece", id = "piece", value_name = "P")]
    pub given: Option<Piece>,
}

impl PieceArg {
    /// The piece, which is the knight unless another was given.
    pub fn get(self) -> Piece {
        self.given.unwrap_or_default()
    }
}

/// `--holes` and `--fixed`, for a command about covers to flatten.
#[derive(clap::Args, Clone, Default)]
pub struct CoverSquares {
    /// Squares that need no cover and hold no piece: a grid with # for a hole and . for a square
    #[arg(long, value_name = "FILE")]
    pub holes: Option<PathBuf>,
    /// Pieces that must stay, as a grid or a list. They count towards the size
    #[arg(long, value_name = "FILE")]
    pub fixed: Option<PathBuf>,
}

impl CoverSquares {
    /// `problem` with the holes and the fixed pieces of the files, which must be of its board.
    pub fn apply(&self, problem: CoverProblem) -> Result<CoverProblem> {
        let shape = reading::shape(problem.board, self.holes.as_deref())?;
        let problem = problem.with_holes(shape.holes().iter().copied());
        let Some(path) = &self.fixed else {
            return Ok(problem);
        };
        // Otherwise the file would get the blame for the board's size.
        if let Err(error @ InstanceError::TooLarge(_)) = Instance::new(problem, None) {
            return Err(Exit::Usage.because(error.to_string()));
        }
        let fixed = knights_notation::read_fixed(&files::read(path)?, problem.board);
        let (fixed, holes) = fixed.with_context(|| reading::file_name(path))?;
        let holes = shape.holes().iter().copied().chain(holes);
        Ok(problem.with_holes(holes).with_fixed(fixed))
    }
}

/// One board, or a range: of square boards as in `10..26` or `6..26:2`, or on either side as in
/// `6x5..200`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Boards {
    One(Board),
    Range(Vec<Board>),
}

impl Boards {
    pub fn all(&self) -> &[Board] {
        match self {
            Self::One(board) => std::slice::from_ref(board),
            Self::Range(boards) => boards,
        }
    }

    /// Whether `board` is among them, either way round.
    pub fn holds(&self, board: Board) -> bool {
        let mut all = self.all().iter();
        all.any(|other| other.canonical() == board.canonical())
    }
}

impl FromStr for Boards {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains("..") {
            return Board::from_str(text)
                .map(Self::One)
                .map_err(|it| it.to_string());
        }
        let boards = || -> Option<Vec<_>> {
            let Some((rows, cols)) = text.split_once(['x', 'X', '×']) else {
                return Some(sides(text)?.map(|side| Board::new(side, side)).collect());
            };
            let cols = sides(cols).filter(|cols| cols.clone().next().is_some())?;
            let row = |rows| cols.clone().map(move |cols| Board::new(rows, cols));
            Some(sides(rows)?.flat_map(row).take(MOST_BOARDS + 1).collect())
        };
        let boards = boards().filter(|boards| (1..=MOST_BOARDS).contains(&boards.len()));
        boards.map(Self::Range).ok_or_else(|| {
            format!("{text:?} is not a range: give up to {MOST_BOARDS} boards with rising sides, as in 10..26 or 6x5..200, or with a step, as in 6..26:2")
        })
    }
}

/// The sides that `FIRST[..LAST[:STEP]]` names, up to one more than the limit.
fn sides(text: &str) -> Option<impl Iterator<Item = u32> + Clone> {
    let (first, rest) = text.split_once("..").unwrap_or((text, text));
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let number = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|it| (1..=Board::MAX_SIDE).contains(it))
    };
    let sides = (number(first)?..=number(last)?).step_by(number(step)? as usize);
    Some(sides.take(MOST_BOARDS + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(
            "6..10:2".parse(),
            Ok(Boards::Range(
                [6, 8, 10].map(|side| Board::new(side, side)).into()
            ))
        );
        assert_eq!("6x8".parse(), Ok(Boards::One(Board::new(6, 8))));
        let boards = [(3, 4), (3, 6), (4, 4), (4, 6)].map(|(rows, cols)| Board::new(rows, cols));
        assert_eq!("3..4x4..7:2".parse(), Ok(Boards::Range(boards.into())));
        assert_eq!("3 × 4..4".parse(), Ok(Boards::Range(boards[..1].into())));
        for text in [
            "8..6",
            "0..3",
            "6..8:0",
            "6..",
            "6x10..8",
            "6x8..6x10",
            "1..99999",
            "1..200x1..200",
        ] {
            assert!(text.parse::<Boards>().is_err(), "{text}");
        }
    }
}
