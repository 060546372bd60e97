//! The form of a line, told from that line alone.

use knights_board::Board;

use super::{
    context, fen,
    glyphs::are_glyphs,
    lists::{names_in, pairs_in},
    numbers::numbers_in,
    row::{Row, is_count, is_square, number},
    variables,
};

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Numbers and signs: a row of a grid, move digits, or squares by number.
    Grid,
    /// Squares by their chess names.
    Names,
    /// Squares by row and column.
    Pairs,
    /// So many numbers among words, as in `Step 3: row 2, column 0`.
    Worded(usize),
    Fen,
    /// A solver's value for a square.
    Variable,
    Json,
    /// A comment such as `# cover 8x8`.
    Heading,
    /// Only `-` or only `_`: a rule, or a row of empty squares.
    Dashes,
    /// Only empty cells: a gap in a spreadsheet, or a row of empty squares.
    EmptyCells,
    /// A title or a note.
    Prose,
    /// A blank line, a border or a comment.
    Gap,
}

impl Form {
    /// The form of `line`, and the line without any label before its numbers or signs.
    pub fn of(line: &str) -> (Self, &str) {
        if !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit()) {
            return (Self::Grid, line);
        }
        if let Some(comment) = comment(line) {
            let is_heading = context::heading(comment).is_some();
            return (if is_heading { Self::Heading } else { Self::Gap }, comment);
        }
        let row = Row::new(line);
        if let Some(rule) = rule(&row) {
            return (rule, line);
        }
        let is_clean = row.strays().next().is_none();
        let form = match is_clean {
            true if pairs_in(line).is_some() => Self::Pairs,
            // A title such as 10x10 is made of the signs of a cover.
            true if row.words().count() == 1 && row.words().all(is_size) => Self::Prose,
            // So is a name such as n1.
            true if line.contains(char::is_alphabetic) && !names_in(line).is_empty() => Self::Names,
            true => Self::Grid,
            false if fen::placements(line).any(|word| word.contains(['N', 'n'])) => Self::Fen,
            false if variables::variable(line).is_some() => Self::Variable,
            false => return Self::among_words(line),
        };
        (form, line)
    }

    fn among_words(line: &str) -> (Self, &str) {
        let unlabelled = without_label(line);
        let row = Row::new(unlabelled);
        let is_pairs = pairs_in(unlabelled).is_some();
        let is_digits =
            |word: &str| word.len() >= super::digits::FEWEST_MOVES && !word.contains(['8', '9']);
        if !is_pairs
            && row.strays().next().is_none()
            && (row.width() > 2 || row.words().any(is_digits))
        {
            return (Self::Grid, unlabelled);
        }
        match numbers_in(line).count() {
            _ if !names_in(line).is_empty() => (Self::Names, line),
            _ if pairs_in(line).is_some() => (Self::Pairs, line),
            _ if is_pairs => (Self::Pairs, unlabelled),
            // A solver lists its constraints, such as `cover_a1`, beside its variables.
            count if count == 0 || line.contains("cover_") || line.contains("apart_") => {
                (Self::Prose, line)
            }
            count => (Self::Worded(count), line),
        }
    }

    /// Whether lines of this form make a block.
    pub fn holds_squares(self) -> bool {
        !matches!(
            self,
            Self::Heading | Self::Dashes | Self::EmptyCells | Self::Prose | Self::Gap
        )
    }
}

fn is_size(word: &str) -> bool {
    word.contains(['x', 'X']) && word.parse::<Board>().is_ok()
}

/// What follows a comment mark. A row may start with `#` for a hole, so a comment needs a word.
fn comment(line: &str) -> Option<&str> {
    let rest = ["#", "//", "%", "c "]
        .iter()
        .find_map(|mark| line.trim_start().strip_prefix(mark))?;
    let has_word = rest
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word.len() > 1 && !are_glyphs(word));
    // A spreadsheet's error cell, such as `#REF!`, starts a row.
    let cells = rest.split([',', ';', '\t']).skip(1);
    let is_row = line.starts_with('#') && cells.filter(|cell| is_square(cell)).count() > 1;
    (has_word && !is_row).then_some(rest)
}

/// The form of a line that is drawn across the page, or has nothing in it.
fn rule(row: &Row) -> Option<Form> {
    let text = row.text.trim();
    let is_box = |c| matches!(c, '\u{2500}'..='\u{257f}') && !matches!(c, '│' | '║' | '┃');
    if row.words().next().is_none() {
        let has_cells = row.cells.len() > 1 && !text.contains(['[', ']', '(', ')', '{', '}']);
        return Some(if has_cells {
            Form::EmptyCells
        } else {
            Form::Gap
        });
    }
    if !text
        .chars()
        .all(|c| is_box(c) || "-_+=:|,;\" \t".contains(c))
    {
        None
    } else if text.contains(is_box) || ["==", "+-", ":-"].iter().any(|run| text.contains(run)) {
        Some(Form::Gap)
    } else {
        (text.contains("--") || text.contains("__")).then_some(Form::Dashes)
    }
}

/// The line after a label such as `board =`, `Row 3:`, `array(` or a row's letter.
fn without_label(line: &str) -> &str {
    let after_letter = || {
        let rest = line.trim_start().strip_prefix(char::is_alphabetic)?;
        rest.starts_with([' ', '\t', '|', ',', ';']).then_some(rest)
    };
    let after_name = line.rfind([':', '=']).map(|at| &line[at + 1..]);
    let rest = after_name.or_else(after_letter).unwrap_or(line);
    let list = rest
        .rfind(['[', '(', '{'])
        .filter(|&at| rest[..at].contains(char::is_alphabetic));
    let rest = list.map_or(rest, |at| &rest[at..]);
    // Prolog ends an answer with a full stop.
    let last = rest.trim_end().strip_suffix("].");
    last.unwrap_or(rest)
}

/// Whether a line that is taken for a title or a note has enough in it to be part of a board.
pub(super) fn could_hold_squares(line: &str) -> bool {
    let row = Row::new(line);
    let is_drawn = |word: &str| {
        let signs = word
            .chars()
            .filter(|&c| !c.is_alphanumeric() && are_glyphs(&c.to_string()));
        word.len() > 2 && 2 * signs.count() > word.chars().count()
    };
    let squares = row
        .words()
        .filter(|word| !word.contains(char::is_alphabetic));
    squares.clone().filter(|word| is_square(word)).count() > 2
        && !is_count(squares.filter_map(number))
        || row.strays().any(is_drawn)
}
