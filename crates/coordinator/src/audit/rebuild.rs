//! Rebuilding a search from its log, to check it or to undo a slice and all that was built on it.

use std::collections::HashMap;

use knights_model::RunState;
use knights_search::{AnySearch, Facts, Planned};
use knights_store::{LogId, ShardId};

use crate::{
    audit::log::{LogEntry, LoggedSlice},
    error::{Result, malformed},
    search::loaded::LoadedSearch,
};

/// A search as its log has it.
struct Rebuilt {
    search: Box<dyn AnySearch>,
    /// The shards that no logged slice has consumed, with their ranks.
    outstanding: HashMap<ShardId, (u64, Planned)>,
    planned: u64,
    slices: u64,
    /// The entries that no longer follow from those before them, with any replacement.
    amendments: Vec<(LogId, Option<Vec<u8>>)>,
}

/// Whether the logged slices and the outstanding shards add up to the whole search, and give the
/// stored state and totals.
pub fn check(loaded: &LoadedSearch) -> Result<bool> {
    let rebuilt = rebuild(loaded)?;
    let stored = loaded.tx.db.shards(loaded.row.id)?;
    let logged = |id| Some(&rebuilt.outstanding.get(id)?.1.body);
    Ok(rebuilt.amendments.is_empty()
        && stored.len() == rebuilt.outstanding.len()
        && stored.iter().all(|it| logged(&it.id) == Some(&it.body))
        && rebuilt.search.state() == loaded.search.state()
        && loaded.tx.db.count_search_solutions(loaded.row.id)? == loaded.row.solutions)
}

/// Withdraws slices, their descendants and whatever was planned from their tallies, and reopens the
/// search to do them again. A kind that logs only some slices begins again.
pub fn void(loaded: &mut LoadedSearch, slices: &[LogId]) -> Result<()> {
    let db = loaded.tx.db;
    if slices.is_empty() {
        return Ok(());
    }
    // What an earlier kernel's slice added cannot be taken out of the checkpoint that follows it.
    if slices.iter().any(|&slice| slice <= loaded.row.old_log) {
        let (id, state) = (loaded.row.id, loaded.kind.begin(&loaded.row.spec, &[])?);
        db.abandon_audits(id)?;
        db.clear_log(id)?;
        db.log(id, None, &LogEntry::Begin { state }.encode())?;
        return repair(loaded);
    }
    for &slice in slices {
        let shard = LoggedSlice::decode(&db.logged(slice)?.entry)?.id;
        let reissued = rand::random();
        db.amend_logged(slice, Some(&LogEntry::Void { shard, reissued }.encode()))?;
    }
    repair(loaded)
}

/// Repeats the log, without the entries that do not follow from those before them.
fn rebuild(loaded: &LoadedSearch) -> Result<Rebuilt> {
    let db = loaded.tx.db;
    let first = db
        .next_logged(loaded.row.id, loaded.row.old_log)?
        .ok_or_else(|| malformed("the search's log is empty"))?;
    let (state, shards, slices) = match LogEntry::decode(&first.entry)? {
        LogEntry::Begin { state } => (state, Vec::new(), 0),
        LogEntry::Checkpoint {
            state,
            shards,
            slices,
        } => (state, shards, slices),
        _ => return Err(malformed("the search's log has no beginning")),
    };
    let mut rebuilt = Rebuilt {
        search: loaded.kind.open(&loaded.row.spec, &state)?,
        outstanding: HashMap::new(),
        planned: 0,
        slices,
        amendments: Vec::new(),
    };
    for (id, body) in shards {
        let demand = rebuilt.search.demand(&body)?;
        rebuilt.queue(id, Planned { body, demand });
    }
    let mut at = first.id;
    while let Some(logged) = db.next_logged(loaded.row.id, at)? {
        at = logged.id;
        let follows = match LogEntry::decode(&logged.entry)? {
            LogEntry::Plan { facts, shards } => {
                let amended = rebuilt.plan(facts, &shards)?;
                let amendment = amended.map(|entry| (at, Some(entry.encode())));
                rebuilt.amendments.extend(amendment);
                true
            }
            LogEntry::Slice(slice) => rebuilt.absorb(slice)?,
            LogEntry::Void { shard, reissued } => rebuilt
                .outstanding
                .remove(&shard)
                .map(|shard| rebuilt.outstanding.insert(reissued, shard))
                .is_some(),
            LogEntry::Begin { .. } | LogEntry::Checkpoint { .. } => false,
        };
        if !follows {
            rebuilt.amendments.push((at, None));
        }
    }
    Ok(rebuilt)
}

