use anyhow::Result;
use knights_proto::steer_request::Action;

use crate::{client::Client, exit::Exit, logs::note};

#[derive(clap::Args)]
pub struct Args {
    /// The search, as `knights searches` lists it
    id: i64,
}

impl Args {
    pub async fn run(self, client: &Client, action: Action, outcome: &str) -> Result<Exit> {
        client.steer(self.id, action).await?;
        note(format!("search {} is {outcome}", self.id));
        Ok(Exit::Done)
    }
}
