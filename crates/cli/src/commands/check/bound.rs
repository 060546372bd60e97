use anyhow::Result;
use bytesize::ByteSize;
use knights_search::counting::at_least;
use knights_tour::{Cache, bound::Certificate};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Args, Verdict};
use crate::{exit::Exit, listing::record, resources::Resources};

pub fn read(document: &Value) -> Result<Certificate> {
    Certificate::deserialize(document).map_err(|error| {
        Exit::Usage.because(format!("this is not the certificate of a bound: {error}"))
    })
}

/// Judges the certificate of a lower bound. Every piece is recounted, whatever the fraction asked
/// for, since a single wrong count would void the bound.
pub fn judge(document: &Value, args: &Args) -> Result<Verdict> {
    let certificate = read(document)?;
    let Certificate {
        board,
        lower_bound,
        chain,
        counts,
    } = &certificate;
    args.refuse_checker()?;
    args.reading.agree_with(*board, None)?;
    let mut faults = match certificate.check_claims() {
        Ok(bytes) => recount(&certificate, bytes)?,
        Err(fault) => vec![fault],
    };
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

/// Recounts on as many threads as have room for `bytes`.
fn recount(certificate: &Certificate, bytes: u64) -> Result<Vec<String>> {
    let machine = Resources::default().worker();
    // The default is half of what is granted, and small counts take less than they ask for.
    if bytes > (2 * machine.memory).max(1 << 30) {
        return Err(Exit::Failed.because(format!(
            "this bound needs {} to recount; check it on a machine with more memory",
            ByteSize(bytes).display().si()
        )));
    }
    let threads = (machine.memory / bytes.max(1)).clamp(1, machine.threads.into());
    let folder = tempfile::tempdir().ok();
    let cache = folder
        .as_ref()
        .map(|it| Cache::in_folder(it.path().into(), String::new()));
    let memory = (machine.memory / threads) as usize;
    Ok(certificate.recount(threads as usize, memory, &cache.unwrap_or_default()))
}
