//! The HTTP API, as `docs/api.md` describes it.

mod actions;
mod feed;
mod live;
mod refusal;
mod token;
mod trace;

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::anyhow;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{BoxError, Router, middleware};
use futures_util::Stream;

pub use token::Token;

use super::Hall;
use refusal::Refusal;

/// Often enough for a phone's connection to stay up, and for a dead one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(5);
const LARGEST_BODY: usize = 32 << 10;

pub fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::AddrInUse => {
                "stop the program that has it (another boardwatch?), or choose another port"
            }
            ErrorKind::PermissionDenied => "choose a port above 1023",
            _ => "choose an address that this machine has, or 0.0.0.0 for all of them,",
        };
        anyhow!("cannot listen on {address}: {error}; {cure} with --listen")
    })
}

/// Serves until the hall has closed and every reader has been sent all of it.
pub async fn serve(listener: TcpListener, hall: impl Hall, token: Token) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|connection| {
        // Otherwise an alert can wait for the move before it to be acknowledged.
        if let Err(error) = connection.set_nodelay(true) {
            tracing::debug!("a reader's events may be delayed: {error}");
        }
    });
    let mut news = hall.news();
    let closed = async move { while news.changed().await.is_ok() {} };
    axum::serve(listener, routes(hall, token))
        .with_graceful_shutdown(closed)
        .await
}

fn routes<H: Hall>(hall: H, token: Token) -> Router {
    Router::new()
        .route("/api/events", get(feed::events::<H>))
        .route("/api/live", get(live::all_boards::<H>))
        .route("/api/boards", get(live::list::<H>))
        .route("/api/boards/{board}/live", get(live::one_board::<H>))
        .route("/api/boards/{board}/actions", post(actions::take::<H>))
        .route(
            "/api/boards/{board}/games/{game_id}/trace",
            get(trace::of_game::<H>),
        )
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "There is no such route."))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(token, token::require))
        .layer(middleware::map_response(keep_private))
        .with_state(hall)
}

async fn keep_private(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

fn event_stream<E: Into<BoxError>>(
    events: impl Stream<Item = Result<sse::Event, E>> + Send + 'static,
) -> Response {
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE);
    Sse::new(events).keep_alive(keep_alive).into_response()
}
