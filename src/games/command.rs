//! A TD's action, for a game that is named by its id.

use boardwatch_core::Action;
use serde::{Deserialize, Serialize};

use super::ids::GameId;

/// A TD's command outside the referee, where a game's number means nothing.
pub type BoardCommand = Action<ById>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ById {
    pub game_id: GameId,
}

/// A game with no more plies than this may be a no-show. Unless it is ended, the next pair's moves go
/// into it, once any piece that has been moved is put back.
pub const NO_SHOW_PLIES: u32 = 1;
