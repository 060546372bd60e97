//! Estimates what a search would cost, by starting it in a database that is thrown away.

use std::time::Duration;

use anyhow::Result;
use knights_catalogue::SearchView;
use knights_model::RunState;
use knights_proto::{SubmitRequest, WatchRequest};
use serde_json::json;

use super::{LocalWorkers, Printout, ProgressLine, Running};
use crate::{client::Client, exit::Exit, interrupt::Interrupt, listing::record};

/// How long an estimate may take, unless the user gives a time.
const DEFAULT_TIME: Duration = Duration::from_secs(120);

pub async fn run(
    request: SubmitRequest,
    running: &Running,
    interrupt: &Interrupt,
) -> Result<(Printout, Exit)> {
    let folder = tempfile::tempdir()?;
    let client = Client::alone(&folder.path().join("dry-run.db"))?;
    let (search, _) = client.submit(request).await?;
    if search.endless || search.finite_board().is_none() {
        return Err(Exit::Usage.because(
            "this search has no end, and so no cost to estimate; --dry-run is for proofs and counts",
        ));
    }
    let mut workers = LocalWorkers::start(&client, running.resources, search.id);
    let time = running.time.unwrap_or(DEFAULT_TIME);
    let estimated = tokio::select! {
        search = until_estimated(&client, search) => search.map(Some),
        error = workers.failure() => Err(error),
        () = tokio::time::sleep(time) => Ok(None),
        () = interrupt.raised.cancelled() => Ok(None),
    };
    workers.dismiss().await?;
    client.close().await;
    let exit = interrupt.exit().unwrap_or(Exit::OutOfTime);
    let search = estimated?
        .ok_or_else(|| exit.because("there is no estimate yet; give it longer with --time"))?;
    Ok((printout(&search), Exit::Done))
}

/// The search, once it has a cost or has ended.
async fn until_estimated(client: &Client, mut search: SearchView) -> Result<SearchView> {
    let line = ProgressLine::start();
    while search.stage == RunState::Open && search.summary.cost.is_none() {
        line.show(&format!("estimating; {}", search.line()));
        let look = WatchRequest {
            search: search.id,
            seen: Some(search.shards_done),
            ..WatchRequest::default()
        };
        search = client.watch(look).await?;
    }
    match search.failure {
        Some(failure) => Err(Exit::Failed.because(failure)),
        None => Ok(search),
    }
}

fn printout(search: &SearchView) -> Printout {
    let seconds = search.cpu_seconds;
    let (least, most, cost) = match search.summary.cost {
        Some(cost) => (cost.least, cost.most, format!("estimated to take {cost}")),
        None => (
            seconds,
            seconds,
            format!("measured at {seconds:.2} core-seconds"),
        ),
    };
    Printout {
        text: Some(format!("{}: {cost}", search.board)),
        record: record(json!({
            "board": search.board,
            "cost": cost,
            "core_hours_least": least / 3600.0,
            "core_hours_most": most / 3600.0,
        })),
        columns: vec!["board", "cost"],
        notes: vec![format!("{}: dry run; nothing is stored", search.board)],
        ..Printout::default()
    }
}
