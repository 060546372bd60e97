//! A transfer matrix as it is cached.
//!
//! A *step* is a stage in one period. The states that step t − 1 is the first to meet are the
//! *sources* of step t, and a *page* is the entries of up to [`PAGE`] of them. A page depends only
//! on the strip, so pages from any run, in any memory, fit together.

use bytemuck::cast_slice;

use crate::{Cache, frontier::Mates};

/// A place in a page fits in a `u16`.
pub(super) const PAGE: usize = 1 << 14;

/// A step, and the number of a page in it.
pub(super) type PageId = (usize, usize);

/// Which of a page's states leads to which state before the next stage.
#[derive(Debug, Default)]
pub(super) struct Page {
    pub sources: Vec<u16>,
    pub targets: Vec<u32>,
    /// One past the greatest target, in a page from the cache.
    pub targets_end: usize,
    /// Each way to close a tour: its source, and the periods that its board has left.
    pub finishes: Vec<[u32; 2]>,
}

impl Page {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.sources[..]) + size_of_val(&self.targets[..])
    }
}

/// One matrix's part of a cache.
#[derive(Clone, Copy)]
pub(super) struct Pages<'a> {
    pub cache: &'a Cache,
    pub name: &'a str,
}

impl Pages<'_> {
    /// Stores a page, with the states that it is the first to meet.
    pub fn put<const N: usize>(self, id: PageId, page: &Page, met: &[Mates<N>]) {
        let states: Vec<_> = met.iter().map(|state| state.bytes()).collect();
        if !states.is_empty() {
            self.cache
                .put(&self.key("states", id), &[states.as_flattened()]);
        }
        let arrays = [
            &(met.len() as u32).to_ne_bytes(),
            cast_slice(&page.sources),
            cast_slice(&page.targets),
            cast_slice(&page.finishes),
        ];
        self.cache.put(&self.key("page", id), &arrays);
    }

    /// How many states a page is the first to meet.
    pub fn count(self, id: PageId) -> Option<usize> {
        let count: u32 = self.cache.get(&self.key("page", id))?.array()?.pop()?;
        Some(count as usize)
    }

    /// Those states, if there are any.
    pub fn states<const N: usize>(self, id: PageId) -> Option<Vec<Mates<N>>> {
        let bytes: Vec<u8> = self.cache.get(&self.key("states", id))?.array()?;
        Some(bytes.as_chunks().0.iter().map(|&it| it.into()).collect())
    }

    pub fn page(self, id: PageId) -> Option<Page> {
        let mut entry = self.cache.get(&self.key("page", id))?;
        entry.array::<u32>()?;
        let (sources, targets) = (entry.array()?, entry.array::<u32>()?);
        Some(Page {
            sources,
            targets_end: targets.iter().fold(0, |end, target| end.max(target + 1)) as usize,
            targets,
            finishes: entry.array()?,
        })
    }

    pub fn remove(self, id: PageId) {
        for part in ["page", "states"] {
            self.cache.remove(&self.key(part, id));
        }
    }

    fn key(self, part: &str, (step, page): PageId) -> String {
        format!("{}-{part}-{step}-{page}", self.name)
    }
}
