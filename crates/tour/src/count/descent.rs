//! The way from a half's trunk straight to a prefix of the patterns.
//!
//! The degrees to come are known, so a state is dropped as soon as it cannot meet them. The longer
//! the prefix, the smaller the layers. Those of a whole pattern may still not fit, and are then
//! divided: its last layer is the sum of the parts' last layers.

use super::cut::Halves;
use crate::frontier::{Divider, Halt, StateLayer, SweepStep, Sweeper, Weight};

/// Leaves in the first buffer the half's layer at the prefix where the top half has `degrees`, and
/// returns the steps that follow.
pub(super) fn descend<'a, const N: usize, W: Weight>(
    cut: &'a Halves,
    half: usize,
    degrees: &[u8],
    trunk: &StateLayer<N, W>,
    sweeper: &mut Sweeper<N>,
    [layer, spare]: [&mut StateLayer<N, W>; 2],
) -> Result<&'a [SweepStep], Halt> {
    let degree_of = |vertex| {
        let place = cut.shared.iter().position(|&shared| shared == vertex)?;
        degrees.get(place).map(|&top| [top, 2 - top][half])
    };
    let all = &cut.halves[half].program.steps[cut.halves[half].trunk..];
    let known = |step: &&SweepStep| !step.kept || degree_of(step.vertex).is_some();
    let aimed = |step: &SweepStep| (step.aimed(degree_of), degree_of(step.vertex).unwrap_or(2));
    let steps: Vec<_> = all.iter().take_while(known).map(aimed).collect();
    let most_states = match degrees.len() == cut.shared.len() {
        true => StateLayer::<N, W>::most_states(sweeper.memory() / 2),
        false => usize::MAX,
    };

    let (mut waiting, mut sum) = (Vec::new(), None::<StateLayer<N, W>>);
    let mut at = match steps.first() {
        Some((step, degree)) => sweeper.step(trunk, step, *degree, layer).map(|()| 1)?,
        None => sweeper.merge(trunk, layer).map(|()| 0)?,
    };
    loop {
        for (step, degree) in &steps[at..] {
            while layer.len() > most_states {
                let divider = Divider::new(&layer.states, steps[at..].iter().map(|it| it.0.slot));
                let high = layer.filtered(|state| divider.is_high(state));
                layer.retain(|state| !divider.is_high(state));
                sweeper.hold(high.bytes())?;
                waiting.push((at, high));
            }
            sweeper.step(layer, step, *degree, spare)?;
            std::mem::swap(layer, spare);
            at += 1;
        }
        if let Some(mut sum) = sum.take() {
            sweeper.release(sum.bytes());
            sum.append(layer);
            sweeper.merge(&sum, layer)?;
        }
        let Some((first, part)) = waiting.pop() else {
            return Ok(&all[steps.len()..]);
        };
        sweeper.hold(sum.insert(layer.filtered(|_| true)).bytes())?;
        sweeper.merge(&part, layer)?;
        sweeper.release(part.bytes());
        at = first;
    }
}
