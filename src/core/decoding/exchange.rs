//! A piece that is taken so soon after it lands that its move is never whole on the board.

use shakmaty::{Bitboard, Role, Square};

use super::rival::Hypothesis;
use super::{Fit, ObservedMove, cost};
use crate::chess::{Move, MoveKind};
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// `reading`, continued by each such move and the capture that answers it.
pub fn exchanges(
    reading: &Hypothesis,
    fit: Fit,
    changed: Bitboard,
    senses: &SensorHistory,
) -> Vec<Hypothesis> {
    let (position, board) = (reading.line.position(), &senses.board);
    let ours = position.turn().color();
    let their_vacated = fit.vacated & position.board().by_color(!ours);
    let mut found = Vec::new();
    if their_vacated.is_empty() {
        return found;
    }
    let moves = (fit.vacated & position.board().by_color(ours))
        .into_iter()
        .flat_map(|from| position.legal_moves_from(from))
        .filter(|mv| board.sensed().by_color(!ours).contains(mv.to));
    for mv in moves {
        let Some(begun) = begun(mv, reading, senses) else {
            continue;
        };
        let takers = their_vacated.without(mv.to).into_iter().filter(|&taker| {
            position.shown().piece_at(taker) == board.sensed().piece_at(mv.to)
                && (changed.contains(taker) || changed.contains(mv.to))
                && board.since(taker) >= begun
        });
        found.extend(takers.filter_map(|taker| answered(reading, mv, begun, taker, senses)));
    }
    found
}

/// When `mv` was begun, if anything shows that it was made: a victim that has gone, or a new piece
/// that was seen, and was taken before its pawn came off.
fn begun(mv: Move, reading: &Hypothesis, senses: &SensorHistory) -> Option<Moment> {
    let (line, lifted) = (&reading.line, senses.board.since(mv.from));
    let takes = line.position().board().occupied().contains(mv.to);
    let Some(role) = mv.promotion() else {
        return takes.then_some(lifted);
    };
    let ours = line.position().turn().color();
    let changes = senses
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

fn answered(
    reading: &Hypothesis,
    mv: Move,
    begun: Moment,
    taker: Square,
    senses: &SensorHistory,
) -> Option<Hypothesis> {
    let capture = Move::new(taker, mv.to, MoveKind::Plain);
    if !reading.line.position().after(mv).is_legal(capture) {
        return None;
    }
    let (taken_up, landed) = (senses.board.since(taker), senses.board.since(mv.to));
    let oddness = if landed >= taken_up {
        cost::UNSEEN_CAPTURE
    } else {
        cost::UNSEEN_EXCHANGE
    };
    let made = |mv, lifted, landed| ObservedMove {
        scan: senses.board.scan_of(taker),
        ..ObservedMove::seen(mv, lifted, landed)
    };
    let first = reading.then(made(mv, begun, begun), oddness, senses);
    Some(first.then(made(capture, taken_up, taken_up.max(landed)), 0, senses))
}
