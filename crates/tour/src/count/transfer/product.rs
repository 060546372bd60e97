//! The ways to reach each state, taken through a matrix's stages one after another.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Zeroable, cast_slice, fill_zeroes};
use knights_board::Budget;
use multiversion::multiversion;

use super::{
    TransferMatrix,
    arithmetic::Arithmetic,
    pages::{PAGE, Page, PageId},
    vector::Vector,
};
use crate::{Cache, CacheEntry, Halt, Resumable};

/// Its vectors may take three quarters of its memory. Numbering has the rest, and pages are held
/// in whatever the vectors leave.
pub(crate) struct Product<'a, A: Arithmetic> {
    matrix: Arc<TransferMatrix>,
    cache: &'a Cache,
    key: String,
    memory: usize,
    arithmetic: A,
    /// For each step that is numbered, its sources. It ends with 0 once they all are.
    sources: Vec<usize>,
    held: HashMap<PageId, Arc<Page>>,
    held_bytes: usize,
    /// The steps taken, now and at the last save.
    steps: usize,
    saved: usize,
    /// How often the weights have been halved.
    halvings: u64,
    /// The tours closed so far, by the periods of their boards.
    tours: Vec<A::Weight>,
    ways: Vector,
    next: Vector,
    /// Has the tours and the ways until they are needed, and known to fit.
    unread: Option<CacheEntry>,
}

impl<'a, A: Arithmetic> Product<'a, A> {
    /// The product that `cache` has under `key`, or a new one.
    pub fn new(
        matrix: Arc<TransferMatrix>,
        arithmetic: A,
        cache: &'a Cache,
        key: String,
        memory: usize,
    ) -> Self {
        let mut product = Self {
            matrix,
            cache,
            memory,
            arithmetic,
            sources: vec![1],
            held: HashMap::new(),
            held_bytes: 0,
            steps: 0,
            saved: 0,
            halvings: 0,
            tours: Vec::new(),
            ways: Vector::default(),
            next: Vector::default(),
            unread: None,
            key,
        };
        product.adopt(cache.get(&product.key), usize::MAX);
        product
    }

    /// Goes on from a saved product, if that is further on but has taken fewer than `limit` steps.
    pub(super) fn adopt(&mut self, entry: Option<CacheEntry>, limit: usize) {
        if let Some(mut entry) = entry
            && let Some(&[steps, halvings]) = entry.array::<u64>().as_deref()
            && (self.steps + 1..limit).contains(&(steps as usize))
        {
            (self.steps, self.saved) = (steps as usize, steps as usize);
            (self.halvings, self.unread) = (halvings, Some(entry));
        }
    }

    pub(super) fn save_in(&self, cache: &Cache, key: &str) {
        let head = [self.steps as u64, self.halvings];
        let arrays = [cast_slice(&head), cast_slice(&self.tours), self.ways.get()];
        cache.put(key, &arrays);
    }

    /// After its last step, the tours of each length, and how often they have been halved.
    pub fn finish(&self) -> (impl Iterator<Item = A::Weight>, u64) {
        self.cache.remove(&self.key);
        let strip = &self.matrix.strip;
        let period = strip.period();
        let tours = move |length: u32| {
            let tours = self.tours.get((length / period) as usize).copied();
            match strip.width * length {
                // A lone square is a path, but makes no cycle with the extra vertex.
                1 if !strip.closed => Some(self.arithmetic.one()),
                _ => tours.filter(|_| length.is_multiple_of(period)),
            }
            .unwrap_or(A::Weight::zeroed())
        };
        (strip.lengths.clone().map(tours), self.halvings)
    }

    /// The steps of one stage up to `step`, with their sources.
    fn same_stage(&self, step: usize) -> impl Iterator<Item = (usize, usize)> + use<A> {
        let stages = self.matrix.stages();
        let steps = self.sources.iter().copied().enumerate().take(step + 1);
        Vec::from_iter(steps.skip(step % stages).step_by(stages)).into_iter()
    }

    fn states_before(&self, step: usize) -> usize {
        self.same_stage(step).map(|(_, sources)| sources).sum()
    }

