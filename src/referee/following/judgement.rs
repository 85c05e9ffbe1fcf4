//! Puts each completed ply before the judges.

use shakmaty::Bitboard;

use super::{Finding, Follower, Rewrite};
use crate::chess::{Illegality, beside, role_name};
use crate::referee::AlertKind;
use crate::referee::judging::{self, Incident, Nature, WrongSquares};
use crate::referee::reading::{Line, Ply, revision};
use crate::referee::senses::Senses;
use crate::rules::Book;

impl Follower {
    /// Judges the plies of the scoresheet that have not been, up to `len`.
    pub(super) fn judge_up_to(&mut self, len: u32, senses: &Senses, book: &Book) {
        while self.sheet.judged < len.min(self.sheet.line.len()) {
            let number = self.sheet.judged + 1;
            if self.reconsider(number, senses, book) {
                self.record(
                    self.readings.best().up_to(self.sheet.line.len()).clone(),
                    Rewrite::Reread,
                );
            }
            self.sheet.judged = number;
            if !self.take_king_as_claim(number, senses, book) {
                self.judge_move(number, senses, book);
                self.judge_board(number, senses);
            }
        }
    }

    fn take_king_as_claim(&mut self, number: u32, senses: &Senses, book: &Book) -> bool {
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
    pub(super) fn judge_move(&mut self, number: u32, senses: &Senses, book: &Book) {
        let line = self.sheet.line.clone();
        let Some(ply) = line.ply(number) else { return };
        if is_unwatched(ply, senses) {
            if !ply.legal {
                let account = format!(
                    "{} is illegal, but it was made unseen, so nobody is blamed.",
                    ply.written()
                );
                self.report(Incident::notice(AlertKind::PositionLost, number, account));
            }
            return;
        }
        let early = |answered: &Ply| ply.made.landed < answered.made.lifted - senses.limits.scan_ms;
        if ply.legal && ply.before.last().is_some_and(early) {
            self.report_out_of_turn(ply, number);
        }
        let turn = self.turn(&ply.before, senses);
        let faults = if ply.legal {
            [
                judging::touch_move(turn, ply, book),
                ply.mv()
                    .leaves_pawn()
                    .then(|| judging::pawn_left(turn, ply)),
            ]
        } else {
            [judging::illegal_move(turn, ply, book), None]
        };
        for fault in faults.into_iter().flatten() {
            self.sheet.faulted = Some(number);
            self.report(fault);
        }
    }

    /// The faults of the board that the move left. Each is reported once: a missing piece is then
    /// excused, and a misplaced one is read where it stands.
    fn judge_board(&mut self, number: u32, senses: &Senses) {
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
        self.report(wrong.unexplained());
        self.readings
            .excuse(wrong.missing() & !senses.board.sensed().occupied());
        if wrong.misplaced().any() {
            let after = best.up_to(number);
            let stands = after.rearranged(
                after
                    .position()
                    .rearranged(wrong.misplaced(), senses.board.sensed()),
            );
            match revision::replay(&best, stands, |mv| mv) {
                Some(line) => self.readings.adopt(line, senses),
                None => self.readings.excuse(wrong.misplaced()),
            }
        }
    }

    fn wrong_squares<'a>(
        &self,
        line: &'a Line,
        number: u32,
        senses: &'a Senses,
    ) -> Option<WrongSquares<'a>> {
        WrongSquares::find(
            self.turn(line.up_to(number - 1), senses),
            line,
            self.readings.excused(),
        )
    }

    /// Before a ply is held against anyone, looks for an earlier one that, read otherwise, would
    /// make it and the board right. Returns whether the best reading has changed.
    pub(super) fn reconsider(&mut self, number: u32, senses: &Senses, book: &Book) -> bool {
        let best = self.readings.best().clone();
        let Some(ply) = best.ply(number) else {
            return false;
        };
        let revised =
            other_promotion(&best, ply, book).or_else(|| self.correct_misread(&best, ply, senses));
        revised
            .map(|line| self.readings.settle_on(line, senses))
            .is_some()
    }

    /// The line in which the piece that `ply` moves, or one that it takes, had been read on the
    /// square beside its own.
    fn correct_misread(&mut self, best: &Line, ply: &Ply, senses: &Senses) -> Option<Line> {
        let number = ply.number();
        let mover = if ply.legal {
            Bitboard::EMPTY
        } else {
            ply.mv().from.into()
        };
        let suspects = mover | self.wrong_squares(best, number, senses)?.missing();
        let is_right = |line: &Line| {
            line.ply(number).is_some_and(|ply| ply.legal)
                && self
                    .wrong_squares(line, number, senses)
                    .is_some_and(|wrong| wrong.is_empty())
        };
        let (read, truly, line) = suspects.into_iter().find_map(|read| {
            let mut lines = revision::landed_beside(best, number - 1, read).into_iter();
            lines
                .find(|(_, line)| is_right(line))
                .map(|(truly, line)| (read, truly, line))
        })?;
        let landing = ply.before.arrival_on(read)?;
        let account = format!(
            "{}'s {} was read on {read}, but later play shows that it stood on {truly}. The record is corrected.",
            landing.side(),
            role_name(landing.piece()?.role),
        );
        self.report(Incident::notice(
            AlertKind::MisreadSquare,
            landing.number(),
            account,
        ));
        Some(line)
    }

    /// What to say if the best reading has another move in place of the scoresheet's last.
    pub(super) fn changed_move(&self, shared: u32, senses: &Senses) -> Option<Incident> {
        let first = self
            .sheet
            .line
            .last()
            .filter(|ply| ply.number() == shared + 1)?;
        let (second, press) = (self.readings.best().ply(shared + 1)?, first.made.press?);
        let innocent = self.sheet.faulted == Some(first.number())
            || first.mv().to == second.mv().to
            || second.made.press == Some(press)
            || second.made.landed - press.at <= senses.limits.board_lag_ms()
            || senses.unwatched.overlap(press.at, second.made.landed);
        if innocent {
            return None;
        }
        let mut incident = judging::move_changed(self.turn(&first.before, senses), first, second);
        let in_hand = second.made.landed - senses.board.since(first.mv().to);
        if beside(first.mv().to).contains(second.mv().to)
            && in_hand.saturating_abs() <= senses.limits.scan_ms
        {
            // It never left the board, which is how a piece looks when it is centred.
            incident.nature = Nature::Notice(AlertKind::MisreadSquare);
        }
        Some(incident)
    }
}

/// The line in which a promoted piece is what an illegal `ply` needs it to be.
fn other_promotion(best: &Line, ply: &Ply, book: &Book) -> Option<Line> {
    if ply.legal {
        return None;
    }
    let spoken = revision::spoken_otherwise(best).filter(|_| book.promotion.spoken);
    let upside_down =
        revision::upside_down(best, ply.number()).filter(|_| book.promotion.upside_down_rook);
    spoken
        .chain(upside_down)
        .find(|line| line.ply(ply.number()).is_some_and(|ply| ply.legal))
}

fn is_unwatched(ply: &Ply, senses: &Senses) -> bool {
    ply.made.recovered || senses.unwatched.overlap(ply.made.landed, ply.made.landed)
}
