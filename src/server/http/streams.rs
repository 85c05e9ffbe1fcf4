//! Server-Sent Events, and the one loop behind every stream that shows how things stand.

use std::sync::Arc;
use std::time::Duration;

use axum::BoxError;
use axum::extract::FromRef;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, TryStreamExt, stream};
use serde::Serialize;
use tokio::sync::watch;
use tokio::{select, time};

use super::state::ApiState;
use crate::backend::LiveBoards;
use crate::games::OpenGames;
use crate::tournament::service::CasualGames;

/// Often enough for a phone's connection to stay up, and for a dead one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

pub fn event_stream<E: Into<BoxError>>(
    events: impl Stream<Item = Result<sse::Event, E>> + Send + 'static,
) -> Response {
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE);
    Sse::new(events).keep_alive(keep_alive).into_response()
}

/// How things stand, as it changes.
pub struct LiveState {
    pub boards: watch::Receiver<LiveBoards>,
    pub games: watch::Receiver<OpenGames>,
    pub casual: CasualGames,
}

impl FromRef<ApiState> for LiveState {
    fn from_ref(state: &ApiState) -> Self {
        Self {
            boards: state.backend.boards(),
            games: state.backend.history().open_games(),
            casual: state.tournament.casual(),
        }
    }
}

impl LiveState {
    /// Waits for a change since it was last called. False once there will be no more.
    async fn changed(&mut self) -> bool {
        let changed = select! {
            changed = self.boards.changed() => changed,
            changed = self.games.changed() => changed,
            changed = self.casual.changed() => changed,
        };
        self.boards.mark_unchanged();
        self.games.mark_unchanged();
        self.casual.mark_unchanged();
        changed.is_ok()
    }
}

/// What one reader has been sent of the [`LiveState`].
pub trait Subscription: Send + 'static {
    /// Changes this close together are sent as one.
    const GATHERING: Duration = Duration::ZERO;

    type Message: Serialize + Send;

    /// The messages that bring the reader up to date: at first, with everything.
    fn update(
        &mut self,
        state: &LiveState,
    ) -> impl Future<Output = anyhow::Result<Vec<Self::Message>>> + Send;
}

/// A slow reader gets the latest state, and misses those in between.
pub fn live_stream<S: Subscription>(state: LiveState, subscription: S) -> Response {
    let updates = stream::try_unfold(
        (state, subscription, true),
        async |(mut state, mut subscription, is_first)| {
            if !is_first {
                if !S::GATHERING.is_zero() {
                    time::sleep(S::GATHERING).await;
                }
                if !state.changed().await {
                    return anyhow::Ok(None);
                }
            }
            let messages = subscription.update(&state).await?.into_iter();
            let events = messages.map(|it| anyhow::Ok(sse::Event::default().json_data(it)?));
            Ok(Some((stream::iter(events), (state, subscription, false))))
        },
    );
    event_stream(updates.try_flatten())
}

/// Remembers `now` as sent, and returns whether it is news. What has not changed keeps its `Arc`.
pub fn is_news<T>(sent: &mut Option<Arc<T>>, now: &Arc<T>) -> bool {
    let before = sent.replace(Arc::clone(now));
    before.is_none_or(|before| !Arc::ptr_eq(&before, now))
}
