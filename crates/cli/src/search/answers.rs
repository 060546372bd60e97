//! Each sort of answer, as a command prints it.

use std::{path::Path, time::Duration};

use anyhow::Result;
use knights_board::CoverProblem;
use knights_catalogue::SearchView;
use knights_cover::windows::{WindowCertificate, WindowSet};
use knights_model::RunState;
use knights_proto::SearchId;
use knights_search::{
    Answer, CountAnswer, CoverAnswer, WindowsAnswer, counting::CompletionsAnswer,
};
use knights_tour::build::Schedule;
use serde_json::json;

use super::{Printout, Products};
use crate::{
    best_cover::BestCover,
    client::{Client, Rpc},
    listing::{Record, record},
};

/// What to print of a search that has stopped. `best_before` is the size that it set out to beat.
pub async fn gather(
    client: &Client,
    search: &SearchView,
    best_before: Option<u32>,
    products: &Products,
) -> Result<Printout> {
    let mut printout = Printout::headline(search);
    match &search.summary.answer {
        Answer::Cover(answer) => printout = cover(client, search, answer, best_before).await?,
        Answer::Count(answer) => {
            printout = count(answer, printout.record);
            printout.notes.push(search.line());
        }
        Answer::Counts(answers) => counts(search, answers, &mut printout),
        Answer::Completions(answer) => completions(search, answer, &mut printout),
        &Answer::Trials { schedule, success } => trials(search, schedule, success, &mut printout),
        Answer::Windows(answer) => windows(client, answer, &mut printout).await?,
        // Until there is a figure, there is no result.
        Answer::Bound(None) | Answer::Estimate(None) => printout.notes.extend(printout.text.take()),
        Answer::Bound(Some(_)) | Answer::Estimate(Some(_)) => {}
    }
    if let Some(path) = &products.certificate {
        let reply = client.call(SearchId { search: search.id }, Rpc::certificate);
        printout.certificate = reply.await?.json;
        if printout.certificate.is_none() {
            let path = path.display();
            let reason = match search.stage {
                RunState::Failed => format!("search {} has failed", search.id),
                _ => "there is nothing to certify yet".into(),
            };
            printout
                .notes
                .push(format!("{path} is not written, since {reason}"));
        } else if let Answer::Windows(WindowsAnswer {
            problem: Some(problem),
            set: Some(set),
            ..
        }) = &search.summary.answer
        {
            certify_board(client, *problem, set, path, &mut printout).await?;
        }
    }
    Ok(printout)
}

/// The best stored cover, or under a symmetry the search's own.
async fn cover(
    client: &Client,
    search: &SearchView,
    answer: &CoverAnswer,
    best_before: Option<u32>,
) -> Result<Printout> {
    let (board, symmetric) = (search.board, answer.symmetry.is_some());
    let mut best = BestCover::fetch(client, answer.problem.oriented(board)).await?;
    let known = best.known();
    let improved = known
        .knights
        .is_some_and(|best| best_before.is_none_or(|before| best < before));
    // The first note is about the board, whatever symmetry this search imposes.
    let mut notes = vec![known.line()];
    if answer.has_start {
        notes.push("--from is only a start: its knights need not be in this cover, and no claim depends on them".into());
    }
    let headline = &search.summary.headline;
    if symmetric {
        best.cover = answer.cover.clone().map(|cover| cover.oriented(board));
        notes.push(format!("this search, under its symmetry: {headline}"));
    } else if answer.all || search.summary.fraction.is_some_and(|done| done < 1.0) {
        notes.push(format!("this search: {headline}"));
    }
    notes.extend(match (improved, best_before) {
        (true, Some(before)) => Some(format!("this run improved on the stored cover of {before}")),
        (true, None) => Some("this run stored the board's first cover".into()),
        (false, before) => {
            before.map(|before| format!("this run did not improve on the stored cover of {before}"))
        }
    });
    let mut printout = Printout::cover(best);
    let mut record = search.record();
    record.append(&mut printout.record);
    record.insert("improved".into(), improved.into());
    record.insert("symmetric".into(), symmetric.into());
    printout.columns = cover_columns(answer);
    Ok(Printout {
        record,
        notes,
        ..printout
    })
}

/// What a table shows of a search for covers. Few narrower questions have a published size.
fn cover_columns(&CoverAnswer { problem, all, .. }: &CoverAnswer) -> Vec<&'static str> {
    let is_narrower = !problem.is_bare() || !problem.piece.is_knight();
    let groups: [(bool, &[_]); 7] = [
        (true, &["board", "rule", "torus"]),
        (is_narrower, &["piece", "holes", "fixed"]),
        (true, &["knights"]),
        (!all, &["lower_bound"]),
        (true, &["claim"]),
        (all, &["classes", "total"]),
        (!all && !is_narrower, &["published", "gap", "density"]),
    ];
    let shown = groups.into_iter().filter(|(is_shown, _)| *is_shown);
    shown.flat_map(|(_, columns)| columns).copied().collect()
}

