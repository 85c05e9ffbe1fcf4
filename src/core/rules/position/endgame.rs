//! The endgames in which the club lets a player claim a draw.

use shakmaty::{Bitboard, Board, Role, Setup, Square};

use super::{Inquiry, SearchAnswer, SearchGoal};
use crate::chess::Side;
use crate::rules::{DrawKind, MatingMaterial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endgame {
    IdenticalPiece,
    Blockade,
    BishopCorner,
}

/// A claim whose material is right. The TD's verdict, if there is one, prevails over its advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndgameClaim {
    endgame: Endgame,
    /// The claimant's king already stands where the rule describes: in the pawns' way, or in the
    /// corner that the bishop can shield. Always so for an identical piece.
    pub in_place: bool,
    /// Whether the opponent has a forced win. Give the answer to [`EndgameClaim::advice`].
    pub forced_win: Inquiry,
}

impl Endgame {
    pub fn of(kind: DrawKind) -> Option<Self> {
        match kind {
            DrawKind::IdenticalPiece => Some(Self::IdenticalPiece),
            DrawKind::Blockade => Some(Self::Blockade),
            DrawKind::BishopCorner => Some(Self::BishopCorner),
            DrawKind::Threefold | DrawKind::FiftyMoves | DrawKind::LosingChances => None,
        }
    }

    /// The claim in this position, or `None` if the material is wrong. `mating` is the book's.
    pub fn examine(
        self,
        setup: &Setup,
        claimant: Side,
        mating: MatingMaterial,
    ) -> Option<EndgameClaim> {
        let board = &setup.board;
        let men = (only_man(board, claimant), only_man(board, !claimant));
        let in_place = match (self, men) {
            (Self::IdenticalPiece, (Some(own), Some(theirs))) if own == theirs => true,
            (Self::Blockade, _) if must_promote(board, !claimant, mating) => {
                blocks_pawns(board, claimant)
            }
            (Self::BishopCorner, (Some(Role::Bishop), Some(Role::Rook))) => {
                in_safe_corner(board, claimant)
            }
            _ => return None,
        };
        Some(EndgameClaim {
            endgame: self,
            in_place,
            forced_win: Inquiry::new(SearchGoal::ForcedWin, setup, !claimant),
        })
    }

    /// What must be on the board, to follow "The claim needs".
    pub fn needs(self) -> &'static str {
        match self {
            Self::IdenticalPiece => "a king and one like piece or pawn on each side",
            Self::Blockade => "an opponent who must promote a pawn to have mating material",
            Self::BishopCorner => "king and bishop against king and rook",
        }
    }

    /// A sentence on who must show what.
    pub fn burden(self, claimant: Side) -> String {
        let opponent = !claimant;
        match self {
            Self::IdenticalPiece => format!("It is a draw unless {opponent} shows a forced mate."),
            Self::Blockade => format!(
                "{claimant} must show that the king cannot be driven from blocking the pawn or \
                 holding its promotion square."
            ),
            Self::BishopCorner => format!(
                "It is a draw unless {opponent} shows that the king can be driven from a corner \
                 that the bishop shields."
            ),
        }
    }
}

impl EndgameClaim {
    /// Whether to uphold the claim. `None` asks the TD.
    ///
    /// A blockade that can be reached by force is as good as one in place, since that is what the
    /// claimant has to show. A bishop's draw away from the corner is not the one in the rule.
    pub fn advice(&self, forced_win: SearchAnswer) -> Option<bool> {
        let upheld = !forced_win.known()?;
        let elsewhere = self.endgame == Endgame::BishopCorner && !self.in_place;
        (!(upheld && elsewhere)).then_some(upheld)
    }

    /// Whether the burden is the opponent's, so that the claim stands unless it is refuted.
    pub fn holds_if_nothing_is_shown(&self) -> bool {
        self.endgame != Endgame::Blockade && self.in_place
    }
}

/// The one man that this side has beside the king.
fn only_man(board: &Board, side: Side) -> Option<Role> {
    let men = board.by_color(side.color()) & !board.kings();
    board.role_at(men.single_square()?)
}

