//! What a TD asks of a board, and the board's answer.

use serde::{Deserialize, Serialize};

use crate::journal::GameId;
use crate::referee::{Action, Admission, Deed, GameNumber, Refusal};

/// An [`Action`] that names its game by id, since a number means something only to one referee.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Chosen by the sender. An order that is sent again is carried out once.
    pub id: String,
    pub td: String,
    /// The game that the TD was looking at, and how many plies it had.
    pub game_id: GameId,
    pub ply: u32,
    #[serde(flatten)]
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status", content = "error", rename_all = "snake_case")]
pub enum Receipt {
    /// It has been carried out, and its events are on the feed.
    Taken,
    AlreadyTaken,
    /// It is kept for a board that cannot be reached, which may yet refuse it.
    Pending,
    /// The TD was looking at something that is no longer so.
    Stale(String),
    Invalid(String),
}

impl Order {
    pub fn into_action(self, game_number: GameNumber) -> Action {
        Action {
            id: self.id,
            td: self.td,
            game_number,
            ply: self.ply,
            deed: self.deed,
        }
    }
}

impl From<Result<Admission, Refusal>> for Receipt {
    fn from(admission: Result<Admission, Refusal>) -> Self {
        match admission {
            Ok(Admission::New) => Self::Taken,
            Ok(Admission::AlreadyTaken) => Self::AlreadyTaken,
            Err(stale @ Refusal::Stale(_)) => Self::Stale(stale.to_string()),
            Err(Refusal::Invalid(cause)) => Self::Invalid(cause),
        }
    }
}
