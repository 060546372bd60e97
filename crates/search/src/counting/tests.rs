use knights_board::{Board, Shape, Square, Symmetry};
use knights_tour::{Question, count::Subgroup};
use serde_json::{Value, json};

use super::*;
use crate::{
    Kind, Status,
    testing::{Slicing, drive, drive_from},
};

fn closed(rows: u32, cols: u32) -> Question {
    Question::closed(Shape::full(Board::new(rows, cols)))
}

fn slicing(seed: u64, units: u64) -> Slicing {
    Slicing {
        seed,
        units,
        ..Slicing::default()
    }
}

#[test]
fn a_count_is_the_same_however_it_is_sliced() {
    let open = Question::open(Shape::full(Board::new(5, 5)));
    for (question, count) in [
        (closed(6, 6), "9862"),
        (closed(3, 10), "16"),
        (open, "864"),
        (closed(7, 7), "0"),
    ] {
        for seed in 0..2 {
            let driven = drive(Frontier, &question, &(), slicing(seed, 50_000));
            assert_eq!(
                (driven.status, &driven.summary.figures()["count"]),
                (Status::Done, &json!(count))
            );
            assert_eq!(driven.summary.fraction, Some(1.0));
        }
    }
}

#[test]
fn an_unfinished_count_shows_no_total() {
    let few = Slicing {
        slices: 3,
        ..slicing(0, 1_000)
    };
    let spec = EnumerateSpec {
        question: closed(6, 6),
        classes: true,
        keep: false,
    };
    for driven in [
        drive(Frontier, &spec.question, &(), few),
        drive(Enumerate, &spec, &(), few),
        drive(
            Symmetric,
            &SymmetricSpec {
                question: closed(6, 6),
                symmetry: None,
            },
            &(),
            few,
        ),
    ] {
        let summary = driven.summary;
        assert_eq!(driven.status, Status::Searching);
        assert!(summary.headline.starts_with("not yet counted") && summary.fraction < Some(1.0));
        let figures = summary.figures();
        assert!(
            ["count", "directed", "classes"]
                .iter()
                .all(|&key| figures.get(key).is_none_or(Value::is_null))
        );
    }
}

#[test]
fn a_partial_sum_is_a_lower_bound_that_rises() {
    let bound = |slices| {
        let slicing = Slicing {
            slices,
            ..slicing(0, 1_000_000)
        };
        let summary = drive(Frontier, &closed(6, 8), &(), slicing).summary;
        let figures = summary.figures();
        let bound: u32 = figures.get("lower_bound")?.as_str()?.parse().unwrap();
        assert!(summary.headline.contains("proved lower bound so far"));
        Some(bound)
    };
    let bounds = Vec::from_iter([1, 2, 4, 8, 16].into_iter().filter_map(bound));
    assert!(
        bounds.is_sorted() && bounds.first() < bounds.last(),
        "{bounds:?}"
    );
    assert!(bounds.last() <= Some(&55_488_142));
}

#[test]
fn symmetric_counts_are_the_same_in_a_memory_that_divides_them() {
    let cramped = Slicing {
        memory: 100_000,
        ..slicing(0, 20_000)
    };
    let figures = |question, symmetry| {
        let driven = drive(
            Symmetric,
            &SymmetricSpec { question, symmetry },
            &(),
            cramped,
        );
        assert!(driven.slices > 2);
        driven.summary.figures()
    };
    let types = json!({"quarter-turn": 5, "half-turn": 17, "none": 1223});
    assert_eq!(figures(closed(6, 6), None)["symmetry_types"], types);
    let spec = EnumerateSpec {
        question: closed(6, 7),
        classes: true,
        keep: false,
    };
    let visited = drive(Enumerate, &spec, &(), Slicing::default())
        .summary
        .figures();
    let half_turn = figures(spec.question, Some(Symmetry::HalfTurn));
    let classes = visited["symmetry_types"]["half-turn"].as_u64().unwrap();
    assert_eq!(half_turn["count"], (2 * classes).to_string());
}

