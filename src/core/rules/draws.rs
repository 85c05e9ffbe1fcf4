//! The draws that a player may claim, and those that need no claim.
//!
//! Stalemate draws in every book.

use serde::{Deserialize, Serialize};

use super::{Penalty, length};
use crate::time::Millis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Draws {
    /// The third occurrence of a position, with the same side to move and the same castling and
    /// en passant rights.
    pub threefold: DrawClaim,
    /// The repetitions must have been called aloud. So a claim that the record bears out still
    /// needs the TD's verdict; one that it disproves is denied without.
    pub threefold_called_aloud: bool,
    /// Fifty moves each with no capture and no pawn move.
    pub fifty_moves: DrawClaim,
    /// A threefold or 50-move claim is for the player whose move is not yet completed, about the
    /// position on the board or the one that their move makes. Otherwise either player may claim.
    pub claimant_must_have_move: bool,
    /// A threefold or 50-move claim is lost for this move once the claimant touches a piece.
    pub touch_forfeits_claim: bool,
    /// King and one like piece each.
    pub identical_piece: DrawClaim,
    /// The opponent must promote, and the claimant can stop the pawn.
    pub blockade: DrawClaim,
    /// King and bishop against king and rook, in the corner that the bishop can shield.
    pub bishop_corner: DrawClaim,
    pub losing_chances: LosingChances,
    /// What a denied claim costs. Ask [`Draws::penalty_if_denied`].
    pub(super) wrong_claim: Penalty,
    pub wrong_claim_rule: String,
    /// The penalty for a wrong claim also applies to a kind of draw that the book does not have.
    pub(super) wrong_claim_covers_all: bool,
    /// The fifth occurrence of a position.
    pub fivefold: AutomaticDraw,
    /// A fivefold repetition must come on consecutive moves of the same player: every fourth ply.
    pub fivefold_consecutive: bool,
    /// Seventy-five moves each with no capture and no pawn move, unless the last one mates.
    pub seventy_five_moves: AutomaticDraw,
    /// Neither side can mate by any legal sequence.
    pub dead_position: AutomaticDraw,
    /// Resigning to an opponent who lacks `flag.mating_material` is a draw.
    pub resigning_may_draw: bool,
    pub resigning_rule: String,
    /// The rule that makes a claim of a draw an offer too, if the book has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_is_offer_rule: Option<String>,
    /// The rule that has a written move played after a denied claim, if not the claim's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_move_rule: Option<String>,
    /// A 50-move claim cannot rest on a move that is only written down.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fifty_moves_must_be_played: bool,
    /// When a draw may first be agreed. `None` is at any time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agreement: Option<Agreement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Agreement {
    /// Each player must have made this many moves.
    pub after_moves: u32,
    pub rule: String,
}

/// The draws that can be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DrawKind {
    Threefold,
    FiftyMoves,
    IdenticalPiece,
    Blockade,
    BishopCorner,
    LosingChances,
}

impl Draws {
    pub fn allows(&self, kind: DrawKind) -> bool {
        self.claim(kind).0
    }

    /// The rule that gives this claim or, in a book without it, that lists the draws.
    pub fn rule(&self, kind: DrawKind) -> &str {
        self.claim(kind).1
    }

    /// What the claimant pays when the claim is denied. An unclear `losing_chances` claim is not
    /// denied in this sense.
    pub fn penalty_if_denied(&self, kind: DrawKind) -> Penalty {
        match (self.allows(kind), kind) {
            (true, DrawKind::LosingChances) => self.losing_chances.wrong_claim,
            (false, _) if !self.wrong_claim_covers_all => Penalty::None,
            _ => self.wrong_claim,
        }
    }

    /// The rule that gives the penalty for a denied claim.
    pub fn rule_if_denied(&self, kind: DrawKind) -> &str {
        match kind {
            DrawKind::LosingChances if self.allows(kind) => &self.losing_chances.verdict_rule,
            _ => &self.wrong_claim_rule,
        }
    }

