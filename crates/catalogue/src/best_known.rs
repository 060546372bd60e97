use std::cmp::Ordering;

use anyhow::{Result, bail};
use knights_board::{CoverProblem, Problem};
use knights_model::{Bounds, SearchId};
use knights_search::cover::{Published, published};
use serde_json::json;

use crate::{Comparison, Quantity, Record, Subject, plain, record};

/// What is found, proved and published about a problem.
#[derive(Clone, Debug)]
pub struct BestKnown {
    /// The problem.
    pub problem: CoverProblem,
    /// The size of the best stored cover.
    pub knights: Option<u32>,
    /// No cover is smaller. 0 if nothing is proved.
    pub lower_bound: u32,
    /// The search that proved that, unless it needs none.
    pub search: Option<SearchId>,
    /// The databases that this search has come through, if it was merged.
    pub merged_from: Option<String>,
    /// The smallest size in the literature.
    pub published: Option<Published>,
}

impl BestKnown {
    /// The store's figures for a problem, which may lie either way round, beside the published one.
    pub fn new(problem: CoverProblem, bounds: Bounds) -> Self {
        let in_a_sequence = || {
            let term = Subject::covers(Quantity::Covers, problem)?.published(problem.board)?;
            let (knights, source) = (term.value?.parse().ok()?, term.source);
            Some(Published {
                knights,
                source,
                optimal: true,
            })
        };
        Self {
            problem,
            knights: bounds.best.map(|best| best.size),
            lower_bound: bounds.lower_bound,
            search: bounds.search,
            merged_from: bounds.merged_from,
            published: published(problem).or_else(in_a_sequence),
        }
    }

    /// The same on the canonical board.
    pub fn decode(bounds: Bounds) -> Result<Self> {
        let Problem::Covers(problem) = bounds.problem.parse()? else {
            bail!("{} has no best cover", bounds.problem);
        };
        Ok(Self::new(problem, bounds))
    }

    /// Whether a search in this database has proved the best cover optimal.
    pub fn is_optimal(&self) -> bool {
        self.knights == Some(self.lower_bound)
    }

    /// What may be said of the best cover, if there is one.
    pub fn claim(&self) -> Option<&'static str> {
        self.knights.map(|_| match self.is_optimal() {
            true => "proved optimal",
            false => "found",
        })
    }

    /// Our size less the published one. Below 0, ours is a record.
    pub fn gap(&self) -> Option<i64> {
        Some(i64::from(self.knights?) - i64::from(self.published?.knights))
    }

    /// Whether the best cover is smaller than the published one.
    pub fn is_record(&self) -> bool {
        self.gap().is_some_and(|gap| gap < 0)
    }

    /// How the best cover and the bound stand to the literature, if we can tell.
    pub fn comparison(&self) -> Option<Comparison> {
        let size = self.knights?;
        let Some(Published {
            knights, optimal, ..
        }) = self.published
        else {
            // Any cover can be found, and whoever counted the smallest ones knew their size.
            let subject = |quantity| Subject::covers(quantity, self.problem);
            let board = self.problem.board;
            let is_counted = subject(Quantity::Total)?.published(board).is_some();
            let comparison = subject(Quantity::Covers)?.compare(board, &size.to_string());
            return comparison.filter(|it| !it.is_new() || (self.is_optimal() && !is_counted));
        };
        Some(match size.cmp(&knights) {
            Ordering::Less if optimal => Comparison::Differs,
            Ordering::Less => Comparison::Beats,
            Ordering::Equal if self.is_optimal() && !optimal => Comparison::Proves,
            Ordering::Equal => Comparison::Agrees,
            Ordering::Greater if self.lower_bound > knights => Comparison::Differs,
            Ordering::Greater => Comparison::Behind,
        })
    }

    /// Whether it beats or extends what is published.
    pub fn is_new(&self) -> bool {
        self.is_record() || self.comparison().is_some_and(Comparison::is_new)
    }

    /// A sentence for a result that contradicts a published one.
    pub fn warning(&self) -> Option<String> {
        let differs = self.comparison() == Some(Comparison::Differs);
        differs.then(|| format!("this DIFFERS from what is published: {}", self.line()))
    }

    /// Rubin's density: the squares to a knight, to three decimals.
    pub fn density(&self) -> Option<f64> {
        let area = self.problem.area() as f64;
        Some((1e3 * area / f64::from(self.knights?)).round() / 1e3)
    }

    /// The keys of `best --json`.
    pub fn record(&self) -> Record {
        let mut keys = record(json!(self.problem));
        keys.extend(record(json!({
            "knights": self.knights,
            "lower_bound": self.lower_bound,
            "optimal": self.is_optimal(),
            "claim": self.claim(),
            "published": self.published.map(|published| published.knights),
            "published_source": self.published.map(|published| published.source),
            "gap": self.gap(),
            "density": self.density(),
            "comparison": self.comparison().map(Comparison::name),
            "bound_search": self.search,
            "bound_merged_from": self.merged_from,
        })));
        keys
    }

    /// One line that keeps the found, the proved and the published apart.
    pub fn line(&self) -> String {
        self.words(Some("no cover found"))
    }

    /// The same after a search for a bound alone, which leaves a missing cover unsaid.
    pub fn bound_line(&self) -> String {
        self.words((self.lower_bound == 0).then_some("no lower bound is proved yet"))
    }

    fn words(&self, without_cover: Option<&str>) -> String {
        let knights = self.knights.map(|it| self.problem.piece.counted(it));
        let mut parts = Vec::from_iter(match knights {
            Some(knights) if self.is_optimal() => Some(format!("{knights}, proved optimal")),
            Some(knights) => Some(format!("{knights} found")),
            None => without_cover.map(String::from),
        });
        let bound = Some(self.lower_bound).filter(|&bound| bound > 0 && !self.is_optimal());
        let beaten = self.gap().filter(|&gap| gap < 0);
        let beaten = beaten.map_or(String::new(), |gap| format!(", beaten by {}", -gap));
        match self.published {
            // Beside a published proof, a weaker bound must not read as a doubt about it.
            Some(Published {
                knights,
                source,
                optimal: true,
            }) if !self.is_optimal() => {
                parts.push(format!(
                    "published {knights}, which {source} gives as optimal{beaten}"
                ));
                parts.extend(bound.map(|bound| {
                    format!("this database's own proved lower bound is {bound} so far")
                }));
            }
            published => {
                parts.extend(bound.map(|bound| format!("proved lower bound {bound}")));
                parts.extend(published.map(|it| {
                    let status = if it.optimal { ", optimal" } else { "" };
                    format!("published {}{status} ({}){beaten}", it.knights, it.source)
                }));
            }
        }
        if let Some((search, source)) = self.search.zip(self.merged_from.as_deref()) {
            parts.push(format!(
                "the bound is from search {search}, merged from {}",
                plain(source)
            ));
        }
        format!("{}: {}", self.problem, parts.join("; "))
    }
}
