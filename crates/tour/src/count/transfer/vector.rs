use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

/// A weight for each state, in memory of its own. A product reaches all over it, so it asks for huge
/// pages, and no weight lies across two cache lines.
#[derive(Default)]
pub(super) struct Vector {
    memory: Option<MmapMut>,
    bytes: usize,
}

impl Vector {
    /// Becomes `len` weights, of any values.
    pub fn resize<W: Pod>(&mut self, len: usize) -> &mut [W] {
        self.bytes = len * size_of::<W>();
        self.memory.take_if(|memory| memory.len() < self.bytes);
        self.memory.get_or_insert_with(|| {
            let fresh = MmapMut::map_anon(self.bytes).expect("there is memory for a vector");
            #[cfg(target_os = "linux")]
            fresh.advise(memmap2::Advice::HugePage).ok();
            fresh
        });
        self.get_mut()
    }

    pub fn get<W: Pod>(&self) -> &[W] {
        let memory = self.memory.as_ref().filter(|_| self.bytes > 0);
        memory.map_or(&[], |memory| cast_slice(&memory[..self.bytes]))
    }

    pub fn get_mut<W: Pod>(&mut self) -> &mut [W] {
        let memory = self.memory.as_mut().filter(|_| self.bytes > 0);
        memory.map_or(&mut [], |memory| cast_slice_mut(&mut memory[..self.bytes]))
    }
}
