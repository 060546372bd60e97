use std::time::Duration;

use knights_board::{Board, BoundFormula, Cover, Problem, Tour};
use knights_model::{Best, SolutionId, SolutionTotals};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Description, SearchCommand, Slice, Summary};

/// A kind of search, implemented on a unit struct.
///
/// All but [`run`](Self::run) happen in the coordinator, most inside a transaction: they are quick,
/// and pure functions of their arguments. An audit rebuilds the state by repeating the logged calls
/// of `plan` and `absorb` without the slices that it has voided. So that this undoes whatever was
/// built on them, work that depends on tallies is *planned* once [`Context::outstanding`] is 0, and
/// a brief holds only [`Context`] facts and the results of such finished phases.
///
/// Specs and goals are stored as JSON. The other types are stored with `postcard`, which has no
/// field names, so their versions are [`FORMAT`](Self::FORMAT) and [`KERNEL`](Self::KERNEL).
pub trait Kind: Sync + 'static {
    /// What the store, the workers and provenance call it, such as `cover/rubin`.
    const NAME: &'static str;
    /// The subcommand that asks for it.
    const COMMAND: SearchCommand;
    /// The version of the state and the shards. Raise it when their layout or meaning changes, and
    /// read the older ones in [`upgrade`](Self::upgrade).
    const FORMAT: u32;
    /// The version of the code. Raise it when `plan`, `run` or `absorb` would make something else of
    /// the same input. Stored searches go on, but their earlier slices can no longer be replayed.
    const KERNEL: u32;
    /// Whether it is judged by its covers alone. Only those that improve its own best or a board's
    /// are then stored, [`Context::solutions`] stays empty, and only
    /// [`replayable`](Self::replayable) slices are logged, so that redoing one begins the whole
    /// search again.
    const HEURISTIC: bool = false;

    /// The question, on the canonical board. Equal JSON means the same search.
    type Spec: Serialize + DeserializeOwned + Send + Sync;
    /// Where to stop for now, or `()`. It never prunes.
    type Goal: Serialize + DeserializeOwned + Send;
    /// The search's own memory, under 1 MiB.
    type State: Serialize + DeserializeOwned + Send;
    /// A description of work, normally under 64 KB.
    type Shard: Serialize + DeserializeOwned;
    /// What the state hands out with a shard.
    type Brief: Serialize + DeserializeOwned;
    /// What a slice tells the state. It repeats any bound from the brief that it depends on.
    type Tally: Serialize + DeserializeOwned;

    /// What its solutions must be.
    fn problem(spec: &Self::Spec) -> Problem;

    /// The spec in words, with squares named as on `asked`: its board, either way round.
    fn describe(spec: &Self::Spec, asked: Board) -> Description;

    /// The first state, given those of this kind's searches on the nearest boards, nearest first.
    /// Questions that are past a limit or have no answer are refused here.
    fn begin(
        spec: &Self::Spec,
        neighbours: &[(Self::Spec, Self::State)],
    ) -> Result<Self::State, Refusal>;

    /// More shards, which are handed out in this order, each before the next with all its
    /// remainders. Called while the status is `Searching` and fewer than [`Context::wanted`] are
    /// outstanding. It may return none, to wait for a phase to end.
    fn plan(
        spec: &Self::Spec,
        state: &mut Self::State,
        context: &Context<Self::Goal>,
    ) -> Vec<Self::Shard>;

    /// What to send with a shard that a worker has claimed.
    fn brief(
        spec: &Self::Spec,
        state: &Self::State,
        shard: &Self::Shard,
        context: &Context<Self::Goal>,
        stored: &dyn StoredCovers,
    ) -> Self::Brief;

    /// Runs one slice on a worker, making some progress even if the budget is already exhausted.
    /// `None` means that it was aborted with nothing to report. A panic is caught, and is a try.
    fn run(
        spec: &Self::Spec,
        shard: &Self::Shard,
        brief: &Self::Brief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>>;

    /// Takes in a slice, exactly once. An error refuses the report and changes nothing.
    fn absorb(
        spec: &Self::Spec,
        state: &mut Self::State,
        report: Report<Self>,
    ) -> Result<(), Malformed>;

    /// Whether to go on. Asked after every `begin`, `plan` and `absorb`, and when the goal changes.
    fn status(spec: &Self::Spec, state: &Self::State, context: &Context<Self::Goal>) -> Status;

    /// The one value behind text, JSON and the dashboard.
    fn summary(spec: &Self::Spec, state: &Self::State, context: &Context<Self::Goal>) -> Summary;

    /// Whether it may go on for ever under this goal. A command then gives it 10 s.
    fn endless(_goal: &Self::Goal) -> bool {
        false
    }

    /// Reads a state and its outstanding shards in an older `format`, with [`decode`](crate::decode),
    /// and returns those that take their place. The search keeps its id, solutions and counters.
    /// To drop unfinished work, return no shards and a state from which `plan` issues it again.
    fn upgrade(
        _spec: &Self::Spec,
        format: u32,
        _state: &[u8],
        _shards: &[Vec<u8>],
    ) -> Result<(Self::State, Vec<Self::Shard>), Malformed> {
        Err(Malformed(format!("{} has no format {format}", Self::NAME)))
    }

    /// What a shard needs of a worker.
    fn demand(_spec: &Self::Spec, _shard: &Self::Shard) -> Demand {
        Demand::default()
    }

    /// Whether an audit can run this shard's slices again. Their outcome is then a pure
    /// function of spec, shard, brief, [`Slice::memory`], [`Slice::pieces`] and the budget's limit.
    fn replayable(_shard: &Self::Shard) -> bool {
        !Self::HEURISTIC
    }

    /// Why the search has failed, if its slices have shown that it must.
    fn fault(_spec: &Self::Spec, _state: &Self::State, _best: Option<Best>) -> Option<String> {
        None
    }

    /// The size below which this search's own slices have excluded every cover of its problem.
    /// Never [`Context::lower_bound`] passed on, and never what holds only under a symmetry.
    fn proved(_spec: &Self::Spec, _state: &Self::State) -> Option<u32> {
        None
    }

    /// The lower bounds that it has proved for all sizes of a board.
    fn formulas(_spec: &Self::Spec, _state: &Self::State) -> Vec<BoundFormula> {
        Vec::new()
    }

    /// A document that lets others check the result, once there is one. It is stored when the
    /// search is done.
    fn certificate(
        _spec: &Self::Spec,
        _state: &Self::State,
        _context: &Context<Self::Goal>,
        _library: &dyn StoredCovers,
    ) -> Option<Value> {
        None
    }
}

