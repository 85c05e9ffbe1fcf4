//! What a reading pays for. Only the ratios matter: the cheapest reading is the game.

use crate::time::Millis;

pub type Cost = i64;

// Paid for as long as the board shows it.

pub const VACATED: Cost = 10;
/// On top, once another piece has been moved, so that it is hardly still in a hand.
pub const ABANDONED: Cost = 5;
/// On top, where an illegal ply had put it, which is then more likely to have been a passing piece.
pub const ILLEGAL_AND_GONE: Cost = 12;
pub const STRAY: Cost = 20;
/// Instead of `STRAY`, for a piece on its way off the board.
pub const VICTIM_IN_PASSING: Cost = 3;
/// On top, for a piece that was moved before the reading's last ply: the first piece moved is the
/// move, even where that makes it `ILLEGAL`.
pub const MOVED_FIRST: Cost = 25;

/// While the ply that shows up a misread is neither pressed nor answered. A piece that hovers on
/// an illegal square is no reason to doubt an earlier ply.
pub const UNCONFIRMED: Cost = 20;

// Paid for good.

/// Less than leaving the piece on a wrong square, which is `VACATED` and `STRAY`.
pub const ILLEGAL: Cost = 22;
/// A ply that landed before the one that it answers was begun.
pub const OUT_OF_TURN: Cost = 26;
/// A ply that landed while the one that it answers was under way.
pub const HASTY: Cost = 12;
/// One that landed first, but within a scan, which can reorder changes.
pub const REORDERED: Cost = 3;
/// On top of those, if its side had not even pressed for the ply before.
pub const TWO_IN_ONE_TURN: Cost = 20;
/// A piece that was gone before the turn began is less likely the mover than one just lifted.
pub const LONG_GONE: Cost = 5;
/// The same for an illegal ply, which would otherwise account for any stray like a missing piece.
pub const LONG_GONE_AND_ILLEGAL: Cost = 12;
/// A piece that moves again although no reply landed while it stood: more likely one slide.
pub const SLID_ON: Cost = 15;
/// A piece that arrived well before it left.
pub const IN_TWO_PLACES: Cost = 15;
/// A capture that was answered before any scan saw it.
pub const UNSEEN_CAPTURE: Cost = 15;
/// The same, with no sign at all on the square, which is dearer than two pieces being in hand.
pub const UNSEEN_EXCHANGE: Cost = 25;
/// Answering a ply whose piece had since been seen elsewhere.
pub const MOVED_ON: Cost = 30;
/// A press for a ply whose piece had since been seen elsewhere.
pub const PRESSED_AWAY: Cost = 12;
/// A press for a ply that was answered some time ago.
pub const LATE_PRESS: Cost = 10;
pub const PRESS_WITHOUT_MOVE: Cost = 30;
/// An earlier landing that was read on the square beside its own. It is less than `ILLEGAL`, but
/// more than `VACATED`, since a piece that seems to be taken may only have been picked up to move.
pub const MISREAD: Cost = 12;
/// The same, where the piece cannot be in its owner's hand.
pub const PLAINLY_MISREAD: Cost = 7;
/// On top, for a landing long ago, which has had more chances to give itself away.
pub const MISREAD_LONG_AGO: Cost = 2;
/// Taken off for en passant. A double step is often seen on the square that it crosses, and
/// seldom is a pawn that was taken there dragged straight ahead.
pub const EN_PASSANT: Cost = -8;
/// A pawn left on the last rank, when it is usually exchanged at once.
pub const PAWN_LEFT: Cost = 6;
/// A stand-in that turns out to be another piece than was assumed.
pub const OTHER_PROMOTION: Cost = 2;
/// Paid at every change on the board, for each square that has long been wrong, so that a reading
/// which has missed a move cannot lie in wait until it fits again.
pub const LINGERING: Cost = 2;
/// A real piece put in place of a stand-in for it.
pub const STAND_IN_SWAPPED: Cost = 1;

// Paid over what the best reading has, by a line that is put forward from outside the search.

/// The record itself and the position before its last ply, which never drop out.
pub const FALLBACK: Cost = 20;
/// An earlier position that the board shows exactly.
pub const TAKE_BACK: Cost = 10;
/// For each move that was worked out after a gap, and on top for each by a piece that had moved in
/// the gap already. A piece that is caught in passing can always be explained by such detours.
pub const RECOVERED: Cost = 1;
pub const DETOUR: Cost = 12;
/// The board as it stands, when no moves lead to it.
pub const FRESH_START: Cost = 25;

/// A rival that is no more than this much dearer than the best leaves room for doubt.
pub const CLOSE: Cost = 10;
/// A reading this much dearer than the best is dropped.
pub const HOPELESS: Cost = 70;

/// Paid when a piece leaves a square that the reading never had it on. It rises with the stay, so
/// that of two squares in a slide the one where the piece rested is the move.
pub fn passing(lasted: Millis) -> Cost {
    2 + lasted.clamp(0, 2_000) / 200
}

/// What comes back of the price of a piece's wandering, once it is taken. The rest is kept, since
/// it may instead have moved on, and been taken en passant.
pub fn refund_to_victim(paid: Cost) -> Cost {
    paid * 2 / 3
}

pub fn when(applies: bool, cost: Cost) -> Cost {
    if applies { cost } else { 0 }
}
