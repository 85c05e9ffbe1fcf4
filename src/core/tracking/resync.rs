//! Finding the game again when the board stops showing it: after a gap, a spill, or pieces moved
//! in a way that no hypothesis explains. Until then nothing is recorded and nobody is blamed.

use shakmaty::Board;

use super::phase::{OutOfSync, SyncLoss};
use super::recorder::Recorder;
use super::scoresheet::Origin;
use super::{Rewrite, ending, setup};
use crate::chess::{Numbering, Position, SetUpRule, Side, differences};
use crate::decoding::{Line, Ply, Proposal, recover, revision};
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::violations::Incident;

/// Which game the moves that were made unseen belong to.
enum UnseenMoves {
    ThisGame(Line),
    NewGame,
    Unknown,
}

/// Proposes ways in which a board that is out of sync could have come to be as it is.
pub fn propose(recorder: &mut Recorder, sensors: &SensorHistory, book: &Book) {
    let Some(out_of_sync) = recorder.sheet.phase.out_of_sync() else {
        return;
    };
    let (best, fit, kept) = (
        recorder.best(),
        recorder.best_fit(sensors),
        recorder.sheet.line.len(),
    );
    let explained =
        fit.is_exact() && best.is_legal_beyond(kept) && !recorder.sheet.is_jumped_by(best);
    let plausible = fit.is_close(sensors)
        && best
            .last()
            .is_none_or(|ply| ply.before.is_legal_beyond(kept));
    if let SyncLoss::Gap { searches } = out_of_sync.cause
        && searches < sensors.model().tracking.recovery_attempts
        && !explained
    {
        let cause = SyncLoss::Gap {
            searches: searches + 1,
        };
        recorder.sheet.phase.lose_sync(cause, sensors.now);
        let target = with_missing_pieces(recorder, sensors);
        match unseen_moves(recorder, &target, None, sensors) {
            UnseenMoves::ThisGame(line) => {
                recorder
                    .hypotheses
                    .propose(&line, Proposal::Recovered, sensors)
            }
            UnseenMoves::NewGame => return ending::close(recorder, sensors),
            UnseenMoves::Unknown => {}
        }
    }
    if matches!(out_of_sync.cause, SyncLoss::Gap { .. }) {
        propose_other_turn(recorder, sensors);
    }
    let sensed = sensors.board.sensed();
    let has_kings = Side::BOTH
        .iter()
        .all(|side| sensed.king_of(side.color()).is_some());
    if has_kings && !plausible {
        for turn in Side::BOTH {
            let position = setup::position(sensed.clone(), turn, &recorder.sheet, book);
            let line = &recorder.sheet.line;
            let jump = match line.len() {
                0 => line.rearranged(position),
                _ => after_gap(line, position),
            };
            recorder
                .hypotheses
                .propose(&jump, Proposal::FreshStart, sensors);
        }
    }
}

/// `line`, going on from `position` after an unknown number of moves.
pub fn after_gap(line: &Line, position: Position) -> Line {
    line.rearranged(position.with_number(line.position().fullmoves(), Numbering::Unknown))
}

/// Guessed moves give the position, and not the turn: a piece may have taken two moves to its square.
/// The clock decides if it can, and otherwise the next move does.
fn propose_other_turn(recorder: &mut Recorder, sensors: &SensorHistory) {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let new_plies = || best.plies_beyond(sheet.line.len());
    let guesses = new_plies().count();
    let is_guessed = guesses > 0
        && new_plies().all(|it| it.made.is_guess())
        && sheet.is_extended_by(best)
        && recorder.best_fit(sensors).is_exact();
    if !is_guessed || sheet.is_over() {
        return;
    }
    let (position, max_plies) = (best.position(), sensors.model().decoding.recovery_plies);
    let other = !position.turn();
    let moves = recover(
        &sheet.line,
        position.shown(),
        max_plies,
        Some(other),
        sensors,
    );
    let (rival, proposal) = match moves.filter(|it| it.position().turn() == other) {
        Some(line) => (line, Proposal::Recovered),
        None if sheet.line.len() == 0 => return,
        None => (
            after_gap(&sheet.line, position.clone().with_turn(other)),
            Proposal::FreshStart,
        ),
    };
    let is_by_clock = sheet.line.last().is_some_and(|last| {
        let since = last.made.press.map_or(last.made.landed, |it| it.at);
        let presses = sensors.clock.presses_from(since + 1).count();
        // A clock that was away has counted nothing, and the last mover may only have yet to press it.
        sheet.has_presses(sensors)
            && sensors.clock.last_running() == Some(other)
            && (presses > guesses || (presses + 1 != guesses && proposal == Proposal::Recovered))
    });
    if is_by_clock {
        recorder.hypotheses.adopt(rival, sensors);
    } else if guesses > 1 {
        // The best line may bear costs for its plies' timing. A guess has none, so its rival would win.
        let guessed = best.clone();
        (recorder.hypotheses).propose(&guessed, Proposal::Recovered, sensors);
        recorder.hypotheses.propose(&rival, proposal, sensors);
    }
}

