//! Which of the journal's events the hub is to be sent next.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::games::{BoardNumber, EventId, Offset, StoredEvent};
use crate::hall::protocol::message::{EventBatch, Flow, MAX_BYTES};
use crate::store::{self, HighWaterMarks, History};

/// Small enough that the batches in flight cost another board's alert a few milliseconds.
const BATCH_BYTES: usize = 16 << 10;
/// With this many events sent and none acknowledged, the hub is not listening.
const MAX_UNACKNOWLEDGED: i64 = 128;

/// A journal's events, a page at a time.
pub trait EventSource {
    async fn after(&self, offset: Offset) -> Result<Vec<Arc<StoredEvent>>, store::Error>;
}

impl EventSource for History {
    async fn after(&self, offset: Offset) -> Result<Vec<Arc<StoredEvent>>, store::Error> {
        self.next_events(offset).await
    }
}

pub struct Backlog<S> {
    events: S,
    board: BoardNumber,
    flow: Flow,
    /// How far the journal has been sent, and the last event that was.
    offset: Offset,
    sent: Option<EventId>,
    acknowledged: Offset,
    /// How far it has been searched for an alert.
    searched: Offset,
}

impl<S: EventSource> Backlog<S> {
    /// Events up to `end` are from an earlier run, so none of them is urgent.
    pub fn new(events: S, board: BoardNumber, end: Offset) -> Self {
        Self {
            events,
            board,
            flow: Flow::Behind,
            offset: Offset::START,
            sent: None,
            acknowledged: Offset::START,
            searched: end,
        }
    }

    pub fn flow(&self) -> Flow {
        self.flow
    }

    pub fn sent(&self) -> Option<EventId> {
        self.sent.clone()
    }

    pub fn wants_ack(&self) -> bool {
        self.sent.is_some() && self.acknowledged < self.offset
    }

    pub fn acknowledge(&mut self, id: &EventId) {
        if let Some(sent) = self.sent.as_ref().filter(|s| s.journal == id.journal) {
            let since = sent.seq.saturating_sub(id.seq).max(0);
            self.acknowledged = self.acknowledged.max(self.offset.plus(-since));
        }
    }

    /// Sends nothing more until the hub asks.
    pub fn fall_behind(&mut self) {
        if self.flow == Flow::Live {
            self.flow = Flow::Behind;
        }
    }

    /// The journal has grown. Returns what to send unasked.
    pub async fn grown(&mut self) -> anyhow::Result<Option<EventBatch>> {
        if self.offset.0 - self.acknowledged.0 > MAX_UNACKNOWLEDGED {
            self.fall_behind();
        }
        let batch = match self.flow {
            Flow::Live => Some(self.next_batch(false).await?),
            _ => None,
        };
        self.search_for_alerts().await?;
        Ok(batch.filter(|batch| !batch.events.is_empty()))
    }

    /// The hub has asked for a batch.
    pub async fn after(&mut self, marks: &HighWaterMarks) -> anyhow::Result<EventBatch> {
        self.skip(marks).await?;
        self.acknowledged = self.offset;
        self.next_batch(true).await
    }

    async fn search_for_alerts(&mut self) -> anyhow::Result<()> {
        // What was sent but not acknowledged may have been lost.
        self.searched = self.searched.max(self.acknowledged);
        while self.flow == Flow::Behind {
            let page = self.events.after(self.searched).await?;
            let Some(last) = page.last() else { break };
            self.searched = last.offset;
            if page.iter().any(|event| event.is_alert()) {
                self.flow = Flow::Urgent;
            }
        }
        Ok(())
    }

    /// Goes to just before the first event that the hub lacks.
    async fn skip(&mut self, marks: &HighWaterMarks) -> anyhow::Result<()> {
        (self.offset, self.sent) = (Offset::START, None);
        loop {
            let page = self.events.after(self.offset).await?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            let Some(next) = page.iter().find(|event| event.game.board == self.board) else {
                self.offset = last.offset;
                continue;
            };
            let Some(&seq) = marks
                .get(&next.id.journal)
                .filter(|&&seq| seq >= next.id.seq)
            else {
                return Ok(());
            };
            // As a rule `seq` and offset rise together, so a journal is skipped in one leap.
            let leap = self
                .events
                .after(next.offset.plus(seq - next.id.seq - 1))
                .await?;
            let is_held = |event: &&_| {
                let event: &StoredEvent = event;
                event.id.journal == next.id.journal && event.id.seq <= seq
            };
            let landing = leap.first().map(AsRef::as_ref).filter(is_held);
            let step = page.iter().map(AsRef::as_ref).rfind(is_held);
            let reached = landing.or(step).unwrap_or(next);
            (self.offset, self.sent) = (reached.offset, Some(reached.id.clone()));
        }
    }

    async fn next_batch(&mut self, asked: bool) -> anyhow::Result<EventBatch> {
        let (after, mut events, mut bytes) = (self.sent(), Vec::new(), 0);
        'pages: loop {
            let page = self.events.after(self.offset).await?;
            if page.is_empty() {
                self.flow = Flow::Live;
                break;
            }
            for event in page {
                if bytes >= BATCH_BYTES {
                    self.fall_behind();
                    break 'pages;
                }
                if self.can_send(&event) {
                    events.push(RawValue::from_string(event.json().to_owned())?);
                    bytes += event.json().len();
                    self.sent = Some(event.id.clone());
                }
                self.offset = event.offset;
            }
        }
        Ok(EventBatch {
            after,
            events,
            asked,
            flow: self.flow,
        })
    }

    /// What this Pi saw under another number stays here, since no board may speak for another.
    fn can_send(&self, event: &StoredEvent) -> bool {
        let fits = event.json().len() <= MAX_BYTES - 2 * BATCH_BYTES;
        if !fits {
            tracing::error!("event {} is too large for the hub", event.cursor());
        }
        fits && event.game.board == self.board
    }
}
