//! Bringing the searches of earlier releases to this one's formats and kernels.

use knights_search::AnyKind;
use knights_store::SearchRow;

use crate::{
    audit::{log::LogEntry, rebuild},
    error::{Result, malformed},
    search::loaded::LoadedSearch,
    transaction::Transaction,
};

/// The searches that are stored under older versions than their kind's.
pub fn outdated(tx: Transaction) -> Result<Vec<(&'static dyn AnyKind, SearchRow)>> {
    let mut outdated = Vec::new();
    for &kind in tx.kinds {
        let rows = tx.db.searches_unlike(kind.name(), kind.versions())?;
        let older = rows
            .into_iter()
            .filter(|row| row.versions < kind.versions());
        outdated.extend(older.map(|row| (kind, row)));
    }
    Ok(outdated)
}

/// Upgrades each such search. One that is damaged is left as it is.
pub fn all(tx: Transaction) -> Result<()> {
    for (kind, row) in outdated(tx)? {
        let search = row.id;
        if let Err(error) = tx.attempt(|| upgrade(tx, kind, row)) {
            tracing::error!(search, %error, "cannot upgrade the search");
        }
    }
    Ok(())
}

/// The new code need not make of the old log what the old code did, so the log goes on from a
/// checkpoint. Its shards get new ids, which no report from an old worker has.
fn upgrade(tx: Transaction, kind: &dyn AnyKind, mut row: SearchRow) -> Result<()> {
    let db = tx.db;
    let shards: Vec<_> = db
        .shards(row.id)?
        .into_iter()
        .map(|shard| shard.body)
        .collect();
    if shards.len() != row.outstanding {
        return Err(malformed("some of its shards are missing"));
    }
    let (state, shards) =
        kind.upgrade(&row.spec, row.versions.format, db.state(row.id)?, shards)?;
    db.save_state(row.id, &state)?;
    let checkpoint = LogEntry::Checkpoint {
        state,
        shards: shards
            .into_iter()
            .map(|body| (rand::random(), body))
            .collect(),
        slices: row.shards_done,
    };
    row.old_log = db.log(row.id, None, &checkpoint.encode())? - 1;
    row.versions = kind.versions();
    db.save_search(&row)?;

    let mut loaded = LoadedSearch::load(tx, row)?;
    rebuild::restore(&mut loaded)?;
    loaded.settle()?;
    if db.certificate(loaded.row.id)?.is_none() {
        loaded.save_certificate()?;
    }
    // No replay can now decide a slice that two workers disagreed on.
    let disputed = db.abandon_audits(loaded.row.id)?;
    rebuild::void(&mut loaded, &disputed)
}
