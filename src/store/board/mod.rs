//! A board's journal: its events, the evidence for them, and a checkpoint.
//!
//! A `journal` id and a `seq` name one event for good. So the id is renewed whenever the next
//! start could count from an earlier `seq` than was shown: when the disk begins to fail, and when
//! the database is new, or not as this board left it. An image of the whole card that has been put
//! back shows no sign of that, so the journal is also compared with what the hub has.

mod evidence;
mod mark;
mod tables;

use std::collections::HashMap;
use std::mem;
use std::path::Path;
use std::time::{Duration, Instant};

use boardwatch_core::{Event, EventKind, GameNumber};
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::files::StateDir;
use super::history::History;
use super::hub::HeldEvents;
use super::journal::{Journal, StoreReport};
use super::numbering::Numbering;
use crate::games::{BoardNumber, GameId, JournalId, Offset};
use crate::machine;
use evidence::WaitingEvidence;
pub use mark::Origin;

/// Evidence with no event waits this long, or until there is this much, to spare the SD card.
const BATCH_TIME: Duration = Duration::from_secs(30);
const BATCH_BYTES: usize = 64 << 10;
const CACHE_PAGES: u32 = 20;
/// How much evidence is kept while the disk fails: about a dozen blitz games.
pub(super) const UNSTORED_EVIDENCE_BYTES: usize = 1 << 20;

/// Where the journal stood when a daemon started.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunStart {
    pub after: Offset,
    /// The game that was on the board.
    pub game_id: GameId,
}

pub struct BoardJournal {
    journal: Journal,
    origin: Origin,
    /// The event that the mark names, if it is known to be right.
    marked: Option<Offset>,
    numbering: Numbering,
    evidence: WaitingEvidence,
    evidence_cap: i64,
    /// When the oldest waiting evidence came.
    waiting_since: Option<Instant>,
    lacks_opening: bool,
    /// What became of the last file, to be told once the new one has had a commit.
    loss: Option<String>,
    reports: Vec<StoreReport>,
}

impl BoardJournal {
    /// Also returns the last checkpoint. Nothing is written until the first commit, so the caller
    /// can still refuse that checkpoint.
    pub fn open(
        directory: StateDir,
        board: BoardNumber,
        evidence_cap: i64,
    ) -> anyhow::Result<(Self, Option<String>)> {
        let (journal, state) = Journal::open(directory, CACHE_PAGES, tables::read_state)?;
        let state = state.flatten();
        let mut numbering = Numbering::new(board, JournalId::random(), journal.history().end());
        let origin = match (mark::origin(journal.directory(), journal.history()), &state) {
            (Origin::Own | Origin::Unmarked, Some(state)) if state.board != board => Origin::Copied,
            // The damage is reported, and says more.
            (_, None) if journal.history().damage().is_some() => Origin::Unmarked,
            (origin, _) => origin,
        };
        if let (Origin::Own, Some(state)) = (origin, &state) {
            numbering.last = state.last.clone();
        }
        let journal = Self {
            journal,
            origin,
            marked: None,
            numbering,
            evidence: WaitingEvidence::default(),
            evidence_cap,
            waiting_since: None,
            lacks_opening: false,
            loss: None,
            reports: Vec::new(),
        };
        Ok((journal, state.map(|state| state.checkpoint)))
    }

    /// Searches the whole database for damage, which the next commit then deals with.
    pub fn check(&self) {
        self.journal.check();
    }

    pub fn history(&self) -> &History {
        self.journal.history()
    }

