use std::{ops::Range, time::Duration};

use knights_board::{Board, Problem};
use knights_tour::{
    Halt, Question,
    count::{Counter, Position},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::ranges::{CountState, split};
use crate::{
    Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand, Slice,
    Status, StoredCovers, Summary,
};

/// `count --method frontier`. A shard is a range of degree patterns on the board's middle rows.
pub struct Frontier;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patterns {
    pub(super) positions: Range<Position>,
    /// More than the memory in which it last failed to fit, or 0.
    needs: u64,
}

impl Kind for Frontier {
    const NAME: &'static str = "count/frontier";
    const COMMAND: SearchCommand = SearchCommand::Count;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 2;

    type Spec = Question;
    type Goal = ();
    type State = CountState;
    type Shard = Patterns;
    type Brief = ();
    type Tally = BigUint;

    fn problem(question: &Question) -> Problem {
        super::problem(question)
    }

    fn describe(question: &Question, asked: Board) -> Description {
        super::describe("frontier", question, asked)
    }

    fn begin(question: &Question, _: &[(Question, CountState)]) -> Result<CountState, Refusal> {
        Counter::admit(question)?;
        // Each range repeats the top of the tree of patterns, so only a wide board repays many.
        Ok(CountState::new(match question.board().canonical().rows() {
            _ if !question.colours_allow() => 0,
            ..=5 => 0,
            6 => 2,
            7 => 5,
            8 => 8,
            _ => 12,
        }))
    }

    fn plan(_: &Question, line: &mut CountState, context: &Context<()>) -> Vec<Patterns> {
        line.plan(context)
            .map(|positions| Patterns {
                positions,
                needs: 0,
            })
            .collect()
    }

    fn brief(_: &Question, _: &CountState, _: &Patterns, _: &Context<()>, _: &dyn StoredCovers) {}

    fn run(
        question: &Question,
        shard: &Patterns,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let memory = super::memory(slice);
        let waiting = |tours, positions| {
            let needs = super::more_memory(slice.memory);
            Some(Outcome::new(tours, vec![Patterns { positions, needs }]))
        };
        let mut halt = Halt::Memory;
        let memo = slice.memos.get("trunks", |budget| {
            let counter = Counter::new(question).expect("the search has begun");
            let trunks = counter
                .trunks(memory, budget)
                .inspect_err(|&why| halt = why)
                .ok()?;
            Some((counter, trunks))
        });
        // Trunks that a larger slice swept must not change what this one reports.
        let Some((counter, trunks)) = memo
            .as_deref()
            .filter(|(_, trunks)| trunks.peak_bytes() <= memory)
        else {
            return waiting(BigUint::ZERO, shard.positions.clone())
                .filter(|_| halt == Halt::Memory);
        };
        let counted = counter.count(trunks, shard.positions.clone(), memory, &slice.budget);
        match counted.halt {
            Some(Halt::Aborted) if counted.rest == shard.positions => None,
            Some(Halt::Memory) => waiting(counted.tours, counted.rest),
            _ => {
                let parts = split(counted.rest, slice.pieces);
                let remainder = parts.map(|positions| Patterns {
                    positions,
                    needs: shard.needs,
                });
                Some(Outcome::new(counted.tours, remainder.collect()))
            }
        }
    }

    fn absorb(_: &Question, line: &mut CountState, report: Report<Self>) -> Result<(), Malformed> {
        let remainder = report.remainder.iter().map(|shard| &shard.positions);
        line.absorb(&report.shard.positions, remainder, report.tally)
    }

    fn status(_: &Question, line: &CountState, _: &Context<()>) -> Status {
        line.status()
    }

    fn summary(question: &Question, line: &CountState, _: &Context<()>) -> Summary {
        Summary::from(line.answer(question)).done(Some(line.fraction()))
    }

    fn demand(question: &Question, shard: &Patterns) -> Demand {
        // A slice begins by descending to its first pattern, which takes longer on larger boards.
        let seconds = match question.board().area() {
            ..=56 => 1,
            57..=64 => 5,
            _ => 30,
        };
        Demand {
            slice_bytes: shard.needs,
            least_time: Duration::from_secs(seconds),
            ..Demand::default()
        }
    }
}
