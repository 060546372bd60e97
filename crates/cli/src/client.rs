//! Where a command runs: on a database through a coordinator of its own, or on a remote one.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use clap::Args;
use knights_catalogue::SearchView;
use knights_coordinator::{Coordinator, owner_file};
use knights_proto::{
    Empty, Link, SteerRequest, SubmitReply, SubmitRequest, Transport, WatchRequest,
    control_client::ControlClient, steer_request::Action,
};
use knights_store::{Sharing, Store};
use knights_worker::{CacheFolder, RetryingLink};
use tonic::{Response, Streaming};

use crate::exit::Exit;

/// The calls of the control service.
pub type Rpc = ControlClient<Transport>;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Where")]
pub struct ConnectOptions {
    /// The database [env: KNIGHTS_DB] [default: knights.db in the user's data folder]
    #[arg(long, global = true, value_name = "PATH")]
    db: Option<PathBuf>,
    /// Use the coordinator that this access file names instead [env: KNIGHTS_ACCESS]
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "db")]
    access: Option<PathBuf>,
    /// Have the database to this process alone, as on a network filesystem, where it is the default
    #[arg(long, global = true, env = "KNIGHTS_EXCLUSIVE", value_parser = clap::builder::FalseyValueParser::new(), hide_short_help = true)]
    exclusive: bool,
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

impl ConnectOptions {
    /// The access file. A flag beats either variable, which clap cannot express.
    pub fn access(&self) -> Option<PathBuf> {
        self.access
            .clone()
            .or_else(|| variable("KNIGHTS_ACCESS").filter(|_| self.db.is_none()))
    }

    pub fn database(&self) -> Result<PathBuf> {
        if self.access.is_some() {
            return Err(Exit::Usage
                .because("this command needs the database itself; give --db, not --access"));
        }
        let default = || Some(dirs::data_local_dir()?.join("knights/knights.db"));
        let path = self
            .db
            .clone()
            .or_else(|| variable("KNIGHTS_DB"))
            .or_else(default);
        path.ok_or_else(|| {
            Exit::Usage.because("there is no home folder; give a database with --db")
        })
    }

    /// Refuses a database that opening would create.
    pub fn require_existing(&self) -> Result<()> {
        match self.access().map_or_else(|| self.database(), Ok)? {
            path if path.exists() => Ok(()),
            path => {
                Err(Exit::Usage
                    .because(format!("{} does not exist; check the path", path.display())))
            }
        }
    }

    /// The coordinator service over the database, in this process.
    pub async fn coordinator(&self) -> Result<Coordinator> {
        let path = self.database()?;
        let sharing = if self.exclusive {
            Sharing::Exclusive
        } else {
            Sharing::for_path(&path)
        };
        let store = Store::open(&path, sharing).with_context(|| path.display().to_string())?;
        let coordinator = Coordinator::new(store, knights_search::KINDS);
        if let Err(error) = coordinator.upgrade().await {
            coordinator.close().await;
            return Err(error.into());
        }
        tokio::spawn(coordinator.clone().tend());
        Ok(coordinator)
    }

    pub async fn open(&self) -> Result<Client> {
        if let Some(file) = self.access() {
            return Client::remote(&file, true);
        }
        let client = match self.coordinator().await {
            Ok(coordinator) => Ok(Client::new(coordinator.link(), Some(coordinator), false)),
            Err(error) if error.downcast_ref() == Some(&knights_store::Error::Owned) => {
                let file = owner_file(&self.database()?);
                let through_owner = async {
                    let client = Client::remote(&file, false)?;
                    client.health().await.map(|()| client)
                };
                through_owner.await.map_err(|_| error)
            }
            Err(error) => Err(error),
        };
        let cache = Some(CacheFolder::beside(&self.database()?));
        Ok(Client { cache, ..client? })
    }
}

