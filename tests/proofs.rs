//! Proofs, counts of optimal covers and their certificates.

use knights_search::cover::relaxation_bound;
use serde_json::{Value, json};

use crate::support::{OWNER, Scratch, wait_until};

fn claims(answer: &Value) -> Value {
    json!(["knights", "lower_bound", "optimal", "classes", "total"].map(|key| &answer[key]))
}

#[test]
fn a_proof_is_stored_counted_and_certified() {
    let scratch = Scratch::new();
    let answer = scratch.json("cover 13 --method exact --all --certificate proof.json");
    assert_eq!(claims(&answer), json!([28, 28, true, 20, 152]));
    assert_eq!(scratch.json("best 13")["optimal"], true);
    assert_eq!(
        scratch
            .json("solutions 13 --knights 28")
            .as_array()
            .unwrap()
            .len(),
        20
    );

    let checked = scratch.json("check proof.json");
    assert_eq!(claims(&checked), claims(&answer));
    assert_eq!(checked["kind"], "proof");
    assert_eq!(checked["shards_replayed"], checked["shards"]);
    assert!(!scratch.ok("check proof.json").contains("trusted"));
    scratch.ok("audit 1 --fraction 1");
}

#[test]
fn another_piece_holes_and_fixed_pieces_are_proved_apart_from_the_plain_board() {
    let scratch = Scratch::new();
    scratch.write(
        "holes.txt",
        "#.....\n......\n..#...\n......\n......\n......\n......\n",
    );
    scratch.write("fixed.txt", "a1 b1\n");
    let plain = scratch.json("cover 7x6 --method exact");
    for options in [
        "--piece camel",
        "--holes holes.txt",
        "--fixed fixed.txt --rule independent",
        "--piece king --holes holes.txt --fixed fixed.txt --torus",
    ] {
        let all = "--method exact --all --certificate proof.json";
        let answer = scratch.json(&format!("cover 7x6 {options} {all}"));
        assert_eq!(answer["optimal"], true, "{options}");
        assert_eq!(claims(&scratch.json("check proof.json")), claims(&answer));
        let found = Scratch::new();
        found.write("holes.txt", scratch.read("holes.txt"));
        found.write("fixed.txt", scratch.read("fixed.txt"));
        let found = found.json(&format!("cover 7x6 {options}"));
        assert_eq!(
            [&found["knights"], &found["optimal"]],
            [&answer["knights"], &json!(true)]
        );
        let last_row = answer["grid"][6].as_str().unwrap();
        assert!(last_row.starts_with("NN") || !options.contains("fixed"));
    }
    let after = scratch.json("best 7x6");
    assert_eq!(
        (claims(&after), &after["grid"]),
        (claims(&plain), &plain["grid"])
    );
    scratch.ok("audit 2 --fraction 1");

    let refused = |options| scratch.run(&format!("cover 7x6 {options}"));
    refused("--fixed fixed.txt --piece king --rule independent")
        .exits(1)
        .says("attack each other");
    refused("--holes holes.txt --symmetry mirror")
        .exits(2)
        .says("drop --symmetry");
    refused("--holes holes.txt --method windows")
        .exits(2)
        .says("--method auto");
}

/// The certificate of `question`, altered to claim one knight more than the optimum.
fn false_certificate(scratch: &Scratch, question: &str) -> Value {
    scratch.ok(&format!(
        "cover {question} --method exact --certificate proof.json"
    ));
    let mut proof: Value = serde_json::from_slice(&scratch.read("proof.json")).unwrap();
    let optimum = proof["lower_bound"].as_u64().unwrap();
    (proof["lower_bound"], proof["covers"]) = ((optimum + 1).into(), json!([]));
    scratch.pipe(proof.to_string(), "check -").exits(1);
    match proof["swept"].is_null() {
        true => proof["searches"][0]["aim"]["any"]["limit"] = optimum.into(),
        false => proof["swept"][0] = (optimum + 1).into(),
    }
    proof
}

