//! Each mistake gets a clear error, and damages nothing.

use std::{
    fs::Permissions,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    process::Command,
};

use crate::support::{OWNER, Process, Scratch};

#[test]
fn bad_questions_start_no_search() {
    let scratch = Scratch::new();
    for (arguments, code, words) in [
        ("cover 0", 2, "not a board"),
        ("cover 8y8", 2, "not a board"),
        ("cover 2001", 2, "limited to 2000"),
        ("cover 5x900000000", 2, "limited to 2000"),
        ("cover 3 --rule total", 1, "has no total cover"),
        ("cover 6x8 --symmetry diagonal", 2, "not square"),
        ("cover 8 --time soon", 2, "90s"),
        ("cover 8 -o cover.mid", 2, "cannot be written as midi"),
        ("cover 8 -o nowhere/cover.txt", 2, "cannot write"),
        ("cover 8 --from missing.txt", 2, "cannot read missing.txt"),
        ("resume 9", 2, "no search 9"),
        ("best 8", 1, "no cover of 8x8 is stored"),
    ] {
        assert_eq!(scratch.run(arguments).exits(code).says(words).stdout, "");
    }
    assert_eq!(scratch.ok("searches --json"), "[]\n");
}

#[test]
fn a_file_that_is_not_our_database_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write(
        "notes.txt",
        "My notes on knights, which are not a database.\n".repeat(40),
    );
    scratch.write("short.txt", "\n");
    rusqlite::Connection::open(scratch.path("other.db"))
        .unwrap()
        .execute("CREATE TABLE pets (name)", [])
        .unwrap();
    for name in ["notes.txt", "short.txt", "other.db"] {
        let before = scratch.read(name);
        scratch
            .run(&format!("cover 8 --db {name}"))
            .exits(2)
            .says(name)
            .says("not a knights database");
        assert_eq!(scratch.read(name), before);
    }
}

#[test]
fn a_newer_database_is_left_alone() {
    let scratch = Scratch::new();
    scratch.ok("cover 8");
    rusqlite::Connection::open(scratch.path("k.db"))
        .unwrap()
        .pragma_update(None, "user_version", 999)
        .unwrap();
    let before = scratch.read("k.db");
    scratch.run("cover 9").exits(3).says("upgrade knights");
    assert_eq!(scratch.read("k.db"), before);
}

#[test]
fn a_corrupt_database_is_named_as_such() {
    let scratch = Scratch::new();
    scratch.ok("cover 8");
    let mut bytes = scratch.read("k.db");
    bytes[4096..].fill(0xAB);
    scratch.write("k.db", &bytes);
    scratch.run("best 8").exits(3).says("corrupt");
    scratch
        .run("coordinator --listen 127.0.0.1:0")
        .exits(3)
        .says("corrupt");
    assert_eq!(scratch.read("k.db"), bytes);
}

#[test]
fn a_damaged_tally_is_never_printed_as_a_count() {
    let scratch = Scratch::new();
    scratch.ok("count 6");
    let database = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
    let mut state: Vec<u8> = database
        .query_row("SELECT state FROM states", [], |row| row.get(0))
        .unwrap();
    let last_of_the_tally = state.len() - 9;
    state[last_of_the_tally] ^= 1;
    database
        .execute("UPDATE states SET state = ?", [state])
        .unwrap();
    assert_eq!(scratch.run("count 6").exits(3).says("corrupt").stdout, "");
}

#[test]
fn missing_shards_fail_a_count_until_an_audit_puts_them_back() {
    let scratch = Scratch::new();
    scratch.ok("count 6 --detach");
    rusqlite::Connection::open(scratch.path("k.db"))
        .unwrap()
        .execute("DELETE FROM shards WHERE rank = 1", [])
        .unwrap();
    scratch.run("count 6").exits(3).says("shards are missing");
    scratch.run("audit 1").exits(1);
    assert_eq!(scratch.json("count 6")["count"], "9862");
}

#[test]
fn a_read_only_folder_is_named_as_such() {
    let scratch = Scratch::new();
    scratch.ok("cover 8");
    let before = scratch.read("k.db");
    // Root may write anywhere, so it runs a copy as another user.
    let copied = Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_knights"))
        .arg(scratch.path("knights"))
        .status();
    assert!(copied.unwrap().success());
    std::fs::set_permissions(scratch.path(""), Permissions::from_mode(0o555)).unwrap();
    for database in ["k.db", "new.db", "new/new.db"] {
        let mut command = Command::new(scratch.path("knights"));
        if nix::unistd::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        Process::start(
            command
                .args(["cover", "9", "--db"])
                .arg(scratch.path(database)),
        )
        .finish()
        .exits(3)
        .says("writable folder");
    }
    std::fs::set_permissions(scratch.path(""), Permissions::from_mode(0o700)).unwrap();
    assert_eq!(scratch.read("k.db"), before);
}

#[test]
fn a_coordinator_that_is_gone_is_named_as_such() {
    let scratch = Scratch::new();
    scratch
        .run(&format!("best {OWNER}"))
        .exits(2)
        .says("cannot read the access file");
    drop(scratch.coordinator(""));
    scratch
        .run(&format!("cover 8 {OWNER}"))
        .exits(3)
        .says("cannot reach the coordinator at 127.0.0.1:");
    scratch
        .worker("--give-up-after 200ms --exit-when-idle 10ms")
        .finish()
        .exits(3)
        .says("cannot reach the coordinator");
    scratch
        .run("best --access k.db")
        .exits(2)
        .says("not an access file");
}

#[test]
fn a_refusal_names_the_part_of_the_question_that_is_at_fault() {
    let scratch = Scratch::new();
    scratch.write("small.txt", "N..\n...\n...\n");
    scratch.write("corner.txt", "a1");
    for (command, status, words) in [
        (
            "count 5 --start a1 --symmetry half-turn",
            2,
            "give --start a1 --end e5",
        ),
        (
            "count 5 --start a1 --end a3 --symmetry half-turn",
            2,
            "the given ends",
        ),
        ("count 5x6 --symmetry quarter-turn", 2, "5x6 is not square"),
        (
            "table covers --rows 2 --formula --piece 3,7",
            2,
            "moves are too long",
        ),
        (
            "table covers --rows 2 --formula --torus",
            2,
            "leave out --torus",
        ),
        (
            "table covers --rows 1 --formula --rule total",
            1,
            "a long board of 1 row",
        ),
        ("cover 8 --fixed small.txt", 2, "holds a 3x3 board, not 8x8"),
        (
            "cover 2500 --fixed corner.txt",
            2,
            "error: 2500x2500 is too large",
        ),
        (
            "cover 4x2000 --fixed corner.txt --method exact",
            2,
            "proved only without them",
        ),
        (
            "bound 12 --threads 0 --time 0",
            4,
            "all of its blocks are counted",
        ),
    ] {
        scratch.run(command).exits(status).says(words);
    }
    let bounded = scratch.ok("cover 33 --method windows --target 100");
    assert!(
        bounded.starts_with("33x33: proved lower bound"),
        "{bounded}"
    );
}
