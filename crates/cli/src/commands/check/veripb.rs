//! Has VeriPB check a lower bound, through files that are deleted as it goes.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    os::fd::AsRawFd,
    path::Path,
    process::Command,
};

use anyhow::{Context, Result};
use knights_board::{Budget, CoverProblem};
use knights_cover::exact::{Derivation, Obligation};
use knights_notation::{GraphFormat, write_graph};
use rayon::prelude::*;

use super::meter::CheckMeter;
use crate::exit::Exit;

/// The most work in a proof that is checked as one file, and in one piece of a longer proof.
const WHOLE: u64 = 1_200_000_000;
const PIECE: u64 = 400_000_000;

/// What VeriPB accepted.
pub struct Accepted {
    /// Its own words for the conclusion, if it had the proof as one file.
    pub conclusion: Option<String>,
    /// How many files it checked.
    pub pieces: u64,
}

impl Accepted {
    /// What to say of `claim`, which the checker with this `name` accepted.
    pub fn lines(&self, claim: &str, name: &str) -> Vec<String> {
        match &self.conclusion {
            Some(conclusion) => vec![format!("verified: {claim}, by {name}: {conclusion}")],
            None => vec![
                format!("verified: {claim}, by {name}, in {} pieces", self.pieces),
                "trusted: that the pieces match; `knights convert` writes the proof as one file"
                    .into(),
            ],
        }
    }
}

/// A board's problem in OPB format.
pub fn bare_formula(problem: CoverProblem) -> Result<String> {
    let mut formula = Vec::new();
    write_graph(&mut formula, GraphFormat::Opb, problem, None)?;
    Ok(String::from_utf8(formula)?)
}

/// Checks a derivation from `formula`. If VeriPB rejects it, the error's status is [`Exit::No`].
pub fn check(formula: &str, derivation: &Derivation) -> Result<Accepted> {
    let meter = CheckMeter::start("checking with VeriPB", derivation.work());

    if derivation.work() < WHOLE as f64 {
        let file = ProofFile::new()?;
        if file.write_proof(|out| derivation.write(out, &Budget::units(WHOLE)))? {
            let expected = format!("VERIFIED BOUNDS {} <= obj", derivation.lower_bound());
            return Ok(Accepted {
                conclusion: Some(file.verify(formula, &expected)?),
                pieces: 1,
            });
        }
    }
    let file = ProofFile::new()?;
    let obligations = file.write_proof(|out| derivation.write_opening(out))?;
    file.verify(formula, "VERIFIED BOUNDS")?;
    let (_objective, constraints) = formula.split_once('\n').expect("the objective has a line");
    let pieces = refute(derivation, constraints, obligations, &meter)?;
    Ok(Accepted {
        conclusion: None,
        pieces: 1 + pieces,
    })
}

/// Checks a piece for each obligation, and then for all that it leaves. Returns how many.
fn refute(
    derivation: &Derivation,
    constraints: &str,
    obligations: Vec<Obligation>,
    meter: &CheckMeter,
) -> Result<u64> {
    let settle = |obligation| {
        let (file, budget) = (ProofFile::new()?, Budget::units(PIECE));
        let piece =
            file.write_proof(|out| derivation.write_installment(&obligation, out, &budget))?;
        file.verify(
            &format!("{constraints}{}", piece.premises),
            "VERIFIED UNSATISFIABLE",
        )?;
        meter.add(budget.spent());
        Ok(1 + refute(derivation, constraints, piece.rest, meter)?)
    };
    obligations.into_par_iter().map(settle).sum()
}

/// VeriPB's name and version, which it prints after a greeting.
pub fn version() -> Result<String> {
    let output = Command::new("veripb")
        .arg("--version")
        .output()
        .map_err(|error| {
            Exit::Usage.because(format!(
                "cannot run veripb ({error}); install it with `cargo install veripb --locked`"
            ))
        })?;
    let said = String::from_utf8_lossy(&output.stdout);
    match said.trim().lines().last().unwrap_or_default() {
        name if name.starts_with("veripb 3.") => Ok(name.into()),
        name => Err(Exit::Usage.because(format!(
            "the proofs need VeriPB 3, and this is {name:?}; install it with `cargo install veripb --locked`"
        ))),
    }
}

/// Why a proof could not be written to `path`: its bound is false, or the file failed.
pub fn refusal(error: io::Error, path: &Path) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::InvalidData => Exit::No.because(error.to_string()),
        _ => anyhow::Error::new(error).context(format!("cannot write {}", path.display())),
    }
}

/// A proof in a file that has no name, so that it goes however this process ends.
struct ProofFile(File);

impl ProofFile {
    fn new() -> Result<Self> {
        Ok(Self(unnamed_file()?))
    }

    fn write_proof<T>(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        let mut out = BufWriter::new(&self.0);
        let written = write(&mut out).and_then(|written| out.flush().map(|()| written));
        written.map_err(|error| refusal(error, &std::env::temp_dir()))
    }

    /// VeriPB's conclusion, if it starts as `expected` and comes with no warning.
    fn verify(self, formula: &str, expected: &str) -> Result<String> {
        let mut formula_file = unnamed_file()?;
        formula_file.write_all(formula.as_bytes())?;
        let path = |file: &File| format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
        let output = Command::new("veripb")
            .args(["--opb".into(), path(&formula_file), path(&self.0)])
            .output()?;
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        let conclusion = said.lines().find_map(|line| line.strip_prefix("s "));
        let is_clean = output.status.success() && !said.to_lowercase().contains("warning");
        if let Some(conclusion) = conclusion.filter(|it| is_clean && it.starts_with(expected)) {
            return Ok(conclusion.into());
        }
        let words: Vec<_> = said.split_whitespace().take(45).collect();
        let (words, status) = (words.join(" "), output.status);
        // Anything else, such as a full disk, says nothing about the proof.
        Err(match said.contains("Verification error") {
            true => Exit::No.because(format!("VeriPB rejects the proof: {words}")),
            false => Exit::Failed.because(format!("veripb gave no verdict ({status}): {words}")),
        })
    }
}

fn unnamed_file() -> Result<File> {
    tempfile::tempfile().context("cannot make a temporary file; TMPDIR says where")
}
