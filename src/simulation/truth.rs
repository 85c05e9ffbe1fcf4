//! What really happened. Nothing here comes from the hub.

use std::fmt;

use boardwatch_core::chess::{BySide, Outcome, Side};
use serde_json::Value;
use shakmaty::{Chess, Move};
use tokio::time::Instant;

use crate::games::{BoardNumber, GameId};

#[derive(Default)]
pub struct Truth {
    pub games: Vec<TrueGame>,
    pub decisions: Vec<Decision>,
}

pub struct TrueGame {
    pub board: BoardNumber,
    /// `None` for a warm-up.
    pub seat: Option<Seat>,
    pub script: Vec<Move>,
    pub ending: Ending,
    /// The ply before which a player breaks the rules, and how.
    pub offence: Option<(usize, Offence)>,

    pub position: Chess,
    pub plies: Vec<TruePly>,
    pub violation: Option<Violation>,
    pub began: Option<Instant>,
    pub ended: Option<Instant>,
    /// The hub has taken the organiser's confirmation of its result.
    pub is_confirmed: bool,
    /// The board was not watched at some time since the pieces were set up for it.
    pub has_gap: bool,
    /// A Pi has had time to put its first move on record.
    pub was_seen_to_begin: bool,
    /// The organiser confirmed what another game proposed, which goes wherever that game is assigned.
    pub has_borrowed_result: bool,
    /// A card that held some of it has been lost, or has gone back in time.
    pub may_be_lost: bool,
    /// The hub has been seen to have all of it, after its end.
    pub was_whole: bool,
    /// When the hub was last told who plays it. `None` while the players have swapped colours unannounced.
    pub announced: Option<Instant>,
    /// The ids under which a Pi has followed it.
    pub ids: Vec<GameId>,
}

/// A game's place in the pairings, as they were finally announced.
#[derive(Clone)]
pub struct Seat {
    pub round: usize,
    /// 1, or 2 for the return game.
    pub game: usize,
    pub players: BySide<String>,
}

pub struct TruePly {
    pub uci: String,
    /// The squares after it. No other game comes to them.
    pub squares: String,
    pub at: Instant,
    /// A Pi had been watching for long enough to have picked the game up.
    pub was_seen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The players put the kings in the centre.
    Kings(Outcome),
    /// Nothing on the board shows the result.
    Handshake(Outcome),
    Flag(Side),
    /// White is absent, and Black starts the clock.
    NoShow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offence {
    IllegalMove,
    TouchMove,
    FlagFall,
}

pub struct Violation {
    pub offence: Offence,
    pub side: Side,
    pub at: Instant,
    /// The players are still waiting for a TD.
    pub stands: bool,
    pub is_ruled_on: bool,
}

/// One thing that the TDs mean to do once, however often and from however many phones it is sent.
pub struct Decision {
    pub game: usize,
    pub game_id: GameId,
    /// The command, less its id and its TD.
    pub command: Value,
    /// The id and the TD of each tap.
    pub taps: Vec<(String, &'static str)>,
    pub state: DecisionState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecisionState {
    /// No answer has come, so the TD will send it again.
    Unanswered,
    /// The TD was told at once that it was not done.
    Refused,
    /// The hub has said that it is done, or that it is kept for the board.
    Promised(Instant),
    /// The hub lost its journal while it held the decision.
    Dropped,
    TookEffect,
    CameBack,
}

impl Truth {
    /// Whether a record is this game's. A game that no Pi saw begin can leave its id to the next.
    pub fn is_record_of(&self, game: usize, id: &Value) -> bool {
        let has_id = |it: &TrueGame| it.ids.iter().any(|own| id == own.as_str());
        self.games.iter().rposition(has_id) == Some(game)
    }
}

impl TrueGame {
    /// As the results slip has it.
    pub fn score(&self) -> String {
        match self.ending {
            Ending::Kings(outcome) | Ending::Handshake(outcome) => outcome.to_string(),
            Ending::Flag(side) => Outcome::win_for(!side).to_string(),
            Ending::NoShow => "0F-1F".to_owned(),
        }
    }

    pub fn round(&self) -> Option<usize> {
        Some(self.seat.as_ref()?.round)
    }

    /// A return game waits for a forfeit to be entered, since nothing else shows that it is the second.
    pub fn holds_up(&self, later: &Self) -> bool {
        let is_unsettled = self.ending == Ending::NoShow && !self.is_confirmed;
        is_unsettled && (self.board, self.round()) == (later.board, later.round())
    }

    pub fn is_in_play(&self) -> bool {
        !self.plies.is_empty() && self.ended.is_none()
    }
}

impl fmt::Display for TrueGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.seat {
            Some(Seat { round, players, .. }) => {
                write!(f, "{}-{} (round {round}, ", players.white, players.black)?
            }
            None => write!(f, "a warm-up (")?,
        }
        write!(f, "board {})", self.board)
    }
}

impl Offence {
    /// As alerts, claims and penalties name it.
    pub fn kind(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal_move",
            Self::TouchMove => "touch_move",
            Self::FlagFall => "flag_fall",
        }
    }
}

impl Decision {
    pub fn has_tap(&self, id: &Value) -> bool {
        self.taps.iter().any(|(own, _)| id == own)
    }
}
