//! `import` and `export`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{OWNER, Scratch};

/// An optimal cover, in which no knight is attacked.
pub const COVER: [&str; 5] = [".....", "..N..", ".NNN.", "..N..", "....."];
pub const HOSTILE: &str = "=cmd()<script>alert(1)<\x1b[2J";

fn counts(summary: &Value) -> [u64; 3] {
    ["new", "known", "invalid"].map(|key| summary[key].as_u64().unwrap())
}

/// Every stored column but the number. Times are exported to the second.
fn stored(scratch: &Scratch, name: &str) -> BTreeSet<String> {
    let database = rusqlite::Connection::open(scratch.path(name)).unwrap();
    let query = "SELECT json_array(family, size, traits, clusters, members, method, seed, worker,
                                   version, found_at / 1000, hex(body)) FROM solutions";
    let mut query = database.prepare(query).unwrap();
    query
        .query_map([], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn an_export_is_read_back_whole_through_either_door() {
    let scratch = Scratch::new();
    scratch.write("holes.txt", "...\n.#.\n...\n");
    for command in [
        "cover 1",
        "cover 1x5",
        "cover 9x6 --seed 7",
        "cover 6 --method exact --all",
        "cover 5 --torus --rule total",
        "cover 7 --rule independent",
        // Some of these paths could be closed, and must stay paths.
        "count 3 --holes holes.txt --open --method enumerate --keep",
        "count 3 --holes holes.txt --method enumerate --keep",
        "count 3x10 --method enumerate --keep",
    ] {
        scratch.ok(command);
    }
    scratch
        .pipe(scratch.ok("tour 1 --open --format json"), "import -")
        .exits(0);
    let solutions = stored(&scratch, "k.db");
    let all = solutions.len() as u64;
    assert_eq!(scratch.json("export near")["solutions"], all);
    assert_eq!(
        counts(&scratch.json("import near --db other.db")),
        [all, 0, 0]
    );
    assert_eq!(stored(&scratch, "other.db"), solutions);

    let _coordinator = scratch.coordinator("");
    scratch.ok(&format!("export far {OWNER}"));
    assert_eq!(
        scratch.read("far/tours-3x3.jsonl"),
        scratch.read("near/tours-3x3.jsonl")
    );
    assert_eq!(
        counts(&scratch.json(&format!("import far {OWNER}"))),
        [0, all, 0]
    );
}

#[test]
fn bad_files_are_named_and_do_not_stop_the_rest() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("in/deeper")).unwrap();
    scratch.write("in/a-gap.txt", COVER.join("\n").replacen('N', ".", 1));
    scratch.write("in/b-junk.bin", [0, 159, 146, 150]);
    scratch.write("in/c-good.txt", COVER.join("\n"));
    scratch.write("in/.hidden", "not read");
    let good = json!({ "grid": COVER });
    let boast = json!({ "grid": COVER, "rule": "total" });
    scratch.write("in/d.jsonl", format!("{{\"grid\": [\n{boast}\n\n{good}\n"));
    scratch.ok("tour 6 -o in/deeper/tour.digits");
    std::os::unix::fs::symlink("..", scratch.path("in/deeper/loop")).unwrap();
    let mut ran = scratch.run("import in absent.txt --json").exits(2);
    assert_eq!(counts(&ran.json()), [2, 1, 6]);
    for place in [
        "a-gap.txt: not a cover",
        "b-junk.bin",
        "d.jsonl, line 1",
        "d.jsonl, line 2",
        "loop",
        "absent.txt",
    ] {
        ran = ran.says(place);
    }
    scratch.run("import in/a-gap.txt").exits(1);
    let best = scratch.json("best 5");
    assert_eq!(
        [&best["method"], &best["worker"]],
        ["import", "in/c-good.txt"]
    );
}

