//! Who gets which shard, and for how long.

use std::time::Duration;

use knights_board::{Board, CoverProblem};
use knights_model::RunState;
use knights_proto::{Empty, Held, SubmitRequest, WatchRequest, Worker, steer_request::Action};
use knights_search::{
    Submission,
    cover::{CoverSpec, Local},
};

use crate::{
    bench::{Bench, run, sums, worker},
    sums::Spec,
};

#[tokio::test]
async fn work_counts_when_it_is_committed_and_the_first_report_wins() {
    let (bench, [slow, quick]) = (Bench::new(), ["slow", "quick"].map(worker));
    let search = bench.submit(sums(&Spec::below(10))).await;
    let first = bench.claim(&slow).await.unwrap();
    assert_eq!(bench.claim(&quick).await, None);
    bench.pass(5000);
    let second = bench.claim(&quick).await.unwrap();
    assert_eq!((&first.id, bench.look(search).await.work), (&second.id, 0));

    let held = vec![Held {
        shard: second.id.clone(),
        work: 1,
    }];
    assert!(bench.report(&run(&slow, first, 3)).await);
    assert_eq!(bench.heartbeat(&quick, held).await.unwanted.len(), 1);
    assert!(!bench.report(&run(&quick, second, 100)).await);
    assert_eq!(bench.look(search).await.work, 3);
}

#[tokio::test]
async fn a_lease_is_renewed_only_while_its_work_rises() {
    let (bench, [holder, other]) = (Bench::new(), ["holder", "other"].map(worker));
    bench.submit(sums(&Spec::below(10))).await;
    let shard = bench.claim(&holder).await.unwrap().id;
    let mut seconds = 0;
    while bench.claim(&other).await.is_none() {
        seconds += 2;
        bench.pass(2000);
        bench
            .heartbeat(
                &holder,
                vec![Held {
                    shard: shard.clone(),
                    work: seconds.min(60),
                }],
            )
            .await;
        assert!(seconds < 100);
    }
    assert!(seconds >= 90, "{seconds}");
}

#[tokio::test]
async fn shards_whose_replies_were_lost_come_back() {
    let (bench, spec, deaf) = (Bench::new(), Spec::below(1000), worker("deaf"));
    let search = bench.submit(sums(&spec)).await;
    while bench.claim(&deaf).await.is_some() {}
    assert_eq!(bench.look(search).await.running, 2);
    for _ in 0..3 {
        bench.pass(2000);
        bench.heartbeat(&deaf, Vec::new()).await;
    }
    bench.drain(&deaf, 100).await;
    assert_eq!(bench.count(search).await, spec.answer());
}

#[tokio::test]
async fn a_shard_that_keeps_losing_its_worker_is_suspect_and_split_but_never_fails() {
    let (bench, doomed) = (Bench::new(), worker("doomed"));
    let search = bench.submit(sums(&Spec::below(10))).await;
    let mut terms = Vec::new();
    for _ in 0..6 {
        terms.push(bench.claim(&doomed).await.unwrap().terms.unwrap());
        bench.pass(5000);
    }
    assert!(terms[5].millis < terms[0].millis && terms[5].pieces > terms[0].pieces);
    let seen = bench.look(search).await;
    assert_eq!((seen.stage, seen.suspect), (RunState::Open, 1));
}

#[tokio::test]
async fn open_searches_share_the_workers_by_priority() {
    let (bench, worker) = (Bench::new(), worker("a"));
    let early = bench.submit(sums(&Spec::below(10_000))).await;
    for _ in 0..30 {
        bench.step(&worker, 1).await;
    }
    let before = bench.look(early).await.cpu_seconds;
    let options = SubmitRequest {
        priority: Some(3),
        ..SubmitRequest::default()
    };
    let late = bench
        .submit_with(sums(&Spec::below(10_001)), options)
        .await
        .id;
    for _ in 0..200 {
        bench.step(&worker, 1).await;
    }
    let ratio = bench.look(late).await.cpu_seconds / (bench.look(early).await.cpu_seconds - before);
    assert!((2.8..3.2).contains(&ratio), "{ratio}");
}

#[tokio::test]
async fn a_worker_gets_no_shard_that_it_cannot_hold() {
    let (bench, small) = (Bench::new(), worker("small"));
    let search = bench
        .submit(sums(&Spec {
            needs: 5 << 30,
            ..Spec::below(10)
        }))
        .await;
    assert_eq!(bench.claim(&small).await, None);
    assert_eq!(bench.look(search).await.needs_memory, Some(5 << 30));
    assert!(
        bench
            .claim(&Worker {
                memory: 5 << 30,
                ..worker("large")
            })
            .await
            .is_some()
    );
}

#[tokio::test]
async fn a_search_left_to_a_silent_command_pauses_and_one_left_to_a_live_command_does_not() {
    let bench = Bench::new();
    for (search, watcher) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
        let options = SubmitRequest {
            watcher: Some(watcher),
            ..SubmitRequest::default()
        };
        bench
            .submit_with(sums(&Spec::below(10 * search)), options)
            .await;
    }
    for search in [1, 2] {
        bench.steer(search, Action::Leave(2)).await.unwrap();
        assert_eq!(bench.look(search).await.stage, RunState::Open);
    }
    let renewal = WatchRequest {
        search: 2,
        watcher: Some(1),
        ..WatchRequest::default()
    };
    bench.link.control().watch(renewal).await.unwrap();
    bench.pass(5000);
    tokio::spawn(bench.coordinator.clone().tend());
    let paused = async { while bench.look(1).await.stage != RunState::Paused {} };
    tokio::time::timeout(Duration::from_secs(120), paused)
        .await
        .unwrap();
    assert_eq!(bench.look(2).await.stage, RunState::Open);
}

#[tokio::test]
async fn a_cancelled_search_takes_no_more_reports() {
    let (bench, worker) = (Bench::new(), worker("a"));
    let search = bench.submit(sums(&Spec::below(10))).await;
    bench.step(&worker, 100).await;
    let last = run(&worker, bench.claim(&worker).await.unwrap(), 100);
    bench.steer(search, Action::Cancel(Empty {})).await.unwrap();
    assert!(!bench.report(&last).await);
    assert!(bench.count(search).await.is_null());
}

#[tokio::test]
async fn an_endless_search_leaves_the_database_bounded() {
    let (bench, worker) = (Bench::new(), worker("a"));
    let question = CoverSpec::new(CoverProblem::plain(Board::new(11, 11)));
    bench
        .submit(Submission::new::<Local>(&question, &None))
        .await;
    let mut sizes = Vec::new();
    for _ in 0..2 {
        for _ in 0..300 {
            assert!(bench.step(&worker, 2000).await);
        }
        sizes.push(bench.backup().await.len());
    }
    assert_eq!(sizes[0], sizes[1]);
}
