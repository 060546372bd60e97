//! A search in the foreground.

use std::time::Duration;

use anyhow::Result;
use knights_catalogue::{Comparison, SearchView, Term};
use knights_model::RunState;
use knights_proto::{SubmitRequest, WatchRequest, steer_request::Action};
use knights_search::{Status, cover::Target};
use tokio::time::Instant;

use super::{LocalWorkers, Printout, Products, ProgressLine, Running, answers, dry_run};
use crate::{client::Client, exit::Exit, interrupt::Interrupt, logs::note};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// How long a search may have no worker before that is worth saying.
const UNSERVED: Duration = Duration::from_secs(6);
const RENEW_EVERY: Duration = Duration::from_secs(1);

/// Runs a search or queues it, and gathers what to print.
pub async fn run(
    client: &Client,
    request: SubmitRequest,
    running: &Running,
    products: &Products,
    interrupt: &Interrupt,
) -> Result<(Printout, Exit)> {
    if running.dry_run {
        return dry_run::run(request, running, interrupt).await;
    }
    let (before, search) = attend(client, request, running, interrupt).await?;
    let Some(search) = search else {
        return Ok((Printout::queued(&before), Exit::Done));
    };
    let mut answer = answers::gather(client, &search, before.best, products).await?;
    answer.notes.extend(remarks(&search));
    let exit = conclude(
        &search,
        before.endless && answer.is_complete(),
        &mut answer.notes,
    );
    Ok((answer, interrupt.exit().unwrap_or(exit)))
}

/// Submits a search and, unless it is detached, stays with it until there is reason to stop.
/// Returns the search as it was then, and as it is now if the command stayed.
pub async fn attend(
    client: &Client,
    mut request: SubmitRequest,
    running: &Running,
    interrupt: &Interrupt,
) -> Result<(SearchView, Option<SearchView>)> {
    let began = Instant::now();
    request.priority = running.priority;
    request.watcher = (!running.detach).then(rand::random);
    request.millis = running.time.map(|time| time.as_millis() as u64);
    let (search, reply) = client.submit(request.clone()).await?;
    let start = if reply.created { "new" } else { "continuing" };
    note(format!("{start} {}", search.title()));
    if reply.replaced_goal {
        note("this command's goal replaces the goal that the search was running towards");
    }
    let Some(watcher) = request.watcher else {
        return Ok((search, None));
    };
    let (id, before) = (search.id, search.clone());
    (request.goal, request.resume) = (search.goal.clone(), Some(id));
    let endless = search.endless;
    let watch = Watcher {
        client: client.retrying(),
        request,
    };

    let mut workers = None;
    let mut failure = Ok(());
    if !watch.is_over(&search) {
        let workers = workers.insert(LocalWorkers::start(client, running.resources, id));
        let time = running
            .time
            .or(endless.then_some(DEFAULT_TIME))
            .unwrap_or(Duration::MAX);
        failure = tokio::select! {
            followed = watch.follow(search) => followed,
            error = workers.failure() => Err(error),
            () = tokio::time::sleep(time.saturating_sub(began.elapsed())) => Ok(()),
            () = interrupt.raised.cancelled() => Ok(()),
        };
    }
    let wind_up = async {
        let dismissed = match workers {
            Some(workers) => workers.dismiss().await,
            None => Ok(()),
        };
        let left = client.steer(id, Action::Leave(watcher)).await;
        failure.and(dismissed).and(left)?;
        let look = WatchRequest {
            search: id,
            goal: Some(watch.request.goal.clone()),
            detail: true,
            ..WatchRequest::default()
        };
        client.watch(look).await
    };
    let search = wind_up.await.map_err(|error| match interrupt.exit() {
        Some(exit) => exit.because(format!("{error:#}")),
        None => error,
    })?;
    Ok((before, Some(search)))
}

/// How its counts stand to the published ones, and to other searches'. Of many counts, only those
/// that differ are worth a line.
fn remarks(search: &SearchView) -> Vec<String> {
    let mut terms = search.terms();
    if search.counts().len() > 1 {
        terms.retain(|term| term.comparison() == Some(Comparison::Differs));
    }
    let disputes = search.disputes.iter().map(|dispute| dispute.text.clone());
    terms
        .iter()
        .filter_map(Term::remark)
        .chain(disputes)
        .collect()
}

