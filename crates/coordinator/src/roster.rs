//! Which workers there are, and the renewal of their leases.

use knights_proto::{HeartbeatReply, HeartbeatRequest, Held, Worker, WorkerStatus};
use knights_store::{Lease, Millis, SearchRow, ShardId, Stage, WorkerRow};

use crate::{
    error::{Error, Result, malformed},
    time_limit,
    turn::Turn,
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

pub fn refuse_barred(turn: Turn, worker: &Worker) -> Result<()> {
    if turn.db.barred()?.contains(&worker.name) {
        Err(Error::Barred(worker.name.clone()))
    } else {
        Ok(())
    }
}

/// Notes that a worker is alive, and says whether it is new.
pub fn admit(turn: Turn, worker: &Worker) -> Result<bool> {
    refuse_barred(turn, worker)?;
    let new = turn.db.see_worker(&WorkerRow {
        id: worker.id,
        name: worker.name.clone(),
        version: worker.version.clone(),
        threads: worker.threads,
        memory: worker.memory,
        serves: worker.only,
        seen_at: turn.now,
        until: turn.now + turn.fleet.lease_millis(),
        slices: 0,
    })?;
    if new {
        tracing::info!(
            worker = worker.name,
            threads = worker.threads,
            "worker joined"
        );
    }
    Ok(new)
}

pub fn heartbeat(turn: Turn, request: HeartbeatRequest) -> Result<HeartbeatReply> {
    let worker = identify(request.worker)?;
    let mut reply = HeartbeatReply {
        next_millis: turn.fleet.heartbeat_millis() as u64,
        ..HeartbeatReply::default()
    };
    if request.leaving {
        tracing::info!(worker = worker.name, "worker left");
        turn.db.delete_worker(worker.id)?;
        return Ok(reply);
    }
    admit(turn, &worker)?;
    for held in request.held.into_iter().take(worker.threads as usize) {
        if !renew(turn, &worker, &held)? {
            reply.unwanted.push(held.shard);
        }
    }
    for row in turn
        .db
        .open_searches()?
        .iter()
        .filter(|row| worker.only.is_none_or(|only| only == row.id))
    {
        reply.notices.extend(obstacle(turn, &worker, row)?);
    }
    Ok(reply)
}

/// Extends a lease while its work rises, and says whether the shard is still wanted.
fn renew(turn: Turn, worker: &Worker, held: &Held) -> Result<bool> {
    let Some(shard) = turn.db.shard(shard_id(&held.shard)?)? else {
        return Ok(false);
    };
    // A lease that ran out while the coordinator was away goes back to its worker if nobody took it.
    let fresh = Lease {
        worker: worker.id,
        until: 0,
        work: held.work as i64,
        rose_at: turn.now,
    };
    let lease = turn.db.lease(shard.id)?.unwrap_or(fresh);
    let rose_at = if lease.work == fresh.work {
        lease.rose_at
    } else {
        turn.now
    };
    if lease.worker == worker.id {
        if (0..STALL).contains(&(turn.now - rose_at)) {
            turn.db.set_lease(
                shard.id,
                Lease {
                    until: turn.now + turn.fleet.lease_millis(),
                    rose_at,
                    ..fresh
                },
            )?;
        } else {
            return Ok(false);
        }
    }
    if shard.replay_of.is_some() {
        return Ok(true);
    }
    let mut row = turn.row(shard.search)?;
    if row.millis_left.is_some() && rose_at == turn.now {
        time_limit::charge(turn, &mut row);
        turn.db.save_search(&row)?;
    }
    Ok(row.stage == Stage::Open)
}

/// Why a worker may have no shards of a search.
pub fn obstacle(turn: Turn, worker: &Worker, row: &SearchRow) -> Result<Option<String>> {
    let SearchRow {
        id, kind, version, ..
    } = row;
    Ok(match worker.kernels.get(kind) {
        Some(has) if has > version => Some(format!(
            "search {id} needs version {version} of the {kind} kernel, from an older release of knights"
        )),
        has if has != Some(version) => Some(format!(
            "search {id} needs version {version} of the {kind} kernel; upgrade this worker"
        )),
        _ => turn.db.is_distrusted(*id, &worker.name)?.then(|| {
            format!("an audit of search {id} found this worker wrong, so it gets no more of it")
        }),
    })
}

/// Every worker heard of lately, and every barred name.
pub fn workers(turn: Turn) -> Result<Vec<WorkerStatus>> {
    let barred = turn.db.barred()?;
    let status = |(worker, running): (WorkerRow, u64)| WorkerStatus {
        barred: barred.contains(&worker.name),
        name: worker.name,
        version: worker.version,
        threads: worker.threads,
        memory: worker.memory,
        running,
        slices: worker.slices,
        silent_millis: (turn.now - worker.seen_at).max(0) as u64,
        live: worker.until >= turn.now,
    };
    let mut workers: Vec<_> = turn.db.workers()?.into_iter().map(status).collect();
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
