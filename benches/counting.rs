//! Times `count`, `bound` and `estimate` from an empty database, and checks what they print.
//!
//! ```text
//! cargo bench -p knights --bench counting -- frontier enumerate threads sample blocks estimate
//! cargo bench -p knights --bench counting -- ranges long-ranges chessboard large-blocks coverage
//! ```
//!
//! With `DYNAHAM` or `SSHAM` set to the path of Knuth's program, it is timed on the same boards.
//! Boards, if given, narrow those comparisons: `frontier 6x8`, or `ranges 6x50` for the longest of a range.

#[path = "../tests/support.rs"]
#[allow(dead_code)]
mod support;

use std::{fmt::Write, process::Command, time::Instant};

use knights_board::Board;
use serde_json::Value;
use support::Scratch;

const TOURS_6X8: &str = "55488142";
const TOURS_7X8: &str = "34524432316";
const TOURS_8X8: &str = "13267364410532";

fn main() {
    let (boards, named): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with('-'))
        .partition(|name| name.parse::<Board>().is_ok());
    let chosen =
        |board: Board| boards.is_empty() || boards.contains(&board.canonical().to_string());
    let usual = [
        "frontier",
        "enumerate",
        "threads",
        "sample",
        "blocks",
        "estimate",
    ]
    .map(String::from);
    for name in if named.is_empty() {
        usual.into()
    } else {
        named
    } {
        match &*name {
            "frontier" => {
                for (board, tours) in [(Board::new(8, 6), TOURS_6X8), (Board::new(8, 7), TOURS_7X8)]
                {
                    if chosen(board) {
                        race("DYNAHAM", "frontier", board, tours);
                    }
                }
            }
            "enumerate" => race("SSHAM", "enumerate", Board::new(8, 6), TOURS_6X8),
            "threads" => {
                threads("7x8", TOURS_7X8);
                threads("6x8 --method enumerate", TOURS_6X8);
            }
            "ranges" => {
                for (range, longest) in [
                    ("6x5..50", Board::new(50, 6)),
                    ("7x6..12", Board::new(12, 7)),
                ] {
                    if chosen(longest) {
                        race_range(range, longest);
                    }
                }
            }
            "long-ranges" => [
                "6x5..300 --threads 1",
                "6x5..300",
                "7x6..60",
                "6x5..60 --open",
            ]
            .into_iter()
            .for_each(|range| drop(count_range(range))),
            "chessboard" => {
                count("8", TOURS_8X8);
                show("count 8 --classes");
            }
            "sample" => show("bound 10 --method sample --tours 1020000"),
            "blocks" => ["bound 10", "bound 12"].into_iter().for_each(show),
            "large-blocks" => show("bound 96"),
            "estimate" => ["estimate 8 --precision 5%", "estimate 10 --precision 10%"]
                .into_iter()
                .for_each(show),
            "coverage" => coverage("6x7", 1_067_638.0),
            _ => panic!("there is no benchmark named {name}"),
        }
    }
}

/// The answer, and the seconds from the start of the process to its end.
fn time(arguments: &str) -> (Value, f64) {
    let (scratch, start) = (Scratch::new(), Instant::now());
    let output = scratch.command(arguments).arg("--json").output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(output.status.success(), "{arguments}: {output:?}");
    (serde_json::from_slice(&output.stdout).unwrap(), seconds)
}

fn show(arguments: &str) {
    let (answer, seconds) = time(arguments);
    println!("{arguments}: {seconds:.2} s; {}", answer["result"]);
}

fn count(arguments: &str, tours: &str) -> f64 {
    let (answer, seconds) = time(&format!("count {arguments}"));
    assert_eq!(answer["count"], tours);
    println!(
        "count {arguments}: {seconds:.2} s, {} units",
        answer["work"]
    );
    seconds
}

fn threads(arguments: &str, tours: &str) {
    let [one, two] =
        [1, 2].map(|threads| count(&format!("{arguments} --threads {threads}"), tours));
    println!("  two threads are {:.2} times as fast", one / two);
}

fn race(peer: &str, method: &str, board: Board, tours: &str) {
    let ours = count(&format!("{board} --method {method} --threads 1"), tours);
    time_peer(peer, board, tours, ours);
}

/// The last board's count, and the seconds for them all.
fn count_range(arguments: &str) -> (String, f64) {
    let (rows, seconds) = time(&format!("count {arguments}"));
    let last = &rows[rows.as_array().unwrap().len() - 1]["count"];
    println!("count {arguments}: {seconds:.2} s");
    (last.as_str().unwrap().into(), seconds)
}

/// DYNAHAM counts every shorter board on its way to the `longest`.
fn race_range(range: &str, longest: Board) {
    let (tours, ours) = count_range(&format!("{range} --threads 1"));
    time_peer("DYNAHAM", longest, &tours, ours);
}

fn time_peer(peer: &str, board: Board, tours: &str, ours: f64) {
    let Some(program) = std::env::var_os(peer) else {
        return;
    };
    let scratch = Scratch::new();
    scratch.write("board.gb", graph_base(board));
    let start = Instant::now();
    let output = Command::new(program)
        .arg(scratch.path("board.gb"))
        .output()
        .unwrap();
    let theirs = start.elapsed().as_secs_f64();
    let printed = [output.stdout, output.stderr].concat();
    assert!(
        String::from_utf8_lossy(&printed).contains(tours),
        "{peer} did not count {tours}"
    );
    println!(
        "  {peer}: {theirs:.2} s, {:.1} times as long",
        theirs / ours
    );
}

/// How many seeds' first interval holds the truth.
fn coverage(board: &str, truth: f64) {
    let holds = |seed: &u32| {
        let (answer, _) = time(&format!("estimate {board} --precision 50% --seed {seed}"));
        let figure = |key: &str| answer[key].as_str().unwrap().parse::<f64>().unwrap();
        (figure("low")..=figure("high")).contains(&truth)
    };
    println!(
        "estimate {board}: {} of 100 intervals hold the count",
        (0..100).filter(holds).count()
    );
}

/// The knight's graph as a Stanford GraphBase file, with its vertices in reading order.
fn graph_base(board: Board) -> String {
    let (mut vertices, mut arcs, mut count) = (String::new(), String::new(), 0);
    for square in board.squares() {
        writeln!(vertices, "\"{}\",A{count}", board.name(square)).unwrap();
        let mut neighbours = board.neighbours(square).peekable();
        while let Some(other) = neighbours.next() {
            count += 1;
            let next = neighbours
                .peek()
                .map_or("0".into(), |_| format!("A{count}"));
            writeln!(arcs, "V{},{next},1", board.index(other)).unwrap();
        }
    }
    let squares = board.area();
    format!(
        "* GraphBase graph (util_types ZZZZZZZZZZZZZZ,{squares}V,{count}A)\n\
         \"knight\",{squares},{count}\n* Vertices\n{vertices}* Arcs\n{arcs}* Checksum -1\n"
    )
}
