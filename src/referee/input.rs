//! What the referee is told.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{Board, Piece, Square};

use super::{Action, Checkpoint, Settings};
use crate::chess::{BySide, Side};
use crate::rules::{Answer, Question};
use crate::time::Millis;

/// One thing that was sensed or entered. Each has a line in a trace.
#[derive(Clone, Debug)]
pub enum Input {
    /// All 64 squares, White at the bottom.
    Position(Board),
    /// One square changed.
    Square(Square, Option<Piece>),
    Clock(ClockReading),
    /// The board is gone until its next `Position`.
    BoardLost,
    /// The clock is gone until its next reading.
    ClockLost,
    /// Earlier readings had the clock's two sides the wrong way round, so the next is no press.
    ClockTurned,
    /// A game starts from here, in play.
    Game(Box<Fen>),
    Claim(Claim),
    Action(Box<Action>),
    /// What a search has found.
    Answer(Question, Answer),
    /// Something is wrong with the equipment. The TD is told once, until it has `Mended`.
    Fault(Fault, String),
    Mended(Fault),
    /// The settings from here on.
    Settings(Box<Settings>),
    /// The daemon started again, knowing only what a checkpoint holds.
    Restart,
    /// Carry on from this checkpoint. It opens a trace that was cut from a longer one.
    Resume(Box<Checkpoint>),
}

/// What the clock's display shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockReading {
    pub left: BySide<Millis>,
    /// Whose time is being counted. `None` when the clock is stopped.
    pub running: Option<Side>,
    pub flags: BySide<bool>,
}

/// A fault that a driver or the journal sees, and the referee cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    BoardBattery,
    ClockBattery,
    /// The lever says that one side is running while the other's time falls.
    LeverDisagrees,
    /// The board reports too seldom for a lift to be timed.
    SlowBoard,
    UnknownPiece,
    UnsupportedBoard,
    /// The journal cannot store events.
    RecordAtRisk,
}

/// A player's claim, as the TD enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: Side,
    pub kind: ClaimKind,
    /// The TD's finding, where the sensors have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The ruling waits for the TD to accept it. Otherwise it takes effect at once.
    #[serde(default)]
    pub pending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    TouchMove,
    MoveChanged,
    IllegalMove,
    DisplacedPieces,
    FlagFall,
    WrongSetup,
    ClockSetting,
    Threefold,
    FiftyMoves,
    IdenticalPiece,
    Blockade,
    BishopCorner,
    LosingChances,
    ClockKnocked,
    BlockedPress,
    Banging,
    Annoyance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Correct,
    Incorrect,
    Unclear,
}
