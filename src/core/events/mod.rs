//! What the referee says. Events are the record: they are stored and never recomputed.

mod action;
mod claim;
mod sink;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use action::{Action, ActionKind, ActionRefusal, Admission, ByNumber, DismissalReason};
pub use claim::{Claim, ClaimKind, Verdict};
pub use sink::{EventSink, LastIds};

use crate::chess::{Outcome, Side};
use crate::ids::{ActionId, AlertId, GameNumber, RulingId};
use crate::rules::{TimeControl, WhoActs};
use crate::time::{Millis, Moment};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    /// When it was decided.
    pub ms: Moment,
    pub game_number: GameNumber,
    /// The actions of this game that can now be undone, if that has changed since its last event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoable: Option<Vec<ActionId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventKind {
    /// Play has begun, from this position.
    GameStart {
        fen: String,
        book: String,
        time_control: Option<TimeControl>,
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
    Ruling(Box<Ruling>),
    /// The TD has done something.
    Action(Box<ActionTaken>),
    /// The result is known, or has changed.
    Result {
        result: Outcome,
        reason: EndReason,
        text: String,
    },
    Game(FinalRecord),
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
    /// When its first piece was lifted. `None` in events of release 0.1.0, as are the next two.
    pub lifted_ms: Option<Moment>,
    /// When its last piece landed.
    pub landed_ms: Option<Moment>,
    /// How much better the sensors bear this move out than its closest rival.
    pub margin: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub id: AlertId,
    pub kind: AlertKind,
    pub level: AlertLevel,
    /// The offender, if there is one.
    pub side: Option<Side>,
    /// The half-move that it concerns; for a flag, the one not completed.
    pub ply: u32,
    pub action: WhoActs,
    /// The book's number for the rule, if one applies.
    pub rule: Option<String>,
    pub text: String,
    /// The first part of `text`: what happened. `None` in events of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    /// The rest of `text`, if there is more: what the book makes of it, or what to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// For a flag, what a claim would yield. `None` while a search is running.
    pub result: Option<Outcome>,
    /// What the sensors leave open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

impl Alert {
    /// A notice that blames nobody. Its id is given when it is raised.
    pub fn notice(kind: AlertKind, ply: u32, text: String) -> Self {
        Self {
            id: AlertId::default(),
            kind,
            level: AlertLevel::Notice,
            side: None,
            ply,
            action: WhoActs::Inform,
            rule: None,
            account: Some(text.clone()),
            advice: None,
            text,
            result: None,
            doubts: Vec::new(),
            evidence: None,
        }
    }

    /// Adds a sentence to the advice, and so to the text.
    pub(crate) fn advise(mut self, sentence: &str) -> Self {
        self.text = format!("{} {sentence}", self.text);
        self.advice = Some(match self.advice {
            Some(advice) => format!("{advice} {sentence}"),
            None => sentence.to_owned(),
        });
        self
    }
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
    /// The clock does not give the announced increment or delay.
    IncrementSetting,
    /// The book lets the TD declare a draw.
    DrawDue,
    /// A mate and a flag came too close together to be put in order.
    CloseFinish,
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
    /// These three are the hub's.
    BoardOffline,
    BoardDuplicate,
    ActionRefused,
    /// A kind that only a newer release raises, by name.
    #[serde(untagged)]
    Other(ArrayString<40>),
}

impl AlertKind {
    /// Whether it is about a board and not about a game, and so outlasts one.
    pub fn is_trouble(self) -> bool {
        matches!(
            self,
            Self::ActionRefused
                | Self::BoardDuplicate
                | Self::BoardLost
                | Self::BoardOffline
                | Self::ClockLost
                | Self::LeverDisagrees
                | Self::LowBattery
                | Self::RecordAtRisk
                | Self::SlowBoard
                | Self::UnknownPiece
                | Self::UnsupportedBoard
        )
    }

    pub fn level(self) -> AlertLevel {
        match self {
            Self::TouchMove
            | Self::IllegalMove
            | Self::DisplacedPieces
            | Self::FlagFall
            | Self::MoveChanged => AlertLevel::Violation,
            _ => AlertLevel::Notice,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertLevel {
    Violation,
    Notice,
}

/// What the sensors showed. Boards are a FEN's first field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The board as sensed before the first step.
    pub before: String,
    /// The board as sensed when the alert was raised.
    pub after: String,
    pub squares: Vec<String>,
    pub steps: Vec<EvidenceStep>,
    /// For touch-move, the moves that were obliged, in SAN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obliged: Vec<String>,
}

/// One thing that a hand did. Pieces are FEN letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum EvidenceStep {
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
    pub status: AlertStatus,
    pub result: Option<Outcome>,
    /// The alert's new text, if that has changed.
    pub text: Option<String>,
    /// The parts of `text`, as in [`Alert`], where it has them.
    pub account: Option<String>,
    pub advice: Option<String>,
}

impl AlertUpdate {
    pub fn new(id: AlertId, status: AlertStatus) -> Self {
        Self {
            id,
            status,
            result: None,
            text: None,
            account: None,
            advice: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertStatus {
    /// It still stands; the update adds to it.
    Open,
    /// It is too late to claim.
    Lapsed,
    /// Later evidence shows that it did not happen.
    Withdrawn,
    /// It has been put right, or ruled on.
    Resolved,
    /// The TD has found that it was innocent.
    Dismissed,
}

/// The answer to a claim. It is advice, which the TD may overrule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub id: RulingId,
    pub kind: ClaimKind,
    pub by: Side,
    /// `None` if it needs the TD's finding.
    pub upheld: Option<bool>,
    pub rule: String,
    pub text: String,
    /// `text` without its opening verdict and rule. `None` in events of release 0.1.0, as is `status`.
    pub reasons: Option<String>,
    /// Its status when it is given. Later actions say how they change it.
    pub status: Option<RulingStatus>,
    /// The action that asked for it, if one did.
    pub asked_by: Option<ActionId>,
    /// It has no effect until the TD accepts or decides it.
    pub pending: bool,
    /// The alert that it settles.
    pub alert: Option<AlertId>,
    pub result: Option<Outcome>,
    #[serde(default, skip_serializing_if = "AddedTime::is_none")]
    pub add_time: AddedTime,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<NewClock>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restore: Option<RestorePoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RulingStatus {
    /// It waits for the TD to accept it, or to make a finding.
    Pending,
    Binding,
    SetAside,
}

/// A ruling's new status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulingChange {
    pub id: RulingId,
    pub status: RulingStatus,
}

/// Time for the TD to add to a clock.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddedTime {
    pub white: Option<Millis>,
    pub black: Option<Millis>,
}

impl AddedTime {
    pub(crate) fn give(&mut self, side: Side, time: Millis) {
        *side.color().fold_wb(&mut self.white, &mut self.black) = Some(time);
    }

    fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// How to set a replacement clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewClock {
    pub white_ms: Millis,
    pub black_ms: Millis,
    pub delay_ms: Millis,
}

/// What to go back to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RestorePoint {
    pub after_ply: u32,
    pub fen: String,
    /// Each side's time then, where a press shows it.
    pub white_ms: Option<Millis>,
    pub black_ms: Option<Millis>,
    /// Whether the book puts the clocks back to those times, or leaves used time used.
    pub clocks_go_back: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionTaken {
    pub action: Action,
    pub text: String,
    /// The earlier rulings whose status it changes. `None` in events of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rulings: Option<Vec<RulingChange>>,
    #[serde(default, skip_serializing_if = "AddedTime::is_none")]
    pub add_time: AddedTime,
}

/// Why a game has its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Checkmate,
    Stalemate,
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
    /// The TD entered it.
    Td,
    Annulled,
    /// An earlier result no longer holds.
    Withdrawn,
}

/// A game, once it is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinalRecord {
    /// The FEN that it started from.
    pub start: String,
    /// UCI, with illegal moves that stood.
    pub moves: Vec<String>,
    /// The board after them.
    pub position: String,
    pub result: Outcome,
    pub reason: Option<EndReason>,
}
