//! Simulated workers, each on a connection of its own from this process to a real coordinator.
//!
//! They enumerate the tours of 8x8, a few steps to a slice, so that each report is a true one that
//! the coordinator must absorb, log and sync.

use std::{
    net::TcpStream,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use knights_board::Budget;
use knights_proto::{
    Access, Assignment, ClaimRequest, HeartbeatRequest, Held, Link, Outcome, ReportRequest, Terms,
    Worker, report_request,
};
use knights_search::{Memos, Slice, Warm};
use tokio::runtime::Runtime;

use crate::{
    median, megabytes,
    support::{OWNER, Process, Scratch, wait_until},
    time,
};

const KIND: &str = "count/enumerate";

struct Load {
    // First, so that the workers stop before their coordinator.
    runtime: Runtime,
    coordinator: Process,
    scratch: Scratch,
    failures: Arc<AtomicU64>,
}

/// How long simulated workers hold a slice.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// As long as the coordinator says, with heartbeats meanwhile.
    AsTold,
    Flat,
}

impl Load {
    fn start(workers: i64, pace: Pace) -> Self {
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        let scratch = Scratch::new();
        let coordinator = scratch.coordinator("");
        scratch.ok("cover 12");
        scratch.ok(&format!("count 8 --method enumerate --detach {OWNER}"));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let failures = Arc::<AtomicU64>::default();
        for id in 0..workers {
            let (file, failures) = (scratch.path("k.worker.json"), Arc::clone(&failures));
            runtime.spawn(async move {
                // This one thread cannot make TLS connections much faster.
                tokio::time::sleep(Duration::from_millis(5 * id as u64)).await;
                let link = Link::remote(&file).unwrap();
                while let Err(failure) = simulate(&link, id, pace).await {
                    if failures.fetch_add(1, Relaxed).is_multiple_of(1000) {
                        eprintln!("a call failed: {}", knights_proto::explain(&failure));
                    }
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            });
        }
        Self {
            runtime,
            coordinator,
            scratch,
            failures,
        }
    }

    fn live_workers(&self) -> usize {
        let workers = self.scratch.json("workers");
        workers
            .as_array()
            .unwrap()
            .iter()
            .filter(|worker| worker["state"] != "lost")
            .count()
    }

    /// Watches for a while, asking for `best` twice a second.
    fn measure(self, label: &str, span: Duration) {
        let (before, began, mut answers) =
            (self.scratch.shards_done(2), Instant::now(), Vec::new());
        while began.elapsed() < span {
            answers.push(time(&self.scratch, &format!("best 12 {OWNER}")));
            std::thread::sleep(Duration::from_millis(500));
        }
        let rate = (self.scratch.shards_done(2) - before) as f64 / began.elapsed().as_secs_f64();
        let (slowest, search) = (
            *answers.iter().max().unwrap(),
            self.scratch.json("searches 2"),
        );
        println!(
            "{label}: {} live workers, {} shards running, {rate:.0} durable reports a second, {} failed calls; coordinator peak {:.0} MB; best {:.1?} median, {slowest:.1?} slowest",
            self.live_workers(),
            search["running"],
            self.failures.load(Relaxed),
            megabytes(&self.coordinator, "VmHWM"),
            median(answers),
        );
        self.runtime.shutdown_background();
        let bytes = self.scratch.path("k.db").metadata().unwrap().len();
        println!(
            "  {} bytes of database for each slice",
            bytes / search["shards_done"].as_u64().unwrap()
        );
    }
}

async fn simulate(link: &Link, id: i64, pace: Pace) -> tonic::Result<()> {
    let kernels = knights_search::KINDS
        .iter()
        .map(|kind| (kind.name().into(), kind.versions().packed()))
        .collect();
    let worker = Some(Worker {
        id,
        name: format!("load-{id}"),
        threads: 1,
        memory: 1 << 30,
        kernels,
        ..Worker::default()
    });
    let (mut client, mut next, mut beat, mut work) = (link.work(), None, Instant::now(), 0);
    loop {
        let claim = ClaimRequest {
            worker: worker.clone(),
            wait_millis: 10_000,
        };
        let assignment = if next.is_some() {
            next.take()
        } else {
            client.claim(claim).await?.into_inner().assignment
        };
        let Some(assignment) = assignment else {
            continue;
        };
        let millis = assignment
            .terms
            .as_ref()
            .filter(|_| pace == Pace::AsTold)
            .map_or(0, |terms| terms.millis);
        let end = Instant::now() + Duration::from_millis(millis);
        while beat <= end {
            tokio::time::sleep_until(beat.into()).await;
            work += 1;
            let request = HeartbeatRequest {
                worker: worker.clone(),
                held: vec![Held {
                    shard: assignment.id.clone(),
                    work,
                }],
                leaving: false,
            };
            beat = Instant::now()
                + Duration::from_millis(client.heartbeat(request).await?.into_inner().next_millis);
        }
        if millis > 0 {
            tokio::time::sleep_until(end.into()).await;
        }
        next = client
            .report(ReportRequest {
                worker: worker.clone(),
                claim: true,
                ..run(assignment)
            })
            .await?
            .into_inner()
            .next;
    }
}

fn run(assignment: Assignment) -> ReportRequest {
    let (terms, budget) = (
        Terms {
            memory: 1 << 30,
            ..assignment.terms.unwrap()
        },
        Budget::units(1),
    );
    let mut slice = Slice {
        budget: budget.clone(),
        memory: terms.memory,
        pieces: terms.pieces as usize,
        memos: &Memos::default(),
        warm: &mut Warm::default(),
    };
    let kind = knights_search::kind(KIND).unwrap();
    let ran = kind
        .run(
            &assignment.spec,
            &assignment.shard,
            &terms.brief,
            &mut slice,
        )
        .unwrap()
        .unwrap();
    let outcome = Outcome {
        tally: ran.tally,
        remainder: ran.remainder,
        solutions: Vec::new(),
        work: budget.spent(),
        busy_micros: 1000 * terms.millis,
        limit: budget.limit(),
    };
    ReportRequest {
        search: assignment.search,
        id: assignment.id,
        terms: Some(terms),
        result: Some(report_request::Result::Outcome(outcome)),
        ..ReportRequest::default()
    }
}

pub fn fleet() {
    const WORKERS: usize = 10_000;
    let load = Load::start(WORKERS as i64, Pace::AsTold);
    std::thread::sleep(Duration::from_secs(50));
    wait_until("the whole fleet has joined", || {
        load.live_workers() == WORKERS
    });
    load.measure("fleet", Duration::from_secs(60));
}

pub fn reports() {
    let load = Load::start(400, Pace::Flat);
    std::thread::sleep(Duration::from_secs(2));
    load.measure("reports", Duration::from_secs(15));
}

/// Connections that never show a token, beside a user who does.
pub fn idle() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let scratch = Scratch::new();
    scratch.ok("cover 12");
    let coordinator = scratch.coordinator("");
    let best = || {
        median(
            (0..9)
                .map(|_| time(&scratch, &format!("best 12 {OWNER}")))
                .collect(),
        )
    };
    let files = || {
        std::fs::read_dir(format!("/proc/{}/fd", coordinator.id()))
            .unwrap()
            .count()
    };
    let (alone, usual) = (best(), files());
    let address = Access::read(&scratch.path("k.worker.json"))
        .unwrap()
        .address;
    let began = Instant::now();
    let guests: Vec<_> = (0..5000)
        .map(|_| TcpStream::connect(&address).unwrap())
        .collect();
    println!(
        "best: {alone:.1?} alone, {:.1?} beside {} silent connections",
        best(),
        guests.len()
    );
    wait_until("they are cut off", || files() <= usual + 10);
    println!(
        "  they were cut off within {:.1?}; coordinator peak {:.0} MB",
        began.elapsed(),
        megabytes(&coordinator, "VmHWM")
    );
}
