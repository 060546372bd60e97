//! Which workers there are, and the renewal of their leases.

use knights_model::{Millis, RunState, WorkerStatus};
use knights_proto::{HeartbeatReply, HeartbeatRequest, Held, Worker};
use knights_store::{Lease, SearchRow, ShardId, WorkerRow};

use crate::{
    error::{Error, Result, malformed},
    schedule::time_limit,
    transaction::Transaction,
};

/// How long a slice may go without doing work, which is the longest that an atom may take.
const STALL: Millis = 30_000;
const MOST_THREADS: u32 = 4096;
const LONGEST_NAME: usize = 200;

/// The worker in a request, unless it is absurd.
pub fn identify(worker: Option<Worker>) -> Result<Worker> {
    let fits = |worker: &Worker| {
        (1..=MOST_THREADS).contains(&worker.threads)
            && worker.name.len().max(worker.version.len()) <= LONGEST_NAME
    };
    let worker = worker.filter(fits).ok_or_else(|| {
        malformed(format!(
            "a worker has 1 to {MOST_THREADS} threads, and a name of at most {LONGEST_NAME} bytes"
        ))
    })?;
    Ok(Worker {
        memory: worker.memory.min(1 << 60),
        ..worker
    })
}

pub fn shard_id(bytes: &[u8]) -> Result<ShardId> {
    bytes
        .try_into()
        .map_err(|_| malformed("a shard's id has 16 bytes"))
}

pub fn refuse_barred(tx: Transaction, worker: &Worker) -> Result<()> {
    if tx.db.barred()?.contains(&worker.name) {
        Err(Error::Barred(worker.name.clone()))
    } else {
        Ok(())
    }
}

/// Notes that a worker is alive, and says whether it is new.
pub fn admit(tx: Transaction, worker: &Worker) -> Result<bool> {
    refuse_barred(tx, worker)?;
    let new = tx.db.see_worker(&WorkerRow {
        id: worker.id,
        name: worker.name.clone(),
        version: worker.version.clone(),
        threads: worker.threads,
        memory: worker.memory,
        serves: worker.only,
        seen_at: tx.now,
        until: tx.now + tx.pacing.lease_millis(),
        slices: 0,
    })?;
    if new {
        let (worker, threads) = (&worker.name, worker.threads);
        tracing::info!(worker, threads, "worker joined");
    }
    Ok(new)
}

pub fn heartbeat(tx: Transaction, request: HeartbeatRequest) -> Result<HeartbeatReply> {
    let worker = identify(request.worker)?;
    let mut reply = HeartbeatReply {
        next_millis: tx.pacing.heartbeat_millis() as u64,
        ..HeartbeatReply::default()
    };
    if request.leaving {
        tracing::info!(worker = worker.name, "worker left");
        tx.db.delete_worker(worker.id)?;
        return Ok(reply);
    }
    admit(tx, &worker)?;
    for held in request.held.into_iter().take(worker.threads as usize) {
        if !renew(tx, &worker, &held)? {
            reply.unwanted.push(held.shard);
        }
    }
    for row in tx.db.open_searches()? {
        if worker.only.is_none_or(|only| only == row.id) {
            reply.notices.extend(obstacle(tx, &worker, &row)?);
        }
    }
    Ok(reply)
}

/// Extends a lease while its work rises, and says whether the shard is still wanted.
fn renew(tx: Transaction, worker: &Worker, held: &Held) -> Result<bool> {
    let Some(shard) = tx.db.shard(shard_id(&held.shard)?)? else {
        return Ok(false);
    };
    // A lease that ran out while the coordinator was away goes back to its worker if nobody took it.
    let lease = tx.db.lease(shard.id)?;
    let idle = lease.filter(|lease| lease.work == held.work as i64);
    let rose_at = idle.map_or(tx.now, |lease| lease.rose_at);
    if lease.is_none_or(|lease| lease.worker == worker.id) {
        if !(0..STALL).contains(&(tx.now - rose_at)) {
            return Ok(false);
        }
        let lease = Lease {
            worker: worker.id,
            until: tx.now + tx.pacing.lease_millis(),
            work: held.work as i64,
            rose_at,
        };
        tx.db.set_lease(shard.id, lease)?;
    }
    if shard.replay_of.is_some() {
        return Ok(true);
    }
    let mut row = tx.row(shard.search)?;
    if row.millis_left.is_some() && rose_at == tx.now {
        time_limit::charge(tx, &mut row);
        tx.db.save_search(&row)?;
    }
    Ok(row.stage == RunState::Open)
}

/// Why a worker may have no shards of a search.
pub fn obstacle(tx: Transaction, worker: &Worker, row: &SearchRow) -> Result<Option<String>> {
    let (id, kind, needed) = (row.id, &row.kind, row.versions.packed());
    Ok(match worker.kernels.get(kind) {
        Some(has) if *has > needed => Some(format!(
            "search {id} needs an older {kind} kernel than this worker's; upgrade the coordinator"
        )),
        has if has != Some(&needed) => Some(format!(
            "search {id} needs a newer {kind} kernel; upgrade this worker"
        )),
        _ => tx.db.is_distrusted(id, &worker.name)?.then(|| {
            format!("an audit of search {id} found this worker wrong, so it gets no more of it")
        }),
    })
}

/// Every worker heard of lately, and every barred name.
pub fn list(tx: Transaction) -> Result<Vec<WorkerStatus>> {
    let barred = tx.db.barred()?;
    let status = |(worker, running): (WorkerRow, u64)| WorkerStatus {
        barred: barred.contains(&worker.name),
        name: worker.name,
        version: worker.version,
        threads: worker.threads,
        memory: worker.memory,
        running,
        slices: worker.slices,
        silent_millis: (tx.now - worker.seen_at).max(0) as u64,
        live: worker.until >= tx.now,
    };
    let mut workers: Vec<_> = tx.db.workers()?.into_iter().map(status).collect();
    for name in barred {
        if workers.iter().all(|worker| worker.name != name) {
            workers.push(WorkerStatus {
                name,
                barred: true,
                ..WorkerStatus::default()
            });
        }
    }
    Ok(workers)
}
