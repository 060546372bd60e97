use knights_board::{Board, CoverProblem, Rule};
use knights_cover::exact::{Aim, Certificate};
use knights_tour::bound;

use super::*;
use crate::{
    Answer, Context, Kind, Outcome, Report, Slice, Status,
    counting::{Blocks, BlocksSpec},
    cover::{CoverSpec, Exact, ExactSpec},
    testing::{Driven, Slicing, drive},
};

fn certificate(rows: u32, cols: u32, rule: Rule, all: bool) -> Certificate {
    let problem = CoverProblem::new(Board::new(rows, cols), rule, false);
    let spec = ExactSpec::new(CoverSpec::new(problem), all);
    let driven = drive(Exact, &spec, &None, Slicing::default());
    serde_json::from_value(driven.certificate.unwrap()).unwrap()
}

fn verify(certificate: Certificate, slices: usize) -> Driven {
    let slicing = Slicing {
        units: 20_000,
        slices,
        ..Slicing::default()
    };
    drive(
        Verification,
        &Evidence::proof(certificate),
        &Imported::default(),
        slicing,
    )
}

#[test]
fn a_bound_counts_only_once_every_search_is_repeated() {
    for (rows, cols, rule, all) in [
        (10, 10, Rule::Plain, false),
        (9, 9, Rule::Total, true),
        (7, 7, Rule::Independent, true),
        (4, 40, Rule::Plain, false),
    ] {
        let certificate = certificate(rows, cols, rule, all);
        let verified = verify(certificate.clone(), usize::MAX);
        assert_eq!(
            (verified.status, verified.facts.lower_bound),
            (Status::Done, certificate.lower_bound)
        );
        let again: Certificate = serde_json::from_value(verified.certificate.unwrap()).unwrap();
        assert_eq!(
            again.check().unwrap().census,
            certificate.check().unwrap().census
        );

        let unfinished = verify(certificate, verified.slices - 1);
        assert_eq!(
            (unfinished.facts.lower_bound, unfinished.certificate),
            (0, None)
        );
    }
}

#[test]
fn a_wrong_count_is_a_fault_though_every_shard_is_searched() {
    let mut certificate = certificate(6, 6, Rule::Plain, true);
    let is_census = |aim: &Aim| !matches!(aim, Aim::Any { .. });
    let census = certificate
        .searches
        .iter_mut()
        .find(|it| is_census(&it.aim))
        .unwrap();
    census.shards[0].tally.total += 1;
    let spec = Evidence::proof(certificate);
    let mut state = Verification::begin(&spec, &[]).unwrap();
    let mut queue = Verification::plan(&spec, &mut state, &Context::default());
    let (memos, mut warm) = Default::default();
    while let Some(shard) = queue.pop() {
        let budget = knights_board::Budget::unlimited();
        let mut slice = Slice {
            budget,
            memory: 1 << 30,
            pieces: 1,
            memos: &memos,
            warm: &mut warm,
        };
        let Outcome {
            tally, remainder, ..
        } = Verification::run(&spec, &shard, &false, &mut slice).unwrap();
        queue.extend(remainder.clone());
        let report = Report {
            shard,
            tally,
            remainder,
            work: 0,
            solutions: 0,
        };
        Verification::absorb(&spec, &mut state, report).unwrap();
    }
    assert!(
        Verification::fault(&spec, &state, None)
            .unwrap()
            .contains("but there are 127")
    );
    assert_eq!(Verification::proved(&spec, &state), None);
}

#[test]
fn a_bound_on_tours_counts_only_once_every_piece_is_recounted() {
    let board = Board::new(5, 12);
    let proved = drive(Blocks, &BlocksSpec { board }, &None, Slicing::default());
    let certificate: bound::Certificate =
        serde_json::from_value(proved.certificate.clone().unwrap()).unwrap();
    let verify = |slices| {
        let slicing = Slicing {
            units: 2000,
            slices,
            ..Slicing::default()
        };
        drive(
            BoundVerification,
            &certificate,
            &Imported::default(),
            slicing,
        )
    };
    let verified = verify(usize::MAX);
    assert!(verified.slices > certificate.counts.len());
    assert_eq!(
        (
            verified.status,
            verified.summary.answer,
            verified.certificate
        ),
        (Status::Done, proved.summary.answer, proved.certificate)
    );
    let unfinished = verify(verified.slices - 1);
    assert_eq!(
        (unfinished.summary.answer, unfinished.certificate),
        (Answer::Bound(None), None)
    );
}
