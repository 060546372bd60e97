//! Certificates among the files: what is stored of each, and the search that verifies it.

use anyhow::Result;
use knights_board::{Board, Cover, CoverProblem};
use knights_cover::{exact::Certificate, windows::WindowCertificate};
use knights_model::{RunState, SearchId};
use knights_proto::SubmitRequest;
use knights_search::{
    Kind, Submission,
    verification::{BoundVerification, Evidence, Imported, Verification},
};
use serde::Serialize;
use serde_json::Value;

use crate::{
    client::Client, commands::check, exit::Exit, interrupt::Interrupt, logs::note,
    reading::Reading, search::Running,
};

/// What a certificate adds to a database.
#[derive(Default)]
pub struct Certified {
    pub covers: Vec<(CoverProblem, Cover)>,
    pub claim: Option<Claim>,
}

/// A certificate's bound, as the search that would verify it.
pub struct Claim {
    pub file: String,
    submission: Submission,
    board: Board,
}

impl Claim {
    fn new<K: Kind<Goal = Imported>>(file: &str, spec: &K::Spec) -> Self {
        Self {
            file: file.into(),
            submission: Submission::new::<K>(spec, &Imported { file: file.into() }),
            board: K::problem(spec).board(),
        }
    }
}

/// The search that verifies a certificate.
#[derive(Serialize)]
pub struct Queued {
    file: String,
    pub search: SearchId,
    state: &'static str,
    result: String,
    #[serde(skip)]
    pub stage: RunState,
    #[serde(skip)]
    pub failure: Option<String>,
}

/// Checks all that needs no search. `None` if the `document` is no certificate.
pub fn read(file: &str, document: &Value, reading: &Reading) -> Result<Option<Certified>> {
    let wrong = |fault| Exit::No.because(format!("the certificate is wrong: {fault}"));
    let mut certified = Certified::default();
    if document["kind"] == WindowCertificate::KIND {
        let windows = check::read_windows(document, reading)?;
        windows.check().map_err(wrong)?;
        certified.claim = Some(Claim::new::<Verification>(
            file,
            &Evidence::Windows(windows),
        ));
    } else if document["kind"] == Certificate::KIND {
        let proof = check::read_proof(document)?;
        let problem = proof.problem;
        reading.agree_with(problem.board, Some(problem))?;
        let covers = proof.check().map_err(wrong)?.listed.into_iter();
        certified.covers = covers.map(|cover| (problem, cover)).collect();
        match proof.symmetry {
            None => {
                certified.claim = Some(Claim::new::<Verification>(file, &Evidence::proof(proof)))
            }
            Some(_) => note(format!(
                "{file}: only its cover is stored, since its bound holds only under a symmetry; `knights check` verifies that"
            )),
        }
    } else if document["kind"] == "bound" {
        let bound = check::read_bound(document)?;
        reading.agree_with(bound.board, None)?;
        bound.check_claims().map_err(wrong)?;
        certified.claim = Some(Claim::new::<BoundVerification>(file, &bound));
    } else {
        return Ok(None);
    }
    Ok(Some(certified))
}

/// Queues the verification of a certificate. Given an `interrupt` to stop at, it also runs it.
pub async fn verify(
    client: &Client,
    Claim {
        file,
        submission,
        board,
    }: Claim,
    running: &Running,
    interrupt: Option<&Interrupt>,
) -> Result<Queued> {
    let request = SubmitRequest {
        kind: submission.kind.into(),
        versions: submission.versions.packed(),
        spec: submission.spec,
        goal: submission.goal,
        asked: board.to_string(),
        priority: running.priority,
        ..SubmitRequest::default()
    };
    let search = match interrupt {
        Some(interrupt) => running.follow(client, request, interrupt).await?,
        None => client.submit(request).await?.0,
    };
    if search.failure.is_none() {
        note(format!(
            "{file}: search {} has {}",
            search.id, search.summary.headline
        ));
    }
    Ok(Queued {
        failure: search
            .failure
            .map(|failure| format!("{file}: search {} failed: {failure}", search.id)),
        file,
        search: search.id,
        state: search.stage.name(),
        result: search.summary.headline,
        stage: search.stage,
    })
}
