//! A solver's answer to the integer program that `graph` writes: a line for each variable.

use std::collections::HashSet;

use crate::read::{
    Document, Result, excerpt,
    given::{Given, Subject},
    line::TextLine,
    list::names,
    refuse,
};

/// Solvers leave an integer this far from a whole number.
const TOLERANCE: f64 = 1e-4;

/// The square of a variable such as `x_a1`, and the rest of the line.
pub fn variable(line: &str) -> Option<(&str, &str)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (before, after) = line.split_once("x_")?;
    let (name, rest) = after.split_at(after.find(|c| !is_word(c)).unwrap_or(after.len()));
    (!before.ends_with(is_word) && names::names_in(name) == [name]).then_some((name, rest))
}

/// Whether the line is about one of the program's constraints, which solvers list too.
pub fn is_constraint(line: &str) -> bool {
    let is_named = |word: &str| {
        ["cover_", "apart_"]
            .iter()
            .any(|kind| word.starts_with(kind))
    };
    line.split_whitespace().any(is_named)
}

/// The number after a variable's name, except where a solver has its own layout.
fn value(line: &str, after_name: &str) -> Option<f64> {
    let is_space = |c: char| c.is_whitespace() || ",;:=\"*".contains(c);
    // A spreadsheet that parts its cells in another way may have decimal commas.
    let after_name = match after_name.starts_with([';', '\t']) {
        true => &after_name.replace(',', "."),
        false => after_name,
    };
    let word = match (after_name.split_once("value="), line.split_once("Integer")) {
        // CPLEX gives the variable's index first.
        (Some((_, value)), _) => value.trim_start_matches(is_space).split(is_space).next(),
        // The table that HiGHS prints has the name last.
        (_, Some((before, _))) => before.split_whitespace().next_back(),
        _ => after_name
            .trim_start_matches(is_space)
            .split(is_space)
            .next(),
    };
    word?.parse().ok()
}

pub fn read(lines: &[TextLine], given: &Given) -> Result<Document> {
    let (mut names, mut knights, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for line in lines {
        let (name, rest) = variable(line.text).expect("that is the line's form");
        let value = value(line.text, rest);
        let is = |whole: f64| value.is_some_and(|value| (value - whole).abs() < TOLERANCE);
        if !is(0.0) && !is(1.0) || variable(rest).is_some() {
            refuse!(
                "line {} does not give x_{name} a value of 0 or 1: {}; give the solution of the integer program, a variable to a line",
                line.number,
                excerpt(line.text)
            );
        }
        if !seen.insert(name) {
            refuse!(
                "line {} gives x_{name} again: give each solution its own file",
                line.number
            );
        }
        names.push(name);
        knights.extend(is(1.0).then_some(name));
    }
    // Some solvers list every variable, which shows the board.
    let (span, _) = names::placed(&names)?;
    let is_whole = span.area() == names.len() && knights.len() < names.len();
    let mut given = Given {
        kind: Some(Subject::Cover),
        ..given.clone()
    };
    if is_whole {
        given.set_board(span)?;
    }
    names::named(&knights, &given)
}
