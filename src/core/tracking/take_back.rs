//! Moves that are taken back, in play or while the clock is paused.
//!
//! What is done to the pieces in a pause counts only if play resumes. It may as well be a
//! post-mortem.

use super::Rewrite;
use super::recorder::Recorder;
use crate::decoding::{Line, Ply, Proposal};
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::time::Moment;
use crate::violations::{Incident, listed};

/// A take-back by agreement undoes a move by each side, at least.
const AGREED_PLIES: u32 = 2;

/// How far the pieces have got, on record or not, and how far they have been put back since.
pub struct Progress {
    /// The longest line that the board has shown exactly, since the last take-back.
    furthest: Line,
    /// A take-back by agreement, until play goes on from it.
    agreed: Option<Agreed>,
}

struct Agreed {
    /// The line as it was played.
    played: Line,
    /// How many of its plies are left.
    len: u32,
    at: Moment,
}

impl Progress {
    pub fn new(line: Line) -> Self {
        Self {
            furthest: line,
            agreed: None,
        }
    }

    /// Notes that `line` has gone on record.
    pub fn note_recorded(&mut self, line: &Line, why: Rewrite) {
        // One ply that is undone may be the first step of a take-back.
        let is_behind = self.furthest.shared_with(line) == line.len()
            && (why == Rewrite::Reread || self.furthest.len() <= line.len() + 1);
        if !is_behind {
            self.furthest = line.clone();
        }
        let landed = line.last().map(|ply| ply.made.landed);
        (self.agreed).take_if(|it| why == Rewrite::Undone || landed > Some(it.at));
    }

    /// How many plies are left, if the rest have been taken back by agreement.
    pub fn agreed_len(&self) -> Option<u32> {
        self.agreed.as_ref().map(|it| it.len)
    }

    /// The notice of a take-back by agreement, if `line` is play that has gone on from one.
    pub fn played_on(&self, line: &Line) -> Option<Incident> {
        let Agreed { played, len, at } = self.agreed.as_ref()?;
        let shared = line.shared_with(played);
        let is_new = line.ply(shared + 1)?.made.landed > *at;
        (is_new && shared + 1 >= *len && shared < played.len())
            .then(|| notice(played, shared.min(*len)))
    }

    fn agree(&mut self, played: Line, line: Line, at: Moment) {
        let played = self.agreed.take().map_or(played, |it| it.played);
        let len = line.len();
        (self.furthest, self.agreed) = (line, Some(Agreed { played, len, at }));
    }
}

/// Proposes the earlier position that the board shows, if there is one.
pub fn propose(recorder: &mut Recorder, sensors: &SensorHistory) {
    let Some(line) = earlier_line(recorder, sensors).cloned() else {
        return;
    };
    if recorder.sheet.paused.is_some() {
        recorder.hypotheses.adopt(line, sensors);
    } else {
        recorder
            .hypotheses
            .propose(&line, Proposal::TakeBack, sensors);
    }
}

/// Follows the pieces as they go forward, and back by agreement.
pub fn follow(recorder: &mut Recorder, sensors: &mut SensorHistory) {
    if recorder.sheet.paused.is_some() {
        return;
    }
    if let Some((played, line)) = agreed(recorder, sensors) {
        forgive_handling(&played, line.len(), sensors);
        recorder.progress.agree(played, line.clone(), sensors.now);
        recorder.hypotheses.keep_only(line, sensors);
    } else if explains(recorder, &recorder.progress.furthest, sensors) {
        recorder.progress.furthest = recorder.best().clone();
    }
}

/// Lets nothing bind anyone that was handled since the first `len` plies of `played` stood.
fn forgive_handling(played: &Line, len: u32, sensors: &mut SensorHistory) {
    let stood = played.ply(len).map(|ply| ply.made.landed + 1);
    let first = played.ply(1).map(|ply| ply.made.lifted);
    let from = stood.or(first).unwrap_or(sensors.now);
    sensors.unwatched.add(from, sensors.now);
}

