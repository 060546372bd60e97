//! The progress of a long check.

use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use parking_lot::Mutex;

use crate::search::ProgressLine;

/// How often progress is written where there is no terminal to show it.
const LOG_EVERY: Duration = Duration::from_secs(30);

pub struct CheckMeter {
    task: &'static str,
    expected: f64,
    started: Instant,
    /// The work done, and when that was last logged.
    done: Mutex<(u64, Instant)>,
    line: ProgressLine,
}

impl CheckMeter {
    /// `expected` is an estimate of the work, in the units that [`add`](Self::add) takes.
    pub fn start(task: &'static str, expected: f64) -> Self {
        let (started, line) = (Instant::now(), ProgressLine::start());
        line.show(task);
        Self {
            task,
            expected,
            started,
            done: Mutex::new((0, started)),
            line,
        }
    }

    pub fn add(&self, work: u64) {
        let (done, logged) = &mut *self.done.lock();
        *done += work;
        let fraction = (*done as f64 / self.expected).clamp(1e-9, 0.99);
        let left = HumanDuration(self.started.elapsed().mul_f64(1.0 / fraction - 1.0));
        let text = format!(
            "{}: about {:.0}% done, {left} left",
            self.task,
            100.0 * fraction
        );
        self.line.show(&text);
        if self.line.is_hidden() && logged.elapsed() > LOG_EVERY {
            *logged = Instant::now();
            crate::logs::note(text);
        }
    }
}
