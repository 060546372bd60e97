//! Grids side by side. A gutter is a blank strip through all the rows that is wider than the usual
//! space between squares, or in a spreadsheet an empty column, or a delimiter between whole rows.

use std::collections::BTreeMap;

use crate::read::{
    grid::{cover::blanks_are_empty_cells, row::GridRow, table::Table},
    line::TextLine,
};

/// No piece is narrower than this, so that labels stay with their board.
const NARROWEST: usize = 3;

/// How a grid's lines divide into columns.
#[derive(Clone, Copy)]
struct Columns {
    /// Whether a column is a cell of a spreadsheet, and not a character.
    are_cells: bool,
    /// The OEIS draws with `o` and `X`, and fills the space between its boards with dots.
    dots_are_spaces: bool,
}

impl Columns {
    fn is_space(self, c: char) -> bool {
        matches!(c, ' ' | '\t' | ',' | ';' | '"' | '|' | '│') || c == '.' && self.dots_are_spaces
    }

    /// Each character, with its offset and its column.
    fn of(self, text: &str) -> impl Iterator<Item = (usize, char, usize)> {
        text.char_indices().scan(0, move |next, (at, c)| {
            let column = *next;
            *next += usize::from(!self.are_cells || matches!(c, ',' | ';' | '\t'));
            Some((at, c, column))
        })
    }

    /// The columns in which some line has something.
    fn filled(self, lines: &[TextLine]) -> Vec<usize> {
        let mut is_filled =
            vec![false; lines.iter().map(|line| line.text.len()).max().unwrap_or(0)];
        for line in lines {
            self.of(line.text)
                .for_each(|(_, c, column)| is_filled[column] |= !self.is_space(c));
        }
        (0..is_filled.len())
            .filter(|&column| is_filled[column])
            .collect()
    }

    /// The lines of each piece, where every piece but the first starts at one of `cuts`.
    fn divide<'a>(self, lines: &[TextLine<'a>], cuts: &[usize]) -> Vec<Vec<TextLine<'a>>> {
        let mut pieces = vec![Vec::new(); cuts.len() + 1];
        for line in lines {
            let (mut columns, mut start) = (self.of(line.text), 0);
            let ends = cuts
                .iter()
                .map_while(|&cut| Some(columns.find(|&(.., column)| column >= cut)?.0));
            for (end, piece) in ends.chain([line.text.len()]).zip(&mut pieces) {
                let text = &line.text[std::mem::replace(&mut start, end)..end];
                let inner = text.trim_matches(|c| self.is_space(c));
                let text = if self.dots_are_spaces { inner } else { text };
                piece.extend((!inner.is_empty()).then_some(TextLine { text, ..*line }));
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }
}

/// The grids whose rows each fill one cell, as `paste` joins them.
fn pasted<'a>(lines: &[TextLine<'a>]) -> Option<Vec<Vec<TextLine<'a>>>> {
    let mut pieces = BTreeMap::<_, Vec<_>>::new();
    for line in lines {
        for (at, text) in line.text.split([',', ';', '\t', '|']).enumerate() {
            let row = GridRow::new(text);
            if row.is_row() {
                pieces
                    .entry(at)
                    .or_default()
                    .push(TextLine { text, ..*line });
            } else if row.width() > 0 {
                return None;
            }
        }
        if pieces.len() < 2 {
            return None;
        }
    }
    Some(pieces.into_values().collect())
}

/// The grids between the gutters, if there are any.
pub fn cut<'a>(lines: &[TextLine<'a>]) -> Option<Vec<Vec<TextLine<'a>>>> {
    if lines.len() < 2 {
        return None;
    }
    pasted(lines).or_else(|| spaced(lines))
}

fn spaced<'a>(lines: &[TextLine<'a>]) -> Option<Vec<Vec<TextLine<'a>>>> {
    let holds = |sign| lines.iter().any(|line| line.text.contains(sign));
    let delimiters = [',', ';', '\t'];
    let dots_are_spaces = holds('o') && holds('X');
    let are_cells = !dots_are_spaces
        && lines
            .iter()
            .any(|line| line.text.trim_matches(delimiters).contains(delimiters));
    let rows = lines.iter().map(|line| GridRow::new(line.text));
    if !are_cells && !dots_are_spaces && !holds(' ') || are_cells && blanks_are_empty_cells(rows) {
        return None;
    }
    let columns = Columns {
        are_cells,
        dots_are_spaces,
    };
    let filled = columns.filled(lines);
    let space = |after: usize| filled[after] - filled[after - 1] - 1;
    let narrowest = (1..filled.len())
        .map(space)
        .filter(|&width| width > 0)
        .min()?;
    let sample = Table::new(&[lines[0], lines[lines.len() / 2]]).ok()?;
    let usual = match sample.holds_visits() {
        _ if are_cells => 0,
        // A column of short numbers leaves a little more.
        true => narrowest + 1,
        false if sample.rows.iter().any(|row| row.width() > row.cells.len()) => 0,
        false => narrowest,
    };
    let (mut cuts, mut start) = (Vec::new(), 0);
    for after in (1..filled.len()).filter(|&after| space(after) > usual) {
        if (after - start).min(filled.len() - after) >= NARROWEST {
            cuts.push(filled[after] - space(after).div_ceil(2));
            start = after;
        }
    }
    (!cuts.is_empty()).then(|| columns.divide(lines, &cuts))
}
