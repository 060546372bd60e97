#[cfg(test)]
mod tests;

use knights_board::{Board, Problem};
use knights_tour::{
    Halt,
    bound::{Attempt, Attempts, Certificate, Layout, Method, Piece},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::figures::at_least;
use crate::{
    Answer, Context, Demand, Description, Kind, Malformed, Outcome, Refusal, Report, SearchCommand,
    Slice, Status, StoredCovers, Summary, decode, time_for_steps,
};

/// `bound --method blocks`. It keeps the best of some attempts, and a shard is a piece of one.
pub struct Blocks;

/// The board whose closed tours are bounded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlocksSpec {
    /// The canonical board.
    pub board: Board,
}

/// The goal of going on past the usual attempts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// For as long as there are further ones.
    Endless,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlocksState {
    attempts: Vec<Attempt>,
    /// How many of those are the usual ones.
    usual: usize,
    /// For each attempt that is planned, each of its pieces.
    pieces: Vec<Vec<PieceState>>,
    /// The finished attempt with the greatest bound.
    best: Option<(usize, BigUint)>,
    /// The estimated seconds of the usual attempts, and of the steps taken in them.
    seconds: f64,
    seconds_done: f64,
}

/// Its count, once there is one.
type PieceState = Option<(Method, BigUint)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Uncounted {
    attempt: usize,
    index: usize,
    piece: Piece,
    method: Method,
    /// How far its count has come.
    steps: u32,
    /// Whether it waits for the memory that its method needs, instead of making do with a beam.
    waits: bool,
}

impl Uncounted {
    fn fraction(&self) -> f64 {
        f64::from(self.steps) / f64::from(self.method.steps(&self.piece).max(1))
    }
}

impl BlocksState {
    fn add(&mut self, Attempts { usual, further }: Attempts) {
        let seconds = |Attempt { layout, method }: &Attempt| -> f64 {
            layout
                .chain()
                .pieces()
                .iter()
                .map(|piece| method.seconds(piece))
                .sum()
        };
        self.seconds += usual.iter().map(seconds).sum::<f64>();
        self.attempts.extend(usual);
        self.usual = self.attempts.len();
        self.attempts.extend(further);
    }

    /// How many attempts the goal takes.
    fn wanted(&self, goal: Option<Effort>) -> usize {
        goal.map_or(self.usual, |Effort::Endless| self.attempts.len())
    }

    fn is_finished(&self, attempt: usize) -> bool {
        self.pieces
            .get(attempt)
            .is_some_and(|pieces| !pieces.contains(&None))
    }

    fn certificate(&self, board: Board, attempt: usize) -> Certificate {
        let counts = self.pieces[attempt].iter().flatten().cloned();
        Certificate::with_methods(board, self.attempts[attempt].layout.chain(), counts)
    }

    /// Takes an attempt's bound, if it is finished and the best.
    fn weigh(&mut self, board: Board, attempt: usize) {
        if self.is_finished(attempt) {
            let bound = self.certificate(board, attempt).lower_bound;
            if bound > *self.best.as_ref().map_or(&BigUint::ZERO, |best| &best.1) {
                self.best = Some((attempt, bound));
            }
        }
    }

    /// An attempt's pieces, the longest first, so that no worker is left with one at the end.
    fn shards(&self, attempt: usize) -> Vec<Uncounted> {
        let Attempt { ref layout, method } = self.attempts[attempt];
        let waits = attempt >= self.usual;
        let shard = |(index, piece)| Uncounted {
            attempt,
            index,
            piece,
            method,
            steps: 0,
            waits,
        };
        let mut shards = Vec::from_iter(layout.chain().pieces().into_iter().enumerate().map(shard));
        shards.sort_by(|a, b| {
            method
                .seconds(&b.piece)
                .total_cmp(&method.seconds(&a.piece))
        });
        shards
    }
}

impl Kind for Blocks {
    const NAME: &'static str = "bound/blocks";
    const COMMAND: SearchCommand = SearchCommand::Bound;
    const FORMAT: u32 = 2;
    const KERNEL: u32 = 2;

