//! Copying what is sound in a corrupt database to a new one.

mod pages;
mod rows;

use std::{collections::BTreeMap, path::Path};

use knights_board::ProblemKey;
use knights_model::{SearchId, Solution};

use self::pages::Damaged;
use crate::{
    Db, Error, Result,
    database::{file, sealed::seal},
    solutions::solution,
};

/// What was kept, and what was lost.
#[derive(Debug, Default)]
pub struct Salvaged {
    /// The damaged tables, and the rows that each lost, if an index could still count them.
    pub tables: BTreeMap<String, Option<u64>>,
    /// The solutions that were kept.
    pub solutions: u64,
    /// The solutions that are known to be lost.
    pub lost_solutions: BTreeMap<ProblemKey, u64>,
    /// Every search that left a trace, with a few words on it and what it has suffered.
    pub searches: BTreeMap<SearchId, (String, Option<Damage>)>,
}

/// What a search has suffered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// Its state and shards are whole, but its log is not.
    Log,
    /// Its state or shards are not whole. It must be rebuilt from its log, or deleted.
    Progress,
    /// It is not in the new database.
    Lost,
}

/// Fills the database `new`, in a folder of its own, from `damaged`, which is only read.
/// `first_state` gives the state in the log entry that begins a search.
pub fn salvage(
    damaged: &Path,
    new: &Path,
    first_state: fn(&[u8]) -> Option<Vec<u8>>,
) -> Result<Salvaged> {
    let copy = new.with_added_extension("damaged");
    let damaged = Damaged::copy(damaged, &copy)?;
    let version = match file::schema_version(&damaged.connection)? {
        0 => return Err(Error::NotOurs),
        version => version,
    };
    let mut connection = file::create(new, version)?;
    let logged = damaged.log_lengths.clone();
    let mut salvaged = Salvaged {
        tables: rows::copy(&damaged, &connection)?,
        ..Salvaged::default()
    };
    drop(damaged);
    std::fs::remove_file(copy)?;
    let mut traces = rows::delete_orphans(&connection)?;
    file::migrate(&mut connection)?;
    connection.pragma_update(None, "foreign_keys", true)?;

    let transaction = connection.transaction()?;
    let db = Db(&transaction);
    // Leases and audits that were under way may have lost their other halves.
    transaction.execute_batch(
        "DELETE FROM leases; UPDATE shards SET leased = 0;
         DELETE FROM shards WHERE replay_of IS NOT NULL; DELETE FROM audits WHERE verdict IS NULL",
    )?;
    recount_solutions(db, &mut salvaged)?;
    traces.extend(db.all("SELECT id FROM searches", [], |row| {
        row.get::<_, SearchId>(0)
    })?);
    for id in traces {
        let whole_log = !salvaged.tables.contains_key("log") || {
            let kept = db.value("SELECT count(*) FROM log WHERE search = ?", [id])?;
            logged.get(&id) == Some(&kept)
        };
        let (title, damage) = examine(db, id, whole_log, first_state)?;
        if damage == Some(Damage::Lost) {
            db.delete_search(id)?;
        }
        salvaged.searches.insert(id, (title, damage));
    }
    transaction.commit()?;
    Ok(salvaged)
}

/// Derives the counts and the best covers again from the solutions.
fn recount_solutions(db: Db, salvaged: &mut Salvaged) -> Result<()> {
    let lost = &mut salvaged.lost_solutions;
    for count in db.solution_counts(None)? {
        *lost.entry(count.family).or_default() += count.classes;
    }
    db.0.execute_batch("DELETE FROM solution_counts; DELETE FROM best_solutions")?;
    let mut all = db.0.prepare("SELECT * FROM solutions ORDER BY id")?;
    for stored in all.query_map([], solution)? {
        let Solution { id, class, .. } = stored?;
        db.register(id, &class, 1)?;
        salvaged.solutions += 1;
        lost.entry(class.family)
            .and_modify(|left| *left = left.saturating_sub(1));
    }
    lost.retain(|_, left| *left > 0);
    Ok(())
}

fn examine(
    db: Db,
    id: SearchId,
    whole_log: bool,
    first_state: fn(&[u8]) -> Option<Vec<u8>>,
) -> Result<(String, Option<Damage>)> {
    let row = match db.search(id) {
        Ok(Some(row)) => row,
        Ok(None) | Err(Error::Corrupt(_)) => {
            return Ok(("its question is unreadable".into(), Some(Damage::Lost)));
        }
        Err(error) => return Err(error),
    };
    let has_state = db.value("SELECT count(*) FROM states WHERE search = ?", [id])?;
    let damage = if db.count_search_solutions(id)? != row.solutions {
        // Its claims may rest on the solutions that it has lost, and the log does not hold those.
        Some(Damage::Lost)
    } else if has_state {
        let whole_queue = db.shards(id)?.len() == row.outstanding;
        match (whole_queue, whole_log) {
            (false, _) => Some(Damage::Progress),
            (true, false) => Some(Damage::Log),
            (true, true) => None,
        }
    } else if let Some(state) = db
        .next_logged(id, row.old_log)?
        .and_then(|log| first_state(&log.entry))
    {
        db.execute(
            "INSERT INTO states (search, state) VALUES (?, ?)",
            (id, seal(&state)),
        )?;
        Some(Damage::Progress)
    } else {
        Some(Damage::Lost)
    };
    Ok((format!("{} on {}", row.kind, row.asked), damage))
}
