//! The dashboard: pages that are rendered here, each from one snapshot of the database.
//!
//! `maud` escapes every value. The one script refetches the page and patches in what changed.

mod board;
mod counts;
mod covers;
mod figures;
mod gallery;
mod gallery_query;
mod hints;
mod layout;
mod plot;
mod request;
mod search;
mod search_list;
mod searches;
mod solution;
mod workers;

use std::path::Path;

use axum::{Extension, Router, http::header, routing::get};
use knights_coordinator::Coordinator;

use self::{hints::CommandHints, request::Failure};

/// Every page of the coordinator of `database`. Its server decides who may see them.
pub fn routes(database: &Path) -> Router<Coordinator> {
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
        .fallback(async || Failure::no_such_page())
        .layer(Extension(CommandHints::new(database)))
}
