//! The end of a game. Its last move is the easiest to lose: it has no reply, a mate has no press,
//! and then the kings are put in the centre or the pieces are cleared.

use shakmaty::Role;

use super::{Finding, GameTracker, Rewrite};
use crate::chess::kings_signal;
use crate::decoding::{Hypotheses, Line, Ply};
use crate::rules::Book;
use crate::sensing::SensorHistory;

impl GameTracker {
    /// Keeps hold of the line that the board shows, before a hand can spoil it.
    pub(super) fn remember_exact_fit(&mut self, senses: &SensorHistory) {
        let best = self.readings.best();
        let Some(last) = best.last().filter(|ply| self.sheet.is_in_play(ply)) else {
            return;
        };
        let unjudged_jumble =
            self.left_misplaced.is_some() && best.back().take(2).any(Line::is_rearranged);
        if unjudged_jumble
            || !(self.readings.fit(best, senses).is_exact() && self.extends_legally(best))
        {
            return;
        }
        let sure = best.len() == self.sheet.line.len()
            || last.is_pressed()
            || senses.now - last.made.landed >= senses.limits.judge_after_ms
            || best.is_final();
        self.last_seen = Some(if sure { best } else { &last.before }.clone());
    }

    /// Records a mate or stalemate that has stood, whatever else has been done to the board since.
    pub(super) fn record_standing_mate(&mut self, senses: &SensorHistory) -> bool {
        let stands = |line: &Line, ply: &Ply| {
            let vacated = self.readings.fit(line, senses).vacated;
            // A pawn on the last rank may be waiting for its piece.
            let wait = if ply.mv().leaves_pawn() {
                senses.limits.patience_ms
            } else {
                senses.limits.rest_ms
            };
            let stood = senses.now - ply.made.landed >= wait || self.sheet.paused.is_some();
            stood && (!vacated.contains(ply.mv().to) || vacated.count() > 2)
        };
        let new = self
            .last_seen
            .as_ref()
            .filter(|line| line.len() > self.sheet.line.len());
        let mate = new.filter(|line| {
            line.last().is_some_and(|ply| stands(line, ply))
                && line.is_final()
                && self.extends_legally(line)
        });
        let Some(line) = mate.cloned() else {
            return false;
        };
        self.begin(senses);
        self.record(line, Rewrite::Reread);
        true
    }

    /// A flag has fallen, so a mate or stalemate that is on the board cannot wait for its rest.
    pub fn record_final_move(&mut self, senses: &SensorHistory) {
        let line = self.on_the_board(senses).clone();
        if line.len() > self.sheet.line.len() && line.is_final() {
            self.begin(senses);
            self.record(line, Rewrite::Reread);
        }
    }

    /// A claim is to be ruled on, so what was played before it cannot wait to be judged.
    pub fn catch_up(&mut self, senses: &SensorHistory, book: &Book) {
        self.record_final_move(senses);
        let best = self.readings.best().clone();
        let shared = best.shared_with(&self.sheet.line);
        if !self.is_live() || shared < self.sheet.line.len() {
            return;
        }
        let made = self
            .on_the_board(senses)
            .plies_back()
            .find(|ply| self.sheet.is_in_play(ply));
        let pressed = best.plies_beyond(shared).find(|ply| ply.is_pressed());
        let len = made
            .map(Ply::number)
            .max(pressed.map(Ply::number))
            .unwrap_or(0);
        if len > shared {
            self.record_new_plies(shared, len, senses);
        }
        self.judge_up_to(len, senses, book);
    }

    /// Whether the kings stand in the centre. Once they have for long enough, it is a result.
    pub(super) fn watch_kings(&mut self, senses: &SensorHistory) -> bool {
        let sensed = senses.board.sensed();
        let Some(outcome) = kings_signal(sensed).filter(|_| self.sheet.begun) else {
            return false;
        };
        let arrivals = sensed
            .kings()
            .into_iter()
            .map(|king| senses.board.since(king));
        let placed = arrivals.max().unwrap_or(senses.now);
        // A king that steps beside the other, and a press, make an illegal move.
        let there_in_play = (self.sheet.line.position().board().kings() & sensed.kings()).count();
        let pressed = senses
            .clock
            .presses_from(placed - senses.limits.scan_ms)
            .next()
            .is_some();
        if self.sheet.ended.is_none() && (there_in_play == 2 || (there_in_play == 1 && pressed)) {
            return false;
        }
        if senses.now - placed >= senses.limits.signal_ms
            && self.sheet.signalled.replace(outcome) != Some(outcome)
        {
            self.settle_last_moves(true, senses);
            self.findings.push(Finding::Signal(outcome));
        }
        true
    }

    /// The game has its result, so its last plies are judged now, and nothing later is play.
    pub fn end(&mut self, senses: &SensorHistory, book: &Book) {
        if self.sheet.ended.is_none() {
            self.sheet.ended = Some(senses.now);
            while self.sheet.judged < self.sheet.line.len() {
                self.sheet.judged += 1;
                self.judge_move(self.sheet.judged, senses, book);
            }
            self.due.clear();
            self.lose_bearings(senses);
        }
    }

    /// The result has been set aside, so play may go on from whatever the board shows.
    pub fn reopen(&mut self, senses: &mut SensorHistory, book: &Book) {
        if self.sheet.ended.take().is_some() {
            self.readings = Hypotheses::new(self.sheet.line.clone());
            self.lose_board(senses);
            self.look(senses, book);
        }
    }

    /// There will be no more of this game. Legal moves made in a pause count, since the pieces
    /// were left so.
    pub fn finish(&mut self, senses: &SensorHistory) {
        let line = self.on_the_board(senses);
        if line.len() > self.sheet.line.len() && (!senses.clock.shows_flag() || line.is_final()) {
            self.last_seen = Some(line.clone());
        }
        self.close(senses);
    }

    pub(super) fn close(&mut self, senses: &SensorHistory) {
        self.settle_last_moves(false, senses);
        self.findings.push(Finding::Closed);
    }

    /// Adds the last plies that the board showed, and drops any that only led up to the signal.
    fn settle_last_moves(&mut self, signalled: bool, senses: &SensorHistory) {
        if self.sheet.ended.is_some() || !self.sheet.begun {
            return;
        }
        let seen = self
            .last_seen
            .take()
            .filter(|line| self.extends_legally(line));
        let seen = seen.unwrap_or_else(|| self.sheet.line.clone());
        let is_play = |line: &&Line| {
            let Some(ply) = line
                .last()
                .filter(|ply| !ply.is_pressed() && !line.is_final())
            else {
                return true;
            };
            let signals = signalled && ply.piece().is_some_and(|piece| piece.role == Role::King);
            if line.len() > self.sheet.line.len() {
                let then_stopped = self.sheet.paused.is_some_and(|at| at >= ply.made.landed);
                return (then_stopped || !signals) && !ply.is_tidying();
            }
            !(signals
                && senses.board.sensed().kings().contains(ply.mv().to)
                && self.sheet.has_presses())
        };
        if let Some(line) = seen.back().find(is_play) {
            self.record(line.clone(), Rewrite::Reread);
        }
    }
}
