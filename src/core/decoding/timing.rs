//! The cost of a new ply's timing, against the plies before it.

use super::{Line, ObservedMove, Ply, sampled};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};

/// The cost of when `made` was lifted and landed, as the next ply of `line`.
pub fn cost_of_timing(made: &ObservedMove, line: &Line, sensors: &SensorHistory) -> Cost {
    if sensors.sample_ms().is_some() {
        return sampled::cost_of_ply(made, line, sensors);
    }
    let Some(answered) = line.last() else {
        return 0;
    };
    let (theirs, own, thresholds) = (&answered.made, answered.before.last(), sensors.thresholds());
    let (costs, model) = (sensors.costs(), &sensors.model().decoding);
    if own.is_some_and(|own| is_same_slide(made, own, theirs, sensors)) {
        return costs.slid_on;
    }
    // After a stall everything has one time, and only the order of the scans is left.
    if made.landed == theirs.landed && made.scan.saturating_add(model.reordered_scans) < theirs.scan
    {
        return costs.out_of_turn;
    }
    if made.landed < theirs.landed - thresholds.scan_ms {
        let own_press = own.and_then(|ply| ply.made.press);
        let same_turn = own_press.is_some_and(|press| made.landed <= press.at);
        let order = if made.landed < theirs.lifted {
            costs.out_of_turn
        } else {
            costs.hasty
        };
        return order + when(same_turn, costs.two_in_one_turn);
    }
    let long_gone = made.lifted <= theirs.landed && made.landed - made.lifted > model.long_gone_ms;
    when(made.landed < theirs.landed, costs.reordered) + when(long_gone, costs.long_gone)
}

/// Whether `made` moves on the piece of `own` with no time for the reply between them.
fn is_same_slide(
    made: &ObservedMove,
    own: &Ply,
    reply: &ObservedMove,
    sensors: &SensorHistory,
) -> bool {
    let scan = sensors.thresholds().scan_ms;
    let unanswered = !own.is_pressed() && reply.landed < own.made.landed - scan;
    let fleeting = own.made.landed < made.landed && made.lifted - own.made.landed < scan;
    own.mv().to == made.mv.from && (unanswered || fleeting)
}
