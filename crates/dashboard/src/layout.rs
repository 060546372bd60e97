//! The frame round every page, and the parts that pages share.

use axum::response::{Html, IntoResponse, Response};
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

/// A table. A heading that starts with `#` is for numbers. On a phone each row wraps, and its
/// numbers are labelled.
pub fn table<R: IntoIterator<Item = Markup>>(
    headings: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Markup {
    html! {
        .scroll { table {
            thead { tr {
                @for heading in headings {
                    th.number[heading.starts_with('#')] scope="col" { (heading.trim_start_matches('#')) }
                }
            } }
            tbody {
                @for row in rows {
                    tr {
                        @for (cell, heading) in row.into_iter().zip(headings) {
                            td.number[heading.starts_with('#')] data-label=[heading.strip_prefix('#')] { (cell) }
                        }
                    }
                }
            }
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
pub fn choices(choices: impl IntoIterator<Item = (String, String, bool)>) -> Markup {
    html! {
        nav.choices {
            @for (name, link, chosen) in choices {
                a href=(link) aria-current=[chosen.then_some("true")] { (name) }
            }
        }
    }
}