    pub fn directory(&self) -> &Path {
        self.journal.directory()
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Whether the hub has other events than ours under the present journal id.
    pub fn differs_from(&self, hub: &HeldEvents) -> Result<bool, Error> {
        let Numbering { last, offset, .. } = &self.numbering;
        let Some(&seq) = hub.marks.get(&last.journal) else {
            return Ok(false);
        };
        if seq > last.seq {
            return Ok(true);
        }
        let page = (self.history()).events_after(offset.plus(seq.max(0) - last.seq - 1))?;
        let ours = (page.first()).filter(|it| it.id.journal == last.journal && it.id.seq == seq);
        let both = ours.zip(hub.digests.get(&last.journal));
        Ok(both.is_some_and(|(ours, theirs)| ours.digest() != *theirs))
    }

    /// Gives the events since `start` a journal id of their own, and every game since then a new id,
    /// since the image may have been made during any. Returns those by the old ones. Commit before
    /// it, and again after it.
    pub fn branch(
        &mut self,
        start: &RunStart,
        on_board: &GameId,
    ) -> Result<HashMap<GameId, GameId>, Error> {
        let (last, games) = self.journal.rewrite(|database| {
            let last = tables::rename_events(database, &self.numbering.last, start)?;
            Ok((last, tables::rename_games(database, start, on_board)?))
        })?;
        (self.numbering.last, self.marked) = (last, None);
        Ok(games)
    }

    /// Whether evidence was lost, so that the game's trace needs [`Self::open_trace`] again.
    pub fn lacks_opening(&self) -> bool {
        self.lacks_opening
    }

    /// Adds trace lines that can be replayed with nothing before them.
    pub fn open_trace(&mut self, game_id: &GameId, number: GameNumber, lines: &str) {
        self.lacks_opening = false;
        self.waiting_since.get_or_insert_with(machine::now);
        self.evidence.open_trace(game_id, number, lines);
    }

    /// Adds trace lines to the next commit.
    pub fn add_evidence(&mut self, game_id: &GameId, lines: &str) {
        self.waiting_since.get_or_insert_with(machine::now);
        self.evidence.add(game_id, lines);
    }

    /// Whether to commit although there is no event. Ask every second or so.
    pub fn is_due(&self) -> bool {
        let has_waited = self
            .waiting_since
            .is_some_and(|it| machine::now() - it >= BATCH_TIME);
        let bytes = self.evidence.bytes();
        let has_cause = has_waited || bytes >= BATCH_BYTES || !self.reports.is_empty();
        self.journal.is_due(has_cause) || bytes > UNSTORED_EVIDENCE_BYTES
    }

    /// Stores the events with the waiting evidence and the checkpoint, and then shows them.
    pub fn commit(&mut self, events: &[(GameId, Event)], checkpoint: &str) {
        let was_failing = self.journal.is_failing();
        let stored = match self.store(events, checkpoint) {
            Err(Error::Damaged(_)) => self.store(events, checkpoint),
            stored => stored,
        };
        if let Err(error) = stored {
            return self.show_unstored(events, &error);
        }
        (self.evidence, self.waiting_since) = Default::default();
        if let Err(error) = self.mark() {
            tracing::debug!("the journal's mark stays as it is: {error}");
        }
        self.reports
            .extend(was_failing.then_some(StoreReport::Restored));
        self.reports.extend(self.loss.take().map(|how| {
            StoreReport::AtRisk(format!(
                "Earlier games are missing from the journal: {how}. A new journal has begun."
            ))
        }));
        // Between games, no alert can be kept waiting by it.
        if events
            .iter()
            .any(|(_, it)| matches!(it.kind, EventKind::Game(_)))
        {
            self.journal.fold_log();
        }
    }

    pub fn take_reports(&mut self) -> Vec<StoreReport> {
        mem::take(&mut self.reports)
    }

    pub fn close(self) {
        let unstored = self.history().recent().unstored().count();
        if unstored > 0 {
            tracing::error!("events that were shown but could not be stored: {unstored}");
        }
        self.journal.close();
    }

    fn mark(&mut self) -> Result<(), Error> {
        let end = self.history().end();
        if self.marked != Some(end) {
            mark::write(self.directory(), self.history().cursor_at(end)?.as_deref())?;
            self.marked = Some(end);
        }
        Ok(())
    }

    fn store(&mut self, events: &[(GameId, Event)], checkpoint: &str) -> Result<(), Error> {
        if let (_, Some(new_file)) = self.journal.connect()? {
            let shift = self.history().recent().move_after(new_file.last);
            self.numbering.offset = self.numbering.offset.plus(shift);
            self.marked = None;
            if new_file.loss.is_some() {
                self.numbering.renew();
                self.lacks_opening = !self.evidence.ends_with_opening();
                self.loss = new_file.loss;
            }
        }
        let mut numbering = self.numbering.clone();
        let stamp = |(game_id, event)| numbering.stamp(game_id, event, true);
        let events: Vec<_> = events.iter().cloned().map(stamp).collect();
        self.journal.store(&events, |database| {
            let bytes = tables::add_evidence(database, self.evidence.batches(), self.evidence_cap)?;
            tables::write_state(database, &numbering, bytes, checkpoint)
        })?;
        self.numbering = numbering;
        Ok(())
    }

    fn show_unstored(&mut self, events: &[(GameId, Event)], error: &Error) {
        if self.journal.fail() {
            self.numbering.renew();
            self.reports.push(StoreReport::AtRisk(format!(
                "Events cannot be stored in {} ({error}). The board is still watched, but leave \
                 it switched on until this is mended, and have the players keep score.",
                self.directory().display()
            )));
        }
        if self.evidence.bytes() > UNSTORED_EVIDENCE_BYTES {
            (self.evidence, self.lacks_opening) = (WaitingEvidence::default(), true);
        }
        let stamp = |(game_id, event)| self.numbering.stamp(game_id, event, false);
        let events: Vec<_> = events.iter().cloned().map(stamp).collect();
        self.journal.show_unstored(&events);
    }
}
