//! The storage format is frozen: each release's database, from `scripts/make-fixture`, opens whole
//! and resumes. Sizes and counts are from the OEIS.

mod layout;
mod upgrades;

use std::path::{Path, PathBuf};

use knights_coordinator::LogEntry;
use knights_search::{
    KINDS, Kind, counting, cover, trials::Trials, verification, windows::Windows,
};
use nix::sys::signal::Signal;
use rusqlite::{Connection, types::FromSql};
use serde_json::{Value, json};

use crate::support::{Scratch, wait_until};

/// Each release, and the searches in its database.
const RELEASES: &[(&str, usize)] = &[("0.1.0", 20), ("0.2.0", 26)];

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/data")
        .join(name)
}

/// For each release, a scratch folder with a copy of its database.
fn copies() -> impl Iterator<Item = Scratch> {
    RELEASES.iter().map(|(release, _)| {
        let scratch = Scratch::new();
        scratch.write(
            "k.db",
            std::fs::read(data(&format!("{release}.db"))).unwrap(),
        );
        scratch
    })
}

fn column<T: FromSql>(scratch: &Scratch, query: &str) -> Vec<T> {
    let database = Connection::open(scratch.path("k.db")).unwrap();
    let mut query = database.prepare(query).unwrap();
    let rows = query.query_map([], |row| row.get(0)).unwrap();
    rows.map(Result::unwrap).collect()
}

fn searches(scratch: &Scratch) -> Vec<Value> {
    serde_json::from_value(scratch.json("searches")).unwrap()
}

#[track_caller]
fn assert_holds(answer: &Value, figures: &Value) {
    for (key, figure) in figures.as_object().unwrap() {
        assert_eq!(&answer[key], figure, "{key} in {answer:#}");
    }
}

fn number(figure: &Value) -> f64 {
    figure.as_str().unwrap().parse().unwrap()
}

#[test]
fn the_migrations_bring_an_old_database_to_a_new_ones_schema() {
    let schema = |scratch: &Scratch| {
        scratch.ok("searches");
        let query = "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name";
        let bare = |sql: String| -> String {
            let code = sql.lines().flat_map(|line| line.split("--").next());
            code.collect::<String>().replace([' ', '"'], "")
        };
        Vec::from_iter(column(scratch, query).into_iter().map(bare))
    };
    let new = schema(&Scratch::new());
    for scratch in copies() {
        assert_eq!(schema(&scratch), new);
    }
}

#[test]
fn every_search_has_the_figures_that_its_release_gave_it() {
    for (scratch, &(_, count)) in copies().zip(RELEASES) {
        let query = "SELECT coalesce(figures, '{}') FROM search_results ORDER BY id";
        let (stored, searches) = (column::<String>(&scratch, query), searches(&scratch));
        assert_eq!((stored.len(), searches.len()), (count, count));
        for (search, figures) in searches.iter().zip(stored) {
            assert_holds(search, &serde_json::from_str(&figures).unwrap());
        }

        let search = |command: &str, method: &str| {
            let is = |it: &&Value| it["command"] == command && it["method"] == method;
            searches.iter().find(is).unwrap()
        };
        let blocks = number(&search("bound", "blocks")["lower_bound"]);
        assert!((1e6..13_267_364_410_532.0).contains(&blocks));
        let sampled = "SELECT total(class_size) FROM stored_tours WHERE (rows, cols) = (6, 6)";
        let sample = search("bound", "sample");
        assert_eq!(
            column::<f64>(&scratch, sampled),
            [number(&sample["lower_bound"])]
        );
        assert_eq!(sample["generated"], 50);
        let estimate = number(&search("estimate", "")["estimate"]);
        assert!((estimate / 9862.0 - 1.0).abs() < 0.2);
        assert_eq!(search("trials", "neural")["trials"], 1000);
    }
}

