//! `count`, `bound` and `estimate`.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Scratch, wait_until};

#[test]
fn a_count_is_printed_alone_and_stored_for_the_transpose_too() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.run("count 6x7").exits(0).says("exact count").stdout,
        "1067638\n"
    );
    assert_eq!(
        scratch
            .run("count 7x6")
            .exits(0)
            .says("continuing search 1")
            .stdout,
        "1067638\n"
    );
    assert_eq!(scratch.ok("count 5 --open"), "864\ndirected: 1728\n");
}

#[test]
fn both_methods_take_ends_and_holes() {
    let scratch = Scratch::new();
    scratch.write("ring.txt", "...\n.#.\n...\n");
    for method in ["frontier", "enumerate"] {
        for (question, count) in [
            ("4x5 --start a1 --end e4", "12"),
            ("5x4 --start 1,1 --end 5,4", "12"),
            ("5 --end a1", "304"),
            ("3 --holes ring.txt", "1"),
            ("3 --holes ring.txt --open", "8"),
        ] {
            assert_eq!(
                scratch.json(&format!("count {question} --method {method}"))["count"],
                count,
                "{question}"
            );
        }
    }
}

#[test]
fn kept_classes_are_listed_and_check() {
    let scratch = Scratch::new();
    let printed = scratch.ok("count 6 --classes --keep");
    assert_eq!(
        printed,
        "9862\nclasses: 1245\n  quarter-turn: 5\n  half-turn: 17\n  none: 1223\n"
    );
    assert_eq!(
        scratch
            .json("solutions 6 --tours --limit 2000")
            .as_array()
            .unwrap()
            .len(),
        1245
    );
    scratch
        .pipe(scratch.ok("solutions 6 --tours --limit 1"), "check -")
        .exits(0);
}

#[test]
fn an_unfinished_count_prints_no_total() {
    let scratch = Scratch::new();
    let timed_out = scratch
        .run("count 8 --time 200ms --threads 1")
        .exits(4)
        .says("not yet counted");
    assert_eq!(timed_out.stdout, "");
    let running = scratch.spawn("count 8 --threads 1 --json");
    wait_until("it has begun", || running.stderr().contains("continuing"));
    assert_eq!(
        running.stop(Signal::SIGINT).exits(130).json()["count"],
        Value::Null
    );
    scratch.ok("cancel 1");
    assert_eq!(scratch.json("searches 1")["count"], Value::Null);
}

#[test]
fn a_killed_count_keeps_its_shards_and_passes_an_audit() {
    let scratch = Scratch::new();
    let running = scratch.spawn("count 7x8 --threads 1");
    wait_until("some shards are done", || scratch.shards_done(1) >= 2);
    drop(running);
    assert!(scratch.shards_done(1) >= 2);
    assert_eq!(
        scratch
            .run("count 7x8")
            .exits(0)
            .says("continuing search 1")
            .stdout,
        "34524432316\n"
    );
    scratch.ok("audit 1 --fraction 0.1");
}

#[test]
fn a_count_cuts_its_work_to_fit_its_memory() {
    assert_eq!(
        Scratch::new().ok("count 6x8 --memory 1M --threads 1"),
        "55488142\n"
    );
}

#[test]
fn a_matrix_that_does_not_fit_says_at_once_what_it_needs() {
    let scratch = Scratch::new();
    let cramped = scratch.spawn("count 7x14 --memory 2M --threads 1");
    wait_until("it says so", || {
        cramped.stderr().contains("--memory of at least 47.6M")
    });
    assert_eq!(cramped.stop(Signal::SIGTERM).stdout, "");
    assert_eq!(
        scratch.ok("count 6x14 --memory 10M"),
        "4005716717182224826\n"
    );
}

#[test]
fn a_stop_keeps_the_patterns_counted_so_far() {
    let scratch = Scratch::new();
    // One slice of this board lasts half a minute, so only its stop can store anything.
    wait_until("a short run has stored something", || {
        let stopped = scratch.run("count 8x9 --threads 1 --memory 100M --time 1s --json");
        stopped.exits(4).json()["fraction_done"] != 0.0
    });
    scratch.ok("audit 1 --fraction 1 --threads 1");
}

#[test]
fn a_cost_is_estimated_and_a_hopeless_count_goes_on() {
    let scratch = Scratch::new();
    let costs = scratch.json("count 7x6..60 --dry-run --memory 4G");
    let column = |key: &str| [0, 1].map(|row| costs[row][key].clone());
    assert_eq!(column("boards"), ["7x6", "7x7 to 7x60"]);
    assert_eq!(column("method"), ["frontier", "transfer"]);
    assert!(
        costs[0]["estimated_cpu_seconds"].as_f64() < costs[1]["estimated_cpu_seconds"].as_f64()
    );
    scratch
        .run("count 40 --dry-run")
        .exits(2)
        .says("knights bound");
    assert_eq!(scratch.json("searches"), json!([]));

    let hopeless = scratch.run("count 10 --time 100ms --threads 1").exits(4);
    hopeless
        .says("out of reach")
        .says("`knights estimate` answers in seconds, and for a knight so does `knights bound`")
        .says("is paused");
}

