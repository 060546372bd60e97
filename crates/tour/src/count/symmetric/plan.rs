//! A sweep by orbits, compiled.

use std::collections::BTreeSet;

use knights_board::Symmetry;

use super::{
    order::{MOST_ORBITS, cheap_order},
    twins::Twins,
};
use crate::frontier::{Mates, SweepGraph, Vertex};

/// A larger layer is divided on an ordinary machine, and its parts then repeat each other's work.
const UNDIVIDED: f64 = 1e8;

/// The steps that settle every orbit of a graph.
#[derive(Debug, Default)]
pub(super) struct OrbitPlan {
    /// Tells it from the other sweeps of its question.
    pub name: String,
    pub steps: Vec<OrbitStep>,
    /// How many slots a state needs.
    pub slots: usize,
    /// A guess at the states that the sweep steps from.
    pub states: f64,
}

/// The choice of one orbit's edges to the unsettled vertices.
#[derive(Debug)]
pub(super) struct OrbitStep {
    /// The slots of the orbit's vertices.
    pub slots: Vec<u8>,
    /// The sets of edges that it may take, by the degree that each vertex has already.
    pub choices: [Vec<Vec<(u8, u8)>>; 3],
    /// Neighbours' slots, each with the least degree from which it can still reach two.
    least: Vec<(u8, u8)>,
    /// Once the sweep has met every vertex, the slots in use.
    last_slots: Option<Vec<u8>>,
    /// Present if the group is a half turn that fixes nothing.
    twins: Option<Twins>,
}

impl OrbitPlan {
    /// The sweep over the edges that pass `allowed`, which the `group` must keep.
    pub fn new(
        graph: &SweepGraph,
        group: &[Symmetry],
        allowed: impl Fn(Vertex, Vertex) -> bool,
    ) -> Self {
        let len = graph.table_len();
        let (mut slot, mut holders) = (vec![None; len], Vec::<Option<Vertex>>::new());
        let mut undecided: Vec<BTreeSet<_>> = (0..len)
            .map(|at| {
                graph
                    .neighbours(at)
                    .iter()
                    .copied()
                    .filter(|&to| allowed(at, to))
                    .collect()
            })
            .collect();
        let turned = |vertex| graph.image(Symmetry::HalfTurn, vertex);
        let moves_freely = |&it: &Vertex| turned(it) != it && !undecided[it].contains(&turned(it));
        let has_twins = group == [Symmetry::Identity, Symmetry::HalfTurn]
            && graph.vertices().iter().all(moves_freely);
        let mut unmet = graph.vertices().len();
        let mut states = 0.0;
        let step = |orbit: Vec<Vertex>| {
            let others: BTreeSet<_> = orbit
                .iter()
                .flat_map(|&at| &undecided[at])
                .copied()
                .collect();
            for &vertex in orbit.iter().chain(&others) {
                slot[vertex].get_or_insert_with(|| {
                    let free = holders.iter().take_while(|holder| holder.is_some()).count();
                    holders.resize(holders.len().max(free + 1), None);
                    (holders[free], unmet) = (Some(vertex), unmet - 1);
                    free as u8
                });
            }
            let slot = |vertex: Vertex| slot[vertex].expect("the vertex has been met");
            let images = |&other: &Vertex| {
                let edges = group.iter().map(|&symmetry| {
                    let [a, b] = [orbit[0], other].map(|end| slot(graph.image(symmetry, end)));
                    (a.min(b), a.max(b))
                });
                Vec::from_iter(edges.collect::<BTreeSet<_>>())
            };
            let choices = choices(
                slot(orbit[0]),
                undecided[orbit[0]].iter().map(images).collect(),
            );
            let in_use = holders.iter().flatten().map(|&vertex| slot(vertex));
            let layer = 2.8f64.powf(in_use.clone().count() as f64 / group.len() as f64);
            states += layer * (layer / UNDIVIDED).max(1.0);
            let last_slots = (unmet == 0).then(|| in_use.collect());
            for &vertex in &orbit {
                holders[usize::from(slot(vertex))] = None;
                for other in std::mem::take(&mut undecided[vertex]) {
                    undecided[other].remove(&vertex);
                }
            }
            let needy = others
                .iter()
                .filter(|&&at| undecided[at].len() < 2 && !orbit.contains(&at));
            let orbits = holders
                .iter()
                .flatten()
                .map(|&it| (slot(it), slot(turned(it))));
            OrbitStep {
                twins: has_twins.then(|| Twins::new(orbits)),
                least: needy
                    .map(|&at| (slot(at), 2 - undecided[at].len() as u8))
                    .collect(),
                slots: orbit.into_iter().map(slot).collect(),
                choices,
                last_slots,
            }
        };
        Self {
            name: String::new(),
            steps: orbits(graph, group).into_iter().map(step).collect(),
            slots: holders.len(),
            states,
        }
    }
}

