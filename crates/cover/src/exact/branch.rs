use knights_board::Square;
use serde::{Deserialize, Serialize};

/// One step down the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The square, or under an imposed symmetry the leader of its orbit.
    pub square: Square,
    /// Whether a knight stands there. The occupied side of a fork comes first.
    pub occupied: bool,
}

/// A part of a tree that is still to be searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    /// The way from the root to where the tree was [split](super::Tree::split).
    pub decisions: Vec<Decision>,
    /// If a search stopped at this branch, all that it had settled, with two bits for each site.
    /// Much of that was deduced in earlier stages, and could not be deduced again.
    pub(super) settled: Vec<u8>,
    /// The stage that it had reached.
    pub(super) stage: usize,
}

impl Branch {
    /// The whole tree.
    pub const ROOT: Self = Self::new(Vec::new());

    /// All the placements that agree with these decisions.
    pub const fn new(decisions: Vec<Decision>) -> Self {
        Self {
            decisions,
            settled: Vec::new(),
            stage: 0,
        }
    }

    /// Whether these ways from the root are the leaves of one tree, in its order. Every placement
    /// then lies in exactly one of them.
    ///
    /// ```
    /// use knights_board::{Board, Budget, CoverProblem};
    /// use knights_cover::{Instance, exact::{Aim, Branch, Tree}};
    ///
    /// let instance = Instance::new(CoverProblem::plain(Board::new(11, 11)), None)?;
    /// let (mut tree, budget) = (Tree::new(instance, Aim::All { sizes: vec![21] }), Budget::unlimited());
    /// let leaves = tree.split(8, &budget);
    /// let ways = || leaves.iter().map(|leaf| &leaf.decisions[..]);
    /// assert!(Branch::tile(ways()) && !Branch::tile(ways().skip(1)));
    /// let classes = leaves.iter().map(|leaf| tree.search(vec![leaf.clone()], &budget).covers.len());
    /// assert_eq!(classes.sum::<usize>(), 100);
    /// # Ok::<(), knights_cover::InstanceError>(())
    /// ```
    pub fn tile<'a>(leaves: impl IntoIterator<Item = &'a [Decision]>) -> bool {
        let mut leaves = leaves.into_iter();
        let mut start = Vec::new();
        while let Some(leaf) = leaves.next() {
            // Each leaf is the first one below where the last left off.
            match leaf.strip_prefix(start.as_slice()) {
                Some(descent) if descent.iter().all(|step| step.occupied) => {}
                _ => return false,
            }
            let Some(fork) = leaf.iter().rposition(|step| step.occupied) else {
                return leaves.next().is_none();
            };
            start = leaf[..=fork].to_vec();
            start[fork].occupied = false;
        }
        false
    }
}

/// Shares out branches among at most `hands` lists, none empty. They are dealt like cards, since a
/// remainder's branches grow towards its end.
pub fn deal(branches: &[Branch], hands: usize) -> impl Iterator<Item = Vec<Branch>> {
    let hand = move |first| {
        branches
            .iter()
            .skip(first)
            .step_by(hands)
            .cloned()
            .collect()
    };
    (0..hands.min(branches.len())).map(hand)
}
