//! From the readings of a file's blocks to its boards, and the lines that are left over.

use super::{
    Contents, Context, Document, Form, Line, Result,
    boards::{self, Reading, Role},
    context::Kind,
    excerpt,
    lines::{Block, Page},
    refuse,
};

/// The most unread places that a message names.
const MOST_NAMED: usize = 5;

pub(super) fn read(text: &str, given: &Context) -> Result<Contents> {
    let page = Page::new(text, given.board);
    let mut readings = Vec::new();
    for blocks in page.blocks.chunk_by(|_, next| next.heading.is_none()) {
        let context = given.under(blocks[0].heading)?;
        blocks
            .iter()
            .for_each(|block| add(block, &context, &mut readings));
    }
    if readings.is_empty() {
        let first = page.first_prose.map_or(String::new(), |line| {
            format!(" (line {} has {})", line.number, excerpt(line.text))
        });
        refuse!(
            "found no cover or tour{first}: expected a grid of N and ., a matrix of visit numbers, a list of squares, FEN, move digits or JSON"
        );
    }
    let (boards, others) = choose(readings);
    let doubts = page.doubts.iter().map(|line| (*line, line.number));
    Ok(Contents {
        parts: boards.into_iter().map(|board| board.part).collect(),
        unread: name(
            doubts
                .chain(others.iter().map(|it| (it.first, it.last)))
                .collect(),
        ),
    })
}

/// Adds a block's readings, which may complete or repeat the board above them.
fn add<'a>(block: &Block<'a>, context: &Context, readings: &mut Vec<Reading<'a>>) {
    let above = readings
        .last()
        .filter(|above| above.role != Role::Slight && block.heading.is_none());
    let Some((form, Ok(above))) = above.map(|above| (above.form, &above.part.document)) else {
        readings.extend(boards::read(block, context));
        return;
    };
    let mut on_its_board = Context {
        board: Some(above.board()),
        ..context.clone()
    };
    // In PGN, a position with one knight gives the start of the moves below it.
    if let (Form::Fen, Form::Names, Document::Cover { cover, .. }) = (form, block.form, above)
        && cover.size() == 1
    {
        on_its_board.kind = Some(Kind::Tour);
        on_its_board.start = cover
            .knights()
            .next()
            .map(|start| cover.board().name(start));
        readings.pop();
        readings.extend(boards::read(block, &on_its_board));
        return;
    }
    let repeats = |more: &[Reading]| more.iter().all(|it| it.part.document.as_ref() == Ok(above));
    let more = boards::read(block, context);
    let lacks_board = more.iter().all(|it| it.part.document.is_err());
    if !(repeats(&more) || lacks_board && repeats(&boards::read(block, &on_its_board))) {
        readings.extend(more);
    }
}

/// The readings that are boards, and the others. If all seem slight, the largest is the board.
fn choose(readings: Vec<Reading>) -> (Vec<Reading>, Vec<Reading>) {
    let is_walk = |it: &Reading| {
        matches!(
            it.part.document,
            Ok(Document::Tour { .. } | Document::WrongTour { .. })
        )
    };
    let has_walk = readings
        .iter()
        .any(|it| it.role == Role::Board && is_walk(it));
    let (mut boards, mut others): (Vec<_>, Vec<_>) =
        readings.into_iter().partition(|it| match it.role {
            Role::Unsolved => it.is_solution && !has_walk,
            role => role == Role::Board,
        });
    if boards.is_empty() {
        let size = |it: &Reading| (it.last + 1 - it.first.number) * it.first.text.len();
        let largest = (0..others.len()).rev().max_by_key(|&at| size(&others[at]));
        boards.extend(largest.map(|at| others.remove(at)));
    }
    (boards, others)
}

/// A message that names unread places, each given by its first line and the number of its last.
fn name(mut places: Vec<(Line, usize)>) -> Option<String> {
    places.sort_by_key(|(first, _)| first.number);
    let name = |&(first, last): &(Line, usize)| match first.number {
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
