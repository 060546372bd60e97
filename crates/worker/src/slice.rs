//! Running one slice on a thread of its own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

use knights_board::Budget;
use knights_proto::{Assignment, Outcome, Terms, report_request};
use knights_search::{AnyKind, Slice, Warm};

use crate::memory::Reservation;

/// Runs a kernel, and returns what to report. A panic is a failure of this slice alone.
pub fn run(
    kind: &dyn AnyKind,
    assignment: &Assignment,
    terms: &Terms,
    budget: &Budget,
    room: &Reservation,
    warm: &mut Warm,
) -> Option<report_request::Result> {
    let started = Instant::now();
    let mut cold = Warm::default();
    let mut slice = Slice {
        budget: budget.clone(),
        memory: room.bytes,
        pieces: terms.pieces.max(1) as usize,
        memos: &room.shared.memos,
        warm: if terms.replayable { &mut cold } else { warm },
    };
    let (spec, shard) = (&assignment.spec, &assignment.shard);
    let caught = catch_unwind(AssertUnwindSafe(|| {
        kind.run(spec, shard, &terms.brief, &mut slice)
    }));
    let ran = match caught {
        Ok(Ok(outcome)) => outcome?,
        Ok(Err(malformed)) => return Some(report_request::Result::Failure(malformed.0)),
        Err(panic) => {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            let message = format!("panic: {}", message.unwrap_or("no message"));
            return Some(report_request::Result::Failure(message));
        }
    };
    // A replay that was cut short says nothing about its slice.
    let whole = assignment.replay_limit.is_none() || !budget.aborted();
    whole.then(|| {
        report_request::Result::Outcome(Outcome {
            solutions: ran.solutions(),
            tally: ran.tally,
            remainder: ran.remainder,
            work: budget.spent(),
            busy_micros: started.elapsed().as_micros() as u64,
            limit: budget.limit(),
        })
    })
}
