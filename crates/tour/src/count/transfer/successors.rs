//! What follows each state in one stage.

use super::stages::StagePlan;
use crate::frontier::{BATCH, Mates, Relabelling, SweepStep};

/// Unmerged states, each with the place in a batch of the state that it came from.
#[derive(Default)]
pub(super) struct Successors<const N: usize> {
    pub states: Vec<Mates<N>>,
    pub sources: Vec<u8>,
}

impl<const N: usize> Successors<N> {
    /// What follows `batch`, each as the lesser of itself and its mirror image. `finish` is given
    /// the place of each state that closes a tour, and the periods that its board has left.
    pub fn of(
        batch: &[Mates<N>],
        plan: &StagePlan,
        [plain, mirrored]: &[Relabelling<N>; 2],
        mut finish: impl FnMut(u8, u32),
    ) -> Self {
        let start = Self {
            states: batch.into(),
            sources: (0..=u8::MAX).take(batch.len()).collect(),
        };
        let mut last = plan.steps.iter().fold(start, |before, (step, endings)| {
            let tours = endings.iter().map(|ending| {
                let mut tour = Mates::BARE;
                ending.inner.iter().for_each(|&slot| tour.fill(slot));
                (tour, ending.periods)
            });
            let tours: Vec<_> = tours.collect();
            before.after(step, |closed, source| {
                if let Some(&(_, periods)) = tours.iter().find(|(tour, _)| tour == closed) {
                    finish(source, periods);
                }
            })
        });
        for state in &mut last.states {
            *state = state.relabelled(plain).least(state.relabelled(mirrored));
        }
        last
    }

    /// The states after `step`. Those in which it closes a cycle go to `closed` instead.
    fn after(&self, step: &SweepStep, mut closed: impl FnMut(&Mates<N>, u8)) -> Self {
        let mut next = Self {
            states: Vec::with_capacity(4 * self.states.len()),
            sources: Vec::with_capacity(4 * self.states.len()),
        };
        let (mut objections, mut willing) = ([0; BATCH], [0; BATCH]);
        for (states, sources) in self.states.chunks(BATCH).zip(self.sources.chunks(BATCH)) {
            step.objections(states, &mut objections);
            step.for_each_choice(|choice| {
                for &place in choice.willing(&objections[..states.len()], &mut willing) {
                    let source = sources[usize::from(place)];
                    let successor = next.states.push_mut(states[usize::from(place)]);
                    if step.take(choice, successor) {
                        next.sources.push(source);
                    } else {
                        let (a, b) = choice.joins.expect("only an edge closes a cycle");
                        successor.fill(a);
                        successor.fill(b);
                        successor.release(step.slot);
                        closed(successor, source);
                        next.states.pop();
                    }
                }
            });
        }
        next
    }
}
