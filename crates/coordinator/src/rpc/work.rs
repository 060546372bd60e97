//! The gRPC service that workers call.

use std::{sync::Arc, time::Duration};

use knights_board::Verified;
use knights_model::SearchId;
use knights_proto::{
    Assignment, ClaimReply, ClaimRequest, HeartbeatReply, HeartbeatRequest, Outcome, ReportReply,
    ReportRequest, Worker, report_request, work_server::Work,
};
use tokio::time::{Instant, timeout_at};
use tonic::Request;

use super::RpcResult;
use crate::{
    Coordinator,
    error::{Result, malformed},
    schedule::{
        dispatch,
        report::{self, VerifiedReport},
        workers,
    },
    service::offload,
    transaction::Transaction,
};

const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// Up to this many threads, the workers are counted again as soon as a worker joins.
const FEW_THREADS: usize = 256;

#[tonic::async_trait]
impl Work for Coordinator {
    async fn heartbeat(&self, request: Request<HeartbeatRequest>) -> RpcResult<HeartbeatReply> {
        let beat = |tx: Transaction| workers::heartbeat(tx, request.into_inner());
        Ok(self.write(beat).await?.into())
    }

    async fn claim(&self, request: Request<ClaimRequest>) -> RpcResult<ClaimReply> {
        let request = request.into_inner();
        let (worker, wait_millis) = (workers::identify(request.worker)?, request.wait_millis);
        let worker = Arc::new(worker);
        let deadline = Instant::now() + Duration::from_millis(wait_millis).min(LONGEST_WAIT);
        loop {
            let assignment = self.try_claim(Arc::clone(&worker)).await?;
            let news = timeout_at(deadline, self.0.shard_waits.notified());
            let woken = self.0.closing.run_until_cancelled(news);
            if assignment.is_some() || wait_millis == 0 || !matches!(woken.await, Some(Ok(()))) {
                let all_done = self.0.all_done.is_cancelled();
                return Ok(ClaimReply {
                    assignment,
                    all_done,
                }
                .into());
            }
        }
    }

    async fn report(&self, request: Request<ReportRequest>) -> RpcResult<ReportReply> {
        let reply = self.try_report(request.into_inner()).await;
        self.0.metrics.count_report(&reply);
        Ok(reply?.into())
    }
}

impl Coordinator {
    async fn try_claim(&self, worker: Arc<Worker>) -> Result<Option<Assignment>> {
        let this = self.clone();
        let assignment = self
            .write(move |mut tx| {
                if workers::admit(tx, &worker)? && tx.pacing.threads < FEW_THREADS {
                    tx = this.recount(tx)?;
                }
                dispatch::claim(tx, &worker)
            })
            .await?;
        if assignment.is_some() {
            self.0.shard_waits.notify_one();
        }
        Ok(assignment)
    }

    async fn try_report(&self, request: ReportRequest) -> tonic::Result<ReportReply> {
        let (worker, search) = (workers::identify(request.worker)?, request.search);
        let (id, result) = (workers::shard_id(&request.id)?, request.result);
        let mut solutions = Vec::new();
        if let Some(report_request::Result::Outcome(outcome)) = &result
            && !outcome.solutions.is_empty()
        {
            let verified = self.verify_solutions(search, outcome).await;
            solutions = verified.inspect_err(|fault| {
                let (worker, fault) = (&worker.name, fault.message());
                tracing::warn!(search, worker, fault, "report refused")
            })?;
        }
        let claimant = request.claim.then(|| worker.clone());
        let checked = VerifiedReport {
            worker,
            search,
            id,
            terms: request.terms.unwrap_or_default(),
            result,
            solutions,
        };
        let hand_in = |tx: Transaction| {
            let absorbed = tx.attempt(|| report::report(tx, checked))?;
            let next = claimant.map_or(Ok(None), |worker| dispatch::claim(tx, &worker))?;
            Ok(ReportReply { absorbed, next })
        };
        Ok(self.change(hand_in).await?)
    }

    async fn verify_solutions(
        &self,
        search: SearchId,
        outcome: &Outcome,
    ) -> tonic::Result<Vec<Verified>> {
        let problem = self.read(move |tx| {
            let row = tx.db.search(search)?;
            Ok(row
                .and_then(|row| tx.kind_of(&row).map(|kind| kind.problem(&row.spec)))
                .transpose()?)
        });
        let Some(problem) = problem.await? else {
            return Ok(Vec::new());
        };
        let solutions = outcome.solutions.clone();
        let verified = offload(move || {
            let verified = solutions.iter().map(|bytes| problem.verify(bytes));
            verified.collect::<std::result::Result<_, _>>()
        });
        Ok(verified.await?.map_err(malformed)?)
    }
}
