//! A coordinator whose clock and workers are in the test's hands.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use knights_board::Budget;
use knights_catalogue::SearchView;
use knights_coordinator::Coordinator;
use knights_model::RunState;
use knights_proto::{
    Assignment, ClaimRequest, HeartbeatReply, HeartbeatRequest, Held, Link, Outcome, ReportRequest,
    Search, SteerRequest, SubmitRequest, Terms, WatchRequest, Worker, report_request,
    steer_request::Action,
};
use knights_search::{AnyKind, Memos, Slice, Submission, Warm, counting, cover};
use knights_store::{Sharing, Store};
use serde_json::Value;
use tempfile::TempDir;

use crate::sums::{Spec, Sums};

pub const KINDS: &[&dyn AnyKind] = &[
    &Sums::<1>,
    &counting::Frontier,
    &counting::Enumerate,
    &cover::Exact,
    &cover::Local,
];

pub struct Bench {
    pub folder: TempDir,
    pub store: Store,
    pub coordinator: Coordinator,
    pub link: Link,
    clock: Arc<AtomicI64>,
}

pub fn worker(name: &str) -> Worker {
    worker_with(KINDS, name)
}

pub fn worker_with(kinds: &[&dyn AnyKind], name: &str) -> Worker {
    Worker {
        id: name.bytes().fold(0, |id, byte| id << 8 | i64::from(byte)),
        name: name.into(),
        threads: 1,
        memory: 1 << 30,
        kernels: kinds
            .iter()
            .map(|kind| (kind.name().into(), kind.versions().packed()))
            .collect(),
        ..Worker::default()
    }
}

pub fn sums(spec: &Spec) -> Submission {
    Submission::new::<Sums>(spec, &())
}

/// Runs a slice for `units`, or a replay for its own.
pub fn run(worker: &Worker, assignment: Assignment, units: u64) -> ReportRequest {
    run_with(KINDS, worker, assignment, units)
}

pub fn run_with(
    kinds: &[&dyn AnyKind],
    worker: &Worker,
    assignment: Assignment,
    units: u64,
) -> ReportRequest {
    let kind = kinds
        .iter()
        .find(|kind| kind.name() == assignment.kind)
        .unwrap();
    let terms = assignment.terms.unwrap();
    let terms = Terms {
        memory: assignment
            .replay_limit
            .map_or(terms.memory.max(256 << 20), |_| terms.memory),
        ..terms
    };
    let budget = Budget::units(assignment.replay_limit.unwrap_or(units));
    let mut slice = Slice {
        budget: budget.clone(),
        memory: terms.memory,
        pieces: terms.pieces as usize,
        memos: &Memos::default(),
        warm: &mut Warm::default(),
    };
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
        solutions: ran.solutions(),
        tally: ran.tally,
        remainder: ran.remainder,
        work: budget.spent(),
        busy_micros: 1000 * terms.millis,
        limit: budget.limit(),
    };
    ReportRequest {
        worker: Some(worker.clone()),
        search: assignment.search,
        id: assignment.id,
        terms: Some(terms),
        result: Some(report_request::Result::Outcome(outcome)),
        claim: false,
    }
}

pub fn outcome(report: &mut ReportRequest) -> &mut Outcome {
    match &mut report.result {
        Some(report_request::Result::Outcome(outcome)) => outcome,
        _ => panic!("the report has no outcome"),
    }
}

fn view(search: Search) -> SearchView {
    serde_json::from_str(&search.view).unwrap()
}

impl Bench {
    pub fn new() -> Self {
        // In memory where there is such a folder, since no test here cuts the power.
        let folder = TempDir::new_in("/dev/shm")
            .or_else(|_| TempDir::new())
            .unwrap();
        Self::open(folder, Arc::new(AtomicI64::new(1 << 40)), KINDS)
    }

