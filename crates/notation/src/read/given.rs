//! What is known about a board before its squares are read.

use knights_board::{Board, Cover, CoverProblem, Piece, Rule, Shape, Square};

use crate::read::{Document, Hints, Result, refuse};

/// What a file can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Cover,
    Tour,
}

/// All that the user and the file's headings say about its body.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub kind: Option<Subject>,
    pub board: Option<Board>,
    /// Whether `board` is that of the command's question, and so from no heading or option.
    pub board_is_asked: bool,
    pub start: Option<String>,
    pub holes: Option<Vec<Square>>,
    pub blanks_are_holes: bool,
    pub piece: Option<Piece>,
    pub fixed: Vec<Square>,
    pub rule: Rule,
    pub torus: bool,
}

impl Given {
    pub fn new(hints: &Hints) -> Result<Self> {
        let shape = hints.shape.as_ref();
        let holed = shape.map(Shape::board);
        if let Some((holed, board)) = holed.zip(hints.board).filter(|(a, b)| a != b) {
            refuse!("the holes are on {holed}, but --board says {board}: leave one out");
        }
        Ok(Self {
            board: hints.board.or(holed),
            start: hints.start.clone(),
            holes: shape.map(|shape| shape.holes().to_vec()),
            blanks_are_holes: hints.blanks_are_holes,
            piece: hints.piece,
            torus: hints.torus,
            ..Self::default()
        })
    }

    /// Learns the board from the file, which the user must not have contradicted.
    pub fn set_board(&mut self, board: Board) -> Result<()> {
        self.expect(board)?;
        self.board = Some(board);
        Ok(())
    }

    /// The same for the piece.
    pub fn set_piece(&mut self, piece: Piece) -> Result<()> {
        match self.piece.replace(piece) {
            Some(other) if other != piece => {
                refuse!("the file's piece is {piece}, but --piece says {other}: leave it out")
            }
            _ => Ok(()),
        }
    }

    /// Learns the `holes` or the `fixed` knights from the file. The user's holes come first.
    pub fn set_squares(&mut self, key: &str, names: &[impl AsRef<str>]) -> Result<()> {
        let squares = names.iter().map(|name| match self.board {
            Some(board) => Ok(board.parse_square(name.as_ref())?),
            None => refuse!("{key:?} names squares, but the file has no \"board\": add --board"),
        });
        let squares = squares.collect::<Result<_>>()?;
        match key {
            "holes" if self.board.is_some() => _ = self.holes.get_or_insert(squares),
            _ => self.fixed = squares,
        }
        Ok(())
    }

    pub fn expect(&self, board: Board) -> Result<()> {
        match self.board {
            Some(other) if other != board && self.board_is_asked => {
                refuse!("the file holds a {board} board, not {other} (rows come first)")
            }
            Some(other) if other != board => refuse!(
                "the file holds a {board} board, but its heading, --board or --holes says {other} (rows come first)"
            ),
            _ => Ok(()),
        }
    }

    /// What is given below a heading such as `cover 8x8 torus` or `tour 3x5 camel holes a1`.
    pub fn under(&self, comment: Option<&str>) -> Result<Self> {
        let mut given = self.clone();
        let Some((kind, board, words)) = comment.and_then(heading) else {
            return Ok(given);
        };
        given.kind = Some(kind);
        given.set_board(board)?;
        // Each word starts a clause, and takes the names or numbers after it.
        let is_word = |word: &str| !word.contains(char::is_numeric);
        let is_number = |word: &str| word.parse::<u32>().is_ok();
        for clause in words.chunk_by(|a, b| !is_word(b) && is_number(a) == is_number(b)) {
            match clause {
                ["torus"] => given.torus = true,
                ["start", name] => _ = given.start.get_or_insert((*name).into()),
                [key @ ("holes" | "fixed"), names @ ..] if !names.is_empty() => {
                    given.set_squares(key, names)?
                }
                _ if let Ok(piece) = clause.join(",").parse() => given.set_piece(piece)?,
                _ => given.rule = clause[0].parse().unwrap_or(given.rule),
            }
        }
        Ok(given)
    }

    /// The same, for a list that can only be of one `kind`.
    pub fn of(&self, kind: Subject) -> Self {
        Self {
            kind: Some(kind),
            ..self.clone()
        }
    }

    pub fn piece(&self) -> Piece {
        self.piece.unwrap_or_default()
    }

    /// Whether the user has said that a tour may leave out squares.
    pub const fn allows_short_rows(&self) -> bool {
        self.blanks_are_holes || self.holes.is_some()
    }

    /// The squares that a tour on `board` must visit. Holes that are `drawn` count if none are given.
    pub fn shape(&self, board: Board, drawn: impl IntoIterator<Item = Square>) -> Shape {
        let holes = self.holes.clone();
        Shape::new(board, holes.unwrap_or_else(|| Vec::from_iter(drawn))).with_piece(self.piece())
    }

    /// The cover of `shape` with these knights.
    pub fn cover(
        &self,
        shape: &Shape,
        knights: impl IntoIterator<Item = Square>,
    ) -> Result<Document> {
        let (board, limit) = (shape.board(), CoverProblem::MAX_SIDE);
        self.expect(board)?;
        if board.rows().max(board.cols()) > limit {
            refuse!("{board} is past the limit for covers, {limit} a side");
        }
        let problem = CoverProblem::new(board, self.rule, self.torus)
            .with_piece(self.piece())
            .with_holes(shape.holes().iter().copied())
            .with_fixed(self.fixed.iter().copied());
        let cover = Cover::new(board, knights);
        Ok(Document::Cover { problem, cover })
    }
}

/// What a comment announces, and its other words, if it is a heading.
pub fn heading(comment: &str) -> Option<(Subject, Board, Vec<&str>)> {
    let words = comment.split([' ', '\t', ',', ';', '"']);
    let mut words = words.filter(|word| !word.is_empty());
    let kind = match words.next()? {
        "cover" => Subject::Cover,
        "tour" => Subject::Tour,
        _ => return None,
    };
    let size = words.next().filter(|word| word.contains('x'))?;
    Some((kind, size.parse().ok()?, words.collect()))
}
