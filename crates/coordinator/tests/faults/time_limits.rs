//! A detached search's `--time`.

use knights_proto::{Held, SubmitRequest};

use crate::{
    bench::{Bench, run, sums, worker},
    sums::Spec,
};

async fn detach(bench: &Bench, below: u64, millis: u64) -> i64 {
    let options = SubmitRequest {
        millis: Some(millis),
        ..SubmitRequest::default()
    };
    let reply = bench.submit_with(sums(&Spec::below(below)), options).await;
    reply.id
}

#[tokio::test]
async fn queued_searches_each_get_their_time_however_long_they_wait() {
    let (bench, worker) = (Bench::new(), worker("a"));
    for below in 10_000..10_003 {
        detach(&bench, below, 510).await;
    }
    bench.pass(3_600_000);
    while let Some(assignment) = bench.claim(&worker).await {
        bench.pass(assignment.terms.as_ref().unwrap().millis as i64);
        assert!(bench.report(&run(&worker, assignment, 1)).await);
        bench.pass(700);
    }
    for search in 1..=3 {
        assert_eq!(bench.look(search).await.cpu_seconds, 0.51);
    }
}

#[tokio::test]
async fn slices_that_run_together_are_charged_once() {
    let (bench, [a, b]) = (Bench::new(), ["a", "b"].map(worker));
    let search = detach(&bench, 10_000, 60).await;
    while let Some(first) = bench.claim(&a).await {
        let second = bench.claim(&b).await.unwrap();
        bench.pass(20);
        bench.report(&run(&a, first, 1)).await;
        bench.report(&run(&b, second, 1)).await;
    }
    assert_eq!(bench.look(search).await.shards_done, 6);
}

#[tokio::test]
async fn a_long_slice_is_charged_as_it_runs_and_a_lost_one_is_not() {
    let (bench, [lost, busy]) = (Bench::new(), ["lost", "busy"].map(worker));
    detach(&bench, 10_000, 3000).await;
    bench.claim(&lost).await.unwrap();
    bench.pass(60_000);
    let shard = bench.claim(&busy).await.unwrap().id;
    for work in 1..=3 {
        bench.pass(1000);
        let shard = shard.clone();
        bench.heartbeat(&busy, vec![Held { shard, work }]).await;
        if work > 1 {
            assert_eq!(bench.claim(&lost).await.is_some(), work < 3);
        }
    }
    bench.pass(60_000);
    assert_eq!(bench.claim(&busy).await, None);
}
