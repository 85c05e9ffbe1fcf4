//! Moves that are taken back, in play or while the clock is paused.
//!
//! What is done to the pieces in a pause counts only if play resumes. It may as well be a
//! post-mortem.

use super::Rewrite;
use super::recorder::Recorder;
use crate::decoding::Proposal;
use crate::sensing::SensorHistory;

/// Proposes the earlier position that the board shows, if there is one.
pub fn propose(recorder: &mut Recorder, sensors: &SensorHistory) {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let explained = recorder.best_fit(sensors).is_exact()
        && best.is_legal_beyond(best.shared_with(&sheet.line));
    if sheet.is_over() || (explained && sheet.paused.is_none()) {
        return;
    }
    let reach = if sheet.has_presses(sensors) {
        usize::MAX
    } else {
        sensors.model().tracking.unpressed_take_back_plies + 1
    };
    let earlier = sheet
        .line
        .back()
        .take(reach)
        .find(|line| recorder.fit(line, sensors).is_exact());
    match earlier {
        Some(line) if sheet.paused.is_some() => recorder.hypotheses.adopt(line.clone(), sensors),
        Some(line) => recorder
            .hypotheses
            .propose(line, Proposal::TakeBack, sensors),
        None => {}
    }
}

/// Accepts what was done in a pause, if it is legal moves or moves taken back.
pub fn resume_after_pause(recorder: &mut Recorder, sensors: &SensorHistory) {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let shared = best.shared_with(&sheet.line);
    // A piece picked up as the clock was restarted may be passing anywhere.
    let in_passing = best.last().filter(|ply| {
        ply.number() > shared && sensors.now - ply.made.landed < sensors.thresholds().clock_lag_ms
    });
    let done = in_passing.map_or(best, |ply| &ply.before);
    if recorder.best_fit(sensors).strays.any() || !done.is_legal_beyond(shared) {
        recorder.hypotheses.keep_only(sheet.line.clone(), sensors);
        recorder.sheet.phase.note_disorder(sensors.now);
    } else if shared < sheet.line.len() {
        recorder.record(done.clone(), Rewrite::Undone, sensors);
    }
}

/// Takes an illegal move off the record once the board is back as it was, without waiting for play.
pub fn undo_illegal_move(recorder: &mut Recorder, sensors: &SensorHistory) {
    let best = recorder.best();
    let undone = recorder.sheet.line.last().is_some_and(|ply| {
        !ply.legal && ply.before.len() == best.len() && ply.before.ends_like(best)
    });
    if undone && recorder.best_fit(sensors).is_exact() && sensors.is_settled() {
        recorder.record(best.clone(), Rewrite::Undone, sensors);
    }
}
