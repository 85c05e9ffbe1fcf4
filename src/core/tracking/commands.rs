//! What a tracker does when it is told to: by a claim, a flag, a result, or the TD.

use super::phase::SyncLoss;
use super::scoresheet::Origin;
use super::{GameTracker, Rewrite, completion, edit, ending, replacement, resync, setup};
use crate::chess::{Numbering, Position, SetUpRule};
use crate::decoding::{Hypotheses, Line, Ply};
use crate::rules::Book;
use crate::sensing::SensorHistory;

impl GameTracker {
    /// Takes in how the pieces should stand at the start, and so which variant is played.
    pub fn follow_rule(&mut self, rule: SetUpRule, book: &Book) {
        setup::follow_rule(rule, &mut self.recorder, book);
    }

    /// Records a mate or stalemate that is on the board, which cannot wait once a flag has fallen.
    pub fn record_final_move(&mut self, sensors: &SensorHistory) {
        let line = self.on_the_board(sensors);
        if line.len() > self.sheet().line.len() && line.is_final() {
            let line = line.clone();
            self.recorder.begin_play(sensors);
            self.recorder.record(line, Rewrite::Reread, sensors);
        }
    }

    /// Records and judges all that has been played, because a claim is about to be ruled on.
    pub fn catch_up(&mut self, sensors: &SensorHistory, book: &Book) {
        self.record_final_move(sensors);
        let (best, sheet) = (self.recorder.best(), self.sheet());
        let shared = best.shared_with(&sheet.line);
        if !self.is_live() || shared < sheet.line.len() {
            return;
        }
        let made = self
            .on_the_board(sensors)
            .plies_back()
            .find(|ply| sheet.is_in_play(ply));
        let pressed = best.plies_beyond(shared).find(|ply| ply.is_pressed());
        let len = made
            .map(Ply::number)
            .max(pressed.map(Ply::number))
            .unwrap_or(0);
        if len > shared {
            replacement::record_best(&mut self.recorder, shared, len, sensors);
        }
        self.judge
            .judge_up_to(len, &mut self.recorder, sensors, book);
    }

    /// Records and judges the illegal plies that stand on the board, because a claim is about to be
    /// ruled on. One that the clock shows to be unpressed is recorded, and not judged.
    pub fn settle_illegal_moves(&mut self, sensors: &SensorHistory, book: &Book) {
        let (best, sheet) = (self.recorder.best(), self.sheet());
        let shared = best.shared_with(&sheet.line);
        // A move that had no press when the flag fell was never completed.
        let is_made = |ply: &&Ply| {
            sheet.is_in_play(ply)
                && !(sensors.clock.shows_flag() && sheet.awaits_press(ply, sensors))
        };
        let Some(last) = best.plies_beyond(shared).find(is_made) else {
            return;
        };
        let (len, fit) = (last.number(), self.recorder.best_fit(sensors));
        let stands = fit.is_close(sensors) && !fit.vacated.contains(last.mv().to);
        if self.is_live()
            && stands
            && shared == sheet.line.len()
            && !completion::is_jumble(best.up_to(len), best, shared, sensors)
        {
            replacement::record_best(&mut self.recorder, shared, len, sensors);
            self.judge
                .judge_up_to(len, &mut self.recorder, sensors, book);
        }
    }

    /// Ends the game, which has its result: its last plies are judged now, and nothing later is
    /// play.
    pub fn end(&mut self, sensors: &SensorHistory, book: &Book) {
        ending::report_if_unseen(&mut self.recorder, sensors);
        self.judge.end_game(&mut self.recorder, sensors, book);
    }

    /// Lets play go on from whatever the board shows, because the result has been set aside.
    pub fn reopen(&mut self, sensors: &mut SensorHistory, book: &Book) {
        if self.sheet().is_over() {
            // The board was read all along, so only a real gap leaves the position in doubt.
            self.recorder.sheet.phase.reopen();
            self.examine_board(sensors, book);
            resync::check(&mut self.recorder, sensors);
        }
    }

    /// Closes the game for good. Legal moves made in a pause count, since the pieces were left so.
    pub fn finish(&mut self, sensors: &SensorHistory) {
        let line = self.on_the_board(sensors);
        if line.len() > self.sheet().line.len() && (!sensors.clock.shows_flag() || line.is_final())
        {
            self.recorder.last_seen = Some(line.clone());
        }
        ending::close(&mut self.recorder, sensors);
    }

    /// The line that the TD means by setting `position`: the game as it was when it last stood so,
    /// or else a jump to it. Move 1 stands for no number. A number is taken on the TD's word if
    /// they have `vouched` for it.
    pub fn line_to(&self, position: Position, vouched: bool) -> Line {
        let (sheet, line) = (self.sheet(), &self.sheet().line);
        // In Chess960 only this game's start shows which squares are a king's and a rook's own.
        let knows_homes = !position.variant().is_standard() && line.len() > 0 && !sheet.is_given();
        let is_restart = sheet.set_up.allows(position.board());
        let position = match knows_homes && !is_restart {
            true => position.with_rights_from(line.up_to(0).position()),
            false => position,
        };
        let number = Some(position.fullmoves()).filter(|&it| it > 1);
        let target = Line::start(position.clone());
        let mut earlier = line.back().filter(|it| it.ends_like(&target));
        let is_numbered_so = |it: &&Line| {
            let stood = it.position();
            number == Some(stood.fullmoves()) && stood.numbering() != Numbering::Unknown
        };
        if let Some(same) = earlier.clone().find(is_numbered_so) {
            return same.clone();
        }
        if let Some(latest) = earlier.next() {
            return number.map_or(latest.clone(), |number| edit::numbered(latest, number));
        }
        // Guesses that led to another position were wrong.
        let is_guess =
            |it: &&Line| !it.is_rearranged() && it.last().is_some_and(|it| it.made.is_guess());
        let known = line.back().find(|it| !is_guess(it)).unwrap_or(line);
        match number {
            // The record's own number may only have come along with its FEN.
            Some(number)
                if vouched
                    && (number != line.position().fullmoves()
                        || line.position().numbering() == Numbering::Unknown) =>
            {
                known.rearranged(position.with_number(number, Numbering::Given))
            }
            None if known.len() > 1 && !is_restart => resync::after_gap(known, position),
            _ => known.rearranged(position),
        }
    }

    /// Makes `line` the scoresheet, on the TD's word. Play goes on once the board shows it.
    pub fn overwrite(&mut self, line: Line, sensors: &mut SensorHistory, book: &Book) {
        let recorder = &mut self.recorder;
        if line.len() == 0 && line.is_rearranged() {
            recorder.sheet.origin = Origin::Given;
        }
        recorder.hypotheses = Hypotheses::new(line.clone());
        recorder.announce_start(sensors);
        recorder.record_unranked(line, Rewrite::Undone);
        recorder.sheet.judged = recorder.sheet.line.len();
        recorder
            .sheet
            .phase
            .lose_sync(SyncLoss::PositionSet, sensors.now);
        (recorder.doubt, recorder.last_seen) = Default::default();
        self.judge.drop_presses();
        self.examine_board(sensors, book);
    }
}
