//! Reads a proof that release 0.1.0 stored.
//!
//! Its trees broke the board's symmetry in another way, so a branch of one may rely on an image
//! that a staged tree drops. The finished trees stand, and the unfinished one starts again.

use knights_cover::{
    Instance,
    exact::{Aim, Branch, Decision, Leaf, Proof, TreeRecord},
};
use serde::Deserialize;

use super::state::ExactState;
use crate::{Malformed, decode};

/// A branch's decisions, and a guess at its share of the work.
type Branch1 = (Vec<Decision>, u64);
type Record1 = (Aim, Vec<Leaf<Branch1>>);

#[derive(Deserialize)]
struct ExactState1 {
    proof: Proof,
    records: Vec<Record1>,
    opened: bool,
    steps: u32,
    _step: Option<(Record1, usize, u64)>,
    _work: (u64, u64),
    _forecasts: Vec<(Aim, f64, f64)>,
}

pub fn read(instance: Instance, state: &[u8]) -> Result<ExactState, Malformed> {
    let old: ExactState1 = decode(state)?;
    let leaf = |Leaf {
                    branch: (decisions, _),
                    tally,
                }| Leaf {
        branch: Branch::new(decisions),
        tally,
    };
    let record = |(aim, leaves): Record1| TreeRecord {
        aim,
        partition: None,
        shards: leaves.into_iter().map(leaf).collect(),
    };
    Ok(ExactState {
        proof: old.proof,
        records: old.records.into_iter().map(record).collect(),
        opened: old.opened,
        steps: old.steps,
        ..ExactState::new(instance, 0)
    })
}
