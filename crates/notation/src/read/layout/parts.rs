//! From the readings of a file's paragraphs to its boards, and the lines that are left over.

use crate::read::{
    Contents, Document, Result, excerpt,
    given::{Given, Subject},
    layout::{
        boards::{self, Candidate, Purpose},
        form::{Form, could_be_damaged, could_hold_squares},
        outline::{Paragraph, TextOutline},
    },
    line::TextLine,
    refuse,
};

/// The most unread places that a message names.
const MOST_NAMED: usize = 5;

pub fn read(text: &str, from_user: &Given) -> Result<Contents> {
    let outline = TextOutline::new(text, from_user.board);
    let mut readings = Vec::new();
    for paragraphs in outline
        .paragraphs
        .chunk_by(|_, next| next.heading.is_none())
    {
        let given = from_user.under(paragraphs[0].heading)?;
        paragraphs
            .iter()
            .for_each(|paragraph| add(paragraph, &given, &mut readings));
    }
    if readings.is_empty() {
        let first = outline.prose.first().map_or(String::new(), |line| {
            format!(" (line {} has {})", line.number, excerpt(line.text))
        });
        refuse!(
            "found no cover or tour{first}: expected a grid of N and ., a matrix of visit numbers, a list of squares, FEN, move digits or JSON"
        );
    }
    let (boards, others) = choose(readings);
    // A tour with a line missing is no tour, but a cover may still be one.
    let is_cover = |it: &Candidate| matches!(it.part.document, Ok(Document::Cover { .. }));
    let has_cover = boards.iter().any(is_cover);
    let is_doubt = |text| could_hold_squares(text) || has_cover && could_be_damaged(text);
    let doubts = outline.prose.iter().filter(|line| is_doubt(line.text));
    let doubts = doubts.map(|line| (*line, line.number));
    let unread = name(
        doubts
            .chain(others.iter().map(|it| (it.first, it.last)))
            .collect(),
    );
    let marked = outline
        .paragraphs
        .iter()
        .filter(|_| from_user.board.is_none())
        .find_map(commented_out);
    Ok(Contents {
        parts: boards.into_iter().map(|board| board.part).collect(),
        unread: unread
            .into_iter()
            .chain(marked)
            .reduce(|a, b| a + "; " + &b),
    })
}

/// A message for a grid with `#` before every row, which could be a column or a comment mark.
fn commented_out(Paragraph { form, lines, .. }: &Paragraph) -> Option<String> {
    let is_marked = |line: &TextLine| line.text.split_whitespace().next() == Some("#");
    (*form == Form::Grid && lines.len() > 1 && lines.iter().all(is_marked)).then(|| {
        format!(
            "the # before every row from line {} on is read as a column of the board: remove it if it marks a comment",
            lines[0].number
        )
    })
}

/// Adds a paragraph's readings, which may complete or repeat the board above them.
fn add<'a>(paragraph: &Paragraph<'a>, given: &Given, readings: &mut Vec<Candidate<'a>>) {
    let above = readings
        .last()
        .filter(|above| above.purpose != Purpose::Slight && paragraph.heading.is_none());
    let Some((form, Ok(above))) = above.map(|above| (above.form, &above.part.document)) else {
        readings.extend(boards::read(paragraph, given));
        return;
    };
    let mut on_its_board = Given {
        board: Some(above.board()),
        ..given.clone()
    };
    // In PGN, a position with one knight gives the start of the moves below it.
    if let (Form::Fen, Form::Names, Document::Cover { cover, .. }) = (form, paragraph.form, above)
        && cover.size() == 1
    {
        on_its_board.kind = Some(Subject::Tour);
        on_its_board.start = cover
            .knights()
            .next()
            .map(|start| cover.board().name(start));
        readings.pop();
        readings.extend(boards::read(paragraph, &on_its_board));
        return;
    }
    let repeats = |more: &[Candidate]| more.iter().all(|it| it.part.document.as_ref() == Ok(above));
    let more = boards::read(paragraph, given);
    let lacks_board = more.iter().all(|it| it.part.document.is_err());
    if !(repeats(&more) || lacks_board && repeats(&boards::read(paragraph, &on_its_board))) {
        readings.extend(more);
    }
}

/// The readings that are boards, and the others. If all seem slight, the largest is the board.
fn choose(readings: Vec<Candidate>) -> (Vec<Candidate>, Vec<Candidate>) {
    let is_walk = |it: &Candidate| {
        matches!(
            it.part.document,
            Ok(Document::Tour { .. } | Document::WrongTour { .. })
        )
    };
    let has_walk = readings
        .iter()
        .any(|it| it.purpose == Purpose::Board && is_walk(it));
    let (mut boards, mut others): (Vec<_>, Vec<_>) =
        readings.into_iter().partition(|it| match it.purpose {
            Purpose::Unsolved => it.is_solution && !has_walk,
            purpose => purpose == Purpose::Board,
        });
    if boards.is_empty() {
        let size = |it: &Candidate| (it.last + 1 - it.first.number) * it.first.text.len();
        let largest = (0..others.len()).rev().max_by_key(|&at| size(&others[at]));
        boards.extend(largest.map(|at| others.remove(at)));
    }
    (boards, others)
}

/// A message that names unread places, each given by its first line and the number of its last.
fn name(mut places: Vec<(TextLine, usize)>) -> Option<String> {
    places.sort_by_key(|(first, _)| first.number);
    let name = |&(first, last): &(TextLine, usize)| match first.number {
        only if only == last => format!("line {only} ({})", excerpt(first.text)),
        first => format!("lines {first} to {last}"),
    };
    let mut names: Vec<_> = places.iter().take(MOST_NAMED).map(name).collect();
    let more = places.len() - names.len();
    names.extend((more > 0).then(|| format!("and {more} more")));
    (!names.is_empty()).then(|| {
        format!(
            "taken for titles or notes, and not read: {}",
            names.join(", ")
        )
    })
}
