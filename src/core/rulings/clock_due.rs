//! How to set a clock that is to replace the one on the game.

use serde::{Deserialize, Serialize};

use super::clock_audit::ClockAudit;
use super::context::GameContext;
use super::decisions::Decisions;
use super::observations::Observations;
use crate::chess::{BySide, Side};
use crate::time::Millis;

/// What the clock should be set to, for play to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClockDue {
    pub sides: BySide<SideDue>,
    /// Whose clock is to be started.
    pub to_move: Side,
    /// How many plies have been made since the times were last seen. Their time is not taken off.
    pub plies_untimed: u32,
    /// Whether every move was seen, so that the counts and the periods can be trusted.
    pub is_count_sure: bool,
}

/// One player's half of a [`ClockDue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SideDue {
    /// With all that rulings have awarded. `None` if no clock has been read in this game.
    pub left_ms: Option<Millis>,
    /// The part of `left_ms` that is a period's time, which the old clock had yet to add.
    pub unadded_ms: Millis,
    /// The moves that the player has made.
    pub moves: u32,
    /// The period of the player's next move, from 1. `None` with no time control.
    pub period: Option<u32>,
    /// The move that ends that period, unless it is sudden death.
    pub moves_due: Option<u32>,
}

impl ClockDue {
    /// `None` outside play, and while the clock runs with nothing known to be wrong.
    pub(super) fn of(
        audit: &ClockAudit,
        decisions: &Decisions,
        observations: &Observations,
        game: GameContext,
    ) -> Option<Self> {
        let runs_soundly = game.sensors.clock.running().is_some() && !audit.has_fault();
        if runs_soundly || !game.sheet().has_begun() || decisions.is_over() {
            return None;
        }
        let position = game.line_on_board().position();
        let side_due = |side| {
            let is_to_come = side == Side::Black || position.turn() == Side::White;
            let moves = position.fullmoves().saturating_sub(is_to_come.into());
            let control = game.terms.time_control.as_ref();
            let period = control.map(|it| it[side].stage(moves.saturating_add(1)));
            let unadded_ms = audit.period_unadded(side, moves, game);
            SideDue {
                left_ms: (audit.time_due(side, decisions)).map(|it| it.saturating_add(unadded_ms)),
                unadded_ms,
                moves,
                period: period.map(|it| it.index + 1),
                moves_due: period.and_then(|it| it.moves_due),
            }
        };
        Some(Self {
            sides: BySide::from_fn(side_due),
            to_move: position.turn(),
            plies_untimed: audit.plies_untimed(game),
            is_count_sure: observations.knows_move_number(game),
        })
    }
}
