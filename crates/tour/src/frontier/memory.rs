use super::Halt;

/// The bytes that a sweep holds, and may hold.
#[derive(Debug)]
pub(crate) struct MemoryCap {
    pub cap: usize,
    /// The most held so far.
    pub peak: usize,
    held: usize,
}

impl MemoryCap {
    pub fn new(cap: usize) -> Self {
        let (peak, held) = (0, 0);
        Self { cap, peak, held }
    }

    /// Counts `bytes` more against the cap.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        self.held += bytes;
        self.peak = self.peak.max(self.held);
        if self.held > self.cap {
            return Err(Halt::Memory);
        }
        Ok(())
    }

    /// The bytes that it may still hold.
    pub fn free(&self) -> usize {
        self.cap.saturating_sub(self.held)
    }

    /// Stops counting `bytes` that it [held](Self::hold).
    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
    }
}
