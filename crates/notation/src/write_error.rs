use std::io;

/// Why a cover or tour was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The format cannot hold it. Nothing was written, and the message names one that can.
    #[error("{0}")]
    Unsuitable(String),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
