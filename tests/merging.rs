//! `merge`.

use std::{collections::BTreeMap, fs, os::unix::fs::PermissionsExt};

use nix::sys::signal::Signal;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{OWNER, Scratch, wait_until};

fn searches(summary: &Value) -> [u64; 4] {
    ["new", "advanced", "known", "refused"].map(|key| summary["searches"][key].as_u64().unwrap())
}

fn count(scratch: &Scratch, database: &str, from: &str) -> i64 {
    let query = format!("SELECT count(*) FROM {from}");
    let count = Connection::open(scratch.path(database))
        .and_then(|it| it.query_row(&query, [], |row| row.get(0)));
    count.unwrap_or(0)
}

/// Runs a search until it has absorbed another slice.
fn advance(scratch: &Scratch, command: &str, database: &str) {
    let slices = || count(scratch, database, "log WHERE worker NOT NULL");
    scratch.ok(&format!("searches --db {database}"));
    let (before, process) = (
        slices(),
        scratch.spawn(&format!("{command} --threads 1 --db {database}")),
    );
    wait_until("it has absorbed a slice", || slices() > before);
    process.stop(Signal::SIGINT).exits(130);
}

#[test]
fn a_released_database_arrives_whole_and_is_left_as_it_is() {
    let scratch = Scratch::new();
    let released = fs::read(format!(
        "{}/../../tests/data/0.1.0.db",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    fs::create_dir(scratch.path("theirs")).unwrap();
    scratch.write("theirs/old.db", &released);
    scratch.write("upgraded.db", &released);
    fs::set_permissions(
        scratch.path("theirs/old.db"),
        fs::Permissions::from_mode(0o444),
    )
    .unwrap();
    scratch.ok("cover 5x6");

    let merged = scratch.json("merge theirs/old.db --name Ada");
    assert_eq!(searches(&merged), [20, 0, 0, 0]);
    assert_eq!(
        merged["solutions"]["new"],
        count(&scratch, "upgraded.db", "solutions")
    );
    let again = scratch.json("merge theirs/old.db");
    assert_eq!(
        (searches(&again), &again["solutions"]["new"]),
        ([0, 0, 20, 0], &json!(0))
    );
    assert_eq!(searches(&scratch.json("merge upgraded.db")), [0, 0, 20, 0]);
    assert_eq!(scratch.read("theirs/old.db"), released);
    assert_eq!(fs::read_dir(scratch.path("theirs")).unwrap().count(), 1);

    let (ours, theirs) = (
        scratch.json("searches"),
        scratch.json("searches --db upgraded.db"),
    );
    for (ours, theirs) in ours.as_array().unwrap()[1..]
        .iter()
        .zip(theirs.as_array().unwrap())
    {
        for key in ["result", "work", "shards_done", "created_at"] {
            assert_eq!(ours[key], theirs[key], "{theirs:#}");
        }
        assert_eq!(
            (&ours["merged_from"], &ours["original_search"]),
            (&json!("Ada"), &theirs["search"])
        );
        assert_eq!(
            ours["state"] == "done",
            theirs["state"] == "done",
            "{theirs:#}"
        );
        assert_ne!(ours["state"], "open");
    }
    let best = scratch
        .run("best 13 --json")
        .exits(0)
        .says("merged from Ada")
        .json();
    assert_eq!(best["optimal"], true);
    assert_eq!(
        best["worker"],
        scratch.json("best 13 --db upgraded.db")["worker"]
    );
    assert_eq!(scratch.json("table total")[0]["merged_from"], "Ada");
    let resumed = scratch
        .run("count 6x7 --method enumerate")
        .exits(0)
        .says("(merged from Ada)");
    assert_eq!(resumed.stdout, "1067638\n");
}

#[test]
fn an_unfinished_search_goes_back_and_forth_and_loses_no_work() {
    let (scratch, command) = (Scratch::new(), "count 6x8 --method enumerate");
    let merge = |from: &str, to: &str| searches(&scratch.json(&format!("merge {from} --db {to}")));
    advance(&scratch, command, "a.db");
    assert_eq!(merge("a.db", "b.db"), [1, 0, 0, 0]);
    assert_eq!(merge("b.db", "a.db"), [0, 0, 1, 0]);
    advance(&scratch, command, "b.db");
    assert_eq!(merge("a.db", "b.db"), [0, 0, 1, 0]);
    assert_eq!(merge("b.db", "a.db"), [0, 1, 0, 0]);
    assert_eq!(
        scratch.json("searches 1 --db a.db")["merged_from"],
        "a.db, then b.db"
    );

    // Each now has slices that the other lacks, so both copies are kept.
    advance(&scratch, command, "a.db");
    advance(&scratch, command, "b.db");
    assert_eq!(merge("b.db", "a.db"), [1, 0, 0, 0]);
    assert_eq!(merge("a.db", "b.db"), [1, 0, 1, 0]);
    assert_eq!(merge("b.db", "a.db"), [0, 0, 2, 0]);
    let work = |search: &Value| search["work"].as_str().unwrap().parse::<u64>().unwrap();
    let both = scratch.json("searches --db a.db");
    let furthest = both
        .as_array()
        .unwrap()
        .iter()
        .max_by_key(|it| work(it))
        .unwrap();
    let continued = scratch.run(&format!("{command} --db a.db --threads 0 --time 0 --json"));
    assert_eq!(work(&continued.json()), work(furthest));
    for search in [1, 2] {
        assert_eq!(
            scratch.json(&format!("audit {search} --fraction 0 --db a.db"))["adds_up"],
            true
        );
    }
}

#[test]
fn a_merge_works_between_running_coordinators() {
    let scratch = Scratch::new();
    let (_ours, _theirs) = (
        scratch.coordinator(""),
        scratch.coordinator("--db other.db"),
    );
    scratch.write("holes.txt", "...\n.#.\n...\n");
    for command in [
        "cover 9 --method exact --all",
        "count 3 --holes holes.txt --open --method enumerate --keep",
        "count 6 --detach",
    ] {
        scratch.ok(&format!("{command} --db other.db"));
    }
    let before = ["other.db", "other.db-wal"].map(|name| scratch.read(name));
    assert_eq!(
        searches(&scratch.json(&format!("merge other.db {OWNER}"))),
        [3, 0, 0, 0]
    );
    assert_eq!(
        ["other.db", "other.db-wal"].map(|name| scratch.read(name)),
        before
    );
    assert_eq!(
        count(&scratch, "k.db", "stored_tours"),
        count(&scratch, "other.db", "stored_tours")
    );
    assert_eq!(scratch.json("searches 3")["state"], "paused");
    assert_eq!(
        scratch.json("audit 1 --fraction 1 --threads 1")["passed"],
        true
    );

    // Ours is queued and has no worker. Their finished copy ends it.
    scratch.ok("resume 3 --detach");
    scratch.ok("count 6 --db other.db");
    assert_eq!(searches(&scratch.json("merge other.db")), [0, 1, 2, 0]);
    assert_eq!(
        scratch.json(&format!("searches 3 {OWNER}"))["count"],
        "9862"
    );
}

#[test]
fn the_latest_commits_of_a_crashed_database_arrive_and_its_side_files_stay() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--db other.db");
    scratch.ok("count 5x6 --db other.db");
    drop(coordinator);
    let files = || {
        ["other.db", "other.db-wal", "other.db-shm"].map(|name| fs::read(scratch.path(name)).ok())
    };
    for database in ["with-index.db", "without-index.db"] {
        let before = files();
        assert_eq!(
            searches(&scratch.json(&format!("merge other.db --db {database}"))),
            [1, 0, 0, 0]
        );
        assert!(files() == before, "{database}");
        fs::remove_file(scratch.path("other.db-shm")).ok();
    }
}

#[test]
fn a_killed_merge_is_finished_by_the_next() {
    let scratch = Scratch::new();
    scratch.ok("count 5x8 --method enumerate --keep --db other.db");
    scratch.ok("cover 1..7 --db other.db");
    scratch.ok("searches");
    let merging = scratch.spawn("merge other.db");
    wait_until("some solutions have arrived", || {
        count(&scratch, "k.db", "solutions") > 0
    });
    drop(merging);
    let [new, advanced, known, refused] = searches(&scratch.json("merge other.db"));
    assert_eq!([new + known, advanced, refused], [8, 0, 0]);
    for table in ["solutions", "searches", "search_solutions", "log", "bounds"] {
        assert_eq!(
            count(&scratch, "k.db", table),
            count(&scratch, "other.db", table),
            "{table}"
        );
    }
}

/// Gives search 1 of `other.db` the question of another, as a faulty program might have answered it.
fn mislabel(scratch: &Scratch, from: &str, to: &str) {
    let database = Connection::open(scratch.path("other.db")).unwrap();
    let (rows, cols) = to.split_once('x').unwrap();
    let change = "UPDATE searches SET spec = replace(spec, ?1, ?2), asked_rows = ?3, asked_cols = ?4 WHERE id = 1";
    assert_eq!(database.execute(change, [from, to, rows, cols]), Ok(1));
}

#[test]
fn two_counts_of_one_question_are_both_shown_and_neither_is_tabled() {
    let scratch = Scratch::new();
    scratch.ok("count 3x12 --method enumerate --db other.db");
    mislabel(&scratch, "3x12", "3x10");
    scratch
        .run("table tours --rows 3 --db other.db")
        .exits(0)
        .says("DIFFERS from the published 16");
    scratch.ok("count 3x10");
    let both = "search 1 has 16, and search 2 (merged from other.db) has 176";
    for _ in 0..2 {
        let merged = scratch
            .run("merge other.db --json")
            .exits(1)
            .says(both)
            .json();
        assert_eq!(merged["disagreements"][0]["searches"], json!([1, 2]));
    }
    for command in ["searches", "searches 2", "count 3x10"] {
        scratch.run(command).exits(0).says(both);
    }
    let row = &scratch
        .run("table tours --rows 3 --json")
        .exits(0)
        .says(both)
        .json()[0];
    assert_eq!(
        (&row["claim"], &row["count"]),
        (&json!("disputed"), &Value::Null)
    );
    scratch.ok("forget 2");
    assert_eq!(scratch.terms("table tours --rows 3"), "5 16\n");
}

#[test]
fn a_bound_above_a_cover_is_shown_whichever_side_it_is_on() {
    let scratch = Scratch::new();
    scratch.ok("cover 7x9 --method local --target 20 --db other.db");
    mislabel(&scratch, "7x9", "5x5");
    scratch.ok("cover 5 --db true.db");
    fs::copy(scratch.path("other.db"), scratch.path("false.db")).unwrap();
    for (from, to) in [("true.db", "false.db"), ("other.db", "true.db")] {
        let merged = scratch.run(&format!("merge {from} --db {to}")).exits(1);
        merged.says("but a verified cover has 5 knights");
        let best = scratch.json(&format!("best 5 --db {to}"));
        assert_eq!([&best["knights"], &best["lower_bound"]], [5, 5]);
    }
}

#[test]
fn a_command_continues_the_search_that_a_merge_has_not_refuted() {
    for run in ["--target 80", "--detach"] {
        let scratch = Scratch::new();
        scratch.ok(&format!("cover 20x21 --method local {run} --db other.db"));
        mislabel(&scratch, "20x21", "7x7");
        let command = "cover 7 --method local --target 20";
        scratch.ok(&format!("{command} --db true.db"));
        scratch.run("merge true.db --db other.db").exits(1);
        assert_eq!(scratch.json("searches 1 --db other.db")["state"], "failed");
        assert_eq!(
            scratch.json(&format!("{command} --db other.db"))["search"],
            2
        );
    }
}

#[test]
fn what_is_wrong_in_the_other_database_is_named_and_left_out() {
    let scratch = Scratch::new();
    for command in ["cover 6 --method exact --all", "count 6", "count 5x6"] {
        scratch.ok(&format!("{command} --db other.db"));
    }
    let database = Connection::open(scratch.path("other.db")).unwrap();
    // A cover whose checksum fits, filed under another board, and a log that lacks a slice.
    database
        .execute_batch(
            "UPDATE solutions SET family = 'cover 4x9' WHERE id = (SELECT max(id) FROM solutions);
             DELETE FROM log WHERE id = (SELECT max(id) FROM log WHERE search = 2)",
        )
        .unwrap();
    let ran = scratch.run("merge other.db --json").exits(1);
    assert_eq!(
        (searches(&ran.json()), &ran.json()["solutions"]["invalid"]),
        ([1, 0, 0, 2], &json!(1))
    );
    ran.says("not a cover of 4x9")
        .says("which is not valid")
        .says("does not add up");

    scratch.write("notes.txt", "no database");
    scratch.write("empty.db", "");
    let refusals = BTreeMap::from([
        ("absent.db", "not a file"),
        ("k.db", "merge into"),
        ("notes.txt", "notes.txt"),
        ("empty.db", "empty.db"),
    ]);
    for (file, reason) in refusals {
        scratch.run(&format!("merge {file}")).exits(2).says(reason);
    }
}
