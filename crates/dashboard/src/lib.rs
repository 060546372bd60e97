//! The dashboard: pages that are rendered here, each from one snapshot of the database.
//!
//! `maud` escapes every value. The one script refetches the page and patches in what changed.

mod board;
mod counts;
mod covers;
mod layout;
mod plot;
mod search;
mod searches;
mod solution;
mod workers;

use axum::{
    Router,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use knights_catalogue::plain;
use knights_coordinator::{Coordinator, Error, Transaction};
use maud::html;

use self::layout::Page;

/// Every page. The coordinator's server decides who may see them.
pub fn routes() -> Router<Coordinator> {
    let asset = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", get(searches::page))
        .route("/searches", get(searches::page))
        .route("/searches/{id}", get(search::page))
        .route("/workers", get(workers::page))
        .route("/covers", get(covers::page))
        .route("/counts", get(counts::page))
        .route("/boards", get(board::index))
        .route("/boards/{board}", get(board::page))
        .route("/boards/{board}/{id}", get(solution::page))
        .route("/boards/{board}/{id}/{format}", get(solution::file))
        .route("/style.css", asset("text/css", include_str!("style.css")))
        .route(
            "/live.js",
            asset("text/javascript", include_str!("live.js")),
        )
        .route(
            "/icon.svg",
            asset("image/svg+xml", include_str!("icon.svg")),
        )
        .fallback(async || Failure::not_found("There is no such page."))
}

type Result<T> = std::result::Result<T, Failure>;

/// Why there is no page.
struct Failure(StatusCode, String);

impl Failure {
    fn not_found(message: impl Into<String>) -> Self {
        Self(StatusCode::NOT_FOUND, message.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoSearch(_) => Self::not_found(error.to_string()),
            _ => anyhow::Error::from(error).into(),
        }
    }
}

impl From<knights_board::ParseError> for Failure {
    fn from(error: knights_board::ParseError) -> Self {
        Error::from(error).into()
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let title = self.0.canonical_reason().unwrap_or("Failure");
        (
            self.0,
            Page::new(title, "", html! { p.empty { (plain(&self.1)) } }).still(),
        )
            .into_response()
    }
}

/// Runs `view` on one snapshot of the database.
async fn read<T: Send + 'static>(
    coordinator: Coordinator,
    view: impl FnOnce(Transaction) -> Result<T> + Send + 'static,
) -> Result<T> {
    coordinator.read(|tx| Ok(view(tx))).await?
}
