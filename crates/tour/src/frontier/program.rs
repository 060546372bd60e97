//! A sweep, compiled: for each vertex, where it and its neighbours sit in a state.

use super::{ColourBalance, Degrees, Mates, SweepGraph, Vertex};

/// How many states go through together. A place in a batch fits in a byte.
pub(crate) const BATCH: usize = 256;

/// The steps that settle some vertices in a given order.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub steps: Vec<SweepStep>,
    /// How many slots a state needs.
    pub slots: usize,
}

/// The choice of one vertex's edges to the unsettled vertices.
#[derive(Clone, Debug)]
pub(crate) struct SweepStep {
    pub vertex: Vertex,
    pub slot: u8,
    /// Whether the vertex stays in the state, to be read when the sweep ends.
    pub kept: bool,
    /// A bit for each degree with which the vertex may end.
    degrees: u8,
    pub links: Vec<StepLink>,
    /// Once the sweep has met every vertex of the graph, the other slots still in use.
    pub last_slots: Option<Vec<u8>>,
    /// A further test of the degrees after the step, which sweeps of groups apply.
    pub balance: Option<ColourBalance>,
}

/// An edge that a step may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepLink {
    pub vertex: Vertex,
    pub slot: u8,
    /// The least degree after this step from which the vertex can still reach two.
    least: u8,
    /// The degree at which the vertex takes no more edges.
    most: u8,
    /// How many of the vertex's edges this sweep has still to choose.
    later: u8,
    /// If the edge is [crossed](SweepGraph::fold), the slot of the parity.
    crossing: Option<u8>,
}

impl Program {
    /// Settles the vertices in `order`, with the edges among them that pass `owns`. The `kept`
    /// ones, which are in `order` too, end in slots 0, 1, 2 and so on.
    pub fn new(
        graph: &SweepGraph,
        order: &[Vertex],
        kept: &[Vertex],
        owns: impl Fn(Vertex, Vertex) -> bool,
    ) -> Self {
        let len = graph.table_len();
        let mut place = vec![None; len];
        for (index, &vertex) in order.iter().enumerate() {
            place[vertex] = Some(index);
        }
        let edges = |vertex: Vertex| {
            let is_later = |other| place[graph.representative(other)] > place[vertex];
            let neighbours = graph.neighbours(vertex).iter().copied();
            Vec::from_iter(neighbours.filter(|&other| is_later(other) && owns(vertex, other)))
        };
        let later = |vertex| edges(vertex).into_iter().map(|it| graph.representative(it));
        let mut met = vec![usize::MAX; len];
        for (index, &vertex) in order.iter().enumerate().rev() {
            for other in later(vertex).chain([vertex]).chain(graph.parity()) {
                met[other] = index;
            }
        }
        let all_met = graph.vertices().iter().map(|&vertex| met[vertex]).max();

        // Going backwards, the kept vertices get the first slots and still lend them until needed.
        let mut slot = vec![0; len];
        let mut holders: Vec<Option<Vertex>> = kept.iter().copied().map(Some).collect();
        for (index, &vertex) in kept.iter().enumerate() {
            slot[vertex] = index as u8;
        }
        let mut last_slots = vec![None; order.len()];
        for (index, &vertex) in order.iter().enumerate().rev() {
            if all_met <= Some(index) {
                let is_other = |&&it: &&Vertex| it != vertex && Some(it) != graph.parity();
                let others = holders.iter().flatten().filter(is_other);
                last_slots[index] = Some(others.map(|&other| slot[other]).collect());
            }
            if !kept.contains(&vertex) {
                if !holders.contains(&None) {
                    holders.push(None);
                }
                let free = holders.iter().take_while(|holder| holder.is_some()).count();
                (holders[free], slot[vertex]) = (Some(vertex), free as u8);
            }
            for holder in &mut holders {
                holder.take_if(|other| met[*other] == index);
            }
        }

        let mut undecided: Vec<_> = (0..len).map(|at| graph.neighbours(at).len()).collect();
        let mut owned = vec![0usize; len];
        for &vertex in order {
            for end in later(vertex).flat_map(|other| [vertex, other]) {
                owned[end] += 1;
            }
        }
        let steps = order.iter().zip(last_slots).map(|(&vertex, last_slots)| {
            let link = |neighbour| {
                let vertex = graph.representative(neighbour);
                let parity = graph.parity().filter(|_| vertex != neighbour);
                StepLink {
                    vertex,
                    slot: slot[vertex],
                    least: 2usize.saturating_sub(undecided[vertex] - 1) as u8,
                    most: 2,
                    later: (owned[vertex] - 1).min(2) as u8,
                    crossing: parity.map(|parity| slot[parity]),
                }
            };
            let links = Vec::from_iter(edges(vertex).into_iter().map(link));
            for link in &links {
                undecided[link.vertex] -= 1;
                owned[link.vertex] -= 1;
            }
            SweepStep {
                vertex,
                slot: slot[vertex],
                kept: kept.contains(&vertex),
                degrees: if kept.contains(&vertex) { 0b111 } else { 0b100 },
                links,
                last_slots,
                balance: None,
            }
        });
        Self {
            steps: steps.collect(),
            slots: holders.len(),
        }
    }

    /// Settles the whole graph in reading order. The sweep ends in one state, or none, whose weight
    /// is the number of Hamiltonian cycles.
    pub fn whole(graph: &SweepGraph) -> Self {
        Self::new(graph, graph.vertices(), &[], |_, _| true)
    }
}

