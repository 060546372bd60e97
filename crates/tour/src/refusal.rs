/// Why a question or a request is not taken. The message names the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TourRefusal(pub(crate) String);
