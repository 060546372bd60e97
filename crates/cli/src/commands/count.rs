use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use knights_board::Board;
use knights_search::{
    Submission,
    counting::{Enumerate, EnumerateSpec, Frontier},
};
use knights_tour::Question;

use crate::{
    boards::Boards,
    client::Client,
    exit::Exit,
    reading,
    search::{Products, SearchOptions},
};

/// Count the tours exactly
///
/// A tour and its reverse count once, and a closed tour has no first square.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights count 8\n  knights count 4x5 --start a1 --end e4\n  knights count 6 --classes"
)]
pub struct Args {
    /// A side, rows and columns as in 6x8, or a range of sides as in 5..8
    board: Boards,
    /// How to count [default: frontier, or enumerate with --classes or --keep]
    #[arg(long, value_enum)]
    method: Option<CountMethod>,
    /// Count paths over every square, whether or not they could be closed
    #[arg(long)]
    open: bool,
    /// Count the paths that start here, as a1 or ROW,COL
    #[arg(long, value_name = "SQ")]
    start: Option<String>,
    /// Count the paths that end here
    #[arg(long, value_name = "SQ")]
    end: Option<String>,
    /// A grid with # for a missing square and . for a present one
    #[arg(long, value_name = "FILE")]
    holes: Option<PathBuf>,
    /// Count the symmetry classes too, by type
    #[arg(long)]
    classes: bool,
    /// Store a tour of each class, up to about a million, for `knights solutions --tours`
    #[arg(long)]
    keep: bool,
    #[command(flatten)]
    options: SearchOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum CountMethod {
    /// Sweep the board, merging partial tours that can finish in the same ways
    Frontier,
    /// Visit every tour
    Enumerate,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        self.options
            .run(client, &self.board, &Products::default(), |board| {
                self.submission(board)
            })
            .await
    }

    fn submission(&self, board: Board) -> Result<Submission> {
        let (question, classes, keep) =
            (self.question(board)?.canonical(), self.classes, self.keep);
        match (self.method, classes || keep) {
            (Some(CountMethod::Frontier), true) => Err(Exit::Usage
                .because("--classes and --keep visit every tour; use --method enumerate")),
            (Some(CountMethod::Frontier) | None, false) => {
                Ok(Submission::new::<Frontier>(&question, &()))
            }
            _ => Ok(Submission::new::<Enumerate>(
                &EnumerateSpec {
                    question,
                    classes,
                    keep,
                },
                &(),
            )),
        }
    }

    fn question(&self, board: Board) -> Result<Question> {
        let shape = reading::shape(board, self.holes.as_deref())?;
        let square = |name: &Option<String>| {
            name.as_deref()
                .map(|name| board.parse_square(name))
                .transpose()
        };
        match (square(&self.start)?, square(&self.end)?) {
            (None, None) if !self.open => Ok(Question::closed(shape)),
            (start, end) => Question::between(shape, start, end)
                .map_err(|refusal| Exit::Usage.because(refusal.to_string())),
        }
    }
}
