//! Putting new plies on the scoresheet in place of old ones: when that is allowed, and when it
//! means that a player has changed a move.

use super::Rewrite;
use super::recorder::Recorder;
use crate::chess::beside;
use crate::decoding::{Line, Ply};
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::violations::{self, Incident, Nature};

/// Puts the best hypothesis's first `len` plies on the scoresheet, which has `shared` of them.
pub fn record_best(recorder: &mut Recorder, shared: u32, len: u32, sensors: &SensorHistory) {
    recorder.begin_play(sensors);
    let line = recorder.best().up_to(len).clone();
    let rivals = recorder
        .sheet
        .line
        .ply(shared + 1)
        .zip(line.ply(shared + 1));
    let changed = rivals.and_then(|(first, second)| changed_move(recorder, first, second, sensors));
    let taken_back = recorder.progress.played_on(&line);
    let undone = changed.is_some()
        || taken_back.is_some()
        || rivals.is_some_and(|(first, second)| came_after(first, second));
    let why = if undone {
        Rewrite::Undone
    } else {
        Rewrite::Reread
    };
    let is_agreed = taken_back.is_some() && recorder.progress.agreed_len() <= Some(shared);
    if is_agreed {
        recorder.doubt.take_back(shared, sensors);
    }
    if changed.as_ref().is_some_and(|it| !it.is_offence()) {
        recorder.doubt.doubt_position(&recorder.hypotheses, sensors);
    } else if changed.is_none() && !is_agreed && recorder.sheet.faulted <= Some(shared) {
        (recorder.doubt).doubt_rereading(shared, &recorder.sheet, &recorder.hypotheses, sensors);
    }
    recorder.record(line, why, sensors);
    if let Some(notice) = taken_back {
        recorder.report(notice);
    }
    if let Some(incident) = changed {
        // One wrong position is one violation, even if the new move is illegal too.
        recorder.sheet.judged = recorder.sheet.judged.max(shared + 1);
        recorder.report_fault(shared + 1, incident);
    }
}

/// Whether `line`, which has `shared` of the scoresheet's plies, may replace the rest.
pub fn may_replace(recorder: &Recorder, line: &Line, shared: u32, sensors: &SensorHistory) -> bool {
    let sheet = &recorder.sheet.line;
    let (Some(first), Some(second)) = (sheet.ply(shared + 1), line.ply(shared + 1)) else {
        return true;
    };
    // A rival can be the best for a moment, while a piece is in the air. It needs more.
    let latest = |line: &Line| line.last().map(|ply| ply.made.landed);
    let has_news = line.len() > sheet.len() || latest(line) > latest(sheet);
    let has_rested = recorder.fit(line, sensors).is_exact()
        && sensors.is_still_for(sensors.thresholds().rest_ms);
    // But what was announced at a press is only provisional until that press is judged.
    let is_due = recorder.sheet.judged <= shared
        && first.mv().from != second.mv().from
        && second.made.press.is_some_and(|press| {
            first.made.press == Some(press)
                && sensors.now - press.at >= sensors.thresholds().judge_after_ms
        })
        && recorder.best_fit(sensors).is_close(sensors);
    if !has_news && !has_rested && !is_due {
        return false;
    }
    // Pieces that only go home, with no press, are being set up again.
    let is_new = |ply: &&Ply| Some(ply.made.landed) > latest(sheet);
    let news = || line.plies_beyond(shared).filter(is_new);
    if news().next().is_some() && news().all(|ply| ply.is_tidying() && !ply.is_pressed()) {
        return false;
    }
    if !sheet.plies_beyond(shared).any(Ply::is_pressed) {
        return true;
    }
    // A pressed piece that is seen briefly elsewhere is being dragged off as a victim.
    let moved_on = first.mv().from == second.mv().from && second.made.read_on.is_none();
    let awaits_its_taker =
        line.len() == second.number() && sheet.up_to(shared + 1).position().can_play(first.mv().to);
    let is_fresh = sensors.now - second.made.landed < sensors.thresholds().captured_ms;
    let in_passing = if second.was_fleeting(sensors) {
        awaits_its_taker || !second.legal
    } else {
        awaits_its_taker && is_fresh
    };
    let is_dragged = moved_on && !has_rested && in_passing;
    // A post-mortem takes moves back too, so it takes a press, or that same piece moving on.
    let is_changed = moved_on && first.number() == sheet.len() && !second.is_tidying();
    !is_dragged && (is_changed || line.plies_beyond(shared).any(Ply::is_pressed))
}

/// What to say if `second` is another move in place of `first`, the scoresheet's last.
fn changed_move(
    recorder: &Recorder,
    first: &Ply,
    second: &Ply,
    sensors: &SensorHistory,
) -> Option<Incident> {
    let (press, left, thresholds) = (
        first.made.press?,
        first.departure(sensors)?,
        sensors.thresholds(),
    );
    // The hypothesis may date from when the piece first crossed its new square.
    let is_last = recorder.best().len() == second.number();
    let landed = if is_last {
        sensors.board.since(second.mv().to)
    } else {
        second.made.landed
    };

    let stands = if is_last {
        sensors.board.piece_at(second.mv().to).is_some()
    } else {
        !second.was_fleeting(sensors)
    };

    let was_completed = first.number() == recorder.sheet.line.len()
        && recorder.sheet.faulted != Some(first.number())
        && left.lasted >= sensors.model().blame.move_stood_ms
        && left.at - press.at > thresholds.scan_ms;
    let was_replaced = first.mv().to != second.mv().to
        && second.made.read_on.is_none()
        && stands
        && landed - press.at > sensors.model().board_lag_ms();
    let is_unsure = sensors.unwatched.overlap(press.at, landed)
        || (sensors.sample_ms().is_some() && sensors.stalls.overlap(press.at, landed))
        || first.before.may_have_unseen_piece()
        || recorder.sheet.line.may_be_answered_before(second, sensors);
    if !was_completed || !was_replaced || is_unsure {
        return None;
    }
    let turn = recorder.sheet.turn_after(&first.before, sensors);
    let mut incident = violations::move_changed(turn, first, second, landed - press.at);
    let in_hand = (landed - left.at).saturating_abs();
    if beside(first.mv().to).contains(second.mv().to) && in_hand <= sensors.model().same_scan_ms() {
        // It never left the board, which is how a piece looks when it is centred.
        incident.nature = Nature::Notice(AlertKind::MisreadSquare);
    } else if first.may_have_anothers_press(sensors) {
        incident.nature = Nature::Notice(AlertKind::MoveChanged);
        let doubt = "The press may have been a late one, for the move before.";
        incident.doubts.push(doubt.into());
    }
    Some(incident)
}

/// Whether `second` was made after `first` had been completed, and so is no other account of it.
fn came_after(first: &Ply, second: &Ply) -> bool {
    first
        .made
        .press
        .is_some_and(|press| second.made.landed > press.at && second.made.press != Some(press))
}
