//! The read-only HTTP side: who gets in, and what browsers may do with the replies.

use std::sync::Arc;

use axum::{
    Router,
    body::to_bytes,
    extract::{ConnectInfo, Request, State, connect_info::Connected},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::{Next, from_fn_with_state, map_response, map_response_with_state},
    response::{IntoResponse, Redirect, Response},
    routing::get,
    serve::{IncomingStream, Listener},
};
use tokio::net::TcpListener;

use crate::{
    Coordinator, metrics,
    rpc::{
        auth::{Authenticated, IncomingConnection},
        secrets::{Role, Secrets},
    },
    schedule::workers,
};

const COOKIE: &str = "knights=";
const COOKIE_SECONDS: u32 = 30 * 24 * 3600;
const REFUSAL: &str = "This dashboard needs its read-only token.\n\
    Open the link that the owner's access file, NAME.owner.json, has under \"dashboard\".\n";

/// Nothing loads from elsewhere, no inline script runs, and no other origin can frame or embed a
/// reply: another port of the same host is the same site, and its requests carry the cookie.
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub async fn serve(
    listener: TcpListener,
    coordinator: Coordinator,
    pages: Router<Coordinator>,
    secrets: Arc<Secrets>,
) -> std::io::Result<()> {
    let pages: Router = pages.route("/metrics", get(scrape)).with_state(coordinator);
    let path = secrets.browser_path();
    let for_browsers = (pages.clone()).layer(map_response_with_state(path.clone(), move_links));
    let routes = Router::new()
        .nest_service(&path, for_browsers)
        .fallback_service(pages)
        .layer(from_fn_with_state(secrets, admit))
        .layer(map_response(confine));
    axum::serve(
        HttpListener(listener),
        routes.into_make_service_with_connect_info::<Authenticated>(),
    )
    .await
}

/// Accepts each client as a [`IncomingConnection`].
struct HttpListener(TcpListener);

impl Listener for HttpListener {
    type Io = IncomingConnection;
    type Addr = ();

    async fn accept(&mut self) -> (IncomingConnection, ()) {
        (IncomingConnection::accept(&self.0).await, ())
    }

    fn local_addr(&self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Connected<IncomingStream<'_, HttpListener>> for Authenticated {
    fn connect_info(stream: IncomingStream<'_, HttpListener>) -> Self {
        tonic::transport::server::Connected::connect_info(stream.io())
    }
}

/// Lets through requests with the read-only token, and moves it from a link into a cookie.
async fn admit(
    State(secrets): State<Arc<Secrets>>,
    ConnectInfo(authenticated): ConnectInfo<Authenticated>,
    request: Request,
    next: Next,
) -> Response {
    let is_valid = |token: &&str| secrets.role(token) == Some(Role::Reader);
    let query = request.uri().query().unwrap_or_default().split('&');
    let linked = (query.clone())
        .filter_map(|pair| pair.strip_prefix("token="))
        .find(is_valid);
    if let Some(token) = linked {
        authenticated.grant();
        // Browsers send a host's cookies to all its ports, but only for this path, which no other
        // server knows.
        let path = secrets.browser_path();
        // With `Strict`, the redirect would lose the cookie when the link is clicked in webmail.
        let cookie = format!(
            "{COOKIE}{token}; Path={path}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        );
        let asked = request.uri().path();
        let mut page = format!("{path}{}", asked.strip_prefix(&path).unwrap_or(asked));
        let others: Vec<_> = query.filter(|pair| !pair.starts_with("token=")).collect();
        page.extend((!others.is_empty()).then(|| format!("?{}", others.join("&"))));
        return ([(header::SET_COOKIE, cookie)], Redirect::to(&page)).into_response();
    }
    if !shown_tokens(request.headers()).any(|token| is_valid(&token)) {
        return (
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Bearer")],
            REFUSAL,
        )
            .into_response();
    }
    authenticated.grant();
    next.run(request).await
}

/// The bearer token, and the value of each of our cookies.
fn shown_tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    // Another program's cookie need not be ASCII, so each is decoded by itself.
    let values = move |name, prefix: &'static str| {
        let parts = headers
            .get_all(name)
            .into_iter()
            .flat_map(|value| value.as_bytes().split(|&byte| byte == b';'));
        parts.filter_map(move |part| str::from_utf8(part).ok()?.trim().strip_prefix(prefix))
    };
    values(header::AUTHORIZATION, "Bearer ").chain(values(header::COOKIE, COOKIE))
}

/// Puts a page's links under `path`. Only markup can match, since a page's text has its quotes escaped.
async fn move_links(State(path): State<String>, response: Response) -> Response {
    let kind = response.headers().get(header::CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let Ok(page) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let page = String::from_utf8_lossy(&page).replace("=\"/", &format!("=\"{path}/"));
    head.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(head, page.into())
}

async fn confine(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn scrape(State(coordinator): State<Coordinator>) -> Result<impl IntoResponse, StatusCode> {
    let failed = |_| StatusCode::INTERNAL_SERVER_ERROR;
    let searches = coordinator.all_searches().await.map_err(failed)?;
    let workers = coordinator.read(workers::list).await.map_err(failed)?;
    let text = metrics::text(&coordinator.0.metrics, &searches, &workers);
    Ok((
        [(
            header::CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        text,
    ))
}
