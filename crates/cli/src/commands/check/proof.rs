//! Certificates from `cover --method exact`.

use anyhow::Result;
use knights_cover::exact::{Census, Certificate, ProofClaim, Replay};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Args, Checker, Verdict, meter::CheckMeter, veripb};
use crate::{
    exit::Exit,
    listing::{cell, record},
};

/// What was done about the searches that a certificate rests on.
#[derive(Default)]
struct Scrutiny {
    /// Who accepted the lower bound, if VeriPB did, and how.
    veripb: Option<(String, veripb::Accepted)>,
    replayed: usize,
    /// The shards that were neither searched again nor seen by VeriPB.
    trusted: Vec<Replay>,
}

pub fn read(document: &Value) -> Result<Certificate> {
    Certificate::deserialize(document).map_err(|error| {
        Exit::Usage.because(format!(
            "the proof is unreadable: {error}; write it again with cover --certificate"
        ))
    })
}

/// Verifies a proof: all of it, unless the options ask for a spot check.
pub fn check(document: &Value, args: &Args) -> Result<Verdict> {
    let certificate = read(document)?;
    let (problem, bound) = (certificate.problem, certificate.lower_bound);
    args.reading.agree_with(problem.board, Some(problem))?;
    let scope = certificate.symmetry.map_or_else(String::new, |symmetry| {
        format!(" under the imposed symmetry {}", cell(&json!(symmetry)))
    });
    let mut verdict = Verdict {
        title: format!(
            "proof that {problem} needs at least {}{scope}",
            problem.piece.counted(bound)
        ),
        record: record(json!(problem)),
        ..Verdict::new(Certificate::KIND, problem.board)
    };
    verdict
        .record
        .insert("symmetry".into(), json!(certificate.symmetry));
    let examined = super::on_all_threads(|| {
        let claim = certificate
            .check()
            .map_err(|fault| Exit::No.because(fault))?;
        Ok((scrutinise(&certificate, &claim, args)?, claim))
    })?;
    match examined {
        Ok((scrutiny, claim)) => report(&certificate, &claim, &scrutiny, &mut verdict),
        Err(fault) => verdict.faults.push(fault),
    }
    Ok(verdict)
}

/// A fault in the proof is an error with the status [`Exit::No`].
fn scrutinise(certificate: &Certificate, claim: &ProofClaim, args: &Args) -> Result<Scrutiny> {
    let (mut scrutiny, mut replays) = (Scrutiny::default(), claim.replays.clone());
    if args.with == Some(Checker::Veripb) {
        let name = veripb::version()?;
        let planning = CheckMeter::start("planning the proof", 1.0);
        let derivation = claim.derivation().map_err(|why| Exit::Usage.because(why))?;
        drop(planning);
        let formula = veripb::bare_formula(certificate.problem)?;
        scrutiny.veripb = Some((name, veripb::check(&formula, &derivation)?));
        replays.retain(Replay::is_census);
    }
    scrutiny.trusted = args.leave_out(&mut replays);
    scrutiny.replayed = replays.len();
    let expected = replays
        .par_iter_mut()
        .map(|replay| replay.prepare() as f64)
        .sum();
    let meter = CheckMeter::start("searching again", expected);
    let run = |replay: &Replay| replay.run(&|work| meter.add(work));
    replays
        .par_iter()
        .with_max_len(1)
        .try_for_each(run)
        .map_err(|fault| Exit::No.because(fault))?;
    Ok(scrutiny)
}

/// Says what is claimed, what is verified and what is trusted. Only the keys that start with
/// `claimed_` hold anything that was not verified in full.
fn report(
    certificate: &Certificate,
    claim: &ProofClaim,
    scrutiny: &Scrutiny,
    verdict: &mut Verdict,
) {
    let (shards, trusted) = (claim.replays.len(), scrutiny.trusted.len());
    let bound = scrutiny
        .trusted
        .iter()
        .all(Replay::is_census)
        .then_some(claim.lower_bound);
    let claimed = claim.census.as_ref().map(Census::figures);
    let [classes, total] = claimed.clone().filter(|_| trusted == 0).unwrap_or_default();
    let [claimed_classes, claimed_total] = claimed.unwrap_or_default();
    let knights = |count: u32| certificate.problem.piece.counted(count);
    // Under a symmetry only the weights say anything about the board.
    let board_bound = bound
        .filter(|_| certificate.symmetry.is_none())
        .unwrap_or(claim.weight_bound);
    verdict.is_spot_check = trusted > 0;
    verdict.record.extend(record(json!({
        "lower_bound": board_bound,
        "claimed_lower_bound": claim.lower_bound,
        "knights": claim.knights,
        "optimal": claim.knights == Some(board_bound),
        "symmetric_lower_bound": certificate.symmetry.and(bound),
        "classes": classes,
        "total": total,
        "claimed_classes": claimed_classes,
        "claimed_total": claimed_total,
        "weight_bound": claim.weight_bound,
        "covers_verified": claim.covers,
        "shards": shards,
        "shards_replayed": scrutiny.replayed,
        "checker": scrutiny.veripb.as_ref().map(|(name, _)| name),
        "checker_pieces": scrutiny.veripb.as_ref().map(|(_, accepted)| accepted.pieces),
    })));

    let mut say = |line: String| verdict.details.push(line);
    if claim.optimal {
        let scope = certificate.symmetry.map_or("", |_| " with this symmetry");
        say(format!(
            "claims: {} is optimal{scope}",
            knights(claim.lower_bound)
        ));
    }
    if let Some(Census { classes, total }) = &claim.census {
        say(format!(
            "claims: the optimal covers are {total} in all, {classes} up to symmetry"
        ));
    }
    say(format!(
        "verified: the weights alone prove at least {}",
        knights(claim.weight_bound)
    ));
    if let Some(least) = claim.knights.map(knights) {
        let listed = claim.covers;
        say(format!(
            "verified: every cover listed ({listed}), the least with {least}"
        ));
    }
    if let Some(Census { classes, .. }) = &claim.census
        && *classes > claim.covers.into()
    {
        let unlisted = classes - claim.covers;
        say(format!(
            "not listed: {unlisted} classes, which only the shards' results count"
        ));
    }
    if let Some((name, accepted)) = &scrutiny.veripb {
        accepted
            .lines("the lower bound", name)
            .into_iter()
            .for_each(&mut say);
    }
    // VeriPB has seen all the others.
    let all = match scrutiny.veripb {
        Some(_) => format!(
            "the {} shards that count the optimal covers",
            scrutiny.replayed + trusted
        ),
        None => format!("{shards} shards"),
    };
    if scrutiny.replayed > 0 {
        say("verified: the shards make up each whole search".into());
        say(format!(
            "verified: {} of {all}, by searching them again",
            scrutiny.replayed
        ));
    }
    if trusted > 0 {
        say(format!(
            "trusted: the results of {trusted} of {all}; without --replay, all are searched again"
        ));
    }
}