    fn open(
        folder: TempDir,
        clock: Arc<AtomicI64>,
        kinds: &'static [&'static dyn AnyKind],
    ) -> Self {
        let store = Store::open(&folder.path().join("k.db"), Sharing::Shared).unwrap();
        let now = Arc::clone(&clock);
        let coordinator =
            Coordinator::with_clock(store.clone(), kinds, Arc::new(move || now.load(Relaxed)));
        Self {
            link: coordinator.link(),
            folder,
            store,
            coordinator,
            clock,
        }
    }

    /// Closes the coordinator, and opens another, on this backup if one is given.
    pub async fn restart(
        self,
        backup: Option<&[u8]>,
        kinds: &'static [&'static dyn AnyKind],
    ) -> Self {
        self.coordinator.close().await;
        if let Some(backup) = backup {
            std::fs::write(self.store.path(), backup).unwrap();
        }
        let bench = Self::open(self.folder, self.clock, kinds);
        bench.coordinator.upgrade().await.unwrap();
        bench
    }

    pub async fn backup(&self) -> Vec<u8> {
        let mut chunks = self
            .link
            .control()
            .backup(knights_proto::Empty {})
            .await
            .unwrap()
            .into_inner();
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.message().await.unwrap() {
            bytes.extend(chunk.data);
        }
        bytes
    }

    pub fn pass(&self, millis: i64) {
        self.clock.fetch_add(millis, Relaxed);
    }

    pub async fn submit_with(&self, submission: Submission, options: SubmitRequest) -> SearchView {
        let Submission {
            kind,
            versions,
            spec,
            goal,
        } = submission;
        let request = SubmitRequest {
            kind: kind.into(),
            versions: versions.packed(),
            spec,
            goal,
            ..options
        };
        view(
            self.link
                .control()
                .submit(request)
                .await
                .unwrap()
                .into_inner()
                .search
                .unwrap(),
        )
    }

    pub async fn submit(&self, submission: Submission) -> i64 {
        self.submit_with(submission, SubmitRequest::default())
            .await
            .id
    }

    pub async fn steer(&self, search: i64, action: Action) -> tonic::Result<()> {
        self.link
            .control()
            .steer(SteerRequest {
                search,
                action: Some(action),
            })
            .await
            .map(drop)
    }

    pub async fn claim(&self, worker: &Worker) -> Option<Assignment> {
        let request = ClaimRequest {
            worker: Some(worker.clone()),
            wait_millis: 0,
        };
        self.link
            .work()
            .claim(request)
            .await
            .unwrap()
            .into_inner()
            .assignment
    }

    /// Says whether the report was absorbed.
    pub async fn report(&self, report: &ReportRequest) -> bool {
        self.link
            .work()
            .report(report.clone())
            .await
            .unwrap()
            .into_inner()
            .absorbed
    }

    pub async fn heartbeat(&self, worker: &Worker, held: Vec<Held>) -> HeartbeatReply {
        let request = HeartbeatRequest {
            worker: Some(worker.clone()),
            held,
            leaving: false,
        };
        self.link
            .work()
            .heartbeat(request)
            .await
            .unwrap()
            .into_inner()
    }

    /// Runs one slice, and says whether there was one.
    pub async fn step(&self, worker: &Worker, units: u64) -> bool {
        let Some(assignment) = self.claim(worker).await else {
            return false;
        };
        assert!(self.report(&run(worker, assignment, units)).await);
        true
    }

    /// Works until there is nothing for this worker.
    pub async fn drain(&self, worker: &Worker, units: u64) {
        while self.step(worker, units).await {}
    }

    pub async fn look(&self, search: i64) -> SearchView {
        let look = WatchRequest {
            search,
            ..WatchRequest::default()
        };
        view(self.link.control().watch(look).await.unwrap().into_inner())
    }

    /// A search's count, which it must have exactly if it is done.
    pub async fn count(&self, search: i64) -> Value {
        let count = self.look(search).await.summary.figures()["count"].clone();
        assert_eq!(
            count.is_null(),
            self.look(search).await.stage != RunState::Done
        );
        count
    }
}
