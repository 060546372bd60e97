//! Taking in a slice. This is the one place where a shard is consumed.

use knights_proto::{Outcome, Terms, Worker, report_request};
use knights_search::EncodedReport;
use knights_store::{Improvement, Origin, SearchId, Shard, ShardId, Stage, Stored};
use serde_json::Value;

use crate::{
    audit,
    error::Result,
    journal::{self, Entry, Evidence},
    ledger::Ledger,
    roster, time_limit,
    turn::Turn,
    verify::Verified,
};

/// The reported failures of one shard that fail its search.
const TRIES: u32 = 3;

/// A report whose solutions have been verified.
pub struct Checked {
    pub worker: Worker,
    pub search: SearchId,
    pub id: ShardId,
    pub terms: Terms,
    pub result: Option<report_request::Result>,
    pub solutions: Vec<Verified>,
}

/// Says whether the report was absorbed.
pub fn report(turn: Turn, mut report: Checked) -> Result<bool> {
    roster::refuse_barred(turn, &report.worker)?;
    let Some(row) = turn.db.search(report.search)? else {
        return Ok(false);
    };
    let mut ledger = Ledger::load(turn, row)?;
    let shard = turn
        .db
        .shard(report.id)?
        .filter(|shard| shard.search == report.search);
    let held = turn.db.release(report.id, report.worker.id)?;
    let trusted = roster::obstacle(turn, &report.worker, &ledger.row)?.is_none();
    let counts = trusted && !matches!(ledger.row.stage, Stage::Done | Stage::Cancelled);
    let absorbed = match (report.result.take(), shard) {
        (Some(report_request::Result::Outcome(outcome)), Some(shard))
            if shard.replay_of.is_some() =>
        {
            if trusted {
                audit::judge(
                    &mut ledger,
                    &shard,
                    &report.worker.name,
                    report.terms.memory,
                    &Evidence::of(outcome),
                )?;
            }
            trusted
        }
        (Some(report_request::Result::Outcome(outcome)), Some(shard)) if counts => {
            absorb(&mut ledger, shard, report, outcome)?;
            true
        }
        (Some(report_request::Result::Outcome(_)), _) => {
            // It changes no tally, but may still hold a valid solution.
            store(&ledger, &report)?;
            false
        }
        // Only the holder's failure is a try, so a repeated report is not another.
        (Some(report_request::Result::Failure(message)), Some(shard)) if held => {
            count_try(&mut ledger, &shard, &report.worker.name, &message)?;
            false
        }
        _ => false,
    };
    ledger.settle()?;
    Ok(absorbed)
}

/// Retires a shard, and in the same transaction takes in all that replaces it.
fn absorb(ledger: &mut Ledger, shard: Shard, report: Checked, outcome: Outcome) -> Result<()> {
    let db = ledger.turn.db;
    db.delete_shard(shard.id)?;
    db.credit_worker(report.worker.id)?;
    let row = &mut ledger.row;
    time_limit::charge(ledger.turn, row);
    let busy_micros = outcome.busy_micros.min(1 << 40);
    row.outstanding -= 1;
    row.shards_done += 1;
    row.work += u128::from(outcome.work);
    row.busy_micros += busy_micros;
    row.share += (busy_micros as f64 / 1e3 - report.terms.millis.min(1 << 30) as f64)
        / f64::from(row.priority);

    harvest(ledger, &report)?;
    let encoded = EncodedReport {
        shard: &shard.body,
        tally: &outcome.tally,
        remainder: &outcome.remainder,
        work: outcome.work,
        solutions: report.solutions.len(),
    };
    let mut children = Vec::new();
    for planned in ledger.search.absorb(encoded)? {
        let id = rand::random();
        ledger.enqueue(id, shard.rank, planned)?;
        children.push(id);
    }
    let replayable = ledger.search.replayable(&shard.body)?;
    // A rebuild needs every slice. Only those with a worker to their name are run again.
    if replayable || !ledger.kind.heuristic() {
        let Terms {
            brief,
            memory,
            pieces,
            ..
        } = report.terms;
        let (limit, evidence) = (outcome.limit, Evidence::of(outcome));
        let slice = journal::Slice {
            id: shard.id,
            shard: shard.body,
            brief,
            memory,
            pieces,
            limit,
            evidence,
            children,
        };
        db.log(
            ledger.row.id,
            replayable.then_some(report.worker.name.as_str()),
            &Entry::Slice(slice).encode(),
        )?;
    }
    Ok(())
}

/// Stores the solutions, and credits them to the search.
fn harvest(ledger: &mut Ledger, report: &Checked) -> Result<()> {
    let Turn { db, now, .. } = ledger.turn;
    let stored = store(ledger, report)?;
    if !ledger.kind.heuristic() {
        let finds = stored.iter().zip(&report.solutions);
        db.add_finds(
            ledger.row.id,
            finds.map(|(at, one)| (at.id, &one.class, one.member)),
            &mut ledger.row.harvest,
        )?;
    }
    // A proof also reports the stored cover that it was lent. A heuristic never does.
    let is_own = |&(at, _): &(usize, _)| ledger.kind.heuristic() || stored[at].new;
    let own = report.solutions.iter().enumerate().filter(is_own);
    let smallest = own.map(|(_, one)| one.class.size).min();
    if let Some(size) = smallest.filter(|_| ledger.problem().is_some()) {
        let improvement = Improvement {
            size,
            found_at: now,
            busy_micros: ledger.row.busy_micros,
        };
        db.add_improvement(ledger.row.id, improvement)?;
    }
    Ok(())
}

/// Stores every solution, or of a heuristic's those that improve its own best or a board's.
fn store(ledger: &Ledger, report: &Checked) -> Result<Vec<Stored>> {
    if report.solutions.is_empty() {
        return Ok(Vec::new());
    }
    let origin = Origin {
        method: ledger.row.kind.clone(),
        seed: serde_json::from_str(&ledger.row.spec)
            .ok()
            .and_then(|spec: Value| spec.get("seed").map(Value::to_string)),
        worker: report.worker.name.clone(),
        version: report.worker.version.clone(),
        found_at: ledger.turn.now,
    };
    let (db, mut kept) = (ledger.turn.db, Vec::new());
    let own_best = db.own_best(ledger.row.id)?.unwrap_or(u32::MAX);
    for Verified { class, .. } in &report.solutions {
        if !ledger.kind.heuristic() || class.size < own_best || db.improves(class)? {
            kept.push((class, &origin));
        }
    }
    Ok(db.add_solutions(kept)?)
}

fn count_try(ledger: &mut Ledger, shard: &Shard, worker: &str, message: &str) -> Result<()> {
    let message = &message[..message.floor_char_boundary(1000)];
    tracing::warn!(
        search = ledger.row.id,
        worker,
        failure = message,
        "slice failed"
    );
    if ledger.turn.db.add_try(shard.id)? < TRIES {
        return Ok(());
    }
    if shard.replay_of.is_some() {
        return audit::give_up(ledger, shard, worker);
    }
    if matches!(ledger.row.stage, Stage::Open | Stage::Paused) {
        ledger.fail(format!(
            "a shard failed {TRIES} times, last on {worker}: {message}"
        ));
    }
    Ok(())
}
