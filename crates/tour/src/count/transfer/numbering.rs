//! Numbering the states before each stage, breadth first, and recording which leads to which.

use knights_board::Budget;

use super::stages::StagePlan;
use crate::frontier::{BATCH, Halt, Mates, Relabelling, StateIndex, SweepStep};

/// A sparse matrix, from the states before a stage to those before the next.
#[derive(Debug, Default)]
pub(super) struct StageMatrix {
    pub states: usize,
    pub batches: Vec<Batch>,
    pub finishes: Vec<Finish>,
}

/// The entries of `len` states in a row, which all first occur after `depth` periods.
#[derive(Debug)]
pub(super) struct Batch {
    pub depth: u32,
    pub len: usize,
    pub sources: Box<[u8]>,
    pub targets: Box<[u32]>,
}

/// A way to close a tour within a stage, on the board that goes on for `periods` more.
#[derive(Debug)]
pub(super) struct Finish {
    pub state: usize,
    pub periods: u32,
}

/// Distinct states, numbered in the order that they were met.
#[derive(Default)]
struct Numbered<const N: usize> {
    states: Vec<Mates<N>>,
    index: StateIndex,
}

impl<const N: usize> Numbered<N> {
    fn numbers(&mut self, states: &[Mates<N>]) -> Result<Box<[u32]>, Halt> {
        let room = self.states.len() + states.len() + 1;
        if !self.index.has_room(room) {
            self.index.rebuild(&self.states, room)?;
        }
        let hashes: Vec<_> = states.iter().map(Mates::hash).collect();
        self.index.prefetch(&hashes);
        let number = |(state, hash)| {
            let place = self.index.find_or_push(&mut self.states, state, hash);
            place.unwrap_or(self.states.len() - 1) as u32
        };
        Ok(states.iter().zip(hashes).map(number).collect())
    }
}

/// Unmerged states, each with the place in a batch of the state that it came from.
#[derive(Default)]
struct Successors<const N: usize> {
    states: Vec<Mates<N>>,
    sources: Vec<u8>,
}

impl<const N: usize> Successors<N> {
    /// The states after `step`. Those in which it closes a cycle go to `closed` instead.
    fn after(&self, step: &SweepStep, mut closed: impl FnMut(&Mates<N>, u8)) -> Self {
        let mut next = Self {
            states: Vec::with_capacity(4 * self.states.len()),
            sources: Vec::with_capacity(4 * self.states.len()),
        };
        let (mut objections, mut willing) = ([0; BATCH], [0; BATCH]);
        for (states, sources) in self.states.chunks(BATCH).zip(self.sources.chunks(BATCH)) {
            step.objections(states, 2, &mut objections);
            step.for_each_choice(2, |choice| {
                for &place in choice.willing(&objections[..states.len()], &mut willing) {
                    let (state, source) =
                        (&states[usize::from(place)], sources[usize::from(place)]);
                    next.states.push(*state);
                    let successor = next.states.last_mut().expect("it was just pushed");
                    match choice.joins {
                        Some((a, b)) if !successor.join(state, a, b) => {
                            successor.fill(a);
                            successor.fill(b);
                            successor.release(step.slot);
                            closed(successor, source);
                            next.states.pop();
                        }
                        _ => {
                            successor.release(step.slot);
                            next.sources.push(source);
                        }
                    }
                }
            });
        }
        next
    }
}

/// The stages' matrices, and the bytes that their states took. State 0 of the first is the start.
pub(super) fn number<const N: usize>(
    plans: &[StagePlan],
    budget: &Budget,
) -> Result<(Vec<StageMatrix>, usize), Halt> {
    let mut layers: Vec<Numbered<N>> = plans.iter().map(|_| Numbered::default()).collect();
    let mut stages: Vec<_> = plans.iter().map(|_| StageMatrix::default()).collect();
    layers[0].numbers(&[Mates::BARE])?;
    let mut depth = 0;
    while stages[0].states < layers[0].states.len() {
        for (at, (plan, stage)) in plans.iter().zip(&mut stages).enumerate() {
            let images = plan.moves.each_ref().map(|moves| Relabelling::new(moves));
            while stage.states < layers[at].states.len() {
                if budget.aborted() {
                    return Err(Halt::Aborted);
                }
                let new = &layers[at].states[stage.states..];
                let batch = &new[..new.len().min(BATCH)];
                let Successors {
                    mut states,
                    sources,
                } = successors(plan, batch, stage);
                let len = batch.len();
                for state in &mut states {
                    *state = state
                        .relabelled(&images[0])
                        .least(state.relabelled(&images[1]));
                }
                budget.spend(states.len() as u64);
                stage.states += len;
                stage.batches.push(Batch {
                    depth,
                    len,
                    sources: sources.as_slice().into(),
                    targets: layers[(at + 1) % plans.len()].numbers(&states)?,
                });
            }
        }
        depth += 1;
    }
    let bytes = |layer: &Numbered<N>| size_of_val(&layer.states[..]) + layer.index.bytes();
    Ok((stages, layers.iter().map(bytes).sum()))
}

/// What follows the stage's next `batch`. The tours that it finishes are noted in `stage`.
fn successors<const N: usize>(
    plan: &StagePlan,
    batch: &[Mates<N>],
    stage: &mut StageMatrix,
) -> Successors<N> {
    let start = Successors {
        states: batch.into(),
        sources: (0..=u8::MAX).take(batch.len()).collect(),
    };
    plan.steps.iter().fold(start, |before, (step, endings)| {
        let tours = endings.iter().map(|ending| {
            let mut tour = Mates::BARE;
            ending.inner.iter().for_each(|&slot| tour.fill(slot));
            (tour, ending.periods)
        });
        let tours: Vec<_> = tours.collect();
        before.after(step, |closed, source| {
            if let Some(&(_, periods)) = tours.iter().find(|(tour, _)| tour == closed) {
                let state = stage.states + usize::from(source);
                stage.finishes.push(Finish { state, periods });
            }
        })
    })
}
