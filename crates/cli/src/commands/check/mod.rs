mod bound;
mod meter;
mod proof;
mod tour;
mod veripb;
mod windows;

use std::path::PathBuf;

use anyhow::{Context, Result};
use knights_board::{Board, Cover, CoverClass, CoverProblem, Rule, Symmetry};
use knights_notation::{MAX_FAULTS, Part, cover_json};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

pub use self::{
    bound::read as read_bound,
    proof::read as read_proof,
    veripb::{bare_formula, refusal},
    windows::read as read_windows,
};
use crate::{
    exit::{self, Exit},
    files,
    listing::{Record, record},
    output::{plain, print_json, print_prose},
    reading::{Found, Reading, file_name},
    resources::cpus_granted,
};

/// Judges a certificate.
type Judge = fn(&Value, &Args) -> Result<Verdict>;

/// The judge of each `kind` of certificate.
const CERTIFICATES: &[(&str, Judge)] = &[
    ("bound", bound::judge),
    (knights_cover::exact::Certificate::KIND, proof::check),
    (
        knights_cover::windows::WindowCertificate::KIND,
        windows::check,
    ),
];

/// Verify a cover, a tour or a certificate, and describe it
///
/// Exits with 0 if it is valid, 1 if it is not, and 2 if it cannot be read. Each of several boards
/// in a file is checked, and the worst decides. All that a certificate rests on is done again,
/// so that nothing in it is trusted.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights check tour.txt\n  knights cover 12 | knights check -\n  knights check proof.json --with veripb"
)]
pub struct Args {
    /// A file in any text form, or - for standard input
    file: PathBuf,
    /// Only a spot check of a certificate: search this fraction of its shards again
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    replay: Option<f64>,
    /// Have this program, which others wrote, check a certificate's lower bound
    #[arg(long, value_name = "CHECKER", conflicts_with = "replay")]
    with: Option<Checker>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Checker {
    /// VeriPB 3, which must be on the PATH
    Veripb,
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
    /// Whether some of what it claims went unchecked.
    pub is_spot_check: bool,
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

    /// For a file that no outside checker can take.
    fn refuse_checker(&self) -> Result<()> {
        match self.with {
            Some(_) => Err(Exit::Usage.because(
                "--with checks the certificate of a lower bound on covers, and this is none: leave it out",
            )),
            None => Ok(()),
        }
    }

    /// Takes out and returns the shards that a spot check leaves alone. They are picked afresh each
    /// time, so that nobody can know which they will be.
    fn leave_out<T>(&self, shards: &mut Vec<T>) -> Vec<T> {
        shards.shuffle(&mut rand::rng());
        shards.split_off((shards.len() as f64 * self.replay.unwrap_or(1.0)).ceil() as usize)
    }

    fn verdicts(&self) -> Result<Vec<Verdict>> {
        let bytes = files::read(&self.file)?;
        if let Some(object) = knights_notation::read_object(&bytes)
            && let Some((_, judge)) = CERTIFICATES
                .iter()
                .find(|(kind, _)| object["kind"] == *kind)
        {
            return Ok(vec![judge(&object, self)?]);
        }
        self.refuse_checker()?;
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
    /// One with no fault, and nothing to say yet.
    fn new(kind: &'static str, board: Board) -> Self {
        Self {
            kind,
            board,
            faults: Vec::new(),
            is_spot_check: false,
            title: String::new(),
            details: Vec::new(),
            record: Record::new(),
        }
    }

    fn json(self) -> Value {
        let valid = self.faults.is_empty();
        let mut document = record(
            json!({ "valid": valid, "kind": self.kind, "board": self.board, "faults": self.faults }),
        );
        document.extend(
            self.is_spot_check
                .then(|| ("spot_check".into(), true.into())),
        );
        document.extend(self.record);
        document.into()
    }

    fn text(&self) -> String {
        let verdict = match (self.faults.is_empty(), self.is_spot_check) {
            (false, _) => "invalid",
            (true, false) => "valid",
            (true, true) => "a spot check found no fault in the",
        };
        let lines = self.faults.iter().chain(&self.details);
        let lines: String = lines.map(|line| format!("\n  {}", plain(line))).collect();
        format!("{verdict} {}{lines}", self.title)
    }
}

/// Runs a check on a thread for each CPU. An error with the status [`Exit::No`] is a fault in the
/// proof, and is returned as the inner one.
fn on_all_threads<T: Send>(check: impl FnOnce() -> Result<T> + Send) -> Result<Result<T, String>> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cpus_granted() as usize)
        .stack_size(64 << 20);
    match pool.build()?.install(check) {
        Err(fault) if exit::status(&fault) == Exit::No => Ok(Err(fault.to_string())),
        other => other.map(Ok),
    }
}

fn judge_cover(problem: CoverProblem, cover: &Cover) -> Verdict {
    let board = problem.board;
    let faults: Vec<_> = problem
        .faults(cover)
        .take(MAX_FAULTS)
        .map(|fault| fault.describe(problem))
        .collect();
    let mut keys = record(cover_json(problem, cover));
    let mut details = Vec::new();
    if faults.is_empty() {
        let symmetries: Vec<_> = Symmetry::of(board)[1..]
            .iter()
            .copied()
            .filter(|&symmetry| {
                problem.image(symmetry) == problem && cover.image(symmetry) == *cover
            })
            .collect();
        let rules: Vec<_> = Rule::ALL
            .into_iter()
            .filter(|&rule| CoverProblem { rule, ..problem }.accepts(cover))
            .map(Rule::name)
            .collect();
        let images = CoverClass::of(cover, problem).size;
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
        details.extend(wraps.then(|| {
            format!(
                "these {} do cover the torus: add --torus if that is meant",
                problem.piece.nouns()
            )
        }));
    }
    Verdict {
        faults,
        title: format!(
            "cover of {problem} with {}",
            problem.piece.counted(cover.size())
        ),
        details,
        record: keys,
        ..Verdict::new("cover", board)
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
