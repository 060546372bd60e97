//! A drawing of a board with holes.

use knights_board::Shape;

use crate::read::{
    Result, excerpt,
    grid::table::{self, Table},
    layout::{
        form::{Form, could_hold_squares},
        outline::TextOutline,
    },
    refuse,
};

const EXPECTED: &str = "a holes file has # for a missing square and . for a present one";

pub fn read(text: &str) -> Result<Shape> {
    let outline = TextOutline::new(text, None);
    let mut grids = outline
        .paragraphs
        .iter()
        .filter(|paragraph| paragraph.form == Form::Grid);
    let Some(grid) = grids.next() else {
        refuse!("found no board: {EXPECTED}");
    };
    if let Some(line) = grids
        .flat_map(|grid| &grid.lines)
        .chain(
            outline
                .prose
                .iter()
                .filter(|line| could_hold_squares(line.text)),
        )
        .next()
    {
        refuse!(
            "line {} is not part of the board: {}; {EXPECTED}",
            line.number,
            excerpt(line.text)
        );
    }
    let table = Table::new(&grid.lines)?
        .without_labels()
        .without_margins()?
        .sign_by_sign();
    let count = |sign| {
        table
            .rows
            .iter()
            .flat_map(|row| row.words())
            .filter(|&word| word == sign)
            .count()
    };
    // Puzzles draw each square as 0 and the start as 1, and leave the holes blank or dashed.
    let is_puzzle = count("0") > 0 && count("1") <= 1;
    let (present, missing): (&[_], &[_]) = match is_puzzle {
        true if count("#") == 0 => (&["0", "1"], &["", "-"]),
        true => (&["0", "1"], &["#"]),
        false => (&["."], &["#"]),
    };
    let rows = table.filled(|word| word, "", is_puzzle);
    let board = table::rectangle(&table, rows.iter().map(Vec::len))?;
    let signs = || board.squares().zip(rows.iter().flatten());
    if let Some((square, sign)) =
        signs().find(|(_, sign)| !present.contains(sign) && !missing.contains(sign))
    {
        refuse!("{} is '{sign}': {EXPECTED}", board.name(square));
    }
    let shape = Shape::new(
        board,
        signs()
            .filter(|(_, sign)| missing.contains(sign))
            .map(|(square, _)| square),
    );
    if shape.area() == 0 {
        refuse!("every square is a hole: {EXPECTED}");
    }
    if shape.holes().is_empty() && count("1") == 1 {
        refuse!("the one 1 could be a hole or the start: {EXPECTED}");
    }
    Ok(shape)
}
