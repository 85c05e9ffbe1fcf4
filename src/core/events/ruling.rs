//! Rulings: the answers to claims, and what they ask the TD to do.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{ClaimKind, EndReason};
use crate::chess::{Outcome, Side};
use crate::ids::{ActionId, AlertId, RulingId};
use crate::time::Millis;

/// The answer to a claim. It is advice, which the TD may overrule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ruling {
    pub id: RulingId,
    pub kind: ClaimKind,
    /// Who made the claim.
    pub by: Side,
    /// `None` if the claim needs the TD's finding.
    pub upheld: Option<bool>,
    pub rule: String,
    pub text: String,
    /// `text` without its opening verdict and rule. `None` in events of release 0.1.0.
    pub reasons: Option<String>,
    /// The one question that the record leaves open, which also ends `text`. Yes upholds the claim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The ruling's status when it is given, which [`ActionTaken::rulings`](super::ActionTaken) may
    /// later change. `None` in events of release 0.1.0.
    pub status: Option<RulingStatus>,
    /// The action that asked for the ruling, if one did.
    pub asked_by: Option<ActionId>,
    /// The ruling has no effect until the TD accepts or decides it.
    pub pending: bool,
    /// The alert that the ruling settles.
    pub alert: Option<AlertId>,
    /// The result that the ruling gives the game.
    pub result: Option<Outcome>,
    /// Why the game would have that result. `None` in events of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<EndReason>,
    /// With that result, the loser has made no move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// The pending rulings that have nothing left to decide, now that this one is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sets_aside: Vec<RulingId>,
    #[serde(default, skip_serializing_if = "AddedTime::is_none")]
    pub add_time: AddedTime,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<NewClock>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restore: Option<RestorePoint>,
    /// For a repetition, each time that the position has stood, the earliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub occurrences: Vec<Occurrence>,
}

/// One time that a repeated position stood, or will once a written move is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Occurrence {
    /// The move that led to it, as in `5...Ng8`. `None` at the start of the record.
    pub after: Option<String>,
    /// That move, in UCI.
    pub uci: Option<String>,
    pub fen: String,
    /// That move is written down, and has not been played.
    pub is_written: bool,
}

/// Whether a ruling has effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RulingStatus {
    /// The ruling waits for the TD to accept it, or to make a finding.
    Pending,
    Binding,
    /// The TD has overruled the ruling, or undone the claim, or decided the matter otherwise.
    SetAside,
}

/// A ruling's new status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RulingChange {
    pub id: RulingId,
    pub status: RulingStatus,
}

/// Time for the TD to add to a clock.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AddedTime {
    pub white: Option<Millis>,
    pub black: Option<Millis>,
}

impl AddedTime {
    pub(crate) fn give(&mut self, side: Side, time: Millis) {
        *side.color().fold_wb(&mut self.white, &mut self.black) = Some(time);
    }

    pub(super) fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// How to set a replacement clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NewClock {
    pub white_ms: Millis,
    pub black_ms: Millis,
    pub delay_ms: Millis,
}

/// The position and times that a ruling takes the game back to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RestorePoint {
    pub after_ply: u32,
    pub fen: String,
    /// White's time then, where a press shows it.
    pub white_ms: Option<Millis>,
    /// Black's time then, where a press shows it.
    pub black_ms: Option<Millis>,
    /// Whether the book puts the clocks back to those times, or leaves used time used.
    pub clocks_go_back: bool,
}
