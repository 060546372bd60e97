//! A misread tour is seldom a tour, but a misread cover is often a cover. These must not be misread.

use knights_board::Board;
use knights_notation::{Contents, Document, Hints, cover_rows, read, read_all};

const COVER: [&str; 4] = [".....", ".NN..", ".NN..", "....."];

fn on_its_board(text: &str) -> Contents {
    let hints = Hints {
        board: Some(Board::new(4, 5)),
        ..Hints::default()
    };
    read_all(text.as_bytes(), &hints).unwrap()
}

fn rows(contents: Contents) -> Vec<String> {
    match contents.only() {
        Ok(Document::Cover { cover, .. }) => cover_rows(&cover),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_square_in_a_title_or_a_note_is_no_knight() {
    for (text, named) in [
        ("Counting from a1\nb3 c3 b2 c2\n", "line 1"),
        ("b3 c3 b2 c2\nslowest: e1\n", "line 2"),
    ] {
        let contents = on_its_board(text);
        let unread = contents.unread.clone().expect(text);
        assert!(unread.contains(named), "{unread}");
        assert_eq!(rows(contents), COVER, "{text}");
    }
    for (text, cause) in [
        ("knights: b3 c3 b2\nuncovered: a1 a3 e3\n", "2 (\"uncovered"),
        (
            "at (2,2)\nat (2,3)\nat (3,2)\nat (3,3)\nseed (1,1)\n",
            "5 (\"seed",
        ),
        ("4 5\n2 2\n2 3\n3 2\n3 3\n", "the board's size"),
    ] {
        let refusal = on_its_board(text).only().unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_list_may_be_worded_wrapped_counted_or_numbered_from_0() {
    for text in [
        "knights: b3 c3 b2\nc2\n",
        "knight_1 (2,2)\nknight_2 (2,3)\nknight_3 (3,2)\nknight_4 (3,3)\n",
        "rank 3: b3 c3\nrank 2: b2 c2\n",
        "4\n2 2\n2 3\n3 2\n3 3\n",
        "[(1, 1), (1, 2), (2, 1), (2, 2)]",
        "[6, 7, 11, 12]",
    ] {
        assert_eq!(rows(on_its_board(text)), COVER, "{text}");
    }
    // It is no cover either way, so it counts from 1.
    assert_eq!(rows(on_its_board("(1,1) (1,2) (2,1)"))[0], "NN...");
}

#[test]
fn a_damaged_edge_row_is_refused() {
    let cover = COVER.join("\n");
    for row in ["...top..", "row .....", "NNqz..", "N . Q Z . .", "N N"] {
        for (text, line) in [
            (format!("{row}\n{cover}"), "line 1"),
            (format!("{cover}\n{row}"), "line 5"),
        ] {
            let refusal = read(text.as_bytes(), &Hints::default()).expect_err(&text);
            assert!(refusal.to_string().contains(line), "{refusal}");
        }
    }
    let remarked = on_its_board(&format!("{cover} best"));
    assert!(remarked.unread.is_some());
    assert_eq!(rows(remarked), COVER);
}
