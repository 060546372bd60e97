//! Reading covers and tours as people and programs write them.
//!
//! There is no reader for any one program. Four rules take their place.
//!
//! 1. A line is split in one of two ways ([`text`]): into a grid's cells, where punctuation may be a
//!    square, or into a list's tokens, where it is decoration.
//! 2. Each line has a form, and neighbouring lines of one form are read together ([`layout`]), as a
//!    [`grid`], a [`list`] or [`json`].
//! 3. Where they could be read in several ways, the reading that is a valid solution is taken. If
//!    that does not settle it, the user is asked.
//! 4. Whatever could hold squares is used, refused or named. Covers get the most care, since a
//!    misread tour is seldom a tour, but a misread cover is often a cover.

mod given;
mod grid;
mod json;
mod layout;
mod list;
mod text;
mod walk;

use knights_board::{Board, Cover, CoverProblem, ParseError, Piece, Rule, Shape, Square, Tour};

pub use self::grid::drawing::Partial;
use self::{
    given::{Given, Subject},
    grid::drawing,
    layout::{line::Form, outline::TextOutline},
    text::decode,
};

/// The most bytes that a file may hold.
pub const FILE_LIMIT: u64 = 1 << 30;

/// The most faults that are named in a wrong tour.
pub const MAX_FAULTS: usize = 10;

/// What the user says about a file that does not say it itself.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The board.
    pub board: Option<Board>,
    /// The first square of a tour that gives only its moves, as the user typed it.
    pub start: Option<String>,
    /// The board with its holes.
    pub shape: Option<Shape>,
    /// The piece. A file that names another is refused.
    pub piece: Option<Piece>,
    /// Whether the blank cells and short rows of a tour are holes, and not faults.
    pub blanks_are_holes: bool,
    /// Whether a cover's moves wrap round the edges.
    pub torus: bool,
}

/// A cover or a tour that was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// Knights on a board. They have not been verified, since the user may choose the rule.
    Cover {
        /// What the file and the hints say of the board, the piece, the rule and the squares.
        problem: CoverProblem,
        /// The knights.
        cover: Cover,
    },
    /// A verified tour.
    Tour {
        /// The squares that it visits.
        shape: Shape,
        /// The tour.
        tour: Tour,
    },
    /// Something that is laid out as a tour, and is not one.
    WrongTour {
        /// The squares that it seems meant to visit.
        shape: Shape,
        /// Its first faults, from one to [`MAX_FAULTS`], with their squares named.
        faults: Vec<String>,
    },
}

impl Document {
    fn board(&self) -> Board {
        match self {
            Self::Cover { cover, .. } => cover.board(),
            Self::Tour { shape, .. } | Self::WrongTour { shape, .. } => shape.board(),
        }
    }

    /// Whether it is a tour or a plain cover, of more than the one row that any scrap could fill.
    fn is_solution(&self) -> bool {
        let board = self.board();
        board.rows() > 1
            && match *self {
                Self::Cover { problem, ref cover } => CoverProblem {
                    rule: Rule::Plain,
                    ..problem
                }
                .accepts(cover),
                Self::Tour { .. } => true,
                Self::WrongTour { .. } => false,
            }
    }
}

/// One of the boards in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Where it is: "line 3" or "item 2".
    pub place: String,
    /// The JSON object that held it, if one did.
    pub object: Option<String>,
    /// What it is, or why it could not be read.
    pub document: Result<Document>,
}

impl Part {
    fn at_line(number: usize, document: Result<Document>) -> Self {
        Self {
            place: format!("line {number}"),
            object: None,
            document,
        }
    }
}

/// All that a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// Its boards, in order. There is at least one.
    pub parts: Vec<Part>,
    /// A message that names the lines that could hold squares and belong to no board, or could
    /// have been meant as comments.
    pub unread: Option<String>,
}

impl Contents {
    /// The file's one cover or tour.
    pub fn only(mut self) -> Result<Document> {
        if let [first, second, ..] = &self.parts[..] {
            refuse!(
                "the file holds {} boards, the first at {} and the second at {}: give each its own file",
                self.parts.len(),
                first.place,
                second.place
            );
        }
        self.parts.remove(0).document
    }
}

/// Why a file could not be understood. The message names the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

impl From<ParseError> for ReadError {
    fn from(error: ParseError) -> Self {
        Self(error.to_string())
    }
}

type Result<T> = std::result::Result<T, ReadError>;

/// Returns a [`ReadError`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::read::ReadError(format!($($message)*))) };
}
use refuse;

/// Reads the one cover or tour in a file, in any text form, which it tells from the content.
pub fn read(bytes: &[u8], hints: &Hints) -> Result<Document> {
    read_all(bytes, hints)?.only()
}

/// Reads every cover and tour in a file.
pub fn read_all(bytes: &[u8], hints: &Hints) -> Result<Contents> {
    layout::parts::read(&decode(bytes)?, &Given::new(hints)?)
}

/// Reads a drawing of a board with holes.
pub fn read_holes(bytes: &[u8]) -> Result<Shape> {
    drawing::holes(&decode(bytes)?)
}

/// Reads a partly numbered `board`.
pub fn read_partial(bytes: &[u8], board: Board) -> Result<Partial> {
    drawing::partial(&decode(bytes)?, board)
}

/// Reads knights on `board` that need not cover it, in any form that a cover can have. A list is
/// never taken for a tour, even if its squares are a move apart.
pub fn read_knights(bytes: &[u8], board: Board) -> Result<Contents> {
    let given = Given {
        kind: Some(Subject::Cover),
        board: Some(board),
        board_is_asked: true,
        ..Given::default()
    };
    layout::parts::read(&decode(bytes)?, &given)
}

/// The same, where no line may be left out. It returns the knights, and the holes that are drawn
/// beside them.
pub fn read_fixed(bytes: &[u8], board: Board) -> Result<(Vec<Square>, Vec<Square>)> {
    let contents = read_knights(bytes, board)?;
    if let Some(unread) = &contents.unread {
        refuse!("{unread}: put # before a title or a note");
    }
    match contents.only()? {
        Document::Cover { cover, problem } => {
            Ok((cover.knights().collect(), problem.holes.iter().collect()))
        }
        _ => refuse!("these are a tour's visits: give a grid of N and ., or a list of squares"),
    }
}

/// The JSON object that a file holds, if it holds one and nothing else but titles and comments: a
/// certificate, for example.
pub fn read_object(bytes: &[u8]) -> Option<serde_json::Value> {
    memchr::memchr(b'{', bytes)?;
    let text = decode(bytes).ok()?;
    let object = |text| {
        serde_json::from_str(text)
            .ok()
            .map(serde_json::Value::Object)
    };
    object(&text).or_else(|| match &TextOutline::new(&text, None).paragraphs[..] {
        [paragraph] if paragraph.form() == Form::Json && paragraph.lines.len() == 1 => {
            object(paragraph.lines[0].text)
        }
        _ => None,
    })
}
