//! How many tours there are: exact counts, proved lower bounds and statistical estimates.

mod answer;
mod blocks;
mod completions;
mod enumerate;
mod estimate;
mod figures;
mod frontier;
mod patterns;
mod ranges;
mod sample;
mod symmetric;
#[cfg(test)]
mod tests;
mod transfer;

use knights_board::{Board, Problem, Shape, Symmetry};
use knights_tour::{
    Question,
    build::{Request, plain_obstacle},
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub use answer::CountAnswer;
pub use blocks::{Blocks, BlocksSpec, Effort};
pub(crate) use blocks::{PieceProgress, count_piece, per_square};
pub use completions::{Completions, CompletionsAnswer};
pub use enumerate::{Enumerate, EnumerateSpec};
pub use estimate::{Estimate, EstimateSpec};
pub use figures::at_least;
pub use frontier::Frontier;
pub use sample::{SampleSpec, Sampling};
pub use symmetric::{Symmetric, SymmetricSpec};
pub use transfer::Transfer;

use crate::{Description, Refusal, Slice};

impl From<knights_tour::TourRefusal> for Refusal {
    fn from(refusal: knights_tour::TourRefusal) -> Self {
        Self::Usage(refusal.to_string())
    }
}

/// The closed tours of a whole board.
fn closed(board: Board) -> Question {
    Question::closed(Shape::full(board))
}

fn problem(question: &Question) -> Problem {
    Problem::Tours {
        shape: question.shape().clone(),
        closed: question.is_closed(),
    }
}

fn describe(method: &str, question: &Question, asked: Board) -> Description {
    let turn = if question.board() == asked {
        Symmetry::Identity
    } else {
        Symmetry::Transpose
    };
    let seen = question.image(turn);
    Description::new(method)
        .with(Some(seen.piece()).filter(|piece| !piece.is_knight()))
        .with((!seen.is_closed()).then_some("open"))
        .with(
            seen.ends()
                .iter()
                .map(|&end| format!("end={}", asked.name(end))),
        )
        .with((!seen.shape().holes().is_empty()).then_some("holes"))
}

/// Refuses to bound or estimate tours that plainly do not exist.
fn require_tours(question: &Question) -> Result<(), Refusal> {
    let request = Request {
        closed: question.is_closed(),
        ..Request::closed(question.shape().clone())
    };
    let board = question.board();
    let Some(obstacle) = plain_obstacle(&request) else {
        return Ok(());
    };
    let kind = if request.closed { "closed" } else { "open" };
    let why = obstacle.describe(board);
    Err(Refusal::Impossible(format!(
        "{board} has no {kind} tour: {why}"
    )))
}

/// The bytes that a slice's kernel may hold.
fn memory(slice: &Slice) -> usize {
    usize::try_from(slice.memory).unwrap_or(usize::MAX)
}

/// The least to ask for after `memory` bytes were too few.
fn more_memory(memory: u64) -> u64 {
    memory.saturating_add(1 << 20)
}

/// A generator that depends only on these numbers.
fn generator(numbers: &[u64]) -> Xoshiro256PlusPlus {
    let mix = |mut rng: Xoshiro256PlusPlus, number: &u64| {
        Xoshiro256PlusPlus::seed_from_u64(rng.next_u64() ^ number)
    };
    numbers
        .iter()
        .fold(Xoshiro256PlusPlus::seed_from_u64(0), mix)
}
