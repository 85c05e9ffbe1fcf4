//! Checks each completed ply and each press for violations, and reports each once.

mod certainty;
mod presses;
mod squares;

use std::collections::VecDeque;

use shakmaty::Square;

use self::certainty::{is_unclear, is_unwatched};
use super::recorder::Recorder;
use super::{Finding, Rewrite};
use crate::chess::{Illegality, Move};
use crate::decoding::Ply;
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::{Press, SensorHistory};
use crate::time::Moment;
use crate::violations::{self, Incident};

/// What awaits judgement, and what has been reported already.
#[derive(Default)]
pub struct Judge {
    /// Presses whose moves have not been judged yet.
    pending: VecDeque<Press>,
    /// Pieces that were left misplaced in a game with no presses, until that ply is judged.
    left_misplaced: Option<Incident>,
    /// The latest ply that was found to be out of turn.
    pub last_out_of_turn: Option<u32>,
    /// When the latest ply landed whose touches were judged ahead of the rest of it.
    touches_judged: Option<Moment>,
    /// The number of the latest ply that broke touch-move, and the square that its piece left.
    last_touch_move: Option<(u32, Square)>,
    /// The latest illegal move that was reported, and when it landed.
    last_illegal: Option<(Move, Moment)>,
}

impl Judge {
    /// Judges the plies of the scoresheet that have not been, up to `len`.
    pub fn judge_up_to(
        &mut self,
        len: u32,
        recorder: &mut Recorder,
        sensors: &SensorHistory,
        book: &Book,
    ) {
        while recorder.sheet.judged < len && has_next(recorder, sensors) {
            recorder.sheet.judged += 1;
            let number = recorder.sheet.judged;
            if take_king_as_claim(number, recorder, sensors, book) {
                self.end_game(recorder, sensors, book);
            } else {
                self.judge_move(number, recorder, sensors, book);
                self.judge_squares(number, recorder, sensors);
            }
        }
    }

    /// Judges the touches of recorded plies in a game with no presses. The rest of such a ply waits for
    /// two more, by when it would be too late to claim.
    pub fn judge_touches(&mut self, recorder: &mut Recorder, sensors: &SensorHistory, book: &Book) {
        let sheet = &recorder.sheet;
        if sheet.has_presses(sensors)
            || sheet.judged == sheet.line.len()
            || !recorder.is_best_sound(sensors)
        {
            return;
        }
        let line = sheet.line.clone();
        for number in recorder.sheet.judged + 1..=line.len() {
            let Some(ply) = line.ply(number).filter(|ply| {
                ply.legal
                    && !ply.is_pressed()
                    && !ply.is_tidying()
                    && !recorder.sheet.awaits_press(ply, sensors)
                    && !may_still_capture(ply, recorder, sensors)
            }) else {
                return;
            };
            if let Some(fault) = self.touch_move(ply, recorder, sensors, book) {
                recorder.report_fault(number, fault);
            }
            self.touches_judged = self.touches_judged.max(Some(ply.made.landed));
        }
    }

    /// The breach of touch-move in a legal ply, unless its touches have been judged already.
    fn touch_move(
        &mut self,
        ply: &Ply,
        recorder: &Recorder,
        sensors: &SensorHistory,
        book: &Book,
    ) -> Option<Incident> {
        let turn = recorder.sheet.turn_of(ply, sensors);
        let fault = (Some(ply.made.landed) > self.touches_judged)
            .then(|| violations::touch_move(turn, ply, book))?
            .filter(|_| !is_unclear(ply, recorder, sensors))?;
        // With no press, a piece that rests and then slides on has still made one move.
        let made = Some((ply.number(), ply.mv().from));
        let is_new = std::mem::replace(&mut self.last_touch_move, made) != made;
        (is_new || ply.is_pressed()).then_some(fault)
    }

    /// Judges the last moves of a game that has its result, and ends it.
    pub fn end_game(&mut self, recorder: &mut Recorder, sensors: &SensorHistory, book: &Book) {
        if !recorder.sheet.is_over() {
            while has_next(recorder, sensors) {
                recorder.sheet.judged += 1;
                self.judge_move(recorder.sheet.judged, recorder, sensors, book);
            }
            self.drop_presses();
            recorder.sheet.phase.end(sensors.now);
        }
    }

