//! How many tours there are. Counts, bounds and estimates never share a table.

use std::collections::HashMap;

use axum::{Extension, extract::State};
use knights_coordinator::Coordinator;
use knights_model::Selection;
use knights_search::{KINDS, Kind, SearchCommand, verification::BoundVerification};
use maud::html;

use crate::{
    hints::CommandHints,
    layout::Page,
    request::{Query, Result, read},
    search_list::{Searches, list},
};

/// The command, a title, what its figures mean, and an example.
const SECTIONS: [(SearchCommand, &str, &str, &str); 4] = [
    (
        SearchCommand::Count,
        "Exact counts",
        "Every tour is counted once, without direction. There is no figure until the search is done.",
        "count 6",
    ),
    (
        SearchCommand::Bound,
        "Proved lower bounds",
        "There are at least this many tours, and perhaps far more.",
        "bound 12",
    ),
    (
        SearchCommand::Estimate,
        "Statistical estimates",
        "These come from random samples, and prove nothing.",
        "estimate 10",
    ),
    (
        SearchCommand::Trials,
        "Trials",
        "How often a randomised method found a tour.",
        "trials 8 --method walk --trials 1000",
    ),
];

pub async fn page(
    State(coordinator): State<Coordinator>,
    Extension(hints): Extension<CommandHints>,
    Query(paging): Query<HashMap<String, String>>,
) -> Result<Page> {
    read(coordinator, move |tx| {
        let by_board = |command: SearchCommand| {
            let kinds = KINDS.iter().filter(|kind| kind.command() == command);
            let imported = (command == SearchCommand::Bound).then_some(BoundVerification::NAME);
            let selection = Selection::Kinds(kinds.map(|kind| kind.name()).chain(imported).collect());
            let mut searches =
                Searches::select(tx, selection, paging.get(&command.to_string()).and_then(|id| id.parse().ok()))?;
            searches
                .shown
                .sort_by_key(|search| search.board.canonical());
            Result::Ok(searches)
        };
        let body = html! {
            @if tx.live_threads()? == 0 { .empty { "A search runs only on a worker, and none is live. Start one with" (hints.worker()) } }
            @for (command, title, meaning, example) in SECTIONS {
                @let searches = by_board(command)?;
                h2 { (title) }
                p.lead { (meaning) }
                @if searches.shown.is_empty() { .empty { "None yet. Queue one with" (hints.command(&format!("{example} --detach"))) } }
                (list(&searches.shown))
                (searches.more(&command.to_string()))
            }
        };
        Ok(Page::new("Counts of tours", "/counts", body))
    })
    .await
}
