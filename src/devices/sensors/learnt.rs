//! What the sensors have worked out, and could not work out again in the middle of a game.

use boardwatch_core::EquipmentFault;
use serde::{Deserialize, Serialize};

use super::piece_set::PieceSet;
use crate::devices::protocols::Half;

/// Stored with the daemon's checkpoint, and written in a trace's `learnt` line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    version: Version,
    /// White sits at the board's far side.
    #[serde(default)]
    pub(super) turned: Option<bool>,
    /// Which half of the clock is White's.
    #[serde(default)]
    pub(super) white_half: Option<Half>,
    /// The calibration of an RFID board.
    #[serde(default, skip_serializing_if = "PieceSet::is_empty")]
    pub(super) pieces: PieceSet,
    /// The faults that have been reported and have not mended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) faults: Vec<EquipmentFault>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

const VERSION: u32 = 1;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or_else(|| {
            format!("the sensors' state has version {version}, and this boardwatch reads {VERSION}")
        })
    }
}