    /// The bytes that the vectors and the numbering leave for pages, unless the vectors do not fit.
    fn room(&self) -> Option<usize> {
        let last = self.sources.len();
        let stages = (last..last + self.matrix.stages()).map(|step| self.states_before(step));
        (self.memory / 4 * 3).checked_sub(2 * stages.max()? * size_of::<A::Weight>())
    }

    /// Reads the saved tours and ways. If they are damaged, it goes back to the start.
    fn read(&mut self) {
        if let Some(mut entry) = self.unread.take() {
            match entry.array().zip(entry.array::<A::Weight>()) {
                Some((tours, ways)) => {
                    self.tours = tours;
                    self.ways.resize(ways.len()).copy_from_slice(&ways);
                }
                None => (self.steps, self.saved, self.halvings) = (0, 0, 0),
            }
        }
        if self.steps == 0 {
            self.ways.resize(1)[0] = self.arithmetic.one();
        }
    }

    fn step(&mut self, room: usize, budget: &Budget) -> Result<(), Halt> {
        let (stages, arithmetic) = (self.matrix.stages(), self.arithmetic);
        let len = self.states_before(self.steps + 1);
        self.next.resize::<A::Weight>(len);
        let (mut first, mut cleared, mut closed) = (0, 0, Vec::new());
        for (step, sources) in self.same_stage(self.steps) {
            for number in 0..sources.div_ceil(PAGE) {
                let page = self.page((step, number), room, budget)?;
                let ways = &self.ways.get()[first + number * PAGE..];
                let next = self.next.get_mut();
                // Weights that are cleared just before their first use are still in the CPU's cache.
                fill_zeroes(&mut next[cleared..page.targets_end.max(cleared)]);
                cleared = cleared.max(page.targets_end);
                multiply(arithmetic, &page, ways, next);
                let finishes = page.finishes.iter();
                closed.extend(finishes.map(|&[source, left]| (left, ways[source as usize])));
            }
            first += sources;
        }
        fill_zeroes(&mut self.next.get_mut::<A::Weight>()[cleared..]);
        for (left, ways) in closed {
            let periods = self.steps / stages + 1 + left as usize;
            let len = self.tours.len().max(periods + 1);
            self.tours.resize(len, A::Weight::zeroed());
            self.tours[periods] = arithmetic.sum(self.tours[periods], ways);
        }
        std::mem::swap(&mut self.ways, &mut self.next);
        self.steps += 1;
        if self.steps.is_multiple_of(stages) {
            self.halvings += u64::from(arithmetic.shrink([self.ways.get_mut(), &mut self.tours]));
        }
        Ok(())
    }

    fn page(&mut self, id: PageId, room: usize, budget: &Budget) -> Result<Arc<Page>, Halt> {
        budget.spend(1);
        if budget.aborted() {
            return Err(Halt::Aborted);
        }
        if let Some(page) = self.held.get(&id) {
            return Ok(Arc::clone(page));
        }
        let page = self.matrix.page(id, self.cache, self.memory / 4, budget)?;
        if self.held_bytes + page.bytes() <= room {
            self.held_bytes += page.bytes();
            self.held.insert(id, Arc::clone(&page));
        }
        Ok(page)
    }
}

impl<A: Arithmetic> Resumable for Product<'_, A> {
    fn reach(&mut self, steps: u32, budget: &Budget) -> Result<(), Halt> {
        let steps = steps as usize;
        while self.sources.len() <= steps && self.sources.last() != Some(&0) {
            let (step, memory) = (self.sources.len() - 1, self.memory / 4);
            let met = self.matrix.met_by(step, self.cache, memory, budget)?;
            self.sources.push(met);
        }
        let room = self.room().ok_or(Halt::Memory)?;
        if self.held_bytes > room {
            (self.held, self.held_bytes) = Default::default();
        }
        if self.steps <= steps {
            self.read();
        }
        while self.steps < steps {
            self.step(room, budget)?;
        }
        Ok(())
    }

    fn save(&mut self) {
        if std::mem::replace(&mut self.saved, self.steps) != self.steps {
            self.save_in(self.cache, &self.key);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn multiply<A: Arithmetic>(arithmetic: A, page: &Page, ways: &[A::Weight], next: &mut [A::Weight]) {
    for (&source, &target) in page.sources.iter().zip(&page.targets) {
        let sum = &mut next[target as usize];
        *sum = arithmetic.sum(*sum, ways[usize::from(source)]);
    }
}
