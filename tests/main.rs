//! The `knights` binary, run as users run it.

mod audits;
mod catalogue;
mod cluster;
mod counting;
mod covers;
mod credit;
mod dashboard;
mod exchange;
mod http;
mod manuals;
mod mistakes;
mod outputs;
mod pages;
mod papers;
mod proofs;
mod ranges;
mod reading;
mod readme;
mod records;
mod resources;
mod salvage;
mod searches;
mod storage;
mod support;
mod terminal;
mod tours;