/// A state's objections to a step's choices: a choice is open if it meets none of them.
///
/// Bits 0 to 2 object to taking that many edges. Then each link has a bit against taking it and a
/// bit against leaving it. A square has at most 8 + 4 links, which fits.
pub(crate) type Objections = u32;

const ANY_NUMBER: Objections = 0b111;

const fn against_taking(link: usize) -> Objections {
    1 << (3 + 2 * link)
}

const fn against_leaving(link: usize) -> Objections {
    2 * against_taking(link)
}

/// None, one or two of a step's links.
#[derive(Clone, Copy)]
pub(crate) struct LinkChoice {
    meets: Objections,
    /// The slots that the new edges join, by way of the step's vertex if there are two edges.
    pub joins: Option<(u8, u8)>,
    /// Whether there are two edges.
    pub passes_through: bool,
    /// If just one edge is crossed, the slot of the parity.
    pub crossing: Option<u8>,
}

impl LinkChoice {
    #[inline]
    pub fn suits(self, objections: Objections) -> bool {
        objections & self.meets == 0
    }

    /// Whether it joins two paths, or the ends of one.
    #[inline]
    pub fn joins_two_ends(self, degrees: Degrees) -> bool {
        (self.joins).is_some_and(|(a, b)| degrees.at(a) == 1 && degrees.at(b) == 1)
    }

    /// The places in a batch of the states that do not object. `places` is a buffer.
    #[inline]
    pub fn willing<'a>(self, objections: &[Objections], places: &'a mut [u8; BATCH]) -> &'a [u8] {
        let mut count = 0;
        for (place, objections) in objections.iter().enumerate() {
            places[count % BATCH] = place as u8;
            count += usize::from(self.suits(*objections));
        }
        &places[..count]
    }
}

impl SweepStep {
    /// The same step, dropping no state for what a neighbour lacks.
    pub fn unpruned(mut self) -> Self {
        self.links.iter_mut().for_each(|link| link.least = 0);
        self
    }

    /// The same step in a sweep that must give some vertices the degree that `degree_of` says, and
    /// take or leave some edges as `takes` says.
    pub fn aimed(
        &self,
        degree_of: impl Fn(Vertex) -> Option<u8>,
        takes: impl Fn(Vertex, Vertex) -> Option<bool>,
    ) -> Self {
        let mut step = self.clone();
        step.degrees = degree_of(self.vertex).map_or(self.degrees, |degree| 1 << degree);
        for link in &mut step.links {
            if let Some(degree) = degree_of(link.vertex) {
                (link.least, link.most) = (degree.saturating_sub(link.later), degree);
            }
            match takes(self.vertex, link.vertex) {
                Some(true) => link.least = u8::MAX,
                Some(false) => link.most = 0,
                None => {}
            }
        }
        step
    }

    /// What each of `states` objects to.
    #[inline]
    pub fn objections<const N: usize>(&self, states: &[Mates<N>], objections: &mut [Objections]) {
        self.objections_by(states, Mates::degree, objections);
    }

    /// The same for any form of state, given its `degree` in each slot.
    #[inline]
    pub fn objections_by<State>(
        &self,
        states: &[State],
        degree: impl Fn(&State, u8) -> u8,
        objections: &mut [Objections],
    ) {
        for (state, objections) in states.iter().zip(objections.iter_mut()) {
            *objections = ANY_NUMBER ^ (u32::from(self.degrees) >> degree(state, self.slot));
        }
        for (index, link) in self.links.iter().enumerate() {
            let by_degree = [0, 1, 2].map(|degree| {
                against_leaving(index) * u32::from(degree < link.least)
                    + against_taking(index) * u32::from(degree >= link.most)
            });
            for (state, objections) in states.iter().zip(objections.iter_mut()) {
                *objections |= by_degree[usize::from(degree(state, link.slot))];
            }
        }
    }

    /// Calls `visit` with every way to take at most two links.
    #[inline]
    pub fn for_each_choice(&self, mut visit: impl FnMut(LinkChoice)) {
        let leave_all: Objections = (0..self.links.len()).map(against_leaving).sum();
        let take = |link| against_taking(link) | against_leaving(link);
        let mut offer = |edges: u8, taken: Objections, joins, crossing| {
            visit(LinkChoice {
                meets: 1 << edges | (leave_all ^ taken),
                joins,
                passes_through: edges == 2,
                crossing,
            });
        };
        offer(0, 0, None, None);
        for (i, first) in self.links.iter().enumerate() {
            offer(1, take(i), Some((self.slot, first.slot)), first.crossing);
            for (j, second) in self.links[..i].iter().enumerate() {
                // Folding can give two vertices two edges, which would make a cycle.
                if first.slot != second.slot {
                    let (joins, crossing) = (
                        (first.slot, second.slot),
                        first.crossing.xor(second.crossing),
                    );
                    offer(2, take(i) | take(j), Some(joins), crossing);
                }
            }
        }
    }

    /// Takes `choice`, to which `state` must not object. Returns false if that closes a cycle that
    /// misses a vertex, and then leaves the slots that it joins meaningless.
    #[inline(always)]
    pub fn take<const N: usize>(&self, choice: LinkChoice, state: &mut Mates<N>) -> bool {
        let mut valid = true;
        if let Some((a, b)) = choice.joins {
            valid = state.link(a, b);
            if let Some(last_slots) = &self.last_slots
                && !valid
            {
                valid = state.complete(last_slots, a, b);
            }
        }
        if !self.kept {
            state.release(self.slot);
        } else if choice.passes_through {
            state.fill(self.slot);
        }
        valid
    }
}