/// Why a search cannot begin. The message names the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The question is past a limit, or its options don't fit together.
    #[error("{0}")]
    Usage(String),
    /// The answer is a definite no.
    #[error("{0}")]
    Impossible(String),
}

/// Data that no working program would have sent or stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

/// Whether a search goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// Shards are outstanding, or `plan` has more.
    Searching,
    /// The goal is met. A stricter one continues the search.
    GoalReached,
    /// The goal is proved out of reach.
    GoalImpossible,
    /// Nothing is left to search. Any shards still outstanding are no longer handed out.
    Done,
}

/// What the coordinator knows besides the state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context<Goal> {
    /// The current goal.
    pub goal: Goal,
    /// The shards that exist and have not been absorbed, running or not.
    pub outstanding: usize,
    /// How many outstanding shards would keep the workers busy. At least 2.
    pub wanted: usize,
    /// The smallest stored cover of the problem, whoever found it.
    pub best: Option<Best>,
    /// The greatest stored lower bound on the problem's covers, or 0.
    pub lower_bound: u32,
    /// The verified solutions that this search has reported.
    pub solutions: SolutionTotals,
    /// The size of the smallest cover that this search found itself. It is not logged, so `plan`
    /// must not read it.
    #[serde(skip)]
    pub own_best: Option<u32>,
}

/// The stored covers. Each is its class's representative, so on a search under a symmetry it may
/// be another image than the one reported.
pub trait StoredCovers {
    /// The cover with this number.
    fn cover(&self, id: SolutionId) -> Option<Cover>;
    /// The covers counted in [`Context::solutions`].
    fn reported(&self) -> Vec<Cover>;
}

/// What a shard needs of a worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    /// Bytes of memos, which a process holds once.
    pub memo_bytes: u64,
    /// The least [`Slice::memory`] with which it makes progress.
    pub slice_bytes: u64,
    /// The least time to give a slice, where stopping early wastes work.
    pub least_time: Duration,
}

/// The result of one slice. Encoded, it stays under 24 MiB: a slice that has found that much ends.
pub struct Outcome<K: Kind + ?Sized> {
    /// For [`Kind::absorb`].
    pub tally: K::Tally,
    /// What is left of the shard.
    pub remainder: Vec<K::Shard>,
    /// Covers to verify and store.
    pub covers: Vec<Cover>,
    /// Tours to verify and store. The store is quickest with about 50,000 at a time.
    pub tours: Vec<Tour>,
}

impl<K: Kind + ?Sized> Outcome<K> {
    /// An outcome with no solutions.
    pub const fn new(tally: K::Tally, remainder: Vec<K::Shard>) -> Self {
        Self {
            tally,
            remainder,
            covers: Vec::new(),
            tours: Vec::new(),
        }
    }
}

/// A slice, as [`Kind::absorb`] sees it.
pub struct Report<K: Kind + ?Sized> {
    /// The shard that is retired.
    pub shard: K::Shard,
    /// The outcome's tally.
    pub tally: K::Tally,
    /// The shards that take its place.
    pub remainder: Vec<K::Shard>,
    /// The units of work spent.
    pub work: u64,
    /// How many covers and tours the outcome held.
    pub solutions: usize,
}
