//! Real coordinators and workers on loopback.

use std::{
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::PermissionsExt,
};

use knights_proto::Access;
use nix::sys::signal::Signal;
use serde_json::Value;

use crate::support::{OWNER, Scratch, wait_until};

fn access(scratch: &Scratch, name: &str) -> Access {
    Access::read(&scratch.path(name)).unwrap()
}

fn slices_by(scratch: &Scratch, name: &str) -> u64 {
    let workers = scratch.json(&format!("workers {OWNER}"));
    workers
        .as_array()
        .unwrap()
        .iter()
        .filter(|worker| worker["name"] == name)
        .filter_map(|worker| worker["slices"].as_u64())
        .sum()
}

#[test]
fn two_workers_finish_a_search_submitted_from_outside() {
    let scratch = Scratch::new();
    // Workers may start first.
    let workers = ["a", "b"].map(|name| scratch.worker(&format!("--name {name}")));
    let coordinator = scratch.coordinator("");
    let best = scratch.json(&format!("cover 12 {OWNER}"));
    assert_eq!(
        (best["knights"].as_u64(), best["state"].as_str()),
        (Some(24), Some("done"))
    );
    for query in ["best 12", "best", "solutions 12", "searches"] {
        assert_eq!(
            scratch.json(&format!("{query} {OWNER}")),
            scratch.json(query)
        );
    }

    assert_eq!(scratch.ok(&format!("cover 33 --detach {OWNER}")), "2\n");
    wait_until("both have worked", || {
        slices_by(&scratch, "a") > 0 && slices_by(&scratch, "b") > 0
    });
    assert_eq!(
        scratch.json(&format!("cover 33 --target 300 {OWNER}"))["state"],
        "open"
    );
    for (command, state) in [
        ("pause", "paused"),
        ("resume", "open"),
        ("cancel", "cancelled"),
    ] {
        scratch.ok(&format!("{command} 2 {OWNER}"));
        assert_eq!(scratch.json(&format!("searches 2 {OWNER}"))["state"], state);
    }
    for worker in workers {
        worker.stop(Signal::SIGTERM).exits(143);
    }
    assert_eq!(scratch.ok(&format!("workers --json {OWNER}")), "[]\n");
    let log = coordinator.stop(Signal::SIGTERM).exits(143).stderr;
    assert!(
        !log.contains(&access(&scratch, "k.owner.json").token)
            && !log.contains(&access(&scratch, "k.worker.json").token)
    );
}

#[test]
fn a_search_outlives_its_coordinator_and_its_workers() {
    let scratch = Scratch::new();
    let mut coordinator = scratch.coordinator("");
    let mut worker = scratch.worker("");
    let command = scratch.spawn(&format!("cover 32 --method local --time 1h {OWNER}"));
    let moves_on = || {
        let before = scratch.shards_done(1);
        wait_until("the search moves on", || {
            scratch.shards_done(1) > before + 1
        });
        before
    };
    for signal in [Signal::SIGKILL, Signal::SIGINT] {
        let acknowledged = moves_on();
        coordinator.stop(signal);
        coordinator = scratch.coordinator("");
        assert!(moves_on() > acknowledged);
        worker.stop(signal);
        worker = scratch.worker("");
    }
    moves_on();
    assert_eq!(
        command.stop(Signal::SIGINT).exits(130).stdout,
        scratch.ok("best 32")
    );
}

#[test]
fn a_detached_search_runs_for_its_time_and_then_everyone_exits() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--exit-when-done");
    let worker = scratch.worker("--exit-when-idle 1h");
    wait_until("the worker has joined", || {
        coordinator.stderr().contains("worker joined")
    });
    scratch.ok(&format!(
        "cover 11 --method local --detach --time 500ms {OWNER}"
    ));
    worker.finish().exits(0);
    coordinator.finish().exits(0);
    assert_eq!(scratch.json("searches 1")["state"], "paused");
}

