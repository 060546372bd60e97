//! A kind of search whose second phase is built on its first, and whose answer is easy to know.

use std::ops::Range;

use knights_board::{Board, CoverProblem, Problem};
use knights_search::{
    Answer, Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary,
};
use serde::{Deserialize, Serialize};

/// Sums the numbers below a limit, and then each of them times that sum.
pub struct Sums<const FORMAT: u32 = 1, const KERNEL: u32 = 1>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spec {
    pub below: u64,
    pub panics_at: Option<u64>,
    pub needs: u64,
    pub cannot_brief: bool,
}

impl Spec {
    pub fn below(below: u64) -> Self {
        Self {
            below,
            ..Self::default()
        }
    }

    pub fn answer(&self) -> u64 {
        (0..self.below).sum::<u64>().pow(2)
    }
}

#[derive(Serialize, Deserialize)]
pub struct State {
    /// The first phase's sum, once it is complete.
    factor: Option<u64>,
    planned: u64,
    sum: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Terms {
    numbers: Range<u64>,
    factor: u64,
}

impl<const FORMAT: u32, const KERNEL: u32> Kind for Sums<FORMAT, KERNEL> {
    const NAME: &'static str = "test/sums";
    const COMMAND: SearchCommand = SearchCommand::Count;
    const FORMAT: u32 = FORMAT;
    const KERNEL: u32 = KERNEL;

    type Spec = Spec;
    type Goal = ();
    type State = State;
    type Shard = Terms;
    type Brief = ();
    type Tally = u64;

    fn problem(_: &Spec) -> Problem {
        Problem::Covers(CoverProblem::plain(Board::new(4, 4)))
    }

    fn describe(_: &Spec, _: Board) -> Description {
        Description::new("sums")
    }

    fn begin(_: &Spec, _: &[(Spec, State)]) -> Result<State, Refusal> {
        Ok(State {
            factor: None,
            planned: 0,
            sum: 0,
        })
    }

    fn plan(spec: &Spec, state: &mut State, context: &Context<()>) -> Vec<Terms> {
        if state.planned == spec.below && context.outstanding == 0 {
            *state = State {
                factor: Some(state.sum),
                planned: 0,
                sum: 0,
            };
        }
        let next = |_| {
            let numbers = state.planned..spec.below.min(state.planned + 10);
            state.planned = numbers.end;
            (!numbers.is_empty()).then(|| Terms {
                numbers,
                factor: state.factor.unwrap_or(1),
            })
        };
        (context.outstanding..context.wanted)
            .filter_map(next)
            .collect()
    }

    fn brief(spec: &Spec, _: &State, _: &Terms, _: &Context<()>, _: &dyn StoredCovers) {
        assert!(!spec.cannot_brief);
    }

    fn run(
        spec: &Spec,
        &Terms {
            ref numbers,
            factor,
        }: &Terms,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let (mut rest, mut sum) = (numbers.clone(), 0);
        for number in rest.by_ref() {
            assert_ne!(Some(number), spec.panics_at, "an unlucky number");
            sum += number * factor;
            slice.budget.spend(KERNEL.into());
            if slice.budget.exhausted() {
                break;
            }
        }
        let middle = if slice.pieces > 1 {
            rest.start.midpoint(rest.end)
        } else {
            rest.end
        };
        let halves = [rest.start..middle, middle..rest.end]
            .into_iter()
            .filter(|half| !half.is_empty());
        Some(Outcome::new(
            sum,
            halves.map(|numbers| Terms { numbers, factor }).collect(),
        ))
    }

    fn absorb(_: &Spec, state: &mut State, report: Report<Self>) -> Result<(), Malformed> {
        state.sum += report.tally;
        Ok(())
    }

    fn status(spec: &Spec, state: &State, context: &Context<()>) -> Status {
        if state.factor.is_some() && state.planned == spec.below && context.outstanding == 0 {
            Status::Done
        } else {
            Status::Searching
        }
    }

    fn summary(spec: &Spec, state: &State, context: &Context<()>) -> Summary {
        Summary::new("sums", Answer::Bound(None)).with(
            "count",
            (Self::status(spec, state, context) == Status::Done).then_some(state.sum),
        )
    }

    /// Keeps a finished phase, and starts an unfinished one again.
    fn upgrade(
        spec: &Spec,
        _: u32,
        state: &[u8],
        shards: &[Vec<u8>],
    ) -> Result<(State, Vec<Terms>), Malformed> {
        let mut state: State = knights_search::decode(state)?;
        if state.planned < spec.below || !shards.is_empty() {
            (state.planned, state.sum) = (0, 0);
        }
        Ok((state, Vec::new()))
    }

    fn demand(spec: &Spec, _: &Terms) -> Demand {
        Demand {
            slice_bytes: spec.needs,
            ..Demand::default()
        }
    }
}
