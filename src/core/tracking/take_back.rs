//! Moves that are taken back, in play or while the clock is paused.
//!
//! What is done to the pieces in a pause counts only if play resumes. It may as well be a
//! post-mortem.

use super::Rewrite;
use super::recorder::Recorder;
use crate::decoding::{Line, Ply, Proposal};
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::violations::{Incident, listed};

/// A take-back by agreement undoes a move by each side, at least.
const AGREED_PLIES: u32 = 2;

/// Proposes the earlier position that the board shows, if there is one.
pub fn propose(recorder: &mut Recorder, sensors: &mut SensorHistory) {
    let Some(line) = earlier_line(recorder, sensors).cloned() else {
        return;
    };
    let sheet = &recorder.sheet;
    let is_agreed = line.len() + AGREED_PLIES <= sheet.line.len()
        && recorder.is_live()
        && (recorder.rewound.is_some() || is_undone_in_reverse(&sheet.line, sensors));
    if sheet.paused.is_some() {
        recorder.hypotheses.adopt(line, sensors);
    } else if is_agreed {
        // Nothing that was handled since that position first stood binds anyone.
        let stood = line.last().map(|ply| ply.made.landed + 1);
        let first = sheet.line.ply(1).map(|ply| ply.made.lifted);
        sensors
            .unwatched
            .add(stood.or(first).unwrap_or(sensors.now), sensors.now);
        recorder.rewound = Some((line.len(), sensors.now));
        recorder.hypotheses.keep_only(line, sensors);
    } else {
        recorder
            .hypotheses
            .propose(&line, Proposal::TakeBack, sensors);
    }
}

/// Whether the last ply's piece went back before that of the ply which it answered. In play that
/// repeats a position, it goes back second.
fn is_undone_in_reverse(line: &Line, sensors: &SensorHistory) -> bool {
    let Some((last, answered)) = line.last().and_then(|it| Some((it, it.before.last()?))) else {
        return false;
    };
    let went_back = |ply: &Ply| {
        let left = ply.mv().carried().next().map(|(from, _)| from);
        sensors.board.since(left.unwrap_or(ply.mv().from))
    };
    // If the second piece could be taking the first, that may be a victim on its way off.
    let lead = if answered.mv().from == last.mv().to {
        sensors.thresholds().captured_ms
    } else {
        sensors.thresholds().scan_ms
    };
    went_back(last) > last.made.landed && went_back(answered) - went_back(last) > lead
}

/// The latest line on record that the board shows exactly, unless play explains the board.
fn earlier_line<'a>(recorder: &'a Recorder, sensors: &SensorHistory) -> Option<&'a Line> {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let is_shown = |line: &&Line| recorder.fit(line, sensors).is_exact();
    let is_explained = || {
        is_shown(&best)
            && best.len() >= sheet.line.len()
            && best
                .plies_beyond(best.shared_with(&sheet.line))
                .all(|ply| ply.is_orderly(sensors))
    };
    if sheet.is_over() {
        return None;
    }
    let reach = if sheet.has_presses(sensors) {
        usize::MAX
    } else {
        sensors.model().tracking.unpressed_take_back_plies + 1
    };
    let mut lines = sheet.line.back().take(reach);
    // A take-back that is under way goes on, even through a position that the game has repeated.
    let next_step = recorder
        .rewound
        .and_then(|(len, _)| lines.clone().find(|line| line.len() + 1 == len));
    next_step
        .filter(is_shown)
        .or_else(|| (sheet.paused.is_some() || !is_explained()).then(|| lines.find(is_shown))?)
}

/// The notice of a take-back by agreement, if `line` is play that has gone on from one. It has
/// `shared` of the scoresheet's plies.
pub fn played_on(recorder: &Recorder, line: &Line, shared: u32) -> Option<Incident> {
    let ((len, at), sheet) = (recorder.rewound?, &recorder.sheet.line);
    let is_new = line.ply(shared + 1)?.made.landed > at;
    (is_new && (len..sheet.len()).contains(&shared)).then(|| notice(sheet, len))
}

/// The notice that the plies of `was` beyond the first `len` have been taken back.
fn notice(was: &Line, len: u32) -> Incident {
    let undone = was.beyond(len).into_iter().filter_map(Line::last);
    let account = format!(
        "{} were taken back, and play has gone on. Nobody is bound by the handling.",
        listed(undone.map(Ply::written), "and")
    );
    Incident::notice(AlertKind::TakenBack, len + 1, account)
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
        // Going back to before a fault is the TD's remedy, and no news.
        let is_agreed = shared + AGREED_PLIES <= sheet.line.len()
            && sheet.line.is_legal_beyond(shared)
            && sheet.faulted <= Some(shared);
        let notice = is_agreed.then(|| notice(&sheet.line, shared));
        recorder.record(done.clone(), Rewrite::Undone, sensors);
        if let Some(notice) = notice {
            recorder.report(notice);
        }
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
