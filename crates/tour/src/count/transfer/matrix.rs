use knights_board::Budget;
use multiversion::multiversion;
use num_bigint::BigUint;

use super::{
    Residues, StripQuestion, Terms,
    numbering::{Batch, StageMatrix, number},
    stages::RowStages,
};
use crate::{
    TourRefusal,
    frontier::{BATCH, Halt, with_slots},
};

/// How the states of a [`StripQuestion`] follow each other. Build it once.
#[derive(Debug)]
pub struct TransferMatrix {
    strip: StripQuestion,
    stages: Vec<StageMatrix>,
    peak: usize,
}

impl TransferMatrix {
    /// Numbers the states of an [admitted](StripQuestion::admit) strip. It stops only if `budget` is aborted.
    pub fn new(strip: &StripQuestion, budget: &Budget) -> Result<Self, Halt> {
        let RowStages { stages, slots } = RowStages::new(strip);
        let (stages, states) = with_slots!(slots, N => number::<N>(&stages, budget))?;
        let batches = stages.iter().flat_map(|stage| &stage.batches);
        let bytes = |batch: &Batch| 5 * batch.targets.len() + 2 * size_of::<Batch>();
        Ok(Self {
            strip: strip.clone(),
            peak: states + batches.map(bytes).sum::<usize>(),
            stages,
        })
    }

    /// The most memory that building it took.
    pub const fn peak_bytes(&self) -> usize {
        self.peak
    }

    /// The memory that a call of [`residues`](Self::residues) takes.
    pub fn vector_bytes(&self) -> usize {
        2 * self.most_states() * size_of::<Residues>()
    }

    fn most_states(&self) -> usize {
        let states = self.stages.iter().map(|stage| stage.states);
        states.fold(0, usize::max)
    }

    /// Each length's count, modulo the primes of one [group](StripQuestion::groups). It stops only if
    /// `budget` is aborted.
    pub fn residues(&self, group: u32, budget: &Budget) -> Result<Vec<Residues>, Halt> {
        let (primes, period) = (Residues::primes(group), self.strip.period());
        let periods = self.strip.lengths.end() / period;
        // Going backwards, each state has its ways to finish a board that goes on for `left` periods.
        let mut ways = vec![Residues::ZERO; self.most_states()];
        let (mut later, mut counts) = (ways.clone(), vec![Residues::ZERO]);
        for left in 0..periods {
            for stage in self.stages.iter().rev() {
                std::mem::swap(&mut ways, &mut later);
                // The longest board has no room for a state that first occurs too deep.
                let needed = stage
                    .batches
                    .partition_point(|batch| batch.depth + left < periods);
                multiply(&stage.batches[..needed], &later, &mut ways, primes, budget)?;
                for finish in stage.finishes.iter().filter(|it| it.periods == left) {
                    ways[finish.state].add(&Residues::ONE, &primes);
                }
            }
            counts.push(ways[0]);
        }
        let count = |length: u32| match self.strip.width * length {
            // A lone square is a path, but makes no cycle with the extra vertex.
            1 if !self.strip.closed => Residues::ONE,
            _ if length.is_multiple_of(period) => counts[(length / period) as usize],
            _ => Residues::ZERO,
        };
        Ok(self.strip.lengths.clone().map(count).collect())
    }
}

impl StripQuestion {
    /// All the counts, on one thread and with no limit on memory.
    pub fn counts(&self) -> Result<Vec<BigUint>, TourRefusal> {
        let mut terms = Terms::new(self)?;
        let budget = Budget::unlimited();
        let matrix = TransferMatrix::new(self, &budget).expect("nothing stops it");
        for group in 0..self.groups() {
            let residues = matrix.residues(group, &budget).expect("nothing stops it");
            terms.add(self, group, &residues)?;
        }
        Ok(terms.counts(self).flatten().cloned().collect())
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn multiply(
    batches: &[Batch],
    later: &[Residues],
    mut ways: &mut [Residues],
    primes: Residues,
    budget: &Budget,
) -> Result<(), Halt> {
    let mut sums = [Residues::ZERO; BATCH];
    for batch in batches {
        if budget.aborted() {
            return Err(Halt::Aborted);
        }
        budget.spend(batch.targets.len() as u64);
        for (&source, &target) in batch.sources.iter().zip(&batch.targets) {
            sums[usize::from(source)].add(&later[target as usize], &primes);
        }
        let filled;
        (filled, ways) = ways.split_at_mut(batch.len);
        for (ways, sum) in filled.iter_mut().zip(&mut sums) {
            *ways = std::mem::replace(sum, Residues::ZERO);
        }
    }
    Ok(())
}