/// Searches for legal moves that lead to `target`, from this game or from a new one. They leave
/// `turn` to move, if they can.
fn unseen_moves(
    recorder: &Recorder,
    target: &Board,
    turn: Option<Side>,
    sensors: &SensorHistory,
) -> UnseenMoves {
    let (sheet, line) = (&recorder.sheet, &recorder.sheet.line);
    let (model, is_joining) = (sensors.model(), sheet.joined && !sheet.has_begun());
    let max_plies = if is_joining {
        model.tracking.joining_plies
    } else {
        model.decoding.recovery_plies
    };
    let recover = |start: &Line| recover(start, target, max_plies, turn, sensors);
    let start = sheet.set_up.nearest(target);
    if !sheet.is_over() {
        let seen = recorder
            .last_seen
            .iter()
            .filter(|seen| seen.len() > line.len() && sheet.is_extended_by(seen));
        // A last ply with no press may have been caught in passing.
        let before = line
            .last()
            .filter(|ply| !ply.is_pressed())
            .map(|ply| &ply.before);
        let mut starts = seen.chain([line]).chain(before);
        if let Some(line) = starts.find_map(recover) {
            return UnseenMoves::ThisGame(line);
        }
        let at_home = |board: &Board| board.occupied() & !differences(board, &start);
        let sent_home = at_home(target) & !at_home(line.position().shown());
        if sent_home.count() < sensors.model().tracking.sent_home_squares {
            return UnseenMoves::Unknown;
        }
    }
    let start = Position::as_it_stands(start, Side::White, sheet.set_up.variant(), false);
    let is_opening = || recover(&Line::start(start)).is_some();
    if line.position().shown() != target && is_opening() {
        UnseenMoves::NewGame
    } else {
        UnseenMoves::Unknown
    }
}

/// The sensed board, with each piece that is known to be unseen where the scoresheet has it.
fn with_missing_pieces(recorder: &Recorder, sensors: &SensorHistory) -> Board {
    let mut board = sensors.board.sensed().clone();
    for square in recorder.hypotheses.excused() & !board.occupied() {
        if let Some(piece) = recorder.sheet.line.position().shown().piece_at(square) {
            board.set_piece_at(square, piece);
        }
    }
    board
}

/// Goes out of sync if the board is in disorder, and comes back once it shows a game again.
pub fn check(recorder: &mut Recorder, sensors: &mut SensorHistory) {
    let (fit, kept) = (recorder.best_fit(sensors), recorder.sheet.line.len());
    let Some(OutOfSync { since, cause, .. }) = recorder.sheet.phase.out_of_sync() else {
        let model = &sensors.model().tracking;
        let illegal = recorder
            .best()
            .plies_beyond(kept)
            .filter(|ply| !ply.has_shape())
            .count();
        if fit.wrong().count() > model.disorder_squares || illegal > model.disorder_illegal_plies {
            recorder.sheet.phase.note_disorder(sensors.now);
        }
        return;
    };
    let line = &recorder.sheet.line;
    if cause == SyncLoss::PositionSet && sensors.board.sensed() == line.position().shown() {
        // The pieces were being set up as the TD said, even if that looked like legal moves.
        recorder.hypotheses.keep_only(line.clone(), sensors);
    }
    jump_over_illegal_plies(recorder, sensors);
    let (best, sheet) = (recorder.hypotheses.best(), &recorder.sheet);
    if sheet.is_jumped_by(best) {
        let is_played = fit.is_exact() && is_play(best, kept, sensors);
        if is_played && !is_analysis(recorder, sensors) && rejoin(recorder, sensors) {
            recorder.doubt.doubt_position(&recorder.hypotheses, sensors);
            recorder.regain_sync(sensors);
        }
    } else if !sheet.is_over() && board_shows_best(recorder, cause, sensors) {
        if matches!(cause, SyncLoss::Gap { .. }) {
            recorder
                .doubt
                .doubt_recovery(since, sheet, &recorder.hypotheses, sensors);
        }
        recorder.regain_sync(sensors);
    }
}

/// Puts a jump in place of illegal plies that were never seen as such, if play has gone on since.
fn jump_over_illegal_plies(recorder: &mut Recorder, sensors: &SensorHistory) {
    let (best, line) = (recorder.best(), &recorder.sheet.line);
    let last_illegal = best
        .plies_beyond(line.len())
        .find(|ply| !ply.legal)
        .map(Ply::number);
    if let Some(len) = last_illegal.filter(|&len| is_play(best, len, sensors)) {
        let jump = line.rearranged(best.up_to(len).position().clone());
        recorder
            .hypotheses
            .keep_only(revision::continued(jump, best, len), sensors);
    }
}

