//! Squares by their chess names.

use knights_board::{Board, Square};

use crate::read::{
    Document, Result,
    given::Given,
    line::TextLine,
    list::squares::{list, span},
};

/// Chess names such as `a1 b3`, `1. Na1 2. Nb3` and `a1->b3`.
pub fn read(lines: &[TextLine], given: &Given) -> Result<Document> {
    let texts = lines.iter().map(|line| line.text);
    let mut moves = texts.clone().flat_map(outside_braces);
    let is_pgn = moves.any(|text| text.contains("1. N") || text.contains("1.N"));
    let names: Vec<_> = match is_pgn {
        true => texts.flat_map(outside_braces).flat_map(names_in).collect(),
        false => texts.flat_map(names_in).collect(),
    };
    named(&names, given)
}

/// A line of PGN without its comments, which may start on the line above or end on the next.
fn outside_braces(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split('{').enumerate();
    pieces.filter_map(|(at, piece)| {
        piece
            .rsplit_once('}')
            .map(|(_, after)| after)
            .or((at == 0).then_some(piece))
    })
}

/// The cover or tour through the squares with these names.
pub fn named(names: &[&str], given: &Given) -> Result<Document> {
    let (span, squares) = placed(names)?;
    let board = given.board.unwrap_or(span);
    if board.rows() < span.rows() || board.cols() < span.cols() {
        names
            .iter()
            .try_for_each(|name| board.parse_square(name).map(drop))?;
    }
    let from_top = |at: Square| Square::new(board.rows() - 1 - at.row, at.col);
    list(board, squares.into_iter().map(from_top).collect(), given)
}

/// The smallest board that has squares with these names, and the squares with rows from the bottom.
pub fn placed(names: &[&str]) -> Result<(Board, Vec<Square>)> {
    let largest = Board::new(Board::MAX_SIDE, Board::MAX_SIDE);
    let from_bottom = |at: Square| Square::new(largest.rows() - 1 - at.row, at.col);
    let squares = names
        .iter()
        .map(|name| Ok(from_bottom(largest.parse_square(name)?)));
    let squares = squares.collect::<Result<Vec<_>>>()?;
    Ok((span(squares.iter().copied())?, squares))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// The first name in a word such as `b3` or `a1b3`, and the rest of the word.
fn split_name(word: &str) -> Option<(&str, &str)> {
    let file = word.bytes().take_while(u8::is_ascii_alphabetic).count();
    let rank = word[file..].bytes().take_while(u8::is_ascii_digit).count();
    let is_one_case = word.as_bytes()[..file]
        .is_sorted_by(|a, b| a.is_ascii_lowercase() == b.is_ascii_lowercase());
    let is_name =
        (1..=7).contains(&file) && rank > 0 && is_one_case && !word[file..].starts_with('0');
    is_name.then(|| word.split_at(file + rank))
}

/// The names that make up a word, after any piece's letter, as in `Nb3` and `Nxb3`.
fn names_of(word: &str) -> Option<impl Iterator<Item = &str>> {
    let word = match word.as_bytes() {
        [b'N', b'x', b'a'..=b'h', b'1'..=b'8'] => &word[2..],
        [b'N', b'a'..=b'z', ..] | [b'A'..=b'Z', b'a'..=b'z', b'1'..=b'9', ..] => &word[1..],
        _ => word,
    };
    let splits = std::iter::successors(split_name(word), |&(_, rest)| split_name(rest));
    splits
        .clone()
        .last()?
        .1
        .is_empty()
        .then(|| splits.map(|(name, _)| name))
}

/// Whether a line has no label, and has words that are all names. The start of a long one will do.
pub fn has_only_names(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(200)];
    let mut words = words(start).take(20).peekable();
    words.peek().is_some()
        && words.all(|word| names_of(word).is_some())
        && !start.contains([':', '='])
}

/// The words of a line that are no names.
pub fn other_words(line: &str) -> impl Iterator<Item = &str> {
    words(line).filter(|word| names_of(word).is_none())
}

pub fn names_in(line: &str) -> Vec<&str> {
    let mut names: Vec<_> = words(line).filter_map(names_of).flatten().collect();
    // Among words, something like `run1` is one more word.
    let is_long = |name: &str| name.bytes().take_while(u8::is_ascii_alphabetic).count() > 2;
    let long = names.iter().filter(|name| is_long(name)).take(3).count();
    if matches!(long, 1 | 2) && (line.contains([':', '=']) || other_words(line).next().is_some()) {
        names.retain(|name| !is_long(name));
    }
    names
}
