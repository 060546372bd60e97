use std::path::PathBuf;

use anyhow::Result;
use knights_model::RunState;
use knights_notation::Format;
use knights_proto::{SubmitRequest, WatchRequest};

use crate::{
    client::Client,
    exit::Exit,
    listing::Listing,
    output::Destination,
    search::{Products, Running},
};

/// Continue a search as its own command would, and retry its failed shards
///
/// A search that was detached is detached again, unless you give --threads or ask for a file.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  knights resume 7 --time 1h")]
pub struct Args {
    /// The search, as `knights searches` lists it
    id: i64,
    /// Write the certificate of a proof or a bound to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub async fn run(mut self, client: &Client) -> Result<Exit> {
        self.destination.check("a cover", Format::holds_covers)?;
        let look = WatchRequest {
            search: self.id,
            ..WatchRequest::default()
        };
        let search = client.watch(look).await?;
        let wants_more = self.running.resources.threads.is_some()
            || self.destination.output.is_some()
            || self.certificate.is_some();
        self.running.detach |= search.detached && !wants_more && search.stage != RunState::Done;
        let request = SubmitRequest {
            resume: Some(self.id),
            ..SubmitRequest::default()
        };
        let products = Products {
            solution: self.destination,
            certificate: self.certificate,
        };
        (self.running.one(client, request, &products, self.listing)).await
    }
}
