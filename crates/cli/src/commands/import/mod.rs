//! `import`: one thread reads files into batches, while the coordinator verifies and stores them.

mod reader;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use knights_proto::{ImportRequest, imported};
use serde::Serialize;

use self::reader::{Arrival, Reader};
use crate::{
    client::{Client, Rpc},
    exit::Exit,
    logs::note,
    output::{print, print_json},
    reading::Reading,
};

/// Standard error names every fault, and the JSON summary this many.
const FAULTS_IN_JSON: usize = 1000;

/// Verify covers and tours from files and folders, and store the new ones
///
/// It reads every form that `check` reads, lists of them, and what `export` writes. A bad file is
/// named, and does not stop the rest.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights import catalogue/ cover.txt\n  knights tour 8 | knights import -"
)]
pub struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Default, Serialize)]
struct ImportTotals {
    new: u64,
    known: u64,
    invalid: u64,
    faults: Vec<String>,
    #[serde(skip)]
    worst: Option<Exit>,
}

impl ImportTotals {
    fn reject(&mut self, exit: Exit, fault: String) {
        note(&fault);
        self.invalid += 1;
        self.worst = self.worst.max(Some(exit));
        if self.faults.len() < FAULTS_IN_JSON {
            self.faults.push(fault);
        }
    }

    async fn store(&mut self, client: &Client, batch: Vec<Arrival>) -> Result<()> {
        let (mut places, mut solutions) = (Vec::new(), Vec::new());
        for arrival in batch {
            match arrival {
                Ok((place, solution)) => {
                    places.push(place);
                    solutions.push(solution);
                }
                Err(error) => self.reject(crate::exit::status(&error), format!("{error:#}")),
            }
        }
        let reply = client
            .call(
                ImportRequest {
                    candidates: solutions,
                },
                Rpc::import,
            )
            .await?;
        ensure!(
            reply.results.len() == places.len(),
            "the coordinator's reply is incomplete"
        );
        for (place, imported) in places.iter().zip(reply.results) {
            match imported
                .result
                .unwrap_or(imported::Result::Invalid("not stored".into()))
            {
                imported::Result::New(true) => self.new += 1,
                imported::Result::New(false) => self.known += 1,
                imported::Result::Invalid(fault) => {
                    self.reject(Exit::No, format!("{place}: {fault}"))
                }
            }
        }
        Ok(())
    }
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let (sender, mut batches) = tokio::sync::mpsc::channel(1);
        let reader = Reader::new(self.reading, sender);
        let reading = tokio::task::spawn_blocking(move || reader.read(&self.paths));
        let mut summary = ImportTotals::default();
        while let Some(batch) = batches.recv().await {
            summary.store(client, batch).await?;
        }
        reading.await?;
        if self.json {
            print_json(&serde_json::to_value(&summary)?)?;
        } else {
            let (new, known, invalid) = (summary.new, summary.known, summary.invalid);
            print(format_args!("{new} new, {known} known, {invalid} invalid"))?;
        }
        Ok(summary.worst.unwrap_or(Exit::Done))
    }
}
