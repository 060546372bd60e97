//! The forms that list squares: chess names and coordinate pairs.

use std::collections::HashSet;

use knights_board::{Board, Move, Square};

use super::{
    Context, Document, Form, Line, Result, arrays, context::Kind, glyphs::are_glyphs,
    numbers::numbers_in, refuse, walk,
};

/// Chess names such as `a1 b3`, `1. Na1 2. Nb3` and `a1->b3`.
pub(super) fn names(lines: &[Line], context: &Context) -> Result<Document> {
    let mut names = Vec::new();
    lines
        .iter()
        .for_each(|line| _ = push_names(line.text, &mut names));
    named(&names, context)
}

/// The cover or tour through the squares with these names.
pub(super) fn named(names: &[&str], context: &Context) -> Result<Document> {
    let (span, squares) = placed(names)?;
    let board = context.board.unwrap_or(span);
    if board.rows() < span.rows() || board.cols() < span.cols() {
        names
            .iter()
            .try_for_each(|name| board.parse_square(name).map(drop))?;
    }
    let from_top = |at: Square| Square::new(board.rows() - 1 - at.row, at.col);
    list(board, squares.into_iter().map(from_top).collect(), context)
}

/// The smallest board that has squares with these names, and the squares with rows from the bottom.
pub(super) fn placed(names: &[&str]) -> Result<(Board, Vec<Square>)> {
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
pub(super) fn has_only_names(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(200)];
    let mut words = words(start).take(20).peekable();
    words.peek().is_some()
        && words.all(|word| names_of(word).is_some())
        && !start.contains([':', '='])
}

/// Adds the names on a line, and returns how many other words it has.
fn push_names<'a>(line: &'a str, names: &mut Vec<&'a str>) -> usize {
    let before = names.len();
    let others = words(line)
        .filter(|word| names_of(word).map(|more| names.extend(more)).is_none())
        .count();
    // Among words, something like `run1` is one more word.
    let is_long = |name: &&str| name.bytes().take_while(u8::is_ascii_alphabetic).count() > 2;
    let long = names[before..]
        .iter()
        .copied()
        .filter(is_long)
        .take(3)
        .count();
    if matches!(long, 1 | 2) && (others > 0 || line.contains([':', '='])) {
        return others + names.extract_if(before.., |name| is_long(name)).count();
    }
    others
}

pub(super) fn names_in(line: &str) -> Vec<&str> {
    let mut names = Vec::new();
    push_names(line, &mut names);
    names
}

/// How many squares a line of a list has, and how many words beside them.
pub(super) fn squares_and_words(form: Form, line: &str) -> (usize, usize) {
    match form {
        Form::Names => {
            let mut names = Vec::new();
            let words = push_names(line, &mut names);
            (names.len(), words)
        }
        _ => (
            pairs_in(line).map_or(1, |pairs| pairs.len()),
            words(line).count(),
        ),
    }
}

/// The two numbers in a text such as `3, 2`, `3/2`, `3 . 2` or `x=3, y=2`.
pub(super) fn pair(text: &str) -> Option<[u32; 2]> {
    let mut numbers = numbers_in(text);
    let pair = [numbers.next()?, numbers.next()?];
    let is_signed = |(at, _)| !text[..at].ends_with(char::is_numeric);
    let is_plain = numbers.next().is_none()
        && text.matches([',', ';', '\t']).count()
            <= 1 + usize::from(text.trim_end().ends_with(','))
        && !text.contains(['#', '*', '|'])
        && !text.match_indices('-').any(is_signed)
        && (!text.contains('.') || text.contains(" . "));
    is_plain.then_some(pair)
}

/// The pairs on a line, if each has its own brackets or they are set apart in some other way.
pub(super) fn pairs_in(line: &str) -> Option<Vec<[u32; 2]>> {
    let all = |pairs: Option<Vec<_>>, fewest| pairs.filter(|pairs| pairs.len() >= fewest);
    let groups = arrays::groups(line).map(|group| &line[group.inside]);
    let bracketed = groups
        .filter(|inside| numbers_in(inside).nth(1).is_some())
        .map(pair);
    all(bracketed.collect(), 1).or_else(|| {
        // A bare pair may be a row of a grid, unless a slash or a dash joins it.
        let is_joined = line.contains(['/', '-']) && !(line.len() > 3 && are_glyphs(line));
        let fewest = if is_joined { 1 } else { 2 };
        ["->", "→", ";", "\"", " ", ","]
            .iter()
            .find_map(|separator| {
                let texts = line
                    .split(separator)
                    .filter(|text| text.contains(char::is_numeric));
                let is_bare = |text: &&str| {
                    !text.contains(char::is_alphabetic)
                        && (fewest > 1 || !text.trim().ends_with('-'))
                };
                all(
                    texts
                        .map(|text| pair(Some(text).filter(is_bare)?))
                        .collect(),
                    fewest,
                )
            })
    })
}

