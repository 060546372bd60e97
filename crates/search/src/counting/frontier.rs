use knights_board::{Board, Problem};
use knights_tour::{Question, count::Counter};
use num_bigint::BigUint;

use super::{patterns::Patterns, ranges::CountState};
use crate::{
    Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand, Slice,
    Status, StoredCovers, Summary, decode,
};

/// `count --method frontier`. A shard is a range of degree patterns on the board's middle rows.
pub struct Frontier;

impl Frontier {
    /// The count, with nothing done.
    pub(super) fn line(question: &Question) -> CountState {
        // Each range repeats the top of the tree of patterns, so only a wide board repays many.
        let bits = match question.board().canonical().rows() {
            _ if !question.colours_allow() => 0,
            ..=5 => 0,
            6 => 2,
            7 => 5,
            8 => 8,
            _ => 12,
        };
        // Holes can leave so little to count that storing the ranges would take longer.
        CountState::new(match question.shape().holes().is_empty() {
            true => bits,
            false => bits.min((1.0 + 30.0 * Counter::seconds(question)).log2() as u32),
        })
    }
}

impl Kind for Frontier {
    const NAME: &'static str = "count/frontier";
    const COMMAND: SearchCommand = SearchCommand::Count;
    const FORMAT: u32 = 2;
    const KERNEL: u32 = 4;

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
        Ok(Self::line(question))
    }

    fn plan(_: &Question, line: &mut CountState, context: &Context<()>) -> Vec<Patterns> {
        line.plan(context).map(Patterns::new).collect()
    }

    fn brief(_: &Question, _: &CountState, _: &Patterns, _: &Context<()>, _: &dyn StoredCovers) {}

    fn run(
        question: &Question,
        shard: &Patterns,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let plan = || Counter::planned(question, shard.mirror).expect("the search has begun");
        let (tours, remainder) = shard.count(&format!("trunks {}", shard.mirror), plan, slice)?;
        Some(Outcome::new(tours, remainder))
    }

    fn absorb(_: &Question, line: &mut CountState, report: Report<Self>) -> Result<(), Malformed> {
        let remainder = report.remainder.iter().map(|shard| &shard.range.positions);
        line.absorb(&report.shard.range.positions, remainder, report.tally)
    }

    fn status(_: &Question, line: &CountState, _: &Context<()>) -> Status {
        line.status()
    }

    fn summary(question: &Question, line: &CountState, _: &Context<()>) -> Summary {
        Summary::from(line.answer(question)).done(Some(line.fraction()))
    }

    fn upgrade(
        _: &Question,
        _: u32,
        state: &[u8],
        shards: &[Vec<u8>],
    ) -> Result<(CountState, Vec<Patterns>), Malformed> {
        let mut line = decode(state)?;
        let shards = shards.iter().map(|shard| decode(shard));
        let shards = Patterns::upgrade(&mut line, shards.collect::<Result<_, _>>()?);
        Ok((line, shards))
    }

    fn demand(question: &Question, shard: &Patterns) -> Demand {
        // A slice begins by descending to its first pattern, which takes longer on larger boards.
        // Free ends cost about as much as a further row and a half.
        let ends = if question.is_closed() { 0 } else { 12 };
        let seconds = match question.board().area() + ends {
            ..=56 => 1,
            57..=64 => 5,
            65..=89 => 60,
            _ => 300,
        };
        shard.demand(seconds)
    }
}
