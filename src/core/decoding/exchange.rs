//! A piece that is taken so soon after it lands that its move is never whole on the board.

use shakmaty::{Bitboard, Role, Square};

use super::hypothesis::Hypothesis;
use super::{BoardFit, ObservedMove};
use crate::chess::{Move, MoveKind};
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// `hypothesis`, continued by each such move and the capture that answers it.
pub fn exchanges(
    hypothesis: &Hypothesis,
    fit: BoardFit,
    changed: Bitboard,
    sensors: &SensorHistory,
) -> Vec<Hypothesis> {
    let (position, board) = (hypothesis.line.position(), &sensors.board);
    let ours = position.turn().color();
    let their_vacated = fit.vacated & position.board().by_color(!ours);
    // The squares on which one of their vacated pieces has just come to be seen.
    let taken_on = their_vacated
        .into_iter()
        .fold(Bitboard::EMPTY, |squares, taker| {
            let alike = position
                .shown()
                .piece_at(taker)
                .map_or(Bitboard::EMPTY, |piece| board.sensed().by_piece(piece));
            let fresh = if changed.contains(taker) {
                alike
            } else {
                alike & changed
            };
            squares | fresh.without(taker)
        });
    let targets = taken_on & board.sensed().by_color(!ours);
    let mut found = Vec::new();
    if targets.is_empty() {
        return found;
    }
    let moves = (fit.vacated & position.board().by_color(ours))
        .into_iter()
        .flat_map(|from| {
            // A piece that stands elsewhere was not taken, unless a victim or a promotion says so.
            let piece = position.shown().piece_at(from);
            let is_about = piece.is_some_and(|it| (fit.strays & board.sensed().by_piece(it)).any());
            let telling = position.board().occupied() | Bitboard::BACKRANKS;
            position.legal_moves_between(from, if is_about { targets & telling } else { targets })
        });
    for mv in moves {
        let Some(begun) = begun(mv, hypothesis, sensors) else {
            continue;
        };
        let takers = their_vacated.without(mv.to).into_iter().filter(|&taker| {
            position.shown().piece_at(taker) == board.sensed().piece_at(mv.to)
                && (changed.contains(taker) || changed.contains(mv.to))
                && board.since(taker) >= begun
        });
        found.extend(takers.filter_map(|taker| answered(hypothesis, mv, begun, taker, sensors)));
    }
    found
}

/// When `mv` was begun, if anything shows that it was made: a victim that has gone, a piece that left
/// in this turn, or a new piece that was seen, and was taken before its pawn came off.
fn begun(mv: Move, hypothesis: &Hypothesis, sensors: &SensorHistory) -> Option<Moment> {
    let (line, lifted) = (&hypothesis.line, sensors.board.since(mv.from));
    let takes = line.position().board().occupied().contains(mv.to);
    let Some(role) = mv.promotion() else {
        let in_turn = line.last().is_none_or(|ply| lifted > ply.made.landed);
        return (takes || in_turn).then_some(lifted);
    };
    let ours = line.position().turn().color();
    let changes = sensors
        .board
        .changes_from(line.last().map_or(Moment::LONG_AGO, |ply| ply.made.landed));
    let new_piece = changes
        .filter(|change| change.square == mv.to)
        .filter_map(|change| Some((change.is?, change.at)))
        .rfind(|(piece, _)| piece.color == ours && piece.role != Role::Pawn);
    match new_piece {
        Some((piece, at)) => (piece.role == role).then_some(lifted.min(at)),
        None => (takes && role == Role::Queen).then_some(lifted),
    }
}

/// `hypothesis`, continued by `mv` and its capture by `taker`, if that is legal.
fn answered(
    hypothesis: &Hypothesis,
    mv: Move,
    begun: Moment,
    taker: Square,
    sensors: &SensorHistory,
) -> Option<Hypothesis> {
    let capture = Move::new(taker, mv.to, MoveKind::Plain);
    if !hypothesis.line.position().after(mv).is_legal(capture) {
        return None;
    }
    let (taken_up, landed) = (sensors.board.since(taker), sensors.board.since(mv.to));
    // Any piece but a pawn could have come to an empty square with nothing to take.
    let board = hypothesis.line.position().board();
    let is_plain_capture = board.occupied().contains(mv.to)
        || mv.promotion().is_some()
        || board.pawns().contains(taker);
    let extra_cost = if landed >= taken_up && is_plain_capture {
        sensors.costs().unseen_capture
    } else {
        sensors.costs().unseen_exchange
    };
    let made = |mv, lifted, landed| ObservedMove {
        scan: sensors.board.scan_of(taker),
        ..ObservedMove::seen(mv, lifted, landed)
    };
    let first = hypothesis.then(made(mv, begun, begun), extra_cost, sensors);
    Some(first.then(made(capture, taken_up, taken_up.max(landed)), 0, sensors))
}
