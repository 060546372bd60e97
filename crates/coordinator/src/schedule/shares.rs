//! The threads that each open search gets on average. Searches take turns, so the slices that are
//! running at any one moment say little about that.

use std::collections::HashMap;

use knights_model::SearchId;

use crate::{error::Result, transaction::Transaction};

/// Threads, by search.
pub type Shares = HashMap<SearchId, f64>;

/// What a search asks of the workers that serve every search.
struct Want {
    search: SearchId,
    priority: f64,
    /// The most threads that it has shards for.
    most: f64,
}

pub fn of_open_searches(tx: Transaction) -> Result<Shares> {
    let serving = tx.db.threads_serving(tx.now)?;
    let (mut shares, mut wants) = (HashMap::new(), Vec::new());
    for row in tx.db.open_searches()? {
        let own = serving.get(&Some(row.id)).copied().unwrap_or(0);
        let own = own.min(row.outstanding);
        shares.insert(row.id, own as f64);
        wants.push(Want {
            search: row.id,
            priority: row.priority.into(),
            most: (row.outstanding - own) as f64,
        });
    }
    for (search, threads) in divide(serving.get(&None).copied().unwrap_or(0) as f64, wants) {
        *shares.entry(search).or_default() += threads;
    }
    Ok(shares)
}

/// Divides threads in the ratio of the priorities. What one search cannot use goes to the others.
fn divide(mut threads: f64, mut wants: Vec<Want>) -> impl Iterator<Item = (SearchId, f64)> {
    wants.sort_by(|a, b| (a.most / a.priority).total_cmp(&(b.most / b.priority)));
    let mut priorities: f64 = wants.iter().map(|want| want.priority).sum();
    wants.into_iter().map(move |want| {
        let share = (threads * want.priority / priorities).min(want.most);
        (threads, priorities) = (threads - share, priorities - want.priority);
        (want.search, share)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_a_search_cannot_use_go_to_the_others_by_priority() {
        let wants = [(1, 1.0, 99.0), (2, 4.0, 1.0), (3, 3.0, 99.0)];
        let wants = wants.map(|(search, priority, most)| Want {
            search,
            priority,
            most,
        });
        let shares: HashMap<_, _> = divide(9.0, wants.into()).collect();
        assert_eq!(shares, HashMap::from([(1, 2.0), (2, 1.0), (3, 6.0)]));
    }
}
