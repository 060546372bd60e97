//! The front page: what is running, and what has stopped.

use axum::{Extension, extract::State};
use knights_board::{Board, CoverProblem};
use knights_coordinator::Coordinator;
use knights_model::{SearchId, Selection};
use maud::html;
use serde::Deserialize;

use crate::{
    covers,
    figures::grouped,
    hints::CommandHints,
    layout::Page,
    request::{Query, Result, read},
    search,
    search_list::{Searches, list},
};

const CARDS: usize = 6;

/// Where each list goes on.
#[derive(Clone, Copy, Deserialize)]
pub struct Paging {
    open: Option<SearchId>,
    stopped: Option<SearchId>,
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Extension(hints): Extension<CommandHints>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    read(coordinator, move |tx| {
        let mut open = Searches::select(tx, Selection::Open, paging.open)?;
        let stopped = Searches::select(tx, Selection::Stopped, paging.stopped)?;
        let open_count = tx.open_searches()?;
        let records = covers::all_known(tx)?.into_iter().filter(|(known, _)| known.is_record());
        let tiles = [
            ("/", open_count as u64, ["open search", "open searches"]),
            ("/workers", tx.live_threads()? as u64, ["worker thread", "worker threads"]),
            ("/boards", tx.solution_counts(None)?.iter().map(|count| count.classes).sum(), ["stored solution", "stored solutions"]),
            ("/covers?only=beaten", records.count() as u64, ["published size beaten", "published sizes beaten"]),
        ];
        let uncarded = open.shown.split_off(open.shown.len().min(CARDS));
        let body = html! {
            .tiles { @for (link, figure, names) in tiles { a href=(link) { b { (grouped(figure)) } (names[usize::from(figure != 1)]) } } }
            h2 { "Open" }
            @if open.shown.is_empty() {
                (hints.cover("No search is open. Queue one with", CoverProblem::plain(Board::new(30, 30))))
            }
            .cards {
                @for shown in &open.shown {
                    @let shown = tx.search(shown.id, None, true)?;
                    section.card {
                        h3 { a href={ "/searches/" (shown.id) } { (search::name(&shown)) } }
                        (search::status(&shown, &hints))
                        (search::history(tx, &shown)?)
                    }
                }
            }
            (list(&uncarded))
            (open.more("open"))
            @if !stopped.shown.is_empty() { h2 { "Stopped" } (list(&stopped.shown)) (stopped.more("stopped")) }
        };
        Ok(Page::new("Searches", "/", body))
    })
    .await
}
