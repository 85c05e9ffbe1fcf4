//! Reads the games that a report is about.

use std::collections::BTreeMap;
use std::path::Path;

use boardwatch_core::{AlertId, ChessEventId};
use jiff::SignedDuration;

use super::marks::{Mark, Marks};
use super::report::Report;
use crate::games::{CurrentEvent, GameKey, GameRecord, ListedGame, Offset};
use crate::store::{Error, JournalReader, current_event};

/// No game begins for this long between one evening and the next.
const NIGHT: SignedDuration = SignedDuration::from_hours(6);
/// The most games of one evening: ten rounds of the largest hall.
const MAX_GAMES: usize = 5_000;

/// A stored game, with what the TD has said of its alerts.
pub struct ReviewedGame {
    pub game: GameKey,
    pub record: GameRecord,
    pub marks: Vec<Mark>,
}

impl ReviewedGame {
    /// Whether the TD has marked an alert right or wrong.
    pub fn is_right(&self, alert: AlertId) -> Option<bool> {
        self.marks.iter().find(|it| it.alert == alert)?.right
    }
}

/// Some of a journal's games, oldest first.
pub struct Evening {
    pub games: Vec<ListedGame>,
    /// Whether [`Self::narrow_to`] has left out earlier games.
    has_earlier: bool,
    journal: JournalReader,
    marks: Marks,
}

impl Evening {
    /// All the games of the journal in this state directory.
    pub fn open(journal: JournalReader, directory: &Path) -> Result<Self, Error> {
        let journal = journal.indexed()?;
        Ok(Self {
            games: journal.games()?,
            has_earlier: false,
            journal,
            marks: Marks::read(directory)?,
        })
    }

    /// Keeps the games of one evening, `back` before the latest. A game with no date goes with the
    /// one after it. No evening spans two events, and the latest is the current event's, even if
    /// that has no game yet.
    pub fn narrow_to(&mut self, back: usize, current: &CurrentEvent) {
        const CURRENT: usize = usize::MAX;
        let events = self.games.iter().map(|it| it.summary.event.clone());
        let last_places: BTreeMap<_, _> = events.zip(0..).collect();
        let event_of = |game: &ListedGame| match current.includes(game) {
            true => CURRENT,
            false => last_places[&game.summary.event],
        };
        // A hub lists undated games as they came, which can mix the events.
        self.games.sort_by_key(event_of);
        let (mut evening, mut count, mut next, mut event) = (0, 0, None, CURRENT);
        let mut kept = Vec::new();
        for game in self.games.drain(..).rev() {
            let is_other_event = std::mem::replace(&mut event, event_of(&game)) != event;
            let began = game.summary.started_at;
            let is_apart =
                (began.zip(next)).is_some_and(|(at, next)| at.duration_until(next) > NIGHT);
            if is_other_event || is_apart || count == MAX_GAMES {
                (evening, count) = (evening + 1, 0);
            }
            (count, next) = (count + 1, began.or(next));
            kept.extend((evening == back).then_some(game));
        }
        kept.reverse();
        (self.games, self.has_earlier) = (kept, evening > back);
    }

    /// Leaves out the games that have been put away. `of_hall` is a hub's event.
    pub fn keep_current(&mut self, of_hall: Option<ChessEventId>) -> Result<(), Error> {
        let current = current_event(&self.journal, of_hall)?;
        self.games.retain(|it| current.includes(it));
        Ok(())
    }

    pub fn read(&self, game: &GameKey) -> Result<ReviewedGame, Error> {
        Ok(ReviewedGame {
            game: game.clone(),
            record: self.journal.record(game, Offset::END)?,
            marks: self.marks.of(game),
        })
    }

    pub fn report(&self) -> Result<Report, Error> {
        let games = self.games.iter().map(|it| self.read(&it.game));
        let mut report: Report = games.collect::<Result<_, _>>()?;
        report.has_earlier = self.has_earlier;
        Ok(report)
    }
}
