use serde::{Deserialize, Serialize};

/// What a tree looks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// Any way to cover one of the [`Parts`](super::Parts) with at most `limit` knights.
    Any {
        /// The part.
        part: usize,
        /// The most knights.
        limit: u32,
    },
    /// One cover from each symmetry class of optimal covers.
    All {
        /// The fewest knights that cover each part, which must have been proved.
        sizes: Vec<u32>,
    },
}

impl Aim {
    /// The part that is covered first, and on which the symmetries are spent.
    pub const fn first_part(&self) -> usize {
        match *self {
            Self::Any { part, .. } => part,
            Self::All { .. } => 0,
        }
    }
}
