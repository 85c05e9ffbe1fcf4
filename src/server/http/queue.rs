//! What is open in the hall. Its stream begins with the whole, so a reader that comes back after a
//! break misses nothing and doubles nothing.

use std::collections::HashMap;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Serialize;

use super::streams::{LiveState, Subscription, live_stream};
use crate::games::{BoardNumber, QueueItem, QueueSubject};

pub async fn list(State(state): State<LiveState>) -> Json<Vec<QueueItem>> {
    Json(items(&state))
}

pub async fn live(State(state): State<LiveState>) -> Response {
    live_stream(state, QueueSubscription::default())
}

fn items(state: &LiveState) -> Vec<QueueItem> {
    let games = state.games.borrow().clone();
    let (boards, casual) = (state.boards.borrow(), state.casual.borrow());
    let is_shown = |item: &&QueueItem| {
        let live = boards.get(&item.game.board);
        // A claim that a TD has entered in a casual game still awaits their word.
        let is_about_play = !item.trouble && matches!(item.subject, QueueSubject::Alert(_));
        live.is_none_or(|live| item.fits(&live.game.game_id, &live.view))
            && !(is_about_play && casual.contains(&item.game))
    };
    let all = games.queues().flat_map(|(_, items)| items);
    let mut items: Vec<_> = all.filter(is_shown).cloned().collect();
    items.sort_by_key(QueueItem::rank);
    items
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QueueChange {
    /// The items that are new or different.
    items: Vec<QueueItem>,
    /// The keys of the items that have left.
    gone: Vec<String>,
    /// The number of every board, if they have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    boards: Option<Vec<BoardNumber>>,
}

#[derive(Default)]
struct QueueSubscription {
    items: HashMap<String, QueueItem>,
    boards: Option<Vec<BoardNumber>>,
}

impl Subscription for QueueSubscription {
    const GATHERING: Duration = Duration::from_millis(100);

    type Message = QueueChange;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<QueueChange>> {
        let mut items = items(state);
        let keyed = items.iter().map(|item| (item.key.clone(), item.clone()));
        let mut before = std::mem::replace(&mut self.items, keyed.collect());
        items.retain(|item| before.remove(&item.key).as_ref() != Some(item));
        let gone: Vec<_> = before.into_keys().collect();

        let now = Some(state.boards.borrow().keys().copied().collect());
        let boards = (self.boards != now).then(|| now.clone()).flatten();
        self.boards = now;

        let has_news = !items.is_empty() || !gone.is_empty() || boards.is_some();
        Ok(Vec::from_iter(has_news.then_some(QueueChange {
            items,
            gone,
            boards,
        })))
    }
}
