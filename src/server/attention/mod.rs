//! What needs the TD: the queue as it is shown, and the boards from which no alert can come.
//! It does no I/O.

mod coverage;
mod queue;
mod spans;
#[cfg(test)]
mod tests;

use crate::backend::{LiveBoard, LiveBoards, WantedSettings, current_event};
use crate::games::{BoardNumber, CurrentEvent, OpenGames};
use crate::tournament::service::RoundsInPlay;

pub use coverage::Coverage;
pub use spans::BoardRange;

/// With so many boards offline, the cause is likely one and the same.
const OUTAGE: usize = 3;

/// How things stand in the hall at one moment.
#[derive(Clone, Copy)]
pub struct HallState<'a> {
    pub boards: &'a LiveBoards,
    pub games: &'a OpenGames,
    pub rounds: &'a RoundsInPlay,
    pub wanted: &'a WantedSettings,
}

impl HallState<'_> {
    pub fn current_event(self) -> CurrentEvent {
        current_event(self.boards, self.wanted)
    }

    fn is_in_shadow(self, board: BoardNumber) -> bool {
        (self.boards.get(&board)).is_some_and(|live| live.is_in_shadow(self.wanted))
    }

    /// Whether so many boards are offline that the hall itself is in trouble.
    fn has_outage(self) -> bool {
        let in_use = || self.boards.values().filter(|live| !live.has_left());
        let offline = in_use().filter(|live| live.link.as_ref().is_some_and(|it| !it.online));
        offline.count() >= in_use().count().clamp(1, OUTAGE)
    }
}

/// Whether a game may be going on at a board, for all that is known, with nobody about to switch it
/// off. Losing such a board is urgent.
pub fn is_needed(live: &LiveBoard, rounds: &RoundsInPlay) -> bool {
    let is_paired = rounds.paired.contains(&live.game.board);
    (live.has_game_in_play() || is_paired) && !live.is_released()
}
