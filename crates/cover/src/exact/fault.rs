//! Ways to break each pruning rule on purpose, to show that the tests and VeriPB would notice.
//! Outside this crate's tests every rule is whole, and the calls compile to nothing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A knight also empties the next site.
    Conflict,
    /// A square with two free sites gets a knight on the first.
    ForcedKnight,
    /// Every bound is too high.
    Weight,
    /// Every shortfall is too large.
    Shortfall,
    /// A trial fails too soon.
    Trial,
    /// The stage of this many sectors has too tight a limit.
    Limit(usize),
    /// A site is compared with the image of the next one.
    Order,
}

#[cfg(test)]
thread_local! {
    pub(super) static PLANTED: std::cell::Cell<Option<Fault>> = const { std::cell::Cell::new(None) };
}

impl Fault {
    #[inline(always)]
    pub fn is_planted(self) -> bool {
        #[cfg(test)]
        return PLANTED.get() == Some(self);
        #[cfg(not(test))]
        false
    }

    /// By how much a comparison of costs is wrong: a quarter of a knight, or nothing.
    #[inline(always)]
    pub fn margin(self) -> i32 {
        i32::from(self.is_planted()) * i32::from(super::graph::HEAVIEST) / 4
    }
}
