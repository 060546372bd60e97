use knights_board::{Cover, CoverProblem, Symmetry};
use serde::{Deserialize, Serialize};

use crate::{Context, Refusal, Status, Summary};

/// The spec of a heuristic cover search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The problem, on its canonical board.
    pub problem: CoverProblem,
    /// A symmetry that each cover must have.
    pub symmetry: Option<Symmetry>,
    /// Knights to start from. They need not be a cover.
    pub from: Option<Cover>,
    /// The seed.
    pub seed: u64,
}

impl Question {
    /// The question with no symmetry, no start and seed 0.
    pub const fn new(problem: CoverProblem) -> Self {
        Self {
            problem,
            symmetry: None,
            from: None,
            seed: 0,
        }
    }

    /// Whether what was learnt on `other` may carry over: the rule, torus and symmetry are the same.
    /// Another run on the same board is meant to be independent, and does not count.
    pub fn differs_only_in_size(&self, other: &Self) -> bool {
        let variant = |it: &Self| (it.problem.rule, it.problem.torus, it.symmetry);
        variant(self) == variant(other) && self.problem.board != other.problem.board
    }

    /// Refuses a question that is past the limit, contradicts itself or has no answer.
    pub fn check(&self) -> Result<(), Refusal> {
        let Self {
            problem,
            symmetry,
            from,
            ..
        } = self;
        let board = problem.board;
        let limit = CoverProblem::MAX_SIDE;
        if board.rows().max(board.cols()) > limit {
            return Err(Refusal::Usage(format!(
                "{board} is too large: covers are limited to {limit} a side"
            )));
        }
        if board != board.canonical() {
            return Err(Refusal::Usage(format!(
                "submit {board} as {}",
                board.canonical()
            )));
        }
        if symmetry.is_some_and(|symmetry| !Symmetry::of(board).contains(&symmetry)) {
            return Err(Refusal::Usage(format!(
                "{board} is not square: its symmetries are half-turn and mirror"
            )));
        }
        if let Some(other) = from
            .as_ref()
            .map(Cover::board)
            .filter(|&other| other != board)
        {
            return Err(Refusal::Usage(format!(
                "the start is on {other}: give one on {board}"
            )));
        }
        problem.uncoverable().map_or(Ok(()), |_| {
            Err(Refusal::Impossible(format!(
                "{problem} has no cover: it has a square that no knight can attack; --rule plain always has one"
            )))
        })
    }
}

/// The goal of a cover search: stop at this many knights or fewer.
pub type Target = Option<u32>;

impl Context<Target> {
    /// The status of a search for one smallest cover, whose best so far has `size` knights.
    pub fn cover_status(&self, size: Option<u32>) -> Status {
        match (size, self.goal) {
            (Some(size), _) if size <= self.lower_bound => Status::Done,
            (Some(size), Some(target)) if size <= target => Status::GoalReached,
            (_, Some(target)) if target < self.lower_bound => Status::GoalImpossible,
            _ => Status::Searching,
        }
    }

    /// The summary of such a search, which has itself proved `bound`. The command adds the board's
    /// own keys, such as `knights`.
    pub fn cover_summary(&self, size: Option<u32>, bound: Option<u32>) -> Summary {
        let found = size.map_or("no cover yet".into(), |size| self.credit(size));
        Summary::new(match (size, bound) {
            (Some(size), _) if size == self.lower_bound && self.own_best == Some(size) => {
                format!("{size} knights, proved optimal")
            }
            (Some(size), _) if size == self.lower_bound => format!("{found}, proved optimal"),
            (_, Some(bound @ 1..)) => format!("{found}, at least {bound} proved"),
            _ => found,
        })
    }

    /// Words for the best cover at hand, which say "found" only of what this search found.
    pub fn credit(&self, size: u32) -> String {
        let stored = format!("{size} knights in a stored cover");
        match self.own_best {
            Some(own) if own <= size => format!("{size} knights found"),
            Some(own) => format!("{own} knights found; {stored}"),
            None => stored,
        }
    }
}
