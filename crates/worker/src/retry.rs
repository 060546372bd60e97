use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use knights_proto::{Link, explain, is_transient};
use tokio::time::Instant;
use tonic::{Code, Response, Status};

/// Why a call failed for good.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The coordinator could not be reached in time.
    #[error(
        "cannot reach the coordinator at {address} ({cause}); check that it is running, and that the access file is its current one"
    )]
    Unreachable {
        /// Where it was looked for.
        address: String,
        /// The last failure.
        cause: String,
    },
    /// The coordinator answered, and said no.
    #[error("{}", explain(.0))]
    Refused(Status),
}

/// Makes calls that outlast a coordinator's absence, with backoff and jitter.
#[derive(Clone)]
pub struct RetryingLink {
    /// The way to the coordinator.
    pub link: Link,
    /// How long to go on trying. `None` is for ever.
    pub give_up_after: Option<Duration>,
}

impl RetryingLink {
    /// Repeats `call` until it is answered.
    pub async fn call<T, F>(&self, call: impl Fn(Link) -> F) -> Result<T, Error>
    where
        F: Future<Output = tonic::Result<Response<T>>>,
    {
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(50))
            .with_max_delay(Duration::from_secs(3))
            .with_jitter()
            .without_max_times()
            .build();
        let mut failing_since = None;
        loop {
            let (address, revision) = (self.link.address(), self.link.revision());
            let status = match call(self.link.clone()).await {
                Ok(reply) => return Ok(reply.into_inner()),
                Err(status) => status,
            };
            let Some(address) = address else {
                return Err(Error::Refused(status));
            };
            // A remote store that is full or failing may be mended, and then wants what we hold.
            let passing = is_transient(&status)
                || matches!(
                    status.code(),
                    Code::Internal | Code::ResourceExhausted | Code::DataLoss
                );
            if passing || status.code() == Code::Unauthenticated {
                self.link.refresh();
                if self.link.revision() != revision {
                    continue;
                }
            }
            let cause = explain(&status);
            let since = *failing_since.get_or_insert_with(|| {
                if passing && self.give_up_after != Some(Duration::ZERO) {
                    tracing::warn!(
                        address,
                        cause,
                        "no answer from the coordinator; trying again"
                    );
                }
                Instant::now()
            });
            let left = self
                .give_up_after
                .map_or(Duration::MAX, |limit| limit.saturating_sub(since.elapsed()));
            if !passing || left.is_zero() {
                return Err(if is_transient(&status) {
                    Error::Unreachable { address, cause }
                } else {
                    Error::Refused(status)
                });
            }
            tokio::time::sleep(pauses.next().unwrap_or_default().min(left)).await;
        }
    }
}
