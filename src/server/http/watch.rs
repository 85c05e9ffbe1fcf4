//! One board as it is now, with the record of the game on it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::{Response, sse};
use futures_util::stream;
use serde::Serialize;
use tokio::sync::watch;

use super::{ApiError, event_stream};
use crate::backend::{Backend, LiveBoard, LiveBoards};
use crate::games::{GameRecord, Ledger};
use crate::server::Archive;
use crate::store::BoardNumber;

pub async fn board<H: Backend>(
    State(hall): State<H>,
    Extension(archive): Extension<Archive>,
    path: Result<Path<BoardNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(board) = path?;
    ApiError::unless_in(&hall, board)?;
    let viewer = Viewer {
        board,
        archive,
        boards: hall.boards(),
        sent: None,
    };
    Ok(event_stream(stream::try_unfold(viewer, async |mut it| {
        let Some(change) = it.next().await? else {
            return anyhow::Ok(None);
        };
        Ok(Some((sse::Event::default().json_data(change)?, it)))
    })))
}

#[derive(Serialize)]
struct Change {
    live: Arc<LiveBoard>,
    /// Left out while it is as it was last sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<GameRecord>,
}

struct Viewer {
    board: BoardNumber,
    archive: Archive,
    boards: watch::Receiver<LiveBoards>,
    sent: Option<(Arc<LiveBoard>, Option<Arc<GameRecord>>)>,
}

impl Viewer {
    async fn next(&mut self) -> anyhow::Result<Option<Change>> {
        loop {
            let Some(live) = self.boards.borrow_and_update().get(&self.board).cloned() else {
                return Ok(None);
            };
            let sent = &mut self.sent;
            if let Some(change) = self.archive.read(|it| compare(sent, live, it)).await? {
                return Ok(Some(change));
            }
            let goes_on = tokio::select! {
                goes_on = self.archive.changed() => goes_on,
                changed = self.boards.changed() => changed.is_ok(),
            };
            if !goes_on {
                return Ok(None);
            }
        }
    }
}

fn compare(
    sent: &mut Option<(Arc<LiveBoard>, Option<Arc<GameRecord>>)>,
    live: Arc<LiveBoard>,
    ledger: &Ledger,
) -> Option<Change> {
    // A game has no record until its first event.
    let record = ledger.at_hand(live.board, &live.game_id).cloned();
    let before = sent.replace((Arc::clone(&live), record.clone()));
    let address = |record: &Option<Arc<GameRecord>>| record.as_ref().map(Arc::as_ptr);
    let is_same_record = (before.as_ref()).is_some_and(|(_, old)| address(old) == address(&record));
    if is_same_record && before.is_some_and(|(old, _)| Arc::ptr_eq(&old, &live)) {
        return None;
    }
    let record = (!is_same_record).then(|| {
        let mut record = record.map(Arc::unwrap_or_clone).unwrap_or_default();
        ledger.settle_troubles(live.board, &mut record);
        record
    });
    Some(Change { live, record })
}
