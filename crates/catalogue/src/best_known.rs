use anyhow::{Result, bail};
use knights_board::{CoverProblem, Problem, plural};
use knights_model::Bounds;
use knights_search::cover::{Published, published};
use serde_json::json;

use crate::{Record, record};

/// What is found, proved and published about a problem.
#[derive(Clone, Copy, Debug)]
pub struct BestKnown {
    /// The problem.
    pub problem: CoverProblem,
    /// The size of the best stored cover.
    pub knights: Option<u32>,
    /// No cover is smaller. 0 if nothing is proved.
    pub lower_bound: u32,
    /// The smallest size in the literature.
    pub published: Option<Published>,
}

impl BestKnown {
    /// These figures, beside the published one.
    pub fn new(problem: CoverProblem, knights: Option<u32>, lower_bound: u32) -> Self {
        Self {
            problem,
            knights,
            lower_bound,
            published: published(problem),
        }
    }

    /// The figures that the store has.
    pub fn decode(bounds: &Bounds) -> Result<Self> {
        let Problem::Covers(problem) = bounds.problem.parse()? else {
            bail!("{} has no best cover", bounds.problem);
        };
        Ok(Self::new(
            problem,
            bounds.best.map(|best| best.size),
            bounds.lower_bound,
        ))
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

    /// Rubin's density: the squares to a knight, to three decimals.
    pub fn density(&self) -> Option<f64> {
        let area = self.problem.board.area() as f64;
        Some((1e3 * area / f64::from(self.knights?)).round() / 1e3)
    }

    /// The keys of `best --json`.
    pub fn record(&self) -> Record {
        record(json!({
            "board": self.problem.board,
            "rule": self.problem.rule,
            "torus": self.problem.torus,
            "knights": self.knights,
            "lower_bound": self.lower_bound,
            "optimal": self.is_optimal(),
            "claim": self.claim(),
            "published": self.published.map(|published| published.knights),
            "published_source": self.published.map(|published| published.source),
            "gap": self.gap(),
            "density": self.density(),
        }))
    }

    /// One line that keeps the found, the proved and the published apart.
    pub fn line(&self) -> String {
        let mut parts = vec![
            match self.knights.map(|knights| plural(knights, "knight")) {
                Some(knights) if self.is_optimal() => format!("{knights}, proved optimal"),
                Some(knights) => format!("{knights} found"),
                None => "no cover found".into(),
            },
        ];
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
        format!("{}: {}", self.problem, parts.join("; "))
    }
}
