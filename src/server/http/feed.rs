//! The feed: every stored event after a cursor, then the live ones.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{Response, sse};
use futures_util::stream;
use serde::Deserialize;

use super::{ApiError, event_stream};
use crate::backend::{Backend, EventReader};

#[derive(Deserialize)]
pub struct Start {
    /// For a browser, which cannot set `Last-Event-ID` on its first request.
    after: Option<String>,
}

pub async fn events<H: Backend>(
    State(hall): State<H>,
    start: Result<Query<Start>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let Query(start) = start?;
    let last_seen = headers.get("last-event-id").and_then(|id| id.to_str().ok());
    let position = match last_seen.or(start.after.as_deref()) {
        Some(cursor) => hall.position_of(cursor)?,
        None => 0,
    };
    let follower = EventReader::after(position, hall);
    Ok(event_stream(stream::try_unfold(
        follower,
        async |mut follower| {
            let Some(entry) = follower.next().await? else {
                return anyhow::Ok(None);
            };
            let event = sse::Event::default().id(entry.cursor()).data(&entry.json);
            Ok(Some((event, follower)))
        },
    )))
}
