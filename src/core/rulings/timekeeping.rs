//! The running clock: the ends of its periods, its flags and its pauses.

use serde::{Deserialize, Serialize};

use super::context::GameContext;
use super::decisions::Decisions;
use super::flags::FlagFall;
use super::pause::PauseWatch;
use crate::chess::{BySide, Side, kings_signal};
use crate::decoding::{Line, Ply};
use crate::sensing::ClockReading;
use crate::time::Millis;

/// The most time that a clock can have shown, if it then ran out and added the next period's.
pub const LAST_SECONDS: Millis = 3_000;
/// A gain of over this much is a period's time, and no increment.
const MORE_THAN_A_MOVE: Millis = 60_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timekeeping {
    /// The latest reading.
    last: Option<ClockReading>,
    /// The last move of the latest period that each side's clock has been seen to leave.
    moves_behind: BySide<u32>,
    #[serde(flatten)]
    pub pause: PauseWatch,
    /// The latest period that ran out on each side's clock and raised no flag.
    #[serde(default)]
    period_ends: BySide<Option<PeriodEnd>>,
}

/// A period that ran out with its moves on record.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PeriodEnd {
    /// The period's last move.
    pub due: u32,
    /// That move was completed in an earlier reading than the one that ended the period.
    pub is_clear: bool,
}

impl Timekeeping {
    pub fn after(last: Option<ClockReading>) -> Self {
        Self {
            last,
            ..Self::default()
        }
    }

    pub fn period_end(&self, side: Side) -> Option<PeriodEnd> {
        self.period_ends[side]
    }

    /// Whether `side` has lost their flag between two readings. A period that ends is a flag only
    /// if its moves were not made.
    fn detect_fall(
        &mut self,
        side: Side,
        was: ClockReading,
        is: ClockReading,
        game: GameContext,
    ) -> Option<FlagFall> {
        // Some clocks keep a period's flag on show, so reaching zero under it is a new one.
        let fell =
            is.flags[side] && (!was.flags[side] || (was.left[side] > 0 && is.left[side] <= 0));
        let fall = |moves_due| FlagFall { side, moves_due };
        let Some(control) = &game.terms.time_control else {
            // A flag that comes with more time ends a period, of which nothing is known.
            let has_gained = is.left[side] > was.left[side].saturating_add(MORE_THAN_A_MOVE);
            return (fell && !has_gained).then(|| fall(None));
        };
        let (allowance, gain) = (&control[side], is.left[side].saturating_sub(was.left[side]));
        let adds_period_after = |due: u32| {
            gain > allowance.stage(due.saturating_add(1)).time / 2 + allowance.increment_on(due)
        };
        let before_start = moves_completed(game.line().up_to(0), side);
        let behind = self.moves_behind[side].max(before_start);
        let stage = allowance.stage(behind.saturating_add(1));
        // In a game that was joined late, a period's time may be added long after its moves.
        if stage.index > 0 && self.moves_behind[side] == 0 && adds_period_after(behind) {
            self.moves_behind[side] = behind;
            return None;
        }
        let Some(due) = stage.moves_due else {
            return fell.then(|| fall(None));
        };
        // A stopped clock that is being set passes through any time, and that is no period.
        let is_being_set = is.running.is_none()
            && [was.flags, is.flags] == [BySide::default(); 2]
            && moves_completed(game.line_on_board(), side) < due;
        let added =
            (adds_period_after(due) && !is_being_set) || (fell && is.left[side] > LAST_SECONDS);
        if added {
            self.moves_behind[side] = due;
        }
        let kept_running = was.running == Some(side) && is.running == Some(side);
        let ran_out = fell || (added && kept_running && was.left[side] <= LAST_SECONDS);
        if !ran_out {
            return None;
        }
        let line = game.line_on_board();
        if moves_completed(line, side) < due {
            self.period_ends[side] = None;
            return Some(fall(Some(due)));
        }
        let is_pressed_now = was.running == Some(side) && is.running == Some(!side);
        let is_clear = !is_pressed_now || moves_completed(line, side) > due;
        self.period_ends[side] = Some(PeriodEnd { due, is_clear });
        None
    }

    /// Takes in a reading, and returns the flags that have fallen since the last.
    pub fn read(
        &mut self,
        reading: ClockReading,
        decisions: &Decisions,
        game: GameContext,
    ) -> Vec<FlagFall> {
        let first = ClockReading {
            flags: BySide::default(),
            ..reading
        };
        let last = self.last.replace(reading).unwrap_or(first);
        if !game.sheet().has_begun() || (!decisions.is_over() && is_being_packed_up(game)) {
            return Vec::new();
        }
        Side::BOTH
            .into_iter()
            .filter_map(|side| self.detect_fall(side, last, reading, game))
            .collect()
    }
}

/// Whether the kings signal a result or the pieces are cleared. A clock that runs out then is no flag.
fn is_being_packed_up(game: GameContext) -> bool {
    let kings_in_centre = kings_signal(game.sensors.board.sensed()).is_some();
    let there_in_play =
        kings_signal(game.line().position().board()).is_some() && game.tracker.is_live();
    game.tracker.is_cleared() || (kings_in_centre && !there_in_play)
}

/// The moves that `side` has made and, if they press the clock at all, pressed for.
pub fn moves_completed(line: &Line, side: Side) -> u32 {
    let pressing = line.plies_back().take(4).any(Ply::is_pressed);
    let unfinished = line
        .last()
        .filter(|ply| ply.side() == side && pressing && !ply.is_pressed());
    let position = unfinished.map_or(line, |ply| &ply.before).position();
    let is_to_come = side == Side::Black || position.turn() == Side::White;
    position.fullmoves().saturating_sub(is_to_come.into())
}