    fn claim(&self, kind: DrawKind) -> (bool, &str) {
        let claim = match kind {
            DrawKind::Threefold => &self.threefold,
            DrawKind::FiftyMoves => &self.fifty_moves,
            DrawKind::IdenticalPiece => &self.identical_piece,
            DrawKind::Blockade => &self.blockade,
            DrawKind::BishopCorner => &self.bishop_corner,
            DrawKind::LosingChances => {
                return (self.losing_chances.allowed, &self.losing_chances.rule);
            }
        };
        (claim.allowed, &claim.rule)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawClaim {
    /// Whether the book has this draw. If not, the claim is denied whatever the position.
    pub allowed: bool,
    pub rule: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutomaticDraw {
    pub declared: Declared,
    pub rule: String,
}

/// How a draw comes about that nobody has claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Declared {
    /// The game is over.
    AtOnce,
    /// The TD is told, and may end the game.
    ByTd,
    /// The book has no such draw.
    Never,
}

/// A claim of insufficient losing chances. Unless it is barred, the TD's verdict decides: correct
/// is a draw, incorrect is denied, and unclear counts as a draw offer and puts a delay clock on
/// the game, with a count toward 50 moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LosingChances {
    pub allowed: bool,
    /// The rule that says when it may be claimed.
    pub rule: String,
    /// The claimant must have less than this.
    #[serde(with = "length")]
    pub under: Millis,
    /// The rule for a clearly correct or incorrect claim.
    pub verdict_rule: String,
    pub(super) wrong_claim: Penalty,
    pub unclear_rule: String,
    /// On the new clock the claimant has half their time, but no more than this. The opponent's
    /// time is unchanged.
    #[serde(with = "length")]
    pub unclear_at_most: Millis,
    /// The new clock's delay.
    #[serde(with = "length")]
    pub unclear_delay: Millis,
}

/// Why a claim of insufficient losing chances is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LosingChancesBar {
    NotInBook,
    NotSuddenDeath,
    DelayInUse,
    TooMuchTime,
}

impl LosingChances {
    /// `per_move` is the delay or increment really in use, that of a replacement clock included.
    pub fn bar(
        &self,
        sudden_death: bool,
        per_move: Millis,
        claimant_left: Millis,
    ) -> Option<LosingChancesBar> {
        if !self.allowed {
            Some(LosingChancesBar::NotInBook)
        } else if !sudden_death {
            Some(LosingChancesBar::NotSuddenDeath)
        } else if per_move > 0 {
            Some(LosingChancesBar::DelayInUse)
        } else if claimant_left >= self.under {
            Some(LosingChancesBar::TooMuchTime)
        } else {
            None
        }
    }

    /// The claimant's time on the new clock, after an unclear claim.
    pub fn claimants_new_time(&self, claimant_left: Millis) -> Millis {
        (claimant_left / 2).clamp(0, self.unclear_at_most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Book;

    fn draws(book: &str) -> Draws {
        Book::named(book).unwrap().draws
    }

    #[test]
    fn losing_chances_need_sudden_death_no_delay_and_under_five_minutes() {
        use LosingChancesBar::*;
        let claim = draws("uscf-1999").losing_chances;
        assert_eq!(claim.bar(true, 0, 299_000), None);
        assert_eq!(claim.bar(true, 0, 300_000), Some(TooMuchTime));
        assert_eq!(claim.bar(true, 5_000, 60_000), Some(DelayInUse));
        assert_eq!(claim.bar(false, 0, 60_000), Some(NotSuddenDeath));
        assert_eq!(
            draws("uschess").losing_chances.bar(true, 0, 1),
            Some(NotInBook)
        );
    }

    #[test]
    fn an_unclear_claim_halves_the_claimants_time_to_a_minute_at_most() {
        let claim = draws("uscf-1999").losing_chances;
        assert_eq!(claim.claimants_new_time(90_000), 45_000);
        assert_eq!(claim.claimants_new_time(200_000), 60_000);
    }

    #[test]
    fn only_the_club_penalises_claiming_a_draw_that_it_does_not_have() {
        let cost = |book, kind| draws(book).penalty_if_denied(kind);
        assert_eq!(
            cost("palace-blitz", DrawKind::FiftyMoves),
            Penalty::Time(60_000)
        );
        assert_eq!(cost("fide", DrawKind::FiftyMoves), Penalty::Time(120_000));
        assert_eq!(cost("fide", DrawKind::Blockade), Penalty::None);
        assert_eq!(cost("uscf-1999", DrawKind::LosingChances), Penalty::None);
    }
}
