use knights_board::{Board, Cover, CoverProblem, Rule, Shape, Square};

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
    pub start: Option<String>,
    pub shape: Option<Shape>,
    pub blanks_are_holes: bool,
    pub rule: Option<Rule>,
    pub torus: bool,
}

impl Given {
    pub fn new(hints: &Hints) -> Result<Self> {
        let mut given = Self {
            board: hints.board,
            start: hints.start.clone(),
            blanks_are_holes: hints.blanks_are_holes,
            torus: hints.torus,
            ..Self::default()
        };
        if let Some(shape) = &hints.shape {
            if let Some(board) = hints.board.filter(|&board| board != shape.board()) {
                refuse!(
                    "the holes are on {}, but --board says {board}: leave one out",
                    shape.board()
                );
            }
            (given.board, given.shape) = (Some(shape.board()), Some(shape.clone()));
        }
        Ok(given)
    }

    /// Learns the board from the file, which the user must not have contradicted.
    pub fn set_board(&mut self, board: Board) -> Result<()> {
        self.expect(board)?;
        self.board = Some(board);
        Ok(())
    }

    /// Learns the holes from the file, unless the user has given them.
    pub fn set_holes<'a>(
        &mut self,
        board: Board,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let holes = names.map(|name| Ok(board.parse_square(name)?));
        self.shape
            .get_or_insert(Shape::new(board, holes.collect::<Result<Vec<_>>>()?));
        Ok(())
    }

    pub fn expect(&self, board: Board) -> Result<()> {
        match self.board {
            Some(other) if other != board => refuse!(
                "the file holds a {board} board, but its heading, --board or --holes says {other} (rows come first)"
            ),
            _ => Ok(()),
        }
    }

    /// What is given below a heading such as `cover 8x8 torus` or `tour 3x5 holes a1`.
    pub fn under(&self, comment: Option<&str>) -> Result<Self> {
        let mut given = self.clone();
        let Some((kind, board, mut words)) = comment.and_then(heading) else {
            return Ok(given);
        };
        given.kind = Some(kind);
        given.set_board(board)?;
        while let Some(word) = words.next() {
            match word {
                "torus" => given.torus = true,
                "start" => given.start = given.start.or(words.next().map(String::from)),
                "holes" => given.set_holes(board, words.by_ref())?,
                _ => given.rule = word.parse().ok().or(given.rule),
            }
        }
        Ok(given)
    }

    /// Whether the user has said that a tour may leave out squares.
    pub const fn allows_short_rows(&self) -> bool {
        self.blanks_are_holes || self.shape.is_some()
    }

    /// The squares that a tour on `board` must visit.
    pub fn shape(&self, board: Board) -> Shape {
        self.shape.clone().unwrap_or_else(|| Shape::full(board))
    }

    pub fn cover(
        &self,
        board: Board,
        knights: impl IntoIterator<Item = Square>,
    ) -> Result<Document> {
        self.expect(board)?;
        if board.rows().max(board.cols()) > CoverProblem::MAX_SIDE {
            refuse!(
                "{board} is past the limit for covers, {} a side",
                CoverProblem::MAX_SIDE
            );
        }
        if self
            .shape
            .as_ref()
            .is_some_and(|shape| !shape.holes().is_empty())
        {
            refuse!("this is a cover, and only tours have holes: leave out --holes");
        }
        Ok(Document::Cover {
            cover: Cover::new(board, knights),
            rule: self.rule,
            torus: self.torus,
        })
    }
}

/// What a comment announces, and its other words, if it is a heading.
pub fn heading(comment: &str) -> Option<(Subject, Board, impl Iterator<Item = &str>)> {
    let words = comment.split([' ', '\t', ',', ';', '"']);
    let mut words = words.filter(|word| !word.is_empty());
    let kind = match words.next()? {
        "cover" => Subject::Cover,
        "tour" => Subject::Tour,
        _ => return None,
    };
    let board = words
        .next()
        .filter(|word| word.contains('x'))?
        .parse()
        .ok()?;
    Some((kind, board, words))
}
