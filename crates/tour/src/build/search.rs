//! The methods that search, each run with more and more patience until it has an answer.

use knights_board::{Budget, Tour};
use rand::SeedableRng;

use super::{BuildOutcome, Generator, Walker, backtrack::Backtracker, mend::mend, puzzle::Puzzle};

/// Calls `attempt` with a patience that grows by half each time, until it has an answer.
pub(super) fn persist(
    budget: &Budget,
    mut attempt: impl FnMut(u64) -> BuildOutcome<Tour>,
) -> BuildOutcome<Tour> {
    let mut patience = 40u64;
    while !budget.exhausted() {
        match attempt(patience) {
            BuildOutcome::NotFound => patience = patience.saturating_add(patience / 2),
            answer => return answer,
        }
        budget.spend(1);
    }
    BuildOutcome::NotFound
}

/// Persists, and where the user is free to be given one, prefers an open tour that cannot be closed.
fn solve(
    puzzle: &Puzzle,
    budget: &Budget,
    mut attempt: impl FnMut(u64, &mut Generator) -> BuildOutcome<Tour>,
) -> BuildOutcome<Tour> {
    let mut rng = Generator::seed_from_u64(puzzle.request.seed);
    let mut outcome = persist(budget, |patience| attempt(patience, &mut rng));
    for _ in 0..16 {
        if puzzle.spare_ends() == 0
            || !matches!(&outcome, BuildOutcome::Found(tour) if tour.is_closed())
        {
            break;
        }
        if let found @ BuildOutcome::Found(_) =
            persist(budget, |patience| attempt(patience, &mut rng))
        {
            outcome = found;
        }
    }
    outcome
}

/// Mending finds nearly every tour at once. Backtracking finds the rest, or proves that there is none.
pub(super) fn any_way(puzzle: &Puzzle, budget: &Budget) -> BuildOutcome<Tour> {
    let mut backtracker = None;
    let area = puzzle.graph.vertices.len() as u64;
    // Loops on these boards have too few ways to join.
    let is_strip = puzzle.graph.board.canonical().rows() < 5;
    solve(puzzle, budget, |patience, rng| {
        let mended = if is_strip && patience < 100 {
            BuildOutcome::NotFound
        } else {
            mend(puzzle, [], patience.min(200), rng, budget)
        };
        match mended {
            BuildOutcome::NotFound => backtracker
                .get_or_insert_with(|| Backtracker::new(puzzle))
                .run(patience.saturating_mul(area), rng, budget),
            answer => answer,
        }
    })
}

pub(super) fn backtrack(puzzle: &Puzzle, budget: &Budget) -> BuildOutcome<Tour> {
    let mut backtracker = Backtracker::new(puzzle);
    let area = puzzle.graph.vertices.len() as u64;
    solve(puzzle, budget, |patience, rng| {
        backtracker.run(patience.saturating_mul(area) / 40, rng, budget)
    })
}

/// Warnsdorff's walk and Euler's patching, with mending for what they leave.
pub(super) fn walk(puzzle: &Puzzle, budget: &Budget) -> BuildOutcome<Tour> {
    let mut walker = Walker::new(&puzzle.request.shape);
    solve(puzzle, budget, |patience, rng| {
        let path = walker.sketch(puzzle.request.start, rng);
        let edge = |pair: &[u32]| {
            Some((
                pair[0] as usize,
                puzzle.graph.between(pair[0] as usize, pair[1] as usize)?,
            ))
        };
        mend(
            puzzle,
            path.windows(2).filter_map(edge),
            patience,
            rng,
            budget,
        )
    })
}
