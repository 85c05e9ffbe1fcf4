//! The plies that a change on the board could be.
//!
//! All that is asked is whether a piece is on its new square and gone from its old one. The whole
//! board may never match, since the reply can already be in the air.

use shakmaty::{Bitboard, Piece, Role, Square};

use super::cost::{self, Cost};
use super::rival::Reading;
use super::{Fit, Handling, revision};
use crate::chess::{Move, MoveKind, Position};
use crate::referee::senses::Senses;

/// With more squares wrong than this, the pieces are being cleared away, not moved.
const MOST_WRONG: usize = 10;
/// How many plies one change can bring to light, when replies were already standing.
const MOST_AT_ONCE: u32 = 3;

/// Adds the readings that follow from `reading` now that `changed` have changed.
pub fn grow(reading: &Reading, changed: Bitboard, senses: &Senses, grown: &mut Vec<Reading>) {
    grow_by(MOST_AT_ONCE, reading, changed, senses, grown);
}

fn grow_by(
    plies: u32,
    reading: &Reading,
    changed: Bitboard,
    senses: &Senses,
    grown: &mut Vec<Reading>,
) {
    let position = reading.line.position();
    let fit = Fit::of(position, senses);
    if plies == 0 || fit.wrong().count() > MOST_WRONG {
        return;
    }
    let ours = position.turn().color();
    for to in fit.strays & senses.board.sensed().by_color(ours) {
        for from in fit.vacated & position.board().by_color(ours) {
            let Some(mv) = move_between(from, to, position, fit, senses) else {
                continue;
            };
            // Chains of illegal plies would explain any jumble of pieces.
            let far_fetched =
                plies < MOST_AT_ONCE && fit.strays.more_than_one() && !position.is_legal(mv);
            if (mv.squares() & changed).is_empty() || far_fetched {
                continue;
            }
            let (made, oddness) = handling(mv, senses);
            let child = reading.then(made, oddness, senses);
            grow_by(plies - 1, &child, Bitboard::FULL, senses, grown);
            grown.push(child);
        }
    }
    if plies == MOST_AT_ONCE {
        unseen_captures(reading, fit, changed, senses, grown);
        for square in fit.strays & fit.vacated & changed {
            let swapped = senses.board.sensed().piece_at(square);
            let line =
                swapped.and_then(|piece| revision::stand_in_swapped(&reading.line, square, piece));
            grown.extend(line.map(|line| reading.restated(line, cost::STAND_IN_SWAPPED)));
        }
    }
}

/// The move that would take the position's piece on `from` to what is sensed on `to`.
fn move_between(
    from: Square,
    to: Square,
    position: &Position,
    fit: Fit,
    senses: &Senses,
) -> Option<Move> {
    let sensed = senses.board.sensed();
    let (left, arrived) = (position.shown().piece_at(from)?, sensed.piece_at(to)?);
    if from == to {
        return None;
    }
    if position.board().pawns().contains(from) && to.rank() == (!left.color).backrank() {
        let shown = arrived.role;
        let role = if shown == Role::Pawn {
            Role::Queen
        } else {
            shown
        };
        let promotion = Move::new(from, to, MoveKind::Promotion { role, shown });
        let next_rank = from.rank().distance(to.rank()) == 1;
        if position.is_legal(promotion) || (next_rank && !matches!(shown, Role::Pawn | Role::King))
        {
            return Some(promotion);
        }
    }
    if left != arrived {
        return None;
    }
    let castling = Move::new(from, to, MoveKind::Castle);
    let rook = Some(Piece {
        role: Role::Rook,
        ..left
    });
    let castles = left.role == Role::King
        && (from.rank(), to.rank(), from.distance(to)) == (left.color.backrank(), from.rank(), 2)
        && castling.castling_rook().is_some_and(|(corner, crossed)| {
            fit.vacated.contains(corner)
                && position.shown().piece_at(corner) == rook
                && sensed.piece_at(crossed) == rook
        });
    Some(if castles {
        castling
    } else {
        position.step(from, to)
    })
}

fn handling(mv: Move, senses: &Senses) -> (Handling, Cost) {
    let since = |square| senses.board.since(square);
    let (mut lifted, mut landed) = (since(mv.from), since(mv.to));
    if let Some((corner, crossed)) = mv.castling_rook() {
        (lifted, landed) = (lifted.min(since(corner)), landed.max(since(crossed)));
    }
    let oddness = if mv.promotion().is_some() {
        // The new piece may go down before the pawn comes off.
        (lifted, landed) = (lifted.min(landed), lifted.max(landed));
        0
    } else if lifted - landed > senses.limits.board_lag_ms() {
        cost::IN_TWO_PLACES
    } else {
        0
    };
    (Handling::seen(mv, lifted, landed), oddness)
}

/// A capture and its recapture, made so fast that the first piece was never seen to land.
fn unseen_captures(
    reading: &Reading,
    fit: Fit,
    changed: Bitboard,
    senses: &Senses,
    grown: &mut Vec<Reading>,
) {
    let position = reading.line.position();
    let (ours, sensed) = (position.turn().color(), senses.board.sensed());
    let their_vacated = fit.vacated & position.board().by_color(!ours);
    if their_vacated.is_empty() {
        return;
    }
    let contested = position.board().by_color(!ours) & sensed.by_color(!ours);
    for from in fit.vacated & position.board().by_color(ours) {
        for to in position.board().attacks_from(from) & contested {
            let capture = position.step(from, to);
            let lifted = senses.board.since(from);
            let landed = senses.board.since(to);
            let takers = their_vacated.without(to).into_iter().filter(|&taker| {
                position.shown().piece_at(taker) == sensed.piece_at(to)
                    && (changed.contains(taker) || changed.contains(to))
                    && senses.board.since(taker) >= lifted
            });
            for taker in takers {
                let recapture = Move::new(taker, to, MoveKind::Plain);
                if !position.is_legal(capture) || !position.after(capture).is_legal(recapture) {
                    continue;
                }
                let retaken = senses.board.since(taker);
                let oddness = if landed >= retaken {
                    cost::UNSEEN_CAPTURE
                } else {
                    cost::UNSEEN_EXCHANGE
                };
                let first = reading.then(Handling::seen(capture, lifted, lifted), oddness, senses);
                grown.push(first.then(
                    Handling::seen(recapture, retaken, retaken.max(landed)),
                    0,
                    senses,
                ));
            }
        }
    }
}
