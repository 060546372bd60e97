mod bfile;
mod formula;
mod rows;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use knights_board::{Board, Rule};
use knights_catalogue::{Quantity, Subject};
use serde_json::json;
use strum::{EnumMessage, VariantArray};

use self::{bfile::Unbroken, rows::Row};
use super::best::Rules;
use crate::{
    client::Client,
    exit::Exit,
    listing::{PaperListing, record},
};

/// Print a sequence over the square boards, for a paper or the OEIS
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights table covers --rule total\n  knights table classes --bfile > b006076.txt\n  knights table tours --rows 3 --csv\n  knights table total --piece camel --new --latex"
)]
pub struct Args {
    #[arg(value_parser = quantities())]
    sequence: Quantity,
    #[command(flatten)]
    rules: Rules,
    /// Take the boards R x n instead of n x n
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u32).range(1..=i64::from(Board::MAX_SIDE)))]
    rows: Option<u32>,
    /// Open tours instead of closed ones
    #[arg(long)]
    open: bool,
    /// Only the terms that beat or extend what is published
    #[arg(long, conflicts_with_all = ["bfile", "recurrence", "formula"])]
    new: bool,
    /// Print an OEIS b-file: only proved terms, up to the first gap
    #[arg(long, conflicts_with_all = ["json", "csv", "latex"], help_heading = "Output")]
    bfile: bool,
    /// Print the linear recurrence that the terms of `tours --rows R` determine
    #[arg(long, requires = "rows", conflicts_with_all = ["bfile", "csv", "latex"], help_heading = "Output")]
    recurrence: bool,
    /// Prove and print the period of `covers --rows R`
    #[arg(long, requires = "rows", conflicts_with_all = ["bfile", "csv", "latex"], help_heading = "Output")]
    formula: bool,
    #[command(flatten)]
    output: PaperListing,
}

/// Reads a quantity's name, and gives `--help` each one's description.
fn quantities() -> impl TypedValueParser<Value = Quantity> {
    let value = |it: &Quantity| PossibleValue::new(<&str>::from(it)).help(it.get_documentation());
    PossibleValuesParser::new(Quantity::VARIANTS.iter().map(value))
        .try_map(|name| name.parse::<Quantity>())
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        let (subject, json) = (self.subject()?, self.output.listing.json);
        if let Some(rows) = self.rows.filter(|_| self.formula) {
            let board = Board::new(rows.min(formula::LONG), formula::LONG);
            return formula::print_period(self.rules.problem(board), json);
        }
        let rows = match subject.quantity {
            Quantity::Covers => self.sizes(client, subject).await?,
            _ => self.counts(client, subject).await?,
        };
        if self.recurrence {
            return formula::print_recurrence(&Unbroken::of(&self, subject, &rows)?.terms, json);
        } else if self.bfile {
            Unbroken::of(&self, subject, &rows)?.print_bfile(&self, subject)?;
            return Ok(Exit::Done);
        }
        let none = match rows.is_empty() {
            true => format!(
                "no term is stored; `knights {}` finds the first",
                self.first_search()
            ),
            false => "no stored term beats or extends what is published".into(),
        };
        let record = |row: Row| {
            let mut keys = record(json!({ "n": row.board.cols() }));
            keys.extend(row.keys);
            keys.extend(record(
                json!({ "board": row.board, "proved": row.proved.is_some() }),
            ));
            keys
        };
        let wanted = rows.into_values().filter(|row| row.is_new || !self.new);
        let merged = ["merged_from", "bound_merged_from"];
        (self.output).print_or(
            &columns(subject.quantity),
            &merged,
            wanted.map(record).collect(),
            &none,
        )?;
        Ok(Exit::Done)
    }

    /// What the terms are, unless the options contradict each other.
    fn subject(&self) -> Result<Subject> {
        let quantity = self.sequence;
        let of_covers = quantity.is_of_covers();
        let misplaced = [
            (
                self.formula && quantity != Quantity::Covers,
                "--formula is for `table covers`; `table tours` has --recurrence",
            ),
            (
                !of_covers && (self.rules.torus || self.rules.rule != Rule::Plain),
                "--rule and --torus are for covers; leave them out",
            ),
            (
                of_covers && self.open,
                "--open is for `table tours`; leave it out",
            ),
            (
                of_covers && self.recurrence,
                "--recurrence is for `table tours`; leave it out",
            ),
            (
                matches!(quantity, Quantity::Reversed | Quantity::Shifted) && self.open,
                "only closed tours are reversed or shifted; leave out --open",
            ),
        ];
        if let Some((_, message)) = misplaced.into_iter().find(|(is_wrong, _)| *is_wrong) {
            return Err(Exit::Usage.because(message));
        }
        match of_covers {
            true => Subject::covers(quantity, self.rules.problem(Board::new(1, 1)))
                .context("the board is not bare"),
            false => Ok(Subject::tours(quantity, self.rules.piece.get(), !self.open)),
        }
    }
}

fn columns(quantity: Quantity) -> Vec<&'static str> {
    let term = rows::key(quantity);
    let own: &[_] = match quantity {
        Quantity::Covers => &[term, "claim", "lower_bound", "published", "gap", "density"],
        Quantity::Classes | Quantity::Total => &["knights", term, "claim", "published"],
        _ => &[term, "claim", "published"],
    };
    [&["n", "board"], own, &["comparison"]].concat()
}
