use knights_board::ParseError;
use knights_model::SearchId;
use knights_search::{Malformed, Refusal};
use tonic::{Code, Status};

/// Why a call is refused. Its transaction changes nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] knights_store::Error),
    /// The question is not taken.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Something sent or stored makes no sense.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// No search has this number.
    #[error("there is no search {0}; `knights searches` lists them")]
    NoSearch(SearchId),
    /// The worker with this name is barred.
    #[error("the worker {0:?} is barred; the owner can lift that with `knights workers --unbar`")]
    Barred(String),
}

pub type Result<T> = std::result::Result<T, Error>;

pub fn usage(message: impl Into<String>) -> Error {
    Refusal::Usage(message.into()).into()
}

pub fn malformed(message: impl Into<String>) -> Error {
    Malformed(message.into()).into()
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        usage(error.to_string())
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Store(knights_store::Error::Full) => Code::ResourceExhausted,
            Error::Store(knights_store::Error::Corrupt(_)) => Code::DataLoss,
            Error::Store(_) => Code::Internal,
            Error::Refused(Refusal::Impossible(_)) => Code::FailedPrecondition,
            Error::Refused(Refusal::Usage(_)) | Error::Malformed(_) => Code::InvalidArgument,
            Error::NoSearch(_) => Code::NotFound,
            Error::Barred(_) => Code::PermissionDenied,
        };
        Self::new(code, error.to_string())
    }
}
