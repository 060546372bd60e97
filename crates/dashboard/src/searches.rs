//! The front page: what is running, and what has stopped.

use axum::extract::{Query, State};
use knights_catalogue::{SearchView, plain};
use knights_coordinator::{Coordinator, Transaction};
use knights_model::{SearchId, Selection};
use maud::{Markup, html};
use serde::Deserialize;

use super::{
    Result, covers,
    layout::{Page, badge, board_name, empty, grouped, span, table},
    read, search,
};

const CARDS: usize = 6;
const ROWS: usize = 50;

/// Where each list goes on.
#[derive(Clone, Copy, Deserialize)]
pub struct Paging {
    open: Option<SearchId>,
    stopped: Option<SearchId>,
}

/// A page of searches, newest first.
pub struct Searches {
    pub shown: Vec<SearchView>,
    /// Where the next page starts, if there is one.
    pub older: Option<SearchId>,
}

impl Searches {
    pub fn select(tx: Transaction, selection: Selection, before: Option<SearchId>) -> Result<Self> {
        let mut shown = tx.searches(selection, before.unwrap_or(SearchId::MAX), ROWS + 1)?;
        let older = (shown.len() > ROWS).then(|| shown[ROWS - 1].id);
        shown.truncate(ROWS);
        Ok(Self { shown, older })
    }

    /// The link to the next page, whose query names the list with `key`.
    pub fn more(&self, key: &str) -> Markup {
        html! { @if let Some(id) = self.older { p { a href={ "?" (key) "=" (id) } { "Older searches →" } } } }
    }
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    read(coordinator, move |tx| {
        let mut open = Searches::select(tx, Selection::Open, paging.open)?;
        let stopped = Searches::select(tx, Selection::Stopped, paging.stopped)?;
        let open_count = tx.open_searches()?;
        let records = covers::all_known(tx)?.into_iter().filter(|(known, _)| known.is_record());
        let tiles = [
            ("/", open_count as u64, "open searches"),
            ("/workers", tx.live_threads()? as u64, "worker threads"),
            ("/boards", tx.solution_counts(None)?.iter().map(|count| count.classes).sum(), "stored solutions"),
            ("/covers", records.count() as u64, "published sizes beaten"),
        ];
        let uncarded = open.shown.split_off(open.shown.len().min(CARDS));
        let body = html! {
            .tiles { @for (link, figure, name) in tiles { a href=(link) { b { (grouped(figure)) } (name) } } }
            h2 { "Open" }
            @if open.shown.is_empty() {
                (empty("No search is open. Queue one with", "knights cover 30 --detach"))
            }
            .cards {
                @for shown in &open.shown {
                    @let shown = tx.search(shown.id, None, true)?;
                    section.card {
                        h3 { a href={ "/searches/" (shown.id) } { (search::name(&shown)) } }
                        (search::status(&shown))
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

pub fn list(searches: &[SearchView]) -> Markup {
    let rows = html! {
        @for search in searches {
            tr {
                td.whole { a href={ "/searches/" (search.id) } { "#" (search.id) " " (search::method(search)) } }
                td { a href={ "/boards/" (search.board) } { (board_name(search.board)) } }
                td { (badge(search.stage.name())) }
                td.prose { (plain(&search.line())) }
                td.number { (span(search.cpu_seconds)) }
            }
        }
    };
    html! { @if !searches.is_empty() { .stacks { (table(&["Search", "Board", "State", "Result", "#Worker time"], rows)) } } }
}
