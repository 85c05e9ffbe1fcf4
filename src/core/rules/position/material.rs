//! Whether a player has enough to win on time.

use shakmaty::{Board, Chess, Position, Setup};

use super::question::playable;
use super::{Inquiry, SearchAnswer, SearchGoal, SearchSource, is_dead};
use crate::chess::Side;
use crate::rules::MatingMaterial;

/// How far to look for a loss of the mating material that no play can avoid.
const FORCED_PLIES: u32 = 3;

impl MatingMaterial {
    /// Asks whether `winner` has mating material. Give the answer to [`Self::suffices`].
    ///
    /// The position need not be legal.
    pub fn inquire(self, setup: &Setup, winner: Side) -> Inquiry {
        let listed = self.is_listed(&setup.board, winner);
        let dead = || playable(setup).is_some_and(|it| cannot_mate(&it, winner, FORCED_PLIES));
        match self {
            Self::AnyLegalMate => Inquiry::new(SearchGoal::AnyMate, setup, winner),
            Self::ForcedWin if !listed => Inquiry::new(SearchGoal::ForcedWin, setup, winner),
            Self::ForcedWin if dead() => {
                Inquiry::Settled(SearchAnswer::decided(false, SearchSource::Position))
            }
            _ => Inquiry::Settled(SearchAnswer::decided(listed, SearchSource::Material)),
        }
    }

    /// Whether the answer makes it a win or a draw. `None` leaves it to the TD.
    pub fn suffices(self, answer: SearchAnswer) -> Option<bool> {
        let was_tried = !matches!(
            answer.source,
            SearchSource::Failure | SearchSource::Unfinished
        );
        match self {
            // The forced win has to be shown.
            Self::ForcedWin if was_tried => answer.known().or(Some(false)),
            _ => answer.known(),
        }
    }

    /// Whether the pieces are enough by count alone.
    pub(super) fn is_listed(self, board: &Board, winner: Side) -> bool {
        let own = board.material_side(winner.color());
        let opposing_pawn = board.material_side(!winner.color()).pawn > 0;
        match (own.pawn + own.rook + own.queen, own.bishop, own.knight) {
            (1.., _, _) => true,
            (0, 0, 2) => opposing_pawn || self == Self::TwoMinors,
            (0, bishops, knights) => bishops + knights >= 2,
        }
    }
}

/// Whether every line of play ends, within `plies`, in a position where `winner` can never mate.
fn cannot_mate(position: &Chess, winner: Side, plies: u32) -> bool {
    if position.is_checkmate() {
        return position.turn() == winner.color();
    }
    let after = |mv| {
        let mut next = position.clone();
        next.play_unchecked(mv);
        cannot_mate(&next, winner, plies - 1)
    };
    position.has_insufficient_material(winner.color())
        || position.is_stalemate()
        || is_dead(position)
        || (plies > 0 && position.legal_moves().into_iter().all(after))
}

#[cfg(test)]
mod tests {
    use shakmaty::EnPassantMode;

    use super::MatingMaterial::*;
    use super::*;
    use crate::rules::position::setup;

    /// For White, under the club's, US blitz, US and FIDE rules: win, draw, or a search.
    fn at_once(fen: &str) -> String {
        let kinds = [TwoMinorsNotKnights, TwoMinors, ForcedWin, AnyLegalMate];
        let letter = |kind: MatingMaterial| match kind.inquire(&setup(fen), Side::White) {
            Inquiry::Ask(_) => 's',
            Inquiry::Settled(answer) => match kind.suffices(answer) {
                Some(true) => 'W',
                Some(false) => '=',
                None => '?',
            },
        };
        kinds.map(letter).iter().collect()
    }

    #[test]
    fn each_book_has_its_own_mating_material() {
        for (fen, expected) in [
            ("4k3/7p/8/8/8/8/8/4K3 b - -", "===="),
            ("4k3/8/8/8/8/8/P7/4K3 b - -", "WWWW"),
            ("3qk3/8/8/8/8/8/8/R3K3 b - -", "WWWW"),
            ("4k3/7p/8/8/8/8/8/4KN2 b - -", "==ss"),
            ("3qk3/8/8/8/8/8/8/4KN2 b - -", "===="),
            ("3rk3/8/8/8/8/8/8/4KB2 b - -", "===="),
            ("4k3/8/8/8/8/8/8/3NKN2 b - -", "=Wss"),
            ("4k3/7p/8/8/8/8/8/3NKN2 b - -", "WWWs"),
            ("4k3/8/8/8/8/8/8/3BKN2 b - -", "WWWs"),
            ("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 b - -", "WW=="),
        ] {
            assert_eq!(at_once(fen), expected, "{fen}");
        }
    }

    #[test]
    fn a_rook_that_must_be_taken_is_no_easy_win() {
        assert_eq!(at_once("kR6/8/1K6/8/8/8/8/8 b - -"), "WW=s");
    }

    #[test]
    fn a_mate_on_the_board_counts_whatever_the_material() {
        assert_eq!(at_once("3rkr2/8/2B1K1B1/8/8/8/8/8 b - -"), "WWWW");
    }

    #[test]
    fn an_illegal_position_is_counted_but_not_searched() {
        assert_eq!(at_once("4k3/4R3/8/8/8/8/8/4K3 w - -"), "WWW?");
        assert_eq!(at_once("8/8/8/8/8/8/8/4K3 w - -"), "====");
    }

    #[test]
    fn an_ordinary_flag_needs_no_search_under_fide() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut position = Chess::default();
        for _ in 0..60 {
            let setup = position.to_setup(EnPassantMode::Legal);
            for side in Side::BOTH {
                let inquiry = AnyLegalMate.inquire(&setup, side);
                assert!(matches!(inquiry, Inquiry::Settled(_)), "{inquiry:?}");
            }
            position.play_unchecked(dice.choice(position.legal_moves()).unwrap());
        }
    }
}
