//! `import`: one thread reads files into batches, while the coordinator verifies and stores them.

mod certificates;
mod reader;

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use knights_model::RunState;
use knights_proto::{ImportRequest, imported};
use serde::Serialize;

use self::{
    certificates::Queued,
    reader::{Arrival, Reader},
};
use crate::{
    client::{Client, Rpc},
    exit::{self, Exit},
    interrupt::Interrupt,
    logs::note,
    output::{print, print_json},
    reading::Reading,
    resources::Resources,
    search::{Running, duration},
};

/// Standard error names every fault, and the JSON summary this many.
const FAULTS_IN_JSON: usize = 1000;

/// Verify covers, tours and certificates from files and folders, and store the new ones
///
/// It reads every form that `check` reads, lists of them, and what `export` writes. A bad file is
/// named, and does not stop the rest. A certificate's covers are stored at once. Its verification
/// is queued as a search, and its bound counts once that is done.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights import catalogue/ cover.txt\n  knights tour 8 | knights import -\n  knights import proof.json --verify"
)]
pub struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
    /// Run the searches that verify certificates now, instead of only queueing them
    #[arg(long)]
    verify: bool,
    /// With --verify, stop each of them after this long and keep its place
    #[arg(long, value_name = "T", value_parser = duration, requires = "verify")]
    time: Option<Duration>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Default, Serialize)]
struct ImportTotals {
    new: u64,
    known: u64,
    invalid: u64,
    faults: Vec<String>,
    certificates: Vec<Queued>,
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

    fn add(&mut self, queued: Queued) {
        if let Some(failure) = queued.failure.clone() {
            self.reject(Exit::No, failure);
        }
        self.certificates.push(queued);
    }

    async fn store(&mut self, client: &Client, batch: Vec<Arrival>) -> Result<()> {
        let (mut places, mut solutions) = (Vec::new(), Vec::new());
        for arrival in batch {
            match arrival {
                Ok((place, solution)) => {
                    places.push(place);
                    solutions.push(solution);
                }
                Err(error) => self.reject(exit::status(&error), format!("{error:#}")),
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
        let running = Running {
            time: self.time,
            resources: self.resources,
            priority: None,
            detach: false,
            dry_run: false,
        };
        let certificates = reading.await?;
        let interrupt = self.verify.then(Interrupt::listen).transpose()?;
        for claim in certificates {
            let file = claim.file.clone();
            // After a signal, the rest are only queued.
            let interrupt = interrupt.as_ref().filter(|it| it.exit().is_none());
            match certificates::verify(client, claim, &running, interrupt).await {
                Ok(queued) => summary.add(queued),
                Err(error) if exit::status(&error) <= Exit::Usage => {
                    summary.reject(exit::status(&error), format!("{file}: {error:#}"))
                }
                Err(error) => return Err(error),
            }
        }
        let verified = summary
            .certificates
            .iter()
            .filter(|it| it.stage == RunState::Done)
            .count();
        let unfinished = summary
            .certificates
            .iter()
            .filter(|it| matches!(it.stage, RunState::Open | RunState::Paused))
            .count();
        if unfinished > 0 {
            note(
                "a certificate's bound counts once its search is done; a coordinator's workers run queued ones, or run this command with --verify",
            );
            summary.worst = summary.worst.max(self.verify.then_some(Exit::OutOfTime));
        }
        summary.worst = summary.worst.max(interrupt.and_then(|it| it.exit()));
        if self.json {
            print_json(&serde_json::to_value(&summary)?)?;
        } else {
            let (new, known, invalid) = (summary.new, summary.known, summary.invalid);
            print(format_args!("{new} new, {known} known, {invalid} invalid"))?;
            if verified + unfinished > 0 {
                print(format_args!(
                    "certificates: {verified} verified, {unfinished} still to verify"
                ))?;
            }
        }
        Ok(summary.worst.unwrap_or(Exit::Done))
    }
}
