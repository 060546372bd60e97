//! What `check`, `convert` and `import` make of blanks, of several boards, and of comments.

use serde_json::json;

use crate::support::Scratch;

const TOUR: &str = "1 4 7 10\n12 9 2 5\n3 6 11 8\n";

#[test]
fn blanks_are_holes_only_when_the_user_says_so() {
    let scratch = Scratch::new();
    scratch.write("stuck.csv", "1,4,7,\n6,,2,\n3,8,5,\n");
    scratch.write("short.txt", "10 7 4 1\n5 2 9\n8 11 6 3\n");
    for file in ["stuck.csv", "stuck.csv --board 3x4", "short.txt"] {
        let verdict = scratch.run(&format!("check {file}")).exits(1).stdout;
        assert!(verdict.contains("--blanks-are-holes"), "{verdict}");
        for command in ["convert", "import"] {
            let ran = scratch.run(&format!("{command} {file}"));
            ran.exits(1).says("--blanks-are-holes");
        }
    }
    assert_eq!(scratch.json("export none")["solutions"], 0);

    let verdict = scratch.json("check stuck.csv --board 3x4 --blanks-are-holes");
    assert_eq!(verdict["holes"], json!(["d3", "b2", "d2", "d1"]));
    let grid = scratch.ok("convert short.txt --blanks-are-holes");
    assert_eq!(grid, "10  7  4  1\n 5  2  9  #\n 8 11  6  3\n");
    assert_eq!(
        scratch.json("import short.txt --blanks-are-holes")["new"],
        1
    );
}

#[test]
fn each_of_several_boards_is_checked() {
    let scratch = Scratch::new();
    scratch.write("two.txt", format!("{TOUR}\n{}", TOUR.replace("12", "13")));
    let verdicts = scratch.run("check two.txt --json").exits(1).json();
    for (at, valid, place) in [(0, true, "line 1"), (1, false, "line 5")] {
        assert_eq!(verdicts[at]["valid"], valid);
        assert_eq!(verdicts[at]["place"], place);
    }
    scratch.run("convert two.txt").exits(2).says("2 boards");
    scratch
        .run("import two.txt")
        .exits(1)
        .says("two.txt, line 5");
}

#[test]
fn a_line_that_is_left_out_is_named() {
    let ran = Scratch::new().pipe(format!("From a3 to a2\n{TOUR}"), "check -");
    ran.exits(0).says("line 1 (\"From a3 to a2\")");
}

#[test]
fn a_certificate_reads_the_same_below_a_comment() {
    let scratch = Scratch::new();
    scratch.ok("cover 5 --method exact --all --certificate proof.json");
    let proof = String::from_utf8(scratch.read("proof.json")).unwrap();
    scratch.write("noted.json", format!("// exported 2027-01-04\r\n{proof}"));
    for command in ["check", "import"] {
        assert_eq!(
            scratch.ok(&format!("{command} noted.json")),
            scratch.ok(&format!("{command} proof.json"))
        );
    }
    scratch
        .pipe(format!("{proof}\n{proof}"), "check -")
        .exits(2);
}
