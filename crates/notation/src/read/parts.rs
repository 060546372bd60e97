//! From blocks of lines to the boards that they hold.
//!
//! The layout only suggests where one board ends and the next begins. A cut is made where it gives
//! valid solutions, and where that does not settle it, the user is asked.

use knights_board::CoverProblem;

use super::{
    Contents, Context, Document, Form, Line, Part, ReadError, Result, Table,
    context::Kind,
    cuts, digits, excerpt, fen, glyphs, json,
    lines::{Block, Page},
    lists, matrix, numbers, refuse,
    row::Row,
    variables,
};

/// So many lines are tried alone before a block is taken for one board.
const LINES_TRIED: usize = 8;
/// The most unread places that a message names.
const MOST_NAMED: usize = 5;

/// A reading of some lines.
struct Candidate<'a> {
    form: Form,
    first: Line<'a>,
    last: usize,
    part: Part,
    role: Role,
}

/// What some lines are to their file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Board,
    /// A board with the same sign all over it, as programs print before or after a tour.
    Unsolved,
    /// Too slight to be a board if the file has any other: a title or a note.
    Slight,
}

pub(super) fn read(text: &str, context: &Context) -> Result<Contents> {
    let page = Page::new(text, context.board);
    let mut found: Vec<Candidate> = Vec::new();
    for block in &page.blocks {
        let mut context = context.under(block.heading)?;
        let above = found.last().filter(|above| above.role != Role::Slight);
        let above = above.and_then(|above| {
            Some((
                above.form,
                above
                    .part
                    .document
                    .clone()
                    .ok()
                    .filter(|_| block.form != above.form)?,
            ))
        });
        // In PGN, a position with one knight gives the start of the moves below it.
        if let Some((Form::Fen, Document::Cover { cover, .. })) = &above
            && let (Form::Names, [start]) = (block.form, &cover.knights().collect::<Vec<_>>()[..])
        {
            context.set_board(cover.board())?;
            (context.kind, context.start) = (Some(Kind::Tour), Some(cover.board().name(*start)));
            found.pop();
        }
        let mut more = Reader {
            form: block.form,
            context: &context,
        }
        .block(block);
        // A list below a board may say the same again.
        if let (Some((_, above)), [only]) = (&above, &more[..]) {
            context.board = Some(above.board());
            let is_same = |again: &Candidate| again.part.document.as_ref() == Ok(above);
            let again = || {
                Reader {
                    form: block.form,
                    context: &context,
                }
                .block(block)
            };
            if is_same(only) || only.part.document.is_err() && again().iter().all(is_same) {
                more.clear();
            }
        }
        found.append(&mut more);
    }
    if found.is_empty() {
        let first = page.first_prose.map_or(String::new(), |line| {
            format!(" (line {} has {})", line.number, excerpt(line.text))
        });
        refuse!(
            "found no cover or tour{first}: expected a grid of N and ., a matrix of visit numbers, a list of squares, FEN, move digits or JSON"
        );
    }
    Ok(choose(found, &page.doubts))
}

/// Keeps the boards, and names the rest.
fn choose(found: Vec<Candidate>, doubts: &[Line]) -> Contents {
    let has_tour = found.iter().any(|it| {
        matches!(
            it.part.document,
            Ok(Document::Tour { .. } | Document::WrongTour { .. })
        ) && it.role == Role::Board
    });
    let is_board = |it: &Candidate| match it.role {
        Role::Unsolved => !has_tour && is_solution(&it.part.document),
        role => role == Role::Board,
    };
    let fallback = (!found.iter().any(is_board)).then(|| {
        let size = |it: &Candidate| (it.last - it.first.number + 1) * it.first.text.len();
        (0..found.len()).rev().max_by_key(|&at| size(&found[at]))
    });
    let mut unread: Vec<_> = doubts.iter().map(|line| (*line, line.number)).collect();
    let mut parts = Vec::new();
    for (at, it) in found.into_iter().enumerate() {
        if is_board(&it) || fallback == Some(Some(at)) {
            parts.push(it.part);
        } else {
            unread.push((it.first, it.last));
        }
    }
    unread.sort_by_key(|(first, _)| first.number);
    let name = |&(first, last): &(Line, usize)| match first.number {
        only if only == last => format!("line {only} ({})", excerpt(first.text)),
        first => format!("lines {first} to {last}"),
    };
    let mut names: Vec<_> = unread.iter().take(MOST_NAMED).map(name).collect();
    names.extend(
        (unread.len() > MOST_NAMED).then(|| format!("and {} more", unread.len() - MOST_NAMED)),
    );
    let unread = (!names.is_empty()).then(|| {
        format!(
            "taken for titles or notes, and not read: {}",
            names.join(", ")
        )
    });
    Contents { parts, unread }
}

