//! A game's result, and why.

use serde::{Deserialize, Serialize};

use crate::chess::Outcome;
use crate::events::{Action, ActionKind, EndReason, EventKind};

/// What a `result` event says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub result: Outcome,
    pub reason: EndReason,
    pub text: String,
    /// The loser made no move, so no game was played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
}

impl Conclusion {
    pub fn new(result: Outcome, reason: EndReason, text: impl Into<String>) -> Self {
        Self {
            result,
            reason,
            text: text.into(),
            forfeit: false,
        }
    }

    /// What an event says, if it is a `result`.
    pub fn of(event: &EventKind) -> Option<Self> {
        match event {
            EventKind::Result {
                result,
                reason,
                text,
                forfeit,
            } => Some(Self {
                forfeit: *forfeit,
                ..Self::new(*result, *reason, text)
            }),
            _ => None,
        }
    }

    pub fn withdrawn() -> Self {
        let text = "The result is set aside, and the game goes on.";
        Self::new(Outcome::Unknown, EndReason::Withdrawn, text)
    }

    pub fn is_withdrawal(&self) -> bool {
        self.reason == EndReason::Withdrawn
    }

    /// Whether the players have ended the game with a signal that cannot stand without the TD.
    pub fn is_left_to_td(&self) -> bool {
        (self.reason, self.result) == (EndReason::KingsSignal, Outcome::Unknown)
    }

    /// Whether the last move ended the game, with no claim or signal.
    pub fn is_on_the_board(&self) -> bool {
        use EndReason::{Checkmate, DeadPosition, Fivefold, SeventyFiveMoves, Stalemate};
        matches!(
            self.reason,
            Checkmate | Stalemate | DeadPosition | Fivefold | SeventyFiveMoves
        )
    }
}

impl From<Conclusion> for EventKind {
    fn from(conclusion: Conclusion) -> Self {
        Self::Result {
            result: conclusion.result,
            reason: conclusion.reason,
            text: conclusion.text,
            forfeit: conclusion.forfeit,
        }
    }
}

impl Action {
    /// The result that this action enters, if it enters one.
    pub fn conclusion(&self) -> Option<Conclusion> {
        let (result, reason) = match self.kind {
            ActionKind::Result { result } if result == Outcome::Unknown => {
                (result, EndReason::Withdrawn)
            }
            ActionKind::Result { result } => (result, EndReason::Td),
            ActionKind::Annul => (Outcome::Unknown, EndReason::Annulled),
            _ => return None,
        };
        Some(Conclusion::new(result, reason, self.in_words()))
    }
}
