use std::time::Duration;

use anyhow::Result;
use knights_catalogue::waiting_for;
use knights_proto::{AuditProgress, AuditRequest, Mismatch, SearchId};
use serde_json::json;

use crate::{
    client::{Client, Rpc},
    exit::Exit,
    interrupt::Interrupt,
    logs::note,
    output::{plain, print, print_json},
    resources::Resources,
    search::{LocalWorkers, ProgressLine},
};

/// Check a count or a proof by running a random sample of its slices again
///
/// A slice that was wrong is voided with all that was built on it, and the search reopens to redo it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  knights audit 7 --fraction 0.2")]
pub struct Args {
    /// The search, as `knights searches` lists it
    id: i64,
    /// The share of the slices to run again, from 0 to 1
    #[arg(long, value_name = "F", default_value_t = 0.05)]
    fraction: f64,
    #[command(flatten)]
    resources: Resources,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let interrupt = Interrupt::listen()?;
        let request = AuditRequest {
            search: self.id,
            fraction: self.fraction,
        };
        let mut audit = client.call(request, Rpc::audit).await?;
        let (adds_up, too_old) = (audit.adds_up, audit.too_old);
        if audit.pending > 0 {
            let mut workers = LocalWorkers::start(client, self.resources, self.id);
            let followed = tokio::select! {
                followed = self.follow(client.retrying(), &mut audit) => followed,
                error = workers.failure() => Err(error),
                () = interrupt.raised.cancelled() => Ok(()),
            };
            followed.and(workers.dismiss().await)?;
        }
        let sound =
            adds_up != Some(false) && audit.mismatches.iter().all(|mismatch| mismatch.earlier);
        (audit.adds_up, audit.too_old) = (adds_up, too_old);
        self.print(&audit, sound)?;
        Ok(interrupt
            .exit()
            .unwrap_or(if sound { Exit::Done } else { Exit::No }))
    }

    async fn follow(&self, client: Client, audit: &mut AuditProgress) -> Result<()> {
        let mut progress_line = ProgressLine::start();

        while audit.pending > 0 {
            progress_line.show(&format!(
                "{} slices confirmed, {} mismatches, {} to go",
                audit.confirmed,
                audit.mismatches.len(),
                audit.pending
            ));
            progress_line.note_once(audit.needs_memory.map(waiting_for));
            tokio::time::sleep(Duration::from_millis(50 + audit.pending.min(950))).await;
            *audit = client
                .call(SearchId { search: self.id }, Rpc::watch_audit)
                .await?;
        }
        Ok(())
    }

    fn print(&self, audit: &AuditProgress, sound: bool) -> Result<()> {
        let (id, adds_up, too_old) = (self.id, audit.adds_up, audit.too_old);
        if audit.pending > 0 {
            note(format!(
                "{} replays are still queued; `knights audit {id}` goes on with them",
                audit.pending
            ));
        }
        if !sound {
            note(format!(
                "no claim rests on what is voided, with all that a wrong worker did; `knights resume {id}` redoes it"
            ));
        }
        if self.json {
            let mismatch = |it: &Mismatch| json!({ "slice": it.slice, "workers": it.workers, "voided": it.voided, "earlier": it.earlier });
            return print_json(&json!({
                "search": id,
                "passed": (!sound || audit.confirmed + audit.pending > 0).then_some(sound && audit.pending == 0),
                "slices": audit.slices,
                "confirmed": audit.confirmed,
                "pending": audit.pending,
                "too_old": too_old,
                "adds_up": adds_up,
                "mismatches": audit.mismatches.iter().map(mismatch).collect::<Vec<_>>(),
            }));
        }
        print(format_args!(
            "search {id}: {} of {} slices were run again and confirmed",
            audit.confirmed, audit.slices
        ))?;
        if too_old > 0 {
            let (slices_are, them, they) = match too_old {
                1 => ("slice is", "it", "it"),
                _ => ("slices are", "them", "they"),
            };
            print(format_args!(
                "{too_old} {slices_are} too old to run again, since an earlier kernel ran {them}; the sum below starts from where {they} left off"
            ))?;
        }
        print(match adds_up {
            Some(true) => {
                "the recorded slices and the outstanding shards add up to the whole search"
            }
            Some(false) => {
                "the recorded slices did not add up to the stored search, which is now rebuilt from them"
            }
            None => {
                "this search's heuristic slices are not recorded: its covers were verified instead"
            }
        })?;
        for mismatch in &audit.mismatches {
            let finding = match &mismatch.workers[..] {
                [worker] => format!("the worker {worker} was wrong"),
                several => format!(
                    "the workers {} disagree, and no third could decide",
                    several.join(" and ")
                ),
            };
            let (slice, finding) = (mismatch.slice, plain(&finding));
            let when = mismatch.earlier.then_some(", in an earlier audit");
            let fate = if mismatch.voided {
                "is voided"
            } else {
                "stands"
            };
            let when = when.unwrap_or_default();
            print(format_args!("slice {slice}{when}: {finding}; it {fate}"))?;
        }
        Ok(())
    }
}
