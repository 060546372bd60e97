use std::collections::BTreeMap;

use anyhow::Result;
use knights_board::{Board, Cover, CoverProblem};
use knights_catalogue::SearchView;
use knights_notation::cover_rows;

use super::Products;
use crate::{
    best_cover::BestCover,
    exit,
    files::{self, Content},
    listing::{Listing, Record},
    logs::note,
    output::{print_json, print_prose},
};

/// What a search command prints.
#[derive(Clone, Default)]
pub struct Printout {
    /// The JSON document, and the row in a range's table.
    pub record: Record,
    /// The keys that the table shows.
    pub columns: Vec<&'static str>,
    /// The result as text, for standard output. `None` while there is none.
    pub text: Option<String>,
    /// A cover to print in its place.
    pub cover: Option<(CoverProblem, Cover)>,
    /// Lines for standard error.
    pub notes: Vec<String>,
    pub certificate: Option<String>,
    /// If the search is of several boards, each canonical board's own printout.
    pub parts: BTreeMap<Board, Self>,
}

impl Printout {
    /// The printout whose text is the search's headline.
    pub fn headline(search: &SearchView) -> Self {
        let text = Some(search.summary.headline.clone());
        Self {
            record: search.record(),
            columns: vec!["board", "result", "state", "search"],
            text,
            ..Self::default()
        }
    }

    /// A problem's best cover, with its figures.
    pub fn cover(best: BestCover) -> Self {
        let known = best.known();
        let mut record = known.record();
        let grid = best.cover.as_ref().map(|it| cover_rows(best.problem, it));
        record.insert("grid".into(), grid.into());
        Self {
            record,
            columns: BestCover::COLUMNS.into(),
            cover: best.cover.map(|cover| (best.problem, cover)),
            notes: vec![known.line()],
            ..Self::default()
        }
    }

    pub(super) fn queued(search: &SearchView) -> Self {
        Self {
            text: Some(search.id.to_string()),
            ..Self::headline(search)
        }
    }

    /// The part for `board`, if the search is of several boards.
    pub(super) fn part(&self, board: Board) -> Option<Self> {
        self.parts
            .contains_key(&board.canonical())
            .then(|| self.row(board))
    }

    /// What a table shows for one of the search's boards.
    pub(super) fn row(&self, board: Board) -> Self {
        let mut row = self.parts.get(&board.canonical()).unwrap_or(self).clone();
        row.record.insert("board".into(), board.to_string().into());
        row
    }

    pub(super) const fn is_complete(&self) -> bool {
        self.text.is_some() || self.cover.is_some()
    }

    pub fn print(self, products: &Products, listing: Listing) -> Result<()> {
        // A file that is refused costs none of the other outputs.
        let certificate = products.certificate.as_ref().zip(self.certificate);
        let certified = certificate.map_or(Ok(()), |(path, certificate)| {
            files::write(path, Content::Other, |out| {
                Ok(writeln!(out, "{certificate}")?)
            })
        });
        let as_text = !listing.json && !listing.csv;
        let drawn = self
            .cover
            .filter(|_| as_text || products.solution.file().is_some())
            .filter(|(problem, _)| !products.solution.withholds(problem.board.cols() as usize))
            .map_or(Ok(()), |(problem, cover)| {
                products.solution.write_cover(problem, &cover)
            });
        match self.text {
            _ if !self.parts.is_empty() => {
                Self::print_table(self.parts.into_values().collect(), listing)?
            }
            _ if listing.json => print_json(&self.record.into())?,
            _ if listing.csv => listing.print(&self.columns, vec![self.record])?,
            Some(text) => print_prose(&text)?,
            None => {}
        }
        self.notes.iter().for_each(note);
        if let (Err(_), Err(second)) = (&certified, &drawn) {
            exit::complain(second);
        }
        certified.and(drawn)
    }

    pub(super) fn print_table(printouts: Vec<Self>, listing: Listing) -> Result<()> {
        let Some(columns) = printouts.first().map(|first| first.columns.clone()) else {
            return Ok(());
        };
        listing.print(
            &columns,
            printouts.into_iter().map(|one| one.record).collect(),
        )
    }
}
