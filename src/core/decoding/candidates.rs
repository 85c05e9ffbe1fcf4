//! The moves that the pieces' squares suggest, and how the sensors saw each one made.

use shakmaty::{Piece, Role, Square};

use super::hypothesis::Hypothesis;
use super::{BoardFit, ObservedMove};
use crate::chess::{Move, MoveKind, Position};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};

/// Adds to `children` the `hypothesis` with `mv` played, and with any replies that are on the board
/// already.
pub fn play(
    hypothesis: &Hypothesis,
    mv: Move,
    plies: u32,
    sensors: &SensorHistory,
    children: &mut Vec<Hypothesis>,
) {
    let (made, extra_cost) = observe(mv, sensors);
    let child = hypothesis.then(made, extra_cost, sensors);
    let position = child.line.position();
    let fit = BoardFit::of(position, sensors);
    for reply in candidates(position, fit, sensors).filter(|_| plies > 1) {
        // Chains of illegal plies would explain any jumble of pieces.
        if !fit.strays.more_than_one() || position.is_legal(reply) {
            play(&child, reply, plies - 1, sensors, children);
        }
    }
    children.push(child);
}

/// The plies that the side to move could have made, going by where its pieces are.
pub fn candidates<'a>(
    position: &'a Position,
    fit: BoardFit,
    sensors: &'a SensorHistory,
) -> impl Iterator<Item = Move> + 'a {
    let ours = position.turn().color();
    let (arrived, left) = (
        fit.strays & sensors.board.sensed().by_color(ours),
        fit.vacated & position.board().by_color(ours),
    );
    arrived.into_iter().flat_map(move |to| {
        left.into_iter()
            .filter_map(move |from| move_between(from, to, position, fit, sensors))
    })
}

/// The move that would take the position's piece on `from` to what is sensed on `to`.
fn move_between(
    from: Square,
    to: Square,
    position: &Position,
    fit: BoardFit,
    sensors: &SensorHistory,
) -> Option<Move> {
    let sensed = sensors.board.sensed();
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
        let promotion = Move::new(
            from,
            to,
            MoveKind::Promotion {
                role,
                shown: Some(shown),
            },
        );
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

/// How the sensors saw `mv` being made, and the cost of anything odd in that.
pub fn observe(mv: Move, sensors: &SensorHistory) -> (ObservedMove, Cost) {
    let since = |square| sensors.board.since(square);
    let (mut lifted, mut landed) = (since(mv.from), since(mv.to));
    if let Some((corner, crossed)) = mv.castling_rook() {
        (lifted, landed) = (lifted.min(since(corner)), landed.max(since(crossed)));
    }
    let extra_cost = if mv.promotes_unseen() {
        landed = landed.max(lifted);
        sensors.costs().unseen_promotion
    } else if mv.promotion().is_some() {
        // The new piece may go down before the pawn comes off.
        (lifted, landed) = (lifted.min(landed), lifted.max(landed));
        when(mv.leaves_pawn(), sensors.costs().pawn_left)
    } else if lifted - landed > sensors.model().board_lag_ms() {
        sensors.costs().in_two_places
    } else {
        0
    };
    let scan = sensors.board.scan_of(mv.to);
    (
        ObservedMove {
            scan,
            recovered: landed == sensors.board.connected_at(),
            ..ObservedMove::seen(mv, lifted, landed)
        },
        extra_cost + when(mv.kind == MoveKind::EnPassant, sensors.costs().en_passant),
    )
}
