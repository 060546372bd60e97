//! Taking in a slice. This is the one place where a shard is consumed.

use knights_board::Verified;
use knights_model::{Origin, RunState, SearchId};
use knights_proto::{Outcome, Terms, Worker, report_request::Result as Reported};
use knights_store::{Insertion, ShardId, ShardRow};

use crate::{
    audit::{
        judge,
        log::{Evidence, LogEntry, LoggedSlice},
    },
    error::Result,
    schedule::{time_limit, workers},
    search::loaded::LoadedSearch,
    transaction::Transaction,
};

/// The reported failures of one shard that fail its search.
const TRIES: u32 = 3;

/// A report whose solutions have been verified.
pub struct VerifiedReport {
    pub worker: Worker,
    pub search: SearchId,
    pub id: ShardId,
    pub terms: Terms,
    pub result: Option<Reported>,
    pub solutions: Vec<Verified>,
}

/// Says whether the report was absorbed.
pub fn report(tx: Transaction, mut report: VerifiedReport) -> Result<bool> {
    workers::refuse_barred(tx, &report.worker)?;
    let Some(row) = tx.db.search(report.search)? else {
        return Ok(false);
    };
    let mut loaded = LoadedSearch::load(tx, row)?;
    let shard = tx.db.shard(report.id)?;
    let shard = shard.filter(|shard| shard.search == report.search);
    let held = tx.db.release(report.id, report.worker.id)?;
    let trusted = workers::obstacle(tx, &report.worker, &loaded.row)?.is_none();
    let counts = trusted && !matches!(loaded.row.stage, RunState::Done | RunState::Cancelled);
    let absorbed = match (report.result.take(), shard) {
        (Some(Reported::Outcome(outcome)), Some(shard)) if shard.replay_of.is_some() => {
            if trusted {
                let (name, evidence) = (&report.worker.name, Evidence::of(outcome));
                judge::weigh(&mut loaded, &shard, name, report.terms.memory, &evidence)?;
            }
            trusted
        }
        (Some(Reported::Outcome(outcome)), Some(shard)) if counts => {
            absorb(&mut loaded, shard, report, outcome)?;
            true
        }
        (Some(Reported::Outcome(_)), _) => {
            // It changes no tally, but may still hold a valid solution.
            store(&loaded, &report)?;
            false
        }
        // Only the holder's failure is a try, so a repeated report is not another.
        (Some(Reported::Failure(message)), Some(shard)) if held => {
            count_try(&mut loaded, &shard, &report.worker.name, &message)?;
            false
        }
        _ => false,
    };
    loaded.settle()?;
    Ok(absorbed)
}

/// Retires a shard, and in the same transaction takes in all that replaces it.
fn absorb(
    loaded: &mut LoadedSearch,
    shard: ShardRow,
    report: VerifiedReport,
    outcome: Outcome,
) -> Result<()> {
    let db = loaded.tx.db;
    db.delete_shard(shard.id)?;
    db.credit_worker(report.worker.id)?;
    let row = &mut loaded.row;
    time_limit::charge(loaded.tx, row);
    let busy_micros = outcome.busy_micros.min(1 << 40);
    row.outstanding -= 1;
    row.shards_done += 1;
    row.work += u128::from(outcome.work);
    row.busy_micros += busy_micros;
    row.share += (busy_micros as f64 / 1e3 - report.terms.millis.min(1 << 30) as f64)
        / f64::from(row.priority);

    credit(loaded, &report)?;
    let (limit, evidence) = (outcome.limit, Evidence::of(outcome));
    let mut children = Vec::new();
    for planned in loaded.search.absorb(evidence.report(&shard.body))? {
        let id = rand::random();
        loaded.enqueue(id, shard.rank, planned)?;
        children.push(id);
    }
    let replayable = loaded.search.replayable(&shard.body)?;
    // A rebuild needs every slice. Only those with a worker to their name are run again.
    if replayable || !loaded.kind.heuristic() {
        let slice = LoggedSlice {
            id: shard.id,
            shard: shard.body,
            brief: report.terms.brief,
            memory: report.terms.memory,
            pieces: report.terms.pieces,
            limit,
            evidence,
            children,
        };
        let worker = replayable.then_some(report.worker.name.as_str());
        db.log(loaded.row.id, worker, &LogEntry::Slice(slice).encode())?;
    }
    Ok(())
}

/// Stores the solutions, and credits them to the search.
fn credit(loaded: &mut LoadedSearch, report: &VerifiedReport) -> Result<()> {
    let Transaction { db, now, .. } = loaded.tx;
    let stored = store(loaded, report)?;
    if !loaded.kind.heuristic() {
        let reported = stored.iter().map(|at| at.id).zip(&report.solutions);
        db.add_search_solutions(loaded.row.id, reported, &mut loaded.row.solutions)?;
    }
    // A proof also reports the stored cover that it was given. A heuristic never does.
    let is_own = |&(at, _): &(usize, _)| loaded.kind.heuristic() || stored[at].new;
    let own = report.solutions.iter().enumerate().filter(is_own);
    let smallest = own.map(|(_, one)| one.class.size).min();
    if let Some(size) = smallest.filter(|_| loaded.problem.minimises()) {
        db.add_improvement(&loaded.row, size, now)?;
    }
    Ok(())
}

/// Stores every solution, or of a heuristic's those that improve its own best or a board's.
fn store(loaded: &LoadedSearch, report: &VerifiedReport) -> Result<Vec<Insertion>> {
    if report.solutions.is_empty() {
        return Ok(Vec::new());
    }
    let seed = loaded.search.describe(loaded.row.asked).seed;
    let origin = Origin {
        method: loaded.row.kind.clone(),
        seed: seed.map(|seed| seed.to_string()),
        worker: report.worker.name.clone(),
        version: report.worker.version.clone(),
        found_at: loaded.tx.now,
    };
    let (db, mut kept) = (loaded.tx.db, Vec::new());
    let own_best = db.own_best(loaded.row.id)?.unwrap_or(u32::MAX);
    for Verified { class, .. } in &report.solutions {
        if !loaded.kind.heuristic() || class.size < own_best || db.improves(class)? {
            kept.push((class, &origin));
        }
    }
    Ok(db.add_solutions(kept)?)
}

fn count_try(
    loaded: &mut LoadedSearch,
    shard: &ShardRow,
    worker: &str,
    message: &str,
) -> Result<()> {
    let message = &message[..message.floor_char_boundary(1000)];
    let search = loaded.row.id;
    tracing::warn!(search, worker, failure = message, "slice failed");
    if loaded.tx.db.add_try(shard.id)? < TRIES {
        return Ok(());
    }
    if shard.replay_of.is_some() {
        return judge::give_up(loaded, shard, worker);
    }
    if matches!(loaded.row.stage, RunState::Open | RunState::Paused) {
        loaded.fail(format!(
            "a shard failed {TRIES} times, last on {worker}: {message}"
        ));
    }
    Ok(())
}
