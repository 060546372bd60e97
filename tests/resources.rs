//! The threads and memory that a process takes by default.

use std::process::Command;

use serde_json::Value;

use crate::support::{Process, Scratch, wait_until};

/// `knights` with these arguments, from a shell that has run `setup`.
fn after(scratch: &Scratch, setup: &str, arguments: &str) -> Process {
    let script = format!("{setup}; exec \"$0\" {arguments}");
    Process::start(
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_knights")])
            .current_dir(scratch.path(""))
            .env_clear(),
    )
}

/// The threads and mebibytes of a worker.
fn taken(scratch: &Scratch, setup: &str) -> (u64, u64) {
    let worker = after(
        scratch,
        setup,
        "worker --access k.worker.json --log-format json",
    );
    wait_until("it starts", || worker.stderr().contains('\n'));
    let line: Value = serde_json::from_str(worker.stderr().lines().next().unwrap()).unwrap();
    let figure = |key: &str| line[key].as_u64().unwrap();
    (figure("threads"), figure("memory") >> 20)
}

#[test]
fn the_tasks_on_a_node_share_what_slurm_granted() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    for (variables, mebibytes) in [
        (
            "SLURM_GTIDS=0 SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_CPU=200",
            100,
        ),
        (
            "SLURM_GTIDS=4,5,6,7 SLURM_CPUS_ON_NODE=4 SLURM_MEM_PER_CPU=200",
            100,
        ),
        (
            "SLURM_GTIDS=0,1,2 SLURM_CPUS_ON_NODE=2 SLURM_MEM_PER_NODE=300",
            50,
        ),
    ] {
        let setup = format!("export {variables}");
        assert_eq!(taken(&scratch, &setup), (1, mebibytes), "{variables}");
    }
    let srun = "export SLURM_GTIDS=0,1 SLURM_CPUS_ON_NODE=2; ulimit -m 409600";
    assert_eq!(taken(&scratch, srun), (1, 100));
}

#[cfg(target_os = "linux")]
#[test]
fn a_ulimit_leaves_room_for_the_threads() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    for setup in ["ulimit -v 2097152", "ulimit -d 2097152"] {
        let (threads, mebibytes) = taken(&scratch, setup);
        assert!(
            mebibytes > 0 && 2 * mebibytes + 128 * threads < 2048,
            "{setup}: {threads} threads, {mebibytes} MiB"
        );
    }
    let count = after(&scratch, "ulimit -v 2097152", "count 6x8 --db own.db");
    assert_eq!(count.finish().exits(0).stdout, "55488142\n");
}

#[test]
fn a_limit_with_no_room_for_threads_is_refused_at_once() {
    let ran = after(&Scratch::new(), "ulimit -v 400000", "count 6 --db k.db").finish();
    ran.exits(3).says("no room for threads");
}
