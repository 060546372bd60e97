/// Why a sweep was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The budget was aborted.
    #[error("the sweep was stopped")]
    Aborted,
    /// The memory cap is too small.
    #[error("the sweep needs more memory")]
    Memory,
}
