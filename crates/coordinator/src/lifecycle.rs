//! Starting, continuing and stopping searches.

use knights_proto::{SubmitReply, SubmitRequest, steer_request::Action};
use knights_search::{AnyKind, Submission};
use knights_store::{Millis, SearchId, SearchRow, Stage};

use crate::{
    catalogue,
    error::{Result, usage},
    journal::Entry,
    ledger::Ledger,
    time_limit,
    turn::Turn,
    view,
};

/// How long a command counts as attending after it was last heard of.
const ATTENDANCE: Millis = 4000;

pub fn submit(turn: Turn, request: &SubmitRequest) -> Result<SubmitReply> {
    let (mut row, goal, mut reply) = match request.resume {
        Some(id) => {
            let row = retry(turn, id)?;
            let goal = if request.goal.is_empty() {
                &row.goal
            } else {
                &request.goal
            }
            .clone();
            (row, goal, SubmitReply::default())
        }
        None => find_or_begin(turn, request)?,
    };
    if row.stage != Stage::Done || turn.kernel(&row).is_some() {
        let mut ledger = Ledger::load(turn, row)?;
        take_up(&mut ledger, request, &goal)?;
        ledger.settle()?;
        row = ledger.row;
    }
    reply.search = Some(view::search(turn, row, Some(&goal), false)?);
    Ok(reply)
}

fn retry(turn: Turn, id: SearchId) -> Result<SearchRow> {
    let mut row = turn.row(id)?;
    match row.stage {
        Stage::Cancelled => {
            return Err(usage(format!(
                "search {id} is cancelled; its command starts a new one"
            )));
        }
        Stage::Failed => (row.stage, row.failure) = (Stage::Paused, None),
        _ => {}
    }
    turn.db.clear_tries(id)?;
    turn.db.save_search(&row)?;
    Ok(row)
}

fn find_or_begin(turn: Turn, request: &SubmitRequest) -> Result<(SearchRow, String, SubmitReply)> {
    let kind = turn.kind(&request.kind).filter(|kind| kind.version() == request.version).ok_or_else(|| {
        let SubmitRequest { kind, version, .. } = request;
        usage(format!("the coordinator lacks version {version} of the {kind} kernel; run the same release of knights on both sides"))
    })?;
    let Submission { spec, goal, .. } = kind.canonical(&request.spec, &request.goal)?;
    let earlier = turn
        .db
        .latest_search(kind.name(), &spec)?
        .filter(|row| !request.fresh && row.stage != Stage::Cancelled);
    Ok(match earlier {
        Some(row) if row.version == kind.version() || row.stage == Stage::Done => {
            (row, goal, SubmitReply::default())
        }
        earlier => {
            // No worker of this release would serve it.
            if let Some(older) = earlier.clone().filter(|row| row.stage == Stage::Open) {
                stop(turn, older, Stage::Paused)?;
            }
            let reply = SubmitReply {
                search: None,
                created: true,
                superseded: earlier.map(|row| row.id),
            };
            (begin(turn, kind, &spec)?, goal, reply)
        }
    })
}

fn begin(turn: Turn, kind: &dyn AnyKind, spec: &str) -> Result<SearchRow> {
    let board = kind.subject(spec)?.board();
    let state = kind.begin(
        spec,
        &turn.db.neighbours(kind.name(), kind.version(), board)?,
    )?;
    let id = turn
        .db
        .create_search(kind.name(), kind.version(), spec, board, &state, turn.now)?;
    turn.db.log(id, None, &Entry::Begin { state }.encode())?;
    turn.row(id)
}

