//! Tours as lists of squares and as matrices, among words and punctuation.

use knights_notation::{Document, Hints, read};

use crate::{MATRIX, all_read_as, contents, on, plain, spelled};

#[test]
fn decoration_does_not_hide_a_list() {
    let lines = [
        "Move $i: knight to $s",
        "$i. $s",
        "$i: ($r, $c)",
        "Step $i: row $r, column $c",
        "$i,$r,$c",
        "$r $c $i",
        "step=$i x=$r y=$c",
        "$r/$c",
        "$r-$c",
        "$r-$c,",
        "\"$r-$c\"",
        "$i) $r,$c",
        "Knight moves to [$r, $c]",
        "$s ($r,$c)",
        "{\"x\": $r, \"y\": $c}",
        "move($i,$r,$c).",
        "N$S-$s",
        "$i. $S to $s",
        "($R,$C) -> ($r,$c)",
        "(($R, $C), ($r, $c))",
        "Move $i: from $R,$C to $r,$c",
        "$R $C $r $c",
        "$R,$C -> $r,$c",
        "$i: $R,$C -> $r,$c",
        "2027-01-04 10:11:$i INFO knight at ($r, $c)",
        "10:11 knight at ($r, $c)",
    ];
    let mut texts = lines.map(|line| spelled(line, "\n") + "\n").to_vec();
    for (open, pattern, joint, close) in [
        ("", "($r,$c)", "->", ""),
        ("", "($r, $c)", " → ", ""),
        ("", "$r,$c", " -> ", ""),
        ("", "$r,$c", ";", ""),
        ("", "$r:$c", " ", ""),
        ("", "$r $c", ", ", ""),
        ("(", "($r . $c)", " ", ")"),
        ("(", "($r,.,$c)", ",", ")"),
        ("12\n", "$r $c", "\n", ""),
        ("Path = [", "$r/$c", ", ", "]."),
        ("%@ P = [", "$r-$c", ",", "] ;"),
        ("[", "(np.int64($r), np.int64($c))", ", ", "]"),
        ("", "$i. N$s {not b2}", " ", ""),
        ("", "$i. N$s {not b2,\nnor c1}", " ", ""),
        ("", "$i. N$s {not b2,\nnor c1,\nnor d3}", " ", ""),
        ("[", "(np.int32($r), np.uint8($c))", ", ", "]"),
        ("{", "$i. N$s", " ", "}"),
        ("Just [", "($r,$c)", ",", "]"),
        ("[", "Point(x=$r, y=$c)", ", ", "]"),
        ("{", "{$r, $c}", ", \\\n", "}"),
        ("[\n", "  [\n    $r,\n    $c\n  ]", ",\n", "\n]"),
        ("[", "{\"row\":$r,\"col\":$c}", ",", "]"),
        ("{\"path\": [", "{\"row\":$r,\"col\":$c}", ",", "]}"),
        ("", "$i:($r,$c)", " ", ""),
        ("", "\"$r,$c\"", ",", ""),
        ("(solve 3 4 '(0 0))\n(", "($r $c)", " ", ")"),
        ("Start: (0, 0)\n[", "($r, $c)", ", ", "]\nEnd: (1, 0)"),
        ("{", "\"$s\"", ", \\\n", "}"),
        ("tour1 = [", "'$s'", ", ", "]"),
        ("", "$S$s", " ", ""),
        ("", "S$s", " ", ""),
        ("", "♘$s", " ", ""),
        ("A tour from a3 to a2\n", "$s", " ", "\nIt ends on a2."),
        ("Starting at a3\n", "$s", "\n", ""),
        ("[", "{\"from\":\"$S\",\"to\":\"$s\"}", ",", "]"),
        ("", "Step $i\n$s", "\n", ""),
        ("3 4\n", "($r,$c)", " ", ""),
    ] {
        texts.push(format!("{open}{}{close}\n", spelled(pattern, joint)));
    }
    texts.push(spelled("($r, $c)", " ").replace("(2, 1)", "(2 1)"));
    let moves = spelled("$i. N$s --", " ").replacen("1. Na3 -- ", "", 1);
    texts.push(format!("[Event \"Test\"]\n[Date \"2027.01.04\"]\n[FEN \"N3/4/4 w - - 0 1\"]\n[Result \"*\"]\n\n{moves} *\n"));
    texts.push(format!(
        "Start on a3\n{}",
        spelled("Go to $s", "\n").replacen("Go to a3\n", "", 1)
    ));
    all_read_as(MATRIX, &Hints::default(), &texts);
}

