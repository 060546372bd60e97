//! The lower bound that a board has without any search.

use std::collections::BTreeMap;

use knights_board::{CoverProblem, Problem};
use knights_cover::{DualWeights, Instance};
use parking_lot::Mutex;

/// The bound of a problem's linear relaxation, or 0 if it has none.
pub fn relaxation_bound(problem: &Problem) -> u32 {
    static SOLVED: Solved = Mutex::new(BTreeMap::new());
    bound(problem, &SOLVED, DualWeights::solve)
}

/// A slightly lower bound, which is quick enough for each row of a long list.
pub fn rough_relaxation_bound(problem: &Problem) -> u32 {
    static SOLVED: Solved = Mutex::new(BTreeMap::new());
    bound(problem, &SOLVED, DualWeights::rough)
}

/// A process solves each problem once.
type Solved = Mutex<BTreeMap<CoverProblem, u32>>;

fn bound(problem: &Problem, solved: &Solved, solve: fn(CoverProblem) -> DualWeights) -> u32 {
    let problem = match *problem {
        Problem::Covers(problem) if Instance::new(problem, None).is_ok() => problem.canonical(),
        _ => return 0,
    };
    let known = solved.lock().get(&problem).copied();
    let bound = known.unwrap_or_else(|| solve(problem).lower_bound());
    solved.lock().insert(problem, bound);
    bound
}
