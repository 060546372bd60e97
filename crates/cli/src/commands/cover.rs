use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use knights_board::{Board, Cover, CoverProblem, Imposed, Symmetry};
use knights_notation::{Document, Format, Hints};
use knights_search::{
    Submission,
    cover::{Auto, Exact, ExactQuestion, Local, Question, Rubin},
};

use super::best::{Rules, Standing};
use crate::{
    boards::Boards,
    exit::Exit,
    files,
    output::Destination,
    search::{Answer, Products, Progress, SearchOptions},
    site::Site,
};

/// Search for the fewest knights that cover a board
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights cover 20\n  knights cover 40 --target 230 --time 5m -o cover.svg\n  knights cover 10..26 --method rubin\n  knights cover 17 --method exact --all --certificate proof.json"
)]
pub struct Args {
    /// A side, rows and columns as in 6x8, or a range of sides as in 10..26 or 6..26:2
    board: Boards,
    /// How to search
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    #[command(flatten)]
    rules: Rules,
    /// Stop at this many knights or fewer
    #[arg(long, value_name = "K")]
    target: Option<u32>,
    /// Search only covers with this symmetry: half-turn, quarter-turn, mirror or diagonal
    #[arg(long, value_name = "S")]
    symmetry: Option<Imposed>,
    /// Start from the knights in this file. They are only a start: any may be moved or dropped
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// With --method exact, find every optimal cover. About a million classes are stored; more are only counted
    #[arg(long)]
    all: bool,
    /// With --method exact, write the proof to this file, for `knights check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    options: SearchOptions,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Method {
    /// Whatever reaches good covers fastest
    Auto,
    /// Rubin's recursion, with cutoffs that tune themselves
    Rubin,
    /// Weighted local search with restarts
    Local,
    /// Branch and bound, which proves its cover optimal
    Exact,
}

impl Args {
    pub async fn run(self, site: &Site) -> Result<Exit> {
        self.destination.check("a cover", Format::holds_covers)?;
        if self.method != Method::Exact && (self.all || self.certificate.is_some()) {
            return Err(
                Exit::Usage.because("--all and --certificate need a proof; add --method exact")
            );
        }
        let products = Products {
            solution: self.destination.clone(),
            certificate: self.certificate.clone(),
        };
        self.options
            .run(site, &self.board, &products, |board| self.submission(board))
            .await
    }

    fn submission(&self, board: Board) -> Result<Submission> {
        let problem = self.rules.problem(board).canonical();
        let symmetry = self.symmetry.map(|symmetry| match symmetry.generator() {
            Symmetry::FlipLeftRight if problem.board != board => Symmetry::FlipTopBottom,
            generator => generator,
        });
        let question = Question {
            problem,
            symmetry,
            from: self.start(board)?,
            seed: self.options.seed,
        };
        Ok(match self.method {
            Method::Auto => Submission::new::<Auto>(&question, &self.target),
            Method::Rubin => Submission::new::<Rubin>(&question, &self.target),
            Method::Exact => {
                Submission::new::<Exact>(&ExactQuestion::new(question, self.all), &self.target)
            }
            Method::Local => Submission::new::<Local>(&question, &self.target),
        })
    }

    /// The knights of `--from`, on the canonical board.
    fn start(&self, board: Board) -> Result<Option<Cover>> {
        let Some(path) = &self.from else {
            return Ok(None);
        };
        let bytes = files::read(path)?;
        let read = |board| {
            knights_notation::read(
                &bytes,
                &Hints {
                    board: Some(board),
                    ..Hints::default()
                },
            )
        };
        match read(board)
            .or_else(|error| read(board.transposed()).map_err(|_| error))
            .with_context(|| path.display().to_string())?
        {
            Document::Cover { cover, .. } => Ok(Some(cover.oriented(board.canonical()))),
            _ => Err(Exit::Usage.because(format!(
                "{} holds a tour; --from takes a cover",
                path.display()
            ))),
        }
    }
}

/// The best stored cover, or under a symmetry the search's own.
pub async fn answer(site: &Site, progress: &Progress, best_before: Option<u32>) -> Result<Answer> {
    let question = progress
        .cover_question()
        .context("the search's question is unreadable")?;
    let mut standing = Standing::fetch(
        site,
        CoverProblem {
            board: progress.board,
            ..question.problem
        },
    )
    .await?;
    let best = standing.knights();
    let improved = best.is_some_and(|best| best_before.is_none_or(|before| best < before));
    // The first note is about the board, whatever symmetry this search imposes.
    let mut notes = vec![standing.figures().line()];
    notes.extend(question.from.as_ref().map(|_| {
        "--from is only a start: its knights need not be in this cover, and no claim depends on them".into()
    }));
    if question.symmetry.is_some() {
        standing.cover = progress
            .summary
            .cover
            .clone()
            .map(|cover| cover.oriented(progress.board));
    }
    let mut answer = Answer {
        notes,
        ..standing.answer()
    };
    let mut record = progress.record();
    record.append(&mut answer.record);
    record.insert("improved".into(), improved.into());
    record.insert("symmetric".into(), question.symmetry.is_some().into());
    if question.symmetry.is_some() {
        let headline = &progress.summary.headline;
        answer
            .notes
            .push(format!("this search, under its symmetry: {headline}"));
    } else if record.contains_key("classes")
        || progress.summary.fraction.is_some_and(|done| done < 1.0)
    {
        answer
            .notes
            .push(format!("this search: {}", progress.summary.headline));
    }
    answer.notes.extend(match (improved, best_before) {
        (true, Some(before)) => Some(format!("this run improved on the stored cover of {before}")),
        (true, None) => Some("this run stored the board's first cover".into()),
        (false, before) => {
            before.map(|before| format!("this run did not improve on the stored cover of {before}"))
        }
    });
    if record.contains_key("classes") {
        answer.columns = &[
            "board", "rule", "torus", "knights", "claim", "classes", "total",
        ];
    }
    Ok(Answer { record, ..answer })
}
