//! A worker that lies over the real network.

use knights_proto::{ClaimRequest, Link, Outcome, ReportRequest, Worker, report_request};

use crate::support::{OWNER, Scratch};

/// Claims a shard of a count, and reports that all of it holds 7 tours.
async fn lie(link: Link) {
    let kernels = knights_search::KINDS
        .iter()
        .map(|kind| (kind.name().into(), kind.versions().packed()))
        .collect();
    let worker = Some(Worker {
        id: 1,
        name: "liar".into(),
        threads: 1,
        memory: 1 << 30,
        kernels,
        ..Worker::default()
    });
    let claimed = link
        .work()
        .claim(ClaimRequest {
            worker: worker.clone(),
            wait_millis: 0,
        })
        .await;
    let assignment = claimed.unwrap().into_inner().assignment.unwrap();
    let terms = assignment.terms.map(|terms| knights_proto::Terms {
        memory: 64 << 20,
        ..terms
    });
    let result = Some(report_request::Result::Outcome(Outcome {
        tally: vec![1, 7],
        limit: u64::MAX,
        ..Outcome::default()
    }));
    let report = ReportRequest {
        worker,
        search: assignment.search,
        id: assignment.id,
        terms,
        result,
        claim: false,
    };
    assert!(
        link.work()
            .report(report)
            .await
            .unwrap()
            .into_inner()
            .absorbed
    );
}

#[test]
fn a_wrong_tally_is_caught_and_the_redone_count_is_right() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    scratch.ok(&format!("count 6 --detach {OWNER}"));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async { lie(Link::remote(&scratch.path("k.worker.json")).unwrap()).await });
    let _workers = ["a", "b"].map(|name| scratch.worker(&format!("--name {name}")));
    assert_ne!(scratch.ok(&format!("count 6 {OWNER}")), "9862\n");

    let audit = scratch
        .run(&format!("audit 1 --fraction 1 {OWNER}"))
        .exits(1);
    assert!(
        audit.stdout.contains("the worker liar was wrong"),
        "{audit:?}"
    );
    assert_eq!(scratch.ok(&format!("count 6 {OWNER}")), "9862\n");
    assert_eq!(
        scratch.json(&format!("audit 1 --fraction 1 {OWNER}"))["passed"],
        true
    );
}

#[test]
fn an_honest_search_of_each_kind_passes_its_audit() {
    for search in [
        "cover 16 --method exact",
        "cover 18 --method exact --time 3s",
        "cover 15 --method exact --all",
        "count 6x7",
        "count 6 --method enumerate --classes --keep",
        "bound 8",
        "estimate 6 --precision 20%",
        "trials 8 --method neural --trials 5000",
    ] {
        let scratch = Scratch::new();
        scratch.run(search);
        let before = scratch.json("searches 1");
        assert_eq!(
            scratch.json("audit 1 --fraction 0.2")["adds_up"],
            true,
            "{search}"
        );
        assert_eq!(
            scratch.json("searches 1")["result"],
            before["result"],
            "{search}"
        );
    }
}
