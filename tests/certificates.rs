//! `import` of certificates.

use serde_json::{Value, json};

use crate::support::{OWNER, Scratch, wait_until};

#[test]
fn a_proofs_bound_and_count_stand_only_once_they_are_verified() {
    let scratch = Scratch::new();
    scratch.ok("cover 11 --method exact --all --certificate proof.json --db other.db");
    let imported = scratch.json("import proof.json");
    assert_eq!(
        (&imported["new"], &imported["certificates"][0]["state"]),
        (&json!(100), &json!("open"))
    );
    assert_eq!(scratch.json("best 11")["claim"], "found");
    assert_eq!(scratch.json("table total"), json!([]));

    let _coordinator = scratch.coordinator("");
    let _worker = scratch.worker("");
    wait_until("the proof is verified", || {
        scratch.json("searches 1")["state"] == "done"
    });
    assert_eq!(scratch.json("best 11")["claim"], "proved optimal");
    assert_eq!(scratch.terms("table total"), "11 800\n");
    assert_eq!(scratch.json("searches 1")["file"], "proof.json");
    let again = scratch.ok(&format!("import proof.json {OWNER}"));
    assert_eq!(
        again,
        "0 new, 100 known, 0 invalid\ncertificates: 1 verified, 0 still to verify\n"
    );
    assert_eq!(scratch.json("audit 1 --fraction 1")["passed"], true);
    scratch.ok("resume 1 --certificate again.json");
    assert_eq!(scratch.json("check again.json")["total"], 800);
    scratch.ok("forget 1");
    assert_eq!(scratch.json("best 11")["claim"], "found");
}

#[test]
fn a_false_proof_never_counts() {
    let scratch = Scratch::new();
    scratch.ok("cover 9 --method exact --certificate proof.json --db other.db");
    let mut proof: Value = serde_json::from_slice(&scratch.read("proof.json")).unwrap();
    proof["lower_bound"] = 15.into();
    scratch
        .pipe(proof.to_string(), "import -")
        .exits(1)
        .says("support only 14");
    // This one adds up, and only a search shows that it is false.
    proof["covers"] = json!([]);
    proof["swept"] = Value::Null;
    let whole = json!({ "branch": "", "tally": { "classes": 0, "total": 0, "work": 0 } });
    let aim = knights_cover::exact::Aim::Any { part: 0, limit: 14 };
    proof["searches"] = json!([{ "aim": aim, "shards": [whole] }]);
    for _ in 0..2 {
        scratch
            .pipe(proof.to_string(), "import - --verify")
            .exits(1)
            .says("but it has one");
    }
    assert_eq!(scratch.json("searches")[0]["state"], "failed");
    assert_eq!(scratch.json("cover 9 --method exact")["lower_bound"], 14);
}

#[test]
fn verified_windows_bound_every_board() {
    let scratch = Scratch::new();
    scratch.ok("density --target 0.1125 --certificate windows.json --db other.db");
    let mut windows: Value = serde_json::from_slice(&scratch.read("windows.json")).unwrap();
    let formulas = || -> i64 {
        let database = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
        database
            .query_row("SELECT count(*) FROM formulas", [], |row| row.get(0))
            .unwrap()
    };
    windows["minima"][0] = (windows["minima"][0].as_u64().unwrap() * 11 / 10).into();
    scratch
        .pipe(windows.to_string(), "import - --verify")
        .exits(1)
        .says("minimum is below");
    scratch.ok("import windows.json");
    assert_eq!(formulas(), 0);
    scratch.ok("import windows.json --verify");
    scratch.ok("cover 40 --torus --method local --target 400");
    assert!(scratch.json("best 40 --torus")["lower_bound"].as_u64() >= Some(180));
    assert_eq!(scratch.json("searches 2")["board"], "infinite");
}

#[test]
fn a_bound_on_tours_stands_only_once_its_blocks_are_recounted() {
    let scratch = Scratch::new();
    let proved = scratch.json("bound 5x8 --certificate bound.json --db other.db");
    scratch.ok("import bound.json");
    assert_eq!(scratch.json("searches 1")["lower_bound"], Value::Null);
    scratch.ok("import bound.json --verify");
    let verified = scratch.json("searches 1");
    assert_eq!(
        (&verified["state"], &verified["lower_bound"]),
        (&json!("done"), &proved["lower_bound"])
    );
    assert_eq!(scratch.json("audit 1 --fraction 1")["passed"], true);

    let mut bound: Value = serde_json::from_slice(&scratch.read("bound.json")).unwrap();
    bound["lower_bound"] = "44203".into();
    scratch
        .pipe(bound.to_string(), "import -")
        .exits(1)
        .says("less than the bound");
    // This one adds up, and only a recount shows that it is false.
    for count in bound["counts"].as_array_mut().unwrap() {
        count["count"] = "44203".into();
    }
    scratch
        .pipe(bound.to_string(), "import - --verify")
        .exits(1)
        .says("but a recount gives");
    let rejected = scratch.json("searches 2");
    assert_eq!(
        (&rejected["state"], &rejected["lower_bound"]),
        (&json!("failed"), &Value::Null)
    );
    scratch
        .run("resume 2 --certificate again.json")
        .exits(3)
        .says("again.json is not written, since search 2 has failed");
}

#[test]
fn a_folder_of_results_is_imported_whole_and_the_rest_is_refused_by_name() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("in")).unwrap();
    for command in [
        "cover 4x30 --method exact --certificate in/strip.json",
        "cover 11 --method exact --symmetry mirror --certificate in/mirror.json",
        "bound 6 --method blocks --certificate in/bound.json",
    ] {
        scratch.ok(&format!("{command} --db other.db"));
    }
    scratch.write(
        "in/terms.txt",
        scratch.ok("table covers --rows 4 --bfile --db other.db"),
    );
    scratch.write("in/README.md", "Our results");
    let old = format!(
        "{}/../../tests/data/0.1.0-proof.json",
        env!("CARGO_MANIFEST_DIR")
    );
    let ran = scratch.run(&format!("import in {old} --verify")).exits(0);
    assert!(ran.stdout.contains("3 verified, 0 still"), "{ran:?}");
    ran.says("only under a symmetry").says("terms.txt: skipped");
    assert_eq!(scratch.json("best 30x4")["optimal"], true);
    assert_eq!(scratch.json("best 11")["bound_search"], Value::Null);
    for (file, advice) in [("in/terms.txt", "b-file"), ("other.db", "knights merge")] {
        scratch.run(&format!("import {file}")).exits(2).says(advice);
    }
}
