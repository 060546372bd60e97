//! Starting, continuing and stopping searches.

use knights_catalogue::SearchView;
use knights_model::{Millis, RunState, SearchId};
use knights_proto::{SubmitRequest, steer_request::Action};
use knights_search::{AnyKind, Submission};
use knights_store::SearchRow;

use crate::{
    audit::log::LogEntry,
    error::{Result, usage},
    schedule::{shares::Shares, time_limit},
    search::{loaded::LoadedSearch, view},
    transaction::Transaction,
};

/// How long a command counts as watching after it was last heard of.
const WATCHER_LEASE: Millis = 4000;

/// The first state of the search that a request would begin. It can take a while to work out, so
/// that is done before the write.
pub fn first_state(tx: Transaction, request: &SubmitRequest) -> Result<Option<Vec<u8>>> {
    if request.resume.is_some() {
        return Ok(None);
    }
    let (kind, Submission { spec, .. }, earlier) = find(tx, request)?;
    earlier
        .is_none()
        .then(|| begin(tx, kind, &spec))
        .transpose()
}

/// A search that a request has started or continued.
pub struct Submitted {
    pub view: SearchView,
    pub created: bool,
    /// Whether it was running towards another goal.
    pub replaced_goal: bool,
}

/// Starts or continues a search.
pub fn submit(
    tx: Transaction,
    request: &SubmitRequest,
    first: Option<Vec<u8>>,
) -> Result<Submitted> {
    let (row, goal, created) = match request.resume {
        Some(id) => {
            let row = retry(tx, id)?;
            let goal = Some(&request.goal).filter(|goal| !goal.is_empty());
            (row.clone(), goal.unwrap_or(&row.goal).clone(), false)
        }
        None => match find(tx, request)? {
            (_, asked, Some(row)) => (row, asked.goal, false),
            (kind, Submission { spec, goal, .. }, None) => {
                let state = first.map_or_else(|| begin(tx, kind, &spec), Ok)?;
                (create(tx, kind, &spec, state)?, goal, true)
            }
        },
    };
    let mut loaded = LoadedSearch::load(tx, row)?;
    let replaced_goal = take_up(&mut loaded, request, &goal)?;
    loaded.settle()?;
    // A command's own workers have yet to join, so its share is left for the first look.
    let view = view::of(&loaded, Some(&goal), false, &Shares::new())?;
    Ok(Submitted {
        view,
        created,
        replaced_goal,
    })
}

fn retry(tx: Transaction, id: SearchId) -> Result<SearchRow> {
    let mut row = tx.row(id)?;
    match row.stage {
        RunState::Cancelled => {
            return Err(usage(format!(
                "search {id} is cancelled; its command starts a new one"
            )));
        }
        RunState::Failed => (row.stage, row.failure) = (RunState::Paused, None),
        _ => {}
    }
    tx.db.clear_tries(id)?;
    tx.db.save_search(&row)?;
    Ok(row)
}

/// What a request asks, and the search that it continues.
fn find(
    tx: Transaction,
    request: &SubmitRequest,
) -> Result<(&'static dyn AnyKind, Submission, Option<SearchRow>)> {
    let (name, versions) = (&request.kind, request.versions);
    let is_same = |kind: &&dyn AnyKind| kind.versions().packed() == versions;
    let kind = tx.kind(name).filter(is_same).ok_or_else(|| {
        usage(format!("the coordinator has another {name} kernel; run the same release of knights on both sides"))
    })?;
    let asked = kind.canonical(&request.spec, &request.goal)?;
    let latest = tx.db.latest_search(name, &asked.spec)?;
    let earlier = latest.filter(|row| !request.fresh && row.stage != RunState::Cancelled);
    Ok((kind, asked, earlier))
}

fn begin(tx: Transaction, kind: &dyn AnyKind, spec: &str) -> Result<Vec<u8>> {
    let (board, format) = (kind.problem(spec)?.board(), kind.versions().format);
    Ok(kind.begin(spec, &tx.db.neighbours(kind.name(), format, board)?)?)
}

fn create(tx: Transaction, kind: &dyn AnyKind, spec: &str, state: Vec<u8>) -> Result<SearchRow> {
    let (db, board) = (tx.db, kind.problem(spec)?.board());
    let id = db.create_search(kind.name(), kind.versions(), spec, board, &state, tx.now)?;
    db.log(id, None, &LogEntry::Begin { state }.encode())?;
    tx.row(id)
}

