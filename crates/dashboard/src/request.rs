//! What a page takes from its request, and the page that says why there is none.

use axum::{
    extract::{
        FromRequestParts,
        rejection::{PathRejection, QueryRejection},
    },
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use knights_catalogue::plain;
use knights_coordinator::{Coordinator, Error, Transaction};
use maud::html;
use serde::de::DeserializeOwned;

use crate::layout::Page;

pub type Result<T> = std::result::Result<T, Failure>;

/// Why there is no page.
pub struct Failure(StatusCode, String);

impl Failure {
    pub fn not_found(message: impl Into<String>) -> Self {
        Self(StatusCode::NOT_FOUND, message.into())
    }

    pub fn no_such_page() -> Self {
        Self::not_found("There is no such page.")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoSearch(id) => Self::not_found(format!("There is no search {id}.")),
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
        let body = html! { p.empty { (plain(&self.1)) } p { a href="/" { "← The searches" } } };
        (self.0, Page::new(title, "", body).still()).into_response()
    }
}

/// The parts of the path. If they make no sense, there is no such page.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Sync + Send> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Self(
            path.map_err(|_: PathRejection| Failure::no_such_page())?.0,
        ))
    }
}

/// The query. Keys that the page does not know, such as those that mail adds, are ignored.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let refuse = |_: QueryRejection| {
            let message = "This page does not understand what follows the ? in its address. Try it without that.";
            Failure(StatusCode::BAD_REQUEST, message.into())
        };
        Ok(Self(
            axum::extract::Query::try_from_uri(&parts.uri)
                .map_err(refuse)?
                .0,
        ))
    }
}

/// Runs `view` on one snapshot of the database.
pub async fn read<T: Send + 'static>(
    coordinator: Coordinator,
    view: impl FnOnce(Transaction) -> Result<T> + Send + 'static,
) -> Result<T> {
    coordinator.read(|tx| Ok(view(tx))).await?
}
