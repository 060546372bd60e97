//! The lines at which a paragraph could be cut.

use crate::read::{
    grid::row::GridRow, layout::form::Form, line::TextLine, list::digits::are_all_digits,
};

/// The lines above a paragraph's body, the body, and the lines below it, if any of those could be a
/// title or a note: a count over a grid, or a sentence that names a square or two.
pub fn margins<'a, 'b>(form: Form, lines: &'b [TextLine<'a>]) -> Option<[&'b [TextLine<'a>]; 3]> {
    let middle = &lines[lines.len() / 2];
    let is_count = |line: &TextLine| {
        let row = GridRow::new(line.text);
        matches!(row.width(), 1 | 2)
            && row.words().all(are_all_digits)
            && row.width() < GridRow::new(middle.text).width()
    };
    let measure = |line: &TextLine| {
        let (squares, words) = form.squares_and_words(line.text);
        (squares, words.len())
    };
    // A whole list may be on one line, between a title and a note.
    let usual_words = (form != Form::Grid).then(|| {
        let long = lines
            .iter()
            .take(3)
            .map(measure)
            .find(|&(squares, _)| squares > 2);
        long.unwrap_or_else(|| measure(middle)).1
    });
    let is_margin = |line: &&TextLine| match usual_words {
        None => is_count(line),
        Some(usual) => matches!(measure(line), (..=2, words @ 1..) if words != usual),
    };
    let (above, rest) = lines.split_at(lines.iter().take_while(is_margin).count());
    let (body, below) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_margin).count());
    (1..lines.len())
        .contains(&body.len())
        .then_some([above, body, below])
}

/// The paragraph cut at the gaps that are wider than its narrowest. A lone row of a grid stays with its
/// neighbour, since a rule often stands under a table's first row.
pub fn stacked<'a, 'b>(form: Form, lines: &'b [TextLine<'a>]) -> Vec<&'b [TextLine<'a>]> {
    let usual = lines.iter().skip(1).map(|line| line.gap).min().unwrap_or(0);
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for run in lines.chunk_by(|_, next| next.gap == usual) {
        if end > 0 && (form != Form::Grid || run.len() > 1 && end - start > 1) {
            pieces.push(&lines[std::mem::replace(&mut start, end)..end]);
        }
        end += run.len();
    }
    pieces.push(&lines[start..]);
    pieces
}
