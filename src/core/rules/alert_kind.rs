//! The kinds of alert. A book names them to switch their detectors off.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

/// What an alert is about. `docs/events.md` says when each kind is raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    /// The game ended before it had been picked up again after a gap.
    EndUnseen,
    /// Both sides' last moves were undone, and have left the record.
    TakenBack,
    /// A time changed in a way that no period, increment or ruling explains.
    ClockJump,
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
    /// A hub has not heard from a board.
    BoardOffline,
    /// A hub has two boards with one number.
    BoardDuplicate,
    /// A board refused an action that had waited for it at a hub.
    ActionRefused,
    /// A kind that only a newer release raises, by name.
    #[serde(untagged)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    Other(ArrayString<40>),
}

impl AlertKind {
    /// Whether this kind is about a board and not about a game, and so outlasts the game.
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

    /// The level of this kind of alert, unless the sensors leave it in doubt.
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

/// Whether an alert blames a player, as a violation does and a notice does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AlertLevel {
    Violation,
    Notice,
}
