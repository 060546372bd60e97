//! Brackets of any kind, and what they enclose.

use std::ops::Range;

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// The length of `text` up to the end of the last bracket that opens in its first `line` bytes, or
/// all of it if that is never closed.
pub fn length(text: &str, line: usize) -> Option<usize> {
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
pub struct Group {
    pub inside: Range<usize>,
    pub depth: usize,
    /// Whether it is the first within the brackets round it.
    pub is_first: bool,
}

pub fn groups(text: &str) -> impl Iterator<Item = Group> {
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
