use knights_board::{Board, Problem, Shape};
use knights_model::Best;
use knights_tour::bound::{Certificate, Count};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Imported;
use crate::{
    Answer, Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary,
    counting::{Blocks, PieceProgress, at_least, count_piece, per_square},
    time_for_steps,
};

/// Verifies a certificate of a lower bound on closed tours. A shard recounts one of its pieces.
pub struct BoundVerification;

#[derive(Default, Serialize, Deserialize)]
pub struct RecountState {
    /// The pieces that have not been recounted, once they are planned.
    pending: Option<usize>,
    /// The estimated seconds of the steps taken.
    seconds_done: f64,
    fault: Option<String>,
}

/// One of the certificate's counts, and the steps that its recount has taken.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Recount {
    index: usize,
    steps: u32,
}

impl RecountState {
    fn is_verified(&self) -> bool {
        self.pending == Some(0) && self.fault.is_none()
    }
}

impl Recount {
    /// The estimated seconds of its steps.
    fn seconds(self, spec: &Certificate) -> f64 {
        let Count { piece, method, .. } = &spec.counts[self.index];
        method.seconds(piece) * f64::from(self.steps) / f64::from(method.steps(piece).max(1))
    }
}

fn seconds(Count { piece, method, .. }: &Count) -> f64 {
    method.seconds(piece)
}

impl Kind for BoundVerification {
    const NAME: &'static str = "import/bound";
    const COMMAND: SearchCommand = SearchCommand::Import;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = Blocks::KERNEL;

    type Spec = Certificate;
    type Goal = Imported;
    type State = RecountState;
    type Shard = Recount;
    type Brief = ();
    /// What a finished recount found.
    type Tally = Option<BigUint>;

    fn problem(spec: &Certificate) -> Problem {
        Problem::Tours {
            shape: Shape::full(spec.board.canonical()),
            closed: true,
        }
    }

    fn describe(_: &Certificate, _: Board) -> Description {
        Description::new("blocks")
    }

    fn begin(
        spec: &Certificate,
        _: &[(Certificate, RecountState)],
    ) -> Result<RecountState, Refusal> {
        spec.check_claims().map_err(Refusal::Impossible)?;
        Ok(RecountState::default())
    }

    /// The longest first, so that no worker is left with one at the end.
    fn plan(spec: &Certificate, state: &mut RecountState, _: &Context<Imported>) -> Vec<Recount> {
        if state.pending.is_some() {
            return Vec::new();
        }
        let mut order = Vec::from_iter(spec.counts.iter().map(seconds).enumerate());
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        state.pending = Some(order.len());
        let shard = |(index, _)| Recount { index, steps: 0 };
        order.into_iter().map(shard).collect()
    }

    fn brief(
        _: &Certificate,
        _: &RecountState,
        _: &Recount,
        _: &Context<Imported>,
        _: &dyn StoredCovers,
    ) {
    }

    fn run(
        spec: &Certificate,
        &Recount { index, steps }: &Recount,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let Count { piece, method, .. } = &spec.counts[index];
        Some(
            match count_piece(piece, *method, &index.to_string(), steps, slice)? {
                PieceProgress::Counted(found) => Outcome::new(Some(found), Vec::new()),
                PieceProgress::Reached(steps) => Outcome::new(None, vec![Recount { index, steps }]),
            },
        )
    }

    fn absorb(
        spec: &Certificate,
        state: &mut RecountState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let (shard, pending) = (report.shard, state.pending.unwrap_or(0));
        let claim = &spec.counts[shard.index];
        let last = claim.method.steps(&claim.piece);
        let reached = match (report.tally, &report.remainder[..]) {
            (Some(found), []) if pending > 0 => {
                state.pending = Some(pending - 1);
                state.fault = state.fault.take().or(claim.fault(shard.index + 1, &found));
                seconds(claim)
            }
            (None, [rest]) if rest.index == shard.index && rest.steps < last => rest.seconds(spec),
            _ => return Err(Malformed("a piece is either counted or returned".into())),
        };
        state.seconds_done += reached - shard.seconds(spec);
        Ok(())
    }

    fn status(_: &Certificate, state: &RecountState, _: &Context<Imported>) -> Status {
        match state.is_verified() {
            true => Status::Done,
            false => Status::Searching,
        }
    }

    fn fault(_: &Certificate, state: &RecountState, _: Option<Best>) -> Option<String> {
        let fault = state.fault.as_ref()?;
        Some(format!("the certificate is wrong: {fault}"))
    }

    fn summary(spec: &Certificate, state: &RecountState, context: &Context<Imported>) -> Summary {
        let (is_verified, board) = (state.is_verified(), spec.board);
        let headline = format!(
            "{} that {board} has at least {} closed tours",
            super::verdict(is_verified, state.fault.is_some()),
            at_least(&spec.lower_bound)
        );
        let bound = is_verified.then(|| spec.lower_bound.clone());
        let per_square = bound.as_ref().map(|bound| per_square(bound, board));
        let share = state.seconds_done / spec.counts.iter().map(seconds).sum::<f64>();
        let share = if is_verified { 1.0 } else { share.min(0.99) };
        Summary::new(headline, Answer::Bound(bound))
            .done(state.fault.is_none().then_some(share))
            .with("per_square", per_square)
            .with("file", &context.goal.file[..])
    }

    fn demand(spec: &Certificate, shard: &Recount) -> Demand {
        let Count { piece, method, .. } = &spec.counts[shard.index];
        Demand {
            memo_bytes: 0,
            slice_bytes: method.bytes(piece),
            least_time: time_for_steps(shard.seconds(spec)),
        }
    }

    fn certificate(
        spec: &Certificate,
        state: &RecountState,
        _: &Context<Imported>,
        _: &dyn StoredCovers,
    ) -> Option<Value> {
        serde_json::to_value(state.is_verified().then_some(spec)?).ok()
    }
}
