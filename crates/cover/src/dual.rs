//! The lower bound from the linear relaxation.
//!
//! Give each square a weight, and let C be the most weight that one knight covers. A cover must
//! cover all the weight, so it has at least Σw / C knights. A linear program proposes the weights,
//! and the bound is then worked out in integers, so it holds whatever the solver did.

use std::collections::BTreeSet;

use clarabel::{
    algebra::CscMatrix,
    solver::{DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT},
};
use knights_board::{CoverProblem, Square};
use serde::{Deserialize, Serialize};

/// Squares at least this far from an edge are weighted alike, which keeps the program small.
const FAR: u32 = 32;
/// The same for a rough solution.
const NEAR: u32 = 8;

/// The integer weight that stands for one knight.
const SCALE: f64 = (1 << 20) as f64;

/// Integer weights on the squares, which prove a lower bound on the size of a cover.
///
/// They are the same on all images of a square under the board's turns and reflections, and on a
/// torus the same everywhere. They ignore any imposed symmetry, and so hold under each.
///
/// ```
/// use knights_board::{Board, CoverProblem};
///
/// let weights = knights_cover::DualWeights::solve(CoverProblem::plain(Board::new(20, 20)));
/// assert_eq!(weights.lower_bound(), 54);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DualWeights {
    fold: Fold,
    /// One weight for each class of squares; a missing one is 0.
    classes: Vec<u32>,
}

/// A problem whose squares are put in classes by their distances from the edges, up to `far`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Fold {
    problem: CoverProblem,
    far: u32,
}

impl DualWeights {
    /// Solves the relaxation, in under a tenth of a second on any board.
    pub fn solve(problem: CoverProblem) -> Self {
        Self::folded(Fold { problem, far: FAR })
    }

    /// Solves a smaller program, some twenty times as fast. On a board of over 18 a side its bound
    /// is a little lower.
    pub fn rough(problem: CoverProblem) -> Self {
        Self::folded(Fold { problem, far: NEAR })
    }

    fn folded(fold: Fold) -> Self {
        let sizes = class_sizes(fold);
        let knights: BTreeSet<Vec<usize>> = distinct_knights(fold)
            .map(|knight| {
                let mut classes: Vec<_> = classes_covered(fold, knight).collect();
                classes.sort_unstable();
                classes
            })
            .collect();
        let weights = maximise(&sizes, &knights).unwrap_or_else(|| vec![1.0 / 9.0; sizes.len()]);
        let classes = weights
            .iter()
            .map(|weight| (weight.clamp(0.0, 1.0) * SCALE) as u32)
            .collect();
        Self { fold, classes }
    }

    /// The problem that the weights belong to.
    pub const fn problem(&self) -> CoverProblem {
        self.fold.problem
    }

    /// The weight of a square.
    pub fn weight(&self, square: Square) -> u32 {
        self.of_class(class(self.fold, square))
    }

    /// Σw, the weight of the whole board.
    pub fn total(&self) -> u64 {
        let sizes = class_sizes(self.fold).into_iter().enumerate();
        sizes
            .map(|(class, size)| size * u64::from(self.of_class(class)))
            .sum()
    }

    /// C, the most weight that one knight covers, and at least 1. It is about 2²⁰.
    pub fn capacity(&self) -> u64 {
        let covered = |knight| {
            classes_covered(self.fold, knight)
                .map(|class| u64::from(self.of_class(class)))
                .sum()
        };
        distinct_knights(self.fold).map(covered).fold(1, u64::max)
    }

    /// ⌈Σw / C⌉: no cover has fewer knights.
    pub fn lower_bound(&self) -> u32 {
        self.total().div_ceil(self.capacity()) as u32
    }

    fn of_class(&self, class: usize) -> u32 {
        self.classes.get(class).copied().unwrap_or(0)
    }
}

/// How many different distances from the nearer edge a side has, with all past `cap` as one.
fn depths(fold: Fold, side: u32, cap: u32) -> u32 {
    if fold.problem.torus {
        1
    } else {
        side.div_ceil(2).min(cap + 1)
    }
}

fn depth(fold: Fold, side: u32, at: u32) -> u32 {
    at.min(side - 1 - at).min(depths(fold, side, fold.far) - 1)
}

/// Squares share a class when they are equally far from the edges.
fn class(fold: Fold, square: Square) -> usize {
    let board = fold.problem.board;
    let row = depth(fold, board.rows(), square.row);
    let col = depth(fold, board.cols(), square.col);
    if board.is_square() {
        let (near, far) = (row.min(col), row.max(col));
        (far * (far + 1) / 2 + near) as usize
    } else {
        (row * depths(fold, board.cols(), fold.far) + col) as usize
    }
}

