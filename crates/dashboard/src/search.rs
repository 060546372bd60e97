//! One search: its progress, its history and its tables.

use axum::extract::{Path, State};
use knights_catalogue::{SearchView, cell, plain};
use knights_coordinator::{Coordinator, Transaction};
use knights_model::{SearchId, Stage};
use knights_search::Description;
use maud::{Markup, html};
use serde_json::Value;

use super::{
    Result, covers,
    layout::{Page, badge, board_name, facts, grouped, moment, rules_query, span, table},
    plot::plot,
    read,
};

pub async fn page(
    State(coordinator): State<Coordinator>,
    Path(id): Path<SearchId>,
) -> Result<Page> {
    read(coordinator, move |tx| {
        let search = tx.search(id, None, true)?;
        let summary = &search.summary;
        let query = search.covers().map(|answer| rules_query(answer.problem.rule, answer.problem.torus));
        let figures: Vec<_> = summary.figures().into_iter().map(|(key, value)| (key.replace('_', " "), value)).collect();
        let settings = [
            ("started", moment(search.created_at)),
            ("work, in units", grouped(search.work)),
            ("shards waiting", grouped(search.outstanding.saturating_sub(search.running))),
            ("priority", search.priority.to_string()),
            ("kernel version", search.kernel.to_string()),
        ];
        let body = html! {
            .cards {
                section.card {
                    (status(&search))
                    (facts(settings.into_iter().chain(figures.iter().map(|(key, value)| (key.as_str(), figure(value))))))
                    p { a href={ "/boards/" (search.board) "?" (query.unwrap_or_else(|| "tours=true".into())) } {
                        "Solutions of " (board_name(search.board)) " →"
                    } }
                }
                @if !search.improvements.is_empty() && search.covers().is_some() {
                    section.card { h3 { "Best size over time" } (history(tx, &search)?) }
                }
            }
            @for detail in summary.tables.iter().filter(|detail| !detail.rows.is_empty()) {
                @let headings: Vec<_> = detail.columns.iter().map(|column| format!("#{}", column.replace('_', " "))).collect();
                h2.key { (detail.name.replace('_', " ")) }
                (table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), html! {
                    @for row in &detail.rows { tr { @for value in row { td.number { (figure(value)) } } } }
                }))
            }
        };
        Ok(Page::new(name(&search), "/", body))
    })
    .await
}

/// A value from a summary. A bound may have thousands of digits, which `--json` gives in full.
fn figure(value: &Value) -> String {
    let text = match value {
        Value::Object(parts) => {
            let parts = parts
                .iter()
                .map(|(name, part)| format!("{} {}", plain(name), cell(part)));
            return parts.collect::<Vec<_>>().join(", ");
        }
        _ => cell(value),
    };
    match text.len() {
        _ if !text.bytes().all(|byte| byte.is_ascii_digit()) => text,
        digits @ 31.. => format!("{}… ({digits} digits)", &text[..12]),
        _ => grouped(text),
    }
}

/// The command, the method and the options.
pub fn method(search: &SearchView) -> String {
    let Description {
        method, options, ..
    } = search.description.clone();
    let words = [search.command.to_string(), method]
        .into_iter()
        .chain(options);
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    plain(&words.join(" ")).into()
}

pub fn name(search: &SearchView) -> String {
    format!(
        "#{} · {} · {}",
        search.id,
        board_name(search.board),
        method(search)
    )
}

/// The result so far, how fast it goes and how long is left.
pub fn status(search: &SearchView) -> Markup {
    let summary = &search.summary;
    let is_open = search.stage == Stage::Open;
    let fraction = summary.fraction.filter(|_| search.stage != Stage::Done);
    let left = match (search.time_left(), summary.fraction) {
        _ if !is_open => String::new(),
        (Some(left), _) => format!("about {}", span(left.as_secs_f64())),
        (None, Some(_)) => "not yet known".into(),
        (None, None) => "no set end".into(),
    };
    html! {
        p.headline { (badge(search.stage.name())) " " (plain(&summary.headline)) }
        @if let Some(done) = fraction {
            p.meter { progress value=(done) {} span { (format!("{:.1}%", 100.0 * done)) } }
        }
        @for trouble in search.hindrance().iter().chain(&search.failure) { p.trouble { (plain(trouble)) } }
        (facts([
            ("shards done", grouped(search.shards_done)),
            ("worker time", span(search.cpu_seconds)),
            ("running", if is_open { grouped(search.running) } else { String::new() }),
            ("rate", if is_open { rate(search) } else { String::new() }),
            ("time left", left),
        ]))
    }
}

/// A thread's average over the search's life, times the slices now running.
fn rate(search: &SearchView) -> String {
    let rate = search.work as f64 / search.cpu_seconds * search.running as f64;
    let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, prefix) = prefixes
        .into_iter()
        .find(|&(scale, _)| rate >= scale)
        .unwrap_or((1.0, ""));
    match search.running {
        0 => "waiting for a worker".into(),
        _ if !rate.is_finite() => "not yet known".into(),
        _ => format!("{:.1}{prefix} units/s", rate / scale),
    }
}

/// The plot of a search for covers.
pub fn history(tx: Transaction, search: &SearchView) -> Result<Markup> {
    let Some(answer) = search.covers() else {
        return Ok(html! {});
    };
    let (known, _) = covers::known(tx, answer.problem)?;
    Ok(plot(&search.improvements, search.cpu_seconds, &known))
}