    type Spec = BlocksSpec;
    type Goal = Option<Effort>;
    type State = BlocksState;
    type Shard = Uncounted;
    type Brief = ();
    type Tally = PieceState;

    fn problem(spec: &BlocksSpec) -> Problem {
        super::problem(&super::closed(spec.board))
    }

    fn describe(_: &BlocksSpec, _: Board) -> Description {
        Description::new("blocks")
    }

    fn endless(goal: &Self::Goal) -> bool {
        goal.is_some()
    }

    fn begin(spec: &BlocksSpec, _: &[(BlocksSpec, BlocksState)]) -> Result<BlocksState, Refusal> {
        super::require_tours(&super::closed(spec.board))?;
        let mut state = BlocksState::default();
        state.add(Attempts::new(spec.board)?);
        Ok(state)
    }

    fn plan(
        _: &BlocksSpec,
        state: &mut BlocksState,
        context: &Context<Self::Goal>,
    ) -> Vec<Uncounted> {
        let mut shards = Vec::new();
        while state.pieces.len() < state.wanted(context.goal)
            && context.outstanding + shards.len() < context.wanted
        {
            let pieces = state.shards(state.pieces.len());
            state.pieces.push(vec![None; pieces.len()]);
            shards.extend(pieces);
        }
        shards
    }

    fn brief(
        _: &BlocksSpec,
        _: &BlocksState,
        _: &Uncounted,
        _: &Context<Self::Goal>,
        _: &dyn StoredCovers,
    ) {
    }

    fn run(_: &BlocksSpec, shard: &Uncounted, (): &(), slice: &mut Slice) -> Option<Outcome<Self>> {
        let piece = &shard.piece;
        let method = shard.method.within(piece, slice.memory);
        let first = if method == shard.method {
            shard.steps
        } else {
            0
        };
        let label = format!("{}-{}", shard.attempt, shard.index);
        Some(match count_piece(piece, method, &label, first, slice)? {
            PieceProgress::Counted(count) => Outcome::new(Some((method, count)), Vec::new()),
            PieceProgress::Reached(steps) => Outcome::new(
                None,
                vec![Uncounted {
                    method,
                    steps,
                    ..shard.clone()
                }],
            ),
        })
    }

    fn absorb(
        spec: &BlocksSpec,
        state: &mut BlocksState,
        Report {
            shard,
            tally,
            remainder,
            ..
        }: Report<Self>,
    ) -> Result<(), Malformed> {
        let identity = |it: &Uncounted| (it.attempt, it.index, it.piece.clone());
        let (method, rest) = match (&tally, &remainder[..]) {
            (Some((method, _)), []) => (*method, None),
            (None, [rest]) if identity(rest) == identity(&shard) => (rest.method, Some(rest)),
            _ => return Err(Malformed("a piece is either counted or returned".into())),
        };
        if !method.admits(&shard.piece) {
            return Err(Malformed("the method cannot count the piece".into()));
        }
        if shard.attempt < state.usual {
            let seconds = state.attempts[shard.attempt].method.seconds(&shard.piece);
            state.seconds_done +=
                seconds * (rest.map_or(1.0, Uncounted::fraction) - shard.fraction());
        }
        state.pieces[shard.attempt][shard.index] = tally;
        state.weigh(spec.board, shard.attempt);
        Ok(())
    }

    fn status(_: &BlocksSpec, state: &BlocksState, context: &Context<Self::Goal>) -> Status {
        match (0..state.wanted(context.goal)).all(|attempt| state.is_finished(attempt)) {
            true => Status::Done,
            false => Status::Searching,
        }
    }

    fn summary(spec: &BlocksSpec, state: &BlocksState, context: &Context<Self::Goal>) -> Summary {
        let bound = state.best.clone().map(|(_, bound)| bound);
        let per_square = bound.as_ref().map(|bound| per_square(bound, spec.board));
        let is_done = Self::status(spec, state, context) == Status::Done;
        let headline = match bound.as_ref().zip(per_square) {
            None if is_done => "no bound in this little memory; try --fresh with more".into(),
            None => {
                "no bound yet, since the first comes only when all of its blocks are counted".into()
            }
            Some((bound, per_square)) => format!(
                "proved lower bound: {} closed tours, or {per_square:.3} per square",
                at_least(bound)
            ),
        };
        let fraction = match is_done {
            true => Some(1.0),
            false => context
                .goal
                .is_none()
                .then(|| (state.seconds_done / state.seconds).clamp(0.0, 1.0)),
        };
        Summary::new(headline, Answer::Bound(bound))
            .done(fraction)
            .with("per_square", per_square)
    }