#[test]
fn a_false_certificate_is_caught_by_default_and_a_spot_check_vouches_for_nothing() {
    for question in ["11", "5x30"] {
        let scratch = Scratch::new();
        let mut proof = false_certificate(&scratch, question);
        scratch.pipe(proof.to_string(), "check -").exits(1);
        scratch
            .pipe(proof.to_string(), "check - --replay 0.05")
            .exits(1);

        let text = scratch
            .pipe(proof.to_string(), "check - --replay 0")
            .exits(0)
            .stdout;
        assert!(
            text.starts_with("a spot check") && !text.contains("valid"),
            "{text}"
        );
        let spot = scratch
            .pipe(proof.to_string(), "check - --replay 0 --json")
            .json();
        assert_eq!(spot["claimed_lower_bound"], proof["lower_bound"]);
        assert_eq!(spot["lower_bound"], spot["weight_bound"]);
        assert_eq!(spot["optimal"], false);

        proof["weights"] = "none".into();
        scratch.pipe(proof.to_string(), "check -").exits(2);
    }
}

#[test]
fn options_that_contradict_a_certificate_are_refused() {
    let scratch = Scratch::new();
    scratch.ok("cover 6x8 --method exact --certificate proof.json");
    scratch.ok("bound 8 --certificate bound.json");
    scratch.ok("check proof.json --board 8x6 --rule plain");
    for option in ["--board 9", "--rule total", "--torus", "--blanks-are-holes"] {
        for command in [
            "check proof.json",
            "check bound.json",
            "convert proof.json -o p.pbp",
        ] {
            scratch
                .run(&format!("{command} {option}"))
                .exits(2)
                .says("contradicts");
        }
    }
    scratch.run("check bound.json --with veripb").exits(2);
}

#[test]
fn a_dry_run_gives_a_range_and_stores_nothing() {
    let scratch = Scratch::new();
    let cost = scratch.json("cover 22 --method exact --dry-run");
    let [least, most] =
        ["least", "most"].map(|end| cost[format!("core_hours_{end}")].as_f64().unwrap());
    assert!(0.0 < least && least < most && most < 10.0 * least, "{cost}");
    assert!(
        scratch
            .ok("cover 6 --method exact --dry-run")
            .contains("measured")
    );
    scratch.run("cover 30 --dry-run").exits(2);
    assert_eq!(scratch.json("searches"), json!([]));
}

#[test]
fn a_count_of_one_class_is_not_replaced_by_the_bare_proof() {
    let scratch = Scratch::new();
    scratch.ok("cover 8 --method exact --all --certificate proof.json");
    let bare = scratch.run("cover 8 --method exact --certificate proof.json");
    bare.exits(2).says("counts all optimal covers");
}

#[test]
fn a_stopped_sweep_has_a_cover_and_goes_on() {
    let scratch = Scratch::new();
    let question = "cover 10x40 --method exact";
    let first = scratch.json(&format!("{question} --target 70 --threads 1"));
    assert_eq!(first["optimal"], false);
    assert!(
        first["knights"]
            .as_u64()
            .is_some_and(|knights| knights <= 70)
    );
    let second = scratch.run(&format!("{question} --time 200ms")).exits(4);
    second.says("continuing search 1");
    assert!(scratch.shards_done(1) > first["shards_done"].as_u64().unwrap());
}

