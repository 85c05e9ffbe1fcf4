//! What a new ply pays for when it was made, against the plies before it.

use super::cost::{self, Cost, when};
use super::{Line, ObservedMove, Ply};
use crate::sensing::SensorHistory;

/// For `made`, as the next ply of `line`.
pub fn cost_of_timing(made: &ObservedMove, line: &Line, senses: &SensorHistory) -> Cost {
    let Some(answered) = line.last() else {
        return 0;
    };
    let (theirs, own, limits) = (&answered.made, answered.before.last(), &senses.limits);
    if own.is_some_and(|own| is_same_slide(made, own, theirs, senses)) {
        return cost::SLID_ON;
    }
    // After a stall everything has one time, and only the order of the scans is left.
    if made.landed == theirs.landed && made.scan.saturating_add(2) < theirs.scan {
        return cost::OUT_OF_TURN;
    }
    if made.landed < theirs.landed - limits.scan_ms {
        let own_press = own.and_then(|ply| ply.made.press);
        let same_turn = own_press.is_some_and(|press| made.landed <= press.at);
        let order = if made.landed < theirs.lifted {
            cost::OUT_OF_TURN
        } else {
            cost::HASTY
        };
        return order + when(same_turn, cost::TWO_IN_ONE_TURN);
    }
    let long_gone = made.lifted <= theirs.landed && made.landed - made.lifted > limits.touch_ms;
    when(made.landed < theirs.landed, cost::REORDERED) + when(long_gone, cost::LONG_GONE)
}

/// Whether `made` moves on the piece of `own` with no time for the reply between them.
fn is_same_slide(
    made: &ObservedMove,
    own: &Ply,
    reply: &ObservedMove,
    senses: &SensorHistory,
) -> bool {
    let scan = senses.limits.scan_ms;
    let unanswered = !own.is_pressed() && reply.landed < own.made.landed - scan;
    let fleeting = own.made.landed < made.landed && made.lifted - own.made.landed < scan;
    own.mv().to == made.mv.from && (unanswered || fleeting)
}
