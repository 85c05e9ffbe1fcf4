//! Reads the games that a report is about.

use std::path::Path;

use boardwatch_core::AlertId;
use jiff::SignedDuration;

use super::marks::{Mark, Marks};
use super::report::Report;
use crate::games::{GameKey, GameRecord, ListedGame, Offset};
use crate::store::{Error, JournalReader};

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
    /// one after it.
    pub fn narrow_to(&mut self, back: usize) {
        let (mut evening, mut count, mut next) = (0, 0, None);
        let mut kept = Vec::new();
        for game in self.games.drain(..).rev() {
            let began = game.summary.started_at;
            let is_apart =
                (began.zip(next)).is_some_and(|(at, next)| at.duration_until(next) > NIGHT);
            if is_apart || count == MAX_GAMES {
                (evening, count) = (evening + 1, 0);
            }
            (count, next) = (count + 1, began.or(next));
            kept.extend((evening == back).then_some(game));
        }
        kept.reverse();
        (self.games, self.has_earlier) = (kept, evening > back);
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
