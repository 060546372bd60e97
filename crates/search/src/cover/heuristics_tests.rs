use knights_board::{Board, Cover, CoverProblem, Rule, Square, Symmetry};
use knights_cover::{DualWeights, Instance};

use super::{Auto, CoverSpec, Local, Rubin, Target, published};
use crate::{
    Kind, Refusal, Status,
    testing::{Driven, Slicing, drive},
};

fn plain(rows: u32, cols: u32) -> CoverSpec {
    CoverSpec::new(CoverProblem::plain(Board::new(rows, cols)))
}

fn search<K: Kind<Spec = CoverSpec, Goal = Target>>(
    kind: K,
    question: &CoverSpec,
    target: u32,
) -> Driven {
    let slicing = Slicing {
        units: 400_000,
        slices: 200,
        ..Slicing::default()
    };
    drive(kind, question, &Some(target), slicing)
}

fn by_each_method(question: &CoverSpec, target: u32) -> [Driven; 3] {
    [
        search(Rubin, question, target),
        search(Local, question, target),
        search(Auto, question, target),
    ]
}

#[test]
fn each_method_reaches_the_published_sizes() {
    let variants = Rule::ALL.map(|rule| (rule, false));
    let squares = (variants.into_iter().chain([(Rule::Plain, true)]))
        .flat_map(|(rule, torus)| (1..=12).map(move |side| (Board::new(side, side), rule, torus)));
    let rectangles = (1..12).map(|rows| (Board::new(rows, 12), Rule::Plain, false));
    for (board, rule, torus) in squares.chain(rectangles) {
        let problem = CoverProblem::new(board, rule, torus);
        let Some(known) = published(problem) else {
            continue;
        };
        for driven in by_each_method(&CoverSpec::new(problem), known.knights) {
            assert_eq!(
                driven.facts.best.map(|best| best.size),
                Some(known.knights),
                "{problem}"
            );
            assert!(
                (1..=known.knights).contains(&driven.facts.lower_bound),
                "{problem}"
            );
        }
    }
}

#[test]
fn a_cover_that_meets_the_bound_ends_the_search_and_a_target_below_it_is_impossible() {
    for symmetry in [None, Some(Symmetry::HalfTurn)] {
        for driven in by_each_method(
            &CoverSpec {
                symmetry,
                ..plain(4, 4)
            },
            4,
        ) {
            assert_eq!(driven.status, Status::Done);
        }
    }
    for driven in by_each_method(&plain(20, 20), 53) {
        assert_eq!(driven.status, Status::GoalImpossible);
    }
}

#[test]
fn a_search_under_a_symmetry_shows_its_own_cover_and_claims_only_the_boards_bound() {
    let question = CoverSpec {
        symmetry: Some(Symmetry::FlipTopBottom),
        ..plain(9, 12)
    };
    let instance = Instance::new(question.problem, question.symmetry).unwrap();
    for driven in by_each_method(&question, 20) {
        assert_eq!(
            (driven.status, driven.facts.lower_bound),
            (
                Status::GoalReached,
                DualWeights::solve(question.problem).lower_bound()
            )
        );
        assert!(instance.accepts(&driven.symmetric_cover()));
    }
}

#[test]
fn the_first_slice_mends_a_start_that_is_nearly_a_best_cover() {
    let symmetric = CoverSpec {
        symmetry: Some(Symmetry::FlipLeftRight),
        ..plain(44, 44)
    };
    let good = search(Local, &symmetric, 280).symmetric_cover();
    let knights = good.knights().skip(1).chain([Square::new(20, 20)]);
    let question = CoverSpec {
        from: Some(Cover::new(good.board(), knights)),
        ..plain(44, 44)
    };
    let brief = Slicing {
        units: 20_000,
        slices: 1,
        ..Slicing::default()
    };
    for driven in [
        drive(Local, &question, &None, brief),
        drive(Auto, &question, &None, brief),
    ] {
        assert!(driven.facts.best.unwrap().size <= good.size());
    }
    assert!(matches!(
        Rubin::begin(&question, &[]),
        Err(Refusal::Usage(_))
    ));
}

#[test]
fn rubin_shows_positions_duplicates_and_a_cutoff_for_each_depth() {
    let table = search(Rubin, &plain(17, 17), 46).summary.tables.remove(0);
    assert_eq!(
        table.columns[..4],
        ["depth", "positions", "duplicates", "cutoff"]
    );
    let [depth, positions, duplicates, cutoff] =
        [0, 1, 2, 3].map(|at| table.rows[19][at].as_u64().unwrap());
    assert_eq!(depth, 20);
    assert!(positions > 64 && duplicates > 0 && (5 * depth..9 * depth).contains(&cutoff));
}

#[test]
fn rubin_names_another_method_for_a_board_past_its_limit() {
    let refusal = Rubin::begin(&plain(101, 101), &[]).err().unwrap();
    assert!(refusal.to_string().contains("--method auto"));
}

#[test]
fn auto_grows_small_covers_into_a_good_large_one() {
    // n²/8 + n, far below what a local search of the whole board reaches in this work.
    let driven = search(Auto, &plain(160, 160), 160 * 160 / 8 + 160);
    assert_eq!(driven.status, Status::GoalReached);
    assert!(driven.summary.tables[0].rows.len() > 5);
}
