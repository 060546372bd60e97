//! Choosing a worker's next shard.

use knights_model::RunState;
use knights_proto::{Assignment, Terms, Worker};
use knights_search::StoredCovers;
use knights_store::{Lease, SearchRow, ShardRow};

use crate::{
    audit::log::LoggedSlice,
    error::{Error, Result},
    schedule::{pacing::SUSPECT_LOSSES, time_limit, workers},
    search::{loaded::LoadedSearch, stored_covers::with_covers},
    transaction::Transaction,
};

pub fn claim(tx: Transaction, worker: &Worker) -> Result<Option<Assignment>> {
    tx.db.expire_leases(tx.now)?;
    let runs = |row: &SearchRow| {
        worker.only.is_none_or(|only| only == row.id) && tx.kind_of(row).is_some()
    };
    for search in tx.db.audited_searches()? {
        let row = tx.row(search)?;
        if runs(&row)
            && workers::obstacle(tx, worker, &row)?.is_none()
            && let Some(shard) = tx
                .db
                .next_replay(search, &worker.name, worker.memory, tx.now)?
            && let Some(logged) = shard.replay_of
        {
            let slice = LoggedSlice::decode(&tx.db.logged(logged)?.entry)?;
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
            return lease(tx, worker, row, shard, terms, Some(slice.limit)).map(Some);
        }
    }
    for row in tx.db.open_searches()? {
        if runs(&row)
            && !time_limit::is_up(&row)
            && workers::obstacle(tx, worker, &row)?.is_none()
            && let Some(assignment) = assign_or_fail(tx, row, worker)?
        {
            return Ok(Some(assignment));
        }
    }
    Ok(None)
}

/// A search whose own code cannot hand out a shard fails, and holds up no other.
fn assign_or_fail(tx: Transaction, row: SearchRow, worker: &Worker) -> Result<Option<Assignment>> {
    match tx.attempt(|| assign(LoadedSearch::load(tx, row.clone())?, worker)) {
        Err(Error::Malformed(fault)) => {
            tracing::error!(search = row.id, %fault, "search failed");
            tx.db.save_search(&SearchRow {
                stage: RunState::Failed,
                failure: Some(fault.0),
                ..row
            })?;
            Ok(None)
        }
        assigned => assigned,
    }
}

fn assign(mut loaded: LoadedSearch, worker: &Worker) -> Result<Option<Assignment>> {
    let tx = loaded.tx;
    if loaded.row.outstanding > 0 && !tx.db.has_shards(loaded.row.id)? {
        loaded.fail(
            "some of its shards are missing from the database, and an audit puts them back".into(),
        );
    }
    // Workers may have joined, or another search may have answered the question.
    loaded.settle()?;
    let next = tx.db.next_shard(loaded.row.id, worker.memory)?;
    let Some(shard) = next.filter(|_| loaded.row.stage == RunState::Open) else {
        return Ok(None);
    };
    let (facts, search) = (loaded.facts()?, &loaded.search);
    let usual_time = tx.pacing.slice_millis(loaded.row.busy_micros);
    let least_time = search.demand(&shard.body)?.least_time.as_millis() as u64;
    let brief = |covers: &dyn StoredCovers| search.brief(&shard.body, &facts, covers);
    let mut terms = Terms {
        brief: with_covers(tx.db, &loaded.row, brief)?,
        memory: shard.slice_bytes,
        pieces: tx.pacing.pieces(loaded.row.outstanding),
        millis: usual_time.max(least_time),
        replayable: search.replayable(&shard.body)?,
    };
    if shard.losses >= SUSPECT_LOSSES {
        terms.millis >>= (shard.losses - SUSPECT_LOSSES + 1).min(10);
        terms.pieces = terms.pieces.max(2);
    }
    terms.millis = time_limit::start_slice(tx, &mut loaded.row, terms.millis)?;
    // Charged now, so that workers that claim together spread out. The report corrects it.
    loaded.row.share += terms.millis as f64 / f64::from(loaded.row.priority);
    tx.db.save_search(&loaded.row)?;
    lease(tx, worker, loaded.row, shard, terms, None).map(Some)
}

fn lease(
    tx: Transaction,
    worker: &Worker,
    row: SearchRow,
    shard: ShardRow,
    terms: Terms,
    replay_limit: Option<u64>,
) -> Result<Assignment> {
    let until = tx.now + tx.pacing.lease_millis();
    let lease = Lease {
        worker: worker.id,
        until,
        work: 0,
        rose_at: tx.now,
    };
    tx.db.set_lease(shard.id, lease)?;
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
