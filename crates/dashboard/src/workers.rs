use axum::extract::{Query, State};
use bytesize::ByteSize;
use knights_catalogue::plain;
use knights_coordinator::Coordinator;
use maud::html;
use serde::Deserialize;

use super::{
    Result,
    layout::{Page, badge, empty, grouped, span, table},
    read,
};

const ROWS: usize = 200;
const HEADINGS: &[&str] = &[
    "Name",
    "State",
    "#Threads",
    "#Running",
    "#Slices",
    "#Memory",
    "#Silent for",
    "Version",
];

#[derive(Deserialize)]
pub struct Skip {
    #[serde(default)]
    skip: usize,
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Query(Skip { skip }): Query<Skip>,
) -> Result<Page> {
    let workers = read(coordinator, |tx| Ok(tx.workers()?)).await?;
    let live = || {
        workers
            .iter()
            .filter(|worker| worker.live && !worker.barred)
    };
    let rows = html! {
        @for worker in workers.iter().skip(skip).take(ROWS) {
            tr {
                td.name { (plain(&worker.name)) }
                td { (badge(worker.state())) }
                td.number { (worker.threads) }
                td.number { (worker.running) }
                td.number { (grouped(worker.slices)) }
                td.number { (ByteSize(worker.memory).display().si()) }
                td.number { (span(worker.silent_millis as f64 / 1e3)) }
                td { (plain(&worker.version)) }
            }
        }
    };
    let body = html! {
        @if workers.is_empty() {
            (empty("No worker has joined. Start one with", "knights worker --access NAME.worker.json"))
        } @else {
            p.lead {
                (grouped(live().count())) " live, with " (grouped(live().map(|worker| worker.running).sum::<u64>()))
                " of " (grouped(live().map(|worker| u64::from(worker.threads)).sum::<u64>())) " threads busy."
            }
            (table(HEADINGS, rows))
            @if workers.len().saturating_sub(skip) > ROWS { p { a href={ "?skip=" (skip + ROWS) } { "More workers →" } } }
        }
    };
    Ok(Page::new("Workers", "/workers", body))
}
