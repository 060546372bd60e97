use anyhow::Result;
use knights_board::{Board, Cover, CoverProblem, Rule};
use knights_catalogue::{Entry, Solved, proto_board};
use knights_notation::{Format, cover_rows};

use crate::{
    exit::Exit,
    listing::{Listing, Record, cell},
    output::Destination,
    search::{Answer, Products},
    site::Site,
};

const COLUMNS: &[&str] = &[
    "board",
    "rule",
    "torus",
    "knights",
    "lower_bound",
    "claim",
    "published",
    "gap",
    "density",
];

/// Print a board's best stored cover, or the table of all boards
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  knights best\n  knights best 20 -o cover.svg")]
pub struct Args {
    /// A side, or rows and columns as in 6x8
    board: Option<Board>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    destination: Destination,
}

/// What counts as a cover.
#[derive(clap::Args, Clone, Copy)]
pub struct Rules {
    /// plain; independent, where no knight attacks another; or total, where occupied squares must
    /// be attacked too
    #[arg(long, value_name = "R", default_value = "plain")]
    pub rule: Rule,
    /// Let moves wrap round the edges
    #[arg(long)]
    pub torus: bool,
}

impl Rules {
    pub const fn problem(self, board: Board) -> CoverProblem {
        CoverProblem {
            board,
            rule: self.rule,
            torus: self.torus,
        }
    }

    /// Where each board with a stored cover stands under these rules.
    pub async fn standings(self, site: &Site) -> Result<Vec<knights_catalogue::Standing>> {
        let standings = site
            .list(async |control, empty| control.standings(empty).await)
            .await?;
        let mut standings = standings
            .iter()
            .map(knights_catalogue::Standing::decode)
            .collect::<Result<Vec<_>>>()?;
        standings.retain(|standing| standing.problem == self.problem(standing.problem.board));
        Ok(standings)
    }
}

impl Args {
    pub async fn run(self, site: &Site) -> Result<Exit> {
        let Some(board) = self.board else {
            return self.table(site).await;
        };
        self.destination.check("a cover", Format::holds_covers)?;
        let problem = self.rules.problem(board);
        let standing = Standing::fetch(site, problem).await?;
        if standing.cover.is_none() {
            return Err(Exit::No.because(format!(
                "no cover of {problem} is stored; `knights cover` searches for one"
            )));
        }
        let provenance = standing.provenance.clone();
        let mut answer = standing.answer();
        let facts = provenance.iter().filter(|(_, value)| !value.is_null());
        let facts: Vec<_> = facts
            .map(|(key, value)| format!("{} {}", key.replace('_', " "), cell(value)))
            .collect();
        answer.notes.push(format!(
            "density {} squares to a knight; {}",
            answer.record["density"],
            facts.join(", ")
        ));
        answer.record.extend(provenance);
        answer.print(
            &Products {
                solution: self.destination,
                certificate: None,
            },
            self.listing,
        )?;
        Ok(Exit::Done)
    }

    async fn table(self, site: &Site) -> Result<Exit> {
        if self.destination.output.is_some() || self.destination.format.is_some() {
            return Err(Exit::Usage.because("-o and --format write one cover; give its board"));
        }
        let standings = self.rules.standings(site).await?;
        self.listing.print(
            COLUMNS,
            standings.iter().map(|standing| standing.record()).collect(),
        )?;
        Ok(Exit::Done)
    }
}

/// A problem's best stored cover and proved bound, the way round that it was asked for.
pub struct Standing {
    problem: CoverProblem,
    pub cover: Option<Cover>,
    lower_bound: u32,
    provenance: Record,
}

impl Standing {
    pub async fn fetch(site: &Site, problem: CoverProblem) -> Result<Self> {
        let CoverProblem { board, rule, torus } = problem;
        let request = knights_proto::Problem {
            board: Some(proto_board(board)),
            rule: rule.to_string(),
            torus,
        };
        let standing = site
            .call(request, async |control, request| {
                control.best(request).await
            })
            .await?;
        let best = standing
            .best
            .map(|best| Entry::decode(best, board, rule))
            .transpose()?;
        Ok(Self {
            problem,
            provenance: best.as_ref().map(Entry::provenance).unwrap_or_default(),
            cover: match best.map(|best| best.solved) {
                Some(Solved::Cover(_, cover)) => Some(cover),
                _ => None,
            },
            lower_bound: standing.lower_bound,
        })
    }

    pub fn knights(&self) -> Option<u32> {
        self.cover.as_ref().map(Cover::size)
    }

    pub fn figures(&self) -> knights_catalogue::Standing {
        knights_catalogue::Standing::new(self.problem, self.knights(), self.lower_bound)
    }

    pub fn answer(self) -> Answer {
        let (problem, figures) = (self.problem, self.figures());
        let mut record = figures.record();
        record.insert("grid".into(), self.cover.as_ref().map(cover_rows).into());
        Answer {
            record,
            columns: COLUMNS,
            cover: self.cover.map(|cover| Drawn { problem, cover }),
            notes: vec![figures.line()],
            ..Answer::default()
        }
    }
}

/// A cover, ready to write.
pub struct Drawn {
    problem: CoverProblem,
    cover: Cover,
}

impl Drawn {
    pub fn write(&self, destination: &Destination) -> Result<()> {
        destination.write_cover(self.problem, &self.cover)
    }
}
