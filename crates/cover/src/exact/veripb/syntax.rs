//! Literals and sums, as VeriPB reads them.

use std::fmt::Write;

use knights_board::{Board, Square};

/// That a knight stands on `square`, or that none does.
pub fn literal(board: Board, square: Square, occupied: bool) -> String {
    let sign = if occupied { "" } else { "~" };
    format!("{sign}x_{}", board.name(square))
}

pub fn negated(literal: &str) -> String {
    match literal.strip_prefix('~') {
        Some(variable) => variable.into(),
        None => format!("~{literal}"),
    }
}

/// The terms whose coefficients are not zero, each followed by a space.
pub fn sum<L: AsRef<str>>(terms: impl IntoIterator<Item = (i64, L)>) -> String {
    let mut text = String::new();
    for (coefficient, literal) in terms.into_iter().filter(|term| term.0 != 0) {
        write!(text, "{coefficient} {} ", literal.as_ref()).expect("a string takes any text");
    }
    text
}

/// That not all of these hold.
pub fn denial<'a>(literals: impl IntoIterator<Item = &'a String>) -> String {
    sum(literals.into_iter().map(|literal| (1, negated(literal)))) + ">= 1"
}
