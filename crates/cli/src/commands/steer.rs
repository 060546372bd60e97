use anyhow::Result;
use knights_proto::steer_request::Action;

use crate::{
    client::Client,
    exit::{self, Exit},
    logs::note,
};

#[derive(clap::Args)]
pub struct Args {
    /// The searches, as `knights searches` lists them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<i64>,
}

impl Args {
    /// A search that refuses is named, and does not stop the rest.
    pub async fn run(self, client: &Client, action: Action, outcome: &str) -> Result<Exit> {
        let mut worst = Exit::Done;
        for id in self.ids {
            match client.steer(id, action).await {
                Ok(()) => note(format!("search {id} is {outcome}")),
                Err(error) if exit::status(&error) == Exit::Failed => return Err(error),
                Err(error) => worst = worst.max(exit::complain(&error)),
            }
        }
        Ok(worst)
    }
}
