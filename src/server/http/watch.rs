//! One board as it is now, with the record of the game on it.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::Response;
use serde::Serialize;

use super::error::ApiError;
use super::streams::{LiveState, Subscription, is_news, live_stream};
use crate::backend::LiveBoard;
use crate::games::{BoardNumber, GameRecord};
use crate::store::History;

pub async fn board(
    State(state): State<LiveState>,
    State(history): State<History>,
    path: Result<Path<BoardNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(board) = path?;
    let subscription = WatchSubscription::new(board, &state, history)?;
    Ok(live_stream(state, subscription))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardChange {
    live: Arc<LiveBoard>,
    /// Left out while it is as it was last sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    record: Option<GameRecord>,
}

pub struct WatchSubscription {
    board: BoardNumber,
    history: History,
    live: Option<Arc<LiveBoard>>,
    /// The board's latest record when one was last sent. It is replaced at each of its events.
    latest: Option<Arc<GameRecord>>,
}

impl WatchSubscription {
    pub fn new(board: BoardNumber, state: &LiveState, history: History) -> Result<Self, ApiError> {
        ApiError::unless_among(&state.boards, board)?;
        Ok(Self {
            board,
            history,
            live: None,
            latest: None,
        })
    }
}

impl Subscription for WatchSubscription {
    type Message = BoardChange;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<BoardChange>> {
        let Some(live) = state.boards.borrow().get(&self.board).cloned() else {
            return Ok(Vec::new());
        };
        let games = state.games.borrow().clone();
        let is_same_game = self
            .live
            .as_ref()
            .is_some_and(|sent| sent.game == live.game);
        let has_events = (games.latest(self.board)).is_some_and(|it| is_news(&mut self.latest, it));
        let mut record = None;
        if has_events || !is_same_game {
            let game = live.game.clone();
            let read = self.history.off_thread(move |it| it.latest_record(&game));
            record = Some(games.with_troubles(self.board, Arc::unwrap_or_clone(read.await?)));
        }
        let has_changed = is_news(&mut self.live, &live) || record.is_some();
        Ok(Vec::from_iter(
            has_changed.then_some(BoardChange { live, record }),
        ))
    }
}