/// Opens a search for a command. One that only joins a running search leaves its goal alone, so
/// that looking never stops it. Returns whether a running search lost its goal to this one.
fn take_up(loaded: &mut LoadedSearch, request: &SubmitRequest, goal: &str) -> Result<bool> {
    let Transaction { db, now, .. } = loaded.tx;
    let row = &mut loaded.row;
    let running = row.stage == RunState::Open
        && (row.detached || db.watched_without(row.id, request.watcher, now)?.is_some());
    let replaced_goal = running && request.watcher.is_none() && row.goal != goal;
    if !running || request.watcher.is_none() {
        row.goal = goal.into();
        row.detached = request.watcher.is_none();
        (row.deadline, row.charged_at) = (None, now);
        let millis = request.millis.filter(|_| row.detached);
        row.millis_left = millis.map(|millis| millis.try_into().unwrap_or(Millis::MAX));
    }
    if let Some(watcher) = request.watcher {
        watch(loaded.tx, row, watcher)?;
    }
    if request.asked.parse() == Ok(row.asked.transposed()) {
        row.asked = row.asked.transposed();
    }
    row.priority = request.priority.unwrap_or(row.priority).max(1);
    if matches!(row.stage, RunState::Paused | RunState::Done) {
        loaded.open()?;
    }
    Ok(replaced_goal)
}

/// Renews a command's place on a search.
pub fn renew(tx: Transaction, id: SearchId, watcher: i64) -> Result<()> {
    let mut row = tx.row(id)?;
    watch(tx, &mut row, watcher)?;
    Ok(tx.db.save_search(&row)?)
}

fn watch(tx: Transaction, row: &mut SearchRow, watcher: i64) -> Result<()> {
    if !row.detached {
        row.deadline = None;
    }
    Ok(tx.db.watch(row.id, watcher, tx.now + WATCHER_LEASE)?)
}

/// Pauses a search that this command was the last to want. Any others may have been killed, so it
/// also pauses once they lapse, unless one is heard of again.
fn leave(tx: Transaction, row: SearchRow, watcher: i64) -> Result<()> {
    match tx.db.watched_without(row.id, Some(watcher), tx.now)? {
        _ if row.stage != RunState::Open || row.detached => Ok(()),
        None => stop(tx, row, RunState::Paused),
        deadline => Ok(tx.db.save_search(&SearchRow { deadline, ..row })?),
    }
}

pub fn steer(tx: Transaction, id: SearchId, action: Action) -> Result<()> {
    let row = tx.row(id)?;
    match (action, row.stage) {
        (Action::Forget(_), _) => {
            tx.db.delete_search(id)?;
            LoadedSearch::unsettle_dependants(tx, &row)
        }
        (Action::Leave(watcher), _) => leave(tx, row, watcher),
        (Action::Pause(_), RunState::Open | RunState::Paused) => stop(tx, row, RunState::Paused),
        (Action::Pause(_), _) => Err(usage(format!(
            "search {id} has already stopped; `knights searches {id}` shows it"
        ))),
        (Action::Cancel(_), RunState::Done) => Err(usage(format!(
            "search {id} is done; `knights forget {id}` drops it"
        ))),
        (Action::Cancel(_), _) => stop(tx, row, RunState::Cancelled),
    }
}

fn stop(tx: Transaction, mut row: SearchRow, stage: RunState) -> Result<()> {
    row.stage = stage;
    time_limit::lift(&mut row);
    tracing::info!(search = row.id, kind = row.kind, ?stage, "search changed");
    tx.db.save_search(&row)?;
    tx.kind_of(&row)
        .map_or(Ok(()), |_| LoadedSearch::load(tx, row)?.settle())
}

/// The open searches whose time is up.
pub fn overdue(tx: Transaction) -> Result<Vec<SearchRow>> {
    let mut open = tx.db.open_searches()?;
    open.retain(|row| {
        time_limit::is_up(row) || row.deadline.is_some_and(|deadline| deadline <= tx.now)
    });
    Ok(open)
}

pub fn pause_overdue(tx: Transaction) -> Result<()> {
    overdue(tx)?
        .into_iter()
        .try_for_each(|row| stop(tx, row, RunState::Paused))
}
