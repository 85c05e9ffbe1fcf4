//! What the referee reports, and what the TD and the players put to it. Events are the record:
//! they are stored and never recomputed.

mod action;
mod alert;
mod claim;
mod draw_odds;
mod move_edit;
mod ruling;
mod sink;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use action::{
    Action, ActionKind, ActionRefusal, ActionTaken, Admission, ByNumber, DismissalReason,
    TermsInForce,
};
pub use alert::{Alert, AlertStatus, AlertUpdate, Evidence, EvidenceStep};
pub use claim::{Claim, ClaimKind, Verdict};
pub use move_edit::{MoveEdit, Renumbering};
pub use ruling::{
    AddedTime, NewClock, Occurrence, RestorePoint, Ruling, RulingChange, RulingStatus,
};
pub use sink::{EventSink, LastIds};

pub use crate::rules::{AlertKind, AlertLevel};

use crate::chess::{Outcome, Side};
use crate::ids::{ActionId, ChessEventId, GameNumber};
use crate::rules::{EventTerms, TimeControl};
use crate::time::{Millis, Moment};

/// One thing that the referee has decided. Its JSON form is described in `docs/events.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    /// When it was decided.
    pub ms: Moment,
    pub game_number: GameNumber,
    /// The actions of this game that can now be undone. The latest list in a game is the true one:
    /// every action has one, as does any other step that changes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoable: Option<Vec<ActionId>>,
}

/// What an [`Event`] reports. In JSON, the variant is its `type`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventKind {
    /// Play has begun, from this position.
    GameStart {
        fen: String,
        book: String,
        time_control: Option<TimeControl>,
        #[serde(flatten)]
        terms: EventTerms,
    },
    /// A move goes on record.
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
        /// Moves are missing, so the FEN's move number is only the least that it can be.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        number_unknown: bool,
    },
    /// The TD is told of a violation, or given a notice.
    Alert(Box<Alert>),
    /// An earlier alert has a new status or text.
    AlertUpdate(AlertUpdate),
    /// A claim has been ruled on.
    Ruling(Box<Ruling>),
    /// The TD has done something.
    Action(Box<ActionTaken>),
    /// The result is known, or has changed.
    Result {
        result: Outcome,
        reason: EndReason,
        text: String,
        /// The loser made no move, so no game was played.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        forfeit: bool,
    },
    /// The game has left the board.
    Game(FinalRecord),
    /// The game counts for this chess event. Whoever keeps the games says so, and never a referee.
    CountsFor {
        event: ChessEventId,
        /// It is said of the games after this one, which keeps its own.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        next: bool,
    },
}

/// A half-move on record.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct MoveMade {
    /// Counts the game's half-moves, from 1.
    pub ply: u32,
    pub side: Side,
    pub uci: String,
    /// An illegal move is written with both its squares, as in `Ng1-g3`.
    pub san: String,
    /// The position after the move.
    pub fen: String,
    pub legal: bool,
    /// The move was worked out from the position after a gap, so its place in the order is a guess.
    pub recovered: bool,
    /// The move was not seen, and the TD has entered or confirmed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub entered: bool,
    /// It is told because the TD has edited the moves, and has not just been played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_edit: bool,
    /// Moves are missing before it, so its move number is only the least that it can be.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub number_unknown: bool,
    /// The mover's time after the press.
    pub clock_ms: Option<Millis>,
    /// When the move's first piece was lifted. `None` if it is `entered`, and in release 0.1.0.
    pub lifted_ms: Option<Moment>,
    /// When the move's last piece landed. `None` if it is `entered`, and in release 0.1.0.
    pub landed_ms: Option<Moment>,
    /// How much better the sensors bear this move out than its closest rival.
    pub margin: Option<u32>,
}

/// Why a game has its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Checkmate,
    Stalemate,
    /// The players signalled it, with the kings or with a result piece.
    KingsSignal,
    Flag,
    BothFlags,
    /// A flag, an offence or a resignation, against a player who cannot mate.
    NoMatingMaterial,
    /// A loss for breaking a rule.
    Infraction,
    DrawClaim,
    DeadPosition,
    Fivefold,
    SeventyFiveMoves,
    /// The TD entered the result.
    Td,
    Annulled,
    /// An earlier result no longer holds.
    Withdrawn,
}

/// A game, once it is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinalRecord {
    /// The FEN that the game started from.
    pub start: String,
    /// UCI, with illegal moves that stood.
    pub moves: Vec<String>,
    /// The board after the last move.
    pub position: String,
    pub result: Outcome,
    pub reason: Option<EndReason>,
}
