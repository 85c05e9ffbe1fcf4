//! Boards as they are now. A slow reader gets the latest state, and misses those in between.

use std::ops::RangeInclusive;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response, sse};
use futures_util::{StreamExt, stream};
use tokio::sync::watch;

use super::{ApiError, event_stream};
use crate::backend::{Backend, LiveBoard, LiveBoards};
use crate::store::BoardNumber;

pub async fn list<H: Backend>(State(hall): State<H>) -> Response {
    let boards: Vec<_> = hall.boards().borrow().values().cloned().collect();
    Json(boards).into_response()
}

pub async fn all_boards<H: Backend>(State(hall): State<H>) -> Response {
    follow(hall.boards(), BoardNumber::MIN..=BoardNumber::MAX)
}

pub async fn one_board<H: Backend>(
    State(hall): State<H>,
    path: Result<Path<BoardNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(board) = path?;
    ApiError::unless_in(&hall, board)?;
    Ok(follow(hall.boards(), board..=board))
}

fn follow(
    mut boards: watch::Receiver<LiveBoards>,
    wanted: RangeInclusive<BoardNumber>,
) -> Response {
    boards.mark_changed();
    let viewer = Viewer {
        boards,
        wanted,
        sent: LiveBoards::new(),
    };
    let changes = stream::unfold(viewer, async |mut viewer| {
        viewer.boards.changed().await.ok()?;
        Some((stream::iter(viewer.changes()), viewer))
    });
    event_stream(
        changes
            .flatten()
            .map(|board| sse::Event::default().json_data(board)),
    )
}

struct Viewer {
    boards: watch::Receiver<LiveBoards>,
    wanted: RangeInclusive<BoardNumber>,
    sent: LiveBoards,
}

impl Viewer {
    fn changes(&mut self) -> Vec<Arc<LiveBoard>> {
        let boards = self.boards.borrow_and_update();
        let mut changed = Vec::new();
        for (&number, board) in boards.range(self.wanted.clone()) {
            let before = self.sent.insert(number, Arc::clone(board));
            if !before.is_some_and(|before| Arc::ptr_eq(&before, board)) {
                changed.push(Arc::clone(board));
            }
        }
        changed
    }
}
