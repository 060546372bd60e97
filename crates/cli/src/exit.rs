//! Exit statuses, and the errors that choose one.

use std::io;

use knights_notation::{ReadError, UnknownName, WriteError};
use tonic::Code;

use crate::logs::note;

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    /// Time ran out before the goal.
    OutOfTime,
    /// The answer is a definite no.
    No,
    /// Bad usage or unreadable input.
    Usage,
    Failed,
    Signal(i32),
}

impl Exit {
    pub const fn code(self) -> i32 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::Usage => 2,
            Self::Failed => 3,
            Self::OutOfTime => 4,
            Self::Signal(number) => 128 + number,
        }
    }

    /// An error that ends the command with this status. `message` names the cause and the way out.
    pub fn because(self, message: impl Into<String>) -> anyhow::Error {
        Reason(self, message.into()).into()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Reason(Exit, String);

/// Prints an error as one line, and returns the status that it calls for.
pub fn complain(error: &anyhow::Error) -> Exit {
    if is_closed_pipe(error) {
        return Exit::Done;
    }
    note(format!("error: {error:#}"));
    status(error)
}

/// Whether the reader of standard output has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let failure = match error.downcast_ref() {
        Some(WriteError::Io(failure)) => Some(failure),
        _ => error.downcast_ref::<io::Error>(),
    };
    failure.is_some_and(|failure| failure.kind() == io::ErrorKind::BrokenPipe)
}

pub fn status(error: &anyhow::Error) -> Exit {
    if let Some(Reason(exit, _)) = error.downcast_ref() {
        return *exit;
    }
    if let Some(knights_worker::Error::Refused(refusal)) = error.downcast_ref() {
        return match refusal.code() {
            Code::InvalidArgument | Code::NotFound => Exit::Usage,
            Code::FailedPrecondition => Exit::No,
            _ => Exit::Failed,
        };
    }
    let bad_input = error.is::<ReadError>()
        || error.is::<UnknownName>()
        || error.is::<knights_board::ParseError>()
        || error.is::<knights_proto::AccessError>()
        || matches!(error.downcast_ref(), Some(WriteError::Unsuitable(_)))
        || matches!(error.downcast_ref(), Some(knights_store::Error::NotOurs));
    if bad_input { Exit::Usage } else { Exit::Failed }
}
