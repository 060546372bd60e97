use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::{exit::Exit, logs::note};

/// How long after a signal the process may wait for the database or a coordinator.
const GRACE: Duration = Duration::from_millis(1900);

/// SIGINT and SIGTERM, for a command that has work to hand in first.
#[derive(Clone)]
pub struct Interrupt {
    pub raised: CancellationToken,
    handed_in: CancellationToken,
    exit: Arc<OnceLock<Exit>>,
}

impl Interrupt {
    pub fn listen() -> Result<Self> {
        let this = Self {
            raised: CancellationToken::new(),
            handed_in: CancellationToken::new(),
            exit: Arc::default(),
        };
        for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
            let (mut signals, this) = (signal(kind)?, this.clone());
            tokio::spawn(async move {
                signals.recv().await;
                let exit = *this.exit.get_or_init(|| Exit::Signal(kind.as_raw_value()));
                this.raised.cancel();
                tokio::time::sleep(GRACE).await;
                if this.handed_in.is_cancelled() {
                    signals.recv().await;
                } else {
                    note(
                        "stopped without an answer from the database or the coordinator; all that was committed is kept",
                    );
                }
                std::process::exit(exit.code());
            });
        }
        Ok(this)
    }

    /// The status for the signal that has come, if one has.
    pub fn exit(&self) -> Option<Exit> {
        self.exit.get().copied()
    }

    /// Only the result is left to write, which takes a second signal to stop.
    pub fn handed_in(&self) {
        self.handed_in.cancel();
    }
}
