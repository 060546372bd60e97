//! A detached search's `--time`. It runs only while some worker is on the search, so that time in
//! the queue, or with no coordinator, costs nothing.

use knights_model::RunState;
use knights_store::SearchRow;

use crate::{error::Result, transaction::Transaction};

pub fn is_up(row: &SearchRow) -> bool {
    row.millis_left == Some(0)
}

/// Drops the limits of a search that has stopped. One that its time has paused keeps that reason.
pub fn lift(row: &mut SearchRow) {
    let is_reason = row.stage == RunState::Paused && is_up(row);
    (row.deadline, row.millis_left) = (None, is_reason.then_some(0));
}

/// Notes that a slice of `millis` is about to be handed out, and cuts it to the time left.
pub fn start_slice(tx: Transaction, row: &mut SearchRow, millis: u64) -> Result<u64> {
    let Some(left) = row.millis_left else {
        return Ok(millis);
    };
    if tx.db.running(row.id)? == 0 {
        row.charged_at = tx.now;
    }
    Ok(millis.min(left as u64))
}

/// Charges the time up to a sign of work. A busy worker gives one at every heartbeat, so of a
/// longer silence only that much was surely work.
pub fn charge(tx: Transaction, row: &mut SearchRow) {
    if let Some(left) = &mut row.millis_left {
        let worked = (tx.now - row.charged_at).clamp(0, tx.pacing.heartbeat_millis());
        (*left, row.charged_at) = ((*left - worked).max(0), tx.now);
    }
}