/// The line that was played and what is left of it, if the board shows a take-back by agreement.
fn agreed(recorder: &Recorder, sensors: &SensorHistory) -> Option<(Line, Line)> {
    let (progress, best) = (&recorder.progress, recorder.best());
    let furthest = (progress.furthest.back()).find(|line| has_stood(line, recorder, sensors));
    let mut accounts = furthest.into_iter().chain([recorder.standing_line()]);
    accounts.find_map(|played| {
        let is_under_way = (progress.agreed.as_ref()).is_some_and(|it| it.len == played.len());
        let steps = if is_under_way { 1 } else { AGREED_PLIES };
        // A piece that can be taken may be crossing its old square on its way off.
        let is_next_step = is_under_way
            && (played.last()).is_some_and(|ply| !played.position().can_play(ply.mv().to));
        let is_in_order = is_next_step || is_undone_in_reverse(played, sensors);
        // Two pairs of hands can put pieces back in no clear order. Then the board must rest.
        (is_in_order || sensors.is_settled()).then_some(())?;
        let mut earlier = played.back().take(reach(recorder, sensors));
        // Of a position that has been repeated, it is the latest time that the pieces have gone to.
        let line = (earlier.find(|it| recorder.fit(it, sensors).is_exact()))
            .filter(|it| it.len() + steps <= played.len())?;
        let is_play = explains(recorder, played, sensors)
            && (!is_in_order || best.shared_with(played) == played.len());
        (!is_play).then(|| (played.clone(), line.clone()))
    })
}

/// Whether the last ply of `line` was more than a piece in passing.
fn has_stood(line: &Line, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let left = line.last().and_then(|ply| ply.departure(sensors));
    left.is_none_or(|it| it.lasted >= sensors.model().blame.move_stood_ms)
        || line.shared_with(&recorder.sheet.line) == line.len()
}

/// Whether the last ply's piece went back before that of the ply which it answered. In play that
/// repeats a position, it goes back second.
fn is_undone_in_reverse(line: &Line, sensors: &SensorHistory) -> bool {
    let Some((last, answered)) = line.last().and_then(|it| Some((it, it.before.last()?))) else {
        return false;
    };
    let went_back = |ply: &Ply| {
        let (from, _) = ply.mv().carried().next()?;
        let piece = ply.before.position().shown().piece_at(from);
        let mut changes = sensors.board.changes_from(last.made.landed + 1);
        Some(changes.find(|it| (it.square, it.is) == (from, piece))?.at)
    };
    let (Some(first), Some(second)) = (went_back(last), went_back(answered)) else {
        return false;
    };
    // If the second piece could be taking the first, that may be a victim on its way off.
    let may_be_victim = answered.mv().from == last.mv().to
        && sensors.now - first < sensors.thresholds().captured_ms;
    second - first > sensors.thresholds().scan_ms && !may_be_victim
}

/// How many of a line's last positions the pieces can be put back to in one step.
fn reach(recorder: &Recorder, sensors: &SensorHistory) -> usize {
    if recorder.sheet.has_presses(sensors) {
        usize::MAX
    } else {
        sensors.model().tracking.unpressed_take_back_plies + 1
    }
}

/// Whether the best hypothesis is orderly play that has got as far as `line`, and fits the board.
fn explains(recorder: &Recorder, line: &Line, sensors: &SensorHistory) -> bool {
    let best = recorder.best();
    let mut plies = best.plies_beyond(best.shared_with(line));
    recorder.best_fit(sensors).is_exact()
        && best.len() >= line.len()
        && plies.all(|ply| ply.has_shape() && ply.is_in_turn(sensors))
}

/// The latest line on record that the board shows exactly, unless play explains the board.
fn earlier_line<'a>(recorder: &'a Recorder, sensors: &SensorHistory) -> Option<&'a Line> {
    let (sheet, line) = (&recorder.sheet, recorder.standing_line());
    if sheet.is_over() || (sheet.paused.is_none() && explains(recorder, line, sensors)) {
        return None;
    }
    let mut lines = line.back().take(reach(recorder, sensors));
    lines.find(|line| recorder.fit(line, sensors).is_exact())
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
pub fn resume_after_pause(recorder: &mut Recorder, sensors: &mut SensorHistory) {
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
        let notice = is_agreed.then(|| {
            forgive_handling(&sheet.line, shared, sensors);
            notice(&sheet.line, shared)
        });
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
