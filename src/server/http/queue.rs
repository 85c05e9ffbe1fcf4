//! What is open in the hall, and which boards are watched. The stream begins with the whole, so a
//! reader that comes back after a break misses nothing and doubles nothing.

use std::collections::HashMap;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Serialize;

use super::range::AskedRange;
use super::streams::{LiveState, Subscription, live_stream};
use crate::games::{BoardNumber, QueueItem};
use crate::server::attention::{BoardRange, Coverage};

pub async fn list(State(state): State<LiveState>) -> Json<Vec<QueueItem>> {
    Json(state.read(|hall| hall.queue()))
}

pub async fn coverage(
    State(state): State<LiveState>,
    AskedRange(range): AskedRange,
) -> Json<Coverage> {
    Json(state.read(|hall| Coverage::of(hall, &hall.queue(), range)))
}

pub async fn live(State(state): State<LiveState>, AskedRange(range): AskedRange) -> Response {
    live_stream(state, QueueSubscription::new(range))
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
    /// That of the reader's range, if it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    coverage: Option<Coverage>,
}

#[derive(Default)]
pub struct QueueSubscription {
    range: BoardRange,
    items: HashMap<String, QueueItem>,
    boards: Option<Vec<BoardNumber>>,
    coverage: Option<Coverage>,
}

impl QueueSubscription {
    pub fn new(range: BoardRange) -> Self {
        Self {
            range,
            ..Self::default()
        }
    }
}

impl Subscription for QueueSubscription {
    const GATHERING: Duration = Duration::from_millis(100);

    type Message = QueueChange;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<QueueChange>> {
        let (mut items, coverage, boards) = state.read(|hall| {
            let items = hall.queue();
            let coverage = Coverage::of(hall, &items, self.range);
            (items, coverage, hall.boards.keys().copied().collect())
        });
        let keyed = items.iter().map(|item| (item.key.clone(), item.clone()));
        let mut before = std::mem::replace(&mut self.items, keyed.collect());
        items.retain(|item| before.remove(&item.key).as_ref() != Some(item));
        let change = QueueChange {
            items,
            gone: before.into_keys().collect(),
            boards: if_changed(&mut self.boards, boards),
            coverage: if_changed(&mut self.coverage, coverage),
        };
        let has_news = !change.items.is_empty()
            || !change.gone.is_empty()
            || change.boards.is_some()
            || change.coverage.is_some();
        Ok(Vec::from_iter(has_news.then_some(change)))
    }
}

/// Remembers `now` as sent, and returns it if it is news.
fn if_changed<T: Clone + PartialEq>(sent: &mut Option<T>, now: T) -> Option<T> {
    (sent.as_ref() != Some(&now)).then(|| sent.insert(now).clone())
}
