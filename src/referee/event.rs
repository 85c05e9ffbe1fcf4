//! What the referee says. Events are the record: they are stored and never recomputed.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::chess::{Outcome, Side};
use crate::time::{Millis, Moment};

/// Counts the games of one referee, from 1.
pub type GameNumber = u32;
/// Counts the alerts of one referee, from 1.
pub type AlertId = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    /// When it was decided.
    pub ms: Moment,
    pub game_number: GameNumber,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventKind {
    /// Play has begun, from this position.
    GameStart {
        fen: String,
    },
    Move(MoveMade),
    /// This ply and all after it leave the record.
    TakeBack {
        ply: u32,
        /// The position that the record now ends with.
        fen: String,
    },
    /// The game goes on from a position that no move led to, after this many plies.
    Position {
        after_ply: u32,
        fen: String,
    },
    Alert(Box<Alert>),
    AlertUpdate(AlertUpdate),
    /// The result is known.
    Result {
        result: Outcome,
        reason: Ending,
        text: String,
    },
    Game(GameRecord),
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveMade {
    pub ply: u32,
    pub side: Side,
    pub uci: String,
    /// An illegal move is written with both its squares, as in `Ng1-g3`.
    pub san: String,
    /// The position after it.
    pub fen: String,
    pub legal: bool,
    /// Worked out from the position after a gap, so the order of such moves is a guess.
    pub recovered: bool,
    /// The mover's time after the press.
    pub clock_ms: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub id: AlertId,
    pub kind: AlertKind,
    pub level: Level,
    /// The offender, if there is one.
    pub side: Option<Side>,
    /// The half-move that it concerns; for a flag, the one not completed.
    pub ply: u32,
    pub action: WhoActs,
    /// The book's number for the rule, if one applies.
    pub rule: Option<String>,
    pub text: String,
    /// For a flag, what a claim would yield. `None` while a search is running.
    pub result: Option<Outcome>,
    /// What the sensors leave open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    TouchMove,
    IllegalMove,
    DisplacedPieces,
    FlagFall,
    MoveChanged,
    NoMove,
    OutOfTurn,
    Promotion,
    WrongSetup,
    ClockSetting,
    PieceMissing,
    MisreadSquare,
    /// The moves cannot be followed from what the board shows.
    PositionLost,
    ClockStopped,
    ResultConflict,
    BoardLost,
    ClockLost,
    FlickeringSquare,
    LowBattery,
    LeverDisagrees,
    SlowBoard,
    UnknownPiece,
    UnsupportedBoard,
    RecordAtRisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Violation,
    Notice,
}

/// What the book lets the TD do about an alert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhoActs {
    Intervene,
    AwaitClaim,
    Inform,
}

/// What the sensors showed. Boards are a FEN's first field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The board as sensed before the first step.
    pub before: String,
    /// The board as sensed when the alert was raised.
    pub after: String,
    pub squares: Vec<String>,
    pub steps: Vec<Step>,
    /// For touch-move, the moves that were obliged, in SAN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obliged: Vec<String>,
}

/// One thing that a hand did. Pieces are FEN letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Lift {
        ms: Moment,
        square: String,
        piece: char,
    },
    Place {
        ms: Moment,
        square: String,
        piece: char,
    },
    Press {
        ms: Moment,
        side: Side,
    },
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlertUpdate {
    pub id: AlertId,
    pub status: Status,
    pub result: Option<Outcome>,
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It still stands; the update adds to it.
    Open,
    /// It is too late to claim.
    Lapsed,
    /// Later evidence shows that it did not happen.
    Withdrawn,
    /// It has been put right, or ruled on.
    Resolved,
}

/// Why a game has its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Checkmate,
    Stalemate,
    KingsSignal,
    Flag,
}

/// A game, once it is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The FEN that it started from.
    pub start: String,
    /// UCI, with illegal moves that stood.
    pub moves: Vec<String>,
    /// The board after them.
    pub position: String,
    pub result: Outcome,
    pub reason: Option<Ending>,
}
