//! One minimising sweep along a narrow board.
//!
//! The sweep visits the squares across the strip, line after line, and covers each that is still
//! bare in every way that matters. All that a partial cover means for the future is which squares
//! ahead it covers, so only the cheapest is kept for each such set. Away from the ends every line
//! is treated alike, so once the sets and their relative costs repeat, they repeat for good.

mod layer;
mod line;
mod optima;
mod patch;
mod sweep;
#[cfg(test)]
mod tests;
mod trail;

use knights_board::{CoverProblem, Move, Rule, Square};
pub use optima::Optima;
pub use sweep::{Sweep, SweepError};
pub use trail::Period;

use super::Parts;
use crate::Instance;

/// A board that is narrow enough to sweep.
///
/// ```
/// use knights_board::{Board, Budget, CoverProblem};
/// use knights_cover::{Instance, exact::Strip};
///
/// let instance = Instance::new(CoverProblem::plain(Board::new(6, 1000)), None)?;
/// let optimal = Strip::new(instance).and_then(|strip| strip.sweep(&Budget::unlimited()));
/// assert_eq!(optimal.map(|cover| cover.size()), Some(1000));
/// # Ok::<(), knights_cover::InstanceError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    instance: Instance,
    /// The problem, turned so that its rows are the lines across the strip.
    upright: CoverProblem,
}

impl Strip {
    /// The widest strip that is swept under a rule.
    pub const fn max_width(rule: Rule) -> u32 {
        match rule {
            Rule::Independent => 9,
            Rule::Plain => 10,
            Rule::Total => 14,
        }
    }

    /// The strip, if the board is narrow and has edges, and no symmetry is imposed.
    pub fn new(instance: Instance) -> Option<Self> {
        let problem = instance.problem();
        let board = problem.board.canonical().transposed();
        let fits = board.cols() <= Self::max_width(problem.rule);
        (fits && !problem.torus && instance.symmetry().is_none()).then_some(Self {
            instance,
            upright: CoverProblem { board, ..problem },
        })
    }

    /// The strip, if it is also so long that a sweep beats the tree.
    pub fn preferred(instance: Instance) -> Option<Self> {
        Self::new(instance).filter(|strip| strip.length() >= 3 * strip.width())
    }

    /// Whether a sweep takes no more than about a second. Each further square of width takes up to
    /// ten times as long.
    pub fn is_quick(self) -> bool {
        self.upright.rule == Rule::Total || self.width() < Self::max_width(self.upright.rule)
    }

    /// The most bytes that a sweep holds. The layers repeat, so this holds for any length.
    pub fn bytes(self) -> u64 {
        let mebibytes = match (self.upright.rule, self.width()) {
            (Rule::Independent, 9) => 48,
            _ => 16,
        };
        mebibytes << 20
    }

    const fn width(self) -> u32 {
        self.upright.board.cols()
    }

    const fn length(self) -> u32 {
        self.upright.board.rows()
    }

    fn parts(self) -> Parts {
        Parts::of(self.instance)
    }

    /// The most lines that one move crosses. The sweep knows the piece only through this and
    /// [`covered`].
    fn reach(self) -> u32 {
        let lines = Move::ALL.map(|step| step.offset().0.unsigned_abs());
        lines.into_iter().fold(0, u32::max)
    }
}

/// The squares that a knight on `square` covers.
fn covered(problem: CoverProblem, square: Square) -> impl Iterator<Item = Square> {
    let own = (problem.rule != Rule::Total).then_some(square);
    own.into_iter().chain(problem.attacks(square))
}
