//! Layers whose states are grouped by their degrees.

use std::ops::Range;

use super::{Degrees, Halt, Mates, MemoryCap, Relabelling, Weight, degrees::Transition};

/// The states with the same degrees, which differ in how their ends pair up.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub degrees: Degrees,
    pub places: Range<usize>,
}

/// Distinct states and their weights, in groups that are sorted by degrees. None is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroupedLayer<const N: usize, W> {
    pub(super) groups: Vec<Group>,
    pub(super) states: Vec<Mates<N>>,
    pub(super) weights: Vec<W>,
}

impl<const N: usize, W: Weight> GroupedLayer<N, W> {
    const STATE_BYTES: usize = N + size_of::<W>();

    /// The layer before the first step.
    pub fn start() -> Self {
        let mut layer = Self::default();
        layer.push_group(Degrees::default(), [(Mates::BARE, W::from(1))]);
        layer.shrunk()
    }

    /// The layer that has these [states](Self::states) and [weights](Self::weights).
    pub fn from_sorted(states: Vec<Mates<N>>, weights: Vec<W>) -> Self {
        let mut groups = Vec::<Group>::new();
        for (place, degrees) in states.iter().map(Degrees::of).enumerate() {
            let places = place..place + 1;
            match groups.last_mut() {
                Some(last) if last.degrees == degrees => last.places.end = places.end,
                _ => groups.push(Group { degrees, places }),
            }
        }
        let layer = Self {
            groups,
            states,
            weights,
        };
        layer.shrunk()
    }

    /// The same layer, with no spare room.
    pub fn shrunk(mut self) -> Self {
        self.groups.shrink_to_fit();
        self.states.shrink_to_fit();
        self.weights.shrink_to_fit();
        self
    }

    pub fn view(&self) -> Groups<'_, N, W> {
        let groups = &self.groups;
        Groups {
            layer: self,
            groups,
        }
    }

    pub fn states(&self) -> &[Mates<N>] {
        &self.states
    }

    pub fn weights(&self) -> &[W] {
        &self.weights
    }

    /// The memory that it holds. Its weights are taken to be as long as the last.
    pub fn bytes(&self) -> usize {
        self.groups.capacity() * size_of::<Group>()
            + self.states.capacity() * Self::STATE_BYTES
            + self.weights.len() * self.weights.last().map_or(0, W::heap_bytes)
    }

    /// Whether a sweep in `memory` bytes should step from it undivided. That leaves room for its
    /// groups' transitions, for a larger next layer, and for dividing that.
    pub fn fits(&self, memory: usize) -> bool {
        let transitions = self.groups.len() * 3 * size_of::<Transition>();
        self.states.len() <= 2
            || 6 * (self.states.len() * Self::STATE_BYTES + transitions) <= memory
    }

    /// The same layer with another type of weight.
    pub fn widened<Wide: From<W>>(&self) -> GroupedLayer<N, Wide> {
        GroupedLayer {
            groups: self.groups.clone(),
            states: self.states.clone(),
            weights: self.weights.iter().cloned().map(Wide::from).collect(),
        }
    }

    /// The same layer with its vertices in other slots.
    pub fn relabelled(&self, relabelling: &Relabelling<N>) -> Self {
        let mut copy = self.clone();
        for state in &mut copy.states {
            *state = state.relabelled(relabelling);
        }
        for group in &mut copy.groups {
            group.degrees = Degrees::of(&copy.states[group.places.start]);
        }
        copy.groups.sort_unstable_by_key(|group| group.degrees);
        copy
    }

    /// A copy of the states that pass `keep`.
    pub fn filtered(
        &self,
        keep: impl Fn(&Mates<N>) -> bool,
        memory: &mut MemoryCap,
    ) -> Result<Self, Halt> {
        let mut copy = Self::default();
        let kept = self.states.iter().filter(|state| keep(state)).count();
        copy.reserve(kept, memory)?;
        for group in &self.groups {
            let kept = self.entries(group).filter(|(state, _)| keep(state));
            let kept = kept.map(|(state, weight)| (*state, weight.clone()));
            copy.push_group(group.degrees, kept);
        }
        memory.hold(copy.unreserved_bytes())?;
        Ok(copy)
    }

    fn entries(&self, group: &Group) -> impl Iterator<Item = (&Mates<N>, &W)> {
        let places = || group.places.clone();
        self.states[places()].iter().zip(&self.weights[places()])
    }

    fn push_group(&mut self, degrees: Degrees, entries: impl IntoIterator<Item = (Mates<N>, W)>) {
        let start = self.states.len();
        for (state, weight) in entries {
            self.states.push(state);
            self.weights.push(weight);
        }
        self.end_group(degrees, start);
    }

    /// Makes a group of the states from `start`, if there are any.
    pub(super) fn end_group(&mut self, degrees: Degrees, start: usize) {
        let places = start..self.states.len();
        if !places.is_empty() {
            self.groups.push(Group { degrees, places });
        }
    }

    /// Makes room for `more` states.
    pub(super) fn reserve(&mut self, more: usize, memory: &mut MemoryCap) -> Result<(), Halt> {
        let (len, capacity) = (self.states.len(), self.states.capacity());
        if len + more > capacity {
            let more = more + len / 4;
            memory.hold((len + more - capacity) * Self::STATE_BYTES)?;
            self.states.reserve_exact(more);
            self.weights.reserve_exact(more);
        }
        Ok(())
    }

    /// The memory that it holds besides what it [reserves](Self::reserve).
    pub(super) fn unreserved_bytes(&self) -> usize {
        self.bytes() - self.states.capacity() * Self::STATE_BYTES
    }
}

/// Some neighbouring groups of a layer.
#[derive(Debug)]
pub(crate) struct Groups<'a, const N: usize, W> {
    pub(super) layer: &'a GroupedLayer<N, W>,
    pub(super) groups: &'a [Group],
}

impl<const N: usize, W> Copy for Groups<'_, N, W> {}

impl<const N: usize, W> Clone for Groups<'_, N, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, const N: usize, W: Weight> Groups<'a, N, W> {
    pub fn is_empty(self) -> bool {
        self.groups.is_empty()
    }

    pub fn degrees(self) -> impl Iterator<Item = Degrees> {
        self.groups.iter().map(|group| group.degrees)
    }

    /// Those with `degree` in `slot`. All must agree in the slots before it.
    pub fn with_degree(self, slot: u8, degree: u8) -> Self {
        let end_of = |below| (self.groups).partition_point(|it| it.degrees.at(slot) < below);
        let groups = &self.groups[end_of(degree)..end_of(degree + 1)];
        Self { groups, ..self }
    }

    /// The states and weights of the first group.
    pub fn first(self) -> (&'a [Mates<N>], &'a [W]) {
        let places = || self.groups[0].places.clone();
        (&self.layer.states[places()], &self.layer.weights[places()])
    }
}
