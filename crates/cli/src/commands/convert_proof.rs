//! `convert CERTIFICATE -o NAME.pbp`: a proof for VeriPB, and its formula.

use std::path::Path;

use anyhow::Result;
use knights_board::Budget;
use knights_notation::{GraphFormat, write_graph};

use super::check::{read_proof, refusal};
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
    let (certificate, formula) = (read_proof(&document)?, proof.with_extension("opb"));
    let problem = certificate.problem;
    reading.agree_with(problem.board, Some(problem))?;
    files::check_apart(proof, &formula)?;
    files::check_writable(&formula)?;
    let mut output = Output::create(proof, Content::Other)?;
    let claim = certificate
        .check()
        .map_err(|fault| Exit::No.because(format!("the proof is invalid: {fault}")))?;
    let derivation = claim.derivation().map_err(|why| Exit::Usage.because(why))?;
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
        Ok(write_graph(out, GraphFormat::Opb, problem, None)?)
    })?;
    note(format!(
        "to check it: veripb {} {}",
        formula.display(),
        proof.display()
    ));
    Ok(Exit::Done)
}