/// The ways to take orbits of edges, by what they leave the vertex in `slot` short of two.
fn choices(slot: u8, orbits: BTreeSet<Vec<(u8, u8)>>) -> [Vec<Vec<(u8, u8)>>; 3] {
    let mut sets = vec![Vec::new()];
    for (place, first) in orbits.iter().enumerate() {
        sets.push(first.clone());
        sets.extend(
            orbits
                .iter()
                .take(place)
                .map(|second| [&first[..], second].concat()),
        );
    }
    let gain = |set: &[(u8, u8)]| set.iter().filter(|&&(a, b)| a == slot || b == slot).count();
    [2, 1, 0].map(|wanted| {
        sets.iter()
            .filter(|set| gain(set) == wanted)
            .cloned()
            .collect()
    })
}

/// The orbits of the squares in the order to settle them, and then the extra vertices.
fn orbits(graph: &SweepGraph, group: &[Symmetry]) -> Vec<Vec<Vertex>> {
    let orbit = |&vertex: &Vertex| {
        let images = group.iter().map(|&symmetry| graph.image(symmetry, vertex));
        Vec::from_iter(images.collect::<BTreeSet<_>>())
    };
    let mut orbits = Vec::from_iter(graph.vertices().iter().map(orbit).collect::<BTreeSet<_>>());
    let squares = orbits.partition_point(|orbit| graph.square(orbit[0]).is_some());
    if squares <= MOST_ORBITS {
        let neighbours = |orbit: &Vec<Vertex>| {
            let touches = |other: &[Vertex]| {
                graph
                    .neighbours(orbit[0])
                    .iter()
                    .any(|at| other.contains(at))
            };
            (0..squares)
                .map(|other| u64::from(touches(&orbits[other])) << other)
                .sum()
        };
        let order = cheap_order(&Vec::from_iter(orbits[..squares].iter().map(neighbours)));
        let ordered: Vec<_> = order.into_iter().map(|at| orbits[at].clone()).collect();
        orbits.splice(..squares, ordered);
    }
    orbits
}

impl OrbitStep {
    /// Pushes the states that follow `state`.
    #[inline]
    pub fn successors<const N: usize>(&self, state: &Mates<N>, successors: &mut Vec<Mates<N>>) {
        let choices = &self.choices[usize::from(state.degree(self.slots[0]))];
        let taken = choices.iter().filter_map(|edges| self.take(*state, edges));
        successors
            .extend(taken.map(|it| self.twins.as_ref().map_or(it, |twins| twins.uncrossed(it))));
    }

    #[inline]
    fn take<const N: usize>(&self, mut state: Mates<N>, edges: &[(u8, u8)]) -> Option<Mates<N>> {
        for &(a, b) in edges {
            if state.degree(a) == 2 || state.degree(b) == 2 {
                return None;
            }
            if !state.link(a, b) && !state.complete(self.last_slots.as_ref()?, a, b) {
                return None;
            }
        }
        self.slots.iter().for_each(|&slot| state.release(slot));
        let mut least = self.least.iter();
        least
            .all(|&(slot, least)| state.degree(slot) >= least)
            .then_some(state)
    }
}
