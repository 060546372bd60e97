//! Taking in another database's searches. No stored slice is ever lost to one.

use knights_board::Problem;
use knights_model::{Merge, RunState, SearchId};
use knights_proto::{Merged, merged};
use knights_store::{SearchCopy, SearchRow};

use super::{Parcel, progress::Progress};
use crate::{
    audit::log::LogEntry,
    error::{Error, Result, malformed, usage},
    search::loaded::LoadedSearch,
    transaction::Transaction,
};

/// Takes in each search whole, or says why not.
pub fn parcel(tx: Transaction, Parcel { source, searches }: Parcel) -> Result<Vec<Merged>> {
    let merge = |mut copy: SearchCopy| {
        let (source, search, merged_at) = (source.clone(), copy.row.id, tx.now);
        copy.merges.push(Merge {
            source,
            search,
            merged_at,
        });
        match tx.attempt(|| take_in(tx, copy)) {
            Err(refusal @ (Error::Refused(_) | Error::Malformed(_))) => Ok(Merged {
                result: Some(merged::Result::Refused(refusal.to_string())),
                warning: None,
            }),
            other => other,
        }
    };
    searches.into_iter().map(merge).collect()
}

fn take_in(tx: Transaction, mut copy: SearchCopy) -> Result<Merged> {
    let db = tx.db;
    let current = db.latest_search(&copy.row.kind, &copy.row.spec)?;
    let (behind, warning) = match compare(tx, &copy)? {
        Relation::Known(id) => {
            let result = Some(merged::Result::Known(id));
            return Ok(Merged {
                result,
                warning: None,
            });
        }
        Relation::Ahead(id) => (Some(tx.row(id)?), None),
        Relation::Apart(warning) => (None, warning),
    };
    let theirs = &copy.row;
    let (ours, result) = match behind {
        Some(ours) => {
            db.clear_search(ours.id)?;
            let result = merged::Result::Updated(ours.id);
            (ours, result)
        }
        None => {
            let SearchRow {
                kind, spec, goal, ..
            } = theirs;
            let id = db.create_search(
                kind,
                theirs.versions,
                spec,
                theirs.asked,
                &[],
                theirs.created_at,
            )?;
            let goal = goal.clone();
            (
                SearchRow {
                    goal,
                    ..tx.row(id)?
                },
                merged::Result::Added(id),
            )
        }
    };
    copy.row = with_progress(ours, copy.row);
    let arrived = paste(tx, copy)?;
    let preferred =
        current.filter(|it| it.id != arrived.id && claim_to_go_on(it) >= claim_to_go_on(&arrived));
    db.prefer_search(&preferred.unwrap_or(arrived))?;
    Ok(Merged {
        result: Some(result),
        warning,
    })
}

/// How a search stands to the stored copies of it.
enum Relation {
    /// This one has all that it has.
    Known(SearchId),
    /// It has all that this one has, and more.
    Ahead(SearchId),
    /// There is none, or each has work that the other lacks. Its owner may need a warning.
    Apart(Option<String>),
}

fn compare(tx: Transaction, copy: &SearchCopy) -> Result<Relation> {
    let db = tx.db;
    let mut copies = Vec::new();
    for row in db.copies_of(&copy.row)? {
        let progress = Progress::new(&row, db.whole_log(row.id)?, &db.audits(row.id)?);
        copies.push((row, progress));
    }
    if copies.is_empty() {
        return Ok(Relation::Apart(None));
    }
    let theirs = Progress::new(&copy.row, copy.log.iter().cloned(), &copy.audits);
    let find = |test: &dyn Fn(&Progress) -> bool| {
        let found = copies.iter().find(|(_, ours)| test(ours));
        found.map(|(row, _)| row)
    };
    if let Some(row) = find(&|ours| ours.holds(&theirs)) {
        return Ok(Relation::Known(row.id));
    }
    if let Some(SearchRow { id, .. }) = find(&|ours| ours.voided > theirs.voided) {
        return Err(usage(format!(
            "an audit has voided work in its copy here, search {id}; merge this database into that one, and audit it there"
        )));
    }
    match find(&|ours| theirs.holds(ours)) {
        Some(SearchRow { id, .. }) if db.count_audits(*id, None)? > 0 => Err(usage(format!(
            "its copy here, search {id}, is being audited; merge again once that is done"
        ))),
        Some(row) => Ok(Relation::Ahead(row.id)),
        None => Ok(Relation::Apart(find(&|ours| ours.voided < theirs.voided).map(|SearchRow { id, .. }| {
            format!("an audit there has voided work that search {id} here may rest on; run `knights audit {id}`")
        }))),
    }
}