#[test]
#[ignore = "needs veripb"]
fn veripb_checks_a_certificate_and_its_converted_proof() {
    for (question, optimum) in [
        ("14", 32),
        ("9x12 --rule independent", 18),
        ("9 --rule total", 18),
        ("8 --torus", 8),
        ("4x12", 8),
    ] {
        let scratch = Scratch::new();
        scratch.ok(&format!(
            "cover {question} --method exact --certificate proof.json"
        ));
        let conclusion = format!("VERIFIED BOUNDS {optimum} <= obj <= {optimum}");
        let text = scratch.ok("check proof.json --with veripb");
        assert!(
            text.contains(&conclusion) && !text.contains("trusted"),
            "{text}"
        );

        scratch.ok("convert proof.json -o p.pbp");
        let formula = scratch.ok(&format!("graph {question} --format opb"));
        assert_eq!(scratch.read("p.opb"), formula.as_bytes());
        let mut veripb = std::process::Command::new("veripb");
        let said = veripb
            .args([scratch.path("p.opb"), scratch.path("p.pbp")])
            .output()
            .unwrap();
        assert!(
            String::from_utf8(said.stdout)
                .unwrap()
                .contains(&conclusion)
        );
    }
    let scratch = Scratch::new();
    let proof = false_certificate(&scratch, "11");
    scratch
        .pipe(proof.to_string(), "check - --with veripb")
        .exits(1);
}

#[test]
#[ignore = "needs veripb"]
fn beside_veripb_only_the_shards_of_a_count_are_searched_again() {
    let scratch = Scratch::new();
    scratch.ok("cover 11 --method exact --all --certificate proof.json");
    let replayed = &scratch.json("check proof.json --with veripb")["shards_replayed"];
    let line = format!("{replayed} of the {replayed} shards that count the optimal covers");
    let text = scratch.ok("check proof.json --with veripb");
    assert!(text.contains(&line), "{text}");
}

#[test]
fn a_bound_that_no_tree_can_show_has_no_proof_for_another_checker() {
    for (question, why) in [
        ("4x2000", "too long for the tree"),
        ("8 --symmetry half-turn", "imposed symmetry"),
    ] {
        let scratch = Scratch::new();
        scratch.ok(&format!(
            "cover {question} --method exact --certificate proof.json"
        ));
        scratch
            .run("convert proof.json -o p.pbp")
            .exits(2)
            .says(why);
        assert!(!scratch.path("p.pbp").exists());
    }
}

#[test]
fn a_count_that_differs_from_the_listed_covers_is_caught_without_a_replay() {
    let scratch = Scratch::new();
    scratch.ok("cover 7x9 --method exact --all --certificate proof.json");
    let honest: Value = serde_json::from_slice(&scratch.read("proof.json")).unwrap();
    let (mut trimmed, mut inflated) = (honest.clone(), honest);
    trimmed["covers"].as_array_mut().unwrap().pop();
    inflated["searches"][0]["shards"][0]["tally"] = json!({"classes": 5, "total": 13, "work": 0});
    for altered in [trimmed, inflated] {
        let ran = scratch.pipe(altered.to_string(), "check -").exits(1);
        assert!(ran.stdout.contains("the shards count"), "{ran:#?}");
    }
}

#[test]
fn an_optimum_under_a_symmetry_is_not_the_boards() {
    let scratch = Scratch::new();
    let question = "cover 11 --method exact --symmetry diagonal";
    let answer = scratch.json(&format!("{question} --certificate proof.json"));
    assert_eq!(claims(&answer), json!([22, 17, false, null, null]));

    let checked = scratch.json("check proof.json");
    assert_eq!(claims(&checked), json!([22, 17, false, null, null]));
    assert_eq!(checked["symmetric_lower_bound"], 22);
    let text = scratch.ok("check proof.json");
    assert!(text.contains("22 knights is optimal with this symmetry"));

    scratch
        .run(&format!("{question} --target 21"))
        .exits(1)
        .says("impossible: there is no cover with this symmetry of at most");
    assert_eq!(scratch.json("cover 11 --method exact")["knights"], 21);
}

