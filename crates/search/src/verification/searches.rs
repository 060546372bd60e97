//! The searches that a certificate of covers rests on, and how a worker repeats them.

use knights_cover::{
    exact::{Branch, Replay, ReplayPlace, deal},
    windows::Window,
};
use serde::{Deserialize, Serialize};

use super::{Evidence, Verification};
use crate::{Outcome, Slice};

/// What is left of one of the certificate's searches, which is given by its number.
#[derive(Clone, Serialize, Deserialize)]
pub enum Unverified {
    /// A proof's sweep or shard.
    Replay(usize, ReplayPlace),
    /// The search for a window's minimum.
    Window(usize, Vec<Branch>),
}

/// The searches that a certificate rests on.
#[derive(Default)]
pub(super) struct Searches {
    replays: Vec<Replay>,
    minima: Vec<(Window, u32)>,
}

impl Searches {
    /// The error is a fault in the certificate.
    pub(super) fn of(evidence: &Evidence) -> Result<Self, String> {
        let mut searches = Self::default();
        match evidence {
            Evidence::Proof(proof) => searches.replays = proof.check_unlisted()?.replays,
            Evidence::Windows(windows) => searches.minima = windows.check()?,
        }
        Ok(searches)
    }

    pub(super) fn shards(&self) -> Vec<Unverified> {
        let replays = self.replays.iter().enumerate();
        let replays = replays.map(|(at, replay)| Unverified::Replay(at, replay.start()));
        let windows = (0..self.minima.len()).map(|at| Unverified::Window(at, vec![Branch::ROOT]));
        replays.chain(windows).collect()
    }

    /// The error is a fault in the certificate.
    pub(super) fn run(
        &self,
        shard: Unverified,
        slice: &Slice,
    ) -> Result<Outcome<Verification>, String> {
        match shard {
            Unverified::Replay(at, place) => {
                let resumed = self.replays[at].resume(place, &slice.budget, slice.pieces)?;
                let rest = resumed
                    .rest
                    .into_iter()
                    .map(|place| Unverified::Replay(at, place));
                Ok(Outcome {
                    covers: resumed.covers,
                    ..Outcome::new(Ok(resumed.counted), rest.collect())
                })
            }
            Unverified::Window(at, branches) => {
                let (window, floor) = &self.minima[at];
                let descent = window.try_floor(branches, *floor, &slice.budget);
                if descent.floor < *floor {
                    return Err(format!(
                        "the {} window's minimum is below {floor}",
                        window.name()
                    ));
                }
                let rest = deal(&descent.remainder, slice.pieces);
                Ok(Outcome::new(
                    Ok(None),
                    rest.map(|hand| Unverified::Window(at, hand)).collect(),
                ))
            }
        }
    }
}