/// Whether the board bears out the best hypothesis, which is no jump. A board that is caught with a
/// piece in the air fits some line or other by chance, so it must rest, or play must go on from it.
fn board_shows_best(recorder: &Recorder, cause: SyncLoss, sensors: &SensorHistory) -> bool {
    let (best, fit, line) = (
        recorder.best(),
        recorder.best_fit(sensors),
        &recorder.sheet.line,
    );
    let (after_gap, shared) = (
        matches!(cause, SyncLoss::Gap { .. }),
        best.shared_with(line),
    );
    if fit.is_exact() && best.len() == line.len() && shared == best.len() {
        return true;
    }
    let is_seen = |ply: &&Ply| {
        ply.legal && ply.made.lifted > sensors.board.connected_at() && !ply.made.recovered
    };
    let seen = || best.plies_beyond(shared).take_while(is_seen);
    let played_on =
        seen().count() >= sensors.model().tracking.confirming_plies || seen().any(Ply::is_pressed);
    let rested = sensors.is_settled() && cause != SyncLoss::PositionSet;
    let nothing_new = after_gap && best.len() == shared && fit.is_close(sensors);
    best.is_legal_beyond(shared)
        && ((rested && (fit.is_exact() || nothing_new)) || (fit.is_close(sensors) && played_on))
}

/// Whether players who were pressing the clock are now moving the pieces without it.
fn is_analysis(recorder: &Recorder, sensors: &SensorHistory) -> bool {
    let uses_clock = recorder.sheet.has_presses(sensors) && sensors.clock.reading().is_some();
    let mut new_plies = recorder.best().plies_beyond(recorder.sheet.line.len());
    uses_clock && !new_plies.any(Ply::is_pressed)
}

/// Joins to the scoresheet the play that is going on from a position taken as it stood: by legal
/// moves if any lead there, and by a jump if not. Returns whether that play is this game's.
fn rejoin(recorder: &mut Recorder, sensors: &SensorHistory) -> bool {
    let (best, line) = (recorder.best().clone(), recorder.sheet.line.clone());
    let jump = best.up_to(line.len());
    let shown = jump.position().shown();
    let start = match unseen_moves(recorder, shown, Some(jump.position().turn()), sensors) {
        UnseenMoves::ThisGame(bridge) if bridge.ends_like(jump) => bridge,
        UnseenMoves::NewGame => {
            ending::close(recorder, sensors);
            return false;
        }
        _ if recorder.sheet.is_over() => {
            // A post-mortem. Forgetting it spares searching for its start again.
            recorder.hypotheses.keep_only(line, sensors);
            return false;
        }
        // With no start seen or announced, any king and rook on the first rank may be unmoved.
        _ if !recorder.sheet.has_begun() && recorder.sheet.set_up == SetUpRule::AnyChess960 => {
            recorder.sheet.origin = Origin::Given;
            match recorder.sheet.set_up.allows(shown) {
                true => jump.clone(),
                false => after_gap(&line, jump.position().clone()),
            }
        }
        _ => {
            report_lost(recorder, sensors);
            if line.len() == 0 {
                recorder.sheet.origin = Origin::Given;
            }
            // Castling rights that were lost before the jump stay lost.
            let position = line
                .position()
                .rearranged(differences(line.position().shown(), shown), shown);
            after_gap(&line, position.with_turn(jump.position().turn()))
        }
    };
    let joined = revision::continued(start, &best, line.len());
    recorder.hypotheses.keep_only(joined.clone(), sensors);
    recorder.begin_play(sensors);
    recorder.record_unranked(joined, Rewrite::Reread);
    true
}

/// Says, once, that a game is being played which cannot be followed.
pub fn report_lost(recorder: &mut Recorder, sensors: &SensorHistory) {
    let sheet = &mut recorder.sheet;
    let in_game = sheet.line.len() > 0 && !sheet.is_over();
    let has_kings = sensors.board.sensed().kings().count() == 2;
    if let Some(out_of_sync) = sheet.phase.out_of_sync()
        && in_game
        && has_kings
        && !out_of_sync.reported
    {
        sheet.phase.set_out_of_sync(OutOfSync {
            reported: true,
            ..out_of_sync
        });
        let account = "The moves cannot be followed from what the board shows. Nobody is blamed until \
                       the game is picked up again, and the record may have a gap.";
        let ply = sheet.line.len() + 1;
        recorder.report(Incident::notice(
            AlertKind::PositionLost,
            ply,
            account.into(),
        ));
    }
}

/// Whether the plies beyond `len` can only be a game being played.
fn is_play(line: &Line, len: u32, sensors: &SensorHistory) -> bool {
    let model = &sensors.model().tracking;
    let count = |is: fn(&Ply) -> bool| line.plies_beyond(len).filter(|ply| is(ply)).count();
    line.is_legal_beyond(len)
        && (count(Ply::is_pressed) >= model.pressed_play_plies
            || count(|ply| !ply.is_tidying()) >= model.unpressed_play_plies)
}
