//! Who has not made a first move, where the event has a default time.

use boardwatch_core::GamePhase;
use boardwatch_core::chess::Side;
use boardwatch_core::rules::EventTerms;
use boardwatch_core::time::Millis;
use serde::Serialize;

use crate::tournament::model::{BoardSnapshot, Leg};

/// A player who has not moved. No sensor sees whether they are at the board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NotMoved {
    /// With White, Black has not moved either.
    side: Side,
    /// How long until the default time. It is zero or less once that has come.
    default_in_s: i64,
}

impl NotMoved {
    /// For a game that has been due for `waited`. `None` too if its board cannot tell.
    pub fn of(
        leg: &Leg,
        board: &BoardSnapshot,
        waited: Millis,
        terms: &EventTerms,
    ) -> Option<Self> {
        let (view, allowed) = (board.view, i64::from(terms.default_minutes?) * 60);
        let is_watched = board.online
            && board.is_caught_up
            && view.board.is_some()
            && matches!(view.phase, GamePhase::Ready | GamePhase::Playing);
        let side = match (view.ply, leg.game()) {
            (_, Some(game)) if game != board.game => None,
            (0, _) => Some(Side::White),
            (1, Some(_)) => Some(Side::Black),
            _ => None,
        };
        Some(Self {
            side: side.filter(|_| is_watched)?,
            default_in_s: allowed - waited / 1_000,
        })
    }
}
