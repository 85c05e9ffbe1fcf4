//! The feed: every stored event after a cursor, then the live ones.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{Response, sse};
use futures_util::{TryStreamExt, stream};
use serde::Deserialize;

use super::error::ApiError;
use super::streams::event_stream;
use crate::store::{self, History};

#[derive(Deserialize)]
pub struct FeedStart {
    /// For a browser, which cannot set `Last-Event-ID` on its first request.
    after: Option<String>,
}

pub async fn events(
    State(history): State<History>,
    start: Result<Query<FeedStart>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let Query(start) = start?;
    let last_seen = headers.get("last-event-id").and_then(|id| id.to_str().ok());
    let cursor = last_seen
        .map(str::to_owned)
        .or(start.after)
        .unwrap_or_default();
    let offset = history.off_thread(move |it| it.offset_of(&cursor)).await?;
    let from = (history.open_games(), history, offset);
    let pages = stream::try_unfold(from, async |(mut news, history, offset)| {
        loop {
            let page = history.next_events(offset).await?;
            if let Some(last) = page.last().map(|last| last.offset) {
                let events = page
                    .into_iter()
                    .map(|it| sse::Event::default().id(it.cursor()).data(it.json()));
                let events = stream::iter(events.map(Ok::<_, store::Error>));
                return Ok::<_, store::Error>(Some((events, (news, history, last))));
            }
            if news.changed().await.is_err() {
                return Ok(None);
            }
        }
    });
    Ok(event_stream(pages.try_flatten()))
}
