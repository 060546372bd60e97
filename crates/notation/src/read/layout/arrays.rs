//! Brackets within brackets, as programming languages print a matrix or a list of pairs.

use std::ops::Range;

use crate::read::{
    grid::row::GridRow,
    layout::form::Form,
    line::{TextLine, line_ends},
    list::{
        brackets::{self, Group},
        pairs::pair,
    },
};

/// The rows or the lists of pairs in an array that starts on line `number`, or none if `text` holds
/// no array. The innermost brackets are rows, and whatever is outside them is decoration.
pub fn rows(text: &str, mut number: usize) -> Vec<(Form, TextLine<'_>)> {
    let mut groups: Vec<_> = brackets::groups(text).collect();
    let deepest = groups.iter().map(|group| group.depth).max().unwrap_or(0);
    groups.retain(|group| group.depth == deepest && deepest > 1);
    let inside = |group: &Group| &text[group.inside.clone()];
    let pairs: Option<Vec<_>> = groups.iter().map(|group| pair(inside(group))).collect();
    let mut counted = 0;
    let mut line = |span: Range<usize>, is_first: bool| {
        number += line_ends(&text[std::mem::replace(&mut counted, span.start)..span.start]);
        TextLine {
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
        GridRow::new(inside(group)).is_row()
            || groups.len() > 1 && Form::of(inside(group)).0 == Form::Grid
    }) {
        return Vec::new();
    }
    let row = |group: &Group| (Form::Grid, line(group.inside.clone(), group.is_first));
    groups.iter().map(row).collect()
}
