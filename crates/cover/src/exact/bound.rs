//! The weight rule, in exact integers. Nothing else turns weights into a claim.
//!
//! Give each uncovered square any weight y ≥ 0, and let a free site's *excess* be the weight that
//! it covers less its cost. Knights that finish the cover take in all the weight, so they cost at
//! least Σy less their excesses. That is at least Σy less all positive excesses, and more by the
//! shortfall of each site with a negative excess that they use.

use arrayvec::ArrayVec;

use super::{
    fault::Fault,
    graph::{HEAVIEST, Site, SiteGraph},
    lanes::{LANES, Lanes},
    node::{Choice, Occupancy, TreeNode},
    stages::Stage,
};

/// An excess that nine weights cannot make positive. It takes a site out of one lane.
const BARRED: i16 = -9 * HEAVIEST;

/// An uncovered square, and the free sites that cover it. Its group says how many those are.
#[derive(Clone, Copy)]
pub(super) struct BareSquare {
    pub square: Site,
    pub sites: [Site; 9],
}

/// What is left of a node's problem, and the further choice that each lane tries.
#[derive(Default)]
pub(super) struct Probes {
    /// The rows, grouped by their number of sites.
    pub groups: [Vec<BareSquare>; 10],
    /// The free sites that cover some uncovered square.
    pub sites: Vec<Site>,
    /// A choice for each of the first lanes. The other lanes assume nothing.
    pub choices: ArrayVec<Choice, LANES>,
    /// What the node's knights cost in its stage.
    pub placed: i32,
    costs: Vec<i16>,
    useful: Vec<bool>,
}

impl Probes {
    /// Takes up a node, with no choices yet. A square that some free site covers at no cost can
    /// bear no weight, and is left out.
    pub fn restrict_to(&mut self, graph: &SiteGraph, stage: &Stage, node: &TreeNode) {
        self.groups.iter_mut().for_each(Vec::clear);
        self.choices.clear();
        self.useful.clear();
        self.useful.resize(graph.len(), false);
        self.costs.clone_from(&stage.costs);
        self.placed = node.cost(stage);
        for &square in &stage.squares {
            if node.uncovered[usize::from(square)] {
                let (mut sites, mut count, mut is_gratis) = ([0; 9], 0, false);
                for &site in &graph.covers[usize::from(square)] {
                    let free = node.is(site, Occupancy::Free);
                    is_gratis |= free & (stage.costs[usize::from(site)] == 0);
                    sites[count] = site;
                    count += usize::from(free);
                }
                if !is_gratis {
                    let useful = |&site: &Site| self.useful[usize::from(site)] = true;
                    sites[..count].iter().for_each(useful);
                    self.groups[count].push(BareSquare { square, sites });
                }
            }
        }
        self.sites.resize(graph.len(), 0);
        let mut count = 0;
        for (site, &useful) in (0..).zip(&self.useful) {
            self.sites[count] = site;
            count += usize::from(useful);
        }
        self.sites.truncate(count);
    }

    /// Each uncovered square, with its free sites.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &[Site])> {
        self.groups.iter().enumerate().flat_map(|(count, group)| {
            group
                .iter()
                .map(move |row| (usize::from(row.square), &row.sites[..count]))
        })
    }

    /// Zeroes, in each lane, the values of the squares that the lane's knight covers.
    #[inline(always)]
    pub fn clear_covered(&self, graph: &SiteGraph, values: &mut [Lanes]) {
        for (lane, &(site, occupied)) in self.choices.iter().enumerate() {
            if occupied {
                for &square in &graph.covers[usize::from(site)] {
                    values[usize::from(square)].0[lane] = 0;
                }
            }
        }
    }

    /// Works out each site's excess. A site that a lane's choice settles has none to give.
    #[inline(always)]
    pub fn excesses(&self, graph: &SiteGraph, weights: &[Lanes], excess: &mut [Lanes]) {
        for &site in &self.sites {
            excess[usize::from(site)] = Lanes::splat(-self.costs[usize::from(site)]);
        }
        for (lane, &(site, occupied)) in self.choices.iter().enumerate() {
            excess[usize::from(site)].0[lane] = BARRED;
            if occupied {
                for &rival in &graph.conflicts[usize::from(site)] {
                    excess[usize::from(rival)].0[lane] = BARRED;
                }
            }
        }
        for (count, group) in self.groups.iter().enumerate() {
            for row in group {
                let weight = weights[usize::from(row.square)];
                for &site in &row.sites[..count] {
                    excess[usize::from(site)] = excess[usize::from(site)] + weight;
                }
            }
        }
    }

    /// The least cost of a cover in each lane. Any `weights` will do: they are first brought into
    /// the range where no sum can saturate.
    #[inline(always)]
    pub fn bounds(
        &self,
        graph: &SiteGraph,
        weights: &mut [Lanes],
        excess: &mut [Lanes],
    ) -> [i32; LANES] {
        let mut bounds = [self.placed + Fault::Weight.margin(); LANES];
        for (bound, &(site, occupied)) in bounds.iter_mut().zip(&self.choices) {
            *bound += i32::from(occupied) * i32::from(self.costs[usize::from(site)]);
        }
        self.clear_covered(graph, weights);
        for group in &self.groups {
            for row in group {
                let weight = &mut weights[usize::from(row.square)];
                *weight = weight.max(Lanes::ZERO).min(Lanes::splat(HEAVIEST));
                add(&mut bounds, *weight);
            }
        }
        self.excesses(graph, weights, excess);
        for &site in &self.sites {
            add(
                &mut bounds,
                Lanes::ZERO - excess[usize::from(site)].max(Lanes::ZERO),
            );
        }
        bounds
    }
}

#[inline(always)]
fn add(sums: &mut [i32; LANES], terms: Lanes) {
    for (sum, term) in sums.iter_mut().zip(terms.0) {
        *sum = sum.wrapping_add(term.into());
    }
}
