//! The gRPC protocol between commands, workers and the coordinator, and the way to reach one.

mod access;
mod convert;
mod link;

#[allow(missing_docs, clippy::all)]
mod generated {
    tonic::include_proto!("knights.v1");
}

pub use access::{Access, AccessError, CERTIFICATE_NAME};
pub use generated::*;
pub use link::{Link, Transport, explain, is_transient};

/// The largest message. An outcome with a checkpoint or 50,000 tours passes gRPC's usual 4 MiB.
pub const MESSAGE_LIMIT: usize = 32 << 20;