fn class_sizes(fold: Fold) -> Vec<u64> {
    let lines_by_depth = |side| {
        let mut lines = vec![0; depths(fold, side, fold.far) as usize];
        (0..side).for_each(|at| lines[depth(fold, side, at) as usize] += 1);
        (0..).zip(lines)
    };
    let board = fold.problem.board;
    let centre = Square::new(board.rows() / 2, board.cols() / 2);
    let mut sizes = vec![0; class(fold, centre) + 1];
    let cols = lines_by_depth(board.cols());
    for (row, high) in lines_by_depth(board.rows()) {
        for (col, wide) in cols.clone() {
            sizes[class(fold, Square::new(row, col))] += high * wide;
        }
    }
    sizes
}

/// Every other knight covers the same classes as one of these: it is an image of one, or like one
/// it reaches only squares that are far from an edge.
fn distinct_knights(fold: Fold) -> impl Iterator<Item = Square> {
    let lines = move |side| 0..depths(fold, side, fold.far + 2);
    lines(fold.problem.board.rows())
        .flat_map(move |row| lines(fold.problem.board.cols()).map(move |col| Square::new(row, col)))
}

fn classes_covered(fold: Fold, knight: Square) -> impl Iterator<Item = usize> {
    let own = fold.problem.rule.covers_own_square().then_some(knight);
    fold.problem
        .attacks(knight)
        .chain(own)
        .map(move |square| class(fold, square))
}

/// The weights that give the board the most in all, while no knight covers more than 1.
fn maximise(sizes: &[u64], knights: &BTreeSet<Vec<usize>>) -> Option<Vec<f64>> {
    let (variables, rows) = (sizes.len(), knights.len() + sizes.len());
    let at_most_one = knights
        .iter()
        .enumerate()
        .flat_map(|(row, classes)| classes.iter().map(move |&class| (row, class, 1.0)));
    let not_negative = (0..variables).map(|class| (knights.len() + class, class, -1.0));
    let (row, col, value) = at_most_one.chain(not_negative).collect();
    let mut limits = vec![1.0; knights.len()];
    limits.resize(rows, 0.0);
    let objective: Vec<f64> = sizes.iter().map(|&size| -(size as f64)).collect();
    let mut solver = DefaultSolver::new(
        &CscMatrix::zeros((variables, variables)),
        &objective,
        &CscMatrix::new_from_triplets(rows, variables, row, col, value),
        &limits,
        &[NonnegativeConeT(rows)],
        DefaultSettings {
            verbose: false,
            ..DefaultSettings::default()
        },
    )
    .ok()?;
    solver.solve();
    Some(solver.solution.x)
}

#[cfg(test)]
mod tests {
    use knights_board::{Board, Symmetry};

    use super::*;
    use crate::instance::{brute_force, every_instance};

    #[test]
    fn the_folded_sums_are_those_of_the_whole_board_and_the_weights_are_symmetric() {
        let boards = [(1, 1), (2, 9), (7, 7), (10, 3), (4, 80), (69, 5), (72, 72)];
        let instances = boards
            .into_iter()
            .flat_map(|(rows, cols)| every_instance(Board::new(rows, cols)));
        for instance in instances.filter(|instance| instance.symmetry().is_none()) {
            let (weights, board) = (DualWeights::solve(instance.problem()), instance.board());
            let weight = |square| u64::from(weights.weight(square));
            let covered = |knight| instance.covers(knight).into_iter().map(weight).sum::<u64>();
            assert_eq!(weights.total(), board.squares().map(weight).sum::<u64>());
            assert_eq!(Some(weights.capacity()), board.squares().map(covered).max());
            for symmetry in Symmetry::of(board) {
                let kept = |square| weight(square) == weight(symmetry.apply(board, square));
                assert!(board.squares().all(kept));
            }
        }
    }

    #[test]
    fn the_bound_never_passes_the_optimum() {
        for (rows, cols) in [(1, 1), (1, 5), (2, 2), (2, 6), (3, 3), (3, 4)] {
            for instance in every_instance(Board::new(rows, cols)) {
                let bound = DualWeights::solve(instance.problem()).lower_bound();
                let optimum = brute_force(instance).unwrap_or(u32::MAX);
                assert!((1..=optimum).contains(&bound), "{instance:?}");
            }
        }
    }

    #[test]
    fn large_and_thin_boards_get_the_bound_of_the_relaxation() {
        let bound = |rows, cols| {
            DualWeights::solve(CoverProblem::plain(Board::new(rows, cols))).lower_bound()
        };
        assert_eq!(bound(50, 50), 299);
        let rough = DualWeights::rough(CoverProblem::plain(Board::new(50, 50)));
        assert!((285..=299).contains(&rough.lower_bound()));
        assert_eq!(bound(1, 2000), 2000);
        assert!((111_430..111_440).contains(&bound(1000, 1000)));
        assert!(bound(2000, 2000) > 2000 * 2000 / 9);
    }
}
