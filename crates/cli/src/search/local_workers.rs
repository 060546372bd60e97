use anyhow::{Result, anyhow};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::{client::Client, resources::Resources};

/// A command's own workers.
pub struct LocalWorkers {
    stop: CancellationToken,
    working: Option<JoinHandle<Result<(), knights_worker::Error>>>,
}

impl LocalWorkers {
    /// Starts workers for one search, unless it is to have none.
    pub fn start(client: &Client, resources: Resources, search: i64) -> Self {
        let threads = resources.threads.or(client.is_cluster.then_some(0));
        let mut options = Resources {
            threads,
            ..resources
        }
        .worker();
        options.only = Some(search);
        let stop = CancellationToken::new();
        let work = |options| knights_worker::work(client.retrying().retry, options, stop.clone());
        let working = (options.threads > 0).then(|| tokio::spawn(work(options)));
        Self { stop, working }
    }

    /// Ends only if the workers do, which is a failure.
    pub async fn failure(&mut self) -> anyhow::Error {
        let Some(working) = &mut self.working else {
            return std::future::pending().await;
        };
        let ended = working.await;
        self.working = None;
        ended.map_or_else(Into::into, |ended| {
            ended.map_or_else(Into::into, |()| anyhow!("the workers have stopped"))
        })
    }

    /// Has the workers hand in what they hold.
    pub async fn dismiss(self) -> Result<()> {
        self.stop.cancel();
        match self.working {
            Some(working) => Ok(working.await??),
            None => Ok(()),
        }
    }
}
