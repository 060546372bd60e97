mod cost;
mod method;

use std::path::{Path, PathBuf};

use anyhow::Result;
use knights_board::{Board, Imposed, Shape};
use knights_model::RunState;
use knights_search::{Submission, counting::Completions};
use knights_tour::Question;

use self::{
    cost::CountCost,
    method::{CountMethod, CountRequest, CountSpec},
};
use crate::{
    boards::{Boards, PieceArg},
    client::Client,
    exit::Exit,
    logs::note,
    reading,
    search::{Products, SearchJob, SearchOptions},
};

/// Count the tours exactly
///
/// A tour and its reverse count once, and a closed tour has no first square.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  knights count 8\n  knights count 6x5..100\n  knights count 4x5 --start a1 --end e4\n  knights count 6 --classes\n  knights count 6 --from puzzle.txt"
)]
pub struct Args {
    /// A side, rows and columns as in 6x8, or a range as in 5..8 or 6x5..100
    board: Boards,
    #[command(flatten)]
    piece: PieceArg,
    /// How to count [default: the quickest]
    #[arg(long, value_enum)]
    method: Option<CountMethod>,
    /// Count paths over every square, whether or not they could be closed
    #[arg(long)]
    open: bool,
    /// Count closed tours, which is the default
    #[arg(long, conflicts_with_all = ["open", "start", "end"])]
    closed: bool,
    /// Count the completions of a partly numbered board, with . or 0 for an unknown visit
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "start", "end", "symmetry", "classes", "keep", "dry_run"])]
    from: Option<PathBuf>,
    /// Count the paths that start here, as a1 or ROW,COL
    #[arg(long, value_name = "SQ")]
    start: Option<String>,
    /// Count the paths that end here
    #[arg(long, value_name = "SQ")]
    end: Option<String>,
    /// A grid with # for a missing square and . for a present one
    #[arg(long, value_name = "FILE")]
    holes: Option<PathBuf>,
    /// Count only the tours with this symmetry: half-turn, quarter-turn, mirror or diagonal
    #[arg(long, value_name = "S", conflicts_with_all = ["classes", "keep"])]
    symmetry: Option<Imposed>,
    /// Count the symmetry classes too, by type
    #[arg(long)]
    classes: bool,
    /// Store a tour of each class, up to about a million, for `knights solutions --tours`
    #[arg(long)]
    keep: bool,
    #[command(flatten)]
    options: SearchOptions,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        if let Some(path) = &self.from {
            return self.count_completions(client, path).await;
        }
        let boards = self.board.all();
        let requests: Vec<_> = boards
            .iter()
            .map(|&it| self.request(it))
            .collect::<Result<_>>()?;
        let mut searches = match self.options.fresh {
            true => Vec::new(),
            false => client.searches().await?,
        };
        searches.retain(|search| !search.summary.answer.counts().is_empty());
        let memory = self.options.running.resources.worker().memory;
        let specs = method::choose(&requests, self.method, &searches, memory)?;

        let mut groups: Vec<(CountSpec, &CountRequest, Vec<Board>)> = Vec::new();
        for ((spec, request), &board) in specs.into_iter().zip(&requests).zip(boards) {
            match groups.iter_mut().rfind(|group| group.0 == spec) {
                Some(group) => group.2.push(board),
                None => groups.push((spec, request, vec![board])),
            }
        }
        let mut costs = Vec::new();
        for (spec, request, boards) in &groups {
            let name = match &boards[..] {
                [first, .., last] => format!("{first} to {last}"),
                _ => boards[0].to_string(),
            };
            let mut finished = searches
                .iter()
                .filter(|search| search.stage == RunState::Done);
            if self.options.running.dry_run || !finished.any(|search| request.is_asked_by(search)) {
                match CountCost::of(spec) {
                    Ok(cost) => costs.push((cost, name)),
                    Err(refusal) if self.options.running.dry_run => return Err(refusal),
                    // The search is refused when its turn comes, and the others still run.
                    Err(_) => {}
                }
            }
        }
        costs
            .iter()
            .filter_map(|(cost, name)| cost.note(name))
            .for_each(note);
        if self.options.running.dry_run {
            let records = costs.iter().map(|(cost, name)| cost.record(name));
            self.options
                .listing
                .print(CountCost::COLUMNS, records.collect())?;
            return Ok(Exit::Done);
        }
        let job = |(spec, _, boards): (CountSpec, _, _)| SearchJob {
            submission: spec.submission(),
            boards,
        };
        let jobs = groups.into_iter().map(job).collect();
        self.options
            .run_jobs(client, &self.board, &Products::default(), jobs)
            .await
    }

    async fn count_completions(&self, client: &Client, path: &Path) -> Result<Exit> {
        let Boards::One(board) = self.board else {
            return Err(Exit::Usage.because("--from is for one board, and not for a range"));
        };
        let clues = reading::clues(&self.shape(board)?, !self.open, path)?;
        clues
            .admit()
            .map_err(|it| Exit::Usage.because(it.to_string()))?;
        if let Some(fault) = clues.fault() {
            note(format!("there is no completion: {}", clues.describe(fault)));
        }
        let spec = clues.canonical();
        let submission = |_| Ok(Submission::new::<Completions>(&spec, &()));
        self.options
            .run(client, &self.board, &Products::default(), submission)
            .await
    }

    fn shape(&self, board: Board) -> Result<Shape> {
        Ok(reading::shape(board, self.holes.as_deref())?.with_piece(self.piece.get()))
    }

    fn request(&self, board: Board) -> Result<CountRequest> {
        let asked = self.question(board)?;
        let question = asked.canonical();
        // In a range, a board that lacks the symmetry is refused in its turn.
        if let (Some(symmetry), Boards::One(_)) = (self.symmetry, &self.board) {
            require_symmetry(&asked, symmetry)?;
        }
        let symmetry = self.symmetry.map(Imposed::generator);
        Ok(CountRequest {
            symmetry: symmetry.map(|it| {
                if question == asked {
                    it
                } else {
                    it.transposed()
                }
            }),
            question,
            classes: self.classes,
            keep: self.keep,
        })
    }

    fn question(&self, board: Board) -> Result<Question> {
        let shape = self.shape(board)?;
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

/// Refuses a question that `imposed` does not map to itself, and names the part that it moves.
fn require_symmetry(question: &Question, imposed: Imposed) -> Result<()> {
    let (symmetry, shape, board) = (imposed.generator(), question.shape(), question.board());
    let image = |square| symmetry.apply(board, square);
    Err(Exit::Usage.because(match *question.ends() {
        _ if question.symmetries().contains(&symmetry) => return Ok(()),
        _ if symmetry.board(board) != board => {
            format!("{board} is not square: its symmetries are half-turn and mirror")
        }
        _ if shape.image(symmetry) != *shape => {
            format!("the holes do not have {imposed} symmetry: drop --symmetry")
        }
        [end] if image(image(end)) == end => {
            let (end, other) = (board.name(end), board.name(image(end)));
            format!("with {imposed} symmetry, a tour that has one end on {end} has the other on {other}: give --start {end} --end {other}")
        }
        _ => format!("{imposed} symmetry does not map the given ends to themselves: drop them or --symmetry"),
    }))
}