#[test]
fn finished_searches_answer_without_a_worker() {
    let optimal = |knights| json!({ "knights": knights, "lower_bound": knights, "optimal": true });
    for scratch in copies() {
        for (command, figures) in [
            ("cover 8", optimal(12)),
            ("cover 8 --rule independent", optimal(14)),
            ("cover 8 --rule total", optimal(14)),
            ("cover 8 --torus", optimal(8)),
            ("cover 4x12 --method exact", optimal(8)),
            (
                "cover 9 --method exact --symmetry half-turn",
                json!({ "knights": 14, "symmetric": true }),
            ),
            (
                "cover 13 --method exact --all",
                json!({ "knights": 28, "optimal": true, "classes": 20, "total": 152 }),
            ),
            ("count 6", json!({ "count": "9862" })),
            ("count 4x5 --open", json!({ "count": "82" })),
            (
                "count 5x6 --method enumerate --classes --keep",
                json!({ "count": "8", "classes": 3, "kept": 3 }),
            ),
        ] {
            let ran = scratch.run(&format!("{command} --threads 0 --time 1s --json"));
            assert_holds(&ran.exits(0).says("continuing search").json(), &figures);
        }
        // With a time, a bound would go on rising.
        assert_eq!(scratch.json("bound 8 --threads 0")["state"], "done");
    }
}

#[test]
fn the_kinds_of_search_since_the_first_release_answer_without_a_worker() {
    for scratch in copies().skip(1) {
        let answer = |command| scratch.json(&format!("{command} --threads 0 --time 1s"));
        assert_eq!(answer("count 3x10..14")[4]["count"], "1536");
        assert_eq!(answer("count 5x8 --symmetry mirror")["state"], "done");
        let camel = answer("cover 7 --piece camel --method exact --all");
        assert_eq!(camel["total"], 4);
        assert_eq!(scratch.json("best 10")["lower_bound"], 16);
    }
}

#[test]
fn every_solution_is_valid_and_still_stands_for_its_class() {
    for scratch in copies() {
        for (listing, classes, members) in [("13 --knights 28", 20, 152), ("5x6 --tours", 3, 8)] {
            let listed: Vec<Value> =
                serde_json::from_value(scratch.json(&format!("solutions {listing}"))).unwrap();
            let sizes = listed.iter().map(|one| one["class_size"].as_u64().unwrap());
            assert_eq!((listed.len(), sizes.sum::<u64>()), (classes, members));
        }
        assert_holds(
            &scratch.json("solutions 10 --tours")[0],
            &json!({ "method": "import", "worker": "tour.txt" }),
        );

        let stored = column::<i64>(&scratch, "SELECT id FROM all_solutions").len();
        scratch.ok("export all");
        assert_eq!(scratch.json("import all --db new.db")["new"], stored);
        assert_holds(
            &scratch.json("import all"),
            &json!({ "new": 0, "known": stored }),
        );
    }
}

#[test]
fn every_log_adds_up_and_its_slices_run_again_as_they_did() {
    for scratch in copies() {
        assert!(
            !column::<i64>(
                &scratch,
                "SELECT slice FROM audits WHERE verdict = 'confirmed'"
            )
            .is_empty()
        );
        for search in searches(&scratch) {
            // Unoptimised, all of an estimate's runs take seconds.
            let fraction = if search["command"] == "estimate" {
                0.03
            } else {
                1.0
            };
            let audit = scratch.json(&format!(
                "audit {} --fraction {fraction} --threads 1",
                search["search"]
            ));
            // A heuristic that has proved nothing has no slice to run again.
            let only_found = search["command"] == "cover"
                && search["method"] != "exact"
                && search["state"] != "done";
            // Nor has a search all of whose slices are from an earlier kernel.
            let expected = json!((!only_found && audit["too_old"] == 0).then_some(true));
            assert_ne!(audit["adds_up"], false, "{search:#} {audit:#}");
            assert_eq!(audit["passed"], expected, "{search:#} {audit:#}");
        }
    }
}