/// Opens a search for a command. One that only joins a running search leaves its goal alone, so
/// that looking never stops it.
fn take_up(ledger: &mut Ledger, request: &SubmitRequest, goal: &str) -> Result<()> {
    let Turn { db, now, .. } = ledger.turn;
    let row = &mut ledger.row;
    let running = row.stage == Stage::Open
        && (row.detached
            || db
                .attended_without(row.id, request.attendant, now)?
                .is_some());
    if !running || request.attendant.is_none() {
        row.goal = goal.into();
        row.detached = request.attendant.is_none();
        (row.deadline, row.charged_at) = (None, now);
        row.millis_left = request
            .millis
            .filter(|_| row.detached)
            .map(|millis| millis.try_into().unwrap_or(Millis::MAX));
    }
    if let Some(attendant) = request.attendant {
        attend(ledger.turn, row, attendant)?;
    }
    row.asked = catalogue::board(request.asked)
        .ok()
        .filter(|asked| asked.canonical() == row.asked.canonical())
        .unwrap_or(row.asked);
    row.priority = request.priority.unwrap_or(row.priority).max(1);
    if matches!(row.stage, Stage::Paused | Stage::Done) {
        open(ledger)?;
    }
    Ok(())
}

/// Renews a command's place on a search.
pub fn renew(turn: Turn, id: SearchId, attendant: i64) -> Result<()> {
    let mut row = turn.row(id)?;
    attend(turn, &mut row, attendant)?;
    Ok(turn.db.save_search(&row)?)
}

fn attend(turn: Turn, row: &mut SearchRow, attendant: i64) -> Result<()> {
    if !row.detached {
        row.deadline = None;
    }
    Ok(turn.db.attend(row.id, attendant, turn.now + ATTENDANCE)?)
}

/// Pauses a search that this command was the last to want. Any others may have been killed, so it
/// also pauses once they lapse, unless one is heard of again.
fn leave(turn: Turn, row: SearchRow, attendant: i64) -> Result<()> {
    match turn
        .db
        .attended_without(row.id, Some(attendant), turn.now)?
    {
        _ if row.stage != Stage::Open || row.detached => Ok(()),
        None => stop(turn, row, Stage::Paused),
        deadline => Ok(turn.db.save_search(&SearchRow { deadline, ..row })?),
    }
}

/// Opens a search, level with the others: time spent stopped earns no extra share.
pub fn open(ledger: &mut Ledger) -> Result<()> {
    ledger.row.share = ledger
        .turn
        .db
        .open_searches()?
        .first()
        .map_or(0.0, |least| least.share);
    ledger.row.stage = Stage::Open;
    Ok(())
}

pub fn steer(turn: Turn, id: SearchId, action: Action) -> Result<()> {
    let row = turn.row(id)?;
    match (action, row.stage) {
        (Action::Forget(_), _) => {
            turn.db.delete_search(id)?;
            Ledger::unsettle_dependants(turn, &row)
        }
        (Action::Leave(attendant), _) => leave(turn, row, attendant),
        (Action::Pause(_), Stage::Open | Stage::Paused) => stop(turn, row, Stage::Paused),
        (Action::Pause(_), _) => Err(usage(format!(
            "search {id} has already stopped; `knights searches {id}` shows it"
        ))),
        (Action::Cancel(_), Stage::Done) => Err(usage(format!(
            "search {id} is done; `knights forget {id}` drops it"
        ))),
        (Action::Cancel(_), _) => stop(turn, row, Stage::Cancelled),
    }
}

fn stop(turn: Turn, mut row: SearchRow, stage: Stage) -> Result<()> {
    (row.stage, row.deadline, row.millis_left) = (stage, None, None);
    tracing::info!(search = row.id, kind = row.kind, ?stage, "search changed");
    turn.db.save_search(&row)?;
    turn.kernel(&row)
        .map_or(Ok(()), |_| Ledger::load(turn, row)?.settle())
}

/// The open searches whose time is up.
pub fn overdue(turn: Turn) -> Result<Vec<SearchRow>> {
    let mut open = turn.db.open_searches()?;
    open.retain(|row| {
        time_limit::is_up(row) || row.deadline.is_some_and(|deadline| deadline <= turn.now)
    });
    Ok(open)
}

pub fn pause_overdue(turn: Turn) -> Result<()> {
    overdue(turn)?
        .into_iter()
        .try_for_each(|row| stop(turn, row, Stage::Paused))
}
