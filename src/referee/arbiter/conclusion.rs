//! A game's result, and why.

use serde::{Deserialize, Serialize};

use crate::chess::Outcome;
use crate::referee::{Action, Deed, Ending, EventKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub result: Outcome,
    pub reason: Ending,
    pub text: String,
}

impl Conclusion {
    pub fn new(result: Outcome, reason: Ending, text: impl Into<String>) -> Self {
        Self {
            result,
            reason,
            text: text.into(),
        }
    }

    pub fn withdrawn() -> Self {
        let text = "The result is set aside, and the game goes on.";
        Self::new(Outcome::Unknown, Ending::Withdrawn, text)
    }

    pub fn is_withdrawal(&self) -> bool {
        self.reason == Ending::Withdrawn
    }

    /// Whether the last move brought it about, with no word from anyone.
    pub fn is_on_the_board(&self) -> bool {
        use Ending::{Checkmate, DeadPosition, Fivefold, SeventyFiveMoves, Stalemate};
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
        }
    }
}

impl Action {
    /// The result that it enters, if it is that kind of action.
    pub(in crate::referee) fn conclusion(&self) -> Option<Conclusion> {
        let (result, reason) = match self.deed {
            Deed::Result { result } if result == Outcome::Unknown => (result, Ending::Withdrawn),
            Deed::Result { result } => (result, Ending::Td),
            Deed::Annul => (Outcome::Unknown, Ending::Annulled),
            _ => return None,
        };
        Some(Conclusion::new(result, reason, self.in_words()))
    }
}
