//! A detached search's `--time`. It runs only while some worker is on the search, so that time in
//! the queue, or with no coordinator, costs nothing.

use knights_store::SearchRow;

use crate::{error::Result, turn::Turn};

pub fn is_up(row: &SearchRow) -> bool {
    row.millis_left == Some(0)
}

/// Notes that a slice of `millis` is about to be handed out, and cuts it to the time left.
pub fn start_slice(turn: Turn, row: &mut SearchRow, millis: u64) -> Result<u64> {
    let Some(left) = row.millis_left else {
        return Ok(millis);
    };
    if turn.db.running(row.id)? == 0 {
        row.charged_at = turn.now;
    }
    Ok(millis.min(left as u64))
}

/// Charges the time up to a sign of work. A busy worker gives one at every heartbeat, so of a
/// longer silence only that much was surely work.
pub fn charge(turn: Turn, row: &mut SearchRow) {
    if let Some(left) = &mut row.millis_left {
        let worked = (turn.now - row.charged_at).clamp(0, turn.fleet.heartbeat_millis());
        (*left, row.charged_at) = ((*left - worked).max(0), turn.now);
    }
}
