//! Numbering the states before each stage, in the order that they are met, in any memory.
//!
//! A *pass* gathers the distinct successors of as many pages as fit. It then reads through the
//! states that have numbers, to find which successors are among them. The rest are new.

use knights_board::Budget;

use super::{
    pages::{PAGE, Page, PageId, Pages},
    stages::RowStages,
    successors::Successors,
};
use crate::frontier::{BATCH, Mates, Relabelling, StateIndex};

/// The successors after which a pass stops. An abort loses the pass, so a process starts with short
/// ones. Later they may be as long as the states that they read through.
const SHORT_PASS: usize = 1 << 18;
const LONG_PASS: usize = 1 << 22;

/// Why numbering stopped.
pub(super) enum Interruption {
    Aborted,
    /// The cache no longer has this page's states.
    Lost(PageId),
}

/// What a process knows of a matrix.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// For each step so far and each of its pages so far, how many states it was the first to meet.
    met: Vec<Vec<usize>>,
    /// The successors that its own passes have gathered.
    gathered: usize,
}

impl Contents {
    /// How many sources a step has, once those before it are numbered. The first has the start.
    pub fn sources(&self, step: usize) -> usize {
        step.checked_sub(1)
            .map_or(1, |before| self.met[before].iter().sum())
    }

    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        let steps = self.met.iter().enumerate();
        steps.flat_map(|(step, pages)| (0..pages.len()).map(move |page| (step, page)))
    }

    /// The pages whose new states are the sources of `step`, with how many each has. `None` is the
    /// start.
    fn origins(&self, step: usize) -> Vec<(Option<PageId>, usize)> {
        let Some(before) = step.checked_sub(1) else {
            return vec![(None, 1)];
        };
        let pages = self.met[before].iter().enumerate();
        let pages = pages.map(|(page, &count)| (Some((before, page)), count));
        pages.filter(|&(_, count)| count > 0).collect()
    }
}

pub(super) struct Numbering<'a, const N: usize> {
    pub row: &'a RowStages,
    pub pages: Pages<'a>,
    pub memory: usize,
    pub budget: &'a Budget,
}

