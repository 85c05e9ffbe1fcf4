//! One board as it is now, with the record of the game on it.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::Response;
use serde::Serialize;

use super::error::ApiError;
use super::streams::{LiveState, Subscription, is_news, live_stream};
use crate::backend::LiveBoard;
use crate::games::{BoardNumber, GameKey, GameRecord};
use crate::store::History;

pub async fn board(
    State(state): State<LiveState>,
    State(history): State<History>,
    path: Result<Path<BoardNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(board) = path?;
    ApiError::unless_among(&state.boards, board)?;
    let subscription = WatchSubscription {
        board,
        history,
        live: None,
        record: None,
    };
    Ok(live_stream(state, subscription))
}

#[derive(Serialize)]
pub struct BoardChange {
    live: Arc<LiveBoard>,
    /// Left out while it is as it was last sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<GameRecord>,
}

struct WatchSubscription {
    board: BoardNumber,
    history: History,
    live: Option<Arc<LiveBoard>>,
    record: Option<(GameKey, Arc<GameRecord>)>,
}

impl Subscription for WatchSubscription {
    type Message = BoardChange;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<BoardChange>> {
        let Some(live) = state.boards.borrow().get(&self.board).cloned() else {
            return Ok(Vec::new());
        };
        let game = live.game.clone();
        let sent = self
            .record
            .take()
            .filter(|(of, _)| *of == game)
            .map(|(_, it)| it);
        let in_memory = state.games.borrow().record(&game).cloned();
        // A game that is not in memory has had no event since it was read.
        let record = match in_memory.or_else(|| sent.clone()) {
            Some(record) => record,
            None => {
                self.history
                    .off_thread(move |it| it.latest_record(&game))
                    .await?
            }
        };
        let is_new = is_news(&mut { sent }, &record);
        let shown = is_new
            .then(|| (state.games.borrow()).with_troubles(self.board, GameRecord::clone(&record)));
        self.record = Some((live.game.clone(), record));
        let has_changed = is_news(&mut self.live, &live) || is_new;
        Ok(Vec::from_iter(has_changed.then_some(BoardChange {
            live,
            record: shown,
        })))
    }
}