    /// Format 1 had one attempt. If that is finished, so is the search.
    fn upgrade(
        spec: &BlocksSpec,
        _: u32,
        state: &[u8],
        _: &[Vec<u8>],
    ) -> Result<(BlocksState, Vec<Uncounted>), Malformed> {
        let (layout, counts): ((_, _, _, _), Vec<Option<BigUint>>) = decode(state)?;
        let (layout, method) = (Layout::from(layout), Method::default());
        let mut state = BlocksState::default();
        state.add(Attempts {
            usual: vec![Attempt { layout, method }],
            further: Vec::new(),
        });
        let (mut shards, mut counts) = (state.shards(0), counts.into_iter());
        let counted = |_| Some((method, counts.next()??));
        state.pieces.push((0..shards.len()).map(counted).collect());
        shards.retain(|shard| state.pieces[0][shard.index].is_none());
        state.weigh(spec.board, 0);
        state.seconds_done = state.seconds
            - shards
                .iter()
                .map(|it| method.seconds(&it.piece))
                .sum::<f64>();
        if !shards.is_empty() {
            state.add(Attempts::new(spec.board).map_err(|it| Malformed(it.to_string()))?);
        }
        Ok((state, shards))
    }

    fn demand(_: &BlocksSpec, shard: &Uncounted) -> Demand {
        Demand {
            slice_bytes: if shard.waits {
                shard.method.bytes(&shard.piece)
            } else {
                0
            },
            least_time: time_for_steps(shard.method.seconds(&shard.piece) * shard.fraction()),
            ..Demand::default()
        }
    }

    fn certificate(
        spec: &BlocksSpec,
        state: &BlocksState,
        _: &Context<Self::Goal>,
        _: &dyn StoredCovers,
    ) -> Option<Value> {
        serde_json::to_value(state.certificate(spec.board, state.best.as_ref()?.0)).ok()
    }
}

/// Where a slice leaves the count of a piece.
pub(crate) enum PieceProgress {
    Counted(BigUint),
    /// It has taken this many steps.
    Reached(u32),
}

/// Goes on with a count after its `first` steps, unless the slice is aborted. No other count of the
/// search may have its `label`.
pub(crate) fn count_piece(
    piece: &Piece,
    method: Method,
    label: &str,
    first: u32,
    slice: &Slice,
) -> Option<PieceProgress> {
    // Another database's search may have other pieces under the same label.
    let content = postcard::to_stdvec(&(piece, method)).expect("they are plain data");
    let content = String::from_iter(content.iter().map(|byte| format!("{byte:02x}")));
    let (name, last) = (format!("{label}-{content}"), method.steps(piece));
    let mut count = method.start(piece, slice.memos.cache(), &name, super::memory(slice));
    // A unit is a microsecond of the estimate.
    let units = (1e6 * method.seconds(piece)) as u64 / u64::from(last.max(1));
    let steps = match slice.take_steps(&mut *count, first..last, units) {
        Err(Halt::Aborted) => return None,
        steps => steps.expect("a method fits in its bytes"),
    };
    Some(match steps == last {
        true => PieceProgress::Counted(count.finish()),
        false => PieceProgress::Reached(steps),
    })
}

/// The root of the bound for each square, rounded down to thousandths. It is only for display.
pub(crate) fn per_square(bound: &BigUint, board: Board) -> f64 {
    let dropped = bound.bits().saturating_sub(32);
    let head = u32::try_from(bound >> dropped).expect("32 bits are left");
    let bits = f64::from(head).log2() + dropped as f64;
    ((bits / board.area() as f64).exp2() * 1000.0).floor() / 1000.0
}