#[test]
fn unfinished_searches_go_on_to_the_right_answers() {
    // Each release's proof is on a board that it could not finish at once.
    let proofs = [
        ("cover 16 --method exact", 40),
        ("cover 18 --method exact", 52),
    ];
    for (scratch, (proof, knights)) in copies().zip(proofs) {
        let before = searches(&scratch);
        for (command, figures) in [
            ("count 6x9", json!({ "count": "3374967940" })),
            (
                "count 6x7 --method enumerate",
                json!({ "count": "1067638" }),
            ),
            (proof, json!({ "knights": knights, "optimal": true })),
            (
                "bound 6 --method sample --tours 100",
                json!({ "generated": 100 }),
            ),
            ("estimate 6 --precision 20%", json!({ "confidence": 0.95 })),
            (
                "trials 6 --method neural --trials 2000",
                json!({ "trials": 2000 }),
            ),
        ] {
            let answer = scratch.json(&format!("{command} --threads 1"));
            assert_holds(&answer, &figures);
            let is_asked = |old: &&Value| {
                old["board"] == answer["board"] && old["command"] == answer["command"]
            };
            let old = before.iter().find(is_asked).unwrap();
            assert!(old["state"] != "done" && old["shards_done"] != 0, "{old:#}");
            assert_eq!(answer["search"], old["search"]);
        }
    }
}

#[test]
fn paused_heuristics_go_on_and_keep_their_covers() {
    for scratch in copies() {
        let searches = searches(&scratch);
        for (board, method) in [("14x14", "rubin"), ("20x20", "local"), ("23x23", "auto")] {
            let old = searches.iter().find(|old| old["board"] == board).unwrap();
            let best = scratch.json(&format!("best {board}"))["knights"]
                .as_u64()
                .unwrap();
            let command = scratch.spawn(&format!(
                "cover {board} --method {method} --threads 1 --time 1h --json"
            ));
            wait_until("it has absorbed a new slice", || {
                scratch.json(&format!("searches {}", old["search"]))["shards_done"]
                    != old["shards_done"]
            });
            let answer = command.stop(Signal::SIGINT).exits(130).json();
            assert_holds(
                &answer,
                &json!({ "search": old["search"], "state": "paused" }),
            );
            assert!(answer["knights"].as_u64().unwrap() <= best);
        }
    }
}

/// The names of a kind's two records of layouts, and what they must say.
fn layouts<K: Kind>(_: K) -> [(String, String); 2] {
    let name = K::NAME.replace('/', "-");
    [
        (
            format!("{name}-format-{}", K::FORMAT),
            layout::of::<K::State>("state") + &layout::of::<K::Shard>("shard"),
        ),
        (
            format!("{name}-kernel-{}", K::KERNEL),
            layout::of::<K::Brief>("brief") + &layout::of::<K::Tally>("tally"),
        ),
    ]
}

/// This also sees the fields and variants that no database happens to hold.
#[test]
fn no_layout_changes_without_its_version() {
    let kinds = [
        layouts(counting::Blocks),
        layouts(counting::Completions),
        layouts(counting::Enumerate),
        layouts(counting::Estimate),
        layouts(counting::Frontier),
        layouts(counting::Sampling),
        layouts(counting::Symmetric),
        layouts(counting::Transfer),
        layouts(cover::Auto),
        layouts(cover::Exact),
        layouts(cover::Local),
        layouts(cover::Rubin),
        layouts(Trials),
        layouts(verification::BoundVerification),
        layouts(verification::Verification),
        layouts(Windows),
    ];
    assert_eq!(kinds.len(), KINDS.len());
    let mut unrecorded = Vec::new();
    for (name, layout) in kinds
        .into_iter()
        .flatten()
        .chain([("log".into(), layout::of::<LogEntry>("entry"))])
    {
        let file = data(&format!("layouts/{name}.txt"));
        if let Ok(recorded) = std::fs::read_to_string(&file) {
            assert!(
                layout == recorded,
                "{name} has changed, which needs a new version or a migration:\n{layout}"
            );
        } else {
            std::fs::create_dir_all(data("layouts")).unwrap();
            std::fs::write(&file, layout).unwrap();
            unrecorded.push(name);
        }
    }
    assert!(
        unrecorded.is_empty(),
        "commit the new layouts of {unrecorded:?}"
    );
}
