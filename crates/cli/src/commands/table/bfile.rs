//! A sequence's proved terms, numbered as the OEIS does, and their b-file.

use anyhow::Result;
use knights_board::Rule;
use knights_catalogue::{Numbering, Quantity, Subject};

use super::{Args, rows::Rows};
use crate::{exit::Exit, logs::note, output::print};

/// The OEIS asks for no longer terms.
const MOST_DIGITS: usize = 1000;

/// Consecutive proved terms, each with its index. There is at least one.
pub struct Unbroken {
    pub terms: Vec<(u32, String)>,
    numbering: Numbering,
    /// The A-number, if the OEIS has this sequence.
    name: Option<&'static str>,
}

impl Unbroken {
    /// The proved terms from the sequence's offset up to the first gap.
    pub fn of(args: &Args, subject: Subject, rows: &Rows) -> Result<Self> {
        let sequence = subject.sequence(args.rows);
        let numbering = sequence.map_or(subject.usual_numbering(args.rows), |it| it.numbering);
        let offset = sequence.map_or(1, |it| it.first);
        let proved = rows.values().filter_map(|row| {
            let n = numbering.n(row.board).filter(|&n| n >= offset)?;
            Some((n, row.proved.clone()?))
        });
        let mut terms = Vec::from_iter(proved);
        let Some(&(first, _)) = terms.first() else {
            return Err(Exit::No.because(format!(
                "no term is proved yet; start with a command like `knights {}`",
                args.first_search()
            )));
        };
        let length = terms
            .iter()
            .zip(first..)
            .take_while(|((n, _), next)| n == next)
            .count();
        let (later, last) = (terms.split_off(length).len(), terms[length - 1].0);
        note(format!(
            "a({first}) to a({last}), where a(n) is for the {numbering} board"
        ));
        if first > offset {
            note(format!(
                "no term before a({first}) is proved, but a b-file must start at its sequence's offset, a({offset})"
            ));
        }
        if later > 0 {
            note(format!(
                "the terms from a({0}) on are left out, since a({0}) is not proved",
                last + 1
            ));
        }
        let name = sequence.and_then(|it| it.source.strip_prefix("OEIS "));
        Ok(Self {
            terms,
            numbering,
            name,
        })
    }

    pub fn print_bfile(&self, args: &Args, subject: Subject) -> Result<()> {
        if let Some((n, _)) = self.terms.iter().find(|(_, term)| term.len() > MOST_DIGITS) {
            note(format!(
                "a({n}) has over {MOST_DIGITS} digits, which the OEIS asks a b-file not to have"
            ));
        }
        let name = self.name.map_or(String::new(), |name| format!("{name}: "));
        let (what, version) = (
            subject.definition(self.numbering),
            env!("CARGO_PKG_VERSION"),
        );
        let header = [
            format!("# {name}a(n) is {what}."),
            format!(
                "# Written by knights {version} with: knights table {} --bfile",
                args.arguments()
            ),
        ];
        let terms = self.terms.iter().map(|(n, term)| format!("{n} {term}"));
        print(Vec::from_iter(header.into_iter().chain(terms)).join("\n"))
    }
}

impl Args {
    /// The arguments that choose this sequence.
    fn arguments(&self) -> String {
        let rows = self
            .rows
            .map_or(String::new(), |rows| format!(" --rows {rows}"));
        format!("{}{rows}{}", self.sequence, self.question())
    }

    /// The options that say what is a cover or a tour.
    fn question(&self) -> String {
        let (rule, piece) = (self.rules.rule, self.rules.piece.get());
        let options = [
            (rule != Rule::Plain).then(|| format!(" --rule {rule}")),
            self.rules.torus.then(|| " --torus".into()),
            (!piece.is_knight()).then(|| format!(" --piece {piece}")),
            self.open.then(|| " --open".into()),
        ];
        options.into_iter().flatten().collect()
    }

    /// The arguments of a search that proves the first terms.
    pub(super) fn first_search(&self) -> String {
        let (command, last, options) = match self.sequence {
            Quantity::Covers => ("cover", 10, " --method exact"),
            Quantity::Classes | Quantity::Total => ("cover", 10, " --method exact --all"),
            Quantity::Tours => ("count", 6, ""),
            Quantity::TourClasses => ("count", 6, " --classes"),
            Quantity::Mirrored => ("count", 6, " --symmetry mirror"),
            Quantity::Reversed | Quantity::Shifted => ("count", 6, " --symmetry half-turn"),
        };
        let rows = self.rows.map_or(String::new(), |rows| format!("{rows}x"));
        format!("{command} {rows}1..{last}{options}{}", self.question())
    }
}
