//! The network's side: the two gRPC services, the HTTP server, and who may call them.

mod auth;
mod control;
mod http;
pub mod secrets;
pub mod server;
mod work;

type RpcResult<T> = tonic::Result<tonic::Response<T>>;