#[test]
fn a_plain_bound_holds_under_every_rule_until_it_is_refuted_or_forgotten() {
    let scratch = Scratch::new();
    scratch.ok("cover 10 --method exact");
    let independent = "cover 10 --rule independent --method local";
    assert_eq!(
        claims(&scratch.json(independent)),
        json!([16, 16, true, null, null])
    );
    scratch.ok("cover 10 --rule total --method exact");
    let database = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
    let bound = |rule: &str| {
        let query = "SELECT lower_bound FROM best_covers WHERE rule = ?";
        let viewed: u32 = database.query_row(query, [rule], |row| row.get(0)).unwrap();
        let relaxed = relaxation_bound(&format!("cover 10 {rule}").parse().unwrap());
        assert_eq!(
            scratch.json(&format!("best 10 --rule {rule}"))["lower_bound"],
            if viewed > 0 { viewed } else { relaxed }
        );
        viewed
    };
    assert_eq!(["plain", "independent", "total"].map(bound), [16, 16, 22]);

    // The plain cover of 16 refutes this, though the total cover of 22 does not.
    scratch.ok("forget 3");
    assert_eq!(bound("total"), 16);
    database
        .execute("UPDATE bounds SET lower_bound = 22 WHERE search = 1", [])
        .unwrap();
    assert_eq!(bound("total"), 0);
    scratch.ok("forget 1");
    assert_eq!(scratch.json("searches 2")["state"], "paused");
}

#[test]
fn a_paused_count_says_that_it_is_unfinished() {
    let scratch = Scratch::new();
    scratch
        .run("cover 4x600 --method exact --all --target 400")
        .says("the count of all optimal covers is unfinished");
}

#[test]
fn killing_workers_and_the_coordinator_changes_no_answer() {
    let scratch = Scratch::new();
    let question = "cover 17 --method exact --all";
    let mut coordinator = scratch.coordinator("");
    scratch.ok(&format!("{question} --detach {OWNER}"));
    for round in 0..3 {
        let (before, worker) = (scratch.shards_done(1), scratch.worker(""));
        wait_until("the proof moves on", || {
            scratch.shards_done(1) > before || scratch.json("searches 1")["state"] == "done"
        });
        if round > 0 {
            drop(coordinator);
            coordinator = scratch.coordinator("");
        }
        drop(worker);
    }
    let _worker = scratch.worker("");
    let answer = scratch.json(&format!("{question} {OWNER}"));
    assert_eq!(claims(&answer), json!([46, 46, true, 29, 212]));
}

#[test]
fn a_target_below_the_optimum_is_a_definite_no() {
    let scratch = Scratch::new();
    scratch.run("cover 12 --method exact --target 23").exits(1);
    scratch
        .run("cover 12 --all")
        .exits(2)
        .says("--method exact");
}

#[test]
fn a_checker_that_fails_or_is_too_old_does_not_make_a_proof_invalid() {
    let scratch = Scratch::new();
    scratch.ok("cover 8 --method exact --certificate proof.json");
    for (version, status, words) in [("3.0.2", 3, "no verdict"), ("2.2.0", 2, "need VeriPB 3")] {
        let mock = format!("#!/bin/sh\n[ $1 = --version ] && echo veripb {version} || exit 101\n");
        scratch.write("veripb", mock);
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(scratch.path("veripb"), executable).unwrap();
        let mut command = scratch.command("check proof.json --with veripb");
        let check = crate::support::Process::start(command.env("PATH", scratch.path("")));
        check.finish().exits(status).says(words);
    }
}

/// The database has a count that searches both colours in one tree, an `auto` search and windows,
/// all unfinished and in their formats from before `--piece`.
#[test]
fn searches_from_before_other_pieces_go_on() {
    let scratch = Scratch::new();
    scratch.write("k.db", include_bytes!("data/whole-board-count.db"));
    let answer =
        scratch.json("cover 15 --rule total --method exact --all --certificate proof.json");
    // OEIS A323549.
    assert_eq!(claims(&answer), json!([43, 43, true, 2472, 19776]));
    assert_eq!(claims(&scratch.json("check proof.json")), claims(&answer));
    assert_eq!(scratch.json("cover 19 --target 57")["knights"], 57);
    scratch.ok("density --target 0.118");
    assert_eq!(scratch.json("searches").as_array().unwrap().len(), 3);
}