fn half_turn(side: u32) -> (SymmetricSpec, symmetric::TourSet) {
    let (question, symmetry) = (closed(side, side), Some(Symmetry::HalfTurn));
    let set = symmetric::TourSet::KeptBy(Subgroup::generated_by(symmetry.as_slice()));
    (SymmetricSpec { question, symmetry }, set)
}

#[test]
fn a_folded_count_is_the_same_in_slices() {
    let (spec, set) = half_turn(8);
    let state = vec![(set, ranges::CountState::new(4))];
    let driven = drive_from(Symmetric, &spec, &(), &state, slicing(0, 200_000));
    assert!(driven.slices > 16);
    assert_eq!(driven.summary.figures()["count"], (4 * 608_233).to_string());
}

#[test]
fn a_board_is_folded_only_where_that_is_quicker() {
    let ranges = |holes: fn(&Square) -> bool, side| {
        let (board, symmetry) = (Board::new(side, side), Some(Symmetry::HalfTurn));
        let question = Question::closed(Shape::new(board, board.squares().filter(holes)));
        let mut counts = Symmetric::begin(&SymmetricSpec { question, symmetry }, &[]).unwrap();
        counts[0].1.take(usize::MAX).count()
    };
    let corners = |it: &Square| [it.row, it.col].iter().all(|at| !(5..9).contains(at));
    assert_eq!(
        [
            ranges(|_| false, 8),
            ranges(|_| false, 10),
            ranges(corners, 14)
        ],
        [1, 256, 1]
    );
}

#[test]
fn a_sweep_by_orbits_of_format_2_is_kept_once_it_has_counted_a_part() {
    let (spec, set) = half_turn(10);
    let (part, needs) = (Default::default(), 0);
    let shard =
        postcard::to_stdvec(&symmetric::SymmetricShard::Orbits { set, part, needs }).unwrap();
    let upgraded = |counted: u128| {
        let mut line = ranges::CountState::new(0);
        assert_eq!(line.take(1).count(), 1);
        line.absorb(&(0..counted), [].iter(), 0u8.into()).unwrap();
        let (state, shards) = (
            postcard::to_stdvec(&vec![(set, line)]).unwrap(),
            [shard.clone()],
        );
        let (mut counts, shards) = Symmetric::upgrade(&spec, 2, &state, &shards).unwrap();
        (shards.len(), counts[0].1.take(usize::MAX).count())
    };
    assert_eq!([upgraded(0), upgraded(1 << 125)], [(0, 256), (1, 0)]);
}

