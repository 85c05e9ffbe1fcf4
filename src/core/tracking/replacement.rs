//! Putting new plies on the scoresheet in place of old ones: when that is allowed, and when it
//! means that a player has changed a move.

use super::{GameTracker, Rewrite};
use crate::chess::beside;
use crate::decoding::{Line, Ply};
use crate::events::AlertKind;
use crate::sensing::{Press, SensorHistory};
use crate::violations::{self, Incident, Nature};

impl GameTracker {
    /// Puts the best reading's first `len` plies on the scoresheet, which has `shared` of them.
    pub(super) fn record_new_plies(&mut self, shared: u32, len: u32, senses: &SensorHistory) {
        self.begin(senses);
        let line = self.readings.best().up_to(len).clone();
        self.doubt_guesses_beyond(shared);
        let rivals = self.sheet.line.ply(shared + 1).zip(line.ply(shared + 1));
        let changed = rivals.and_then(|(first, second)| self.changed_move(first, second, senses));
        let undone =
            changed.is_some() || rivals.is_some_and(|(first, second)| came_after(first, second));
        self.record(
            line,
            if undone {
                Rewrite::Undone
            } else {
                Rewrite::Reread
            },
        );
        if changed.is_some() {
            // One wrong position is one violation, even if the new move is illegal too.
            self.sheet.judged = self.sheet.judged.max(shared + 1);
            self.sheet.faulted = Some(shared + 1);
            self.report(changed);
        }
    }

    /// Whether `line`, which has `shared` of the scoresheet's plies, may replace the rest.
    pub(super) fn may_replace(&self, line: &Line, shared: u32, senses: &SensorHistory) -> bool {
        let sheet = &self.sheet.line;
        let (Some(first), Some(second)) = (sheet.ply(shared + 1), line.ply(shared + 1)) else {
            return true;
        };
        // A rival can be the best for a moment, while a piece is in the air. It needs more.
        let latest = |line: &Line| line.last().map(|ply| ply.made.landed);
        let has_news = line.len() > sheet.len() || latest(line) > latest(sheet);
        let has_rested = self.readings.fit(line, senses).is_exact()
            && senses.is_still_for(senses.limits.rest_ms);
        // But what was announced at a press is only provisional until that press is judged.
        let is_due = self.sheet.judged <= shared
            && first.mv().from != second.mv().from
            && second.made.press.is_some_and(|press| {
                first.made.press == Some(press)
                    && senses.now - press.at >= senses.limits.judge_after_ms
            })
            && self.readings.fit(self.readings.best(), senses).is_close();
        if !has_news && !has_rested && !is_due {
            return false;
        }
        if !sheet.plies_beyond(shared).any(Ply::is_pressed) {
            return true;
        }
        // A pressed piece that is seen briefly elsewhere is being dragged off as a victim.
        let moved_on = first.mv().from == second.mv().from && second.made.read_on.is_none();
        let awaits_its_taker = line.len() == second.number()
            && sheet.up_to(shared + 1).position().can_play(first.mv().to);
        let is_fresh = senses.now - second.made.landed < senses.limits.captured_ms;
        let in_passing = if second.was_fleeting(senses) {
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
    fn changed_move(&self, first: &Ply, second: &Ply, senses: &SensorHistory) -> Option<Incident> {
        let (press, left, limits) = (first.made.press?, first.departure(senses)?, &senses.limits);
        // The reading may date from when the piece first crossed its new square.
        let is_last = self.readings.best().len() == second.number();
        let landed = if is_last {
            senses.board.since(second.mv().to)
        } else {
            second.made.landed
        };

        let was_completed = first.number() == self.sheet.line.len()
            && self.sheet.faulted != Some(first.number())
            && left.lasted >= limits.adjustment_ms
            && left.at - press.at > limits.scan_ms;
        let was_replaced = first.mv().to != second.mv().to
            && second.made.read_on.is_none()
            && (is_last || !second.was_fleeting(senses))
            && landed - press.at > limits.board_lag_ms();
        if !was_completed || !was_replaced || senses.unwatched.overlap(press.at, landed) {
            return None;
        }
        let turn = self.turn(&first.before, senses);
        let mut incident = violations::move_changed(turn, first, second, landed - press.at);
        let in_hand = (landed - left.at).saturating_abs();
        if beside(first.mv().to).contains(second.mv().to) && in_hand <= limits.scan_ms / 2 {
            // It never left the board, which is how a piece looks when it is centred.
            incident.nature = Nature::Notice(AlertKind::MisreadSquare);
        } else if may_be_another_press(first, press, senses) {
            incident.nature = Nature::Notice(AlertKind::MoveChanged);
            let doubt = "The press may have been a late one, for the move before.";
            incident.doubts.push(doubt.into());
        }
        Some(incident)
    }
}

/// Whether the press that is paired with `ply` could belong to that side's last move instead.
fn may_be_another_press(ply: &Ply, press: Press, senses: &SensorHistory) -> bool {
    let (own_last, limits) = (ply.before.plies_back().nth(1), &senses.limits);
    let is_recent = |own: &Ply| press.at - own.made.landed <= limits.clock_lag_ms + limits.touch_ms;
    own_last.is_some_and(|own| press.at < ply.made.lifted || (!own.is_pressed() && is_recent(own)))
}

/// Whether `second` was made after `first` had been completed, and so is no other reading of it.
fn came_after(first: &Ply, second: &Ply) -> bool {
    first
        .made
        .press
        .is_some_and(|press| second.made.landed > press.at && second.made.press != Some(press))
}
