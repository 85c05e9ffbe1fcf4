//! Boards as they are now, whole.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::Response;

use super::error::ApiError;
use super::streams::{LiveState, Subscription, is_news, live_stream};
use crate::backend::LiveBoard;
use crate::games::BoardNumber;

pub async fn list(State(state): State<LiveState>) -> Json<Vec<Arc<LiveBoard>>> {
    Json(state.boards.borrow().values().cloned().collect())
}

pub async fn all_boards(State(state): State<LiveState>) -> Response {
    follow(state, BoardNumber::MIN..=BoardNumber::MAX)
}

pub async fn one_board(
    State(state): State<LiveState>,
    path: Result<Path<BoardNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(board) = path?;
    ApiError::unless_among(&state.boards, board)?;
    Ok(follow(state, board..=board))
}

fn follow(state: LiveState, wanted: RangeInclusive<BoardNumber>) -> Response {
    let sent = BTreeMap::new();
    live_stream(state, BoardsSubscription { wanted, sent })
}

struct BoardsSubscription {
    wanted: RangeInclusive<BoardNumber>,
    sent: BTreeMap<BoardNumber, Option<Arc<LiveBoard>>>,
}

impl Subscription for BoardsSubscription {
    type Message = Arc<LiveBoard>;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<Self::Message>> {
        let boards = state.boards.borrow();
        let wanted = boards.range(self.wanted.clone());
        let changed =
            wanted.filter(|&(&number, live)| is_news(self.sent.entry(number).or_default(), live));
        Ok(changed.map(|(_, live)| Arc::clone(live)).collect())
    }
}