/// Whether this is a tour or a cover, of more than the one row that any scrap could fill.
fn is_solution(document: &Result<Document>) -> bool {
    match document {
        Ok(Document::Tour { tour, .. }) => tour.board.rows() > 1,
        &Ok(Document::Cover {
            ref cover, torus, ..
        }) => {
            let problem = CoverProblem {
                torus,
                ..CoverProblem::plain(cover.board())
            };
            cover.board().rows() > 1 && problem.accepts(cover)
        }
        _ => false,
    }
}

/// Reads lines of one form.
#[derive(Clone, Copy)]
struct Reader<'c> {
    form: Form,
    context: &'c Context,
}

impl Reader<'_> {
    fn block<'a>(self, block: &Block<'a>) -> Vec<Candidate<'a>> {
        let lines = &block.lines[..];
        match self.form {
            Form::Heading => {
                let heading = Line {
                    number: 1,
                    text: "",
                    gap: 0,
                    labelled: false,
                };
                vec![self.candidate(&[heading], self.document(&[]))]
            }
            Form::Json => {
                let parts = |&line| {
                    json::parts(line, self.context)
                        .into_iter()
                        .map(move |part| Candidate {
                            form: self.form,
                            first: line,
                            last: line.number,
                            part,
                            role: Role::Board,
                        })
                };
                lines.iter().flat_map(parts).collect()
            }
            Form::Fen => lines.chunks(1).map(|line| self.one(line)).collect(),
            Form::Variable => vec![self.one(lines)],
            _ => self.boards(lines),
        }
    }

    /// Reads a block as several boards if that gives solutions, and otherwise as one.
    fn boards<'a>(self, lines: &[Line<'a>]) -> Vec<Candidate<'a>> {
        let solutions = |found: &[Candidate]| {
            found
                .iter()
                .filter(|it| is_solution(&it.part.document))
                .count()
        };
        let alone = |lines: &[Line<'a>]| {
            lines
                .chunks(1)
                .map(|line| self.one(line))
                .collect::<Vec<_>>()
        };
        let stacked = cuts::stacked(self.form, lines);
        let pieces: Vec<_> = match self.form {
            Form::Grid => stacked.into_iter().flat_map(cuts::side_by_side).collect(),
            _ => stacked.into_iter().map(<[_]>::to_vec).collect(),
        };
        // A row of a matrix could pass for a cover by square numbers, but never for a tour.
        let is_alone = |line: &&[Line]| {
            let document = self.document(line);
            is_solution(&document)
                && (self.form != Form::Grid || matches!(document, Ok(Document::Tour { .. })))
        };
        let several = if lines.len() > 1
            && pieces.len() < lines.len()
            && lines
                .chunks(1)
                .take(LINES_TRIED)
                .any(|line| is_alone(&line))
        {
            alone(lines)
        } else if pieces.len() > 1 {
            pieces
                .iter()
                .flat_map(|piece| self.trimmed(piece))
                .collect()
        } else {
            return self.trimmed(lines);
        };
        if solutions(&several) > 1 {
            return several;
        }
        let whole = self.trimmed(lines);
        let document = &whole
            .iter()
            .find(|it| it.role != Role::Slight)
            .unwrap_or(&whole[0])
            .part
            .document;
        let is_one = match (document, self.context.board) {
            (Ok(Document::Tour { .. }), _) => true,
            _ if self.form != Form::Grid || pieces.len() == 1 => {
                solutions(&whole) >= solutions(&several)
            }
            (_, Some(board)) => document.as_ref().is_ok_and(|whole| whole.board() == board),
            _ if solutions(&several) > solutions(&whole) => false,
            (Err(_), _) => false,
            (Ok(document), None) => {
                let message = format!(
                    "the gaps in lines {} to {} could part several boards, or lie within one of {2}: add --board {2} if it is one, or else the size of each",
                    lines[0].number,
                    lines[lines.len() - 1].number,
                    document.board()
                );
                return vec![self.candidate(lines, Err(ReadError(message)))];
            }
        };
        if is_one { whole } else { several }
    }

    /// Reads one board, without its first and last lines if they are only a title and a note.
    fn trimmed<'a>(self, lines: &[Line<'a>]) -> Vec<Candidate<'a>> {
        let whole = self.one(lines);
        let is_rectangle =
            self.form == Form::Grid && matches!(whole.part.document, Ok(Document::Cover { .. }));
        if is_rectangle || is_solution(&whole.part.document) {
            return vec![whole];
        }
        let [above, body, below] = cuts::margins(self.form, lines);
        if body.is_empty() || body.len() == lines.len() {
            return vec![whole];
        }
        let body = self.one(body);
        if self.form == Form::Grid
            && self.context.allows_short_rows()
            && !is_solution(&body.part.document)
        {
            return vec![whole];
        }
        let note = |line| Candidate {
            role: Role::Slight,
            ..self.one(line)
        };
        above
            .chunks(1)
            .map(note)
            .chain([body])
            .chain(below.chunks(1).map(note))
            .collect()
    }

    fn one<'a>(self, lines: &[Line<'a>]) -> Candidate<'a> {
        self.candidate(lines, self.document(lines))
    }

    fn candidate<'a>(self, lines: &[Line<'a>], document: Result<Document>) -> Candidate<'a> {
        let first = lines[0];
        let is_slight = || match (self.form, lines) {
            _ if self.context.kind.is_some() || is_solution(&document) => false,
            (Form::Grid, [line]) => {
                !digits::are_digits(lines, self.context)
                    && document
                        .as_ref()
                        .map_or(Row::new(line.text).width() < 3 || line.labelled, |it| {
                            it.board().rows() == 1
                        })
            }
            (Form::Worded(_), _) => !matches!(document, Ok(Document::WrongTour { .. })),
            (Form::Names | Form::Pairs, _) => {
                let (squares, words) = lists::squares_and_words(self.form, first.text);
                lines.len() < 3 && squares < 3 || words > 0 && document.is_err()
            }
            _ => false,
        };
        let role = if is_slight() {
            Role::Slight
        } else if self.form == Form::Grid && glyphs::is_unsolved(lines) {
            Role::Unsolved
        } else {
            Role::Board
        };
        let part = Part {
            place: format!("line {}", first.number),
            object: None,
            document,
        };
        Candidate {
            form: self.form,
            first,
            last: lines[lines.len() - 1].number,
            part,
            role,
        }
    }

    fn document(self, lines: &[Line]) -> Result<Document> {
        let context = self.context;
        match self.form {
            Form::Heading if context.kind == Some(Kind::Tour) => digits::read(lines, context),
            Form::Heading | Form::Names => lists::names(lines, context),
            Form::Pairs => lists::pairs(lines, context),
            Form::Worded(_) => numbers::worded(lines, context),
            Form::Fen => fen::read(lines[0].text, context),
            Form::Variable => variables::read(lines, context),
            _ if digits::are_digits(lines, context) => digits::read(lines, context),
            _ => {
                let table = Table::new(lines)?;
                if let Some(list) = numbers::list(&table, context) {
                    return list;
                }
                let table = table.without_labels();
                if table.holds_visits() {
                    matrix::read(table, context)
                } else {
                    glyphs::cover(table, context)
                }
            }
        }
    }
}
