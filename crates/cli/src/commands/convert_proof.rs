//! `convert CERTIFICATE -o NAME.pbp`: a proof for VeriPB, and its formula.

use std::path::Path;

use anyhow::Result;
use knights_board::Budget;
use knights_cover::{exact::Derivation, windows::WindowCertificate};

use super::check::{bare_formula, read_proof, read_windows, refusal};
use crate::{
    exit::Exit,
    files::{self, Content, Output},
    logs::note,
    reading::{Reading, file_name},
};

pub fn run(input: &Path, reading: &Reading, proof: &Path) -> Result<Exit> {
    let document = knights_notation::read_object(&files::read(input)?).ok_or_else(|| {
        let name = file_name(input);
        Exit::Usage.because(format!(
            "a .pbp file is made from a certificate, and {name} is none; write one with cover --method exact --certificate"
        ))
    })?;
    let invalid = |fault| Exit::No.because(format!("the proof is invalid: {fault}"));
    if document["kind"] == WindowCertificate::KIND {
        let minima = read_windows(&document, reading)?.check().map_err(invalid)?;
        for (number, (window, floor)) in minima.iter().enumerate() {
            let mut name = proof.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{}.pbp", window.name()));
            let path = if number == 0 {
                proof.into()
            } else {
                proof.with_file_name(name)
            };
            write(&path, &window.formula(), || Ok(window.derivation(*floor)))?;
        }
    } else {
        let certificate = read_proof(&document)?;
        let problem = certificate.problem;
        reading.agree_with(problem.board, Some(problem))?;
        let claim = certificate.check().map_err(invalid)?;
        write(proof, &bare_formula(problem)?, || {
            claim.derivation().map_err(|why| Exit::Usage.because(why))
        })?;
    }
    Ok(Exit::Done)
}

/// Writes a proof and, beside it, the `text` of its formula. Both paths are tried before `derive`,
/// which can take a while.
fn write(proof: &Path, text: &str, derive: impl FnOnce() -> Result<Derivation>) -> Result<()> {
    let formula = proof.with_extension("opb");
    files::check_apart(proof, &formula)?;
    files::check_writable(&formula)?;
    let mut output = Output::create(proof, Content::Other)?;
    let derivation = derive()?;
    if derivation.bytes() > 1e8 {
        let size = bytesize::ByteSize(derivation.bytes() as u64).display().si();
        note(format!(
            "this takes about {size}; `knights check --with veripb` keeps no large file"
        ));
    }
    let written = derivation.write(&mut output.out, &Budget::unlimited());
    written.map_err(|error| refusal(error, proof))?;
    output.finish()?;
    files::write(&formula, Content::Other, |out| {
        Ok(out.write_all(text.as_bytes())?)
    })?;
    note(format!(
        "to check it: veripb {} {}",
        formula.display(),
        proof.display()
    ));
    Ok(())
}
