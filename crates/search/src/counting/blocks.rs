use knights_board::{Board, Problem};
use knights_tour::{
    Halt,
    bound::{Certificate, Layout, Piece},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::figures::at_least;
use crate::{
    Answer, Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary,
};

/// `bound --method blocks`. A shard is one piece to count.
pub struct Blocks;

/// The board whose closed tours are bounded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlocksSpec {
    /// The canonical board.
    pub board: Board,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlocksState {
    layout: Layout,
    /// For each of the chain's pieces, once they are planned.
    counts: Vec<Option<BigUint>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Uncounted {
    index: usize,
    piece: Piece,
    /// More than the memory in which it last failed to fit, or 0.
    needs: u64,
}

impl BlocksState {
    fn is_done(&self) -> bool {
        !self.counts.is_empty() && !self.counts.contains(&None)
    }

    fn certificate(&self, board: Board) -> Option<Certificate> {
        let counts = self.counts.iter().flatten().cloned();
        self.is_done()
            .then(|| Certificate::new(board, self.layout.chain(), counts))
    }
}

impl Kind for Blocks {
    const NAME: &'static str = "bound/blocks";
    const COMMAND: SearchCommand = SearchCommand::Bound;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = 1;

    type Spec = BlocksSpec;
    type Goal = ();
    type State = BlocksState;
    type Shard = Uncounted;
    type Brief = ();
    /// Absent if the piece did not fit.
    type Tally = Option<BigUint>;

    fn problem(spec: &BlocksSpec) -> Problem {
        super::problem(&super::closed(spec.board))
    }

    fn describe(_: &BlocksSpec, _: Board) -> Description {
        Description::new("blocks")
    }

    fn begin(spec: &BlocksSpec, _: &[(BlocksSpec, BlocksState)]) -> Result<BlocksState, Refusal> {
        super::require_tours(&super::closed(spec.board))?;
        Ok(BlocksState {
            layout: Layout::new(spec.board)?,
            counts: Vec::new(),
        })
    }

    fn plan(_: &BlocksSpec, state: &mut BlocksState, _: &Context<()>) -> Vec<Uncounted> {
        if !state.counts.is_empty() {
            return Vec::new();
        }
        let pieces = state.layout.chain().pieces().into_iter().enumerate();
        let mut shards: Vec<_> = pieces
            .map(|(index, piece)| Uncounted {
                index,
                piece,
                needs: 0,
            })
            .collect();
        // The longest go first, so that no worker is left with one at the end.
        shards.sort_by_key(|shard| std::cmp::Reverse(shard.piece.cost()));
        state.counts = vec![None; shards.len()];
        shards
    }

    fn brief(
        _: &BlocksSpec,
        _: &BlocksState,
        _: &Uncounted,
        _: &Context<()>,
        _: &dyn StoredCovers,
    ) {
    }

    fn run(_: &BlocksSpec, shard: &Uncounted, (): &(), slice: &mut Slice) -> Option<Outcome<Self>> {
        let memory = super::memory(slice);
        match shard.piece.count(memory, &slice.budget) {
            Ok(count) => Some(Outcome::new(Some(count), Vec::new())),
            Err(Halt::Aborted) => None,
            Err(Halt::Memory) => {
                let needs = super::more_memory(slice.memory);
                Some(Outcome::new(
                    None,
                    vec![Uncounted {
                        needs,
                        ..shard.clone()
                    }],
                ))
            }
        }
    }

    fn absorb(
        _: &BlocksSpec,
        state: &mut BlocksState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let Report {
            shard,
            tally,
            remainder,
            ..
        } = report;
        let returned = matches!(&remainder[..], [rest] if (rest.index, &rest.piece) == (shard.index, &shard.piece));
        let whole = if tally.is_some() {
            remainder.is_empty()
        } else {
            returned
        };
        let count = state.counts.get_mut(shard.index).filter(|_| whole);
        *count.ok_or_else(|| Malformed("a piece is either counted or returned".into()))? = tally;
        Ok(())
    }

    fn status(_: &BlocksSpec, state: &BlocksState, _: &Context<()>) -> Status {
        if state.is_done() {
            Status::Done
        } else {
            Status::Searching
        }
    }

    fn summary(spec: &BlocksSpec, state: &BlocksState, _: &Context<()>) -> Summary {
        let (counted, pieces) = (state.counts.iter().flatten().count(), state.counts.len());
        let bound = state
            .certificate(spec.board)
            .map(|certificate| certificate.lower_bound);
        let per_square = bound.as_ref().map(|bound| per_square(bound, spec.board));
        let headline = match bound.as_ref().zip(per_square) {
            None => format!(
                "no bound yet: {counted} of {pieces} pieces counted (a piece starts again if it is stopped)"
            ),
            Some((bound, per_square)) => format!(
                "proved lower bound: {} closed tours, or {per_square:.3} per square",
                at_least(bound)
            ),
        };
        let fraction = Some(counted as f64 / pieces.max(1) as f64);
        Summary::new(headline, Answer::Bound(bound))
            .done(fraction)
            .with("per_square", per_square)
    }

    fn demand(_: &BlocksSpec, shard: &Uncounted) -> Demand {
        Demand {
            slice_bytes: shard.needs,
            ..Demand::default()
        }
    }

    fn certificate(
        spec: &BlocksSpec,
        state: &BlocksState,
        _: &Context<()>,
        _: &dyn StoredCovers,
    ) -> Option<Value> {
        serde_json::to_value(state.certificate(spec.board)?).ok()
    }
}

/// The root of the bound for each square, rounded down to thousandths. It is only for display.
fn per_square(bound: &BigUint, board: Board) -> f64 {
    let dropped = bound.bits().saturating_sub(32);
    let head = u32::try_from(bound >> dropped).expect("32 bits are left");
    let bits = f64::from(head).log2() + dropped as f64;
    ((bits / board.area() as f64).exp2() * 1000.0).floor() / 1000.0
}
