//! Puts each completed ply before the judges.

use shakmaty::{Bitboard, Square};

use super::{Finding, GameTracker, Rewrite};
use crate::chess::{Illegality, role_name};
use crate::decoding::{Line, Ply, revision};
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::violations::{self, Incident, WrongSquares};

impl GameTracker {
    /// Judges the plies of the scoresheet that have not been, up to `len`.
    pub(super) fn judge_up_to(&mut self, len: u32, senses: &SensorHistory, book: &Book) {
        while self.sheet.judged < len.min(self.sheet.line.len()) {
            let number = self.sheet.judged + 1;
            self.sheet.judged = number;
            if !self.take_king_as_claim(number, senses, book) {
                self.judge_move(number, senses, book);
                self.judge_board(number, senses);
            }
        }
    }

    fn take_king_as_claim(&mut self, number: u32, senses: &SensorHistory, book: &Book) -> bool {
        let line = self.sheet.line.clone();
        let takes_king =
            |ply: &&Ply| ply.before.position().illegality(ply.mv()) == Some(Illegality::TakesKing);
        let claim = line
            .ply(number)
            .filter(|ply| book.moves.taking_king_claims && !is_unwatched(ply, senses));
        let Some(ply) = claim.filter(takes_king) else {
            return false;
        };
        self.record(ply.before.clone(), Rewrite::Reread);
        self.findings.push(Finding::KingTaken(ply.side()));
        self.end(senses, book);
        true
    }

    /// The faults of the move itself.
    pub(super) fn judge_move(&mut self, number: u32, senses: &SensorHistory, book: &Book) {
        let line = self.sheet.line.clone();
        let Some(ply) = line.ply(number) else { return };
        let unconfirmed = ply
            .made
            .press
            .is_none_or(|press| press.at < ply.made.landed);
        if is_unwatched(ply, senses) || (!ply.legal && unconfirmed && ply.was_fleeting(senses)) {
            if !ply.legal {
                let account = format!(
                    "{} is illegal, but it was not seen clearly, so nobody is blamed.",
                    ply.written()
                );
                self.report(Incident::notice(AlertKind::PositionLost, number, account));
                self.doubt_again();
            }
            return;
        }
        let early = |answered: &Ply| ply.made.landed < answered.made.lifted - senses.limits.scan_ms;
        if ply.legal && ply.before.last().is_some_and(early) {
            self.report_out_of_turn(ply, number);
        }
        let turn = self.turn_of(ply, senses);
        let faults = if ply.legal {
            [
                violations::touch_move(turn, ply, book),
                ply.mv()
                    .leaves_pawn()
                    .then(|| violations::pawn_left(turn, ply)),
            ]
        } else {
            [violations::illegal_move(turn, ply, book), None]
        };
        for fault in faults.into_iter().flatten() {
            self.sheet.faulted = Some(number);
            self.report(fault);
        }
    }

    /// The faults of the board that the move left. Each is reported once: a missing piece is then
    /// excused, and a misplaced one is read where it stands.
    fn judge_board(&mut self, number: u32, senses: &SensorHistory) {
        let best = self.readings.best().clone();
        let (Some(ply), Some(wrong)) =
            (best.ply(number), self.wrong_squares(&best, number, senses))
        else {
            return;
        };
        // One wrong position is one violation.
        if let Some(displaced) = wrong
            .displaced_pieces()
            .filter(|_| ply.legal && !is_unwatched(ply, senses))
        {
            self.sheet.faulted = Some(number);
            self.report(displaced);
        }
        if let Some(notice) = wrong.unexplained() {
            self.report(notice);
            self.doubt_again();
            if wrong.misplaced().any() {
                self.doubt_stray(number);
            }
        }
        self.readings
            .excuse(wrong.missing() & !senses.board.sensed().occupied());
        self.let_stand(wrong.misplaced(), &best, number, senses);
        if let Some(incident) = self
            .left_misplaced
            .take_if(|it| it.ply <= number)
            .filter(|it| it.ply == number && best.up_to(number).is_rearranged())
        {
            self.sheet.faulted = Some(number);
            self.report(incident);
        }
    }

    /// With no press, a ply is judged only two plies later. A misplaced piece may have moved or been
    /// taken by then, so it is noted now, and play is read from where it stands.
    pub(super) fn notice_misplaced_pieces(&mut self, senses: &SensorHistory) {
        let best = self.readings.best().clone();
        if self.sheet.has_presses() || self.readings.fit(&best, senses).strays.is_empty() {
            return;
        }
        let unjudged = best
            .plies_beyond(self.sheet.judged)
            .take(2)
            .filter(|ply| ply.legal && !ply.is_pressed() && !is_unwatched(ply, senses));
        for number in unjudged.map(Ply::number) {
            let Some(wrong) = self
                .wrong_squares(&best, number, senses)
                .filter(|wrong| wrong.misplaced().any())
            else {
                continue;
            };
            if let Some(incident) = wrong.displaced_pieces() {
                self.left_misplaced = Some(incident);
                return self.let_stand(wrong.misplaced(), &best, number, senses);
            }
        }
    }

    /// Reads on from the `squares` as they are, after ply `number` of the best line.
    fn let_stand(&mut self, squares: Bitboard, best: &Line, number: u32, senses: &SensorHistory) {
        if squares.any() {
            let after = best.up_to(number);
            let stands =
                after.rearranged(after.position().rearranged(squares, senses.board.sensed()));
            match revision::replay(best, stands) {
                Some(line) => self.readings.adopt(line, senses),
                None => self.readings.excuse(squares),
            }
        }
    }

    fn wrong_squares<'a>(
        &self,
        line: &'a Line,
        number: u32,
        senses: &'a SensorHistory,
    ) -> Option<WrongSquares<'a>> {
        WrongSquares::find(
            self.turn_of(line.ply(number)?, senses),
            line,
            self.readings.surely_wrong(senses) & !self.readings.excused(),
        )
    }

    /// Tells of each ply that `is` has on another square than the one it was read on in `was`.
    pub(super) fn report_misreads(&mut self, was: &Line, is: &Line, shared: u32) {
        for ply in is.plies_beyond(shared) {
            let is_new = |_: &Square| {
                was.ply(ply.number())
                    .is_none_or(|old| old.made.read_on.is_none())
            };
            if let Some((read, piece)) = ply.made.read_on.filter(is_new).zip(ply.piece()) {
                let account = format!(
                    "{}'s {} was read on {read}, but later play shows that it stood on {}. The record is corrected.",
                    ply.side(),
                    role_name(piece.role),
                    ply.mv().to,
                );
                self.report(Incident::notice(
                    AlertKind::MisreadSquare,
                    ply.number(),
                    account,
                ));
            }
        }
    }
}

fn is_unwatched(ply: &Ply, senses: &SensorHistory) -> bool {
    ply.made.recovered || senses.unwatched.overlap(ply.made.landed, ply.made.landed)
}