#[test]
fn a_count_of_format_1_plans_no_range_with_a_mirror() {
    let question = closed(6, 6);
    let mut line = Frontier::begin(&question, &[]).unwrap();
    let shard = postcard::to_stdvec(&(line.take(1).next().unwrap(), 0u64)).unwrap();
    let state = postcard::to_stdvec(&line).unwrap();
    let (mut line, shards) = Frontier::upgrade(&question, 1, &state, &[shard]).unwrap();
    let shards = serde_json::to_string(&shards).unwrap();
    assert_eq!(shards.matches(r#""mirror":false"#).count(), 4);
    assert_eq!(line.take(1).count(), 0);
}

#[test]
fn an_estimate_of_format_1_keeps_its_shards() {
    let spec = EstimateSpec {
        question: closed(6, 6),
        seed: 0,
    };
    let state = postcard::to_stdvec(&Estimate::begin(&spec, &[]).unwrap()).unwrap();
    let shard = postcard::to_stdvec(&(3u64..5)).unwrap();
    let (_, shards) = Estimate::upgrade(&spec, 1, &state, &[shard]).unwrap();
    assert_eq!(json!(shards)[0]["numbers"], json!({"start": 3, "end": 5}));
}

#[test]
fn shards_that_do_not_fit_are_returned_and_prove_nothing() {
    let cramped = Slicing {
        memory: 500,
        slices: 10,
        ..Slicing::default()
    };
    for question in [closed(6, 8), closed(6, 12)] {
        assert_eq!(
            drive(Frontier, &question, &(), cramped).summary.figures()["count"],
            Value::Null
        );
    }
}

#[test]
fn a_remainder_that_skips_or_repeats_positions_is_refused() {
    let mut line = ranges::CountState::new(0);
    for remainder in [
        [10..20, 30..50],
        [10..30, 20..50],
        [0..20, 20..50],
        [10..20, 20..60],
    ] {
        assert!(line.absorb(&(5..50), remainder.iter(), 1u8.into()).is_err());
    }
    assert!(
        line.absorb(&(5..50), [10..20, 20..50].iter(), 1u8.into())
            .is_ok()
    );
}

#[test]
fn enumeration_counts_and_keeps_the_classes_of_6x6() {
    let spec = EnumerateSpec {
        question: closed(6, 6),
        classes: true,
        keep: true,
    };
    let driven = drive(Enumerate, &spec, &(), slicing(0, 2_000));
    let (fields, solutions) = (driven.summary.figures(), driven.facts.solutions);
    assert_eq!(
        (&fields["count"], &fields["classes"]),
        (&json!("9862"), &json!(1245))
    );
    assert_eq!(
        fields["symmetry_types"],
        json!({"quarter-turn": 5, "half-turn": 17, "none": 1223})
    );
    assert_eq!(
        (solutions.classes, solutions.members, &fields["kept_all"]),
        (1245, 9862, &json!(true))
    );
}

#[test]
fn classes_with_a_given_end_are_told_apart_from_those_stored() {
    let (shape, corner) = (Shape::full(Board::new(5, 5)), Square::new(0, 0));
    let spec = EnumerateSpec {
        question: Question::between(shape, Some(corner), None).unwrap(),
        classes: true,
        keep: true,
    };
    let headline = drive(Enumerate, &spec, &(), Slicing::default())
        .summary
        .headline;
    assert!(
        headline.ends_with("in 152 classes; 112 classes stored under every symmetry of the board"),
        "{headline}"
    );
}

#[test]
fn sampling_generates_its_goal_exactly_and_never_passes_the_count() {
    let spec = SampleSpec {
        board: Board::new(6, 6),
        seed: 0,
    };
    let sampled = |seed| drive(Sampling, &spec, &Some(2_000), slicing(seed, 20_000));
    let driven = sampled(0);
    let solutions = driven.facts.solutions;
    assert_eq!(
        (driven.status, &driven.summary.figures()["generated"]),
        (Status::GoalReached, &json!(2_000))
    );
    assert!(
        0 < solutions.classes && solutions.classes < solutions.distinct,
        "{solutions:?}"
    );
    assert!(solutions.distinct < solutions.members && solutions.members <= 9_862);
    assert_eq!(sampled(1).summary, driven.summary);
}

#[test]
fn an_estimate_stops_at_its_precision_whatever_the_order_of_its_runs() {
    let spec = EstimateSpec {
        question: closed(5, 8),
        seed: 0,
    };
    let estimated = |seed| drive(Estimate, &spec, &Some(0.05), slicing(seed, 200_000));
    let driven = estimated(0);
    let figure = |key: &str| {
        driven.summary.figures()[key]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert_eq!(driven.status, Status::GoalReached);
    assert!(
        figure("low") < 44_202.0
            && 44_202.0 < figure("high")
            && figure("high") < 1.11 * figure("low")
    );
    assert_eq!(estimated(1).summary, driven.summary);
}

#[test]
fn an_estimate_that_samples_nothing_ends_and_stays_an_estimate() {
    let spec = EstimateSpec {
        question: closed(3, 10),
        seed: 0,
    };
    let driven = drive(Estimate, &spec, &None, Slicing::default());
    assert_eq!(
        (driven.status, &driven.summary.figures()["estimate"]),
        (Status::Done, &json!("1.600e1"))
    );
    assert!(driven.summary.headline.starts_with("statistical estimate"));
}

#[test]
fn boards_past_a_limit_or_with_no_tours_are_refused() {
    let blocks = |side| {
        Blocks::begin(
            &BlocksSpec {
                board: Board::new(side, side),
            },
            &[],
        )
    };
    assert!(matches!(blocks(9), Err(Refusal::Impossible(_))));
    assert!(matches!(blocks(1_000_000), Err(Refusal::Usage(_))));
    let refusal = Frontier::begin(&closed(40, 40), &[]).unwrap_err();
    assert!(refusal.to_string().contains("knights bound"));
}
