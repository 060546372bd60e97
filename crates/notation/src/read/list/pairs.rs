//! Squares by row and column.

use knights_board::Square;

use crate::read::{
    Document, Result,
    given::Given,
    grid::signs::are_signs,
    line::TextLine,
    list::{
        brackets,
        squares::{from_0_or_1, list, span},
    },
    refuse,
};

/// The runs of digits in a text.
pub fn numbers_in(text: &str) -> impl Iterator<Item = u32> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter(|run| !run.is_empty())
        .map(|run| run.parse().unwrap_or(u32::MAX))
}

/// The two numbers in a text such as `3, 2`, `3/2`, `3 . 2` or `x=3, y=2`.
pub fn pair(text: &str) -> Option<[u32; 2]> {
    let mut numbers = numbers_in(text);
    let pair = [numbers.next()?, numbers.next()?];
    let is_signed = |(at, _)| !text[..at].ends_with(char::is_numeric);
    let mut words = text
        .split([' ', ',', ';', '\t'])
        .filter(|word| !word.is_empty());
    let is_dotted = words.nth(1) == Some(".");
    let is_plain = numbers.next().is_none()
        && text.matches([',', ';', '\t']).count()
            <= 1 + usize::from(is_dotted || text.trim_end().ends_with(','))
        && !text.contains(['#', '*', '|'])
        && !text.match_indices('-').any(is_signed)
        && (!text.contains('.') || is_dotted);
    is_plain.then_some(pair)
}

/// The pairs on a line, if each has its own brackets or they are set apart in some other way.
pub fn pairs_in(line: &str) -> Option<Vec<[u32; 2]>> {
    let all = |pairs: Option<Vec<_>>, fewest| pairs.filter(|pairs| pairs.len() >= fewest);
    let groups = brackets::groups(line).map(|group| &line[group.inside]);
    let bracketed = groups
        .filter(|inside| numbers_in(inside).nth(1).is_some())
        .map(pair);
    all(bracketed.collect(), 1).or_else(|| {
        // A bare pair may be a row of a grid, unless a slash or a dash joins it.
        let is_joined = line.contains(['/', '-']) && !(line.len() > 3 && are_signs(line));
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
pub fn read(lines: &[TextLine], given: &Given) -> Result<Document> {
    let on_line = |line: &TextLine| {
        pairs_in(line.text).unwrap_or_else(|| pair(line.text).into_iter().collect())
    };
    paired(&lines.iter().flat_map(on_line).collect::<Vec<_>>(), given)
}

/// The cover or tour through these rows and columns.
pub fn paired(pairs: &[[u32; 2]], given: &Given) -> Result<Document> {
    from_0_or_1(pairs.as_flattened(), |first| {
        counted_from(first, pairs, given)
    })
}

fn counted_from(first: u32, pairs: &[[u32; 2]], given: &Given) -> Result<Document> {
    let squares: Vec<_> = pairs
        .iter()
        .map(|[row, col]| Square::new(row - first, col - first))
        .collect();
    let board = given
        .board
        .map_or_else(|| span(squares.iter().copied()), Ok)?;
    if let Some(at) = squares.iter().find(|&&at| !board.contains(at)) {
        refuse!(
            "{},{} is off the {board} board: pairs are ROW,COL",
            at.row + first,
            at.col + first
        );
    }
    list(board, squares, given)
}