impl Rebuilt {
    fn queue(&mut self, id: ShardId, shard: Planned) {
        self.planned += 1;
        self.outstanding.insert(id, (self.planned, shard));
    }

    /// Plans again. A shard that comes out the same keeps its id, and so its slices. Returns the
    /// entry to log instead, if anything differs.
    fn plan(
        &mut self,
        logged_facts: Facts,
        logged: &[(ShardId, Vec<u8>)],
    ) -> Result<Option<LogEntry>> {
        let outstanding = self.outstanding.len();
        // The same room in the queue, so that a steady stream of shards comes out the same.
        let wanted = (logged_facts.wanted + outstanding)
            .saturating_sub(logged_facts.outstanding)
            .max(2);
        let facts = Facts {
            outstanding,
            wanted,
            ..logged_facts.clone()
        };
        let mut shards = Vec::new();
        for (place, planned) in self.search.plan(&facts)?.into_iter().enumerate() {
            let same = logged.get(place).filter(|(_, body)| *body == planned.body);
            let id = same.map_or_else(rand::random, |(id, _)| *id);
            shards.push((id, planned.body.clone()));
            self.queue(id, planned);
        }
        let differs = facts != logged_facts || shards != logged;
        Ok(differs.then_some(LogEntry::Plan { facts, shards }))
    }

    /// Absorbs a slice again if its shard is outstanding, and says whether it was.
    fn absorb(&mut self, slice: LoggedSlice) -> Result<bool> {
        let queued = self.outstanding.get(&slice.id);
        let Some(&(rank, _)) = queued.filter(|(_, shard)| shard.body == slice.shard) else {
            return Ok(false);
        };
        self.outstanding.remove(&slice.id);
        let remainder = self.search.absorb(slice.evidence.report(&slice.shard))?;
        for (id, shard) in slice.children.into_iter().zip(remainder) {
            self.outstanding.insert(id, (rank, shard));
        }
        self.slices += 1;
        Ok(true)
    }
}

/// Restores a search, and reopens it to redo whatever that has withdrawn.
pub fn repair(loaded: &mut LoadedSearch) -> Result<()> {
    restore(loaded)?;

    if matches!(loaded.row.stage, RunState::Done | RunState::Failed) {
        loaded.row.failure = None;
        loaded.open()?;
    }
    loaded.settle()?;
    loaded.save_certificate()?;
    LoadedSearch::unsettle_dependants(loaded.tx, &loaded.row)
}

/// Replaces a search's state and shards by what its log gives.
pub fn restore(loaded: &mut LoadedSearch) -> Result<()> {
    let (tx, rebuilt) = (loaded.tx, rebuild(loaded)?);
    for (id, entry) in &rebuilt.amendments {
        tx.db.amend_logged(*id, entry.as_deref())?;
    }
    loaded.row.solutions = tx.db.count_search_solutions(loaded.row.id)?;
    for shard in tx.db.shards(loaded.row.id)? {
        tx.db.delete_shard(shard.id)?;
    }
    (loaded.search, loaded.row.outstanding) = (rebuilt.search, 0);
    (loaded.row.planned, loaded.row.shards_done) = (rebuilt.planned, rebuilt.slices);
    for (id, (rank, shard)) in rebuilt.outstanding {
        loaded.enqueue(id, rank, shard)?;
    }
    Ok(())
}
