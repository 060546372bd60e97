use std::{io::IsTerminal, time::Duration};

use anyhow::Result;
use knights_catalogue::SearchView;
use knights_model::Stage;
use knights_proto::WatchRequest;
use serde_json::{Value, json};

use crate::{
    client::Client,
    exit::Exit,
    listing::{Listing, Record, cell, record, table},
    output::{print, print_json, timestamp},
};

const COLUMNS: &[&str] = &[
    "search",
    "state",
    "command",
    "method",
    "board",
    "options",
    "running",
    "shards_done",
    "progress",
];

/// List the searches, or show one in detail
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  knights searches\n  knights searches 7 --watch")]
pub struct Args {
    /// The search to show
    id: Option<i64>,
    /// Refresh every second, for as long as a search shown is open
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    watch: bool,
    #[command(flatten)]
    listing: Listing,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let mut client = client.clone();
        loop {
            let searches = self.fetch(&client).await?;
            if self.watch && std::io::stdout().is_terminal() {
                print("\x1b[H\x1b[2J")?;
            }
            match (self.id, &searches[..]) {
                (Some(_), [one]) if !self.listing.csv => self.show(one)?,
                _ => self
                    .listing
                    .print(COLUMNS, searches.iter().map(describe).collect())?,
            }
            if !self.watch || searches.iter().all(|search| search.stage != Stage::Open) {
                return Ok(Exit::Done);
            }
            client = client.retrying();
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn fetch(&self, client: &Client) -> Result<Vec<SearchView>> {
        let Some(search) = self.id else {
            return client.searches().await;
        };
        let look = WatchRequest {
            search,
            detail: true,
            ..WatchRequest::default()
        };
        Ok(vec![client.watch(look).await?])
    }

    fn show(&self, search: &SearchView) -> Result<()> {
        let mut keys = describe(search);
        let tables = search.summary.tables.iter().map(|table| {
            let columns = || table.columns.iter().cloned();
            let row = |row: &Vec<Value>| columns().zip(row.iter().cloned()).collect();
            (table, table.rows.iter().map(row).collect::<Vec<Record>>())
        });
        if self.listing.json {
            keys.extend(tables.map(|(table, rows)| (table.name.clone(), rows.into())));
            return print_json(&keys.into());
        }
        keys.retain(|key, value| {
            !["result", "fraction_done"].contains(&key.as_str()) && !cell(value).is_empty()
        });
        let width = keys.keys().map(String::len).max().unwrap_or_default();
        for (key, value) in &keys {
            let key = key.replace('_', " ");
            print(format_args!("{key:width$}  {}", cell(value)))?;
        }
        for (detail, rows) in tables {
            let columns = Vec::from_iter(detail.columns.iter().map(String::as_str));
            print(format_args!("\n{}", table(&columns, &rows)))?;
        }
        Ok(())
    }
}

fn describe(search: &SearchView) -> Record {
    let mut keys = search.record();
    keys.extend(record(json!({
        "options": search.description.options,
        "goal": serde_json::from_str::<Value>(&search.goal).ok(),
        "progress": search.line(),
        "seconds_left": search.time_left().map(|left| left.as_secs()),
        "running": search.running,
        "outstanding": search.outstanding,
        "suspect": search.suspect,
        "needs_memory": search.needs_memory,
        "priority": search.priority,
        "detached": search.detached,
        "kernel_version": search.kernel,
        "created_at": timestamp(search.created_at),
        "error": search.failure,
    })));
    keys
}
