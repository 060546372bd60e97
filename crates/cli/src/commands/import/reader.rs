//! From paths to batches of solutions with their provenance.

use std::{
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::{Context, Result};
use knights_board::Problem;
use knights_notation::{Document, FILE_LIMIT, ReadError};
use knights_proto::{Candidate, Origin};
use prost::Message;
use serde_json::Value;
use tokio::sync::mpsc::Sender;
use walkdir::WalkDir;

use super::certificates::{self, Claim};
use crate::{
    exit::Exit,
    files,
    logs::note,
    reading::{Found, Reading, file_name},
};

/// A batch is one transaction: large enough to fill the indexes quickly, and small enough that
/// workers' reports wait only a moment behind it.
const BATCH: usize = 10_000;
const BATCH_BYTES: usize = 4 << 20;
/// The characters that are kept of each part of a provenance.
const LONGEST_NAME: usize = 255;

/// A solution and the place that it came from, or a fault that names its place.
pub type Arrival = Result<(String, Candidate)>;

pub struct Reader {
    reading: Reading,
    batches: Sender<Vec<Arrival>>,
    batch: Vec<Arrival>,
    bytes: usize,
    /// The certificates to verify.
    certificates: Vec<Claim>,
}

impl Reader {
    pub const fn new(reading: Reading, batches: Sender<Vec<Arrival>>) -> Self {
        Self {
            reading,
            batches,
            batch: Vec::new(),
            bytes: 0,
            certificates: Vec::new(),
        }
    }

    /// Sends the solutions, and returns the certificates to verify.
    pub fn read(mut self, paths: &[PathBuf]) -> Vec<Claim> {
        for path in paths {
            if path.is_dir() && path != "-" {
                self.read_folder(path);
            } else if files::is_in_use(path) {
                skip(path, "this command's database");
            } else if files::protection(path) == Some("a database") {
                let path = path.display();
                self.push(Err(Exit::Usage.because(format!(
                    "{path} is a database; `knights merge` takes that"
                ))));
            } else {
                self.read_file(path, false);
            }
        }
        self.send();
        self.certificates
    }

    fn read_folder(&mut self, folder: &Path) {
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        for entry in
            entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => match files::protection(entry.path()) {
                    Some(what) => skip(entry.path(), what),
                    None => self.read_file(entry.path(), true),
                },
                // A folder's turn comes, and a pipe might never end.
                Ok(_) => {}
                Err(error) => self.push(Err(Exit::Usage.because(error.to_string()))),
            }
        }
    }

    fn read_file(&mut self, path: &Path, is_in_folder: bool) {
        let read = if path
            .extension()
            .is_some_and(|extension| extension == "jsonl")
        {
            let unreadable =
                |error| Exit::Usage.because(format!("cannot read {}: {error}", path.display()));
            self.stream_lines(path).map_err(unreadable)
        } else {
            files::read(path).and_then(|bytes| self.read_whole(path, &bytes, is_in_folder))
        };
        if let Err(error) = read {
            self.push(Err(error));
        }
    }

    /// Reads a certificate or solutions. A folder of results holds other things too, which are no fault.
    fn read_whole(&mut self, path: &Path, bytes: &[u8], is_in_folder: bool) -> Result<()> {
        let (file, keys) = (
            file_name(path),
            knights_notation::read_object(bytes).unwrap_or_default(),
        );
        if let Some((what, advice)) = holds_no_solution(path, bytes) {
            let refusal = format!("{file} is {what}, which cannot be imported; {advice}");
            return is_in_folder
                .then(|| skip(path, what))
                .ok_or_else(|| Exit::Usage.because(refusal));
        }
        let Some(certified) =
            certificates::read(&file, &keys, &self.reading).with_context(|| file.clone())?
        else {
            self.read_text(&file, None, bytes);
            return Ok(());
        };
        for (problem, cover) in certified.covers {
            let candidate = Candidate {
                problem: Problem::Covers(problem).to_string(),
                body: cover.bytes().into(),
                origin: Some(origin(&Value::Null, &file)),
            };
            self.push(Ok((file.clone(), candidate)));
        }
        self.certificates.extend(certified.claim);
        Ok(())
    }

    /// Reads an export, which may be larger than memory.
    fn stream_lines(&mut self, path: &Path) -> std::io::Result<()> {
        let (mut file, mut line) = (BufReader::new(files::open(path)?), Vec::new());
        for number in 1.. {
            line.clear();
            if file
                .by_ref()
                .take(FILE_LIMIT + 1)
                .read_until(b'\n', &mut line)?
                == 0
            {
                break;
            }
            if !line.trim_ascii().is_empty() {
                self.read_text(&file_name(path), Some(number), &line);
            }
        }
        Ok(())
    }

    /// Reads the text of a `file`, or of one `line` of it.
    fn read_text(&mut self, file: &str, line: Option<usize>, bytes: &[u8]) {
        let name = line.map_or_else(|| file.to_owned(), |line| format!("{file}, line {line}"));
        let parts = match self.reading.parse(&name, bytes) {
            Ok(contents) => contents.parts,
            Err(error) => return self.push(Err(error)),
        };
        let is_list = parts.len() > 1;
        for part in parts {
            let place = if is_list {
                format!("{name}, {}", part.place)
            } else {
                name.clone()
            };
            let keys: Value = part
                .object
                .and_then(|object| object.parse().ok())
                .unwrap_or_default();
            self.push(self.arrival(file, place, &keys, part.document));
        }
    }

    fn arrival(
        &self,
        file: &str,
        place: String,
        keys: &Value,
        document: Result<Document, ReadError>,
    ) -> Arrival {
        let wrong = |fault: String| Exit::No.because(format!("{place}: {fault}"));

        if matches!(keys["kind"].as_str(), Some("proof" | "windows" | "bound")) {
            return Err(
                Exit::Usage.because(format!("{place}: give a certificate in a file of its own"))
            );
        }
        let (problem, body) = match self.reading.found(document.with_context(|| place.clone())?) {
            Found::Cover(problem, cover) => {
                // The coordinator verifies it again.
                if let Some(fault) = problem.faults(&cover).next() {
                    return Err(wrong(format!(
                        "not a cover of {problem}: {}",
                        fault.describe(problem)
                    )));
                }
                (Problem::Covers(problem), cover.bytes().into())
            }
            Found::Tour(shape, tour) => {
                let closed = keys["cycle"].as_bool().unwrap_or_else(|| tour.is_closed());
                (Problem::Tours { shape, closed }, tour.bytes())
            }
            Found::WrongTour(shape, faults) => {
                return Err(wrong(format!(
                    "not a tour of {}: {}",
                    shape.board(),
                    faults.first().map_or("", String::as_str)
                )));
            }
        };
        let too_large = |limit| Exit::Usage.because(format!("{place}: {limit}"));
        problem.check_storable().map_err(too_large)?;
        let (problem, origin) = (problem.to_string(), Some(origin(keys, file)));
        Ok((
            place,
            Candidate {
                problem,
                body,
                origin,
            },
        ))
    }

    fn push(&mut self, arrival: Arrival) {
        self.bytes += arrival
            .as_ref()
            .map_or(0, |(_, solution)| solution.encoded_len());
        self.batch.push(arrival);
        if self.batch.len() >= BATCH || self.bytes >= BATCH_BYTES {
            self.send();
        }
    }

    fn send(&mut self) {
        self.bytes = 0;
        // Nobody listens once the command has failed, and then the process is ending.
        self.batches
            .blocking_send(std::mem::take(&mut self.batch))
            .ok();
    }
}

