//! The places where a block could be cut into several boards.

use super::{Form, Line, Table, lists, row::Row};

/// No grid is cut into pieces narrower than this, so that labels stay with their board.
const NARROWEST: usize = 3;

/// The lines above and below a block's body that could be a title or a note: a count over a grid,
/// or a sentence that names a square or two.
pub(super) fn margins<'a, 'b>(form: Form, lines: &'b [Line<'a>]) -> [&'b [Line<'a>]; 3] {
    let measure = |line: &Line| match form {
        Form::Grid => {
            let row = Row::new(line.text);
            let is_drawn = row
                .words()
                .any(|word| !word.chars().all(char::is_alphanumeric));
            let is_wide = row.width() >= NARROWEST || row.words().next().is_none();
            (
                if is_drawn || is_wide {
                    NARROWEST
                } else {
                    row.width()
                },
                usize::from(is_wide),
            )
        }
        _ => lists::squares_and_words(form, line.text),
    };
    // A long list may fill one line, between a title and a note.
    let middle = lines.get(lines.len() / 2).map(measure).unwrap_or_default();
    let mut near = lines.iter().take(3).map(measure);
    let model = near
        .find(|&(squares, _)| squares > 2 && form != Form::Grid)
        .unwrap_or(middle);
    let is_margin = |line: &&Line| {
        let (squares, words) = measure(line);
        squares <= 2 && words != model.1 && (form == Form::Grid) == (words == 0)
    };
    let (above, rest) = lines.split_at(lines.iter().take_while(is_margin).count());
    let (body, below) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_margin).count());
    [above, body, below]
}

/// The block cut at the gaps that are wider than its narrowest. A lone row of a grid stays with its
/// neighbour, since a rule often stands under a table's first row.
pub(super) fn stacked<'a, 'b>(form: Form, lines: &'b [Line<'a>]) -> Vec<&'b [Line<'a>]> {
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

/// A grid cut at the blank strips that run through all its rows and are wider than the usual space
/// between squares. In a spreadsheet, those are the empty columns.
pub(super) fn side_by_side<'a>(lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let holds = |signs: &[char]| lines.iter().any(|line| line.text.contains(signs));
    let ends = Table::new(&[lines[0], lines[lines.len() / 2]]);
    let Some(ends) = ends.ok().filter(|_| lines.len() > 1) else {
        return vec![lines.to_vec()];
    };
    let (visits, by_cell) = (
        ends.holds_visits(),
        lines[0].text.contains([',', ';', '\t']),
    );
    // The OEIS draws with `o` and `X`, and fills the space between its boards with dots.
    let dots_fill = !visits && holds(&['o']) && holds(&['X']) && holds(&[' ']);
    let is_space = |c: char| " \t,;\"|│".contains(c) || c == '.' && dots_fill;
    let columns = |text: &'a str| {
        text.char_indices().scan(0, move |column, (at, c)| {
            let here = *column;
            *column += usize::from(!by_cell || matches!(c, ',' | ';' | '\t'));
            Some((at, here, c))
        })
    };
    let mut used = Vec::new();
    for (_, column, c) in lines.iter().flat_map(|line| columns(line.text)) {
        if !is_space(c) {
            used.resize(used.len().max(column + 1), false);
            used[column] = true;
        }
    }
    let filled: Vec<_> = (0..used.len()).filter(|&column| used[column]).collect();
    let spaces = || {
        filled
            .windows(2)
            .map(|pair| (pair[0] + 1, pair[1] - pair[0] - 1))
    };
    let is_packed = !visits && ends.rows.iter().any(|row| row.width() > row.cells.len());
    let usual = match spaces()
        .map(|(_, width)| width)
        .filter(|&width| width > 0)
        .min()
    {
        Some(narrowest) if !by_cell && !is_packed => narrowest + usize::from(visits),
        _ if by_cell
            && super::glyphs::blanks_are_empty_cells(
                lines.iter().map(|line| Row::new(line.text)),
            ) =>
        {
            usize::MAX
        }
        _ => 0,
    };
    let before = |column| filled.partition_point(|&other| other < column);
    let mut cuts = vec![0];
    for (start, width) in spaces().filter(|&(_, width)| width > usual) {
        let (left, right) = (
            before(start) - before(cuts[cuts.len() - 1]),
            filled.len() - before(start),
        );
        if left.min(right) >= NARROWEST {
            cuts.push(start + width / 2);
        }
    }
    if cuts.len() == 1 {
        return vec![lines.to_vec()];
    }
    let mut pieces = vec![Vec::new(); cuts.len()];
    for line in lines {
        let mut places = columns(line.text).peekable();
        let mut start = 0;
        for (piece, &cut) in pieces.iter_mut().zip(cuts[1..].iter().chain([&usize::MAX])) {
            while places.next_if(|&(_, column, _)| column < cut).is_some() {}
            let end = places.peek().map_or(line.text.len(), |&(at, ..)| at);
            let text = &line.text[std::mem::replace(&mut start, end)..end];
            let text = if dots_fill {
                text.trim_matches(is_space)
            } else {
                text
            };
            piece.extend((!text.chars().all(is_space)).then_some(Line { text, ..*line }));
            if end == line.text.len() {
                break;
            }
        }
    }
    pieces
}
