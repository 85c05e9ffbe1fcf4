//! What is open in the hall. Its stream begins with the whole, so a reader that comes back after a
//! break misses nothing and doubles nothing.

use std::collections::HashMap;
use std::time::Duration;

use axum::extract::State;
use axum::response::{Response, sse};
use axum::{Extension, Json};
use futures_util::stream;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time;

use super::{ApiError, event_stream};
use crate::backend::{Backend, LiveBoards};
use crate::games::{QueueItem, QueueSubject};
use crate::server::Archive;
use crate::store::BoardNumber;
use crate::tournament::service::CasualGames;

/// A busy hall changes all the time. Changes this close together are sent as one.
const GATHERING: Duration = Duration::from_millis(100);

pub async fn list<H: Backend>(
    State(hall): State<H>,
    Extension(mut archive): Extension<Archive>,
    Extension(casual): Extension<CasualGames>,
) -> Result<Json<Vec<QueueItem>>, ApiError> {
    Ok(Json(items(&mut archive, &hall.boards(), &casual).await?))
}

pub async fn live<H: Backend>(
    State(hall): State<H>,
    Extension(archive): Extension<Archive>,
    Extension(casual): Extension<CasualGames>,
) -> Result<Response, ApiError> {
    let viewer = Viewer {
        archive,
        boards: hall.boards(),
        casual,
        sent: None,
    };
    Ok(event_stream(stream::try_unfold(viewer, async |mut it| {
        let Some(change) = it.next().await? else {
            return anyhow::Ok(None);
        };
        Ok(Some((sse::Event::default().json_data(change)?, it)))
    })))
}

async fn items(
    archive: &mut Archive,
    boards: &watch::Receiver<LiveBoards>,
    casual: &CasualGames,
) -> anyhow::Result<Vec<QueueItem>> {
    let mut items: Vec<_> = archive.read(|ledger| ledger.queue().collect()).await?;
    let boards = boards.borrow();
    items.retain(|item| {
        (boards.get(&item.board)).is_none_or(|live| item.fits(&live.game_id, &live.view))
    });
    // A claim that a TD has entered in a casual game still awaits their word.
    let is_hidden =
        |item: &QueueItem| !item.trouble && matches!(item.subject, QueueSubject::Alert(_));
    items.retain(|item| !(is_hidden(item) && casual.borrow().contains(&item.game_id)));
    items.sort_by_key(QueueItem::rank);
    Ok(items)
}

#[derive(Serialize)]
struct Change {
    /// Those that are new or different.
    items: Vec<QueueItem>,
    /// The keys of those that have left.
    gone: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<Vec<BoardNumber>>,
}

struct Viewer {
    archive: Archive,
    boards: watch::Receiver<LiveBoards>,
    casual: CasualGames,
    sent: Option<(HashMap<String, QueueItem>, Vec<BoardNumber>)>,
}

impl Viewer {
    async fn next(&mut self) -> anyhow::Result<Option<Change>> {
        loop {
            if self.sent.is_some() {
                time::sleep(GATHERING).await;
                let goes_on = tokio::select! {
                    goes_on = self.archive.changed() => goes_on,
                    changed = self.boards.changed() => changed.is_ok(),
                    changed = self.casual.changed() => changed.is_ok(),
                };
                if !goes_on {
                    return Ok(None);
                }
            }
            let items = items(&mut self.archive, &self.boards, &self.casual).await?;
            if let Some(change) = self.compare(items) {
                return Ok(Some(change));
            }
        }
    }

    fn compare(&mut self, mut items: Vec<QueueItem>) -> Option<Change> {
        let boards: Vec<_> = self.boards.borrow().keys().copied().collect();
        let keyed = items.iter().map(|item| (item.key.clone(), item.clone()));
        let before = self.sent.replace((keyed.collect(), boards.clone()));
        let (mut old_items, old_boards) =
            before.map_or_else(Default::default, |(items, boards)| (items, Some(boards)));
        items.retain(|item| old_items.remove(&item.key).is_none_or(|old| old != *item));
        let boards = Some(boards).filter(|boards| old_boards.as_ref() != Some(boards));
        let gone: Vec<_> = old_items.into_keys().collect();
        let has_news = !items.is_empty() || !gone.is_empty() || boards.is_some();
        has_news.then_some(Change {
            items,
            gone,
            boards,
        })
    }
}
