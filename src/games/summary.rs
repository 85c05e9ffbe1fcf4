//! What a list of games needs to know of each.

use boardwatch_core::chess::Outcome;
use boardwatch_core::rules::{EventTerms, TimeControl};
use boardwatch_core::{ActionKind, AlertLevel, EndReason, EventKind, GameDetails};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ids::GameKey;

/// A line of the list of games.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedGame {
    #[serde(flatten)]
    pub game: GameKey,
    #[serde(flatten)]
    pub summary: GameSummary,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameSummary {
    /// Until play begins, a game is only a place for notices and details.
    pub begun: bool,
    /// The pieces have been set up again. The TD can still change the result.
    pub closed: bool,
    #[cfg_attr(test, ts(type = "string | null"))]
    pub started_at: Option<Timestamp>,
    pub details: GameDetails,
    /// What the TD has said about the game after this one.
    pub next_details: Option<Box<GameDetails>>,
    pub book: Option<String>,
    /// With any handicap that was entered before play began.
    pub time_control: Option<TimeControl>,
    /// The event's terms that it is played under.
    #[serde(default)]
    pub terms: EventTerms,
    pub plies: u32,
    pub violations: u32,
    pub result: Outcome,
    pub reason: Option<EndReason>,
    /// The loser made no move.
    #[serde(default)]
    pub forfeit: bool,
}

impl GameSummary {
    pub fn apply(&mut self, event: &EventKind, at: Option<Timestamp>) {
        match event {
            EventKind::GameStart {
                book,
                time_control,
                terms,
                ..
            } => {
                (self.begun, self.started_at) = (true, at);
                (self.book, self.terms) = (Some(book.clone()), *terms);
                self.time_control.clone_from(time_control);
            }
            EventKind::Move(made) => (self.begun, self.plies) = (true, made.ply),
            EventKind::Alert(alert) => {
                self.violations += u32::from(alert.level == AlertLevel::Violation)
            }
            EventKind::TakeBack { ply, .. } => self.plies = ply.saturating_sub(1),
            EventKind::Position { after_ply, .. } => self.plies = *after_ply,
            EventKind::Result {
                result,
                reason,
                forfeit,
                ..
            } => {
                self.set_result(*result, Some(*reason));
                self.forfeit = *forfeit;
            }
            EventKind::Game(game) => {
                self.closed = true;
                self.set_result(game.result, game.reason);
            }
            EventKind::Action(taken) => match &taken.action.kind {
                ActionKind::Details { details, next, .. } if *next => {
                    self.next_details = Some(details.clone());
                }
                ActionKind::Details { details, .. } => self.set_details(details),
                _ => {}
            },
            _ => {}
        }
    }

    fn set_result(&mut self, result: Outcome, reason: Option<EndReason>) {
        // The referee no longer has the terms of a game that has left the board.
        self.result = self.terms.scored(result);
        self.reason = reason.filter(|&reason| reason != EndReason::Withdrawn);
    }

    fn set_details(&mut self, details: &GameDetails) {
        // The announced time control must not replace the handicap that was worked out from it.
        if details.time_control != self.details.time_control {
            self.time_control = details.time_control.clone().or(self.time_control.take());
        }
        self.book = details.book.clone().or(self.book.take());
        self.terms = details.terms.or(self.terms);
        self.details = details.clone();
    }

    /// Whether it belongs in a list of games. A forfeit has a result and no play.
    pub fn is_a_game(&self) -> bool {
        self.begun || self.reason.is_some()
    }
}
