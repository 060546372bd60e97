//! One stored solution: its picture, its provenance and its files.

use axum::{
    extract::{Path, Query, State},
    http::header,
    response::IntoResponse,
};
use knights_board::{Board, Problem, Rule, traits};
use knights_catalogue::{DecodedSolution, Solved, plain};
use knights_coordinator::{Coordinator, Transaction};
use knights_model::{Solution, SolutionId};
use knights_notation::Format;
use maud::{Markup, html};
use serde::Deserialize;

use super::{
    Failure, Result,
    layout::{Page, board_name, facts, grouped, moment, problem_name, rules_query},
    read,
};

/// Larger boards are drawn only when asked for, since a gallery of them would stall a browser.
const LARGEST_THUMBNAIL: usize = 200 * 200;
const LARGEST_PICTURE: usize = 500 * 500;

#[derive(Deserialize)]
pub struct Under {
    #[serde(default)]
    rule: Rule,
}

/// The solution of `board` with this number, if it satisfies `rule`.
pub fn entry(tx: Transaction, board: Board, id: SolutionId, rule: Rule) -> Result<DecodedSolution> {
    let missing = || Failure::not_found(format!("{board} has no {rule} solution {id}."));
    let of_board = |found: &Solution| {
        found
            .class
            .family
            .parse()
            .is_ok_and(|family: Problem| family.board() == board.canonical())
    };
    let solution = tx.solution(id)?.filter(of_board).ok_or_else(missing)?;
    Some(DecodedSolution::decode(solution, board, rule)?)
        .filter(|entry| entry.has(rule.traits()))
        .ok_or_else(missing)
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Path((board, id)): Path<(Board, SolutionId)>,
    Query(Under { rule }): Query<Under>,
) -> Result<Page> {
    let entry = read(coordinator, move |tx| entry(tx, board, id, rule)).await?;
    let query = match &entry.solved {
        Solved::Cover(problem, _) => rules_query(rule, problem.torus),
        Solved::Tour(..) => "tours=true".into(),
    };
    let back = html! { p { a href={ "/boards/" (board) "?" (query) } { "← All of " (board_name(board)) } } };
    Ok(Page::new(title(&entry), "/boards", exhibit(&entry, back)).still())
}

pub async fn file(
    State(coordinator): State<Coordinator>,
    Path((board, id, format)): Path<(Board, SolutionId, String)>,
    Query(Under { rule }): Query<Under>,
) -> Result<impl IntoResponse> {
    let format: Format = format
        .parse()
        .map_err(|error| Failure::not_found(format!("{error}")))?;
    let entry = read(coordinator, move |tx| entry(tx, board, id, rule)).await?;
    let disposition = format!("inline; filename=\"{}\"", entry.file_name(format));
    let write = move || {
        let mut bytes = Vec::new();
        entry.write(&mut bytes, format).map(|()| bytes)
    };
    let bytes = tokio::task::spawn_blocking(write)
        .await
        .map_err(anyhow::Error::from)?;
    let bytes = bytes.map_err(|error| Failure::not_found(error.to_string()))?;
    let kind = match format {
        Format::Svg => "image/svg+xml",
        Format::Png => "image/png",
        Format::Json => "application/json",
        Format::Csv => "text/csv",
        Format::Midi => "audio/midi",
        Format::Wav => "audio/wav",
        _ => "text/plain; charset=utf-8",
    };
    Ok((
        [
            (header::CONTENT_TYPE, kind.into()),
            (header::CONTENT_DISPOSITION, disposition),
        ],
        bytes,
    ))
}

fn title(entry: &DecodedSolution) -> String {
    match &entry.solved {
        Solved::Cover(problem, _) => format!(
            "A cover of {} by {} knights",
            problem_name(*problem),
            entry.size
        ),
        Solved::Tour(_, tour) if entry.has(traits::CLOSED) => {
            format!("A closed tour of {}", board_name(tour.board))
        }
        Solved::Tour(_, tour) => format!("An open tour of {}", board_name(tour.board)),
    }
}

/// The link to its page, or to one of its files.
fn link(entry: &DecodedSolution, format: Option<Format>) -> String {
    let mut link = format!("/boards/{}/{}", entry.board(), entry.id);
    link.extend(format.map(|format| format!("/{format}")));
    match entry.solved {
        Solved::Cover(problem, _) if problem.rule != Rule::Plain => {
            format!("{link}?rule={}", problem.rule)
        }
        _ => link,
    }
}

fn picture(entry: &DecodedSolution, largest: usize) -> Markup {
    html! {
        @if entry.board().area() <= largest {
            img src=(link(entry, Some(Format::Svg))) alt=(title(entry));
        } @else {
            span.empty { "A large picture: open it" }
        }
    }
}

fn symmetries(entry: &DecodedSolution) -> String {
    let names: Vec<_> = entry.symmetries().map(|symmetry| symmetry.name()).collect();
    names.join(", ")
}

pub fn thumbnail(entry: &DecodedSolution) -> Markup {
    html! {
        a href=(link(entry, None)) {
            (picture(entry, LARGEST_THUMBNAIL))
            span {
                @match entry.clusters {
                    Some(clusters) => { b { (entry.size) " knights" } ", " (clusters) @if clusters == 1 { " cluster" } @else { " clusters" } },
                    None => b { @if entry.has(traits::CLOSED) { "closed" } @else { "open" } },
                }
            }
            span.quiet { (symmetries(entry)) }
        }
    }
}

/// The picture, beside `heading`, the properties, the provenance and the downloads.
pub fn exhibit(entry: &DecodedSolution, heading: Markup) -> Markup {
    let origin = &entry.origin;
    let rules = Rule::ALL
        .into_iter()
        .filter(|&rule| entry.clusters.is_some() && entry.has(rule.traits()));
    html! {
        section.card.exhibit {
            a.picture href=(link(entry, Some(Format::Svg))) { (picture(entry, LARGEST_PICTURE)) }
            div {
                (heading)
                h3 { "Properties" }
                (facts([
                    ("rules satisfied", rules.map(Rule::name).collect::<Vec<_>>().join(", ")),
                    ("symmetry", Some(symmetries(entry)).filter(|names| !names.is_empty()).unwrap_or("none".into())),
                    ("class size", grouped(entry.class_size)),
                    ("clusters", entry.clusters.map(grouped).unwrap_or_default()),
                ]))
                h3 { "Provenance" }
                (facts([
                    ("method", plain(&origin.method).into()),
                    ("seed", plain(origin.seed.as_deref().unwrap_or_default()).into()),
                    ("worker or file", plain(&origin.worker).into()),
                    ("version", plain(&origin.version).into()),
                    ("time", moment(origin.found_at)),
                ]))
                h3 { "Download" }
                p.choices {
                    @for format in Format::ALL.into_iter().filter(|&format| entry.fits(format)) {
                        a download href=(link(entry, Some(format))) { (format) }
                    }
                }
            }
        }
    }
}
