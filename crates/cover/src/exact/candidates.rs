//! Guesses which sites are worth a trial, from how far their earlier trials lifted the bound.
//!
//! The floating point here is only + − × ÷ and √, which every machine rounds alike.

use super::{
    graph::{HEAVIEST, Site, SiteGraph},
    lanes::LANES,
    node::TreeNode,
    relaxation::FULL,
};

/// Each candidate is tried empty and occupied.
pub(super) const CANDIDATES: usize = LANES / 2;

/// How many trials the average remembers.
const MEMORY: f32 = 12.0;

/// For leaving a site empty and for occupying it, the rise in the bound per knight moved.
#[derive(Clone, Copy)]
struct History {
    rates: [f32; 2],
    trials: f32,
}

pub(super) struct Candidates {
    histories: Vec<History>,
    ranking: Vec<u64>,
}

impl Candidates {
    pub fn new(graph: &SiteGraph) -> Self {
        // Hopeful, so that every site gets its trial.
        let untried = History {
            rates: [2.0; 2],
            trials: 0.0,
        };
        Self {
            histories: vec![untried; graph.len()],
            ranking: Vec::new(),
        }
    }

    /// The most promising of `sites`.
    pub fn pick(&mut self, node: &TreeNode, sites: &[Site]) -> impl Iterator<Item = Site> {
        self.ranking.clear();
        self.ranking.extend(sites.iter().map(|&site| {
            let (rates, moved) = (self.histories[usize::from(site)].rates, moved(node, site));
            let merit = merit([rates[0] * moved[0], rates[1] * moved[1]]);
            // Positive floats sort as their bits do.
            u64::from(!merit.to_bits()) << 16 | u64::from(site)
        }));
        if self.ranking.len() > CANDIDATES {
            self.ranking.select_nth_unstable(CANDIDATES);
            self.ranking.truncate(CANDIDATES);
        }
        self.ranking.sort_unstable();
        self.ranking.iter().map(|&key| key as Site)
    }

    /// Notes how far the bound rose with `site` empty and occupied, and returns the fork's merit.
    pub fn learn(&mut self, node: &TreeNode, site: Site, rises: [i32; 2]) -> f32 {
        let rises = rises.map(|rise| rise as f32 / f32::from(HEAVIEST) + 0.02);
        let history = &mut self.histories[usize::from(site)];
        history.trials = MEMORY.min(history.trials + 1.0);
        for ((rate, rise), moved) in history.rates.iter_mut().zip(rises).zip(moved(node, site)) {
            *rate += (rise.min(1.5) / moved - *rate) / history.trials;
        }
        merit(rises)
    }
}

/// How much of a knight leaves `site` if it is emptied, and arrives if it is occupied.
fn moved(node: &TreeNode, site: Site) -> [f32; 2] {
    let usage = (f32::from(node.usage[usize::from(site)]) / f32::from(FULL)).clamp(0.05, 0.95);
    [usage, 1.0 - usage]
}

/// The empty side is the larger, so its rise counts for more.
fn merit([empty, occupied]: [f32; 2]) -> f32 {
    empty * occupied.sqrt()
}
