//! What an organiser announces for an event, on top of a rule book.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::length;
use crate::chess::{Outcome, SetUpRule, StartNumber, Variant};
use crate::time::Millis;

/// An event's terms. A book, a board's settings, a section and a game can each give any of them,
/// and the last of those to do so holds. The aliases are a book's spelling of the keys.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, deny_unknown_fields)]
pub struct EventTerms {
    pub variant: Option<Variant>,
    /// The announced Chess960 position, which implies that variant.
    #[serde(alias = "start-position")]
    pub start_position: Option<StartNumber>,
    /// There is no clock that can be read, so none is looked for.
    #[serde(alias = "no-clock")]
    pub no_clock: Option<bool>,
    /// A player who comes later than this after the round's start loses.
    #[serde(alias = "default-minutes")]
    pub default_minutes: Option<u16>,
    /// Any draw is a win for Black, as in Armageddon.
    #[serde(alias = "draw-odds")]
    pub draw_odds: Option<bool>,
    /// No draw may be agreed until each player has made this many moves.
    #[serde(alias = "agreed-draw-after")]
    pub agreed_draw_after: Option<u16>,
}

impl EventTerms {
    pub const DRAW_ODDS: &str = "Black has draw odds, so a draw counts as 0-1.";

    /// These terms, and those of `base` where they are silent.
    pub fn or(self, base: Self) -> Self {
        Self {
            variant: self.stated_variant().or(base.stated_variant()),
            start_position: self.start_position.or(base.start_position),
            no_clock: self.no_clock.or(base.no_clock),
            default_minutes: self.default_minutes.or(base.default_minutes),
            draw_odds: self.draw_odds.or(base.draw_odds),
            agreed_draw_after: self.agreed_draw_after.or(base.agreed_draw_after),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_no_clock(&self) -> bool {
        self.no_clock == Some(true)
    }

    pub fn has_draw_odds(&self) -> bool {
        self.draw_odds == Some(true)
    }

    /// What a game that ends so counts as.
    pub fn scored(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Draw if self.has_draw_odds() => Outcome::BlackWins,
            other => other,
        }
    }

    /// A sentence for each term that the players must know.
    pub fn in_words(&self) -> Vec<String> {
        let set_up = match self.set_up() {
            SetUpRule::Standard => None,
            SetUpRule::AnyChess960 => Some("Chess960.".to_owned()),
            SetUpRule::Chess960(number) => Some(format!(
                "Chess960, position {number}: {}.",
                number.letters()
            )),
        };
        let late = self.default_minutes.map(|minutes| match minutes {
            0 => "A player who is not there at the start loses.".to_owned(),
            _ => {
                let time = length::in_words(Millis::from(minutes) * length::MINUTE);
                format!("A player who is more than {time} late loses.")
            }
        });
        let agreed = (self.agreed_draw_after.filter(|&moves| moves > 0))
            .map(|moves| format!("No draw may be agreed until both have made move {moves}."));
        let odds = self.has_draw_odds().then(|| Self::DRAW_ODDS.to_owned());
        [set_up, odds, agreed, late].into_iter().flatten().collect()
    }

    pub fn set_up(&self) -> SetUpRule {
        match (
            self.stated_variant().unwrap_or_default(),
            self.start_position,
        ) {
            (Variant::Standard, _) => SetUpRule::Standard,
            (Variant::Chess960, None) => SetUpRule::AnyChess960,
            (Variant::Chess960, Some(number)) => SetUpRule::Chess960(number),
        }
    }

    fn stated_variant(&self) -> Option<Variant> {
        self.variant
            .or(self.start_position.map(|_| Variant::Chess960))
    }
}
