//! The end of a game. Its last move is the easiest to lose: it has no reply, a mate has no press,
//! and then the kings are put in the centre or the pieces are cleared.

use shakmaty::Role;

use super::phase::OutOfSync;
use super::recorder::Recorder;
use super::{Finding, Rewrite};
use crate::chess::looks_set_up;
use crate::decoding::{Line, Ply};
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::violations::Incident;

/// Keeps the line that the board shows exactly, before a hand can spoil it.
pub fn remember_exact_fit(recorder: &mut Recorder, sensors: &SensorHistory) {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let Some(last) = best.last().filter(|ply| sheet.is_in_play(ply)) else {
        return;
    };
    if !(recorder.best_fit(sensors).is_exact() && sheet.is_extended_by(best)) {
        return;
    }
    let sure = best.len() == sheet.line.len()
        || last.is_pressed()
        || sensors.now - last.made.landed >= sensors.model().tracking.settled_ms
        || best.is_final();
    recorder.last_seen = Some(if sure { best } else { &last.before }.clone());
}

/// Records a mate or stalemate that has stood, whatever else has been done to the board since, and
/// returns whether there was one.
pub fn record_standing_mate(recorder: &mut Recorder, sensors: &SensorHistory) -> bool {
    let (sheet, model) = (&recorder.sheet, &sensors.model().tracking);
    let stands = |line: &Line, ply: &Ply| {
        let vacated = recorder.fit(line, sensors).vacated;
        let wait = if ply.mv().leaves_pawn() {
            model.promotion_wait_ms
        } else {
            sensors.thresholds().rest_ms
        };
        let stood = sensors.now - ply.made.landed >= wait || sheet.paused.is_some();
        stood && (!vacated.contains(ply.mv().to) || vacated.count() > model.in_hand_squares)
    };
    let mate = recorder.last_seen.as_ref().filter(|line| {
        line.len() > sheet.line.len()
            && line.last().is_some_and(|ply| stands(line, ply))
            && line.is_final()
            && sheet.is_extended_by(line)
    });
    let Some(line) = mate.cloned() else {
        return false;
    };
    recorder.begin_play(sensors);
    recorder.record(line, Rewrite::Reread, sensors);
    true
}

/// Completes the record, and reports that there will be no more of this game.
pub fn close(recorder: &mut Recorder, sensors: &SensorHistory) {
    record_last_moves(recorder, false, sensors);
    report_if_unseen(recorder, sensors);
    recorder.add_finding(Finding::Closed);
}

/// Whether the board has been out of sight since it last showed the moves on record.
pub fn is_unseen(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let (sheet, board) = (&recorder.sheet, &sensors.board);
    let was_away = |lost: OutOfSync| !board.is_present() || board.connected_at() >= lost.since;
    sheet.line.len() > 0 && !sheet.is_over() && sheet.phase.out_of_sync().is_some_and(was_away)
}

/// Says, as a game ends, that the record may stop short of that.
pub fn report_if_unseen(recorder: &mut Recorder, sensors: &SensorHistory) {
    if is_unseen(recorder, sensors) {
        let account = "The board was out of sight for a time, and the game was not picked up again \
                       before it ended. Its last moves may be missing from the record.";
        let ply = recorder.sheet.line.len() + 1;
        recorder.report(Incident::notice(AlertKind::EndUnseen, ply, account.into()));
    }
}

/// Adds the last plies that the board showed. It drops any that only led up to the kings' signal,
/// if they have `signalled`, or to the pieces being set up again.
pub fn record_last_moves(recorder: &mut Recorder, signalled: bool, sensors: &SensorHistory) {
    let sheet = &recorder.sheet;
    if sheet.is_over() || !sheet.has_begun() {
        return;
    }
    let seen = recorder
        .last_seen
        .take()
        .filter(|line| sheet.is_extended_by(line));
    let is_play = |line: &&Line| {
        let Some(ply) = line
            .last()
            .filter(|ply| !ply.is_pressed() && !line.is_final())
        else {
            return true;
        };
        let signals = signalled && ply.piece().is_some_and(|piece| piece.role == Role::King);
        if line.len() > sheet.line.len() {
            let then_stopped = sheet.paused.is_some_and(|at| at >= ply.made.landed);
            return (then_stopped || !signals) && !ply.is_tidying();
        }
        let sensed = sensors.board.sensed();
        let is_no_move = (signals && sensed.kings().contains(ply.mv().to))
            || (ply.is_tidying() && looks_set_up(sensed));
        !(is_no_move && sheet.has_presses(sensors))
    };
    let last = seen.as_ref().unwrap_or(&sheet.line);
    let played = last.back().find(is_play).cloned();
    if let Some(line) = played {
        recorder.record(line, Rewrite::Reread, sensors);
    }
}
