use std::collections::BTreeMap;

use knights_board::plural;
use knights_cover::exact::{Census, Tally};
use serde::{Deserialize, Serialize};

/// How far a [`Verification`](super::Verification) has come.
#[derive(Default, Serialize, Deserialize)]
pub struct VerificationState {
    /// The shards that have not been absorbed, once they are planned.
    pub(super) pending: Option<usize>,
    /// The size of the certificate's smallest cover.
    pub(super) knights: Option<u32>,
    /// Its count of optimal covers.
    pub(super) census: Option<Census>,
    /// The tallies behind that count, by part: as claimed, and as found so far.
    pub(super) claimed: BTreeMap<usize, Tally>,
    pub(super) found: BTreeMap<usize, Tally>,
    pub(super) work: u64,
    /// The work that the certificate says that its searches took, or 0.
    pub(super) expected_work: u64,
    pub(super) fault: Option<String>,
}

impl VerificationState {
    pub(super) fn is_verified(&self) -> bool {
        self.pending == Some(0) && self.fault.is_none()
    }

    pub(super) fn census(&self) -> Option<Census> {
        self.census.clone().filter(|_| self.is_verified())
    }

    pub(super) fn miscount(&self) -> Option<String> {
        let words = |it: &Tally| {
            format!(
                "{} optimal covers in {}",
                it.total,
                plural(it.classes, "class")
            )
        };
        let mut tallies = self.claimed.iter().filter(|_| self.pending == Some(0));
        tallies.find_map(|(part, claimed)| {
            let found = self.found.get(part).copied().unwrap_or_default();
            ((found.classes, found.total) != (claimed.classes, claimed.total)).then(|| {
                format!(
                    "it counts {}, but there are {}",
                    words(claimed),
                    words(&found)
                )
            })
        })
    }
}
