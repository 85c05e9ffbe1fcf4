//! The pieces being set up for a game, rightly or wrongly, and set up again.

use shakmaty::Board;

use super::recorder::Recorder;
use super::{Phase, Rewrite, Scoresheet, ending};
use crate::chess::{Position, SetUpRule, Side, looks_set_up};
use crate::decoding::{BoardFit, Hypotheses, Line, Ply, revision};
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// Goes by `rule` from now on. A game under way is read again in its variant, if its moves allow.
pub fn follow_rule(rule: SetUpRule, recorder: &mut Recorder, book: &Book) {
    let sheet = &mut recorder.sheet;
    let is_new = std::mem::replace(&mut sheet.set_up, rule) != rule;
    let start = sheet.line.up_to(0).position();
    let start = if is_new && matches!(sheet.phase, Phase::Waiting(_)) && !sheet.is_given() {
        position(rule.nearest(start.board()), Side::White, sheet, book)
    } else if start.variant() != rule.variant() {
        start.in_variant(rule.variant(), book.castling.swapped_king)
    } else {
        return;
    };
    if let Some(line) = revision::replay(&sheet.line, Line::start(start.clone())) {
        let best = revision::replay(recorder.best(), Line::start(start));
        restart_from(recorder, line, Rewrite::Reread);
        if let Some(best) = best.filter(|it| recorder.sheet.is_extended_by(it)) {
            recorder.hypotheses = Hypotheses::new(best);
        }
    }
}

/// The position that `board` is in this game, if nothing is known of its past.
pub fn position(board: Board, turn: Side, sheet: &Scoresheet, book: &Book) -> Position {
    Position::as_it_stands(
        board,
        turn,
        sheet.set_up.variant(),
        book.castling.swapped_king,
    )
}

/// Until a move is on record, starts the game from however the pieces were last set up.
pub fn adopt_new_setup(recorder: &mut Recorder, sensors: &mut SensorHistory, book: &Book) {
    let (sheet, sensed) = (&recorder.sheet, sensors.board.sensed());
    if sheet.line.len() > 0 || sheet.is_given() || sheet.is_over() || !looks_set_up(sensed) {
        return;
    }
    let played = recorder.best().plies_back().any(Ply::is_pressed);
    let differs = recorder.fit(&sheet.line, sensors).strays.any();
    if !recorder.is_live() || (differs && !played && !may_be_castling(recorder, sensors)) {
        let start = position(completed(sensed, sheet.set_up), Side::White, sheet, book);
        restart_from(recorder, Line::start(start), Rewrite::Reread);
        recorder.regain_sync(sensors);
        recorder.sheet.joined = false;
    }
}

/// Whether the pieces have been set up, other than by playing this game.
pub fn is_set_up_again(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let (sheet, sensed) = (&recorder.sheet, sensors.board.sensed());
    if follows_no_show(recorder, sensors) {
        return true;
    }
    if !(looks_set_up(sensed)
        && (sensed.occupied() == Board::new().occupied() || sensors.is_settled()))
    {
        return false;
    }
    if let Some(ended) = sheet.phase.ended_at() {
        return sensors.board.changed_at() > ended;
    }
    if sheet.line.len() == 0 {
        return sheet.is_given()
            && !recorder.is_live()
            && sensors.board.changed_at() > sensors.board.connected_at();
    }
    let best = recorder.best();
    // Early in a game, lifting the few pieces that have moved leaves all the rest at home.
    let fit = BoardFit::of(sheet.line.position(), sensors);
    if fit.strays.is_empty() && fit.vacated.any() {
        return false;
    }
    let followed = (recorder.is_best_sound(sensors) && !sheet.is_jumped_by(best))
        || may_be_castling(recorder, sensors);
    let is_start = sensed == sheet.line.up_to(0).position().shown();
    !followed || (is_start && !best.plies_back().take(2).any(Ply::is_pressed))
}

/// Whether all that has been moved is a king and a rook that may castle. In Chess960 that can be a
/// first move, which leaves the pieces looking set up.
fn may_be_castling(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let sheet = &recorder.sheet;
    let ahead = (recorder.best().back()).take_while(|line| line.len() > sheet.line.len());
    let mut lines = ahead
        .filter(|line| sheet.is_extended_by(line))
        .chain([&sheet.line]);
    lines.any(|line| {
        let strays = recorder.fit(line, sensors).strays;
        let mut castlings = line.position().legal_castlings();
        strays.any() && castlings.any(|mv| strays.is_subset(mv.squares()))
    })
}

/// Whether a first move is being made, after a game that ended with the pieces still set up.
fn follows_no_show(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let (sheet, best) = (&recorder.sheet, recorder.best());
    let is_handled =
        |ended: Moment| sensors.board.changed_at() > ended.max(sensors.board.connected_at());
    let is_played = |ply: &Ply| ply.legal && !ply.made.recovered && !ply.is_tidying();
    sheet.line.len() == 0
        && sheet.phase.ended_at().is_some_and(is_handled)
        && looks_set_up(sheet.line.position().shown())
        && (looks_set_up(sensors.board.sensed())
            || (best.last().is_some_and(is_played) && recorder.best_fit(sensors).is_exact()))
}

/// Closes the game now that the pieces are set up again, or restarts it after a false start.
pub fn start_afresh(recorder: &mut Recorder, sensors: &mut SensorHistory, book: &Book) {
    let (sheet, model) = (&recorder.sheet, &sensors.model().tracking);
    let false_start = if sheet.has_presses(sensors) {
        model.false_start_plies
    } else {
        model.unpressed_false_start_plies
    };
    if sheet.line.len() <= false_start
        && !sheet.is_given()
        && !sheet.is_over()
        && !sensors.clock.shows_flag()
        && !ending::is_unseen(recorder, sensors)
    {
        restart_from(recorder, sheet.line.up_to(0).clone(), Rewrite::Undone);
        adopt_new_setup(recorder, sensors, book);
    } else {
        ending::close(recorder, sensors);
    }
}

fn restart_from(recorder: &mut Recorder, start: Line, why: Rewrite) {
    recorder.hypotheses = Hypotheses::new(start.clone());
    recorder.last_seen = None;
    recorder.record_unranked(start, why);
}

/// The board with each missing piece on its right square, since it may only be in a hand.
fn completed(sensed: &Board, rule: SetUpRule) -> Board {
    let right = rule.nearest(sensed);
    let mut board = sensed.clone();
    for (square, piece) in right
        .iter()
        .filter(|(square, _)| !sensed.occupied().contains(*square))
    {
        if board.by_piece(piece).count() < right.by_piece(piece).count() {
            board.set_piece_at(square, piece);
        }
    }
    board
}
