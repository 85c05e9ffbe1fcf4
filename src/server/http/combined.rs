//! Several streams on one connection, since a browser opens no more than six to a host.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::{Response, sse};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};
use serde::Serialize;

use super::ApiError;
use super::grid::GridSubscription;
use super::queue::QueueSubscription;
use super::range::AskedRange;
use super::streams::{LiveState, event_stream, messages};
use super::watch::WatchSubscription;
use crate::store::History;

const MAX_STREAMS: usize = 100;

type Events = BoxStream<'static, Result<sse::Event, axum::Error>>;

#[derive(Serialize)]
struct StreamMessage<'a, T> {
    of: &'a str,
    #[serde(flatten)]
    content: Content<T>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Content<T> {
    Message(T),
    /// This stream has ended. The others go on.
    Error(String),
}

pub async fn follow(
    State(state): State<LiveState>,
    State(history): State<History>,
    query: Result<Query<Vec<(String, String)>>, QueryRejection>,
) -> Result<Response, ApiError> {
    let paths = query?.0.into_iter().filter(|(key, _)| key == "follow");
    let paths: Vec<_> = paths.map(|(_, path)| path).collect();
    if !(1..=MAX_STREAMS).contains(&paths.len()) {
        let text = format!("Name from 1 to {MAX_STREAMS} streams, each with `follow`.");
        return Err(ApiError::new(StatusCode::BAD_REQUEST, text));
    }
    let streams = paths.into_iter().map(|path| {
        open(&path, state.clone(), &history).unwrap_or_else(|refusal| {
            stream::iter([event::<()>(&path, Content::Error(refusal.into_text()))]).boxed()
        })
    });
    Ok(event_stream(stream::select_all(streams)))
}

fn open(path: &str, state: LiveState, history: &History) -> Result<Events, ApiError> {
    let unknown = || ApiError::not_found("There is no such stream.");
    let uri: Uri = path.parse().map_err(|_| unknown())?;
    let range = || AskedRange::in_query_of(&uri).map(|AskedRange(range)| range);
    Ok(match uri.path().split('/').collect::<Vec<_>>()[..] {
        ["", "queue", "live"] => label(path, messages(state, QueueSubscription::new(range()?))),
        ["", "grid", "live"] => label(path, messages(state, GridSubscription::new(range()?))),
        ["", "boards", board, "watch"] => {
            let no_board = || ApiError::not_found(format!("There is no board {board:.40} here."));
            let board = board.parse().map_err(|_| no_board())?;
            let subscription = WatchSubscription::new(board, &state, history.clone())?;
            label(path, messages(state, subscription))
        }
        _ => return Err(unknown()),
    })
}

fn label<T: Serialize>(
    path: &str,
    messages: impl Stream<Item = anyhow::Result<T>> + Send + 'static,
) -> Events {
    let path = path.to_owned();
    let refusal = |error| Content::Error(ApiError::from(error).into_text());
    (messages.map(move |it| event(&path, it.map_or_else(refusal, Content::Message)))).boxed()
}

fn event<T: Serialize>(of: &str, content: Content<T>) -> Result<sse::Event, axum::Error> {
    sse::Event::default().json_data(StreamMessage { of, content })
}
