//! What the sensors have worked out, and could not work out again in the middle of a game.

use boardwatch_core::EquipmentFault;
use boardwatch_core::chess::Outcome;
use serde::{Deserialize, Serialize};

use super::piece_set::PieceSet;
use crate::devices::protocols::ClockHalf;

/// What the sensors have learnt. It is stored with the checkpoint, and is a trace's `learnt` line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    version: CalibrationVersion,
    /// Whether White sits at the board's far side.
    #[serde(default)]
    pub(super) turned: Option<bool>,
    /// Whether the board lies a quarter turn wrong. That turn is undone before `turned` applies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) sideways: bool,
    /// What the result piece on the board signals. The referee is told of each piece only once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) result_piece: Option<Outcome>,
    /// Which half of the clock is White's.
    #[serde(default)]
    pub(super) white_half: Option<ClockHalf>,
    /// Which piece each tag of an RFID board is.
    #[serde(default, skip_serializing_if = "PieceSet::is_empty")]
    pub(super) pieces: PieceSet,
    /// The faults that have been reported and have not mended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) faults: Vec<EquipmentFault>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct CalibrationVersion;

const VERSION: u32 = 1;

impl From<CalibrationVersion> for u32 {
    fn from(_: CalibrationVersion) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for CalibrationVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or_else(|| {
            format!("the sensors' state has version {version}, and this boardwatch reads {VERSION}")
        })
    }
}
