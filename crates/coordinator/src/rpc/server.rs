//! A coordinator on the network.

use std::{fs::File, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::Router;
use knights_proto::{control_server, work_server};
use tokio::net::{TcpListener, TcpSocket};
use tonic::{
    service::interceptor::InterceptedService,
    transport::{Identity, ServerTlsConfig},
};
use tonic_health::ServingStatus;

use crate::{
    Coordinator,
    rpc::{
        auth::{IncomingConnection, admit},
        http,
        secrets::{Role, Secrets},
    },
};

/// How long calls in flight get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(1);

/// Where and how to listen.
#[derive(Clone, Debug)]
pub struct ServerOptions {
    /// The gRPC address. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// The `HOST:PORT` to put in the access files, if not the default.
    pub advertise: Option<String>,
    /// The address of the dashboard and the metrics.
    pub dashboard: Option<SocketAddr>,
    /// Whether to replace the certificate and every token.
    pub new_tokens: bool,
}

/// A coordinator that is listening, and whose access files are written.
pub struct Server {
    coordinator: Coordinator,
    secrets: Arc<Secrets>,
    grpc: TcpListener,
    web: Option<TcpListener>,
    address: String,
    _only_coordinator: File,
}

impl Server {
    /// Listens, and writes the access files beside the database.
    pub fn bind(coordinator: Coordinator, options: ServerOptions) -> Result<Self> {
        // Each worker takes a file descriptor.
        rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
        let database = coordinator.0.store.path();
        let (secrets, lock) = Secrets::claim(database, options.new_tokens)?;
        let grpc = listen(options.listen)?;
        let web = options.dashboard.map(listen).transpose()?;
        let dashboard = (web.as_ref().map(TcpListener::local_addr).transpose()?)
            .map(|bound| format!("http://{}", reachable(bound, options.advertise.as_deref())));
        let address = match options.advertise {
            Some(address) => address,
            None => reachable(grpc.local_addr()?, None),
        };
        secrets.publish(database, &address, dashboard.as_deref())?;
        Ok(Self {
            secrets: Arc::new(secrets),
            coordinator,
            grpc,
            web,
            address,
            _only_coordinator: lock,
        })
    }

    /// The address in the access files.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Serves until `stop` ends, with `pages` at the dashboard's address.
    pub async fn run(
        self,
        pages: Router<Coordinator>,
        stop: impl Future<Output = ()>,
    ) -> Result<()> {
        let (coordinator, secrets) = (self.coordinator, self.secrets);
        let closing = coordinator.0.closing.clone();
        let (health, health_server) = tonic_health::server::health_reporter();
        for service in [work_server::SERVICE_NAME, control_server::SERVICE_NAME] {
            health
                .set_service_status(service, ServingStatus::Serving)
                .await;
        }
        if let Some(listener) = self.web {
            let serving = http::serve(listener, coordinator.clone(), pages, Arc::clone(&secrets));
            tokio::spawn(closing.clone().run_until_cancelled_owned(serving));
        }
        let tls =
            ServerTlsConfig::new().identity(Identity::from_pem(&secrets.certificate, &secrets.key));
        let admit = |roles| admit(Arc::clone(&secrets), roles);
        let (workers, owner) = (admit(&[Role::Worker, Role::Owner]), admit(&[Role::Owner]));
        let anyone = admit(&[Role::Reader, Role::Worker, Role::Owner]);
        let connections = futures_util::stream::unfold(self.grpc, |listener| async {
            let connection = IncomingConnection::accept(&listener).await;
            Some((std::io::Result::Ok(connection), listener))
        });
        let serving = tonic::transport::Server::builder()
            .tls_config(tls)?
            .http2_keepalive_interval(Some(Duration::from_secs(120)))
            .add_service(InterceptedService::new(coordinator.work_server(), workers))
            .add_service(InterceptedService::new(coordinator.control_server(), owner))
            .add_service(InterceptedService::new(health_server, anyone))
            .serve_with_incoming_shutdown(connections, closing.cancelled());
        // An open stream must not hold up the shutdown.
        let stopping = async {
            stop.await;
            closing.cancel();
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            served = serving => Ok(served?),
            () = stopping => Ok(()),
        }
    }
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    let listener = || {
        let socket = if address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        // After a restart every worker connects at once.
        socket.listen(16_384)
    };
    listener().with_context(|| {
        format!("cannot listen on {address}; give another address, or port 0 for any free port")
    })
}

/// The `HOST:PORT` by which others reach a socket. One on every address of the machine goes by the
/// `advertised` host, or else by the machine's name.
fn reachable(bound: SocketAddr, advertised: Option<&str>) -> String {
    let port = bound.port();
    match advertised.and_then(|address| address.rsplit_once(':')) {
        _ if !bound.ip().is_unspecified() => bound.to_string(),
        Some((host, _)) => format!("{host}:{port}"),
        None => format!("{}:{port}", gethostname::gethostname().display()),
    }
}

#[cfg(test)]
mod tests {
    use super::reachable;

    #[test]
    fn only_a_socket_on_every_address_goes_by_a_name() {
        let host = format!("{}:80", gethostname::gethostname().display());
        for (bound, advertised, expected) in [
            ("192.0.2.7:80", None, "192.0.2.7:80"),
            ("[2001:db8::7]:80", None, "[2001:db8::7]:80"),
            ("127.0.0.1:80", Some("front:1"), "127.0.0.1:80"),
            ("0.0.0.0:80", Some("front:1"), "front:80"),
            ("[::]:80", Some("[2001:db8::7]:1"), "[2001:db8::7]:80"),
            ("0.0.0.0:80", None, &host),
        ] {
            assert_eq!(reachable(bound.parse().unwrap(), advertised), expected);
        }
    }
}
