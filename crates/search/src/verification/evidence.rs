//! The certificates of lower bounds on covers, as a search holds them.

use knights_board::CoverProblem;
use knights_cover::{exact::Certificate, windows::WindowCertificate};
use serde::{Deserialize, Serialize};

/// The spec of a [`Verification`](super::Verification): the certificate itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// A proof with only its smallest cover, since a spec goes with every shard.
    Proof(Certificate),
    /// The minima of some windows.
    Windows(WindowCertificate),
}

impl Evidence {
    /// A proof as evidence. Its count of optimal covers is made again, so it needs no list of them.
    pub fn proof(mut certificate: Certificate) -> Self {
        let smallest =
            (certificate.covers.into_iter()).min_by_key(|it| it.split_whitespace().count());
        certificate.covers = Vec::from_iter(smallest);
        Self::Proof(certificate)
    }

    /// Its lower bound in words.
    pub(super) fn claim(&self) -> String {
        let on = |problem: CoverProblem, bound| {
            format!("{problem} needs at least {}", problem.piece.counted(bound))
        };
        match self {
            Self::Proof(proof) => on(proof.problem, proof.lower_bound),
            Self::Windows(windows) => match windows.problem() {
                Some(problem) => on(problem, windows.set.bound(problem)),
                None => format!(
                    "the infinite board needs a density of at least {}",
                    windows.set.density()
                ),
            },
        }
    }
}
