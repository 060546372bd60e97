use std::io::{Write, stderr};

use clap::{Args, ValueEnum};
use knights_catalogue::plain;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use crate::terminal;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// The log of a coordinator or a worker.
#[derive(Args, Clone, Copy, Debug)]
pub struct Logs {
    /// The form of the log on standard error
    #[arg(long, value_enum, default_value = "text", env = "KNIGHTS_LOG_FORMAT")]
    log_format: LogFormat,
}

impl Logs {
    pub fn start(self) {
        let lines = fmt::layer()
            .with_writer(stderr)
            .with_target(false)
            .log_internal_errors(false);
        let lines = match self.log_format {
            LogFormat::Text => lines.boxed(),
            LogFormat::Json => lines.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry()
            .with(lines)
            .with(Targets::new().with_target("knights", Level::INFO))
            .init();
    }
}

/// Writes a line to standard error.
pub fn note(line: impl AsRef<str>) {
    let line = plain(line.as_ref());
    writeln!(stderr(), "{}", terminal::wrap(&line, 2, stderr())).ok();
}

/// Shows only the warnings of a command's own workers and calls.
pub fn warnings() {
    let lines = fmt::layer()
        .with_writer(stderr)
        .with_target(false)
        .with_level(false)
        .without_time();
    tracing_subscriber::registry()
        .with(lines.log_internal_errors(false))
        .with(Targets::new().with_target("knights_worker", Level::WARN))
        .init();
}