fn must_promote(board: &Board, side: Side, mating: MatingMaterial) -> bool {
    let pawns = board.pawns() & board.by_color(side.color());
    let mut rest = board.clone();
    for pawn in pawns {
        rest.discard_piece_at(pawn);
    }
    pawns.any() && !mating.is_listed(&rest, side)
}

/// Whether the king is ahead of each opposing pawn on its file, or beside its promotion square.
fn blocks_pawns(board: &Board, side: Side) -> bool {
    let color = side.color();
    let Some(king) = board.king_of(color) else {
        return false;
    };
    let pawns = board.pawns() & board.by_color(!color);
    pawns.into_iter().all(|pawn| {
        let promotion = Square::from_coords(pawn.file(), color.backrank());
        let to_go = king.distance(promotion);
        to_go <= 1 || (king.file() == pawn.file() && to_go < pawn.distance(promotion))
    })
}

/// The bishop shields the king from the next square, so the corner must be of the other colour.
fn in_safe_corner(board: &Board, side: Side) -> bool {
    let corner = board
        .king_of(side.color())
        .filter(|&king| Bitboard::CORNERS.contains(king));
    let bishop = board.bishops().single_square();
    corner
        .zip(bishop)
        .is_some_and(|(king, bishop)| king.is_light() != bishop.is_light())
}

#[cfg(test)]
mod tests {
    use super::Endgame::*;
    use super::*;
    use crate::rules::position::{SearchSource, setup};

    fn claim(endgame: Endgame, board: &str) -> Option<EndgameClaim> {
        let setup = setup(&format!("{board} w - -"));
        endgame.examine(&setup, Side::White, MatingMaterial::TwoMinorsNotKnights)
    }

    /// If the opponent has a forced win, has none, and if that is undecided.
    fn advice(endgame: Endgame, board: &str) -> [Option<bool>; 3] {
        let claim = claim(endgame, board).unwrap();
        let [won, drawn] =
            [true, false].map(|yes| SearchAnswer::decided(yes, SearchSource::Tables));
        [
            won,
            drawn,
            SearchAnswer::undecided(SearchSource::ShortSearch),
        ]
        .map(|answer| claim.advice(answer))
    }

    #[test]
    fn the_wrong_material_is_denied_at_once() {
        for (endgame, board) in [
            (IdenticalPiece, "4k1n1/8/8/8/8/8/8/2B1K3"),
            (IdenticalPiece, "r3k3/p7/8/8/8/8/P7/R3K3"),
            (IdenticalPiece, "4k3/8/8/8/8/8/8/4K3"),
            (Blockade, "r3k3/p7/8/8/8/8/8/4K3"),
            (Blockade, "4k3/8/8/8/8/8/P7/4K3"),
            (BishopCorner, "2b1k3/8/8/8/8/8/8/R3K3"),
        ] {
            assert_eq!(claim(endgame, board), None, "{board}");
        }
    }

    #[test]
    fn the_right_material_is_upheld_unless_the_opponent_has_a_forced_win() {
        for (endgame, board) in [
            (IdenticalPiece, "4k3/p7/8/8/8/8/7P/4K3"),
            (Blockade, "2b1k3/p7/8/8/8/8/8/3K4"),
            (BishopCorner, "r3k3/8/8/8/8/8/8/6BK"),
        ] {
            assert_eq!(
                advice(endgame, board),
                [Some(false), Some(true), None],
                "{board}"
            );
        }
    }

    #[test]
    fn a_bishops_draw_away_from_the_safe_corner_is_for_the_td() {
        for board in ["r3k3/8/8/8/3K4/8/8/6B1", "r3k3/8/8/8/8/8/8/5B1K"] {
            assert_eq!(
                advice(BishopCorner, board),
                [Some(false), None, None],
                "{board}"
            );
        }
    }

    #[test]
    fn a_blockade_is_in_place_ahead_of_the_pawn_or_at_its_promotion_square() {
        let in_place = |board| claim(Blockade, board).unwrap().in_place;
        assert!(in_place("4k3/4p3/8/8/4K3/8/8/8"));
        assert!(in_place("4k3/4p3/8/8/8/8/3K4/8"));
        assert!(!in_place("k7/8/4K3/8/4p3/8/8/8"));
    }
}
