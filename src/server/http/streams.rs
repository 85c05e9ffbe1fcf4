//! Server-Sent Events, and the one loop behind every stream that shows how things stand.

use std::sync::Arc;
use std::time::Duration;

use axum::BoxError;
use axum::extract::FromRef;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tokio::sync::watch;
use tokio::{select, time};

use super::state::ApiState;
use crate::backend::{LiveBoards, WantedSettings};
use crate::games::OpenGames;
use crate::server::attention::HallState;
use crate::tournament::service::RoundsInPlay;

/// Often enough for a phone's connection to stay up, and for a dead one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

pub fn event_stream<E: Into<BoxError>>(
    events: impl Stream<Item = Result<sse::Event, E>> + Send + 'static,
) -> Response {
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE);
    Sse::new(events).keep_alive(keep_alive).into_response()
}

/// How things stand, as it changes.
#[derive(Clone)]
pub struct LiveState {
    pub boards: watch::Receiver<LiveBoards>,
    pub games: watch::Receiver<OpenGames>,
    pub rounds: watch::Receiver<RoundsInPlay>,
    pub wanted: watch::Receiver<WantedSettings>,
}

impl FromRef<ApiState> for LiveState {
    fn from_ref(state: &ApiState) -> Self {
        Self {
            boards: state.backend.boards(),
            games: state.backend.history().open_games(),
            rounds: state.tournament.in_play(),
            wanted: state.backend.wanted_settings(),
        }
    }
}

impl LiveState {
    /// `read` must be quick, since the boards cannot be updated meanwhile.
    pub fn read<T>(&self, read: impl FnOnce(HallState) -> T) -> T {
        let games = self.games.borrow().clone();
        let (boards, rounds) = (self.boards.borrow(), self.rounds.borrow());
        read(HallState {
            boards: &boards,
            games: &games,
            rounds: &rounds,
            wanted: &self.wanted.borrow(),
        })
    }

    /// Waits for a change since it was last called. False once there will be no more.
    async fn changed(&mut self) -> bool {
        let changed = select! {
            changed = self.boards.changed() => changed,
            changed = self.games.changed() => changed,
            changed = self.rounds.changed() => changed,
            changed = self.wanted.changed() => changed,
        };
        self.boards.mark_unchanged();
        self.games.mark_unchanged();
        self.rounds.mark_unchanged();
        self.wanted.mark_unchanged();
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

pub fn live_stream(state: LiveState, subscription: impl Subscription) -> Response {
    let messages = messages(state, subscription);
    event_stream(messages.map(|it| anyhow::Ok(sse::Event::default().json_data(it?)?)))
}

/// A slow reader gets the latest state, and misses those in between.
pub fn messages<S: Subscription>(
    state: LiveState,
    subscription: S,
) -> impl Stream<Item = anyhow::Result<S::Message>> + Send {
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
            let messages = subscription.update(&state).await?.into_iter().map(Ok);
            Ok(Some((stream::iter(messages), (state, subscription, false))))
        },
    );
    updates.try_flatten()
}

/// Remembers `now` as sent, and returns whether it is news. What has not changed keeps its `Arc`.
pub fn is_news<T>(sent: &mut Option<Arc<T>>, now: &Arc<T>) -> bool {
    let before = sent.replace(Arc::clone(now));
    before.is_none_or(|before| !Arc::ptr_eq(&before, now))
}
