//! What a list of games needs to know of each.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::{EventTerms, TimeControl};
use boardwatch_core::{
    ActionKind, AlertLevel, ChessEventId, EndReason, EventKind, GameDetails, TermsInForce,
};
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
    /// With any handicap, and as it was last corrected.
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
    /// The chess event that it counts for, once a TD has begun one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub event: Option<ChessEventId>,
    /// The event that began while it was still on the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub next_event: Option<ChessEventId>,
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
            EventKind::CountsFor { event, next: true } => self.next_event = Some(event.clone()),
            EventKind::CountsFor { event, .. } => {
                (self.event, self.next_event) = (Some(event.clone()), None);
            }
            EventKind::Action(taken) => match &taken.action.kind {
                ActionKind::Details { details, next, .. } if *next => {
                    self.next_details = Some(details.clone());
                }
                ActionKind::Details { details, .. } => {
                    self.set_details(details, taken.in_force.clone());
                }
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

    /// Without the terms `in_force`, as from an older board or for a past game, the details must do.
    fn set_details(&mut self, details: &GameDetails, in_force: Option<TermsInForce>) {
        if let Some(now) = in_force {
            (self.book, self.time_control, self.terms) =
                (Some(now.book), now.time_control, now.terms);
        } else if self.begun {
            // The announced time control must not replace the handicap that was worked out from it.
            let is_new = details.time_control != self.details.time_control;
            let new = details.time_control.clone().filter(|_| is_new);
            self.time_control = new
                .or(self.time_control_for(details))
                .or(self.time_control.take());
            self.book = details.book.clone().or(self.book.take());
            self.terms = details.terms.or(self.terms);
        } else {
            (self.book, self.time_control) = (details.book.clone(), details.time_control.clone());
            self.terms = details.terms;
        }
        self.details = details.clone();
    }

    /// The game's time control, if its players are as `details` has them but for their names and
    /// colours. A handicap goes with the player, and odds that were written out stay with the colour.
    pub fn time_control_for(&self, details: &GameDetails) -> Option<TimeControl> {
        let entrants = |it: &GameDetails| {
            Side::BOTH.map(|side| (it.players[side].rating, it.players[side].standing))
        };
        let (control, [white, black]) = (self.time_control.as_ref()?, entrants(&self.details));
        let is_by_colour = (self.details.time_control.as_ref()).is_some_and(TimeControl::has_odds);
        match entrants(details) {
            now if now == [white, black] => Some(control.clone()),
            now if now == [black, white] && is_by_colour => Some(control.clone()),
            now => (now == [black, white]).then(|| control.reversed()),
        }
    }

    /// Whether it belongs in a list of games. A forfeit has a result and no play.
    pub fn is_a_game(&self) -> bool {
        self.begun || self.reason.is_some()
    }
}
