use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use knights_board::{Board, Cover, CoverProblem, Imposed};
use knights_notation::{Document, Format};
use knights_search::{
    Refusal, Submission,
    cover::{Auto, CoverSpec, Exact, ExactSpec, Local, Rubin},
    windows::{Windows, WindowsGoal, WindowsSpec},
};

use super::best::Rules;
use crate::{
    best_cover::BestCover,
    boards::{Boards, CoverSquares},
    client::Client,
    exit::Exit,
    files,
    logs::note,
    output::Destination,
    reading::file_name,
    search::{Products, SearchOptions},
};

/// Search for the fewest knights, or other pieces, that cover a board
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights cover 20\n  knights cover 40 --target 230 --time 5m -o cover.svg\n  knights cover 10..26 --method rubin\n  knights cover 17 --method exact --all --certificate proof.json\n  knights cover 12 --piece camel --holes holes.txt\n  knights cover 100 --method windows"
)]
pub struct Args {
    /// A side, rows and columns as in 6x8, or a range as in 10..26, 6..26:2 or 4x5..40
    board: Boards,
    /// How to search
    #[arg(long, value_enum, default_value = "auto")]
    method: CoverMethod,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    squares: CoverSquares,
    /// Stop at this many knights or fewer, or with --method windows at a lower bound of this many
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
    /// With --method exact or windows, write the proof to this file, for `knights check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    options: SearchOptions,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum CoverMethod {
    /// Whatever reaches good covers fastest
    Auto,
    /// Rubin's recursion, with cutoffs that tune themselves
    Rubin,
    /// Weighted local search with restarts
    Local,
    /// Branch and bound, which proves its cover optimal
    Exact,
    /// Only a lower bound, from windows that are proved once and serve every board
    Windows,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        self.destination.check("a cover", Format::holds_covers)?;
        if self.method == CoverMethod::Windows {
            self.refuse_options_for_covers()?;
            self.refuse_impossible_bound(client).await?;
        } else if self.method != CoverMethod::Exact && (self.all || self.certificate.is_some()) {
            return Err(
                Exit::Usage.because("--all and --certificate need a proof; add --method exact")
            );
        }
        let products = Products {
            solution: self.destination.clone(),
            certificate: self.certificate.clone(),
        };
        self.options
            .run(client, &self.board, &products, |board| {
                self.submission(board)
            })
            .await
    }

    fn refuse_options_for_covers(&self) -> Result<()> {
        if self.squares.holes.is_some() || self.squares.fixed.is_some() {
            return Err(Exit::Usage.because(
                "--method windows bounds boards with no holes and no fixed pieces: use --method auto or exact",
            ));
        }
        let options = [
            ("--all", self.all),
            ("--symmetry", self.symmetry.is_some()),
            ("--from", self.from.is_some()),
            ("-o", self.destination.output.is_some()),
            ("--format", self.destination.format.is_some()),
        ];
        match options.iter().find(|(_, is_given)| *is_given) {
            Some((option, _)) => Err(Exit::Usage.because(format!(
                "--method windows proves a bound and looks for no cover: leave out {option}"
            ))),
            None => Ok(()),
        }
    }

    /// No lower bound passes the size of a cover, so a search for one that does would never stop.
    async fn refuse_impossible_bound(&self, client: &Client) -> Result<()> {
        let Some(target) = self.target else {
            return Ok(());
        };
        for &board in self.board.all() {
            let problem = self.squares.apply(self.rules.problem(board))?;
            let known = BestCover::fetch(client, problem).await?.known();
            let sizes = [
                ("stored", known.knights),
                ("published", known.published.map(|it| it.knights)),
            ];
            for (origin, size) in sizes {
                if let Some(size) = size.filter(|&size| size < target) {
                    return Err(Exit::No.because(format!(
                        "a lower bound of {target} is impossible, since {problem} has a {origin} cover of {size}"
                    )));
                }
            }
        }
        Ok(())
    }

    fn submission(&self, board: Board) -> Result<Submission> {
        let problem = self.squares.apply(self.rules.problem(board))?.canonical();
        let symmetry = self
            .symmetry
            .map(|symmetry| symmetry.generator().oriented(board));
        let question = CoverSpec {
            problem,
            symmetry,
            from: self.start(board)?,
            seed: self.options.seed,
        };
        Ok(match self.method {
            CoverMethod::Auto => Submission::new::<Auto>(&question, &self.target),
            CoverMethod::Rubin => Submission::new::<Rubin>(&question, &self.target),
            CoverMethod::Exact => {
                Submission::new::<Exact>(&ExactSpec::new(question, self.all), &self.target)
            }
            CoverMethod::Local => Submission::new::<Local>(&question, &self.target),
            CoverMethod::Windows => {
                question.instance().map_err(|refusal| match refusal {
                    Refusal::Usage(why) => Exit::Usage.because(why),
                    Refusal::Impossible(why) => Exit::No.because(why),
                })?;
                let goal = WindowsGoal::Board {
                    board,
                    torus: problem.torus,
                    target: self.target,
                    // Only the knight's usual windows are known to take seconds.
                    thorough: self.options.running.time.is_some() || !problem.piece.is_knight(),
                };
                let CoverProblem { rule, piece, .. } = problem;
                Submission::new::<Windows>(&WindowsSpec { rule, piece }, &goal)
            }
        })
    }

    /// The knights of `--from`, on the canonical board.
    fn start(&self, board: Board) -> Result<Option<Cover>> {
        let Some(path) = &self.from else {
            return Ok(None);
        };
        let (bytes, name) = (files::read(path)?, file_name(path));
        let read = |board| {
            let mut contents = knights_notation::read_knights(&bytes, board)?;
            let unread = contents.unread.take();
            contents.only().map(|document| (document, unread))
        };
        let (document, unread) = read(board)
            .or_else(|error| read(board.transposed()).map_err(|_| error))
            .with_context(|| name.clone())?;
        if let Some(unread) = unread {
            note(format!("{name}: {unread}"));
        }
        match document {
            Document::Cover { cover, .. } => Ok(Some(cover.oriented(board.canonical()))),
            _ => Err(Exit::Usage.because(format!("{name} holds a tour; --from takes a cover"))),
        }
    }
}
