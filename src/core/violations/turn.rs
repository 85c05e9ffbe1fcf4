//! The stretch of time for which a player answers.

use serde::{Deserialize, Serialize};

use crate::chess::{Move, Position, Side};
use crate::decoding::Line;
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// A player's turn, from the opponent's move to their own.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The game before it.
    pub line: &'a Line,
    /// When its move landed, or the present if it is still going on.
    pub until: Moment,
    pub clock_start: ClockStart,
    /// An illegal move that was made in this turn, and taken back. Its pieces have been touched.
    pub attempt: Option<Move>,
    pub sensors: &'a SensorHistory,
}

/// When the clock was started for this game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClockStart {
    NotYet,
    /// It was running already, as when it is left on after the last game.
    Unseen,
    At(Moment),
}

/// How a turn was handed over.
#[derive(Clone, Copy)]
pub enum Handover {
    /// The opponent pressed, or the clock was started. This is when that was seen.
    Press(Moment),
    /// The opponent's move landed, and nothing shows when they let go of the pieces.
    Landing(Moment),
}

impl ClockStart {
    pub fn moment(self) -> Option<Moment> {
        match self {
            Self::At(moment) => Some(moment),
            Self::NotYet | Self::Unseen => None,
        }
    }
}

impl<'a> Turn<'a> {
    pub fn position(self) -> &'a Position {
        self.line.position()
    }

    pub fn side(self) -> Side {
        self.position().turn()
    }

    pub fn ply(self) -> u32 {
        self.line.len() + 1
    }

    /// When the opponent's move landed.
    pub fn opened(self) -> Option<Moment> {
        self.line.last().map(|ply| ply.made.landed)
    }

    /// How the turn began. `None` for a first move, if nothing shows when the game did.
    pub fn handover(self) -> Option<Handover> {
        // The ply may have been paired with an earlier press than the one that really ended it.
        let paired = self.line.last().and_then(|ply| ply.made.press);
        let since = self
            .opened()
            .into_iter()
            .flat_map(|at| self.sensors.clock.presses_from(at));
        let seen_by = self.until + self.sensors.thresholds().clock_lag_ms;
        let theirs = since
            .filter(|it| it.side != self.side() && it.at <= seen_by)
            .take(1);
        let press = paired.iter().chain(theirs).map(|it| it.at).max();
        let started = self
            .clock_start
            .moment()
            .filter(|&at| Some(at) > self.opened());
        press
            .max(started)
            .map(Handover::Press)
            .or(self.opened().map(Handover::Landing))
    }

    /// Whether the players may have a piece that the board does not show.
    pub fn may_have_unseen_piece(self) -> bool {
        self.sensors.has_unknown_piece || self.line.may_have_unseen_piece()
    }

    pub fn began(self) -> Option<Moment> {
        self.handover()
            .map(|(Handover::Press(at) | Handover::Landing(at))| at)
    }
}
