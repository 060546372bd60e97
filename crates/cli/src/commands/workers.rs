use anyhow::Result;
use bytesize::ByteSize;
use knights_model::WorkerStatus;
use knights_proto::BarRequest;
use serde_json::json;

use crate::{
    client::{Client, Rpc},
    exit::Exit,
    listing::{Listing, record},
};

const COLUMNS: &[&str] = &[
    "name",
    "state",
    "threads",
    "memory",
    "running",
    "slices",
    "silent_seconds",
    "version",
];

/// List the workers, or bar one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  knights workers\n  knights workers --bar node17")]
pub struct Args {
    /// Refuse every call from workers with this name
    #[arg(long, value_name = "NAME")]
    bar: Option<String>,
    /// Lift a bar, and any distrust from an audit
    #[arg(long, value_name = "NAME", conflicts_with = "bar")]
    unbar: Option<String>,
    #[command(flatten)]
    listing: Listing,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let barred = self.bar.is_some();
        if let Some(name) = self.bar.or(self.unbar) {
            client.call(BarRequest { name, barred }, Rpc::bar).await?;
        }
        let describe = |worker: WorkerStatus| {
            record(json!({
                "name": worker.name,
                "state": worker.state(),
                "threads": worker.threads,
                "memory": ByteSize(worker.memory).display().si().to_string(),
                "memory_bytes": worker.memory,
                "running": worker.running,
                "slices": worker.slices,
                "silent_seconds": worker.silent_millis / 1000,
                "version": worker.version,
            }))
        };
        let workers = client.list(Rpc::workers).await?;
        self.listing.print_or(
            COLUMNS,
            workers.into_iter().map(Into::into).map(describe).collect(),
            "no worker has joined; `knights worker` starts one",
        )?;
        Ok(Exit::Done)
    }
}
