//! What a player can claim.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use crate::chess::Side;

/// A player's claim, as the TD enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Claim {
    pub by: Side,
    pub kind: ClaimKind,
    /// The TD's finding of fact, which prevails over the record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The move that the claimant has written down and not played, in SAN.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>", optional))]
    pub written: Option<ArrayString<20>>,
    /// The ruling waits for the TD to accept it. Otherwise it takes effect at once.
    #[serde(default)]
    pub pending: bool,
    /// Nobody claimed: the TD stepped in, and `by` is the player who could have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stepped_in: bool,
}

impl Claim {
    /// A claim with no finding of the TD's, whose ruling takes effect at once.
    pub fn new(by: Side, kind: ClaimKind) -> Self {
        Self {
            by,
            kind,
            verdict: None,
            written: None,
            pending: false,
            stepped_in: false,
        }
    }
}

/// What is claimed. `docs/claims.md` says how each kind is ruled on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// The TD's own finding on a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Correct,
    Incorrect,
    Unclear,
}
