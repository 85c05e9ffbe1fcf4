//! The console and the HTTP API, as `docs/api.md` describes it.

mod access;
mod actions;
mod connections;
mod console;
mod feed;
mod games;
mod grid;
mod live;
mod packing_up;
mod queue;
mod refusal;
mod terms;
mod tls;
mod tournament;
mod trace;
mod watch;

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::anyhow;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{BoxError, Extension, Router, middleware};
use futures_util::Stream;

pub use access::{Access, Token, links};
pub use tls::Certificate;

use super::Archive;
use crate::backend::Backend;
use crate::tournament::service::TournamentHandle;
use access::{Caller, session};
use refusal::ApiError;

/// Often enough for a phone's connection to stay up, and for a dead one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(5);
const LARGEST_BODY: usize = 32 << 10;
/// A page may load our own files and nothing else, and cannot turn text into markup or code.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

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
pub async fn serve<H: Backend>(
    listener: TcpListener,
    hall: H,
    access: Access,
    rounds: TournamentHandle<H>,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let mut news = hall.news();
    let closed = async move { while news.changed().await.is_ok() {} };
    let certificate = access.certificate.clone();
    tokio::spawn(rounds.clone().run());
    connections::serve(listener, routes(hall, access, rounds), certificate, closed).await;
    Ok(())
}

fn routes<H: Backend>(hall: H, access: Access, rounds: TournamentHandle<H>) -> Router {
    let sign_in = Router::new()
        .route("/api/session", post(session::sign_in))
        .with_state(access.clone());
    api::<H>()
        .layer(Extension(rounds.casual()))
        .merge(tournament::routes(rounds))
        .fallback(async || ApiError::new(StatusCode::NOT_FOUND, "There is no such route."))
        .layer(Extension(Archive::of(hall.clone())))
        .layer(middleware::from_fn_with_state(access, access::require))
        .with_state(hall)
        .merge(sign_in)
        .merge(console::routes())
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::map_response(keep_private))
}

/// Each of these needs a token or a cookie, and may ask for the [`Caller`] and the [`Archive`].
fn api<H: Backend>() -> Router<H> {
    let game = |rest| format!("/api/boards/{{board}}/games/{{game_id}}{rest}");
    Router::new()
        .route("/api/session", get(session::who).delete(session::sign_out))
        .route("/api/events", get(feed::events::<H>))
        .route("/api/live", get(live::all_boards::<H>))
        .route("/api/queue", get(queue::list::<H>))
        .route("/api/queue/live", get(queue::live::<H>))
        .route("/api/games", get(games::list))
        .route("/api/books", get(terms::books))
        .route("/api/time-control", get(terms::time_control))
        .route("/api/grid/live", get(grid::live::<H>))
        .route("/api/packing-up", post(packing_up::set::<H>))
        .route("/api/boards", get(live::list::<H>))
        .route("/api/boards/{board}/live", get(live::one_board::<H>))
        .route("/api/boards/{board}/watch", get(watch::board::<H>))
        .route("/api/boards/{board}/actions", post(actions::take::<H>))
        .route(&game(""), get(games::record::<H>))
        .route(&game("/pgn"), get(games::pgn::<H>))
        .route(&game("/lifts/{ply}"), get(games::lifts::<H>))
        .route(&game("/trace"), get(trace::of_game::<H>))
}

async fn keep_private(mut response: Response) -> Response {
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}

fn event_stream<E: Into<BoxError>>(
    events: impl Stream<Item = Result<sse::Event, E>> + Send + 'static,
) -> Response {
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE);
    Sse::new(events).keep_alive(keep_alive).into_response()
}