/// Our search as its owner runs it, with their progress. A merge sets no worker going.
fn with_progress(ours: SearchRow, theirs: SearchRow) -> SearchRow {
    let stage = match (ours.stage, theirs.stage) {
        (_, RunState::Done) => RunState::Done,
        (stage @ (RunState::Open | RunState::Cancelled), _) => stage,
        (_, RunState::Open) => RunState::Paused,
        (_, stage) => stage,
    };
    SearchRow {
        stage,
        failure: theirs.failure.filter(|_| stage == RunState::Failed),
        versions: theirs.versions,
        old_log: theirs.old_log,
        outstanding: theirs.outstanding,
        planned: theirs.planned,
        shards_done: theirs.shards_done,
        work: theirs.work,
        busy_micros: theirs.busy_micros,
        solutions: theirs.solutions,
        ..ours
    }
}

/// Stores a search, and works out its claims afresh from its state.
fn paste(tx: Transaction, mut copy: SearchCopy) -> Result<SearchRow> {
    let db = tx.db;
    // A copy that has gone its own way may have the same shards queued.
    let mut renamed = Vec::new();
    for queued in &mut copy.shards {
        if db.shard(queued.id)?.is_some() {
            let reissued = rand::random();
            let shard = std::mem::replace(&mut queued.id, reissued);
            renamed.push(LogEntry::Void { shard, reissued });
        }
    }
    let queued = copy.shards.len();
    let row = db.paste_search(copy)?;
    for entry in renamed {
        db.log(row.id, None, &entry.encode())?;
    }
    if queued != row.outstanding || db.count_search_solutions(row.id)? != row.solutions {
        return Err(malformed("some of its shards or solutions are missing"));
    }
    let mut loaded = LoadedSearch::load(tx, row)?;
    loaded.settle()?;
    Ok(loaded.row)
}

/// Of a question's searches, its command goes on with the one for which this is greatest.
fn claim_to_go_on(row: &SearchRow) -> (u8, u128) {
    match row.stage {
        RunState::Open => (4, 0),
        RunState::Done => (3, 0),
        RunState::Paused => (2, row.work),
        RunState::Failed => (1, 0),
        RunState::Cancelled => (0, 0),
    }
}

/// Judges these searches again, since a later arrival may settle or refute one.
pub fn reassess(tx: Transaction, searches: &[SearchId]) -> Result<()> {
    for &id in searches {
        let stands = |row: &SearchRow| !matches!(row.stage, RunState::Failed | RunState::Cancelled);
        let Some(row) = tx.db.search(id)?.filter(stands) else {
            continue;
        };
        let has_bounds =
            |problem: Problem| problem.minimises() || problem.bounded_board().is_none();
        let problem = tx.kind_of(&row).and_then(|it| it.problem(&row.spec).ok());
        if !problem.is_some_and(has_bounds) {
            continue;
        }
        let mut loaded = LoadedSearch::load(tx, row)?;
        // An open search settles at its next report, unless it has no future.
        if loaded.row.stage != RunState::Open || loaded.refutation()?.is_some() {
            loaded.settle()?;
        }
        if loaded.row.stage == RunState::Failed {
            prefer_another(tx, &loaded.row)?;
        }
    }
    Ok(())
}

/// If its question's command would continue `failed`, has it continue a better search instead.
fn prefer_another(tx: Transaction, failed: &SearchRow) -> Result<()> {
    let (db, SearchRow { kind, spec, .. }) = (tx.db, failed);
    if db
        .latest_search(kind, spec)?
        .is_some_and(|it| it.id == failed.id)
    {
        let searches = db.searches_asking(kind, spec)?;
        let best = searches.iter().max_by_key(|it| claim_to_go_on(it));
        db.prefer_search(best.unwrap_or(failed))?;
    }
    Ok(())
}
