use anyhow::Result;
use knights_search::counting::at_least;
use knights_tour::bound::Certificate;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Args, Verdict};
use crate::{exit::Exit, listing::record, resources::cpus_granted};

/// Judges the certificate of a lower bound. Every piece is recounted, whatever the fraction asked
/// for, since a single wrong count would void the bound.
pub fn judge(document: &Value, args: &Args) -> Result<Verdict> {
    let certificate = Certificate::deserialize(document).map_err(|error| {
        Exit::Usage.because(format!("this is not the certificate of a bound: {error}"))
    })?;
    let Certificate {
        board,
        lower_bound,
        chain,
        counts,
    } = &certificate;
    args.refuse_checker()?;
    args.reading.agree_with(*board, None)?;
    let mut faults = certificate.faults(cpus_granted() as usize);
    faults.truncate(knights_notation::MAX_FAULTS);
    let (blocks, pieces) = (chain.blocks.len(), counts.len());
    let details = faults
        .is_empty()
        .then(|| format!("blocks: {blocks}; pieces, all recounted: {pieces}"));
    Ok(Verdict {
        faults,
        title: format!(
            "proof that {board} has at least {} closed tours",
            at_least(lower_bound)
        ),
        details: Vec::from_iter(details),
        record: record(
            json!({ "lower_bound": lower_bound.to_string(), "blocks": blocks, "pieces": pieces }),
        ),
        ..Verdict::new("bound", *board)
    })
}