#[test]
fn decoration_does_not_hide_a_matrix() {
    let texts = [
        "array([[ 1,  4,  7, 10],\n       [12,  9,  2,  5],\n       [ 3,  6, 11,  8]], dtype=int32)",
        "array([[ 1,  4,\n  7, 10],\n [12,  9,\n  2,  5],\n [ 3,  6,\n 11,  8]], shape=(3, 4))",
        "Out[3]= {{1, 4, 7, 10}, {12, 9,\n> 2, 5}, {3, 6, 11, 8}}",
        "board = [\n  [1, 4, 7, 10],\n  [12, 9, 2, 5],\n  [3, 6, 11, 8],\n]",
        "True\n[1, 4, 7, 10]\n[12, 9, 2, 5]\n[3, 6, 11, 8]\nNone\n",
        "B = [[1,4,7,10],[12,9,2,5],[3,6,11,8]].\ntrue.",
        "A = [1 4 7 10; 12 9 2 5; 3 6 11 8]",
        "x = [| 1, 4, 7, 10\n     | 12, 9, 2, 5\n     | 3, 6, 11, 8\n     |];\n----------\n==========\n",
        "3×4 Matrix{Int64}:\n  1  4   7  10\n 12  9   2   5\n  3  6  11   8\n",
        "     [,1] [,2] [,3] [,4]\n[1,]    1    4    7   10\n[2,]   12    9    2    5\n[3,]    3    6   11    8\n",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",1,4,7,10\n\"2\",12,9,2,5\n\"3\",3,6,11,8\n",
        "Row 0: 1 4 7 10\nRow 1: 12 9 2 5\nRow 2: 3 6 11 8\n",
        "  1 2 3 4\na 1 4 7 10\nb 12 9 2 5\nc 3 6 11 8\n",
        "[ 1][ 4][ 7][10]\n[12][ 9][ 2][ 5]\n[ 3][ 6][11][ 8]\n",
        "%@  1  4  7 10\n%@ 12  9  2  5\n%@  3  6 11  8\n%@ true.\n",
        "//  1  4  7 10\n// 12  9  2  5\n//  3  6 11  8\n",
        "    a  b  c  d\n  ____________\n3|  1  4  7 10\n2| 12  9  2  5\n1|  3  6 11  8\n",
        "| -1- | 4 | 7 | 10 |\n| end | 9 | 2 | 5 |\n| 3 | 6 | 11 | 8 |\n",
        "start 4 7 10\nend 9 2 5\n3 6 11 8\n",
        "\x1b[1;31m 1\x1b[0m  4  7 10\n12  9  2  5\n 3  6 11  8\n",
        "1* 4 7 10\n12* 9 2 5\n3 6 11 8\n",
        "1 4 7 10\n12 9 2 5\n3 6 11 8\nColumn sums: 16 19 20 23\n",
        "Solution: 1\n1 4 7 10\n12 9 2 5\n3 6 11 8\n\n42\n",
        "-1 -1 -1 -1\n-1 -1 -1 -1\n-1 -1 -1 -1\n\n0 3 6 9\n11 8 1 4\n2 5 10 7\n",
        "1 0 0 0\n0 0 0 0\n0 0 0 0\nSolved:\n1 4 7 10\n12 9 2 5\n3 6 11 8\n",
        "K K K K\nK K K K\nK K K K\nRoute: a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2\n",
        "1 4 7 10\n12 9 2 5\n3 6 11 8\n\na3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2\nmove digits: 25025036146\n",
        "try 1: 9 left\ntry 2: 7 left\ntry 3: 7 left\ntry 4: 2 left\ntry 5: 0 left\n1 4 7 10\n12 9 2 5\n3 6 11 8\n",
    ];
    all_read_as(MATRIX, &Hints::default(), &texts.map(String::from));
}

