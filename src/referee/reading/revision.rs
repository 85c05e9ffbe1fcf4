//! Second thoughts about an earlier ply, when a later one shows what it really was.

use shakmaty::{Piece, Role, Square};

use super::{Handling, Line, Ply};
use crate::chess::{Move, MoveKind, beside, differences};

/// The lines in which the piece that stood on `square` after `len` plies had in truth landed on
/// the next square, with that square.
pub fn landed_beside(line: &Line, len: u32, square: Square) -> Vec<(Square, Line)> {
    let Some(landing) = line.up_to(len).arrival_on(square) else {
        return Vec::new();
    };
    let (position, read) = (landing.before.position(), landing.mv());
    let revise = |to| {
        let mv = if read.promotion().is_some() {
            Move { to, ..read }
        } else {
            position.step(read.from, to)
        };
        let quiet = landing.victim.is_none() && position.victim(mv).is_none();
        if !(quiet && read.kind != MoveKind::Castle && position.is_legal(mv)) {
            return None;
        }
        let mut unmoved = true;
        let follow = |later: Move| {
            let leaves = unmoved && later.from == square;
            unmoved &= !leaves;
            if leaves {
                Move { from: to, ..later }
            } else {
                later
            }
        };
        Some((
            to,
            replay(
                line,
                landing.before.then(Handling { mv, ..landing.made }),
                follow,
            )?,
        ))
    };
    beside(square).into_iter().filter_map(revise).collect()
}

/// The lines in which a pawn left on the last rank was spoken as another piece.
pub fn spoken_otherwise(line: &Line) -> impl Iterator<Item = Line> {
    line.plies_back()
        .filter(|ply| ply.mv().leaves_pawn())
        .flat_map(move |ply| {
            let roles = [Role::Knight, Role::Rook, Role::Bishop];
            roles
                .into_iter()
                .filter_map(move |role| promoted_to(line, ply, role, Role::Pawn))
        })
}

/// The line in which the rook that made ply `number` is an upside-down one, and so a queen.
pub fn upside_down(line: &Line, number: u32) -> Option<Line> {
    let ply = line.ply(number)?;
    let promotion = promotion_of(&ply.before, ply.mv().from)?;
    let as_rook = MoveKind::Promotion {
        role: Role::Rook,
        shown: Role::Rook,
    };
    (promotion.mv().kind == as_rook)
        .then(|| promoted_to(line, promotion, Role::Queen, Role::Rook))?
}

/// The line in which `piece` is what the stand-in on `square` stood for.
pub fn stand_in_swapped(line: &Line, square: Square, piece: Piece) -> Option<Line> {
    let stand_in = line
        .position()
        .shown()
        .piece_at(square)
        .filter(|it| it.color == piece.color)?;
    let swaps = matches!(
        (stand_in.role, piece.role),
        (Role::Pawn, _) | (Role::Rook, Role::Queen)
    );
    let promotion = promotion_of(line, square).filter(|_| swaps && piece.role != Role::King)?;
    promoted_to(line, promotion, piece.role, piece.role)
}

/// `line` with `start` in place of as many of its plies, and the later ones made again. `None` if
/// one that was legal no longer is.
pub fn replay(line: &Line, start: Line, mut follow: impl FnMut(Move) -> Move) -> Option<Line> {
    line.beyond(start.len())
        .into_iter()
        .try_fold(start, |so_far, old| {
            let ply = old.last()?;
            let mut mv = follow(ply.mv());
            if matches!(mv.kind, MoveKind::Plain | MoveKind::EnPassant) {
                mv = so_far.position().step(mv.from, mv.to);
            }
            let mut next = so_far.then(Handling { mv, ..ply.made });
            if old.is_rearranged() {
                let shown = old.position().shown();
                let moved = differences(ply.before.position().after(ply.mv()).shown(), shown);
                let position = next.position().rearranged(moved, shown);
                next = next.rearranged(position.with_turn(old.position().turn()));
            }
            (next.last()?.legal || !ply.legal).then_some(next)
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

fn promoted_to(line: &Line, promotion: &Ply, role: Role, shown: Role) -> Option<Line> {
    let mv = Move {
        kind: MoveKind::Promotion { role, shown },
        ..promotion.mv()
    };
    replay(
        line,
        promotion.before.then(Handling {
            mv,
            ..promotion.made
        }),
        |later| later,
    )
}