/// A command that waits on a search.
struct Watcher {
    client: Client,
    request: SubmitRequest,
}

impl Watcher {
    async fn follow(&self, mut search: SearchView) -> Result<()> {
        let mut progress_line = ProgressLine::start();
        let mut renewed = Instant::now();
        let (mut served, mut shards_done) = (Instant::now(), search.shards_done);
        while !self.is_over(&search) {
            if std::mem::replace(&mut shards_done, search.shards_done) != shards_done
                || search.running > 0
            {
                served = Instant::now();
            }
            let unserved = (served.elapsed() > UNSERVED)
                .then(|| "no worker is on this search; start one, or give --threads".into());
            progress_line.show(&search.line());
            progress_line.note_once(search.hindrance().or(unserved));
            search = if search.stage == RunState::Open {
                let due = (self.request.watcher).filter(|_| renewed.elapsed() > RENEW_EVERY);
                let watcher = due.inspect(|_| renewed = Instant::now());
                let goal = Some(self.request.goal.clone());
                let look = WatchRequest {
                    search: search.id,
                    seen: Some(search.shards_done),
                    goal,
                    watcher,
                    detail: false,
                };
                self.client.watch(look).await?
            } else {
                self.client.submit(self.request.clone()).await?.0
            };
            // A search with many workers has news all the time.
            if !self.is_over(&search) {
                tokio::time::sleep(Duration::from_millis(search.running.min(200))).await;
            }
        }
        Ok(())
    }

    fn is_over(&self, search: &SearchView) -> bool {
        // A search that stopped under another command's goal goes on to this one's.
        let has_stopped = matches!(search.stage, RunState::Paused | RunState::Done);
        let wanted = search.stage == RunState::Open
            || (has_stopped && search.stored_status != Status::Searching);
        !wanted || search.status != Status::Searching
    }
}

/// The exit status, with a note on how to go on.
fn conclude(search: &SearchView, content: bool, notes: &mut Vec<String>) -> Exit {
    let id = search.id;
    let unfinished = if content { Exit::Done } else { Exit::OutOfTime };
    let impossible = || (Exit::No, impossibility(search));
    let (exit, note) = match (search.stage, search.status) {
        (RunState::Failed, _) => {
            let failure = search.failure.as_deref().unwrap_or_default();
            (
                Exit::Failed,
                format!("error: search {id} failed: {failure}; `knights resume {id}` tries again"),
            )
        }
        (RunState::Cancelled, _) => (
            Exit::Failed,
            format!("search {id} was cancelled; the same command starts a new one"),
        ),
        (_, Status::GoalImpossible) => impossible(),
        (_, Status::Done) if search.covers().is_some_and(|it| it.misses_target) => impossible(),
        (_, Status::Done) => return Exit::Done,
        (RunState::Open, Status::Searching) => (
            unfinished,
            format!("search {id} goes on; `knights searches {id}` shows it"),
        ),
        (_, Status::Searching) => (
            unfinished,
            format!(
                "search {id} is paused; to go on, run the same command again, with --time for how long"
            ),
        ),
        (_, Status::GoalReached) => (
            Exit::Done,
            format!("search {id} has reached its goal; a stricter one continues it"),
        ),
    };
    notes.push(note);
    exit
}

/// What is out of reach, when a search has proved that its goal is.
fn impossibility(search: &SearchView) -> String {
    let Some(answer) = search.covers() else {
        return "the target is proved impossible, since a known pattern covers the infinite board with a lower density".into();
    };
    let scope = answer.symmetry.map_or("", |_| " with this symmetry");
    match serde_json::from_str::<Target>(&search.goal).ok().flatten() {
        Some(target) => format!(
            "the target is proved impossible: there is no cover{scope} of at most {}",
            answer.problem.piece.counted(target)
        ),
        None => format!("it is proved that there is no cover{scope}"),
    }
}
