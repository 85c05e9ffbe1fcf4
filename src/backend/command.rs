//! What a TD asks of a board, and the board's answer.

use boardwatch_core::board_check::CheckCommand;
use boardwatch_core::{ActionRefusal, Admission, Amendment, RunningSettings};
use serde::{Deserialize, Serialize};

pub use crate::games::{BoardCommand, ById};

/// What a TD asks of a board itself, and not of a game. It gets no receipt: the board's view shows
/// what came of it, and it does no harm to send it twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardControl {
    Settings(RunningSettings),
    Check(CheckCommand),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "status", content = "error", rename_all = "snake_case")]
pub enum Receipt {
    /// It has been carried out, and its events are on the feed.
    Taken,
    /// It has been carried out before, or another action has decided the same thing.
    AlreadyTaken,
    /// It is kept for a board that cannot be reached, which may yet refuse it.
    Pending,
    /// The TD was looking at something that is no longer so.
    Stale(String),
    Invalid(String),
}

impl Receipt {
    /// For what [`GameRecord::amend`](crate::games::GameRecord::amend) has answered.
    pub fn of_amendment(amendment: &Result<Option<Amendment>, ActionRefusal>) -> Self {
        match amendment {
            Ok(Some(_)) => Self::Taken,
            Ok(None) => Self::AlreadyTaken,
            Err(refusal) => Err(refusal.clone()).into(),
        }
    }
}

impl From<Result<Admission, ActionRefusal>> for Receipt {
    fn from(admission: Result<Admission, ActionRefusal>) -> Self {
        match admission {
            Ok(Admission::New) => Self::Taken,
            Ok(Admission::AlreadyTaken) => Self::AlreadyTaken,
            Err(stale @ ActionRefusal::Stale(_)) => Self::Stale(stale.to_string()),
            Err(ActionRefusal::Invalid(cause)) => Self::Invalid(cause),
        }
    }
}
