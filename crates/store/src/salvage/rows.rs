//! Copying the sound rows of every table, whatever the schema's version.

use std::collections::{BTreeMap, BTreeSet};

use knights_model::SearchId;
use rusqlite::{
    Connection, ErrorCode, Row, params_from_iter,
    types::{ToSqlOutput, ValueRef},
};
use xxhash_rust::xxh3::xxh3_64;

use super::pages::Damaged;
use crate::{Db, Result, database::sealed::Unsealed};

/// Copies every table. Returns the damaged ones, with the rows that they lost if that is known.
pub fn copy(damaged: &Damaged, new: &Connection) -> Result<BTreeMap<String, Option<u64>>> {
    let transaction = new.unchecked_transaction()?;
    let db = Db(&transaction);
    let mut losses = BTreeMap::new();
    let tables: Vec<String> = db.all(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'",
        [],
        |row| row.get(0),
    )?;
    for table in tables {
        let count = format!("SELECT count(*) FROM {table}");
        let before = damaged.row_counts.get(&table);
        let mut rejected = false;
        let read_all = damaged.read(&table, &mut |row| {
            rejected |= !insert(db, &table, row)?;
            Ok(())
        })?;
        let is_whole = read_all && !rejected;
        if !is_whole && table == "solutions" {
            // A solution never changes and has a checksum, so one from any page is sound.
            damaged.read_every_leaf(&table, &mut |row| insert(db, &table, row).map(drop))?;
        }
        let kept: u64 = db.value(&count, [])?;
        let lost = before.map(|before| before.saturating_sub(kept));
        if !is_whole || lost.is_some_and(|lost| lost > 0) {
            losses.insert(table, lost);
        }
    }
    // The number of a lost search or solution is not used again.
    damaged.read("sqlite_sequence", &mut |row| {
        if let Ok((table, last)) = <(String, i64)>::try_from(row) {
            let raise = "UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1";
            if db.execute(raise, (&table, last))? == 0 {
                db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))?;
            }
        }
        Ok(())
    })?;
    transaction.commit()?;
    Ok(losses)
}

/// Inserts a row unless it is there already, and says whether it is sound.
fn insert(db: Db, table: &str, row: &Row) -> Result<bool> {
    let columns = 0..row.as_ref().column_count();
    let values: Vec<_> = columns.map(|column| row.get_ref_unwrap(column)).collect();
    let is_garbled =
        |value: &ValueRef| matches!(value, ValueRef::Text(_)) && value.as_str().is_err();
    if values.iter().any(is_garbled) || !matches_checksum(table, row) {
        return Ok(false);
    }
    let marks = vec!["?"; values.len()].join(",");
    let statement = format!("INSERT INTO {table} VALUES ({marks}) ON CONFLICT DO NOTHING");
    let values = params_from_iter(values.into_iter().map(ToSqlOutput::Borrowed));
    match db.0.prepare_cached(&statement)?.execute(values) {
        Ok(_) => Ok(true),
        Err(error) => match error.sqlite_error_code() {
            Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch) => Ok(false),
            _ => Err(error.into()),
        },
    }
}

fn matches_checksum(table: &str, row: &Row) -> bool {
    let is_sealed = |column| row.get::<_, Unsealed>(column).is_ok();
    match table {
        "states" => is_sealed("state"),
        "shards" => is_sealed("body"),
        "log" => is_sealed("entry"),
        "certificates" => is_sealed("certificate"),
        "solutions" => row
            .get::<_, Vec<u8>>("body")
            .is_ok_and(|body| row.get("hash") == Ok(xxh3_64(&body) as i64)),
        _ => true,
    }
}

/// Deletes the rows that refer to lost rows, and returns the lost searches among those.
pub fn delete_orphans(new: &Connection) -> Result<BTreeSet<SearchId>> {
    let db = Db(new);
    let references: Vec<(String, String, String, String)> = db.all(
        r#"SELECT name, "from", "table", coalesce("to", 'rowid')
           FROM sqlite_schema, pragma_foreign_key_list(name) WHERE type = 'table'
           ORDER BY "table" != 'searches', "table" != 'log'"#,
        [],
        |row| row.try_into(),
    )?;
    let mut searches = BTreeSet::new();
    for (child, column, parent, key) in references {
        let orphans = format!("FROM {child} WHERE {column} NOT IN (SELECT {key} FROM {parent})");
        if parent == "searches" {
            let query = format!("SELECT DISTINCT {column} {orphans}");
            searches.extend(db.all(&query, [], |row| row.get::<_, SearchId>(0))?);
        }
        db.execute(&format!("DELETE {orphans}"), [])?;
    }
    Ok(searches)
}
