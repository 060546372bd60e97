//! Searches that meet a new kernel, or a new format.

use knights_proto::{AuditRequest, SearchId};
use knights_search::AnyKind;

use crate::{
    bench::{Bench, outcome, run_with, sums, worker_with},
    sums::{Spec, Sums},
};

type Kinds = &'static [&'static dyn AnyKind];

const OLD: Kinds = &[&Sums::<1, 1>];
/// It counts its work otherwise, so no old slice would replay.
const NEW_KERNEL: Kinds = &[&Sums::<1, 2>];
const NEW_FORMAT: Kinds = &[&Sums::<2, 1>];

/// Runs up to `slices` slices on a worker with this name, and returns how many there were.
async fn work(bench: &Bench, kinds: Kinds, name: &str, slices: u64) -> u64 {
    let worker = worker_with(kinds, name);
    for done in 0..slices {
        let Some(assignment) = bench.claim(&worker).await else {
            return done;
        };
        assert!(
            bench
                .report(&run_with(kinds, &worker, assignment, 100))
                .await
        );
    }
    slices
}

#[tokio::test]
async fn a_search_goes_on_under_a_new_kernel_or_format_and_its_old_slices_are_not_replayed() {
    // Each of the two phases has 4 shards. Only the new format repeats the 2 of the unfinished one.
    for (kinds, before, after) in [
        (NEW_KERNEL, 6, 2),
        (NEW_FORMAT, 6, 4),
        (NEW_KERNEL, 8, 0),
        (NEW_FORMAT, 8, 0),
    ] {
        let (bench, spec) = (Bench::new(), Spec::below(40));
        let search = bench.submit(sums(&spec)).await;
        assert_eq!(work(&bench, OLD, "old", before).await, before);
        let bench = bench.restart(None, kinds).await;
        bench.pass(60_000);
        assert_eq!(work(&bench, kinds, "new", 100).await, after);
        assert_eq!(bench.count(search).await, spec.answer());
        assert_eq!(bench.look(search).await.shards_done, before + after);

        let (mut control, fraction) = (bench.link.control(), 1.0);
        let audit = control
            .audit(AuditRequest { search, fraction })
            .await
            .unwrap()
            .into_inner();
        assert_eq!((audit.adds_up, audit.too_old), (Some(true), before));
        work(&bench, kinds, "new", 100).await;
        let audit = control
            .watch_audit(SearchId { search })
            .await
            .unwrap()
            .into_inner();
        assert_eq!((audit.confirmed, audit.mismatches), (after, Vec::new()));
    }
}

#[tokio::test]
async fn a_worker_from_before_an_upgrade_has_no_say() {
    let (bench, old) = (Bench::new(), worker_with(OLD, "old"));
    bench.submit(sums(&Spec::below(40))).await;
    let late = run_with(OLD, &old, bench.claim(&old).await.unwrap(), 100);
    let bench = bench.restart(None, NEW_KERNEL).await;
    assert!(!bench.report(&late).await);
    assert_eq!(bench.claim(&old).await, None);
    assert!(bench.heartbeat(&old, Vec::new()).await.notices[0].contains("upgrade this worker"));
}

#[tokio::test]
async fn a_liar_that_is_caught_later_takes_its_old_slices_with_it() {
    let (mut bench, spec) = (Bench::new(), Spec::below(40));
    let search = bench.submit(sums(&spec)).await;
    for kinds in [OLD, NEW_KERNEL] {
        bench = bench.restart(None, kinds).await;
        let liar = worker_with(kinds, "liar");
        let mut report = run_with(kinds, &liar, bench.claim(&liar).await.unwrap(), 100);
        outcome(&mut report).tally = vec![7];
        assert!(bench.report(&report).await);
    }
    bench.pass(60_000);
    let (mut control, fraction) = (bench.link.control(), 1.0);
    control
        .audit(AuditRequest { search, fraction })
        .await
        .unwrap();
    work(&bench, NEW_KERNEL, "honest", 100).await;
    assert_eq!(bench.count(search).await, spec.answer());
}
