use knights_board::{Board, Problem, Shape};
use knights_tour::{
    Halt,
    count::{Residues, StripQuestion, Terms, TransferMatrix},
};
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Context, CountAnswer, Demand, Description, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary,
};

/// `count --method transfer`. A shard is a group of primes, and gives every length's residues.
pub struct Transfer;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TransferState {
    planned: u32,
    absorbed: u32,
    terms: Terms,
}

impl Kind for Transfer {
    const NAME: &'static str = "count/transfer";
    const COMMAND: SearchCommand = SearchCommand::Count;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;

    type Spec = StripQuestion;
    type Goal = ();
    type State = TransferState;
    type Shard = u32;
    type Brief = ();
    type Tally = Vec<Residues>;

    /// The longest board stands for them all. A strip past the limits is refused when it begins.
    fn problem(strip: &StripQuestion) -> Problem {
        let longest = Board::checked(strip.width, *strip.lengths.end());
        let shape = Shape::full(longest.unwrap_or(Board::new(1, 1)).canonical());
        let closed = strip.closed;
        Problem::Tours { shape, closed }
    }

    fn describe(strip: &StripQuestion, _: Board) -> Description {
        let (first, last) = strip.lengths.clone().into_inner();
        Description::new("transfer")
            .with((!strip.closed).then_some("open"))
            .with((first < last).then(|| format!("lengths={first}..{last}")))
    }

    fn begin(
        strip: &StripQuestion,
        _: &[(StripQuestion, TransferState)],
    ) -> Result<TransferState, Refusal> {
        Ok(TransferState {
            planned: 0,
            absorbed: 0,
            terms: Terms::new(strip)?,
        })
    }

    fn plan(strip: &StripQuestion, state: &mut TransferState, context: &Context<()>) -> Vec<u32> {
        let wanted = context.wanted.saturating_sub(context.outstanding);
        let groups: Vec<_> = (state.planned..strip.groups()).take(wanted).collect();
        state.planned += groups.len() as u32;
        groups
    }

    fn brief(_: &StripQuestion, _: &TransferState, _: &u32, _: &Context<()>, _: &dyn StoredCovers) {
    }

    fn run(
        strip: &StripQuestion,
        &group: &u32,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let matrix = slice.memos.get("matrix", |budget| {
            let matrix = TransferMatrix::new(strip, budget);
            assert!(
                !matches!(matrix, Err(Halt::Memory)),
                "there are too many states to number"
            );
            matrix.ok()
        })?;
        let residues = matrix.residues(group, &slice.budget).ok()?;
        Some(Outcome::new(residues, Vec::new()))
    }

    fn absorb(
        strip: &StripQuestion,
        state: &mut TransferState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        if !report.remainder.is_empty() {
            return Err(Malformed("a group of primes leaves no remainder".into()));
        }
        let added = state.terms.add(strip, report.shard, &report.tally);
        added.map_err(|refusal| Malformed(refusal.to_string()))?;
        state.absorbed += 1;
        Ok(())
    }

    fn status(strip: &StripQuestion, state: &TransferState, _: &Context<()>) -> Status {
        match state.absorbed == strip.groups() {
            true => Status::Done,
            false => Status::Searching,
        }
    }

    fn summary(strip: &StripQuestion, state: &TransferState, _: &Context<()>) -> Summary {
        let answer = |(length, count): (_, Option<&_>)| {
            CountAnswer::new(strip.question(length).canonical(), count.cloned())
        };
        let counts = strip.lengths.clone().zip(state.terms.counts(strip));
        let mut answers: Vec<_> = counts.map(answer).collect();
        let counted = answers.iter().filter(|it| it.count.is_some()).count();
        let (width, first) = (strip.width, strip.lengths.start());
        let (last, tours) = (
            first + counted as u32 - 1,
            if strip.closed { "closed" } else { "open" },
        );
        let headline = match counted {
            0 => "not yet counted".into(),
            _ => format!("exact counts: {tours} tours from {width}x{first} to {width}x{last}"),
        };
        let summary = match answers.len() {
            1 => answers.remove(0).into(),
            _ => Summary::new(headline, Answer::Counts(answers)),
        };
        summary.done(Some(f64::from(state.absorbed) / f64::from(strip.groups())))
    }

    fn demand(strip: &StripQuestion, _: &u32) -> Demand {
        Demand {
            memo_bytes: strip.size().peak_bytes,
            slice_bytes: strip.size().vector_bytes,
            ..Demand::default()
        }
    }
}
