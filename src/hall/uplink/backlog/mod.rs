//! Which of the journal's events the hub is to be sent next.

#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::backend::Backend;
use crate::hall::protocol::message::{EventBatch, Flow, MOST_BYTES};
use crate::store::{BoardNumber, EventId, HighWaterMarks, Offset, StoredEvent};

/// Small enough that the batches in flight cost another board's alert a few milliseconds.
const BATCH_BYTES: usize = 16 << 10;
/// With this many events sent and none acknowledged, the hub is not listening.
const MOST_UNACKNOWLEDGED: Offset = 128;

pub struct Backlog<H> {
    hall: H,
    board: BoardNumber,
    flow: Flow,
    /// How far the journal has been sent, and the last event that was.
    position: Offset,
    sent: Option<EventId>,
    acknowledged: Offset,
    /// How far it has been searched for an alert.
    searched: Offset,
}

impl<H: Backend> Backlog<H> {
    /// Events up to `end` are from an earlier run, so none of them is urgent.
    pub fn new(hall: H, board: BoardNumber, end: Offset) -> Self {
        Self {
            hall,
            board,
            flow: Flow::Behind,
            position: 0,
            sent: None,
            acknowledged: 0,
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
        self.sent.is_some() && self.acknowledged < self.position
    }

    pub fn acknowledge(&mut self, mark: &EventId) {
        if let Some(sent) = self.sent.as_ref().filter(|s| s.journal == mark.journal) {
            let since = sent.seq.saturating_sub(mark.seq).max(0);
            self.acknowledged = self.acknowledged.max(self.position - since);
        }
    }

    /// Sends nothing more until the hub asks.
    pub fn fall_behind(&mut self) {
        if self.flow == Flow::Live {
            self.flow = Flow::Behind;
        }
    }

    /// The journal has grown. Returns what to send unasked.
    pub fn grown(&mut self) -> anyhow::Result<Option<EventBatch>> {
        if self.position - self.acknowledged > MOST_UNACKNOWLEDGED {
            self.fall_behind();
        }
        let batch = (self.flow == Flow::Live).then(|| self.next_batch(false));
        let batch = batch.transpose()?;
        self.search_for_alerts()?;
        Ok(batch.filter(|batch| !batch.events.is_empty()))
    }

    /// The hub has asked for a batch.
    pub fn after(&mut self, have: &HighWaterMarks) -> anyhow::Result<EventBatch> {
        self.skip(have)?;
        self.acknowledged = self.position;
        self.next_batch(true)
    }

    fn search_for_alerts(&mut self) -> anyhow::Result<()> {
        // What was sent but not acknowledged may have been lost.
        self.searched = self.searched.max(self.acknowledged);
        while self.flow == Flow::Behind {
            let page = self.hall.events_after(self.searched)?;
            let Some(last) = page.last() else { break };
            self.searched = last.position;
            if page.iter().any(|entry| is_alert(entry)) {
                self.flow = Flow::Urgent;
            }
        }
        Ok(())
    }

    /// Goes to just before the first event that the hub lacks.
    fn skip(&mut self, have: &HighWaterMarks) -> anyhow::Result<()> {
        (self.position, self.sent) = (0, None);
        loop {
            let page = self.hall.events_after(self.position)?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            let Some(next) = page.iter().find(|entry| entry.board == self.board) else {
                self.position = last.position;
                continue;
            };
            let Some(&seq) = have.get(&next.journal).filter(|&&seq| seq >= next.seq) else {
                return Ok(());
            };
            // As a rule `seq` and position rise together, so a journal is skipped in one leap.
            let leap = self
                .hall
                .events_after(next.position.saturating_add(seq - next.seq) - 1)?;
            let is_held = |entry: &&_| {
                let entry: &StoredEvent = entry;
                entry.journal == next.journal && entry.seq <= seq
            };
            let landing = leap.first().map(AsRef::as_ref).filter(is_held);
            let step = page.iter().map(AsRef::as_ref).rfind(is_held);
            let reached = landing.or(step).unwrap_or(next);
            (self.position, self.sent) = (reached.position, Some(reached.mark()));
        }
    }

    fn next_batch(&mut self, asked: bool) -> anyhow::Result<EventBatch> {
        let (after, mut events, mut bytes) = (self.sent(), Vec::new(), 0);
        'pages: loop {
            let page = self.hall.events_after(self.position)?;
            if page.is_empty() {
                self.flow = Flow::Live;
                break;
            }
            for entry in page {
                if bytes >= BATCH_BYTES {
                    self.fall_behind();
                    break 'pages;
                }
                if self.can_send(&entry) {
                    events.push(RawValue::from_string(entry.json.clone())?);
                    bytes += entry.json.len();
                    self.sent = Some(entry.mark());
                }
                self.position = entry.position;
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
    fn can_send(&self, entry: &StoredEvent) -> bool {
        let fits = entry.json.len() <= MOST_BYTES - 2 * BATCH_BYTES;
        if !fits {
            tracing::error!("event {} is too large for the hub", entry.cursor());
        }
        fits && entry.board == self.board
    }
}

fn is_alert(entry: &StoredEvent) -> bool {
    #[derive(Deserialize)]
    struct Head<'a> {
        r#type: &'a str,
    }
    serde_json::from_str(&entry.json).is_ok_and(|head: Head<'_>| head.r#type == "alert")
}
