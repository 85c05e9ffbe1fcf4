//! Judges the squares that a move left wrong.

use shakmaty::Bitboard;

use super::Judge;
use super::certainty::{is_unclear, is_unwatched};
use crate::decoding::{Line, Ply, revision};
use crate::sensing::SensorHistory;
use crate::tracking::recorder::Recorder;
use crate::violations::WrongSquares;

impl Judge {
    /// Reports the squares that ply `number` left wrong, each once: a missing piece is then
    /// excused, and a misplaced one is read where it stands.
    pub(super) fn judge_squares(
        &mut self,
        number: u32,
        recorder: &mut Recorder,
        sensors: &SensorHistory,
    ) {
        let best = recorder.best().clone();
        let (Some(ply), Some(wrong)) = (
            best.ply(number),
            wrong_squares(&best, number, recorder, sensors),
        ) else {
            return;
        };
        // One wrong position is one violation.
        if ply.legal
            && let Some(displaced) = wrong.displaced_pieces()
        {
            recorder.report_fault(number, displaced);
        }
        if let Some(notice) = wrong.unexplained() {
            recorder.report(notice);
            if wrong.misplaced().any() {
                recorder.doubt.doubt_position(&recorder.hypotheses, sensors);
            } else {
                recorder.doubt.renew(ply, sensors);
            }
        }
        recorder
            .hypotheses
            .excuse(wrong.missing() & !sensors.board.sensed().occupied());
        let_stand(wrong.misplaced(), &best, number, recorder, sensors);
        if let Some(incident) = self.left_misplaced.take_if(|it| it.ply <= number)
            && incident.ply == number
            && best.up_to(number).is_rearranged()
        {
            recorder.report_fault(number, incident);
        }
    }

    /// Notes a piece that a ply with no press left misplaced, and reads on from where it stands.
    /// Such a ply is judged only two plies later, by when the piece may have moved or been taken.
    pub fn note_misplaced_pieces(&mut self, recorder: &mut Recorder, sensors: &SensorHistory) {
        if recorder.sheet.has_presses(sensors) || recorder.best_fit(sensors).strays.is_empty() {
            return;
        }
        let best = recorder.best().clone();
        let unjudged = best
            .plies_beyond(recorder.sheet.judged)
            .take(2)
            .filter(|ply| ply.legal && !ply.is_pressed() && !is_unwatched(ply, recorder, sensors));
        for number in unjudged.map(Ply::number) {
            if let Some(wrong) = wrong_squares(&best, number, recorder, sensors)
                && wrong.misplaced().any()
                && let Some(incident) = wrong.displaced_pieces()
            {
                self.left_misplaced = Some(incident);
                return let_stand(wrong.misplaced(), &best, number, recorder, sensors);
            }
        }
    }

    /// Whether `line` has just taken in misplaced pieces that have yet to be judged.
    pub fn awaits_misplaced_pieces(&self, line: &Line) -> bool {
        self.left_misplaced.is_some() && line.back().take(2).any(Line::is_rearranged)
    }
}

/// Reads on from the `squares` as they are, after ply `number` of the best line.
fn let_stand(
    squares: Bitboard,
    best: &Line,
    number: u32,
    recorder: &mut Recorder,
    sensors: &SensorHistory,
) {
    if squares.any() {
        let after = best.up_to(number);
        let stands = after.rearranged(after.position().rearranged(squares, sensors.board.sensed()));
        match revision::replay(best, stands) {
            Some(line) => recorder.hypotheses.adopt(line, sensors),
            None => recorder.hypotheses.excuse(squares),
        }
    }
}

fn wrong_squares<'a>(
    line: &'a Line,
    number: u32,
    recorder: &Recorder,
    sensors: &'a SensorHistory,
) -> Option<WrongSquares<'a>> {
    let suspect = recorder.hypotheses.surely_wrong(sensors) & !recorder.hypotheses.excused();
    let ply = line.ply(number)?;
    let mut wrong = WrongSquares::find(recorder.sheet.turn_of(ply, sensors), line, suspect)?;
    if wrong.is_blamed() && may_be_blameless(&wrong, ply, line, recorder, sensors) {
        wrong.blame_nobody();
    }
    Some(wrong)
}

/// Whether squares that seem to be the doing of the ply's player may have another cause.
fn may_be_blameless(
    wrong: &WrongSquares,
    ply: &Ply,
    line: &Line,
    recorder: &Recorder,
    sensors: &SensorHistory,
) -> bool {
    let is_unfinished = line.len() == ply.number() && recorder.sheet.awaits_press(ply, sensors);
    // Pieces that were put back in this turn, as after a take-back, may have been put back wrongly.
    let was_disturbed = (ply.before.last()).is_some_and(|last| {
        sensors
            .unwatched
            .overlap(last.made.landed + 1, ply.made.landed)
    });
    // In a stall, nothing shows whether a piece left before the press or after it.
    let is_untimed = (ply.made.press).is_some_and(|it| sensors.stalls.overlap(it.at, it.at));
    // With no press, a piece that has gone with another may be one half of a capture.
    let others = recorder.best_fit(sensors).vacated & !wrong.missing() & !wrong.misplaced();
    let stays_gone = |it| sensors.now - sensors.board.since(it) >= sensors.thresholds().rest_ms;
    let may_be_victim =
        !ply.is_pressed() && wrong.missing().any() && others.into_iter().any(stays_gone);
    is_unfinished
        || was_disturbed
        || is_untimed
        || may_be_victim
        || is_unclear(ply, recorder, sensors)
}
