//! The best covers, against published sizes and proved bounds.

use axum::extract::State;
use knights_board::{CoverProblem, Problem, Rule};
use knights_catalogue::BestKnown;
use knights_coordinator::{Coordinator, Transaction};
use knights_model::SolutionId;
use maud::{Markup, html};

use super::{
    Result,
    layout::{Page, badge, board_name, empty, rules_query, table},
    read,
};

const HEADINGS: &[&str] = &[
    "Board",
    "#Knights",
    "Claim",
    "#Proved bound",
    "#Published",
    "#Gap",
    "#Density",
    "Published in",
];

/// Each problem with a stored cover, and that cover's number.
pub fn all_known(tx: Transaction) -> Result<Vec<(BestKnown, SolutionId)>> {
    let mut all_known = Vec::new();
    for bounds in tx.all_bounds()? {
        let known = BestKnown::decode(&bounds)?;
        all_known.extend(bounds.best.map(|best| (known, best.id)));
    }
    Ok(all_known)
}

pub fn known(tx: Transaction, problem: CoverProblem) -> Result<(BestKnown, Option<SolutionId>)> {
    let stored = tx.bounds(&Problem::Covers(problem))?;
    let (id, size) = stored.best.map(|best| (best.id, best.size)).unzip();
    Ok((BestKnown::new(problem, size, stored.lower_bound), id))
}

/// What may be said of the best cover.
pub fn claim(known: &BestKnown) -> Markup {
    html! {
        @if let Some(claim) = known.claim() { (badge(claim)) }
        @if known.is_record() { " " (badge("beats published")) }
    }
}

pub async fn page(State(coordinator): State<Coordinator>) -> Result<Page> {
    let mut all_known = read(coordinator, all_known).await?;
    let variant = |known: &BestKnown| (known.problem.torus, known.problem.rule);
    all_known.sort_by_key(|(known, _)| {
        (
            variant(known),
            !known.problem.board.is_square(),
            known.problem.board,
        )
    });
    let sections = || all_known.chunk_by(|(a, _), (b, _)| variant(a) == variant(b));
    let anchor =
        |(torus, rule): (bool, Rule)| format!("{rule}{}", if torus { "-torus" } else { "" });
    let title =
        |(torus, rule): (bool, Rule)| format!("{rule}{}", if torus { ", on a torus" } else { "" });
    let body = html! {
        @if all_known.is_empty() {
            (empty("No cover is stored. Find some with", "knights cover 4..20"))
        } @else {
            p.lead {
                "The smallest stored cover of each board. A bound counts as proved only if a search in this "
                "database proved it. Density is the squares to a knight."
            }
            nav.choices {
                @for section in sections() {
                    a href={ "#" (anchor(variant(&section[0].0))) } { (title(variant(&section[0].0))) }
                }
            }
        }
        @for section in sections() {
            h2.key id=(anchor(variant(&section[0].0))) { (title(variant(&section[0].0))) }
            (table(HEADINGS, html! { @for (known, id) in section { (row(known, *id)) } }))
        }
    };
    Ok(Page::new("Best covers", "/covers", body))
}

fn row(known: &BestKnown, id: SolutionId) -> Markup {
    let CoverProblem { board, rule, torus } = known.problem;
    html! {
        tr.record[known.is_record()] {
            td { a href={ "/boards/" (board) "?" (rules_query(rule, torus)) } { (board_name(board)) } }
            td.number { a href={ "/boards/" (board) "/" (id) "?rule=" (rule) } { b { (known.knights.unwrap_or_default()) } } }
            td.whole { (claim(known)) }
            td.number { @if known.lower_bound > 0 { "≥ " (known.lower_bound) } }
            td.number { @if let Some(published) = known.published { (published.knights) } }
            td.number {
                @match known.gap() {
                    Some(0) => "0",
                    Some(gap) => (format!("{gap:+}").replace('-', "−")),
                    None => {},
                }
            }
            td.number { (format!("{:.3}", known.density().unwrap_or_default())) }
            td.whole.quiet {
                @if let Some(published) = known.published {
                    (published.source) @if published.optimal { ", as optimal" }
                }
            }
        }
    }
}
