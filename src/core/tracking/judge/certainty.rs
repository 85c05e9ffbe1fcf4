//! Whether a ply was seen clearly enough for anyone to be blamed for it.

use shakmaty::Bitboard;

use crate::chess::{Side, differences};
use crate::decoding::{MAX_PLIES, Ply};
use crate::sensing::SensorHistory;
use crate::tracking::recorder::Recorder;

/// Whether the ply was made in a gap, while the record was in doubt, or where it can grow no more.
pub fn is_unwatched(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    ply.made.recovered
        || recorder.best().len() >= MAX_PLIES
        || ply.number() <= recorder.doubt.until_ply
        || sensors.unwatched.overlap(ply.made.landed, ply.made.landed)
}

/// Whether a ply that seems to be an offence may as well be a wrong reading.
pub fn is_unclear(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    is_unwatched(ply, recorder, sensors)
        || is_answered_in_passing(ply, recorder, sensors)
        || rests_on_inference(ply, recorder, sensors)
        || may_follow_unseen_moves(ply, recorder, sensors)
        || recorder.hypotheses.has_other_reading(ply, sensors)
        || is_lost_in_an_exchange(ply, recorder, sensors)
        || began_in_doubt(ply, recorder, sensors)
        || is_lost_in_a_scramble(ply, recorder, sensors)
        || (!ply.legal
            && (may_be_passing(ply, recorder, sensors)
                || has_no_clear_origin(ply, sensors)
                || may_be_put_back(ply)
                || follows_stray(ply, recorder, sensors)
                || may_be_two_moves(ply, recorder, sensors)))
}

/// Whether the board is sampled, and the plies around this one are in part inferred: no sample
/// showed one of them, one is a guess, or the piece of the one before has vanished. Other plies may
/// then explain the same samples.
fn rests_on_inference(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let model = sensors.model();
    let since = |plies: u32| {
        recorder
            .best()
            .plies_beyond(ply.before.len().saturating_sub(plies))
    };
    let was_shown = |it: &Ply| {
        let (to, after) = (it.mv().to, it.before.position().after(it.mv()));
        let piece = after.shown().piece_at(to);
        let mut changes = sensors.board.changes_from(it.made.lifted);
        changes.any(|change| (change.square, change.is) == (to, piece))
    };
    sensors.sample_ms().is_some()
        && (since(model.tracking.position_doubt_plies).any(|it| it.made.is_guess())
            || !since(model.sampled.shown_plies).all(was_shown)
            || (ply.before.last()).is_some_and(|it| is_gone(it, recorder, sensors)))
}

/// Whether the board is sampled, and pieces of both sides were lifted earlier in the ply's turn. Those
/// lifts may be all that shows of moves which cancelled out.
fn may_follow_unseen_moves(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let until = ply.made.lifted - sensors.thresholds().scan_ms;
    let has_lifted = |side: Side| {
        let began = recorder.sheet.turn_of(ply, sensors).began();
        let changes = sensors.board.changes_from(began.unwrap_or(until) + 1);
        (changes.take_while(|it| it.at <= until))
            .filter(|it| it.square != ply.mv().victim_square())
            .any(|it| it.was.is_some_and(|piece| piece.color == side.color()))
    };
    sensors.sample_ms().is_some() && Side::BOTH.into_iter().all(has_lifted)
}

/// Whether the ply's piece has gone already, with more squares wrong than its capture explains.
fn is_lost_in_an_exchange(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let wrong = recorder.best_fit(sensors).wrong().count();
    wrong > sensors.model().tracking.in_hand_squares && is_gone(ply, recorder, sensors)
}

/// Whether nothing shows that the ply's piece came from its square: that has been empty since before
/// the player's last move, or was left only after the piece had arrived.
fn has_no_clear_origin(ply: &Ply, sensors: &SensorHistory) -> bool {
    (ply.own_previous()).is_some_and(|own| ply.made.lifted < own.made.lifted)
        || ply.made.lifted - ply.made.landed > sensors.model().board_lag_ms()
}

/// Whether the ply is no move of such a piece, and undoes its player's last, as a take-back does.
fn may_be_put_back(ply: &Ply) -> bool {
    let own_last = ply.own_previous().map(Ply::mv);
    !ply.has_shape() && own_last.is_some_and(|it| (it.to, it.from) == (ply.mv().from, ply.mv().to))
}

/// Whether the ply's piece was standing on some other square when the answer was made, so that
/// going on from there may have been its next move.
fn may_be_two_moves(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let reply = recorder.best().ply(ply.number() + 1);
    let Some(answered) = reply
        .map(|it| it.made.landed)
        .filter(|&at| at < ply.made.landed)
    else {
        return false;
    };
    sensors.board.changes_from(answered).any(|left| {
        left.was == ply.piece()
            && left.was != ply.before.position().shown().piece_at(left.square)
            && left.square != ply.mv().to
            && left.lasted >= sensors.model().blame.move_stood_ms
            && (ply.made.lifted..=answered).contains(&(left.at - left.lasted))
    })
}

