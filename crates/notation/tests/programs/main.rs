//! Covers and tours as other programs print them.

mod holes;
mod lists;
mod several;
mod solvers;

use knights_board::{Board, Square};
use knights_notation::{Contents, Document, Hints, read, read_all};

/// A tour of 3x4.
const MATRIX: &str = "1 4 7 10\n12 9 2 5\n3 6 11 8\n";
const COVER: &str = ".....\n.NN..\n.NN..\n.....\n";

fn on(rows: u32, cols: u32) -> Hints {
    Hints {
        board: Some(Board::new(rows, cols)),
        ..Hints::default()
    }
}

fn contents(text: &str, hints: &Hints) -> Contents {
    read_all(text.as_bytes(), hints).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn plain(text: &str) -> Document {
    read(text.as_bytes(), &Hints::default()).unwrap_or_else(|error| panic!("{error}: {text}"))
}

/// Asserts that each text, with either line end, reads as `expected` does.
fn all_read_as(expected: &str, hints: &Hints, texts: &[String]) {
    let expected = Ok(plain(expected));
    let saved = texts
        .iter()
        .flat_map(|text| [text.clone(), text.replace('\n', "\r\n")]);
    let found = saved.map(|text| (read(text.as_bytes(), hints), text));
    let wrong: Vec<_> = found
        .filter(|(found, _)| *found != expected)
        .map(|(found, text)| format!("{text}\n=> {found:?}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// The tour's squares, each spelled by `pattern` and joined by `joint`. In the pattern, `$s` is the
/// square's name, `$r` and `$c` its row and column from 0, `$n` its number and `$i` its visit. The
/// capitals are those of the square before, and leave out the first square.
fn spelled(pattern: &str, joint: &str) -> String {
    let Document::Tour { tour, .. } = plain(MATRIX) else {
        panic!("not a tour");
    };
    let squares: Vec<_> = tour.squares().collect();
    let fill = |text: String, keys: [&str; 4], at: Square| {
        let values = [
            tour.board.name(at),
            at.row.to_string(),
            at.col.to_string(),
            (tour.board.index(at) + 1).to_string(),
        ];
        keys.iter()
            .zip(values)
            .fold(text, |text, (key, value)| text.replace(key, &value))
    };
    let skipped = usize::from(["$S", "$R", "$N"].iter().any(|key| pattern.contains(key)));
    let step = |at: usize| {
        let text = pattern.replace("$i", &(at + 1 - skipped).to_string());
        let text = fill(text, ["$s", "$r", "$c", "$n"], squares[at]);
        fill(text, ["$S", "$R", "$C", "$N"], squares[at - skipped])
    };
    (skipped..squares.len())
        .map(step)
        .collect::<Vec<_>>()
        .join(joint)
}
