use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

/// How much a kernel may do: a limit in units of work, and a flag that another thread can raise.
///
/// A kernel calls [`spend`](Self::spend) as it works, and asks [`exhausted`](Self::exhausted) only
/// where it can stop. The flag takes effect at the next `spend`, by lowering the limit, so any run
/// is repeated exactly by `Budget::units(budget.limit())`.
///
/// Clones share the tally and the flag: one clone works, and the others watch and stop it.
///
/// ```
/// let budget = knights_board::Budget::units(10);
/// loop {
///     budget.spend(3);
///     if budget.exhausted() {
///         break;
///     }
/// }
/// assert_eq!(budget.spent(), 12);
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    counters: Arc<Counters>,
}

/// Aligned so that two threads' counters never share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Counters {
    spent: AtomicU64,
    limit: AtomicU64,
    stopped: AtomicBool,
    aborted: AtomicBool,
}

impl Budget {
    /// A budget that is exhausted after `limit` units.
    pub fn units(limit: u64) -> Self {
        Self {
            counters: Arc::new(Counters {
                limit: limit.into(),
                ..Counters::default()
            }),
        }
    }

    /// A budget that only [`stop`](Self::stop) exhausts.
    pub fn unlimited() -> Self {
        Self::units(u64::MAX)
    }

    /// Records work. Only one thread may spend, which keeps this a plain addition.
    #[inline]
    pub fn spend(&self, units: u64) {
        self.counters
            .spent
            .store(self.spent().saturating_add(units), Relaxed);
        if self.counters.stopped.load(Relaxed) && units > 0 {
            self.counters.limit.fetch_min(self.spent(), Relaxed);
        }
    }

    /// The units recorded so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.counters.spent.load(Relaxed)
    }

    /// Whether to stop at the next place that allows it.
    #[inline]
    pub fn exhausted(&self) -> bool {
        self.spent() >= self.limit()
    }

    /// The units after which the budget is, or was, exhausted.
    #[inline]
    pub fn limit(&self) -> u64 {
        self.counters.limit.load(Relaxed)
    }

    /// Asks the kernel to stop.
    pub fn stop(&self) {
        self.counters.stopped.store(true, Relaxed);
    }

    /// Asks the kernel to stop at once, even if that loses the [`atom`](Self::atom) in hand.
    pub fn abort(&self) {
        self.counters.aborted.store(true, Relaxed);
        self.stop();
    }

    /// Whether to give up the [`atom`](Self::atom) in hand.
    #[inline]
    pub fn aborted(&self) -> bool {
        self.counters.aborted.load(Relaxed)
    }

    /// Runs work that cannot be cut. It ignores [`exhausted`](Self::exhausted), and returns `None`
    /// once [`aborted`](Self::aborted). Its units are then taken back, so that a replay ends
    /// before it.
    pub fn atom<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.spent();
        let result = work();
        if result.is_none() {
            self.rewind(before);
        }
        result
    }

    /// Takes back the units since `spent`, whose work is given up. A replay then ends there.
    pub fn rewind(&self, spent: u64) {
        self.counters.spent.store(spent, Relaxed);
        self.counters.limit.fetch_min(spent, Relaxed);
    }
}
