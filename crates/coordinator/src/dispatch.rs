//! Choosing a worker's next shard.

use knights_proto::{Assignment, Terms, Worker};
use knights_store::{Lease, SearchRow, Shard, Stage};

use crate::{
    error::{Error, Result},
    journal,
    ledger::Ledger,
    roster, time_limit,
    turn::Turn,
};

/// The lost leases after which a shard is shown as suspect, and is split.
pub const SUSPECT_LOSSES: u32 = 3;

pub fn claim(turn: Turn, worker: &Worker) -> Result<Option<Assignment>> {
    turn.db.expire_leases(turn.now)?;
    let runs = |row: &SearchRow| {
        worker.only.is_none_or(|only| only == row.id) && turn.kernel(row).is_some()
    };
    for search in turn.db.audited_searches()? {
        let row = turn.row(search)?;
        if runs(&row)
            && roster::obstacle(turn, worker, &row)?.is_none()
            && let Some(shard) =
                turn.db
                    .next_replay(search, &worker.name, worker.memory, turn.now)?
            && let Some(logged) = shard.replay_of
        {
            let slice = journal::Slice::decode(&turn.db.logged(logged)?.entry)?;
            let free = worker.memory - shard.memo_bytes;
            let memory = match free / u64::from(worker.threads) {
                share if share >= shard.slice_bytes => share,
                // The need may be only what has proved too little.
                _ => free.min(2 * shard.slice_bytes),
            };
            let terms = Terms {
                memory: memory.min(slice.memory),
                ..slice.terms()
            };
            return lease(turn, worker, row, shard, terms, Some(slice.limit)).map(Some);
        }
    }
    for row in turn.db.open_searches()? {
        if runs(&row)
            && !time_limit::is_up(&row)
            && roster::obstacle(turn, worker, &row)?.is_none()
            && let Some(assignment) = assign_or_fail(turn, row, worker)?
        {
            return Ok(Some(assignment));
        }
    }
    Ok(None)
}

/// A search whose own code cannot hand out a shard fails, and holds up no other.
fn assign_or_fail(turn: Turn, row: SearchRow, worker: &Worker) -> Result<Option<Assignment>> {
    match turn.attempt(|| assign(Ledger::load(turn, row.clone())?, worker)) {
        Err(Error::Malformed(fault)) => {
            tracing::error!(search = row.id, %fault, "search failed");
            turn.db.save_search(&SearchRow {
                stage: Stage::Failed,
                failure: Some(fault.0),
                ..row
            })?;
            Ok(None)
        }
        assigned => assigned,
    }
}

fn assign(mut ledger: Ledger, worker: &Worker) -> Result<Option<Assignment>> {
    let turn = ledger.turn;
    if ledger.row.outstanding > 0 && !turn.db.has_shards(ledger.row.id)? {
        ledger.fail(
            "some of its shards are missing from the database, and an audit puts them back".into(),
        );
    }
    // The fleet may have grown, or another search may have answered the question.
    ledger.settle()?;
    let Some(shard) = turn
        .db
        .next_shard(ledger.row.id, worker.memory)?
        .filter(|_| ledger.row.stage == Stage::Open)
    else {
        return Ok(None);
    };
    let (facts, search) = (ledger.facts()?, &ledger.search);
    let patience = search.demand(&shard.body)?.patience.as_millis() as u64;
    let mut terms = Terms {
        brief: ledger.lend(|library| search.brief(&shard.body, &facts, library))?,
        memory: shard.slice_bytes,
        pieces: turn.fleet.pieces(ledger.row.outstanding),
        millis: turn
            .fleet
            .slice_millis(ledger.row.busy_micros)
            .max(patience),
        replayable: search.replayable(&shard.body)?,
    };
    if shard.losses >= SUSPECT_LOSSES {
        terms.millis >>= (shard.losses - SUSPECT_LOSSES + 1).min(10);
        terms.pieces = terms.pieces.max(2);
    }
    terms.millis = time_limit::start_slice(turn, &mut ledger.row, terms.millis)?;
    // Charged now, so that workers that claim together spread out. The report corrects it.
    ledger.row.share += terms.millis as f64 / f64::from(ledger.row.priority);
    turn.db.save_search(&ledger.row)?;
    lease(turn, worker, ledger.row, shard, terms, None).map(Some)
}

fn lease(
    turn: Turn,
    worker: &Worker,
    row: SearchRow,
    shard: Shard,
    terms: Terms,
    replay_limit: Option<u64>,
) -> Result<Assignment> {
    let until = turn.now + turn.fleet.lease_millis();
    turn.db.set_lease(
        shard.id,
        Lease {
            worker: worker.id,
            until,
            work: 0,
            rose_at: turn.now,
        },
    )?;
    Ok(Assignment {
        search: row.id,
        kind: row.kind,
        spec: row.spec,
        id: shard.id.into(),
        shard: shard.body,
        terms: Some(terms),
        memo_bytes: shard.memo_bytes,
        replay_limit,
    })
}
