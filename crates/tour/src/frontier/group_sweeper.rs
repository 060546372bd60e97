//! The frontier step on grouped layers.
//!
//! The edges that a step may take depend only on the degrees, so they are worked out once for a
//! group. States merge only within a group, whose index fits in the cache.

use std::hint::select_unpredictable;

use knights_board::Budget;

use super::{
    Degrees, GroupedLayer, Groups, Halt, MemoryCap, SweepStep, Weight,
    degrees::{Transition, Transitions},
};

/// Takes steps on grouped layers, and accounts for the memory of every layer that it has filled.
pub(crate) struct GroupSweeper<'a> {
    pub memory: MemoryCap,
    budget: &'a Budget,
    transitions: Transitions,
    /// Open addressing over one group. An entry is 0, or a state's place in the group from 1.
    index: Vec<u32>,
}

impl<'a> GroupSweeper<'a> {
    /// A sweeper that holds at most `memory` bytes, and spends a unit for each step, transition and
    /// state that it makes. It stops only if `budget` is aborted.
    pub fn new(memory: usize, budget: &'a Budget) -> Self {
        Self {
            memory: MemoryCap::new(memory),
            budget,
            transitions: Transitions::default(),
            index: Vec::new(),
        }
    }

    /// The ways in which `step` leads on from each of the sorted `degrees`.
    pub fn transitions(
        &mut self,
        degrees: impl Iterator<Item = Degrees>,
        step: &SweepStep,
    ) -> Result<&[Transition], Halt> {
        if self.budget.aborted() {
            return Err(Halt::Aborted);
        }
        let before = self.transitions.bytes();
        self.transitions.find(degrees, step);
        self.memory.hold(self.transitions.bytes() - before)?;
        self.budget.spend(1 + self.transitions.all.len() as u64);
        Ok(&self.transitions.all)
    }

    /// Fills `next` with the states that follow `layer`, in the groups that are `wanted`.
    pub fn step<const N: usize, W: Weight>(
        &mut self,
        layer: Groups<N, W>,
        step: &SweepStep,
        wanted: impl Fn(Degrees) -> bool,
        next: &mut GroupedLayer<N, W>,
    ) -> Result<(), Halt> {
        self.transitions(layer.degrees(), step)?;
        self.memory.release(next.unreserved_bytes());
        next.groups.clear();
        next.states.clear();
        next.weights.clear();
        let transitions = std::mem::take(&mut self.transitions.all);
        let mut by_target = transitions.chunk_by(|a, b| a.target == b.target);
        let filled = by_target.try_for_each(|sources| match wanted(sources[0].target) {
            true => self.fill_group(layer, step, sources, next),
            false => Ok(()),
        });
        self.transitions.all = transitions;
        self.memory.hold(next.unreserved_bytes()).and(filled)
    }

    /// Empties `layer`, and frees its memory.
    pub fn discard<const N: usize, W: Weight>(&mut self, layer: &mut GroupedLayer<N, W>) {
        self.memory.release(std::mem::take(layer).bytes());
    }

    /// Adds to `sum` the states of `layer`. Each has at most one group, of the same degrees.
    pub fn add<const N: usize, W: Weight>(
        &mut self,
        layer: &GroupedLayer<N, W>,
        sum: &mut GroupedLayer<N, W>,
    ) -> Result<(), Halt> {
        let Some(group) = layer.groups.first() else {
            return Ok(());
        };
        sum.reserve(layer.states.len(), &mut self.memory)?;
        self.memory.release(sum.unreserved_bytes());
        sum.states.extend(&layer.states);
        sum.weights.extend_from_slice(&layer.weights);
        self.budget.spend(sum.states.len() as u64);
        self.merge(sum, 0)?;
        sum.groups.clear();
        sum.end_group(group.degrees, 0);
        self.memory.hold(sum.unreserved_bytes())
    }

    /// Appends to `next` the group to which all of `sources` lead.
    fn fill_group<const N: usize, W: Weight>(
        &mut self,
        Groups { layer, groups }: Groups<N, W>,
        step: &SweepStep,
        sources: &[Transition],
        next: &mut GroupedLayer<N, W>,
    ) -> Result<(), Halt> {
        if self.budget.aborted() {
            return Err(Halt::Aborted);
        }
        let start = next.states.len();
        let mut merges = sources.len() > 1;
        for source in sources {
            let (group, choice) = (&groups[source.place as usize], source.choice);
            next.reserve(group.places.len(), &mut self.memory)?;
            self.budget.spend(group.places.len() as u64);
            let first = next.states.len();
            next.states.extend(&layer.states[group.places.clone()]);
            (next.weights).extend_from_slice(&layer.weights[group.places.clone()]);
            let states = &mut next.states[first..];
            if choice.joins_two_ends(group.degrees) {
                // Only this can close a cycle, or make two states the same.
                merges = true;
                for (state, weight) in states.iter_mut().zip(&mut next.weights[first..]) {
                    let valid = step.take(choice, state);
                    weight.keep_if(valid);
                }
            } else {
                states.iter_mut().for_each(|it| _ = step.take(choice, it));
            }
        }
        if merges {
            self.merge(next, start)?;
        }
        next.end_group(sources[0].target, start);
        Ok(())
    }

    /// Merges the equal states from `start`, and drops those of no weight.
    fn merge<const N: usize, W: Weight>(
        &mut self,
        layer: &mut GroupedLayer<N, W>,
        start: usize,
    ) -> Result<(), Halt> {
        let (states, weights) = (&mut layer.states[start..], &mut layer.weights[start..]);
        let entries = (4 * states.len()).next_power_of_two();
        let more = entries.saturating_sub(self.index.capacity());
        self.memory.hold(more * size_of::<u32>())?;
        self.index.clear();
        self.index.reserve_exact(entries);
        self.index.resize(entries, 0);
        let index = &mut self.index[..];
        for (place, state) in (1..).zip(&*states) {
            let mut at = state.hash() as usize & (entries - 1);
            // A new state is found in its own place, so only a collision takes a branch.
            let first = loop {
                let first = select_unpredictable(index[at] == 0, place, index[at]);
                if states[first as usize - 1] == *state {
                    break first;
                }
                at = (at + 1) & (entries - 1);
            };
            index[at] = first;
            let weight = std::mem::take(&mut weights[place as usize - 1]);
            weights[first as usize - 1].add(&weight);
        }
        let mut distinct = 0;
        for place in 0..states.len() {
            let weight = std::mem::take(&mut weights[place]);
            let is_kept = weight != W::default();
            (states[distinct], weights[distinct]) = (states[place], weight);
            distinct += usize::from(is_kept);
        }
        layer.states.truncate(start + distinct);
        layer.weights.truncate(start + distinct);
        Ok(())
    }
}
