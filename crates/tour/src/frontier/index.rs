//! Finding a state in a list of distinct states.

use std::hint::black_box;

use super::{Halt, Mates};

/// Open addressing over a list of states that is kept elsewhere. An entry is 0, or a state's place
/// from 1 in the bits that address the table, under more bits of its hash.
#[derive(Debug, Default)]
pub(crate) struct StateIndex(Vec<u32>);

impl StateIndex {
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<u32>()
    }

    /// The bytes of an index with room for `room` states.
    pub fn bytes_for(room: usize) -> usize {
        entries(room) * size_of::<u32>()
    }

    pub fn has_room(&self, room: usize) -> bool {
        2 * room <= self.0.len()
    }

    /// Indexes `states` anew, with room for `room` in all.
    pub fn rebuild<const N: usize>(
        &mut self,
        states: &[Mates<N>],
        room: usize,
    ) -> Result<(), Halt> {
        let len = entries(room);
        if len > 1 << 32 {
            return Err(Halt::Memory);
        }
        self.0.clear();
        self.0.reserve_exact(len);
        self.0.resize(len, 0);
        for (place, state) in (1..).zip(states) {
            let hash = state.hash();
            let mut at = hash as usize & (len - 1);
            while self.0[at] != 0 {
                at = (at + 1) & (len - 1);
            }
            self.0[at] = tag(hash, len - 1) | place;
        }
        Ok(())
    }

    /// Reads the entries of `hashes` before they are needed, so that the cache misses overlap.
    #[inline]
    pub fn prefetch(&self, hashes: &[u64]) {
        let mask = self.0.len() - 1;
        let entries = hashes.iter().map(|&hash| self.0[hash as usize & mask]);
        black_box(entries.fold(0, |sum, entry| sum ^ entry));
    }

    /// The place of `state` in `states`, if it is there.
    #[inline]
    pub fn find<const N: usize>(
        &self,
        states: &[Mates<N>],
        state: &Mates<N>,
        hash: u64,
    ) -> Option<usize> {
        let mask = self.0.len() - 1;
        let entries = (hash as usize & mask..).map(|at| self.0[at & mask]);
        let places = entries.take_while(|&entry| entry != 0);
        places
            .map(|entry| ((entry ^ tag(hash, mask)) as usize).wrapping_sub(1))
            .find(|&place| place < mask && states[place] == *state)
    }

    /// The place of `state` in `states`. One that is not there is pushed, and gives `None`.
    #[inline]
    pub fn find_or_push<const N: usize>(
        &mut self,
        states: &mut Vec<Mates<N>>,
        state: &Mates<N>,
        hash: u64,
    ) -> Option<usize> {
        let mask = self.0.len() - 1;
        let (tag, mut at) = (tag(hash, mask), hash as usize & mask);
        loop {
            let place = (self.0[at] ^ tag) as usize;
            if self.0[at] == 0 {
                states.push(*state);
                self.0[at] = tag | states.len() as u32;
                return None;
            }
            if place <= mask && states[place - 1] == *state {
                return Some(place - 1);
            }
            at = (at + 1) & mask;
        }
    }
}

fn entries(room: usize) -> usize {
    (2 * room + 2).next_power_of_two()
}

fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}
