//! The smallest cover as an integer program, for other people's solvers and checkers.

use std::io::{self, Write};

use knights_board::{CoverProblem, Rule, Square};

/// In CPLEX LP format. Variables are `x_a1` and so on, since a name such as `e1` reads as an exponent.
pub(crate) fn write_program(
    out: &mut dyn Write,
    problem: CoverProblem,
    edges: impl Iterator<Item = [Square; 2]>,
) -> io::Result<()> {
    let board = problem.board;
    let variable = |square| format!("x_{}", board.name(square));
    writeln!(
        out,
        "\\ The fewest knights that cover {problem}\nMinimize\n knights:"
    )?;
    board
        .squares()
        .try_for_each(|square| writeln!(out, "  + {}", variable(square)))?;
    writeln!(out, "Subject To")?;
    for square in board.squares() {
        let terms: Vec<_> = covering(problem, square).map(variable).collect();
        let sum = if terms.is_empty() {
            format!("0 {}", variable(square))
        } else {
            terms.join(" + ")
        };
        writeln!(out, " cover_{}: {sum} >= 1", board.name(square))?;
    }
    for [from, to] in edges.filter(|_| problem.rule == Rule::Independent) {
        writeln!(
            out,
            " apart_{}_{}: {} + {} <= 1",
            board.name(from),
            board.name(to),
            variable(from),
            variable(to)
        )?;
    }
    writeln!(out, "Binary")?;
    board
        .squares()
        .try_for_each(|square| writeln!(out, " {}", variable(square)))?;
    writeln!(out, "End")
}

/// In OPB format: the objective on the first line, and then the squares in reading order, which is
/// how a proof refers to them.
pub(crate) fn write_formula(
    out: &mut dyn Write,
    problem: CoverProblem,
    edges: impl Iterator<Item = [Square; 2]>,
) -> io::Result<()> {
    let board = problem.board;
    let term = |square| format!("1 x_{} ", board.name(square));
    writeln!(
        out,
        "min: {};",
        board.squares().map(term).collect::<String>()
    )?;
    for square in board.squares() {
        let terms: String = covering(problem, square).map(term).collect();
        writeln!(out, "{terms}>= 1 ;")?;
    }
    for [from, to] in edges.filter(|_| problem.rule == Rule::Independent) {
        writeln!(out, "-{}-{}>= -1 ;", term(from), term(to))?;
    }
    Ok(())
}

/// The squares from which a knight covers `square`.
fn covering(problem: CoverProblem, square: Square) -> impl Iterator<Item = Square> {
    let own = (problem.rule != Rule::Total).then_some(square);
    own.into_iter().chain(problem.attacks(square))
}