/// Pairs of row and column.
pub(super) fn pairs(lines: &[Line], context: &Context) -> Result<Document> {
    let on_line =
        |line: &Line| pairs_in(line.text).unwrap_or_else(|| pair(line.text).into_iter().collect());
    paired(&lines.iter().flat_map(on_line).collect::<Vec<_>>(), context)
}

/// The cover or tour through these rows and columns, which count from 1, or from 0 if there is a 0.
pub(super) fn paired(pairs: &[[u32; 2]], context: &Context) -> Result<Document> {
    let first = u32::from(!pairs.as_flattened().contains(&0));
    let squares: Vec<_> = pairs
        .iter()
        .map(|[row, col]| Square::new(row - first, col - first))
        .collect();
    let board = context
        .board
        .map_or_else(|| span(squares.iter().copied()), Ok)?;
    if let Some(at) = squares.iter().find(|&&at| !board.contains(at)) {
        refuse!(
            "{},{} is off the {board} board: pairs are ROW,COL",
            at.row + first,
            at.col + first
        );
    }
    list(board, squares, context)
}

/// The smallest board that holds the squares.
fn span(squares: impl Iterator<Item = Square>) -> Result<Board> {
    let (rows, cols) = squares.fold((1, 1), |(rows, cols), at| {
        (
            at.row.saturating_add(1).max(rows),
            at.col.saturating_add(1).max(cols),
        )
    });
    Ok(format!("{rows}x{cols}").parse()?)
}

/// How many of the steps from one square to the next are knight's moves.
pub(super) fn knight_moves(squares: &[Square]) -> usize {
    squares
        .windows(2)
        .filter(|pair| Move::between(pair[0], pair[1]).is_some())
        .count()
}

/// A list is a tour if it mostly goes by knight's moves, or is too long to be meant as a cover.
pub(super) fn list(board: Board, mut squares: Vec<Square>, context: &Context) -> Result<Document> {
    let joints = || squares.get(1..).unwrap_or_default().chunks_exact(2);
    if 2 * joints().filter(|joint| joint[0] == joint[1]).count() > joints().len().max(1) {
        // Each move gives the square that it leaves as well as the one that it reaches.
        let breaks = joints().zip(2..).filter(|(joint, _)| joint[0] != joint[1]);
        let fault = |(joint, number): (&[Square], usize)| {
            let [end, start] = [joint[0], joint[1]].map(|square| board.name(square));
            format!("move {number} is from {start}, but the knight is on {end}")
        };
        if breaks.clone().next().is_some() {
            return Ok(walk::wrong(context.shape(board), breaks.map(fault)));
        }
        squares = squares
            .iter()
            .take(1)
            .chain(squares.iter().skip(1).step_by(2))
            .copied()
            .collect();
    }
    let seems_tour =
        2 * knight_moves(&squares) > squares.len() || 2 * squares.len() > board.area().max(24);
    if context.kind.map_or(seems_tour, |kind| kind == Kind::Tour) {
        let start = context
            .start
            .as_ref()
            .map(|name| board.parse_square(name))
            .transpose()?;
        if let Some(start) = start.filter(|start| squares.first() != Some(start)) {
            squares.insert(0, start);
        }
        return Ok(walk::judge(context.shape(board), &squares));
    }
    if context.board.is_none() {
        refuse!(
            "a list of {} knights does not say how large its board is: add --board, as in --board 8",
            squares.len()
        );
    }
    let mut seen = HashSet::new();
    if let Some(&twice) = squares.iter().find(|&&square| !seen.insert(square)) {
        refuse!(
            "{} is listed twice: a square holds one knight",
            board.name(twice)
        );
    }
    context.cover(board, squares)
}
