//! Who gets in: a token for every call, and no room for connections that never show one.

use std::{
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    time::Sleep,
};
use tonic::{
    Request, Status,
    service::Interceptor,
    transport::server::{Connected, TlsConnectInfo},
};

use crate::rpc::secrets::{Role, Secrets};

/// How long a connection may stay without having shown a valid token.
const TIME_TO_AUTHENTICATE: Duration = Duration::from_secs(10);

/// Lets through the calls whose token has one of `roles`.
pub fn admit(secrets: Arc<Secrets>, roles: &'static [Role]) -> impl Interceptor + Clone {
    move |request: Request<()>| {
        let header = request.metadata().get("authorization");
        let token = header.and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let Some(role) = token.and_then(|token| secrets.role(token)) else {
            return Err(Status::unauthenticated(
                "the coordinator refuses this token; use its current access file",
            ));
        };
        if !roles.contains(&role) {
            return Err(Status::permission_denied(
                "this token is not the owner's; use the .owner.json access file",
            ));
        }
        if let Some(connection) = request.extensions().get::<TlsConnectInfo<Authenticated>>() {
            connection.get_ref().grant();
        }
        Ok(request)
    }
}

/// Whether a connection has shown a valid token.
#[derive(Clone, Default)]
pub struct Authenticated(Arc<AtomicBool>);

impl Authenticated {
    pub fn grant(&self) {
        self.0.store(true, Relaxed);
    }
}

/// A connection that is cut off unless it is [`Authenticated`] in time.
pub struct IncomingConnection {
    stream: TcpStream,
    authenticated: Authenticated,
    deadline: Pin<Box<Sleep>>,
}

impl IncomingConnection {
    /// The next connection. A failure, such as running out of files, is waited out.
    pub async fn accept(listener: &TcpListener) -> Self {
        loop {
            let accepted = listener.accept().await;
            match accepted.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
                Ok(stream) => {
                    return Self {
                        stream,
                        authenticated: Authenticated::default(),
                        deadline: Box::pin(tokio::time::sleep(TIME_TO_AUTHENTICATE)),
                    };
                }
                Err(error) => tracing::warn!(%error, "cannot accept a connection"),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// The stream, unless its time is up.
    fn stream(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        if !self.authenticated.0.load(Relaxed) && self.deadline.as_mut().poll(context).is_ready() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl Connected for IncomingConnection {
    type ConnectInfo = Authenticated;

    fn connect_info(&self) -> Authenticated {
        self.authenticated.clone()
    }
}

impl AsyncRead for IncomingConnection {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.get_mut().stream(context)?.poll_read(context, buffer)
    }
}

impl AsyncWrite for IncomingConnection {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.get_mut().stream(context)?.poll_write(context, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().stream(context)?.poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.get_mut().stream).poll_shutdown(context)
    }
}
