//! What each piece of evidence costs a hypothesis.

use crate::time::Millis;

/// Points of evidence against a hypothesis. A piece in someone's hand is 10.
pub type Cost = i64;

parameters! {
    /// The costs by which hypotheses are ranked. Only their ratios matter: the cheapest is the game.
    Costs {
        // Counted for as long as the board shows it.

        /// A square that lacks its piece.
        vacated: Cost = 10,
        /// Added to `vacated` once its owner has moved another piece, so that it is hardly in hand.
        abandoned: Cost = 5,
        /// Added to `vacated` where an illegal ply put the piece, which was more likely passing.
        illegal_and_gone: Cost = 12,
        /// A piece on a square where the hypothesis does not have it.
        stray: Cost = 20,
        /// In place of `stray`, for a captured piece on its way off the board.
        victim_in_passing: Cost = 3,
        /// Added to `stray` for a piece that was moved before the last ply. The first piece moved
        /// is the move, even where that makes it `illegal`.
        moved_first: Cost = 25,
        /// A misread that rests on a ply with no press or reply. A piece that hovers on an illegal
        /// square is no reason to doubt an earlier ply.
        unconfirmed: Cost = 20,

        // Counted for good.

        /// An illegal ply. It is less than leaving the piece unexplained, `vacated` plus `stray`.
        illegal: Cost = 22,
        /// In place of `illegal`, for a king that stays in a check which nobody has noticed.
        check_overlooked_again: Cost = 8,
        /// A ply that landed before the one that it answers was begun.
        out_of_turn: Cost = 26,
        /// A ply that landed while the one that it answers was under way.
        hasty: Cost = 12,
        /// A ply that landed before the one that it answers, but within a scan, which has no order.
        reordered: Cost = 3,
        /// Added to `out_of_turn` or `hasty` if that side had not yet pressed for its last ply.
        two_in_one_turn: Cost = 20,
        /// A ply by a piece that was gone before the turn began. One just lifted is likelier.
        long_gone: Cost = 5,
        /// An illegal ply by a piece that was long gone, which could explain any stray of its kind.
        long_gone_and_illegal: Cost = 12,
        /// A piece that moves again although no reply landed while it stood: more likely one slide.
        slid_on: Cost = 15,
        /// A piece that arrived well before it left.
        in_two_places: Cost = 15,
        /// A move whose piece was taken before any scan saw it land.
        unseen_capture: Cost = 15,
        /// As `unseen_capture`, with no sign of a capture on the square. It is dearer than two
        /// pieces being in hand.
        unseen_exchange: Cost = 25,
        /// A promotion to a piece that the board cannot see. It is dearer than two pieces being in
        /// hand, and cheaper than `press_without_move`.
        unseen_promotion: Cost = 25,
        /// A move by such a piece, of which there is only the press.
        unseen_move: Cost = 12,
        /// A reply to a ply whose piece had since been seen elsewhere.
        moved_on: Cost = 30,
        /// A press for a ply whose piece had since been seen elsewhere.
        pressed_away: Cost = 12,
        /// A press for a ply that was answered some time ago.
        late_press: Cost = 10,
        /// A press that has no ply.
        press_without_move: Cost = 30,
        /// The share of a press's cost that is refunded when a piece in hand lands well after it.
        late_landing_refund_percent: Cost = 50,
        /// An earlier landing that was read on the square beside its own. It is less than
        /// `illegal`, but more than `vacated`, since a piece that seems to be taken may only have
        /// been picked up to move.
        misread: Cost = 12,
        /// In place of `misread`, where the piece cannot be in its owner's hand.
        plainly_misread: Cost = 7,
        /// Added to a misread long ago, which has had more chances to give itself away.
        misread_long_ago: Cost = 2,
        /// A discount for en passant. A double step is often seen on the square that it crosses,
        /// and seldom is a pawn that was taken there dragged straight ahead.
        en_passant: Cost = -8,
        /// A pawn left on the last rank, when it is usually exchanged at once.
        pawn_left: Cost = 6,
        /// A stand-in for a promoted piece that turns out to be another piece than was assumed.
        other_promotion: Cost = 2,
        /// A real piece put in place of a stand-in for it.
        stand_in_swapped: Cost = 1,
        /// Each square that has long been wrong, at every change on the board, so that a hypothesis
        /// which has missed a move cannot last until it happens to fit again.
        lingering: Cost = 2,
        /// A piece that leaves a square on which the hypothesis never had it.
        passing: Cost = 2,
        /// Added to `passing` if the opponent moved while the piece rested there.
        passing_answered: Cost = 15,
        /// `passing` rises by one for each such time that the piece stayed, so that of two squares
        /// in a slide the one where it rested is the move.
        passing_step_ms: Millis = 200,
        /// A longer stay adds no more to `passing`.
        passing_cap_ms: Millis = 2_000,
        /// The share of a piece's `passing` costs that is refunded once it is taken, as a numerator
        /// and a denominator. It may instead have moved on, and been taken en passant.
        victim_refund: (Cost, Cost) = (2, 3),

        // Counted on top of the best hypothesis, for a line proposed from outside the search.

        /// The scoresheet itself and the position before its last ply, which never drop out.
        fallback: Cost = 20,
        /// An earlier position that the board shows exactly.
        take_back: Cost = 10,
        /// Each move that was worked out after a gap.
        recovered: Cost = 1,
        /// Added to `recovered` for a piece that had moved in the gap already. Such detours can
        /// explain any piece that is caught in passing.
        detour: Cost = 12,
        /// The board as it stands, when no moves lead to it.
        fresh_start: Cost = 25,

        // Margins over the best hypothesis.

        /// A rival within this margin leaves room for doubt.
        close_margin: Cost = 10,
        /// A rival beyond this margin is dropped, so no ply's margin is greater.
        max_margin: Cost = 70,
    }
}

impl Costs {
    /// The cost of a piece that stayed this long on a square where a hypothesis never had it.
    pub(crate) fn of_passing(&self, stay: Millis) -> Cost {
        self.passing + stay.min(self.passing_cap_ms).max(0) / self.passing_step_ms.max(1)
    }

    /// The refund to a captured piece whose passing has cost this much.
    pub(crate) fn refund_to_victim(&self, cost: Cost) -> Cost {
        cost * self.victim_refund.0 / self.victim_refund.1.max(1)
    }
}

/// `cost` if it `applies`, and otherwise nothing.
pub(crate) fn when(applies: bool, cost: Cost) -> Cost {
    if applies { cost } else { 0 }
}