impl<const N: usize> Numbering<'_, N> {
    /// Completes every step up to `last`, taking the pages that the cache already has.
    pub fn complete(&self, contents: &mut Contents, last: usize) -> Result<(), Interruption> {
        for step in contents.met.len().saturating_sub(1)..=last {
            contents.met.resize(step + 1, Vec::new());
            let pages = contents.sources(step).div_ceil(PAGE);
            while contents.met[step].len() < pages {
                let counts = match self.pages.count((step, contents.met[step].len())) {
                    Some(count) => vec![count],
                    None => self.pass(contents, step)?,
                };
                contents.met[step].extend(counts);
            }
        }
        Ok(())
    }

    /// Stores the step's next pages, and returns how many new states each has.
    fn pass(&self, contents: &mut Contents, step: usize) -> Result<Vec<usize>, Interruption> {
        let stages = self.row.stages.len();
        let earlier = ((step + 1) % stages..=step + 1).step_by(stages);
        let numbered: Vec<_> = earlier.flat_map(|it| contents.origins(it)).collect();
        let mut next: usize = numbered.iter().map(|&(_, count)| count).sum();
        let most = (contents.gathered / 2).clamp(SHORT_PASS, next.max(LONG_PASS));
        let (successors, pages) = self.gather(contents, step, most)?;
        contents.gathered += successors.states.len();
        let mut numbers = self.look_up(&successors, &numbered)?;

        let (mut counts, mut start) = (Vec::new(), 0);
        for (number, (mut page, end)) in (contents.met[step].len()..).zip(pages) {
            self.spend(page.targets.len())?;
            let mut met = Vec::new();
            for place in std::mem::replace(&mut start, end)..end {
                if numbers[place] == NEW {
                    assert!(next < NEW as usize, "there are too many states to number");
                    numbers[place] = next as u32;
                    next += 1;
                    met.push(successors.states[place]);
                }
            }
            for target in &mut page.targets {
                *target = numbers[*target as usize];
            }
            self.pages.put((step, number), &page, &met);
            counts.push(met.len());
        }
        Ok(counts)
    }

    /// The successors of the step's next pages, up to about `most`. The pages' targets are places
    /// among those, and each page comes with how many there are so far.
    fn gather(
        &self,
        contents: &Contents,
        step: usize,
        most: usize,
    ) -> Result<(Distinct<N>, Vec<(Page, usize)>), Interruption> {
        let (mut successors, mut pages, mut bytes) = (Distinct::default(), Vec::new(), 0);
        let (mut left, mut skip) = (contents.sources(step), contents.met[step].len() * PAGE);
        let mut waiting = Vec::new();
        for (origin, count) in contents.origins(step) {
            left -= count;
            if skip < count {
                waiting.extend(&self.states(origin)?[skip..]);
            }
            skip = skip.saturating_sub(count);
            while waiting.len() >= PAGE || (left == 0 && !waiting.is_empty()) {
                let len = waiting.len().min(PAGE);
                let page = self.page(step, &waiting[..len], &mut successors)?;
                waiting.drain(..len);
                bytes += page.bytes();
                let len = successors.states.len();
                pages.push((page, len));
                if len >= most || bytes + len * Distinct::<N>::STATE_BYTES >= self.memory {
                    return Ok((successors, pages));
                }
            }
        }
        Ok((successors, pages))
    }

    fn page(
        &self,
        step: usize,
        sources: &[Mates<N>],
        distinct: &mut Distinct<N>,
    ) -> Result<Page, Interruption> {
        let plan = &self.row.stages[step % self.row.stages.len()];
        let images = plan.moves.each_ref().map(|moves| Relabelling::new(moves));
        let mut page = Page::default();
        for (first, batch) in (0..).step_by(BATCH).zip(sources.chunks(BATCH)) {
            let place = |source: u8| first + u16::from(source);
            let successors = Successors::of(batch, plan, &images, |source, periods| {
                page.finishes.push([place(source).into(), periods]);
            });
            self.spend(successors.states.len())?;
            page.sources
                .extend(successors.sources.into_iter().map(place));
            distinct.add(&successors.states, &mut page.targets);
        }
        page.sources.shrink_to_fit();
        page.targets.shrink_to_fit();
        Ok(page)
    }

    /// Each successor's number, or [`NEW`].
    fn look_up(
        &self,
        Distinct { states, index }: &Distinct<N>,
        numbered: &[(Option<PageId>, usize)],
    ) -> Result<Vec<u32>, Interruption> {
        let (mut numbers, mut next) = (vec![NEW; states.len()], 0);
        for &(origin, count) in numbered {
            self.spend(count)?;
            for batch in self.states(origin)?.chunks(BATCH) {
                let hashes: Vec<_> = batch.iter().map(Mates::hash).collect();
                index.prefetch(&hashes);
                for (state, hash) in batch.iter().zip(hashes) {
                    if let Some(place) = index.find(states, state, hash) {
                        numbers[place] = next;
                    }
                    next += 1;
                }
            }
        }
        Ok(numbers)
    }

    fn states(&self, origin: Option<PageId>) -> Result<Vec<Mates<N>>, Interruption> {
        let Some(page) = origin else {
            let mut start = Mates::BARE;
            for &[a, b] in &self.row.start {
                assert!(start.link(a, b), "the fixed edges make no cycle");
            }
            return Ok(vec![start]);
        };
        self.pages.states(page).ok_or(Interruption::Lost(page))
    }

    fn spend(&self, units: usize) -> Result<(), Interruption> {
        self.budget.spend(units as u64);
        match self.budget.aborted() {
            true => Err(Interruption::Aborted),
            false => Ok(()),
        }
    }
}

/// In place of the number of a state that has none.
const NEW: u32 = u32::MAX;

/// Distinct states, in the order that they were met.
#[derive(Default)]
struct Distinct<const N: usize> {
    states: Vec<Mates<N>>,
    index: StateIndex,
}

impl<const N: usize> Distinct<N> {
    /// With room to double, its part of the index, and its number.
    const STATE_BYTES: usize = 2 * N + 16 + 4;

    /// Pushes the place of each of `states`.
    fn add(&mut self, states: &[Mates<N>], places: &mut Vec<u32>) {
        let room = self.states.len() + states.len() + 1;
        if !self.index.has_room(room) {
            let rebuilt = self.index.rebuild(&self.states, room);
            rebuilt.expect("a pass has fewer states than an index can hold");
        }
        let hashes: Vec<_> = states.iter().map(Mates::hash).collect();
        self.index.prefetch(&hashes);
        places.extend(states.iter().zip(hashes).map(|(state, hash)| {
            let place = self.index.find_or_push(&mut self.states, state, hash);
            place.unwrap_or(self.states.len() - 1) as u32
        }));
    }
}
