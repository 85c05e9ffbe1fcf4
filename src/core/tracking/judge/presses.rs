//! Presses and moves that do not pair off: a press with no move, and a move out of turn.

use super::Judge;
use crate::chess::differences;
use crate::decoding::{ObservedMove, Ply};
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::{Press, SensorHistory};
use crate::time::Moment;
use crate::tracking::recorder::Recorder;
use crate::tracking::resync;
use crate::violations::{self, Incident, Nature};

/// The most presses that await judgement at once, as after a stall. It bounds memory.
const MAX_PENDING: usize = 64;

impl Judge {
    /// Queues a press for judgement, and returns whether there was room for it.
    pub fn queue_press(&mut self, press: Press) -> bool {
        let has_room = self.pending.len() < MAX_PENDING;
        if has_room {
            self.pending.push_back(press);
        }
        has_room
    }

    /// When each press that awaits judgement was seen.
    pub fn pending_presses(&self) -> impl Iterator<Item = Moment> {
        self.pending.iter().map(|press| press.at)
    }

    pub fn drop_presses(&mut self) {
        self.pending.clear();
    }

    /// Judges the presses whose time has come. Those with a ply have been judged with it.
    pub fn judge_presses(&mut self, recorder: &mut Recorder, sensors: &SensorHistory, book: &Book) {
        let wait = sensors.thresholds().judge_after_ms;
        while let Some(press) = self
            .pending
            .pop_front_if(|press| sensors.now - press.at >= wait)
        {
            let paired = recorder
                .best()
                .plies_back()
                .filter_map(|ply| ply.made.press);
            let has_ply = paired
                .take_while(|it| it.at >= press.at)
                .any(|it| it == press);
            if has_ply && recorder.is_live() {
                continue;
            }
            if recorder.best_fit(sensors).strays.more_than_one() {
                recorder.sheet.phase.note_disorder(sensors.now);
            }
            if !recorder.is_live() {
                if !recorder.is_best_sound(sensors) {
                    resync::report_lost(recorder, sensors);
                }
            } else if let Some(incident) = press_without_move(press, recorder, sensors, book) {
                recorder.report(incident);
            }
        }
    }

    /// Reports a move that stands on the board while it is the other side's turn.
    pub fn check_out_of_turn(&mut self, recorder: &mut Recorder, sensors: &SensorHistory) {
        let (best, rest) = (recorder.best(), sensors.thresholds().rest_ms);
        if recorder.sheet.paused.is_some() || !sensors.is_still_for(rest) {
            return;
        }
        let fit = recorder.best_fit(sensors);
        let (Some(from), Some(to)) = (fit.vacated.single_square(), fit.strays.single_square())
        else {
            return;
        };
        let (lifted, landed) = (sensors.board.since(from), sensors.board.since(to));
        let after_own_turn = best.last().is_none_or(|own| {
            let completed = own
                .made
                .press
                .map_or(own.made.landed + rest, |press| press.at);
            own.mv().to != from && lifted > completed
        });
        let passed = best.rearranged(best.position().clone().with_turn(!best.position().turn()));
        let mv = passed.position().step(from, to);
        let line = passed.then(ObservedMove::seen(mv, lifted, landed));
        let is_move = |ply: &&Ply| {
            ply.legal && !ply.is_tidying() && ply.piece() == sensors.board.piece_at(to)
        };
        if let Some(ply) = line.last().filter(is_move).filter(|_| after_own_turn) {
            self.report_out_of_turn(ply, ply.number() + 1, recorder);
        }
    }

    pub(super) fn report_out_of_turn(&mut self, ply: &Ply, number: u32, recorder: &mut Recorder) {
        // With a move skipped, every later one of that side is early. Once is enough.
        let last = self.last_out_of_turn.replace(number);
        if last.is_none_or(|last| number > last.saturating_add(2)) {
            let (side, san) = (ply.side(), ply.before.position().san(ply.mv()));
            let account = format!("{side} played {san} before {} had moved.", !side);
            let nature = Nature::Notice(AlertKind::OutOfTurn);
            recorder.report(Incident::new(nature, Some(side), number, account));
        }
    }
}

/// The incident for a press that has no ply, unless something else could explain the press.
fn press_without_move(
    press: Press,
    recorder: &Recorder,
    sensors: &SensorHistory,
    book: &Book,
) -> Option<Incident> {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let (lag, blame) = (sensors.thresholds().clock_lag_ms, &sensors.model().blame);
    let line = best
        .back()
        .find(|line| line.last().is_none_or(|ply| ply.made.landed <= press.at))?;
    let turn = sheet.turn_after(line, sensors);
    // It must be the first press since the clock was handed over, or it is only pressing back.
    let started = sheet.clock_start.moment();
    let handed_over = line
        .last()
        .map_or(started, |ply| ply.made.press.map(|it| it.at))?;
    let is_first = sensors
        .clock
        .presses_from(handed_over + 1)
        .all(|it| it.at >= press.at);
    let is_start = line.len() > 0 && started == Some(press.at);
    let asks_for_repair = sheet.faulted == Some(line.len());
    // With a hand on the pieces, presses and moves cannot be paired off with any certainty.
    let near = |ply: &Ply| ply.made.landed >= press.at - lag && ply.made.lifted <= press.at;
    let in_hand = differences(&sensors.board.before(press.at), line.position().shown())
        & !recorder.hypotheses.excused();
    let handled = best
        .plies_back()
        .take(blame.in_hand_at_press_plies)
        .any(near)
        || in_hand.any();
    let watched = sensors.can_time(press.at - blame.watched_before_press_ms, sensors.now);
    let is_unsure = line.len() > 0 && (handled || !watched || line.may_have_unseen_piece());
    if turn.side() != press.side || !is_first || is_start || asks_for_repair || is_unsure {
        return None;
    }
    let mut incident = violations::no_move(turn);
    let beyond_doubt = line.len() > 0 && sensors.board.changed_at() < press.at - lag;
    if book.moves.no_move_is_illegal && !beyond_doubt {
        incident.nature = Nature::Notice(AlertKind::NoMove);
    }
    Some(incident)
}
