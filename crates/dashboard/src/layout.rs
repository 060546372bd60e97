//! The frame round every page, and the parts that pages share.

use std::{fmt::Display, time::Duration};

use axum::response::{Html, IntoResponse, Response};
use knights_board::{Board, CoverProblem, Rule};
use knights_catalogue::timestamp;
use maud::{DOCTYPE, Markup, html};

const SECTIONS: [(&str, &str); 5] = [
    ("/", "Searches"),
    ("/covers", "Covers"),
    ("/counts", "Counts"),
    ("/boards", "Boards"),
    ("/workers", "Workers"),
];

pub struct Page {
    title: String,
    /// The path of the section that it belongs to.
    section: &'static str,
    body: Markup,
    live: bool,
}

impl Page {
    pub fn new(title: impl Into<String>, section: &'static str, body: Markup) -> Self {
        Self {
            title: title.into(),
            section,
            body,
            live: true,
        }
    }

    /// The same page, which does not refresh itself.
    pub fn still(self) -> Self {
        Self {
            live: false,
            ..self
        }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · knights" }
                    link rel="icon" href="/icon.svg";
                    link rel="stylesheet" href="/style.css";
                    @if self.live { script defer src="/live.js" {} }
                }
                body {
                    header {
                        a.brand href="/" { img src="/icon.svg" alt="" width="22" height="22"; "knights" }
                        nav {
                            @for (path, name) in SECTIONS {
                                a href=(path) aria-current=[(path == self.section).then_some("page")] { (name) }
                            }
                        }
                    }
                    p #stale role="status" hidden {}
                    main { h1 { (self.title) } (self.body) }
                }
            }
        };
        Html(page.into_string()).into_response()
    }
}

/// A table that scrolls sideways by itself. A heading that starts with `#` is for numbers.
pub fn table(headings: &[&str], rows: Markup) -> Markup {
    html! {
        .scroll { table {
            thead { tr {
                @for heading in headings {
                    th.number[heading.starts_with('#')] scope="col" { (heading.trim_start_matches('#')) }
                }
            } }
            tbody { (rows) }
        } }
    }
}

/// Names and values. Those with no value are left out.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> Markup {
    html! {
        dl.facts {
            @for (name, value) in facts {
                @if !value.is_empty() { div { dt { (name) } dd { (value) } } }
            }
        }
    }
}

/// A word with a colour, which the style sheet chooses by its first word.
pub fn badge(label: &str) -> Markup {
    html! { span class={ "badge " (label.split(' ').next().unwrap_or_default()) } { (label) } }
}

/// Links of which one may be the present choice.
pub fn choices<'a>(choices: impl IntoIterator<Item = (&'a str, String, bool)>) -> Markup {
    html! {
        nav.choices {
            @for (name, link, chosen) in choices {
                a href=(link) aria-current=[chosen.then_some("true")] { (name) }
            }
        }
    }
}

pub fn empty(message: &str, command: &str) -> Markup {
    html! { p.empty { (message) " " code { (command) } } }
}

pub fn board_name(board: Board) -> String {
    format!("{}×{}", board.rows(), board.cols())
}

/// The query that chooses a rule and a surface.
pub fn rules_query(rule: Rule, torus: bool) -> String {
    format!("rule={rule}&torus={torus}")
}

pub fn problem_name(problem: CoverProblem) -> String {
    problem.to_string().replacen('x', "×", 1)
}

/// A whole number, with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A length of time, to the precision that people care for.
pub fn span(seconds: f64) -> String {
    match Duration::try_from_secs_f64(seconds) {
        _ if seconds < 0.9995 => format!("{:.0} ms", 1e3 * seconds),
        _ if seconds < 60.0 => format!("{seconds:.1} s"),
        Ok(span) => indicatif::HumanDuration(span).to_string(),
        Err(_) => "ages".into(),
    }
}

pub fn moment(millis: i64) -> String {
    timestamp(millis).replace('T', " ").replace('Z', " UTC")
}
