use std::{
    error::Error,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use tonic::{
    Code, Status,
    body::Body,
    codegen::http::{HeaderValue, Request, Response, header::AUTHORIZATION},
    service::Routes,
};
use tower::{ServiceExt, util::BoxCloneSyncService};

use crate::{
    Access, AccessError, MESSAGE_LIMIT, control_client::ControlClient, work_client::WorkClient,
};

/// Carries calls to a coordinator, in this process or over the network.
pub type Transport = BoxCloneSyncService<Request<Body>, Response<Body>, Status>;

/// The way to a coordinator. Clones share one connection.
#[derive(Clone)]
pub struct Link {
    file: Option<PathBuf>,
    current: Arc<Mutex<Connection>>,
}

struct Connection {
    access: Option<Access>,
    transport: Transport,
    /// How often the access file has changed.
    revision: u64,
}

impl Link {
    /// A link to services in this process.
    pub fn in_process(routes: Routes) -> Self {
        let transport = Transport::new(ServiceExt::<Request<Body>>::map_err(
            routes.prepare(),
            |never| match never {},
        ));
        Self {
            file: None,
            current: Arc::new(Mutex::new(Connection {
                access: None,
                transport,
                revision: 0,
            })),
        }
    }

    /// A link to the coordinator that an access file names. It connects at the first call.
    pub fn remote(file: &Path) -> Result<Self, AccessError> {
        let access = Access::read(file)?;
        let transport = dial(&access).ok_or_else(|| AccessError::Invalid(file.into()))?;
        Ok(Self {
            file: Some(file.into()),
            current: Arc::new(Mutex::new(Connection {
                access: Some(access),
                transport,
                revision: 0,
            })),
        })
    }

    /// Rereads the access file after a failed call, since a coordinator may return on another
    /// address or with other tokens.
    pub fn refresh(&self) {
        let Some(Ok(access)) = self.file.as_deref().map(Access::read) else {
            return;
        };
        let mut current = self.current.lock();
        if current.access.as_ref() != Some(&access)
            && let Some(transport) = dial(&access)
        {
            *current = Connection {
                access: Some(access),
                transport,
                revision: current.revision + 1,
            };
        }
    }

    /// A number that rises whenever any clone has found the access file changed.
    pub fn revision(&self) -> u64 {
        self.current.lock().revision
    }

    /// The coordinator's address, unless it is in this process.
    pub fn address(&self) -> Option<String> {
        Some(self.current.lock().access.as_ref()?.address.clone())
    }

    /// The connection, for any service.
    pub fn transport(&self) -> Transport {
        self.current.lock().transport.clone()
    }

    /// A client for a worker's calls.
    pub fn work(&self) -> WorkClient<Transport> {
        WorkClient::new(self.transport()).max_decoding_message_size(MESSAGE_LIMIT)
    }

    /// A client for a command's calls.
    pub fn control(&self) -> ControlClient<Transport> {
        ControlClient::new(self.transport()).max_decoding_message_size(usize::MAX)
    }
}

fn dial(access: &Access) -> Option<Transport> {
    let mut bearer = HeaderValue::try_from(format!("Bearer {}", access.token)).ok()?;
    bearer.set_sensitive(true);
    let channel =
        access
            .endpoint()
            .ok()?
            .connect_lazy()
            .map_request(move |mut request: Request<Body>| {
                request.headers_mut().insert(AUTHORIZATION, bearer.clone());
                request
            });
    Some(Transport::new(
        channel.map_err(|error| failure(root_cause(&error))),
    ))
}

/// New tokens come with a new certificate, so an old access file fails before its token is sent.
fn failure(cause: &(dyn Error + 'static)) -> Status {
    let io = cause.downcast_ref::<std::io::Error>();
    match io.and_then(|io| io.get_ref()?.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(_)) => Status::unauthenticated(
            "the coordinator's certificate is not the one in this access file, as after --new-tokens; use its current access file",
        ),
        _ => Status::unavailable(cause.to_string()),
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// Why a call failed, in a line. tonic's own message may say only "transport error".
pub fn explain(status: &Status) -> String {
    status.source().map_or_else(
        || status.message().into(),
        |source| root_cause(source).to_string(),
    )
}

/// Whether a call failed on the way, rather than being answered with a refusal.
pub fn is_transient(status: &Status) -> bool {
    status.source().is_some()
        || matches!(
            status.code(),
            Code::Unavailable | Code::Unknown | Code::Cancelled | Code::DeadlineExceeded
        )
}