#[test]
fn each_token_allows_only_its_own_calls() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    for name in ["k.owner.json", "k.worker.json", "k.secrets.json"] {
        assert_eq!(
            scratch.path(name).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    let wrong = Access {
        token: "0".repeat(64),
        ..access(&scratch, "k.owner.json")
    };
    scratch.write("wrong.json", serde_json::to_string(&wrong).unwrap());
    for command in [
        "cover 8",
        "cancel 1",
        "best",
        "solutions 8",
        "searches",
        "workers",
        "backup copy.db",
        "audit 1",
    ] {
        scratch
            .run(&format!("{command} --access k.worker.json"))
            .exits(3)
            .says("not the owner's");
        scratch
            .run(&format!("{command} --access wrong.json"))
            .exits(3)
            .says("refuses this token");
    }
    scratch
        .run("worker --access wrong.json")
        .exits(3)
        .says("refuses this token");
    scratch
        .run("health --access wrong.json")
        .exits(3)
        .says("refuses this token");
    assert_eq!(scratch.ok("health --access k.worker.json"), "serving\n");
}

#[test]
fn tokens_survive_a_restart_until_they_are_replaced() {
    let scratch = Scratch::new();
    let first = scratch.coordinator("");
    scratch
        .run("coordinator --listen 127.0.0.1:0")
        .exits(3)
        .says("already serves");
    let old = access(&scratch, "k.owner.json");
    let _worker = scratch.worker("--name a");
    drop(first);
    drop(scratch.coordinator(""));
    assert_eq!(access(&scratch, "k.owner.json").token, old.token);

    let _coordinator = scratch.coordinator("--new-tokens");
    let stale = Access {
        token: old.token,
        ..access(&scratch, "k.owner.json")
    };
    scratch.write("stale.json", serde_json::to_string(&stale).unwrap());
    scratch
        .run("best --access stale.json")
        .exits(3)
        .says("refuses this token");
    assert_eq!(scratch.json(&format!("cover 8 {OWNER}"))["knights"], 12);
}

#[test]
fn new_tokens_stop_a_worker_with_an_old_copy_and_no_worker_that_reads_the_new_file() {
    let scratch = Scratch::new();
    let first = scratch.coordinator("");
    scratch.write("copy.json", scratch.read("k.worker.json"));
    let stale = scratch.spawn("worker --access copy.json --threads 1");
    let mut current = scratch.spawn("worker --access k.worker.json --threads 8");
    wait_until("both have joined", || {
        first.stderr().matches("worker joined").count() == 2
    });
    drop(first);
    let address = access(&scratch, "copy.json").address;
    let second = scratch.spawn(&format!("coordinator --listen {address} --new-tokens"));
    stale.finish().exits(3).says("--new-tokens");
    wait_until("it listens", || second.stderr().contains("listening"));
    assert_eq!(scratch.ok(&format!("count 6 {OWNER}")), "9862\n");
    assert_eq!(current.has_ended(), None);
}

#[test]
fn a_barred_worker_is_turned_away_with_a_status_that_systemd_does_not_restart() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    let worker = scratch.worker("--name flaky");
    assert_eq!(
        scratch.json(&format!("workers --bar flaky {OWNER}"))[0]["state"],
        "barred"
    );
    worker.finish().exits(3).says("is barred");
    let unit = include_str!("../deploy/systemd/knights-worker.service");
    assert!(unit.contains("\nRestartPreventExitStatus=2 3\n"));
    scratch.ok(&format!("workers --unbar flaky {OWNER}"));
    scratch
        .worker("--name flaky --exit-when-idle 50ms")
        .finish()
        .exits(0);
}

#[test]
fn a_killed_command_does_not_keep_its_search_open_after_the_next_has_left() {
    for sharing in ["", "--exclusive"] {
        let scratch = Scratch::new();
        let command = format!("cover 31 --method local --threads 1 {sharing}");
        let killed = scratch.spawn(&format!("{command} --time 1h"));
        wait_until("it has begun", || killed.stderr().contains("new search"));
        drop(killed);
        assert_eq!(
            scratch.run(&format!("{command} --time 1ms --json")).json()["state"],
            "paused"
        );
    }
}

#[test]
fn an_exclusive_database_is_reached_through_its_owner_and_taken_over_after_a_crash() {
    let scratch = Scratch::new();
    let owner = scratch.spawn("cover 31 --exclusive --time 1h --threads 1");
    wait_until("it has begun", || owner.stderr().contains("new search"));
    scratch
        .run("best --exclusive")
        .exits(3)
        .says("to itself")
        .says(".owner.json");
    drop(owner);

    let _coordinator = scratch.coordinator("--exclusive");
    assert_eq!(scratch.json("cover 8 --exclusive")["search"], 2);
    scratch.ok("backup copy.db --exclusive");
    assert_eq!(scratch.json("best 8 --db copy.db")["knights"], 12);
    assert!(!scratch.path("k.db-shm").exists());
}

#[test]
fn metrics_and_logs_are_for_machines() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--dashboard 127.0.0.1:0 --log-format json");
    scratch.ok(&format!("cover 8 --threads 1 {OWNER}"));
    scratch.ok(&format!("cover 40 --detach {OWNER}"));
    let link = access(&scratch, "k.owner.json").dashboard.unwrap();
    let (address, token) = link
        .trim_start_matches("http://")
        .split_once("/?token=")
        .unwrap();
    let scrape = |token: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        write!(
            stream,
            "GET /metrics HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    assert!(scrape(&access(&scratch, "k.worker.json").token).starts_with("HTTP/1.0 401"));
    let metrics = scrape(token);
    for line in [
        "knights_searches{state=\"done\"} 1",
        "knights_search_shards_done{search=\"2\"} 0",
        "knights_reports_total{result=\"absorbed\"}",
    ] {
        assert!(metrics.contains(line), "{metrics}");
    }
    let log: Vec<Value> = coordinator
        .stderr()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(log.iter().any(|line| line["message"] == "worker joined"));
}