#[test]
fn lists_and_certificates_are_read_as_their_solutions() {
    let scratch = Scratch::new();
    scratch.ok("cover 5 --method exact --all --certificate proof.json");
    assert_eq!(counts(&scratch.json("import proof.json")), [0, 8, 0]);
    scratch.ok("count 3x10 --method enumerate --keep");
    for (listing, classes, formats) in [
        (
            "5 --knights 5",
            8,
            ["grid", "csv", "squares", "fen", "pace", "json"].as_slice(),
        ),
        (
            "10x3 --tours",
            6,
            &["grid", "csv", "squares", "digits", "json"],
        ),
    ] {
        for option in formats
            .iter()
            .map(|format| format!("--format {format}"))
            .chain(["--json".into()])
        {
            let list = scratch.ok(&format!("solutions {listing} {option}"));
            let ran = scratch.pipe(list, "import - --json").exits(0);
            assert_eq!(counts(&ran.json()), [0, classes, 0], "{listing} {option}");
        }
    }
    let old_mac = scratch.ok("solutions 5 --knights 5").replace('\n', "\r");
    let ran = scratch.pipe(old_mac, "import - --json").exits(0);
    assert_eq!(counts(&ran.json()), [0, 8, 0]);
    // Blank lines between rows do not make a list.
    let spaced = scratch.pipe(COVER.join("\n\n"), "import - --json").exits(0);
    assert_eq!(counts(&spaced.json()), [0, 1, 0]);
}

#[test]
fn a_list_is_never_taken_for_one_taller_board() {
    let scratch = Scratch::new();
    let (one, other) = (COVER.join("\n"), ".....\n.NNN.\n.NNN.\n.NNN.\n.....");
    let wrong = one.replacen('N', ".", 1);
    let json = json!({ "grid": COVER, "worker": "Ada", "symmetries": ["half-turn"] });
    let dashed = ["-----", "-NNN-", "-NNN-", "-NNN-", "-----"].join("\n");
    let squares = "# cover 5x5\nc2 b3 c3 d3 c4";
    for (list, valid, invalid) in [
        (format!("# Found\n{json:#}\n{json:#}\n{json}"), 3, 0),
        (format!("{one}\n-----\n{other}"), 2, 0),
        (format!("# first\n{one}\n# second\n{other}"), 2, 0),
        (
            format!("Cover 1\n\n{one}\n\nCover 2\n\n{other}\n\nThe end"),
            2,
            0,
        ),
        (format!("Cover 1\n{dashed}\nCover 2\n{dashed}"), 2, 0),
        (format!("{squares}\n{squares}"), 2, 0),
        (format!("{wrong}\n\n{one}"), 1, 1),
        (format!("{json}\n{{\"grid\": ["), 1, 1),
        (format!("A title\n\n{one}\n\nSome notes"), 1, 0),
    ] {
        let [new, known, faults] = counts(&scratch.pipe(list.clone(), "import - --json").json());
        assert_eq!((new + known, faults), (valid, invalid), "{list}");
    }
    let boards = scratch.json("best");
    assert_eq!(boards.as_array().unwrap().len(), 1, "{boards}");
    assert_eq!(scratch.json("best 5")["worker"], "Ada");
}

#[test]
fn a_files_name_stays_text_in_csv_and_the_terminal() {
    let scratch = Scratch::new();
    scratch.write(HOSTILE, "no cover");
    let refused = scratch.run(&format!("import {HOSTILE}")).exits(2);
    scratch.write(HOSTILE, COVER.join("\n"));
    scratch.ok(&format!("import {HOSTILE}"));
    assert_eq!(scratch.json("solutions 5")[0]["worker"], HOSTILE);
    let csv = scratch.ok("solutions 5 --csv");
    assert!(csv.contains(",'=cmd()"), "{csv}");
    for text in [refused.stderr, scratch.run("best 5").stderr, csv] {
        assert!(
            text.contains("\\u{1b}[2J") && !text.contains('\x1b'),
            "{text}"
        );
    }
    assert!(!scratch.ok("best 5 --format svg").contains("script"));
}
