//! Revises an earlier ply, when a later one shows what it really was.

use shakmaty::{Piece, Role, Square};

use super::{Line, ObservedMove, Ply};
use crate::chess::{Move, MoveKind, differences};

/// `line`, if the piece on `read` had in truth landed on `truly`.
pub fn landed_beside(line: &Line, read: Square, truly: Square) -> Option<Line> {
    let landing = line.arrival_on(read)?;
    let (position, seen) = (landing.before.position(), landing.mv());
    let mv = match seen.kind {
        MoveKind::Plain => position.step(seen.from, truly),
        MoveKind::Promotion { .. } => Move { to: truly, ..seen },
        MoveKind::Castle { .. } | MoveKind::EnPassant => return None,
    };
    if landing.victim.is_some() || position.victim(mv).is_some() || !position.is_legal(mv) {
        return None;
    }
    let revised = replay(
        line,
        landing.before.then(ObservedMove {
            mv,
            read_on: Some(read),
            ..landing.made
        }),
    )?;
    // Every ply since was seen on the board, and must have taken just what it was seen to take.
    let since = revised
        .plies_beyond(landing.number())
        .zip(line.plies_back());
    let unchanged = since
        .into_iter()
        .all(|(now, then)| now.victim == then.victim);
    unchanged.then_some(revised)
}

/// The lines in which a pawn left on the last rank was spoken as another piece.
pub fn spoken_otherwise(line: &Line) -> impl Iterator<Item = Line> {
    let has_stand_in = line.position().board() != line.position().shown();
    line.plies_back()
        .take_while(move |_| has_stand_in)
        .filter(|ply| ply.mv().leaves_pawn())
        .flat_map(move |ply| {
            let roles = [Role::Knight, Role::Rook, Role::Bishop];
            roles
                .into_iter()
                .filter_map(move |role| replay(line, promoted_to(ply, role, Role::Pawn)))
        })
}

/// The line in which the rook on `square` is an upside-down one, and so a queen.
pub fn upside_down(line: &Line, square: Square) -> Option<Line> {
    let as_rook = MoveKind::Promotion {
        role: Role::Rook,
        shown: Some(Role::Rook),
    };
    let promotion = promotion_of(line, square).filter(|ply| ply.mv().kind == as_rook)?;
    replay(line, promoted_to(promotion, Role::Queen, Role::Rook))
}

/// The line in which `piece` is what the stand-in, or the unseen piece, on `square` stood for. A
/// piece that the board has seen is what it is, even if that makes a later ply illegal.
pub fn stand_in_swapped(line: &Line, square: Square, piece: Piece) -> Option<Line> {
    let position = line.position();
    let swaps = position.board().color_at(square) == Some(piece.color)
        && matches!(
            (position.shown().role_at(square), piece.role),
            (None | Some(Role::Pawn), _) | (Some(Role::Rook), Role::Queen)
        );
    let promotion = promotion_of(line, square).filter(|_| swaps && piece.role != Role::King)?;
    let role = if piece.role == Role::Pawn {
        Role::Queen
    } else {
        piece.role
    };
    remade(line, promoted_to(promotion, role, piece.role), |_, _| true)
}

/// `line` with `start` in place of as many of its plies, and the later ones made again. `None` if
/// one that was legal no longer is.
pub fn replay(line: &Line, start: Line) -> Option<Line> {
    remade(line, start, |old, new| new.legal || !old.legal)
}

/// As `replay`, if each old ply `may_become` its new one.
fn remade(line: &Line, start: Line, may_become: fn(&Ply, &Ply) -> bool) -> Option<Line> {
    line.beyond(start.len())
        .into_iter()
        .try_fold(start, |so_far, old| {
            let ply = old.last()?;
            let mv = so_far.position().like(ply.mv());
            let mut next = so_far.then(ObservedMove { mv, ..ply.made });
            if old.is_rearranged() {
                let shown = old.position().shown();
                let moved = differences(ply.before.position().after(ply.mv()).shown(), shown);
                let position = next.position().rearranged(moved, shown);
                next = next.rearranged(position.with_turn(old.position().turn()));
            }
            may_become(ply, next.last()?).then_some(next)
        })
}

/// `start`, followed by the plies that `line` has beyond its first `len`.
pub fn continued(start: Line, line: &Line, len: u32) -> Line {
    let plies = line.beyond(len).into_iter().filter_map(Line::last);
    plies.fold(start, |so_far, ply| so_far.then(ply.made))
}

/// The promotion that made the piece on `square`.
fn promotion_of(line: &Line, square: Square) -> Option<&Ply> {
    let mut ply = line.arrival_on(square)?;
    while ply.mv().promotion().is_none() {
        ply = ply.before.arrival_on(ply.mv().from)?;
    }
    Some(ply)
}

/// The line that ends with `promotion`, had it been to `role`.
fn promoted_to(promotion: &Ply, role: Role, shown: Role) -> Line {
    let mv = Move {
        kind: MoveKind::Promotion {
            role,
            shown: Some(shown),
        },
        ..promotion.mv()
    };
    promotion.before.then(ObservedMove {
        mv,
        ..promotion.made
    })
}
