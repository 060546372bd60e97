//! A paragraph of lines as one board or several.
//!
//! The layout only suggests where one board ends and the next begins. A cut is made where it gives
//! valid solutions, and where that does not settle it, the user is asked.

use crate::read::{
    Document, Part, ReadError, Result,
    given::Given,
    grid::cover,
    json,
    layout::{cuts, form::Form, gutters, outline::Paragraph},
    line::TextLine,
    list::digits,
};

/// So many lines are tried alone before a paragraph is taken for one board.
const LINES_TRIED: usize = 8;

/// What some lines say.
pub struct Candidate<'a> {
    pub form: Form,
    pub first: TextLine<'a>,
    /// The number of the last line.
    pub last: usize,
    pub part: Part,
    pub is_solution: bool,
    pub purpose: Purpose,
}

/// What some lines are to their file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Board,
    /// A board with the same sign all over it, as programs print before or after a tour.
    Unsolved,
    /// A title or a note, unless the file has nothing better.
    Slight,
}

pub fn read<'a>(paragraph: &Paragraph<'a>, given: &Given) -> Vec<Candidate<'a>> {
    let (form, lines) = (paragraph.form, &paragraph.lines[..]);
    let reader = Cutter { form, given };
    match form {
        Form::Json => {
            let each = |line: &TextLine<'a>| {
                let (lines, parts) = ([*line], json::parts(*line, given));
                parts
                    .into_iter()
                    .map(move |part| reader.reading(&lines, part))
            };
            lines.iter().flat_map(each).collect()
        }
        Form::Fen => reader.line_by_line(lines),
        Form::Heading | Form::Variable => vec![reader.one(lines)],
        _ => reader.boards(lines),
    }
}

/// Reads lines of one form.
#[derive(Clone, Copy)]
struct Cutter<'c> {
    form: Form,
    given: &'c Given,
}

impl Cutter<'_> {
    fn boards<'a>(self, lines: &[TextLine<'a>]) -> Vec<Candidate<'a>> {
        let Some(several) = self.pieces(lines) else {
            return self.trimmed(lines);
        };
        let solutions = |found: &[Candidate]| found.iter().filter(|it| it.is_solution).count();
        if solutions(&several) > 1 {
            return several;
        }
        let whole = self.trimmed(lines);
        let body = whole
            .iter()
            .find(|it| it.purpose != Purpose::Slight)
            .unwrap_or(&whole[0]);
        let gains = solutions(&several) > solutions(&whole);
        let is_one = match (&body.part.document, self.given.board) {
            (Ok(Document::Tour { .. }), _) => true,
            _ if self.form != Form::Grid => !gains,
            (Err(_), _) => false,
            (Ok(document), Some(board)) => {
                document.board() == board && (!gains || several.len() < lines.len())
            }
            (Ok(_), None) if gains => false,
            (Ok(document), None) => {
                let (first, last, board) = (body.first.number, body.last, document.board());
                let message = format!(
                    "the gaps in lines {first} to {last} could part several boards, or lie within one of {board}: add --board {board} if it is one, or else the size of each"
                );
                return vec![self.reading(lines, part(lines, Err(ReadError(message))))];
            }
        };
        if is_one { whole } else { several }
    }

    /// The lines as several boards, if their layout allows it.
    fn pieces<'a>(self, lines: &[TextLine<'a>]) -> Option<Vec<Candidate<'a>>> {
        // A row of a matrix could pass for a cover by square numbers, but never for a tour.
        let stands_alone = |line: &[TextLine<'a>]| {
            let alone = self.one(line);
            let is_tour = matches!(alone.part.document, Ok(Document::Tour { .. }));
            alone.is_solution && (is_tour || self.form != Form::Grid)
        };
        if lines.len() > 1 && lines.chunks(1).take(LINES_TRIED).any(stands_alone) {
            return Some(self.line_by_line(lines));
        }
        let stacked = cuts::stacked(self.form, lines);
        let abreast = |lines| {
            (self.form == Form::Grid)
                .then(|| gutters::cut(lines))
                .flatten()
        };
        let read = |pieces: Vec<Vec<_>>| {
            pieces
                .iter()
                .flat_map(|piece| self.trimmed(piece))
                .collect()
        };
        if stacked.len() == 1 {
            return abreast(lines).map(read);
        }
        let read_all = |lines| abreast(lines).map_or_else(|| self.trimmed(lines), read);
        Some(stacked.into_iter().flat_map(read_all).collect())
    }

    fn line_by_line<'a>(self, lines: &[TextLine<'a>]) -> Vec<Candidate<'a>> {
        lines.chunks(1).map(|line| self.one(line)).collect()
    }

    /// Reads one board, without its first and last lines if they are only a title and a note.
    fn trimmed<'a>(self, lines: &[TextLine<'a>]) -> Vec<Candidate<'a>> {
        let whole = self.one(lines);
        let is_grid = self.form == Form::Grid;
        if whole.is_solution || is_grid && matches!(whole.part.document, Ok(Document::Cover { .. }))
        {
            return vec![whole];
        }
        let Some([above, body, below]) = cuts::margins(self.form, lines) else {
            return vec![whole];
        };
        let body = self.one(body);
        if is_grid && self.given.allows_short_rows() && !body.is_solution {
            return vec![whole];
        }
        let note = |line| Candidate {
            purpose: Purpose::Slight,
            ..self.one(line)
        };
        let (above, below) = (above.chunks(1).map(note), below.chunks(1).map(note));
        above.chain([body]).chain(below).collect()
    }

    fn one<'a>(self, lines: &[TextLine<'a>]) -> Candidate<'a> {
        self.reading(lines, part(lines, self.form.read(lines, self.given)))
    }

    fn reading<'a>(self, lines: &[TextLine<'a>], part: Part) -> Candidate<'a> {
        let is_solution = part.document.as_ref().is_ok_and(Document::is_solution);
        let purpose =
            if !is_solution && self.given.kind.is_none() && self.is_slight(lines, &part.document) {
                Purpose::Slight
            } else if self.form == Form::Grid && cover::is_unsolved(lines) {
                Purpose::Unsolved
            } else {
                Purpose::Board
            };
        let (first, last) = (lines[0], lines[lines.len() - 1].number);
        Candidate {
            form: self.form,
            first,
            last,
            part,
            is_solution,
            purpose,
        }
    }

    /// Whether lines that are no solution are more likely a title or a note than a wrong one.
    fn is_slight(self, lines: &[TextLine], document: &Result<Document>) -> bool {
        let is_walk =
            matches!(document, Ok(Document::WrongTour { shape, .. }) if shape.board().rows() > 1);
        match self.form {
            Form::Grid => lines.len() == 1 && !is_walk && !digits::are_digits(lines, self.given),
            Form::Worded(_) => !is_walk,
            Form::Names | Form::Pairs => {
                let (squares, words) = self.form.squares_and_words(lines[0].text);
                lines.len() < 3 && squares < 3 || !words.is_empty() && document.is_err()
            }
            _ => false,
        }
    }
}

fn part(lines: &[TextLine], document: Result<Document>) -> Part {
    Part {
        place: format!("line {}", lines[0].number),
        object: None,
        document,
    }
}