    /// Reports the faults of the move itself.
    fn judge_move(
        &mut self,
        number: u32,
        recorder: &mut Recorder,
        sensors: &SensorHistory,
        book: &Book,
    ) {
        let line = recorder.sheet.line.clone();
        let Some(ply) = line.ply(number) else { return };
        if ply.mv().promotes_unseen() {
            recorder.report(violations::unseen_promotion(ply));
        }
        if !ply.legal {
            return self.judge_illegal_move(ply, recorder, sensors, book);
        }
        if is_unwatched(ply, recorder, sensors) {
            return;
        }
        if ply.is_early(sensors) {
            self.report_out_of_turn(ply, number, recorder);
        }
        if let Some(fault) = self.touch_move(ply, recorder, sensors, book) {
            recorder.report_fault(number, fault);
        }
        if ply.mv().leaves_pawn() {
            let turn = recorder.sheet.turn_of(ply, sensors);
            recorder.report_fault(number, violations::pawn_left(turn, ply));
        }
    }

    /// Reports an illegal ply. If it may not be what was played, the position after it is in doubt.
    fn judge_illegal_move(
        &mut self,
        ply: &Ply,
        recorder: &mut Recorder,
        sensors: &SensorHistory,
        book: &Book,
    ) {
        let is_clear = !is_unclear(ply, recorder, sensors);
        let turn = recorder.sheet.turn_of(ply, sensors);
        let fault = violations::illegal_move(turn, ply, book).filter(|_| is_clear);
        let is_offence = fault.as_ref().is_some_and(Incident::is_offence);
        // A check that is overlooked again and again must not keep a doubt alive.
        if !is_offence && !ply.overlooks_check_again() && !turn.may_have_unseen_piece() {
            recorder.doubt.doubt_ply(ply, sensors);
        }
        if let Some(fault) = fault {
            // The same ply comes up again if a rival has had its place for a moment.
            let made = Some((ply.mv(), ply.made.landed));
            if std::mem::replace(&mut self.last_illegal, made) != made {
                recorder.report_fault(ply.number(), fault);
            }
        } else {
            let account = format!(
                "{} is illegal, but it was not seen clearly, so nobody is blamed.",
                ply.written()
            );
            recorder.report(Incident::notice(
                AlertKind::PositionLost,
                ply.number(),
                account,
            ));
        }
    }
}

/// Whether the scoresheet has a next ply to judge. An illegal one is no offence yet while nobody has
/// answered it and the clock shows no press.
fn has_next(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let sheet = &recorder.sheet;
    sheet.line.ply(sheet.judged + 1).is_some_and(|ply| {
        ply.legal || recorder.best().len() > ply.number() || !sheet.awaits_press(ply, sensors)
    })
}

/// Whether a piece that the ply's player could have taken was off the board, and still is.
fn may_still_capture(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let position = ply.before.position();
    let theirs = position.board().by_color(!ply.side().color());
    let was_gone = theirs & !sensors.board.before(ply.made.landed + 1).occupied();
    let mut gone = (recorder.best_fit(sensors).vacated & was_gone).into_iter();
    gone.any(|it| position.can_play(it))
}

/// Whether ply `number` takes a king, under a book that counts that as a claim. If so, the claim
/// replaces the ply.
fn take_king_as_claim(
    number: u32,
    recorder: &mut Recorder,
    sensors: &SensorHistory,
    book: &Book,
) -> bool {
    let claim = recorder.sheet.line.ply(number).filter(|ply| {
        book.moves.taking_king_claims
            && !ply.legal
            && !is_unwatched(ply, recorder, sensors)
            && ply.before.position().illegality(ply.mv()) == Some(Illegality::TakesKing)
    });
    let Some((before, side)) = claim.map(|ply| (ply.before.clone(), ply.side())) else {
        return false;
    };
    recorder.record_unranked(before, Rewrite::Reread);
    recorder.add_finding(Finding::KingTaken(side));
    true
}
