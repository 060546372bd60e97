use knights_board::{Board, Budget, Shape, Square};
use knights_tour::{
    Question,
    bound::{Certificate, Layout, Piece},
};
use num_bigint::BigUint;

use crate::{closed, count, enumerate, published};

fn certificate(board: Board) -> Certificate {
    let mut chain = Layout::new(board).unwrap().chain();
    // All the joints of a larger board would take seconds.
    if board.area() > 64 {
        chain
            .joints
            .iter_mut()
            .for_each(|joints| joints.truncate(3));
    }
    let count = |piece: &Piece| piece.count(usize::MAX, &Budget::unlimited()).unwrap();
    let counts: Vec<_> = chain.pieces().iter().map(count).collect();
    Certificate::new(board, chain, counts)
}

#[test]
fn no_bound_passes_a_published_count() {
    for (question, count) in published().filter(|(question, _)| question.is_closed()) {
        let board = question.board();
        if count == BigUint::ZERO {
            assert!(Layout::new(board).is_err(), "{board}");
        } else {
            let bound = certificate(board).lower_bound;
            assert!(bound != BigUint::ZERO && bound <= count, "{board}: {bound}");
        }
    }
}

#[test]
fn blocks_joined_end_to_end_stay_below_the_count() {
    for length in [102, 310] {
        let certificate = certificate(Board::new(length, 3));
        assert!(certificate.chain.blocks.len() > 1 && certificate.faults(1).is_empty());
        assert!(
            certificate.lower_bound != BigUint::ZERO
                && certificate.lower_bound <= count(&closed(3, length))
        );
    }
}

#[test]
fn every_board_with_closed_tours_has_a_chain() {
    let sides = || (3..=14).chain([25, 100, 101, 102, 201]);
    for (rows, cols) in sides().flat_map(|rows| sides().map(move |cols| (rows, cols))) {
        let schwenk = rows * cols % 2 == 0 && rows != 4 && (rows > 3 || cols >= 10);
        if rows <= cols {
            let chain = Layout::new(Board::new(rows, cols)).map(|layout| layout.chain());
            let joined = chain.is_ok_and(|chain| !chain.joints.iter().any(Vec::is_empty));
            assert_eq!(joined, schwenk, "{rows}x{cols}");
        }
    }
}

#[test]
fn a_piece_with_a_fixed_edge_counts_the_paths_between_its_ends() {
    let (board, ends) = (Board::new(6, 5), [Square::new(0, 0), Square::new(3, 2)]);
    let piece = Piece {
        board,
        fixed_edges: vec![ends],
    };
    let paths = enumerate(
        &Question::between(Shape::full(board), Some(ends[0]), Some(ends[1])).unwrap(),
        u64::MAX,
    );
    assert_ne!(paths, BigUint::ZERO);
    assert_eq!(piece.count(usize::MAX, &Budget::unlimited()), Ok(paths));
}

#[test]
fn every_forgery_of_a_certificate_is_caught() {
    let genuine = certificate(Board::new(7, 8));
    assert_eq!(genuine.faults(2), [""; 0]);
    type Forgery = fn(&mut Certificate);
    let forgeries: [(Forgery, &str); 12] = [
        (|it| it.lower_bound += 1u8, "less than the bound"),
        (|it| it.counts[0].count += 1u8, "a recount gives"),
        (
            |it| it.counts[0].count += BigUint::from(1u8) << 500,
            "more than any block",
        ),
        (|it| drop(it.counts.pop()), "one for each piece"),
        (|it| it.board = Board::new(8, 8), "in no block"),
        (|it| it.board = Board::new(6, 8), "not on the board"),
        (
            |it| it.chain.blocks[1].corner = Square::new(0, 0),
            "in two blocks",
        ),
        (|it| it.chain.blocks[0].size = it.board, "past the limit"),
        (|it| it.chain.joints.clear(), "needs a list of joints"),
        (
            |it| it.chain.joints[0][0][0][1].col += 8,
            "not two separate",
        ),
        (
            |it| it.chain.joints[0][0][1] = it.chain.joints[0][0][0],
            "not two separate",
        ),
        (
            |it| {
                let [first, second] = it.chain.joints[0][0];
                it.chain.joints[0].push([second, first]);
            },
            "repeats",
        ),
    ];
    for (forge, fault) in forgeries {
        let mut forged = genuine.clone();
        forge(&mut forged);
        assert!(
            forged.faults(1).concat().contains(fault),
            "{fault}: {:?}",
            forged.faults(1)
        );
    }
}
