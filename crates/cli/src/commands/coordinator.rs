use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::Result;
use knights_coordinator::{Server, ServerOptions, owner_file, worker_file};

use crate::{
    client::{Client, ConnectOptions},
    exit::Exit,
    interrupt::Interrupt,
    logs::Logs,
    output::print,
};

/// Serve a database to workers and commands on other machines
///
/// Once it is listening it writes NAME.worker.json and NAME.owner.json beside NAME.db. Hand those to
/// --access. It goes on with every open search.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  knights coordinator --db run/knights.db --listen 0.0.0.0:7878")]
pub struct Args {
    /// The address for gRPC over TLS. Port 0 picks a free port
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878", value_parser = socket)]
    listen: SocketAddr,
    /// The address to put in the access files [default: that of --listen, with the host name for 0.0.0.0]
    #[arg(long, value_name = "HOST:PORT", value_parser = authority)]
    advertise: Option<String>,
    /// Serve the read-only dashboard and /metrics here. The link is in the owner's access file
    #[arg(long, value_name = "HOST:PORT", value_parser = socket, num_args = 0..=1, default_missing_value = "127.0.0.1:7879")]
    dashboard: Option<SocketAddr>,
    /// Exit once there are searches, and none is open or under audit
    #[arg(long)]
    exit_when_done: bool,
    /// Replace the certificate and every token, so that earlier access files stop working
    #[arg(long)]
    new_tokens: bool,
    #[command(flatten)]
    logs: Logs,
}

fn socket(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("give an address and a port, as in 0.0.0.0:7878")
}

fn authority(text: &str) -> Result<String, &'static str> {
    let parsed = text.parse::<tonic::codegen::http::uri::Authority>().ok();
    parsed
        .and_then(|parsed| parsed.port_u16())
        .map(|_| text.into())
        .ok_or("give a host and a port, as in node17:7878")
}

impl Args {
    pub async fn run(self, connect: &ConnectOptions) -> Result<Exit> {
        self.logs.start();
        let interrupt = Interrupt::listen()?;
        let (database, coordinator) = (connect.database()?, connect.coordinator().await?);
        let options = ServerOptions {
            listen: self.listen,
            advertise: self.advertise,
            dashboard: self.dashboard,
            new_tokens: self.new_tokens,
        };
        let server = Server::bind(coordinator.clone(), options)?;
        let (workers, owner) = (worker_file(&database), owner_file(&database));
        tracing::info!(address = server.address(), ?workers, ?owner, "listening");
        let mut failure = Ok(());
        let stop = async {
            tokio::select! {
                () = interrupt.raised.cancelled() => {}
                () = coordinator.all_done(), if self.exit_when_done => tracing::info!("every search has stopped"),
                error = coordinator.broken() => failure = Err(error),
            }
        };
        let served = server.run(knights_dashboard::routes(&database), stop).await;
        coordinator.close().await;
        served.and(failure.map_err(Into::into))?;
        Ok(interrupt.exit().unwrap_or(Exit::Done))
    }
}

pub async fn health(client: &Client) -> Result<Exit> {
    if !client.is_cluster {
        return Err(Exit::Usage.because("give the coordinator's access file with --access"));
    }
    client.health().await?;
    print("serving")?;
    Ok(Exit::Done)
}
