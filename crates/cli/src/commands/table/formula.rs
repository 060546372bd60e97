//! Rules that give a sequence's every term.

use anyhow::{Context, Result};
use knights_board::{Budget, CoverProblem, plural};
use knights_cover::{Instance, InstanceError, exact::Strip};
use knights_tour::count::Recurrence;
use serde_json::json;

use crate::{
    exit::Exit,
    logs::note,
    output::{print, print_json},
};

/// A length at which any width is a strip's shorter side.
pub const LONG: u32 = 2000;

/// Proves and prints how the fewest knights grow with the length of a strip like `problem`'s.
pub fn print_period(problem: CoverProblem, as_json: bool) -> Result<Exit> {
    let strip = strip(problem)?;
    let optima = strip
        .optima(&Budget::unlimited())
        .expect("nothing stops it");
    let period = optima.period();
    let first: Vec<_> = (1..period.from + period.lines)
        .map(|n| optima.at(n))
        .collect();
    if as_json {
        print_json(&json!({
            "period": period.lines,
            "knights": period.knights,
            "from": period.from,
            "first_terms": first,
            "claim": "proved",
        }))?;
    } else {
        print(period.to_string())?;
    }
    let term = |size: &Option<u64>| size.map_or("none".into(), |size| size.to_string());
    let first: Vec<_> = first.iter().map(term).collect();
    note(format!(
        "proved, where D(n) is the fewest {} for length n; from D(1), the terms are {}",
        problem.piece.nouns(),
        first.join(", ")
    ));
    Ok(Exit::Done)
}

/// The strip that `problem` stands for, unless no formula can be proved for it.
fn strip(problem: CoverProblem) -> Result<Strip> {
    let (rows, piece) = (problem.board.rows(), problem.piece);
    let limit = match Strip::max_width(problem) {
        _ if problem.torus => Some("no formula is proved on a torus; leave out --torus".into()),
        0 => Some(format!(
            "no formula is proved for the {}, whose moves are too long",
            piece.noun()
        )),
        widest if widest < rows => Some(format!(
            "a formula is proved for up to {} with this piece and rule",
            plural(widest, "row")
        )),
        _ => None,
    };
    if let Some(limit) = limit {
        return Err(Exit::Usage.because(limit));
    }
    let instance = Instance::new(problem, None).map_err(|error| match error {
        InstanceError::Uncoverable(..) => Exit::No.because(format!(
            "a long board of {} has no total cover, since no {} attacks some of its squares: try the plain rule",
            plural(rows, "row"),
            piece.noun()
        )),
        error => Exit::Usage.because(error.to_string()),
    })?;
    Strip::new(instance).context("the board is no strip")
}

/// Finds and prints the recurrence of some numbered terms.
pub fn print_recurrence(terms: &[(u32, String)], as_json: bool) -> Result<Exit> {
    let numbers: Vec<_> = terms
        .iter()
        .map(|(_, term)| term.parse())
        .collect::<Result<_, _>>()?;
    let found = Recurrence::of(&numbers).ok_or_else(|| {
            Exit::No.because(format!(
                "these {} terms determine no recurrence; one of order k takes about 2k + {}, so count a longer range",
                terms.len(),
                Recurrence::LEAST_CONFIRMATIONS
            ))
        })?;
    let from = terms[found.start].0;
    let factors = found.coefficients.iter().map(ToString::to_string);
    let claim = format!(
        "found, not proved: {} terms determine it, and {} more confirm it",
        2 * found.start,
        found.confirmations
    );
    if as_json {
        let factors: Vec<_> = factors.collect();
        print_json(&json!({
            "order": factors.len(),
            "coefficients": factors,
            "from": from,
            "confirmations": found.confirmations,
            "claim": "found",
        }))?;
    } else {
        print(format!("{found} for n >= {from}"))?;
    }
    note(claim);
    Ok(Exit::Done)
}
