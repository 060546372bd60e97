mod formula;

use std::collections::BTreeMap;

use anyhow::Result;
use knights_board::{Board, Rule};
use knights_catalogue::{BestKnown, SearchView};
use knights_model::RunState;
use knights_search::CountAnswer;
use serde_json::{Value, json};

use super::best::Rules;
use crate::{
    client::Client,
    exit::Exit,
    listing::{Listing, Record, cell, record},
    logs::note,
    output::print,
};

/// Print a sequence over the square boards, for a paper or the OEIS
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights table covers --rule total\n  knights table classes --bfile > b006076.txt\n  knights table tours --rows 3 --csv"
)]
pub struct Args {
    sequence: Sequence,
    #[command(flatten)]
    rules: Rules,
    /// Take the boards R x n instead of n x n
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u32).range(1..))]
    rows: Option<u32>,
    /// Open tours instead of closed ones
    #[arg(long)]
    open: bool,
    /// Print an OEIS b-file: only proved terms, up to the first gap
    #[arg(long, conflicts_with_all = ["json", "csv"], help_heading = "Output")]
    bfile: bool,
    /// Print the linear recurrence that the terms of `tours --rows R` determine
    #[arg(long, requires = "rows", conflicts_with_all = ["bfile", "csv"], help_heading = "Output")]
    recurrence: bool,
    /// Prove and print the period of `covers --rows R`
    #[arg(long, requires = "rows", conflicts_with_all = ["bfile", "csv"], help_heading = "Output")]
    formula: bool,
    #[command(flatten)]
    listing: Listing,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Sequence {
    /// The fewest knights
    Covers,
    /// The optimal covers up to symmetry, as counted by `cover --method exact --all`
    Classes,
    /// All the optimal covers, from the same searches
    Total,
    /// The undirected tours, as counted by `count`
    Tours,
}

impl Sequence {
    /// The key that holds a term.
    const fn key(self) -> &'static str {
        match self {
            Self::Covers => "knights",
            Self::Classes => "classes",
            Self::Total => "total",
            Self::Tours => "count",
        }
    }

    const fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Covers => &[
                "n",
                "board",
                "knights",
                "claim",
                "lower_bound",
                "published",
                "gap",
                "density",
            ],
            Self::Classes => &["n", "board", "knights", "classes", "claim"],
            Self::Total => &["n", "board", "knights", "total", "claim"],
            Self::Tours => &["n", "board", "count", "claim"],
        }
    }
}

/// What is known of one board.
struct Term {
    keys: Record,
    claim: &'static str,
    proved: bool,
}

