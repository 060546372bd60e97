//! The way from the trunks straight to a prefix of the patterns, or to a part of one pattern.
//!
//! The degrees to come are known, so a state is dropped as soon as it cannot meet them. The longer
//! the prefix, the smaller the layers. Those of a whole pattern may still not fit, and are then
//! divided: its last layer is the sum of the parts' last layers.

use super::{cut::Halves, part::PatternPart, prefix::Prefix};
use crate::frontier::{Degrees, Divider, GroupSweeper, GroupedLayer, Halt, SweepStep, Weight};

/// One half's steps down to a prefix.
pub(super) struct Descent<'a> {
    steps: Vec<SweepStep>,
    /// Whether the prefix is a whole pattern, so that the last layer is one group.
    is_pattern: bool,
    /// For each step, the sorted degrees after it that lead to the prefix, if they are known.
    useful: Vec<Vec<Degrees>>,
    /// The steps that follow.
    pub rest: &'a [SweepStep],
}

impl<'a> Descent<'a> {
    pub fn new(cut: &'a Halves, half: usize, prefix: Prefix, part: PatternPart) -> Self {
        let degree_of = |vertex| {
            let mut known = cut.shared[..prefix.depth].iter();
            let top = (prefix.degrees).at(known.position(|&shared| shared == vertex)? as u8);
            Some([top, 2 - top][half])
        };
        let all = &cut.halves[half].program.steps[cut.halves[half].trunk..];
        let known = |step: &&SweepStep| !step.kept || degree_of(step.vertex).is_some();
        let aimed = |step: &SweepStep| step.aimed(degree_of, |a, b| part.takes(cut, a, b));
        let steps: Vec<_> = all.iter().take_while(known).map(aimed).collect();
        Self {
            rest: &all[steps.len()..],
            is_pattern: prefix.depth == cut.shared.len(),
            useful: Vec::new(),
            steps,
        }
    }

    /// Sweeps the degrees alone, forwards and then back, to find which are useful. Returns whether
    /// any are. This is cheap where groups are large, and most of a pattern's lead nowhere.
    pub fn look_ahead<const N: usize, W: Weight>(
        &mut self,
        trunk: &GroupedLayer<N, W>,
        sweeper: &mut GroupSweeper,
    ) -> Result<bool, Halt> {
        let mut layers = vec![Vec::from_iter(trunk.view().degrees())];
        let bytes = |layer: &Vec<Degrees>| layer.len() * size_of::<Degrees>();
        for (at, step) in self.steps.iter().enumerate() {
            let transitions = sweeper.transitions(layers[at].iter().copied(), step)?;
            let by_target = transitions.chunk_by(|a, b| a.target == b.target);
            layers.push(by_target.map(|sources| sources[0].target).collect());
            sweeper.memory.hold(bytes(&layers[at + 1]))?;
        }
        sweeper.memory.release(layers[1..].iter().map(bytes).sum());
        if layers.last().is_some_and(Vec::is_empty) {
            return Ok(false);
        }
        for (at, step) in self.steps.iter().enumerate().skip(1).rev() {
            let mut leads_on = vec![false; layers[at].len()];
            for transition in sweeper.transitions(layers[at].iter().copied(), step)? {
                let is_useful = layers[at + 1].binary_search(&transition.target).is_ok();
                leads_on[transition.place as usize] |= is_useful;
            }
            let mut leads_on = leads_on.into_iter();
            layers[at].retain(|_| leads_on.next() == Some(true));
            layers[at].shrink_to_fit();
        }
        self.useful = layers.split_off(1);
        Ok(true)
    }

    /// Leaves the half's layer at the prefix in `layer`. `spare` is a buffer.
    pub fn sweep<const N: usize, W: Weight>(
        &self,
        trunk: &GroupedLayer<N, W>,
        sweeper: &mut GroupSweeper,
        [layer, spare]: [&mut GroupedLayer<N, W>; 2],
    ) -> Result<(), Halt> {
        let (mut sum, mut waiting) = (GroupedLayer::default(), Vec::new());
        let mut at = self.step(0, trunk, sweeper, layer)?;
        loop {
            // Sides that wait leave less room, so later ones are smaller, but never so small that they
            // would be too many to finish.
            let room = sweeper
                .memory
                .free()
                .saturating_add(layer.bytes() + spare.bytes());
            let room = room.max(sweeper.memory.cap / 4);
            let fits = !self.is_pattern || layer.fits(room);
            if at < self.steps.len() && fits {
                at = self.step(at, layer, sweeper, spare)?;
                std::mem::swap(layer, spare);
                continue;
            }
            if at < self.steps.len() {
                sweeper.discard(spare);
                let divider = self.divider(at, layer);
                for high in [true, false] {
                    let side = layer
                        .filtered(|state| divider.is_high(state) == high, &mut sweeper.memory)?;
                    waiting.push((at, side));
                }
            } else if waiting.is_empty() && sum.states().is_empty() {
                return Ok(());
            } else {
                sweeper.add(layer, &mut sum)?;
            }
            sweeper.discard(layer);
            sweeper.discard(spare);
            let Some(side) = waiting.pop() else {
                *layer = sum;
                return Ok(());
            };
            (at, *layer) = side;
        }
    }

    /// A divider for the layer before the step numbered `at`.
    fn divider<const N: usize, W: Weight>(&self, at: usize, layer: &GroupedLayer<N, W>) -> Divider {
        let (before, later) = self.steps.split_at(at);
        let kept = before.iter().filter(|step| step.kept).count() as u8;
        Divider::new(layer.states(), kept, later.iter().map(|step| step.slot))
    }

    /// Takes the step numbered `at` from `layer` into `next`, and returns the next number.
    fn step<const N: usize, W: Weight>(
        &self,
        at: usize,
        layer: &GroupedLayer<N, W>,
        sweeper: &mut GroupSweeper,
        next: &mut GroupedLayer<N, W>,
    ) -> Result<usize, Halt> {
        let Some(step) = self.steps.get(at) else {
            sweeper.memory.release(next.bytes());
            *next = layer.clone();
            return sweeper.memory.hold(next.bytes()).map(|()| at);
        };
        let useful = self.useful.get(at);
        let wanted = |degrees| useful.is_none_or(|it| it.binary_search(&degrees).is_ok());
        sweeper.step(layer.view(), step, wanted, next)?;
        Ok(at + 1)
    }
}
