//! Tan, Ghazali and Sulong's four knights, which start in the corners and each grow a path both
//! ways. The eight heads are quarter-turn images of two, so only those are steered.

use knights_board::{Budget, Square, Tour};
use rand::seq::SliceRandom;

use super::{
    BuildOutcome, Generator,
    graph::TAKEN,
    mend::mend,
    puzzle::{MoveOut, Puzzle},
};

/// The paper's Table 1 for the heads SW1 and SW2, as Brown's digits. It leaves out the last of each.
const PRIORITIES: [[usize; 8]; 2] = [[7, 0, 2, 6, 5, 1, 3, 4], [2, 1, 7, 3, 4, 0, 6, 5]];

/// `puzzle` asks for a closed tour with quarter-turn symmetry, on a side of 4k + 2.
pub(super) fn four_knights(
    puzzle: &Puzzle,
    rng: &mut Generator,
    budget: &Budget,
) -> BuildOutcome<Tour> {
    let mut priorities = PRIORITIES;
    if puzzle.request.seed != 0 {
        priorities.iter_mut().for_each(|table| table.shuffle(rng));
    }
    let paths = grow(puzzle, priorities, budget);
    // Paths that cover the board only need their heads joined. Others need a few moves changed.
    super::search::persist(budget, |rounds| {
        mend(puzzle, paths.iter().copied(), rounds, rng, budget)
    })
}

/// The moves of the south-west knight. Each head in turn goes to the free square with the fewest
/// onward moves, and the table breaks ties: the table alone is soon stuck.
fn grow(puzzle: &Puzzle, priorities: [[usize; 8]; 2], budget: &Budget) -> Vec<MoveOut> {
    let graph = &puzzle.graph;
    let mut onward: Vec<u8> = graph
        .moves
        .iter()
        .map(|moves| if moves.0 == 0 { TAKEN + 8 } else { moves.len() })
        .collect();
    let take = |onward: &mut [u8], vertex| {
        for image in puzzle.images(vertex) {
            onward[image] += TAKEN;
            (0..8).for_each(|digit| onward[graph.step(image, digit)] -= 1);
        }
    };
    let corner = graph.vertex(Square::new(graph.board.rows() - 1, 0));
    let mut edges = vec![(corner, 0), (corner, 1)];
    let mut heads = [0, 1].map(|digit| graph.step(corner, digit));
    [corner, heads[0], heads[1]]
        .into_iter()
        .for_each(|vertex| take(&mut onward, vertex));
    let mut grown = 0;
    while grown < edges.len() && !budget.exhausted() {
        grown = edges.len();
        budget.spend(8);
        for (head, table) in heads.iter_mut().zip(priorities) {
            let best = table
                .into_iter()
                .min_by_key(|&digit| onward[graph.step(*head, digit)]);
            if let Some(digit) = best.filter(|&digit| onward[graph.step(*head, digit)] < TAKEN) {
                edges.push((*head, digit));
                *head = graph.step(*head, digit);
                take(&mut onward, *head);
            }
        }
    }
    edges
}
