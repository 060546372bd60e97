//! A search's life on one machine.

use nix::sys::signal::Signal;

use crate::support::{Scratch, wait_until};

const ENDLESS: &str = "cover 31 --method local --threads 1";

#[test]
fn an_interrupted_search_prints_its_cover_pauses_and_goes_on() {
    let scratch = Scratch::new();
    for (signal, code, start) in [
        (Signal::SIGINT, 130, "new"),
        (Signal::SIGTERM, 143, "continuing"),
    ] {
        let before = scratch.shards_done(1);
        let search = scratch.spawn(&format!("{ENDLESS} --time 1h -o cover.txt"));
        wait_until("it has moved on", || scratch.shards_done(1) > before + 2);
        search
            .stop(signal)
            .exits(code)
            .says(&format!("{start} search 1"));
        assert_eq!(scratch.json("searches 1")["state"], "paused");
        assert_eq!(scratch.read("cover.txt"), scratch.ok("best 31").as_bytes());
    }
}

#[test]
fn a_killed_search_loses_nothing_and_goes_on() {
    let scratch = Scratch::new();
    let search = scratch.spawn(&format!("{ENDLESS} --time 1h"));
    wait_until("it has begun", || scratch.shards_done(1) > 5);
    let (done, best) = (
        scratch.shards_done(1),
        scratch.json("best 31")["knights"].as_u64(),
    );
    search.stop(Signal::SIGKILL);
    let kept = scratch.shards_done(1);
    assert!(kept >= done);
    let again = scratch.spawn(&format!("{ENDLESS} --time 1h --json"));
    wait_until("it has moved on", || scratch.shards_done(1) > kept);
    assert!(
        again
            .stop(Signal::SIGINT)
            .says("continuing search 1")
            .json()["knights"]
            .as_u64()
            <= best
    );
}

#[test]
fn many_commands_share_one_new_database() {
    let scratch = Scratch::new();
    let boards = [9, 9, 10, 10, 11, 12];
    let commands = boards.map(|side| scratch.spawn(&format!("cover {side} --threads 1 --json")));
    let sizes = commands.map(|command| command.finish().exits(0).json()["knights"].clone());
    assert_eq!(sizes, [14, 14, 16, 16, 21, 24]);
    assert_eq!(scratch.json("searches").as_array().unwrap().len(), 4);
}

#[test]
fn a_search_stays_open_for_the_command_that_is_still_on_it() {
    let scratch = Scratch::new();
    let mut first = scratch.spawn(&format!("{ENDLESS} --time 1h"));
    wait_until("it has begun", || scratch.shards_done(1) > 2);
    assert_eq!(
        scratch.json(&format!("{ENDLESS} --target 400"))["state"],
        "open"
    );
    assert!(first.has_ended().is_none());
    scratch.ok("pause 1");
    assert_eq!(
        first
            .finish()
            .exits(0)
            .says("paused")
            .stdout
            .lines()
            .count(),
        31
    );
}

#[test]
fn a_stricter_goal_continues_the_same_search() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("cover 23 --target 100")["state"], "paused");
    let stricter = scratch.json("cover 23 --target 83");
    assert_eq!(stricter["search"], 1);
    assert!(stricter["knights"].as_u64().unwrap() <= 83);
    assert_eq!(scratch.json("resume 1")["knights"], stricter["knights"]);
}

#[test]
fn fresh_cancel_and_a_seed_each_start_another_search() {
    let scratch = Scratch::new();
    let id = |options: &str| scratch.ok(&format!("cover 30 --detach {options}"));
    assert_eq!(
        [
            id(""),
            id("--threads 1 --priority 3"),
            id("--fresh"),
            id(""),
            id("--seed 1")
        ],
        ["1\n", "1\n", "2\n", "2\n", "3\n"]
    );
    scratch.ok("cancel 2");
    scratch.run("resume 2").exits(2).says("cancelled");
    assert_eq!(id(""), "4\n");
}

#[test]
fn forgetting_drops_the_proof_and_keeps_the_cover() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("cover 11")["optimal"], true);
    assert_eq!(scratch.json("cover 11 --method local")["state"], "done");
    scratch.ok("forget 1");
    let best = scratch.json("best 11");
    assert_eq!(
        (best["knights"].as_u64(), best["optimal"].as_bool()),
        (Some(21), Some(false))
    );
    assert_eq!(scratch.json("searches 2")["state"], "paused");
    scratch.run("searches 1").exits(2).says("no search 1");
}

#[test]
fn a_backup_taken_during_a_search_goes_on_by_itself() {
    let scratch = Scratch::new();
    scratch
        .run("backup copy.db")
        .exits(2)
        .says("k.db does not exist");
    let _search = scratch.spawn(&format!("{ENDLESS} --time 1h"));
    wait_until("it has begun", || scratch.shards_done(1) > 3);
    scratch.ok("backup copy.db");
    scratch.run("backup copy.db").exits(2).says("exists");
    assert!(
        scratch.json("searches 1 --db copy.db")["shards_done"]
            .as_u64()
            .unwrap()
            > 3
    );
    scratch
        .run(&format!("{ENDLESS} --target 160 --db copy.db"))
        .exits(0)
        .says("continuing search 1");
}

#[test]
fn ctrl_c_works_while_another_process_holds_the_database() {
    let scratch = Scratch::new();
    let search = scratch.spawn(&format!("{ENDLESS} --time 1h"));
    wait_until("it has begun", || scratch.shards_done(1) > 0);
    let holder = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    search
        .stop(Signal::SIGINT)
        .exits(130)
        .says("without an answer");
}

#[test]
fn an_audit_recounts_the_solutions_behind_a_bound() {
    let scratch = Scratch::new();
    let sample = "bound 6 --method sample --tours 200";
    let bound = scratch.json(sample)["lower_bound"].clone();
    assert_eq!(scratch.json("audit 1 --fraction 1")["passed"], true);
    let database = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
    database
        .execute("UPDATE searches SET solution_members = 100000", [])
        .unwrap();
    scratch.run("audit 1").exits(1);
    assert_eq!(scratch.json(sample)["lower_bound"], bound);
}