#[test]
fn symmetric_tours_are_counted_as_the_board_is_asked() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("count 3x14 --symmetry half-turn"),
        "24\nreversed: 8\nshifted: 16\n"
    );
    assert_eq!(
        scratch.ok("count 6 --symmetry half-turn"),
        "78\nreversed: 0\nshifted: 78\n"
    );
    assert_eq!(scratch.ok("count 6 --symmetry quarter-turn"), "10\n");
    assert_eq!(scratch.ok("count 3x10 --symmetry mirror"), "4\n");
    assert_eq!(scratch.ok("count 10x3 --symmetry mirror"), "0\n");
    assert_eq!(scratch.json("table tours"), json!([]));
}

#[test]
fn classes_are_counted_without_visiting_the_tours() {
    let scratch = Scratch::new();
    let [swept, visited] = ["", "--method enumerate"]
        .map(|by| scratch.json(&format!("count 5 --open --classes {by}")));
    assert_eq!(
        [&swept["method"], &visited["method"]],
        ["frontier", "enumerate"]
    );
    assert_eq!(swept["symmetry_types"], visited["symmetry_types"]);
    let long = scratch.json("count 3x38..42:2 --classes");
    assert_eq!(long[0]["classes"], 282_854_730_020_224u64);
    assert!(long[2]["classes"].is_string());
}

#[test]
fn a_stored_enumeration_of_classes_goes_on() {
    let scratch = Scratch::new();
    scratch.ok("count 6 --classes --method enumerate");
    scratch
        .run("count 6 --classes")
        .exits(0)
        .says("continuing search 1");
}

#[test]
fn a_board_whose_holes_leave_few_tours_is_enumerated() {
    let scratch = Scratch::new();
    scratch.write(
        "wide.txt",
        format!("...{0}\n.#.{0}\n...{0}\n", "#".repeat(13))
            + &format!("{}\n", "#".repeat(16)).repeat(13),
    );
    let answer = scratch.json("count 16 --holes wide.txt");
    assert_eq!([&answer["count"], &answer["method"]], ["1", "enumerate"]);
}

#[test]
fn a_bound_has_a_certificate_that_check_recounts() {
    let scratch = Scratch::new();
    let bound = scratch.json("bound 8 --certificate 8.json");
    let verdict = scratch.json("check 8.json");
    assert_eq!(
        (&verdict["valid"], &verdict["kind"]),
        (&json!(true), &json!("bound"))
    );
    assert_eq!(verdict["lower_bound"], bound["lower_bound"]);

    let mut forged: Value = serde_json::from_slice(&scratch.read("8.json")).unwrap();
    forged["counts"][0]["count"] = json!("13267364410532");
    assert!(
        scratch
            .pipe(forged.to_string(), "check -")
            .exits(1)
            .stdout
            .contains("a recount gives")
    );
    forged["blocks"] = json!(7);
    scratch.pipe(forged.to_string(), "check -").exits(2);
}

#[test]
fn a_larger_sample_goes_on_from_the_last() {
    let scratch = Scratch::new();
    let [first, second] =
        [500, 3000].map(|tours| scratch.json(&format!("bound 6 --method sample --tours {tours}")));
    assert_eq!(
        [&first["generated"], &second["generated"], &second["search"]],
        [500, 3000, 1]
    );
    let bound = |answer: &Value| {
        answer["lower_bound"]
            .as_str()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(bound(&first) < bound(&second) && bound(&second) <= 9862);
}

#[test]
fn an_estimate_has_an_interval_and_is_no_count() {
    let estimate = Scratch::new().json("estimate 5x8 --precision 5%");
    let figure = |key: &str| estimate[key].as_str().unwrap().parse::<f64>().unwrap();
    assert!(figure("low") < figure("estimate") && figure("estimate") < figure("high"));
    assert!((figure("estimate") / 44_202.0 - 1.0).abs() < 0.05);
    assert!(estimate.get("count").is_none() && estimate.get("lower_bound").is_none());
}

#[test]
fn a_stop_keeps_the_place_of_a_long_run() {
    let scratch = Scratch::new();
    wait_until("a short run has stored something", || {
        let stopped = scratch
            .run("estimate 30x80 --threads 1 --time 1s --json")
            .exits(4)
            .json();
        assert_eq!(stopped["runs"], 0);
        stopped["shards_done"] != 0
    });
    assert_eq!(
        scratch.json("audit 1 --fraction 1 --threads 1")["passed"],
        true
    );
}

#[test]
fn mistakes_are_refused_with_the_way_out() {
    let scratch = Scratch::new();
    for (command, code, words) in [
        ("count 40", 2, "knights bound"),
        ("count 12 --method enumerate", 2, "--method frontier"),
        ("count 6 --method frontier --keep", 2, "--method enumerate"),
        ("count 6 --method transfer --classes", 2, "whole boards"),
        ("count 9x20 --method transfer", 2, "8x10000"),
        ("count 5x6 --symmetry quarter-turn", 2, "is not square"),
        (
            "count 6 --symmetry mirror --method enumerate",
            2,
            "--classes",
        ),
        ("count 5 --start a1 --end a1", 2, "closed tours"),
        ("bound 9", 1, "no closed tour"),
        ("bound 8 --method blocks --tours 5", 2, "--method sample"),
        ("estimate 4x9", 1, "no closed tour"),
        ("estimate 8 --precision 5", 2, "5%"),
    ] {
        scratch.run(command).exits(code).says(words);
    }
}