/// The density, or else what is now known of the board that was asked about.
async fn windows(client: &Client, answer: &WindowsAnswer, printout: &mut Printout) -> Result<()> {
    let Some(problem) = answer.problem else {
        printout.columns = vec!["board", "rule", "lower_bound", "state", "search"];
        if answer.set.is_none() {
            printout.notes.extend(printout.text.take());
        }
        return Ok(());
    };
    let known = BestCover::fetch(client, problem).await?.known();
    printout.record.extend(known.record());
    printout.record.insert(
        "infinite_lower_bound".into(),
        answer.density.to_string().into(),
    );
    printout.columns = BestCover::COLUMNS.into();
    let headline = printout.text.replace(known.bound_line());
    printout
        .notes
        .extend(headline.map(|line| format!("this search: {line}")));
    Ok(())
}

/// Puts a board's certificate in place of the search's own, which is about the infinite board.
async fn certify_board(
    client: &Client,
    problem: CoverProblem,
    set: &WindowSet,
    path: &Path,
    printout: &mut Printout,
) -> Result<()> {
    let (proved, path) = (set.bound(problem), path.display());
    if proved == 0 {
        printout.certificate = None;
        printout.notes.push(format!(
            "{path} is not written, since these windows prove nothing of this board"
        ));
        return Ok(());
    }
    let certificate = WindowCertificate::new(set.clone(), Some(problem));
    printout.certificate = Some(serde_json::to_string(&certificate)?);
    let best = BestCover::fetch(client, problem).await?.known().lower_bound;
    if proved < best {
        printout.notes.push(format!(
            "{path} proves a lower bound of only {proved}; the bound of {best} does not come from these windows"
        ));
    }
    Ok(())
}

/// The count, with nothing on standard output until it is exact.
fn count(answer: &CountAnswer, record: Record) -> Printout {
    let text = answer.count.as_ref().map(|count| {
        let directed = answer
            .directed()
            .filter(|it| it != count && !answer.question.is_closed());
        let figures = [
            ("directed", directed),
            ("reversed", answer.reversed()),
            ("shifted", answer.shifted.clone()),
            ("classes", answer.classes()),
        ];
        let mut lines = vec![count.to_string()];
        lines.extend(
            figures
                .into_iter()
                .filter_map(|(name, it)| Some(format!("{name}: {}", it?))),
        );
        let types = answer.types.iter().flatten();
        lines.extend(types.map(|(kind, classes)| format!("  {}: {classes}", kind.name())));
        lines.join("\n")
    });
    let figures: &[_] = match (answer.classify, record.contains_key("shifted")) {
        (true, _) => &["classes"],
        (_, true) => &["reversed", "shifted"],
        _ => &[],
    };
    let columns = [&["board", "count"], figures, &["state", "search"]].concat();
    Printout {
        record,
        columns,
        text,
        ..Printout::default()
    }
}

/// Each board's count, as if it had a search of its own.
fn counts(search: &SearchView, answers: &[CountAnswer], printout: &mut Printout) {
    printout.record.shift_remove("counts");
    for answer in answers {
        let (mut keys, board) = (printout.record.clone(), answer.question.board());
        keys.extend(record(
            json!({ "board": board, "result": answer.headline() }),
        ));
        keys.extend(answer.figures());
        if answer.count.is_some() {
            keys.extend(record(json!({ "state": "done", "fraction_done": 1.0 })));
        }
        printout.parts.insert(board, count(answer, keys));
    }
    printout.notes.push(search.line());
}

/// The count of completions once it is exact, and one of them as soon as there is one.
fn completions(search: &SearchView, answer: &CompletionsAnswer, printout: &mut Printout) {
    let unique = if answer.found == 1 { "yes" } else { "no" };
    printout.text = answer
        .count()
        .map(|count| format!("{count}\nunique: {unique}"));
    printout.notes.push(search.line());
    let names = answer.example_on(search.board);
    printout.notes.extend(
        names
            .as_ref()
            .map(|names| format!("a completion: {}", names.join(" "))),
    );
    printout.record.insert("completion".into(), json!(names));
    printout.columns = vec!["board", "count", "unique", "state", "search"];
}

/// The counts, with the CPU time for each tour.
fn trials(search: &SearchView, schedule: Option<Schedule>, tours: u64, printout: &mut Printout) {
    let per_tour = (tours > 0).then(|| (search.cpu_seconds / tours as f64 * 1e7).round() / 1e7);
    let keys = json!({ "schedule": schedule, "cpu_seconds_per_tour": per_tour });
    printout.record.extend(record(keys));
    if let Some((text, seconds)) = printout.text.as_mut().zip(per_tour) {
        let time = Duration::from_secs_f64(seconds);
        *text += &format!("; {time:.1?} of CPU for each tour");
    }
    printout.columns = vec![
        "board",
        "trials",
        "success",
        "failure",
        "diverged",
        "success_rate",
        "failure_rate",
        "diverged_rate",
        "cpu_seconds_per_tour",
    ];
}
