//! The console and the HTTP API, as `docs/api.md` describes it.

mod access;
mod actions;
mod board_files;
mod bundles;
mod chess_event;
mod combined;
mod connections;
mod console;
mod error;
mod feed;
mod games;
mod grid;
mod limits;
mod live;
mod machines;
mod marks;
mod numbers;
mod packing_up;
mod queue;
mod range;
mod record;
mod rejections;
mod report;
mod review_thread;
mod settings;
mod standings;
mod state;
mod streams;
mod terms;
mod tls;
mod tournament;
#[cfg(test)]
mod typescript;
mod watch;

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};

use anyhow::anyhow;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Router, middleware};

pub use access::{Access, ApiToken, links};
pub use board_files::{BoardFile, BoardFiles, SharedBoardFiles};
pub use connections::SignInFlag;
pub use numbers::{BoardNumbering, NumberedBoard, SharedNumbering};
pub use tls::Certificate;

use crate::backend::SharedBackend;
use crate::tournament::service::TournamentHandle;
use access::{Caller, session};
use error::ApiError;
use state::ApiState;

/// A page may load our own files and nothing else, and cannot turn text into markup or code.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// What only some kinds of daemon offer.
#[derive(Default)]
pub struct OptionalServices {
    pub numbering: Option<SharedNumbering>,
    pub board_files: Option<SharedBoardFiles>,
}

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

/// Serves until the journal has closed and every reader has been sent all of it.
pub async fn serve(
    listener: TcpListener,
    backend: SharedBackend,
    access: Access,
    rounds: TournamentHandle,
    services: OptionalServices,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let mut news = backend.history().open_games();
    let closed = async move { while news.changed().await.is_ok() {} };
    let certificate = access.certificate.clone();
    tokio::spawn(rounds.clone().run());
    let mut routes = routes(backend, access, rounds);
    if let Some(numbering) = services.numbering {
        routes = routes.layer(axum::Extension(numbering));
    }
    if let Some(files) = services.board_files {
        routes = routes.layer(axum::Extension(files));
    }
    connections::serve(listener, routes, certificate, closed).await;
    Ok(())
}

pub fn routes(backend: SharedBackend, access: Access, rounds: TournamentHandle) -> Router {
    let sign_in = Router::new()
        .route("/api/session", post(session::sign_in))
        .with_state(access.clone());
    let state_dir = access.state_dir().into();
    api()
        .merge(tournament::routes(rounds.clone()))
        .fallback(async || ApiError::not_found("There is no such route."))
        .layer(middleware::from_fn_with_state(access, access::require))
        .with_state(ApiState {
            backend,
            tournament: rounds,
            state_dir,
            event_lock: Default::default(),
        })
        .merge(sign_in)
        .merge(console::routes())
        .layer(DefaultBodyLimit::max(limits::MAX_BODY))
        .layer(middleware::map_request(limits::check_headers))
        .layer(middleware::map_response(keep_private))
}

/// Each of these needs a token or a cookie, and may ask for the [`Caller`].
fn api() -> Router<ApiState> {
    let game = |rest| format!("/api/boards/{{board}}/games/{{game_id}}{rest}");
    Router::new()
        .route("/api/session", get(session::who).delete(session::sign_out))
        .route("/api/events", get(feed::events))
        .route("/api/live", get(live::all_boards))
        .route("/api/queue", get(queue::list))
        .route("/api/queue/live", get(queue::live))
        .route("/api/coverage", get(queue::coverage))
        .route("/api/streams", get(combined::follow))
        .route("/api/games", get(games::list))
        .route("/api/books", get(terms::books))
        .route("/api/book-file", post(terms::book_file))
        .route("/api/time-control", get(terms::time_control))
        .route("/api/start-position", get(terms::start_position))
        .route("/api/numbers", get(numbers::list).post(numbers::set))
        .route(
            "/api/board-files",
            get(board_files::list).post(board_files::change),
        )
        .route("/api/board-files/{name}", get(board_files::download))
        .route("/api/machines", get(machines::list))
        .route("/api/grid/live", get(grid::live))
        .route("/api/packing-up", post(packing_up::set))
        .route("/api/settings", get(settings::show).post(settings::change))
        .route(
            "/api/event",
            get(chess_event::show).post(chess_event::begin),
        )
        .route("/api/report", get(report::show))
        .route("/api/report/replay", get(report::replay))
        .route("/api/boards", get(live::list))
        .route("/api/boards/{board}/live", get(live::one_board))
        .route("/api/boards/{board}/watch", get(watch::board))
        .route("/api/boards/{board}/actions", post(actions::take))
        .route("/api/boards/{board}/check", post(settings::board_check))
        .route(&game(""), get(games::record))
        .route(&game("/pgn"), get(games::pgn))
        .route(&game("/lifts/{ply}"), get(games::lifts))
        .route(&game("/trace"), get(games::trace))
        .merge(record::routes())
        .route(&game("/marks"), get(marks::list).post(marks::set))
        .route(&game("/bundle"), get(bundles::file))
        .route(&game("/bundle/contents"), get(bundles::contents))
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
