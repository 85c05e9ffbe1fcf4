//! The start of a game: the pieces being set up, rightly or wrongly, and set up again.

use shakmaty::{Bitboard, Board};

use super::adrift::is_jump;
use super::{Finding, GameTracker, Origin, Rewrite, Scoresheet};
use crate::chess::{Position, Side, looks_set_up};
use crate::decoding::{Hypotheses, Line, Ply, revision};
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::violations::{self, ClockStart};

impl GameTracker {
    /// A game that is in play from this position.
    pub fn given(position: Position, senses: &SensorHistory) -> Self {
        let sheet = Scoresheet {
            origin: Origin::Given,
            ..Scoresheet::new(position)
        };
        let mut follower = Self::resume(sheet, senses.now);
        if senses.clock.running().is_some() {
            follower.sheet.clock_start = ClockStart::At(senses.now);
        }
        follower.announce(senses);
        follower
    }

    /// Until a move is on record, the game starts from however the pieces were last set up.
    pub(super) fn notice_new_setup(&mut self, senses: &mut SensorHistory, book: &Book) {
        let (sheet, sensed) = (&self.sheet, senses.board.sensed());
        if sheet.line.len() > 0
            || sheet.origin == Origin::Given
            || sheet.ended.is_some()
            || !looks_set_up(sensed)
        {
            return;
        }
        let played = self.readings.best().plies_back().any(Ply::is_pressed);
        let differs = self.readings.fit(&sheet.line, senses).strays.any();
        if !self.is_live() || (differs && !played) {
            let start =
                Position::as_it_stands(completed(sensed), Side::White, book.castling.swapped_king);
            self.restart_from(Line::start(start), Rewrite::Reread);
            self.find_bearings(senses);
        }
    }

    fn restart_from(&mut self, start: Line, why: Rewrite) {
        self.readings = Hypotheses::new(start.clone());
        self.last_seen = None;
        self.record(start, why);
    }

    /// The first move is about to go on record.
    pub(super) fn begin(&mut self, senses: &SensorHistory) {
        if self.sheet.line.len() == 0 {
            if self.sheet.origin != Origin::Given {
                self.leave_out_absent_pieces(senses);
            }
            self.announce(senses);
        }
    }

    /// Says that the game has begun, which it does with its first move or when the clock starts.
    pub(super) fn announce(&mut self, senses: &SensorHistory) {
        let start = self.readings.best().up_to(0).clone();
        if self.sheet.clock_start == ClockStart::NotYet && senses.clock.running().is_some() {
            self.sheet.clock_start = ClockStart::Unseen;
        }
        if !std::mem::replace(&mut self.sheet.begun, true) {
            self.sheet.line = start.clone();
            self.findings.push(Finding::Began(start.position().clone()));
        }
        if self.sheet.origin == Origin::SetUp
            && let Some(incident) = violations::wrong_setup(self.turn(&start, senses))
        {
            self.sheet.origin = Origin::SetUpWrongly;
            self.report(incident);
        }
    }

    /// A piece that has been off the board since before the first move was never in the game.
    /// The reading that has it stays as a rival, in case a sensor had only lost it.
    fn leave_out_absent_pieces(&mut self, senses: &SensorHistory) {
        let best = self.readings.best().clone();
        let Some(first) = best.ply(1) else { return };
        let began = self
            .sheet
            .clock_start
            .moment()
            .map_or(first.made.lifted, |at| at.min(first.made.lifted));
        let vacated = best.back().fold(Bitboard::FULL, |all, line| {
            all & self.readings.fit(line, senses).vacated
        });
        let long_gone =
            |&square: &_| senses.board.since(square) < began - senses.limits.clock_lag_ms;
        let absent: Bitboard = vacated.into_iter().filter(long_gone).collect();
        let start = || Line::start(first.before.position().rearranged(absent, &Board::empty()));
        if let Some(line) = absent
            .any()
            .then(|| revision::replay(&best, start()))
            .flatten()
        {
            self.readings.adopt(line, senses);
        }
    }

    /// Whether the pieces have been set up, other than by playing this game.
    pub(super) fn is_set_up_again(&self, senses: &SensorHistory) -> bool {
        let (sheet, sensed) = (&self.sheet, senses.board.sensed());
        let settled =
            sensed.occupied().count() == 32 || senses.is_still_for(senses.limits.judge_after_ms);
        if !(settled && looks_set_up(sensed)) {
            return false;
        }
        if let Some(ended) = sheet.ended {
            return senses.board.changed_at() > ended;
        }
        if sheet.line.len() == 0 {
            return sheet.origin == Origin::Given
                && !self.is_live()
                && senses.board.changed_at() > senses.board.connected_at();
        }
        let best = self.readings.best();
        let followed = self.extends_legally(best)
            && !is_jump(best, &sheet.line)
            && self.readings.fit(best, senses).is_close();
        let is_start = sensed == sheet.line.up_to(0).position().shown();
        !followed || (is_start && !best.plies_back().take(2).any(Ply::is_pressed))
    }

    pub(super) fn start_afresh(&mut self, senses: &mut SensorHistory, book: &Book) {
        // One move, or two with no press, is someone trying the pieces or putting a slip right.
        let sheet = &self.sheet;
        let false_start = sheet.line.len() <= if sheet.has_presses() { 1 } else { 2 };
        if false_start
            && sheet.origin != Origin::Given
            && sheet.ended.is_none()
            && !senses.clock.shows_flag()
        {
            self.restart_from(sheet.line.up_to(0).clone(), Rewrite::Undone);
            self.notice_new_setup(senses, book);
        } else {
            self.close(senses);
        }
    }
}

/// The board with each missing piece on its usual square, since it may only be in a hand.
fn completed(sensed: &Board) -> Board {
    let standard = Board::new();
    let mut board = sensed.clone();
    for (square, piece) in standard
        .iter()
        .filter(|(square, _)| !sensed.occupied().contains(*square))
    {
        if board.by_piece(piece).count() < standard.by_piece(piece).count() {
            board.set_piece_at(square, piece);
        }
    }
    board
}
