//! The pieces of work in a search for windows, and how a worker runs each.

use knights_board::Cover;
use knights_cover::{
    exact::{Branch, deal},
    windows::{Density, Tuner},
};
use serde::{Deserialize, Serialize};

use super::state::Attempt;
use crate::{Kind, Outcome, Slice};

#[derive(Clone, Serialize, Deserialize)]
pub enum WindowsShard {
    /// Chooses the next interior window.
    Tune,
    /// Searches branches of the attempt that is under way.
    Search(Vec<Branch>),
}

#[derive(Serialize, Deserialize)]
pub enum WindowsBrief {
    /// The tuner, and the density to beat.
    Tune(Tuner, Density),
    Search(Option<Attempt>),
}

#[derive(Serialize, Deserialize)]
pub enum WindowsTally {
    Tuned(Tuner, Option<Attempt>),
    /// No placement in the branches is lighter than `floor`, apart from the remainder. A floor
    /// below a trial's aim says only that the trial has failed.
    Searched {
        floor: u32,
        placements: Vec<Cover>,
    },
}

impl WindowsShard {
    pub(super) fn whole_tree() -> Self {
        Self::Search(vec![Branch::ROOT])
    }

    pub(super) fn run<K>(&self, brief: &WindowsBrief, slice: &Slice) -> Outcome<K>
    where
        K: Kind<Shard = Self, Tally = WindowsTally>,
    {
        slice.budget.spend(1);
        match (self, brief) {
            (Self::Tune, WindowsBrief::Tune(tuner, proved)) => {
                let mut tuner = tuner.clone();
                let attempt = tuner
                    .propose(*proved)
                    .and_then(|(set, aim)| Attempt::new(set, aim));
                let rest = attempt.iter().map(|_| Self::whole_tree()).collect();
                Outcome::new(WindowsTally::Tuned(tuner, attempt), rest)
            }
            (Self::Search(branches), WindowsBrief::Search(Some(attempt))) => {
                let descent = attempt.search(branches.clone(), &slice.budget);
                let rest = deal(&descent.remainder, slice.pieces)
                    .map(Self::Search)
                    .collect();
                let (floor, placements) = (descent.floor, descent.placements);
                Outcome::new(WindowsTally::Searched { floor, placements }, rest)
            }
            _ => panic!("a shard of windows came with another's brief"),
        }
    }
}