#[test]
fn numbered_visits_and_whole_moves_may_come_in_any_order() {
    let sorted = |pattern, joint: &str| {
        let steps = spelled(pattern, "\n");
        let mut steps: Vec<_> = steps.lines().collect();
        steps.sort_unstable();
        steps.join(joint)
    };
    let answer = |facts| format!("Solving...\nAnswer: 1\n{facts}\nSATISFIABLE\n");
    let texts = [
        format!("{{{}}}", sorted("($r, $c): $i", ", ")),
        format!("{{\n{}\n}}", sorted("  \"$s\": $i", ",\n")),
        format!("{{\"tour\": {{{}}}}}", sorted("\"$s\": $i", ",")),
        answer(sorted("at($r,$c,$i)", " ")),
        answer(sorted("move($R,$C,$r,$c)", " ")),
        sorted("$S-$s", " "),
    ];
    all_read_as(MATRIX, &Hints::default(), &texts);
}

#[test]
fn squares_may_be_given_by_number() {
    let texts = [
        format!("route = [{}];\n----------\n", spelled("$n", ", ")),
        format!(
            "NAME : small.tour\nTYPE : TOUR\nDIMENSION : 12\nTOUR_SECTION\n{}\n-1\nEOF\n",
            spelled("$n", "\n")
        ),
        spelled("Step $i: square $n", "\n"),
        spelled("$N $n", "\n"),
        spelled("$n", " -> "),
        "12\n0 6 8 1 7\n9 2 11 5 3\n10 4\n".into(),
        // Each square's visit.
        "x = array2d(1..3, 1..4, [1, 4, 7, 10, 12, 9, 2, 5, 3, 6, 11, 8]);".into(),
    ];
    all_read_as(MATRIX, &on(3, 4), &texts);
    for text in &texts[..5] {
        let refusal = read(text.as_bytes(), &Hints::default()).unwrap_err();
        assert!(refusal.to_string().contains("--board"), "{refusal}");
    }
    let closed =
        "1 4 7 26 13 28 11 22 19 16\n6 25 2 29 8 23 14 17 10 21\n3 30 5 24 27 12 9 20 15 18";
    let Document::Tour { tour, .. } = plain(closed) else {
        panic!("not a tour");
    };
    let mut next = [0; 30];
    for (from, to) in tour
        .squares()
        .zip(tour.squares().skip(1).chain([tour.start]))
    {
        next[tour.board.index(from)] = tour.board.index(to) + 1;
    }
    all_read_as(closed, &on(3, 10), &[format!("next = {next:?};")]);
}

#[test]
fn a_wrong_list_is_never_hidden_by_its_decoration() {
    let moves = spelled("$S-$s", " ");
    for (text, fault) in [
        (
            moves.replace("a1-b3 ", ""),
            "move 3 is from b3, but the knight is on a1",
        ),
        (
            spelled("$s", " ").replace("b3", "b3 b3"),
            "b3 is visited twice",
        ),
        (
            format!(
                "K K K K\nK K K K\nK K K K\n{}",
                spelled("Go to $s", "\n").replace("d1", "d2")
            ),
            "not a knight's move",
        ),
        (
            format!("{MATRIX}{}", spelled("$s", " ").replace("d1", "d2")),
            "not a knight's move",
        ),
        (
            spelled("Step $i: $r $c", "\n").replace(": 2 3", ": 1 3"),
            "not a knight's move",
        ),
        (
            format!("[FEN \"1N2/4/4\"]\n{}", spelled("N$s", " ")),
            "not a knight's move",
        ),
        (
            "1 | 0 | 7 | 0\n0 | 9 | 2 | 0\n3 | 0 | 0 | 8\n".into(),
            "only 6 of the 12 squares are numbered",
        ),
    ] {
        let last = contents(&text, &Hints::default())
            .parts
            .pop()
            .unwrap()
            .document;
        assert!(
            matches!(&last, Ok(Document::WrongTour { faults, .. }) if faults.concat().contains(fault)),
            "{text}: {last:?}"
        );
    }
}
