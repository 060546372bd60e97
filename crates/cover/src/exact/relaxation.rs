//! Looks for good weights for 32 probes at once. A fault here can only weaken a bound.
//!
//! The weights are the dual of the covering LP. They are found by coordinate ascent on its
//! augmented Lagrangian, whose multipliers are the fractional knights. From the parent's solution
//! a dozen passes are enough, so a trial takes about a microsecond.

use multiversion::multiversion;

use super::{
    bound::{BareSquare, Probes},
    fault::Fault,
    graph::{HEAVIEST, Site, SiteGraph},
    lanes::{LANES, Lanes},
    node::TreeNode,
};

/// The usage of a site that holds a whole knight. Its ratio to a cost sets the penalty.
pub(super) const FULL: i16 = 1050;

const WARM_PASSES: usize = 14;
const COLD_PASSES: usize = 40;
const POLISH_PASSES: usize = 3;
/// What setting up and checking the weights costs, in passes.
const OVERHEAD_PASSES: usize = 12;

/// Calls `$pass` on each group of rows, with its number of sites as a constant.
macro_rules! each_group {
    ($pass:ident, $probes:expr, $($argument:expr),*) => {
        $pass::<1>(&$probes.groups[1], $($argument),*);
        $pass::<2>(&$probes.groups[2], $($argument),*);
        $pass::<3>(&$probes.groups[3], $($argument),*);
        $pass::<4>(&$probes.groups[4], $($argument),*);
        $pass::<5>(&$probes.groups[5], $($argument),*);
        $pass::<6>(&$probes.groups[6], $($argument),*);
        $pass::<7>(&$probes.groups[7], $($argument),*);
        $pass::<8>(&$probes.groups[8], $($argument),*);
        $pass::<9>(&$probes.groups[9], $($argument),*);
    };
}

/// Tables with an entry for each site.
pub(super) struct Relaxation {
    /// How much cover each square still needs: `FULL` or 0.
    need: Vec<Lanes>,
    weights: Vec<Lanes>,
    usage: Vec<Lanes>,
    /// The weights behind the bounds. They are tighter than `weights`, but a worse start.
    polished: Vec<Lanes>,
    excess: Vec<Lanes>,
    /// The least cost of a cover in each lane.
    pub bounds: [i32; LANES],
}

impl Relaxation {
    pub fn new(graph: &SiteGraph) -> Self {
        let table = || vec![Lanes::ZERO; graph.len()];
        Self {
            need: table(),
            weights: table(),
            usage: table(),
            polished: table(),
            excess: table(),
            bounds: [0; LANES],
        }
    }

    /// Bounds every lane, and returns the work: the pairs of a square and a site that were visited.
    pub fn solve(&mut self, graph: &SiteGraph, node: &TreeNode, probes: &Probes) -> u64 {
        let passes = node.bound.map_or(COLD_PASSES, |_| WARM_PASSES);
        solve(self, graph, node, probes, passes);
        let pairs = (0..)
            .zip(&probes.groups)
            .map(|(count, group)| count * group.len());
        (pairs.sum::<usize>() * (passes + POLISH_PASSES + OVERHEAD_PASSES)) as u64
    }

    /// Hands a lane's solution to a node that has made the lane's choice, and applies the
    /// shortfall rule: a site stays empty if using it would lift the bound past `limit`.
    /// Returns whether it emptied any.
    pub fn inherit(
        &self,
        graph: &SiteGraph,
        probes: &Probes,
        lane: usize,
        limit: i32,
        node: &mut TreeNode,
    ) -> bool {
        let bound = self.bounds[lane];
        node.bound = Some(bound);
        for (square, _) in probes.rows() {
            node.weights[square] = self.weights[square].0[lane];
        }
        let mut emptied = false;
        for &site in &probes.sites {
            let at = usize::from(site);
            node.usage[at] = self.usage[at].0[lane];
            let shortfall = Fault::Shortfall.margin() - i32::from(self.excess[at].0[lane]);
            if bound + shortfall > limit {
                emptied |= node.vacate_if_free(graph, site);
            }
        }
        emptied
    }

    /// The squares that bear weight in a lane's bound.
    pub fn weights(&self, probes: &Probes, lane: usize) -> Vec<(Site, i16)> {
        let weight = |(square, _): (usize, _)| (square as Site, self.polished[square].0[lane]);
        let weights = probes.rows().map(weight);
        weights.filter(|&(_, weight)| weight > 0).collect()
    }
}