/// A coordinator, wherever it is.
#[derive(Clone)]
pub struct Client {
    pub retry: RetryingLink,
    /// Whether the user named a remote coordinator, which has workers of its own.
    pub is_cluster: bool,
    /// Where its own workers keep their caches.
    pub cache: Option<CacheFolder>,
    coordinator: Option<Coordinator>,
}

impl Client {
    const fn new(link: Link, coordinator: Option<Coordinator>, is_cluster: bool) -> Self {
        Self {
            retry: RetryingLink {
                link,
                give_up_after: Some(Duration::ZERO),
            },
            is_cluster,
            cache: None,
            coordinator,
        }
    }

    /// A database that no other process knows of.
    pub fn alone(path: &Path) -> Result<Self> {
        let store = Store::open(path, Sharing::Exclusive)?;
        let coordinator = Coordinator::new(store, knights_search::KINDS);
        Ok(Self::new(coordinator.link(), Some(coordinator), false))
    }

    fn remote(file: &Path, is_cluster: bool) -> Result<Self> {
        Ok(Self::new(Link::remote(file)?, None, is_cluster))
    }

    /// The same client, with calls that wait for a coordinator to come back.
    pub fn retrying(&self) -> Self {
        let mut client = self.clone();
        client.retry.give_up_after = None;
        client
    }

    /// Calls the control service.
    pub async fn call<R: Clone, T>(
        &self,
        request: R,
        method: impl AsyncFn(&mut Rpc, R) -> tonic::Result<Response<T>>,
    ) -> Result<T> {
        let call = |link: Link| async { method(&mut { link }.control(), request.clone()).await };
        Ok(self.retry.call(call).await?)
    }

    /// Calls it for a list.
    pub async fn list<T>(
        &self,
        method: impl AsyncFn(&mut Rpc, Empty) -> tonic::Result<Response<Streaming<T>>>,
    ) -> Result<Vec<T>> {
        let collect = async |control: &mut Rpc, request| {
            let (mut stream, mut items) =
                (method(control, request).await?.into_inner(), Vec::new());
            while let Some(item) = stream.message().await? {
                items.push(item);
            }
            Ok(Response::new(items))
        };
        self.call(Empty {}, collect).await
    }

    /// Looks at a search.
    pub async fn watch(&self, request: WatchRequest) -> Result<SearchView> {
        view(&self.call(request, Rpc::watch).await?)
    }

    /// Starts or continues a search. The rest of the reply says which.
    pub async fn submit(&self, request: SubmitRequest) -> Result<(SearchView, SubmitReply)> {
        let mut reply = self.call(request, Rpc::submit).await?;
        Ok((view(&reply.search.take().unwrap_or_default())?, reply))
    }

    /// Pauses, cancels, forgets or leaves a search.
    pub async fn steer(&self, search: i64, action: Action) -> Result<()> {
        let action = Some(action);
        let request = SteerRequest { search, action };
        self.call(request, Rpc::steer).await.map(drop)
    }

    /// Every search, oldest first.
    pub async fn searches(&self) -> Result<Vec<SearchView>> {
        let searches = self.list(Rpc::searches);
        searches.await?.iter().map(view).collect()
    }

    /// Asks a remote coordinator's gRPC health service.
    pub async fn health(&self) -> Result<()> {
        use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
        let check = |link: Link| async move {
            HealthClient::new(link.transport())
                .check(HealthCheckRequest::default())
                .await
        };
        Ok(self.retry.call(check).await.map(drop)?)
    }

    /// Stores the bounds that the SQL views still lack. If that fails, the next command does it.
    pub async fn store_relaxations(&self) {
        if let Some(coordinator) = &self.coordinator {
            coordinator.store_relaxations().await.ok();
        }
    }

    pub async fn close(self) {
        if let Some(coordinator) = self.coordinator {
            coordinator.close().await;
        }
    }
}

fn view(search: &knights_proto::Search) -> Result<SearchView> {
    serde_json::from_str(&search.view).context(
        "the coordinator's reply is unreadable; run the same release of knights on both sides",
    )
}