/// Whether a piece that no ply explains has stood on the board since before this one was begun.
fn follows_stray(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let mut strays = recorder.best_fit(sensors).strays.into_iter();
    strays.any(|square| sensors.board.since(square) < ply.made.lifted)
}

/// Whether the players are moving faster than their presses can be seen, so that the ply has
/// neither a press nor a moment's rest to bear it out.
fn is_lost_in_a_scramble(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let is_near = |other: Option<&Ply>| {
        let apart = other.map(|it| (it.made.landed - ply.made.landed).saturating_abs());
        apart.is_some_and(|apart| apart < sensors.model().blame.scramble_ms)
    };
    // With no clock no ply has a press, so an illegal one stands if the whole board bears it out.
    (ply.legal || sensors.clock.running().is_some() || recorder.hypotheses.excused().any())
        && !has_own_press(ply, sensors)
        && is_near(ply.before.last())
        && is_near(recorder.best().ply(ply.number() + 1))
}

/// Whether the ply has no press, and was completed by a reply whose piece has come and gone.
fn is_answered_in_passing(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let reply = recorder.best().ply(ply.number() + 1);
    !has_own_press(ply, sensors)
        && reply.is_some_and(|it| only_crossed(it, sensors) && is_gone(it, recorder, sensors))
}

/// Whether the ply's piece has left its square, and no later ply accounts for that.
fn is_gone(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let to = ply.mv().to;
    recorder.best_fit(sensors).vacated.contains(to)
        && (recorder.best().arrival_on(to)).is_some_and(|it| it.number() == ply.number())
}

/// Whether the ply's piece left its square at once, and did not come back as if it were centred.
fn only_crossed(ply: &Ply, sensors: &SensorHistory) -> bool {
    let left = ply.departure(sensors);
    left.is_some_and(|left| {
        let mut later = sensors.board.changes_from(left.at);
        left.lasted < sensors.model().blame.move_stood_ms
            && !later.any(|it| (it.square, it.is) == (left.square, left.was))
    })
}

fn has_own_press(ply: &Ply, sensors: &SensorHistory) -> bool {
    ply.made.press.is_some_and(|it| it.at >= ply.made.landed)
        && !ply.may_have_anothers_press(sensors)
}

/// Whether the board contradicted the record all through the ply's turn, on a square that has not
/// been accounted for. The players may then have had another position before them.
fn began_in_doubt(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let landed = ply.made.landed;
    let opened = (ply.before.last()).map_or(ply.made.lifted, |it| it.made.landed + 1);
    let from = opened.min(landed - sensors.thresholds().captured_ms);
    let changes = sensors.board.changes_from(from);
    let handled: Bitboard = (changes.take_while(|it| it.at < landed))
        .map(|it| it.square)
        .collect();
    let wrong = differences(ply.before.position().shown(), &sensors.board.before(landed));
    (wrong & !handled & !recorder.hypotheses.excused()).any()
}

/// Whether the ply's piece soon left its square, and neither a press nor a reply shows that it was
/// more than passing.
fn may_be_passing(ply: &Ply, recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let (best, to) = (recorder.best(), ply.mv().to);
    let begun = best.ply(ply.number() + 1).map(|reply| reply.made.lifted);
    let stood_when_answered = begun.is_some_and(|at| {
        at > ply.made.landed && sensors.board.before(at).piece_at(to) == ply.piece()
    });
    let is_borne_out =
        has_own_press(ply, sensors) || (stood_when_answered && !is_gone(ply, recorder, sensors));
    // Two shapeless plies in a row are more likely pieces in the air, or a victim and its taker.
    let is_jumble = best.ply(ply.number() + 1).is_some_and(|it| !it.has_shape());
    // A press that was seen before the piece left its square completes nothing.
    let is_unfinished = begun.is_none() && ply.made.press.is_some_and(|it| it.at < ply.made.lifted);
    let is_untimed =
        !has_own_press(ply, sensors) && !sensors.can_time(ply.made.lifted, ply.made.landed);
    is_unfinished
        || is_untimed
        || only_crossed(ply, sensors)
        || (!has_stood(ply, sensors) && (is_jumble || !is_borne_out))
}

/// Whether the ply's piece has stayed on its square for longer than one that is being carried off,
/// at once or after being centred.
fn has_stood(ply: &Ply, sensors: &SensorHistory) -> bool {
    let mut later = sensors.board.changes_from(ply.made.landed + 1);
    !ply.was_fleeting(sensors)
        || later.any(|left| {
            (left.square, left.was) == (ply.mv().to, ply.piece())
                && left.lasted >= sensors.thresholds().captured_ms
        })
}
