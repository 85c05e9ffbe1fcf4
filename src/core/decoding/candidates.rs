//! The moves that the pieces' squares suggest, and how the sensors saw each one made.

use shakmaty::{Role, Square};

use super::hypothesis::Hypothesis;
use super::{BoardFit, ObservedMove};
use crate::chess::{Move, MoveKind, Position};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};
use crate::time::Moment;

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
    add_with_replies(child, plies, sensors, children);
}

/// Adds `child` to `children`, and the same with any replies that are on the board already. Its
/// last ply counts as one of `plies`.
pub fn add_with_replies(
    child: Hypothesis,
    plies: u32,
    sensors: &SensorHistory,
    children: &mut Vec<Hypothesis>,
) {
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
    let castlings = (left & ours.backrank()).any().then(|| {
        let castlings = position.castlings();
        castlings.filter(move |&mv| is_on_the_board(mv, position, sensors))
    });
    // A piece whose partner has its place too has castled, and has made no move of its own.
    let is_part = move |from: Square, to| {
        let mut castlings = position.castlings();
        from.rank() == ours.backrank()
            && castlings.any(|mv| {
                mv.carried().next() == Some((from, to)) && is_on_the_board(mv, position, sensors)
            })
    };
    let steps = arrived.into_iter().flat_map(move |to| {
        (left.into_iter())
            .filter(move |&from| !is_part(from, to))
            .filter_map(move |from| move_between(from, to, position, sensors))
    });
    steps.chain(castlings.into_iter().flatten())
}

/// Whether king and rook are both sensed where `castling` puts them, and neither where it was.
fn is_on_the_board(castling: Move, position: &Position, sensors: &SensorHistory) -> bool {
    let (shown, board) = (position.shown(), &sensors.board);
    let mut pieces = [(castling.from, castling.to)]
        .into_iter()
        .chain(castling.castling_rook());
    castling.carried().next().is_some()
        && pieces.all(|(from, to)| {
            let piece = shown.piece_at(from);
            piece.is_some()
                && board.piece_at(to) == piece
                && (from == to || (board.piece_at(from) != piece && shown.piece_at(to) != piece))
        })
}

/// The move that would take the position's piece on `from` to what is sensed on `to`.
fn move_between(
    from: Square,
    to: Square,
    position: &Position,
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
    (left == arrived).then(|| position.step(from, to))
}

/// How the sensors saw `mv` being made, and the cost of anything odd in that.
pub fn observe(mv: Move, sensors: &SensorHistory) -> (ObservedMove, Cost) {
    let since = |square| sensors.board.since(square);
    let (mut lifted, mut landed) = (since(mv.from), since(mv.to));
    let mut scan = sensors.board.scan_of(mv.to);
    if let Some((_, rook_to)) = mv.castling_rook() {
        landed = landed.max(since(rook_to));
        scan = scan.max(sensors.board.scan_of(rook_to));
        let departures = mv
            .carried()
            .map(|(from, _)| castled_from(from, mv, sensors));
        lifted = departures.min().unwrap_or(lifted);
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
    (
        ObservedMove {
            scan,
            recovered: landed == sensors.board.connected_at(),
            ..ObservedMove::seen(mv, lifted, landed)
        },
        extra_cost + when(mv.kind == MoveKind::EnPassant, sensors.costs().en_passant),
    )
}

/// When the king or the rook of `castling` left `square`, where the other may have landed since.
fn castled_from(square: Square, castling: Move, sensors: &SensorHistory) -> Moment {
    let board = &sensors.board;
    let role = if square == castling.from {
        Role::King
    } else {
        Role::Rook
    };
    let mut changes = board.changes_from(Moment::LONG_AGO);
    let left = changes.rfind(|it| it.square == square && it.was.is_some_and(|it| it.role == role));
    left.map_or(board.since(square), |change| change.at)
}
