use axum::{Extension, extract::State};
use bytesize::ByteSize;
use knights_catalogue::plain;
use knights_coordinator::Coordinator;
use knights_model::WorkerStatus;
use maud::html;
use serde::Deserialize;

use crate::{
    figures::{counted, grouped, span},
    hints::CommandHints,
    layout::{Page, badge, table},
    request::{Query, Result, read},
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
    "#Version",
];

#[derive(Deserialize)]
pub struct Skip {
    #[serde(default)]
    skip: usize,
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Extension(hints): Extension<CommandHints>,
    Query(Skip { skip }): Query<Skip>,
) -> Result<Page> {
    let workers = read(coordinator, |tx| Ok(tx.workers()?)).await?;
    let live = || {
        workers
            .iter()
            .filter(|worker| worker.live && !worker.barred)
    };
    let row = |worker: &WorkerStatus| {
        [
            html! { span.name { (plain(&worker.name)) } },
            badge(worker.state()),
            html! { (grouped(worker.threads)) },
            html! { (grouped(worker.running)) },
            html! { (grouped(worker.slices)) },
            html! { (ByteSize(worker.memory).display().si()) },
            html! { (span(worker.silent_millis as f64 / 1e3)) },
            html! { (plain(&worker.version)) },
        ]
    };
    let body = html! {
        @if live().next().is_none() {
            .empty { "No worker is live. Start one with" (hints.worker()) }
        } @else {
            p.lead {
                (grouped(live().count())) " live, with " (grouped(live().map(|worker| worker.running).sum::<u64>()))
                " of " (counted(live().map(|worker| u64::from(worker.threads)).sum::<u64>(), "thread")) " busy."
            }
        }
        @if !workers.is_empty() { (table(HEADINGS, workers.iter().skip(skip).take(ROWS).map(row))) }
        @if workers.len().saturating_sub(skip) > ROWS { p { a href={ "?skip=" (skip + ROWS) } { "More workers →" } } }
    };
    Ok(Page::new("Workers", "/workers", body))
}