/// By `n`.
type TermsByN = BTreeMap<u32, Term>;

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let of_tours = self.sequence == Sequence::Tours;
        if of_tours && (self.rules.torus || self.rules.rule != Rule::Plain) {
            return Err(Exit::Usage.because("--rule and --torus are for covers; leave them out"));
        } else if !of_tours && (self.open || self.recurrence) {
            let flag = if self.open { "--open" } else { "--recurrence" };
            return Err(Exit::Usage.because(format!("{flag} is for `table tours`; leave it out")));
        }
        if let Some(rows) = self.rows.filter(|_| self.formula) {
            if self.sequence != Sequence::Covers {
                return Err(Exit::Usage
                    .because("--formula is for `table covers`; `table tours` has --recurrence"));
            }
            let board = Board::new(rows.min(formula::LONG), formula::LONG);
            return formula::print_period(self.rules.problem(board), self.listing.json);
        }
        let terms = match self.sequence {
            Sequence::Covers => self.covers(client).await?,
            _ => self.counts(client).await?,
        };
        if self.bfile {
            let lines = self
                .unbroken(&terms)?
                .into_iter()
                .map(|(n, term)| format!("{n} {term}"));
            print(lines.collect::<Vec<_>>().join("\n"))?;
            return Ok(Exit::Done);
        } else if self.recurrence {
            return formula::print_recurrence(&self.unbroken(&terms)?, self.listing.json);
        }
        let row = |(n, term): (u32, Term)| {
            let mut keys = record(json!({ "n": n }));
            keys.extend(term.keys);
            let board = Board::new(self.rows.unwrap_or(n), n);
            keys.extend(record(
                json!({ "board": board, "claim": term.claim, "proved": term.proved }),
            ));
            keys
        };
        self.listing.print(
            self.sequence.columns(),
            terms.into_iter().map(row).collect(),
        )?;
        Ok(Exit::Done)
    }

    /// The board's place in the sequence, if it has one.
    fn n(&self, board: Board) -> Option<u32> {
        let ways = [board, board.transposed()].into_iter();
        let mut fitting = ways.filter(|way| way.rows() == self.rows.unwrap_or(way.cols()));
        fitting.next().map(Board::cols)
    }

    async fn covers(&self, client: &Client) -> Result<TermsByN> {
        let term = |known: BestKnown| {
            let proved = known.is_optimal();
            let claim = known.claim()?;
            let keys = known.record();
            Some((
                self.n(known.problem.board)?,
                Term {
                    keys,
                    claim,
                    proved,
                },
            ))
        };
        let all_known = self.rules.best_known(client).await?;
        Ok(all_known.into_iter().filter_map(term).collect())
    }

    async fn counts(&self, client: &Client) -> Result<TermsByN> {
        let (mut terms, key) = (TermsByN::new(), self.sequence.key());
        for search in client.searches().await? {
            for (board, figure) in self.counts_in(&search) {
                let Some(n) = self.n(board) else {
                    continue;
                };
                let mut keys = record(json!({ key: figure, "search": search.id }));
                keys.extend(
                    search
                        .best
                        .map(|knights| ("knights".into(), knights.into())),
                );
                let term = terms.entry(n).or_insert(Term {
                    keys,
                    claim: "exact count",
                    proved: true,
                });
                if term.keys[key] != figure && term.proved {
                    note(format!(
                        "warning: searches {} and {} disagree about {board}; run `knights audit` on both",
                        term.keys["search"], search.id
                    ));
                    (term.keys[key], term.claim, term.proved) = (Value::Null, "disputed", false);
                }
            }
        }
        Ok(terms)
    }

    /// A search's terms: where it asks this sequence's question of a whole board, and no narrower one.
    fn counts_in(&self, search: &SearchView) -> Vec<(Board, Value)> {
        let tours = |it: &CountAnswer| {
            let (question, board) = (&it.question, it.question.board());
            let whole = question.shape().holes().is_empty() && question.ends().is_empty();
            let asked = whole && question.is_closed() != self.open && it.symmetry.is_none();
            Some((
                board,
                it.count.as_ref().filter(|_| asked)?.to_string().into(),
            ))
        };
        let problem = self.rules.problem(search.board.canonical());
        let covers = search
            .covers()
            .filter(|it| it.problem == problem && it.symmetry.is_none());
        let census = covers
            .and_then(|it| it.census)
            .filter(|_| search.stage == RunState::Done);
        let figure = match self.sequence {
            _ if matches!(search.stage, RunState::Cancelled | RunState::Failed) => None,
            Sequence::Tours => {
                return search
                    .summary
                    .answer
                    .counts()
                    .iter()
                    .filter_map(tours)
                    .collect();
            }
            Sequence::Classes => census.map(|census| census.classes),
            Sequence::Total => census.map(|census| census.total),
            Sequence::Covers => None,
        };
        Vec::from_iter(figure.map(|figure| (search.board, figure.into())))
    }

    /// The proved terms up to the first gap, numbered as the OEIS does.
    fn unbroken(&self, terms: &TermsByN) -> Result<Vec<(u32, String)>> {
        // A board with an odd number of squares has no closed tour, so the OEIS leaves those out.
        let even_only = self.sequence == Sequence::Tours
            && !self.open
            && self.rows.is_none_or(|rows| rows % 2 == 1);
        let step = if even_only { 2 } else { 1 };
        let proved: Vec<_> = terms
            .iter()
            .filter(|&(n, term)| term.proved && n % step == 0)
            .map(|(n, term)| (n / step, cell(&term.keys[self.sequence.key()])))
            .collect();
        let Some(&(first, _)) = proved.first() else {
            let command = match self.sequence {
                Sequence::Covers => "cover 1..10 --method exact",
                Sequence::Classes | Sequence::Total => "cover 1..10 --method exact --all",
                Sequence::Tours => "count 1..6",
            };
            return Err(Exit::No.because(format!(
                "no term is proved yet; start with a command like `knights {command}`"
            )));
        };
        let unbroken = proved
            .iter()
            .zip(first..)
            .take_while(|((n, _), next)| n == next)
            .count();
        let (side, last) = (if even_only { "2n" } else { "n" }, proved[unbroken - 1].0);
        let rows = self.rows.map_or(side.into(), |rows| rows.to_string());
        note(format!(
            "a({first}) to a({last}), where a(n) is for the {rows} x {side} board"
        ));
        if first > 1 {
            note(format!(
                "no term before a({first}) is proved; a b-file starts at its sequence's offset"
            ));
        }
        if unbroken < proved.len() {
            note(format!(
                "{} later terms are left out, since a({}) is not proved",
                proved.len() - unbroken,
                last + 1
            ));
        }
        Ok(proved[..unbroken].into())
    }
}
