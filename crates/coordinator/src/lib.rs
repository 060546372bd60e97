//! The service that shards searches among workers and keeps their results.
//!
//! Each decision is a synchronous function of a [`Turn`](turn::Turn): the database inside one
//! transaction, and the time. [`Coordinator`] puts those behind gRPC, in this process
//! ([`Coordinator::link`]) or on the network ([`Server`]).

mod audit;
mod catalogue;
mod control;
mod dashboard;
mod dispatch;
mod error;
mod fleet;
mod gate;
mod import;
// For the test that freezes its layout.
#[doc(hidden)]
pub mod journal;
mod ledger;
mod library;
mod lifecycle;
mod metrics;
mod rebuild;
mod report;
mod roster;
mod secrets;
mod server;
mod service;
mod time_limit;
mod turn;
mod verify;
mod view;
mod web;
mod work;

pub use secrets::{owner_file, worker_file};
pub use server::{Server, ServerOptions};
pub use service::{Clock, Coordinator};
