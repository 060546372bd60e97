//! Files with several boards, or with lines that belong to none.

use knights_notation::{Document, Hints, cover_rows, read};

use crate::{COVER, MATRIX, all_read_as, contents, on, plain, spelled};

#[test]
fn several_boards_are_never_taken_for_one() {
    let ring = "1 4 7\n6 # 2\n3 8 5\n";
    let small = "...\nNNN\n.N.\n";
    let boxed = |text: &str| format!("+---+\n{}", text.replace('\n', " |\n+---+\n"));
    for (text, boards) in [
        (format!("{MATRIX}\n{ring}"), [MATRIX, ring]),
        (format!("{ring}=====\n{ring}"), [ring, ring]),
        (
            format!("{}\n{}", boxed(MATRIX), boxed(ring)),
            [MATRIX, ring],
        ),
        (format!("3 4\n{MATRIX}\n3 3\n{ring}"), [MATRIX, ring]),
        (
            format!("{MATRIX},,,\n{MATRIX}").replace(' ', ","),
            [MATRIX, MATRIX],
        ),
        (format!("{COVER}\n{MATRIX}"), [COVER, MATRIX]),
        (format!("{COVER}\n{}", spelled("$s", " ")), [COVER, MATRIX]),
        (
            format!("Tour 1: {0}\nTour 2: {0}", spelled("$s", " ")),
            [MATRIX, MATRIX],
        ),
        (
            format!("[[{0}], [{0}]]", spelled("($r,$c)", ",")),
            [MATRIX, MATRIX],
        ),
        (
            "[[[1,4,7,10],[12,9,2,5],[3,6,11,8]], [[0,3,6,9],[11,8,1,4],[2,5,10,7]]]".into(),
            [MATRIX, MATRIX],
        ),
        (
            " 1  4  7 10     1  4  7\n12  9  2  5     6  #  2\n 3  6 11  8     3  8  5\n".into(),
            [MATRIX, ring],
        ),
        (
            "1;4;7;10;;1;4;7\n12;9;2;5;;6;#;2\n3;6;11;8;;3;8;5\n".into(),
            [MATRIX, ring],
        ),
        (
            "... .....\nNNN .NN..\n.N. .NN..\n    .....\n".into(),
            [small, COVER],
        ),
        (
            ". . .\t. . . . .\nN N N\t. N N . .\n. N .\t. N N . .\n\t. . . . .\n".into(),
            [small, COVER],
        ),
        (
            "...|.....\nNNN|.NN..\n.N.|.NN..\n   |.....\n".into(),
            [small, COVER],
        ),
        (
            ".....,...\n.NN..,NNN\n.NN..,.N.\n.....,\n".into(),
            [COVER, small],
        ),
        (
            "ooo . ooooo\nXXX . oXXoo\noXo . oXXoo\n..... ooooo\n".into(),
            [small, COVER],
        ),
        (
            ". . . . .   . . .\n. N N . .   N N N\n. N N . .   . N .\n. . . . .\n".into(),
            [COVER, small],
        ),
    ] {
        let parts = contents(&text, &Hints::default()).parts;
        let found: Vec<_> = parts.into_iter().map(|part| part.document).collect();
        assert_eq!(found, boards.map(|board| Ok(plain(board))), "{text}");
        let refusal = read(text.as_bytes(), &Hints::default()).unwrap_err();
        assert!(refusal.to_string().contains("holds 2 boards"), "{refusal}");
    }
}

#[test]
fn a_gap_that_could_lie_within_one_cover_is_left_to_the_user() {
    for text in [
        ".....\n.NN..\n\n.NN..\n.....\n",
        "... ...\n.N. ...\n... .N.\n... ...\n",
    ] {
        let refusal = read(text.as_bytes(), &Hints::default()).unwrap_err();
        assert!(refusal.to_string().contains("add --board 4x"), "{refusal}");
    }
    all_read_as(COVER, &on(4, 5), &[".....\n.NN..\n\n.NN..\n.....\n".into()]);
}

#[test]
fn whatever_could_hold_squares_is_named_if_it_is_left_out() {
    for (text, named) in [
        (format!("From a3 to a2\n{MATRIX}"), "line 1"),
        (format!("{MATRIX}and then 13 14 15 16 17\n"), "line 4"),
        (format!("{MATRIX}13\n"), "line 4"),
        (
            "# 1 4 7 10\n# 12 9 2 5\n# 3 6 11 8\n".into(),
            "the # before every row from line 1",
        ),
        (format!("{COVER}.QZ ?!\n"), "line 5"),
        (format!("0 0 0\n0 0 0\n0 0 0\n\n{MATRIX}"), "lines 1 to 3"),
    ] {
        let unread = contents(&text, &Hints::default()).unread.expect(&text);
        assert!(unread.contains(named), "{unread}");
    }
    let titled = format!("Tour 1 of 17\n  a b c d\n{MATRIX}Done in 0.5 s...\n");
    assert_eq!(contents(&titled, &Hints::default()).unread, None);
    let refusal = read(b"\nalpha beta\ngamma\n", &Hints::default()).unwrap_err();
    assert!(
        refusal.to_string().contains("line 2 has \"alpha"),
        "{refusal}"
    );
    assert!(
        matches!(plain(&format!("Best\n{COVER}Done.\n")), Document::Cover { problem, cover } if cover_rows(problem, &cover).len() == 4)
    );
}
