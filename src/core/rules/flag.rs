//! What a fallen flag means.

use serde::{Deserialize, Serialize};

use super::{Penalty, WhoActs, length};
use crate::time::Millis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FlagRules {
    pub rule: String,
    pub acts: WhoActs,
    /// What the opponent needs in order to win. Without it, the claim is upheld as a draw.
    pub mating_material: MatingMaterial,
    pub mating_material_rule: String,
    /// A win on time needs the claimant's own flag up at the claim. Otherwise the first flag to
    /// fall loses. [`FlagRules::both_down`] applies this.
    pub claimant_needs_time: bool,
    pub both_flags_rule: String,
    /// Who acts on the second flag.
    pub both_flags_acts: WhoActs,
    /// An increment of this much or more is no sudden death, so play goes on after two flags.
    #[serde(with = "length::or_none")]
    pub both_flags_unless_increment: Option<Millis>,
    /// A mate or stalemate on the board after a flag fell, but before it was claimed or called,
    /// stands, and the flag lapses. Otherwise the flag can still be claimed.
    pub late_mate_stands: bool,
    pub late_mate_rule: String,
    /// A draw agreed after a flag fell, but before it was claimed or called, stands. Otherwise
    /// kings that signal it are a `result_conflict`, which the TD decides.
    pub late_agreement_stands: bool,
    pub late_agreement_rule: String,
    /// A player whose illegal move is claimed cannot win on time: that claim goes first.
    pub illegal_mover_cannot_win: bool,
    pub illegal_mover_rule: String,
    /// While a player's illegal move can still be claimed, their claim of a flag needs the TD's
    /// finding that it is not.
    #[serde(default)]
    pub waits_for_illegal_claim: bool,
    /// In a period with a move count, only a scoresheet proves that the moves were not made.
    pub scoresheets_decide: bool,
    pub scoresheets_rule: String,
    /// What to cite when play goes on after both flags have fallen, where that is another rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub both_flags_in_period_rule: Option<String>,
    /// What a denied claim of a period's flag costs. It also bars further claims for that period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_claim: Option<PenaltyRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PenaltyRule {
    pub penalty: Penalty,
    pub rule: String,
}

/// What a player needs in order to win on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MatingMaterial {
    /// A pawn, a rook, a queen or any two minor pieces.
    TwoMinors,
    /// The same, but two knights count only if the opponent has a pawn.
    TwoMinorsNotKnights,
    /// As the last, but one minor piece or two knights also win where they can force mate.
    ForcedWin,
    /// Some sequence of legal moves ends with that player giving mate.
    AnyLegalMate,
}

/// What follows when both flags are down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BothFlags {
    Draw,
    /// The game goes on into the next period.
    PlayOn,
    /// As if only the first had fallen.
    FirstLoses,
    /// The game goes on, with one move's increment on each clock.
    PlayOnIncrement,
}

impl FlagRules {
    /// `order_known` is whether the record shows which flag fell first.
    pub fn both_down(&self, sudden_death: bool, increment: Millis, order_known: bool) -> BothFlags {
        if order_known && !self.claimant_needs_time {
            BothFlags::FirstLoses
        } else if !sudden_death {
            BothFlags::PlayOn
        } else if (self.both_flags_unless_increment).is_some_and(|limit| increment >= limit) {
            BothFlags::PlayOnIncrement
        } else {
            BothFlags::Draw
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Book;

    #[test]
    fn both_flags_go_by_the_book() {
        let flag = |name| Book::named(name).unwrap().flag;
        assert_eq!(
            flag("palace-blitz").both_down(true, 0, true),
            BothFlags::Draw
        );
        assert_eq!(flag("uschess").both_down(true, 0, true), BothFlags::Draw);
        assert_eq!(flag("uschess").both_down(false, 0, true), BothFlags::PlayOn);
        assert_eq!(
            flag("uschess").both_down(true, 30_000, true),
            BothFlags::PlayOnIncrement
        );
        assert_eq!(
            flag("uschess").both_down(false, 30_000, true),
            BothFlags::PlayOn
        );
        assert_eq!(
            flag("fide").both_down(false, 0, true),
            BothFlags::FirstLoses
        );
        assert_eq!(flag("fide").both_down(true, 0, false), BothFlags::Draw);
    }
}