#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
fn solve(
    tables: &mut Relaxation,
    graph: &SiteGraph,
    node: &TreeNode,
    probes: &Probes,
    passes: usize,
) {
    let (need, weights) = (&mut tables.need[..], &mut tables.weights[..]);
    let (usage, excess) = (&mut tables.usage[..], &mut tables.excess[..]);
    let polished = &mut tables.polished[..];
    for row in probes.groups.iter().flatten() {
        let square = usize::from(row.square);
        need[square] = Lanes::splat(FULL);
        weights[square] = Lanes::splat(node.weights[square]);
    }
    probes.clear_covered(graph, need);
    probes.clear_covered(graph, weights);
    probes.excesses(graph, weights, excess);

    // During the ascent each site's entry is its excess plus its usage: the usage that it would like.
    for site in probes.sites.iter().map(|&site| usize::from(site)) {
        usage[site] = Lanes::splat(node.usage[site]);
        excess[site] = excess[site] + usage[site];
    }
    for _ in 0..passes {
        each_group!(ascend, probes, need, weights, excess);
        for site in probes.sites.iter().map(|&site| usize::from(site)) {
            let wish = excess[site];
            let granted = wish.max(Lanes::ZERO);
            excess[site] = wish + (granted - usage[site]);
            usage[site] = granted;
        }
    }
    for site in probes.sites.iter().map(|&site| usize::from(site)) {
        excess[site] = excess[site] - usage[site];
    }

    for row in probes.groups.iter().flatten() {
        polished[usize::from(row.square)] = weights[usize::from(row.square)];
    }
    for _ in 0..POLISH_PASSES {
        each_group!(polish, probes, need, polished, excess);
    }
    tables.bounds = probes.bounds(graph, polished, excess);
}

/// Raises the weight of each square that the fractional knights leave short, and lowers the others.
#[inline(always)]
fn ascend<const N: usize>(
    rows: &[BareSquare],
    need: &[Lanes],
    weights: &mut [Lanes],
    wish: &mut [Lanes],
) {
    let step = ((3 << 16) / (N + 4)).min(i16::MAX as usize) as i16;
    for row in rows {
        let square = usize::from(row.square);
        let before = gather::<N>(row, wish);
        let mut lack = need[square];
        for wish in before {
            lack = lack - wish.max(Lanes::ZERO);
        }
        let weight = (weights[square] + lack.scale(step)).min(Lanes::splat(HEAVIEST));
        reweigh(row, &mut weights[square], weight, before, wish);
    }
}

/// Gives each square a best weight, the others being fixed: the one midway between where its two
/// fullest sites reach an excess of zero.
#[inline(always)]
fn polish<const N: usize>(
    rows: &[BareSquare],
    need: &[Lanes],
    weights: &mut [Lanes],
    excess: &mut [Lanes],
) {
    for row in rows {
        let square = usize::from(row.square);
        let before = gather::<N>(row, excess);
        let [mut first, mut second] = [Lanes::splat(-HEAVIEST); 2];
        for excess in before {
            second = second.max(first.min(excess));
            first = first.max(excess);
        }
        let midway = weights[square] - (first + second).scale(i16::MAX);
        let weight = midway.zip(need[square], |weight, need| {
            weight.min(need.wrapping_mul(3))
        });
        reweigh(row, &mut weights[square], weight, before, excess);
    }
}

#[inline(always)]
fn gather<const N: usize>(row: &BareSquare, table: &[Lanes]) -> [Lanes; N] {
    let mut values = [Lanes::ZERO; N];
    for (value, &site) in values.iter_mut().zip(&row.sites) {
        *value = table[usize::from(site)];
    }
    values
}

/// Changes a square's weight, and by as much the entries of its sites, which were `before`.
#[inline(always)]
fn reweigh<const N: usize>(
    row: &BareSquare,
    weight: &mut Lanes,
    wanted: Lanes,
    before: [Lanes; N],
    table: &mut [Lanes],
) {
    let wanted = wanted.max(Lanes::ZERO);
    let change = wanted - *weight;
    *weight = wanted;
    for (&value, &site) in before.iter().zip(&row.sites) {
        table[usize::from(site)] = value + change;
    }
}
