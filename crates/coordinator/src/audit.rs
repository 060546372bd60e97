//! Checking what cannot be verified, by running it again.

use knights_proto::{AuditProgress, Mismatch};
use knights_store::{Audit, LogId, SearchId, Shard, Verdict};
use rand::seq::IndexedRandom;

use crate::{
    error::{Result, malformed, usage},
    journal::{Evidence, Slice},
    ledger::Ledger,
    rebuild,
    turn::Turn,
};

/// Whether a search's log, shards and finds add up to what is stored of it. It only reads, since
/// it takes as long as the log is.
pub fn adds_up(turn: Turn, search: SearchId) -> Result<Option<bool>> {
    let ledger = Ledger::load(turn, turn.row(search)?)?;
    (!ledger.kind.heuristic())
        .then(|| rebuild::check(&ledger))
        .transpose()
}

/// Repairs a search that did not add up, and queues replays of a random `fraction` of its slices.
/// An audit that is under way goes on instead.
pub fn begin(
    turn: Turn,
    search: SearchId,
    fraction: f64,
    adds_up: Option<bool>,
) -> Result<AuditProgress> {
    if !(0.0..=1.0).contains(&fraction) {
        return Err(usage("the fraction to audit is from 0 to 1"));
    }
    let mut ledger = Ledger::load(turn, turn.row(search)?)?;
    if adds_up == Some(false) {
        rebuild::repair(&mut ledger)?;
    }
    // This stores its bound again, from its state.
    ledger.settle()?;
    if turn.db.count_audits(search, None)? == 0 {
        turn.db.clear_audits(search)?;
        let slices = turn.db.logged_slices(search, None)?;
        for &slice in slices.choose_multiple(
            &mut rand::rng(),
            (slices.len() as f64 * fraction).ceil() as usize,
        ) {
            let first = turn.db.logged(slice)?.worker.unwrap_or_default();
            queue(
                &ledger,
                &Audit {
                    slice,
                    search,
                    verdict: None,
                    first,
                    second: None,
                    dissent: None,
                    earlier: false,
                },
                0,
            )?;
        }
    }
    Ok(AuditProgress {
        adds_up,
        ..progress(turn, search)?
    })
}

/// Queues a replay that waits for `memory`, or for what its shard demands, but never for more than
/// its slice was given.
fn queue(ledger: &Ledger, audit: &Audit, memory: u64) -> Result<()> {
    let db = ledger.turn.db;
    let slice = Slice::decode(&db.logged(audit.slice)?.entry)?;
    let demand = ledger.search.demand(&slice.shard)?;
    db.save_audit(audit)?;
    Ok(db.add_shard(&Shard {
        id: rand::random(),
        search: audit.search,
        memo_bytes: demand.memo_bytes,
        slice_bytes: demand.slice_bytes.max(memory).min(slice.memory),
        replay_of: Some(audit.slice),
        body: slice.shard,
        ..Shard::default()
    })?)
}

/// Weighs a replay by `worker` against the earlier runs of its slice.
pub fn judge(
    ledger: &mut Ledger,
    replay: &Shard,
    worker: &str,
    memory: u64,
    evidence: &Evidence,
) -> Result<()> {
    let Turn { db, now, .. } = ledger.turn;
    let mut audit = retire(ledger, replay)?;
    let slice = Slice::decode(&db.logged(audit.slice)?.entry)?;
    let agrees = slice.evidence == *evidence;
    let tried = memory.max(replay.slice_bytes);
    if !agrees && tried < slice.memory {
        // It may have run out of memory, and a slice seldom needs all that it was given.
        return queue(ledger, &audit, tried + tried / 16 + (1 << 20));
    }
    let Some(second) = &audit.second else {
        if agrees {
            return conclude(ledger, audit, Verdict::Confirmed);
        }
        (audit.second, audit.dissent) = (Some(worker.into()), Some(evidence.encode()));
        return queue(ledger, &audit, slice.memory);
    };
    // Two workers that each stand by their own result decide nothing.
    let verdict = if agrees && worker != audit.first {
        Verdict::Upheld
    } else if audit.dissent == Some(evidence.encode())
        && (worker != second || !db.is_live(&audit.first, now)?)
    {
        Verdict::Overruled
    } else {
        Verdict::Unsettled
    };
    conclude(ledger, audit, verdict)
}

/// A slice that cannot be run again cannot be trusted.
pub fn give_up(ledger: &mut Ledger, replay: &Shard, worker: &str) -> Result<()> {
    let audit = retire(ledger, replay)?;
    conclude(
        ledger,
        Audit {
            second: audit.second.or(Some(worker.into())),
            ..audit
        },
        Verdict::Unsettled,
    )
}

fn retire(ledger: &Ledger, replay: &Shard) -> Result<Audit> {
    let slice: LogId = replay
        .replay_of
        .ok_or_else(|| malformed("the shard is not a replay"))?;
    ledger.turn.db.delete_shard(replay.id)?;
    Ok(ledger.turn.db.audit(slice)?)
}

fn conclude(ledger: &mut Ledger, mut audit: Audit, verdict: Verdict) -> Result<()> {
    let db = ledger.turn.db;
    (audit.verdict, audit.dissent) = (Some(verdict), None);
    db.save_audit(&audit)?;
    if verdict == Verdict::Confirmed {
        return Ok(());
    }
    let Mismatch {
        slice,
        workers,
        voided,
        ..
    } = mismatch(audit);
    tracing::error!(
        search = ledger.row.id,
        slice,
        ?workers,
        voided,
        "audit found a mismatch"
    );
    let mut void = vec![slice];
    if verdict != Verdict::Unsettled {
        // The sample caught one of its slices, so none of the others can stand.
        void.clear();
        for name in &workers {
            db.distrust(ledger.row.id, name)?;
            void.extend(db.logged_slices(ledger.row.id, Some(name))?);
        }
    }
    if void.is_empty() {
        Ok(())
    } else {
        rebuild::void(ledger, &void)
    }
}

fn mismatch(audit: Audit) -> Mismatch {
    let mut workers = match audit.verdict {
        Some(Verdict::Upheld) => Vec::from_iter(audit.second),
        Some(Verdict::Overruled) => vec![audit.first],
        _ => [audit.first].into_iter().chain(audit.second).collect(),
    };
    workers.dedup();
    Mismatch {
        slice: audit.slice,
        earlier: audit.earlier,
        workers,
        voided: audit.verdict != Some(Verdict::Upheld),
    }
}

pub fn progress(turn: Turn, search: SearchId) -> Result<AuditProgress> {
    Ok(AuditProgress {
        slices: turn.row(search)?.shards_done,
        pending: turn.db.count_audits(search, None)?,
        confirmed: turn.db.count_audits(search, Some(Verdict::Confirmed))?,
        mismatches: turn
            .db
            .mismatches(search)?
            .into_iter()
            .map(mismatch)
            .collect(),
        adds_up: None,
        needs_memory: turn.db.unfit_replay(search, turn.now)?,
    })
}
