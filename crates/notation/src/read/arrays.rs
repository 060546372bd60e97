//! Brackets within brackets, as programming languages print a matrix or a list of pairs.

use std::ops::Range;

use super::{Form, Line, lines::line_ends, lists::pair, row::Row};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// The length of `text` up to the end of the last bracket that opens in its first `line` bytes, or
/// all of it if that is never closed.
pub(super) fn length(text: &str, line: usize) -> Option<usize> {
    let first = memchr::memchr3(b'[', b'(', b'{', &text.as_bytes()[..line])?;
    let (mut depth, mut end) = (0usize, text.len());
    for (c, at) in text.bytes().map(char::from).zip(0..).skip(first) {
        if depth == 0 && at >= line {
            break;
        } else if OPENING.contains(&c) {
            (depth, end) = (depth + 1, text.len());
        } else if CLOSING.contains(&c) && depth > 0 {
            depth -= 1;
            end = if depth == 0 { at + 1 } else { end };
        }
    }
    Some(end)
}

/// What is inside a pair of brackets that holds no others.
pub(super) struct Group {
    pub inside: Range<usize>,
    depth: usize,
    /// Whether it is the first within the brackets round it.
    is_first: bool,
}

pub(super) fn groups(text: &str) -> impl Iterator<Item = Group> {
    let (mut depth, mut start, mut opened) = (0usize, 0, 0);
    let bytes = text.bytes().map(char::from).enumerate();
    bytes.filter_map(move |(at, c)| {
        if OPENING.contains(&c) {
            (depth, start, opened) = (depth + 1, at + 1, opened + 1);
        } else if CLOSING.contains(&c) {
            let group = (opened > 0).then_some(Group {
                inside: start..at,
                depth,
                is_first: opened > 1,
            });
            (depth, opened) = (depth.saturating_sub(1), 0);
            return group;
        }
        None
    })
}

/// The rows or the lists of pairs in an array that starts on line `number`, or none if `text` holds
/// no array. The innermost brackets are rows, and whatever is outside them is decoration.
pub(super) fn rows(text: &str, mut number: usize) -> Vec<(Form, Line<'_>)> {
    let mut groups: Vec<_> = groups(text).collect();
    let deepest = groups.iter().map(|group| group.depth).max().unwrap_or(0);
    groups.retain(|group| group.depth == deepest && deepest > 1);
    let inside = |group: &Group| &text[group.inside.clone()];
    let pairs: Option<Vec<_>> = groups.iter().map(|group| pair(inside(group))).collect();
    let mut counted = 0;
    let mut line = |span: Range<usize>, is_first: bool| {
        number += line_ends(&text[std::mem::replace(&mut counted, span.start)..span.start]);
        Line {
            number,
            text: &text[span],
            gap: is_first.into(),
            labelled: false,
        }
    };
    if pairs.is_some_and(|pairs| pairs.as_flattened().iter().any(|&number| number > 1)) {
        // The first list keeps the words before it, which may show that it is a title.
        let list = |(at, list): (usize, &[Group])| {
            let start = if at == 0 { 0 } else { list[0].inside.start - 1 };
            (
                Form::Pairs,
                line(start..list[list.len() - 1].inside.end + 1, true),
            )
        };
        return groups
            .chunk_by(|_, next| !next.is_first)
            .enumerate()
            .map(list)
            .collect();
    }
    if !groups.iter().any(|group| {
        Row::new(inside(group)).is_row()
            || groups.len() > 1 && Form::of(inside(group)).0 == Form::Grid
    }) {
        return Vec::new();
    }
    let row = |group: &Group| (Form::Grid, line(group.inside.clone(), group.is_first));
    groups.iter().map(row).collect()
}