/// What a file is and what to do with it, if it is a result that a database has no place for.
fn holds_no_solution(path: &Path, bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let has_a_number = stem
        .strip_prefix('b')
        .is_some_and(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_digit()));
    let mut header = bytes
        .split(|&byte| byte == b'\n')
        .take_while(|line| line.starts_with(b"#"));
    if has_a_number || header.any(|line| line.trim_ascii_end().ends_with(b" --bfile")) {
        Some((
            "a b-file",
            "`knights merge` takes counts, with the searches that made them",
        ))
    } else if stem.eq_ignore_ascii_case("readme") {
        Some(("a README", "give the files that it describes"))
    } else {
        None
    }
}

fn skip(path: &Path, what: &str) {
    note(format!("{}: skipped, as {what}", path.display()));
}

/// The provenance that a JSON object states, with this import for whatever it leaves out.
fn origin(keys: &Value, file: &str) -> Origin {
    let short = |text: &str| text.chars().take(LONGEST_NAME).collect::<String>();
    let stated = |key: &str| match &keys[key] {
        Value::String(text) => Some(short(text)),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let found_at = stated("found_at").and_then(|time| humantime::parse_rfc3339_weak(&time).ok());
    let since_1970 = found_at
        .unwrap_or_else(SystemTime::now)
        .duration_since(UNIX_EPOCH);
    Origin {
        method: stated("method").unwrap_or_else(|| "import".into()),
        seed: stated("seed"),
        worker: stated("worker").unwrap_or_else(|| short(file)),
        version: stated("version").unwrap_or_else(|| env!("CARGO_PKG_VERSION").into()),
        found_at: since_1970.map_or(0, |since| since.as_millis() as i64),
    }
}
