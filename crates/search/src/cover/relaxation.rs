//! The lower bound that a board has without any search.

use std::collections::BTreeMap;

use knights_board::{CoverProblem, Problem};
use knights_cover::{DualWeights, Instance};
use parking_lot::Mutex;

/// A bound from a problem's linear relaxation, or 0 if it has none. A listing needs one for each
/// row, so it is the rough one, and a process solves each once.
pub fn relaxation_bound(problem: &Problem) -> u32 {
    static SOLVED: Mutex<BTreeMap<CoverProblem, u32>> = Mutex::new(BTreeMap::new());
    let problem = match *problem {
        Problem::Covers(problem) if Instance::new(problem, None).is_ok() => problem.canonical(),
        _ => return 0,
    };
    let known = SOLVED.lock().get(&problem).copied();
    let bound = known.unwrap_or_else(|| DualWeights::rough(problem).lower_bound());
    SOLVED.lock().insert(problem, bound);
    bound
}
