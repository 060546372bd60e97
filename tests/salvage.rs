//! `salvage`, on databases whose pages are overwritten.

use rusqlite::Connection;

use crate::support::Scratch;

const PAGE: usize = 4096;
/// The tours of 6x6, and the classes of them.
const TOURS: &str = "9862";
const CLASSES: u64 = 1245;

/// A folder whose `k.db` has a count that kept its tours, a count and a proof.
fn filled() -> Scratch {
    let scratch = Scratch::new();
    for search in ["count 6 --keep", "count 6", "cover 8 --method exact"] {
        scratch.ok(search);
    }
    scratch
}

/// A table's pages of one type, in order.
fn pages(scratch: &Scratch, table: &str, kind: &str) -> Vec<usize> {
    let database = Connection::open(scratch.path("k.db")).unwrap();
    let query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype LIKE ? ORDER BY path";
    let mut statement = database.prepare(query).unwrap();
    let pages = statement.query_map([table, kind], |row| row.get(0));
    pages.unwrap().map(Result::unwrap).collect()
}

/// Salvages a damaged copy of `k.db` into `new.db`, and returns the report.
fn salvage(scratch: &Scratch, damage: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = scratch.read("k.db");
    damage(&mut bytes);
    scratch.write("damaged.db", &bytes);
    std::fs::remove_file(scratch.path("new.db")).ok();
    let report = scratch.ok("salvage damaged.db new.db");
    assert_eq!(scratch.read("damaged.db"), bytes);
    let new = Connection::open(scratch.path("new.db")).unwrap();
    let health: String = new
        .query_row("PRAGMA integrity_check", [], |row| row.get(0))
        .unwrap();
    assert_eq!(health, "ok");
    report
}

fn overwrite(page: usize) -> impl FnOnce(&mut Vec<u8>) {
    move |bytes| bytes[(page - 1) * PAGE..][..PAGE].fill(b'X')
}

fn tours(scratch: &Scratch) -> u64 {
    let listed = scratch.json("solutions 6 --tours --db new.db");
    listed.as_array().unwrap().len() as u64
}

#[test]
fn a_damaged_root_loses_no_solution_and_falsifies_no_result() {
    let scratch = filled();
    for table in [
        "solutions",
        "solution_counts",
        "best_solutions",
        "labels",
        "certificates",
        "bounds",
        "states",
        "shards",
        "log_by_search",
    ] {
        let report = salvage(&scratch, overwrite(pages(&scratch, table, "%")[0]));
        assert!(report.contains("and 3 searches"), "{table}: {report}");
        assert_eq!(tours(&scratch), CLASSES, "{table}");
        assert_eq!(
            scratch.json("best 8 --db new.db")["lower_bound"],
            12,
            "{table}"
        );
        let count = scratch.json("count 6 --db new.db");
        assert!(
            count["count"] == TOURS && count["search"] == 2,
            "{table}: {count}"
        );
    }
}

#[test]
fn what_a_damaged_page_held_is_named_as_lost() {
    let scratch = filled();
    let report = salvage(&scratch, overwrite(pages(&scratch, "solutions", "leaf")[3]));
    let lost = CLASSES - tours(&scratch);
    assert!((1..100).contains(&lost), "{report}");
    assert!(
        report.contains(&format!("lost {lost} tours of 6x6")),
        "{report}"
    );
    assert!(
        report.contains("search 1 (count/enumerate on 6x6) is lost"),
        "{report}"
    );
    assert_eq!(scratch.json("count 6 --db new.db")["search"], 2);

    let report = salvage(&scratch, overwrite(pages(&scratch, "searches", "leaf")[0]));
    assert!(
        report.contains("search 3 (its question is unreadable) is lost"),
        "{report}"
    );
    assert_eq!(tours(&scratch), CLASSES);
    assert_eq!(scratch.json("count 6 --db new.db")["search"], 4);

    let report = salvage(&scratch, overwrite(pages(&scratch, "log", "leaf")[0]));
    assert!(report.contains("its log has gaps"), "{report}");
    assert_eq!(scratch.json("count 6 --keep --db new.db")["count"], TOURS);
}

#[test]
fn a_file_that_is_cut_short_keeps_the_rest() {
    let scratch = filled();
    let end = pages(&scratch, "solutions", "leaf")
        .into_iter()
        .max()
        .unwrap();
    let report = salvage(&scratch, |bytes| bytes.truncate((end - 2) * PAGE + 100));
    assert!((1000..CLASSES).contains(&tours(&scratch)), "{report}");
    assert_eq!(scratch.json("count 6 --db new.db")["count"], TOURS);
}

#[test]
fn a_damaged_schema_loses_no_solution() {
    let scratch = filled();
    for page in pages(&scratch, "sqlite_schema", "leaf") {
        let report = salvage(&scratch, overwrite(page));
        assert_eq!(tours(&scratch), CLASSES, "{report}");
        assert_eq!(scratch.json("count 6 --db new.db")["count"], TOURS);
    }
}

#[test]
fn the_commits_in_a_wal_are_salvaged_too() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("");
    scratch.ok("count 6");
    drop(coordinator);
    assert!(
        scratch
            .ok("salvage k.db new.db")
            .contains("nothing was lost")
    );
    assert_eq!(scratch.json("searches 1 --db new.db")["count"], TOURS);
    scratch.run("salvage k.db new.db").exits(2).says("exists");
}
