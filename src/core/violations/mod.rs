//! What was wrong with a ply, once decoding has said what it was. What follows from that is for
//! the rulings.

mod displaced;
mod evidence;
mod moves;
mod obligation;
mod touch;
mod turn;

pub use displaced::WrongSquares;
pub use moves::{illegal_move, move_changed, no_move, pawn_left, unseen_promotion, wrong_setup};
pub use obligation::Obligation;
pub use touch::{Touches, touch_move};
pub use turn::{ClockStart, Turn};

use crate::chess::{Move, Side};
use crate::events::{AlertKind, Evidence};
use crate::rules::OffenceKind;
use crate::time::Millis;

/// Something that the TD may need to know of, as plain fact.
#[derive(Clone, Debug)]
pub struct Incident {
    pub nature: Nature,
    pub side: Option<Side>,
    pub ply: u32,
    /// What happened, in a sentence.
    pub account: String,
    /// The rule to cite, where it is narrower than the offence's own.
    pub rule: Option<String>,
    /// The move that should stand, where that is not the one on record.
    pub correct_move: Option<Move>,
    /// What the sensors leave open, each in a sentence.
    pub doubts: Vec<String>,
    pub evidence: Option<Evidence>,
}

/// Whether an incident is held against a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Offence(OffenceKind),
    /// Nobody is blamed.
    Notice(AlertKind),
}

impl Incident {
    pub fn new(nature: Nature, side: Option<Side>, ply: u32, account: String) -> Self {
        Self {
            nature,
            side,
            ply,
            account,
            rule: None,
            correct_move: None,
            doubts: Vec::new(),
            evidence: None,
        }
    }

    pub fn notice(kind: AlertKind, ply: u32, account: String) -> Self {
        Self::new(Nature::Notice(kind), None, ply, account)
    }

    pub fn is_offence(&self) -> bool {
        matches!(self.nature, Nature::Offence(_))
    }
}

/// A length of time in words, such as "1.5 s".
pub fn seconds(length: Millis) -> String {
    let tenths = length.saturating_add(50) / 100;
    format!("{}.{} s", tenths / 10, tenths % 10)
}

/// A list in words, such as "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>, last_joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {last_joint} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
