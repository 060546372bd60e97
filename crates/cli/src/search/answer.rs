use anyhow::Result;
use knights_proto::SearchId;

use super::{Products, Progress};
use crate::{
    commands::{self, Drawn},
    exit,
    files::{self, Content},
    listing::{Listing, Record},
    output::{note, print, print_json},
    site::Site,
};

/// What a search command prints.
#[derive(Default)]
pub struct Answer {
    /// The JSON document, and the row in a range's table.
    pub record: Record,
    /// The keys that the table shows.
    pub columns: &'static [&'static str],
    /// The result as text, for standard output. `None` while there is none.
    pub text: Option<String>,
    /// A cover to print in its place.
    pub cover: Option<Drawn>,
    /// Lines for standard error.
    pub notes: Vec<String>,
    pub certificate: Option<String>,
}

impl Answer {
    /// The answer whose text is the search's headline.
    pub fn headline(progress: &Progress) -> Self {
        let text = Some(progress.summary.headline.clone());
        Self {
            record: progress.record(),
            columns: &["board", "result", "state", "search"],
            text,
            ..Self::default()
        }
    }

    /// The same, once the summary has the figure named `key`. Until then there is no result.
    pub fn headline_with(progress: &Progress, key: &str) -> Self {
        let mut answer = Self::headline(progress);
        if answer.record.get(key).is_none_or(|figure| figure.is_null()) {
            answer.notes.extend(answer.text.take());
        }
        answer
    }

    pub(super) fn queued(progress: &Progress) -> Self {
        Self {
            text: Some(progress.search.id.to_string()),
            ..Self::headline(progress)
        }
    }

    pub(super) async fn gather(
        site: &Site,
        progress: &Progress,
        best_before: Option<u32>,
        products: &Products,
    ) -> Result<Self> {
        let mut answer = commands::answer(site, progress, best_before).await?;
        if let Some(path) = &products.certificate {
            let search = SearchId {
                search: progress.search.id,
            };
            answer.certificate = site
                .call(search, async |control, search| {
                    control.certificate(search).await
                })
                .await?
                .json;
            if answer.certificate.is_none() {
                answer.notes.push(format!(
                    "{} is not written, since there is nothing to certify yet",
                    path.display()
                ));
            }
        }
        Ok(answer)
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
            .map_or(Ok(()), |cover| cover.write(&products.solution));
        match self.text {
            _ if listing.json => print_json(&self.record.into())?,
            _ if listing.csv => listing.print(self.columns, vec![self.record])?,
            Some(text) => print(text)?,
            None => {}
        }
        self.notes.iter().for_each(note);
        if let (Err(_), Err(second)) = (&certified, &drawn) {
            exit::complain(second);
        }
        certified.and(drawn)
    }

    pub(super) fn print_table(answers: Vec<Self>, listing: Listing) -> Result<()> {
        let Some(columns) = answers.first().map(|first| first.columns) else {
            return Ok(());
        };
        listing.print(
            columns,
            answers.into_iter().map(|answer| answer.record).collect(),
        )
    }
}
