mod bound;
mod proof;
mod tour;

use std::path::PathBuf;

use anyhow::{Context, Result};
use knights_board::{Board, Cover, CoverClass, CoverProblem, Rule, Symmetry, plural};
use knights_notation::{MAX_FAULTS, Part, cover_json};
use serde_json::{Value, json};

use crate::{
    exit::{self, Exit},
    files,
    listing::{Record, record},
    output::{plain, print_json, print_prose},
    reading::{Found, Reading, file_name},
};

/// Judges a certificate, replaying the given fraction of its work.
type Checker = fn(&Value, Option<f64>) -> Result<Verdict>;

/// The checker for each `kind` of certificate.
const CERTIFICATES: &[(&str, Checker)] = &[
    ("bound", bound::judge),
    (knights_cover::exact::Certificate::KIND, proof::check),
];

/// Verify a cover, a tour or a certificate, and describe it
///
/// Exits with 0 if it is valid, 1 if it is not, and 2 if it cannot be read. Each of several boards
/// in a file is checked, and the worst decides.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  knights check tour.txt\n  knights cover 12 | knights check -")]
pub struct Args {
    /// A file in any text form, or - for standard input
    file: PathBuf,
    /// For a certificate, the fraction of its work to do again
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    replay: Option<f64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

fn fraction(text: &str) -> Result<f64, String> {
    let fraction = text
        .parse()
        .ok()
        .filter(|fraction| (0.0..=1.0).contains(fraction));
    fraction.ok_or_else(|| "give a fraction from 0 to 1, such as 0.05".into())
}

/// What `check` has to say of a file.
pub struct Verdict {
    pub kind: &'static str,
    pub board: Board,
    /// The first faults. It is valid if there are none.
    pub faults: Vec<String>,
    /// What it is or claims to be, to follow "valid" or "invalid".
    pub title: String,
    /// More lines of text.
    pub details: Vec<String>,
    /// More keys for `--json`.
    pub record: Record,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let verdicts = self.verdicts()?;
        let all_valid = verdicts.iter().all(|verdict| verdict.faults.is_empty());
        let printed = if self.json {
            let mut documents: Vec<_> = verdicts.into_iter().map(Verdict::json).collect();
            print_json(&if documents.len() == 1 {
                documents.remove(0)
            } else {
                documents.into()
            })
        } else {
            print_prose(
                &verdicts
                    .iter()
                    .map(Verdict::text)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
        };
        match printed {
            Err(error) if !exit::is_closed_pipe(&error) => Err(error),
            _ => Ok(if all_valid { Exit::Done } else { Exit::No }),
        }
    }

    fn verdicts(&self) -> Result<Vec<Verdict>> {
        let bytes = files::read(&self.file)?;
        if let Some(object) = knights_notation::read_object(&bytes)
            && let Some((_, checker)) = CERTIFICATES
                .iter()
                .find(|(kind, _)| object["kind"] == *kind)
        {
            return Ok(vec![checker(&object, self.replay)?]);
        }
        let name = file_name(&self.file);
        let parts = self.reading.parse(&name, &bytes)?.parts;
        drop(bytes);
        let is_list = parts.len() > 1;
        let judge = |Part {
                         place, document, ..
                     }| {
            let within = || {
                if is_list {
                    format!("{name}, {place}")
                } else {
                    name.clone()
                }
            };
            let mut verdict = match self.reading.found(document.with_context(within)?) {
                Found::Cover(problem, cover) => judge_cover(problem, &cover),
                Found::Tour(shape, tour) => tour::describe(&shape, &tour, self.json),
                Found::WrongTour(shape, faults) => tour::reject(&shape, faults),
            };
            if is_list {
                verdict.title += &format!(" ({place})");
                verdict.record.insert("place".into(), place.into());
            }
            Ok(verdict)
        };
        parts.into_iter().map(judge).collect()
    }
}

impl Verdict {
    fn json(self) -> Value {
        let valid = self.faults.is_empty();
        let mut document = record(
            json!({ "valid": valid, "kind": self.kind, "board": self.board, "faults": self.faults }),
        );
        document.extend(self.record);
        document.into()
    }

    fn text(&self) -> String {
        let verdict = if self.faults.is_empty() {
            "valid"
        } else {
            "invalid"
        };
        let lines = self.faults.iter().chain(&self.details);
        let lines: String = lines.map(|line| format!("\n  {}", plain(line))).collect();
        format!("{verdict} {}{lines}", self.title)
    }
}

fn judge_cover(problem: CoverProblem, cover: &Cover) -> Verdict {
    let board = problem.board;
    let faults: Vec<_> = problem
        .faults(cover)
        .take(MAX_FAULTS)
        .map(|fault| fault.describe(board))
        .collect();
    let mut keys = record(cover_json(problem, cover));
    let mut details = Vec::new();
    if faults.is_empty() {
        let symmetries: Vec<_> = Symmetry::of(board)[1..]
            .iter()
            .copied()
            .filter(|&symmetry| cover.image(symmetry) == *cover)
            .collect();
        let rules: Vec<_> = Rule::ALL
            .into_iter()
            .filter(|&rule| CoverProblem { rule, ..problem }.accepts(cover))
            .map(Rule::name)
            .collect();
        let images = CoverClass::of(cover, problem.torus).size;
        details.push(format!("rules met: {}", rules.join(", ")));
        details.push(format!("symmetries: {}", symmetry_names(&symmetries)));
        details.push(format!("covers in its class: {images}"));
        keys.extend(record(
            json!({ "rules_met": rules, "symmetries": symmetries, "class_size": images }),
        ));
    } else {
        let count = problem.faults(cover).count();
        details
            .extend((count > faults.len()).then(|| format!("and {} more", count - faults.len())));
        let wraps = CoverProblem {
            torus: true,
            ..problem
        }
        .accepts(cover);
        details.extend(
            wraps.then(|| "these knights do cover the torus: add --torus if that is meant".into()),
        );
    }
    Verdict {
        kind: "cover",
        board,
        faults,
        title: format!("cover of {problem} with {}", plural(cover.size(), "knight")),
        details,
        record: keys,
    }
}

fn symmetry_names(symmetries: &[Symmetry]) -> String {
    let name = |symmetry: &Symmetry| match symmetry {
        Symmetry::HalfTurn => Some("half-turn"),
        Symmetry::QuarterTurn => Some("quarter-turn"),
        Symmetry::FlipLeftRight => Some("left-right mirror"),
        Symmetry::FlipTopBottom => Some("top-bottom mirror"),
        Symmetry::Transpose => Some("diagonal"),
        Symmetry::AntiTranspose => Some("antidiagonal"),
        Symmetry::Identity | Symmetry::ThreeQuarterTurn => None,
    };
    let names: Vec<_> = symmetries.iter().filter_map(name).collect();
    if names.is_empty() {
        "none".into()
    } else {
        names.join(", ")
    }
}
