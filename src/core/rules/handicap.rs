//! Time odds from ratings.

use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

use crate::chess::{BySide, Side};

type Minutes = NonZeroU8;

/// A book's table of time odds. Rows may come in any order: the highest that is reached applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Handicap {
    pub(super) offered: bool,
    pub(super) rule: String,
    /// Each player's time when no row applies, or the handicap is declined.
    pub even_minutes: Minutes,
    /// A player with fewer club games than this is provisional.
    pub established_games: u32,
    /// The odds between established players. `from` is the difference between their ratings.
    pub(super) by_difference: Vec<OddsRow>,
    /// The widest odds when either player is provisional.
    pub(super) provisional_limit: Odds,
    /// The odds for a beginner against an established player. `from` is that opponent's rating.
    pub(super) beginner: Vec<OddsRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OddsRow {
    pub from: u32,
    pub weaker: Minutes,
    pub stronger: Minutes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Odds {
    pub weaker: Minutes,
    pub stronger: Minutes,
}

/// A player, as the handicap sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// `None` for an unrated player, who is provisional whatever `standing` says.
    pub rating: Option<u32>,
    #[serde(default)]
    pub standing: RatingStatus,
}

/// How far a player's rating can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RatingStatus {
    #[default]
    Established,
    /// Has too few club games.
    Provisional,
    /// Provisional, and marked by the TD as new to the game.
    Beginner,
}

/// Why a handicap table gives no times for two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HandicapError {
    #[error(
        "{0} has no rating, and no beginner's row applies, so the table gives no times; \
         estimate a rating, or play at even times"
    )]
    Unrated(Side),
}

impl Handicap {
    /// Every pair of times that the table can give, either way round, the even one first.
    pub(crate) fn all_minutes(&self) -> impl Iterator<Item = BySide<u16>> {
        let (even, limit) = (self.even_minutes, self.provisional_limit);
        let rows = self.by_difference.iter().chain(&self.beginner);
        let odds = rows.map(|row| (row.weaker, row.stronger));
        let pairs = [(even, even), (limit.weaker, limit.stronger)]
            .into_iter()
            .chain(odds);
        pairs
            .flat_map(|(one, other)| [(one, other), (other, one)])
            .map(|(white, black)| BySide {
                white: white.get().into(),
                black: black.get().into(),
            })
    }

    /// Each side's minutes. `declined` is the lower rated player's choice of even times.
    pub fn minutes(
        &self,
        players: BySide<Entrant>,
        declined: bool,
    ) -> Result<BySide<u16>, HandicapError> {
        let odds = if declined { None } else { self.odds(players)? };
        Ok(BySide::from_fn(|side| match odds {
            Some((weaker, odds)) if side == weaker => odds.weaker.get().into(),
            Some((_, odds)) => odds.stronger.get().into(),
            None => self.even_minutes.get().into(),
        }))
    }

    /// The weaker side and the odds that it gets, if any.
    fn odds(&self, players: BySide<Entrant>) -> Result<Option<(Side, Odds)>, HandicapError> {
        for side in Side::BOTH {
            if players[side].standing == RatingStatus::Beginner
                && let Some(rating) = players[!side].established_rating()
                && let Some(odds) = reached(&self.beginner, rating)
            {
                return Ok(Some((side, odds)));
            }
        }
        let rating = |side| players[side].rating.ok_or(HandicapError::Unrated(side));
        let (white, black) = (rating(Side::White)?, rating(Side::Black)?);
        let Some(mut odds) = reached(&self.by_difference, white.abs_diff(black)) else {
            return Ok(None);
        };
        if Side::BOTH
            .iter()
            .any(|&side| players[side].established_rating().is_none())
        {
            odds.weaker = odds.weaker.min(self.provisional_limit.weaker);
            odds.stronger = odds.stronger.max(self.provisional_limit.stronger);
        }
        let weaker = if white < black {
            Side::White
        } else {
            Side::Black
        };
        Ok((white != black).then_some((weaker, odds)))
    }
}

impl Entrant {
    fn established_rating(self) -> Option<u32> {
        self.rating
            .filter(|_| self.standing == RatingStatus::Established)
    }
}

fn reached(rows: &[OddsRow], value: u32) -> Option<Odds> {
    let rows = rows.iter().filter(|row| row.from <= value);
    let OddsRow {
        weaker, stronger, ..
    } = *rows.max_by_key(|row| row.from)?;
    Some(Odds { weaker, stronger })
}

#[cfg(test)]
mod tests {
    use super::RatingStatus::*;
    use super::*;
    use crate::rules::Book;

    fn table(white: Entrant, black: Entrant, declined: bool) -> Result<[u16; 2], HandicapError> {
        let book = Book::default();
        let minutes = book
            .handicap()
            .unwrap()
            .minutes(BySide { white, black }, declined)?;
        Ok([minutes.white, minutes.black])
    }

    /// Also checks that the colours make no difference.
    fn minutes(white: (u32, RatingStatus), black: (u32, RatingStatus)) -> [u16; 2] {
        let [white, black] = [white, black].map(|(rating, standing)| Entrant {
            rating: Some(rating),
            standing,
        });
        let [first, second] = table(white, black, false).unwrap();
        assert_eq!(table(black, white, false), Ok([second, first]));
        [first, second]
    }

    #[test]
    fn handicap_goes_by_rating_difference() {
        let against = |rating| minutes((1000, Established), (rating, Established));
        assert_eq!(
            [1000, 1199, 1200, 1399, 1400, 1599, 1600, 2800].map(against),
            [
                [5, 5],
                [5, 5],
                [5, 4],
                [5, 4],
                [6, 4],
                [6, 4],
                [7, 3],
                [7, 3]
            ]
        );
    }

    #[test]
    fn handicap_1_limits_a_provisional_players_game_to_six_against_four() {
        assert_eq!(minutes((1000, Provisional), (2000, Established)), [6, 4]);
        assert_eq!(minutes((1000, Established), (2000, Provisional)), [6, 4]);
        assert_eq!(minutes((1000, Provisional), (1200, Established)), [5, 4]);
    }

    #[test]
    fn handicap_2_gives_a_beginner_odds_by_the_opponents_rating() {
        let against = |rating| minutes((600, Beginner), (rating, Established));
        assert_eq!(
            [1399, 1400, 1799, 1800, 1999, 2000].map(against),
            [[6, 4], [6, 3], [6, 3], [5, 3], [5, 3], [5, 2]]
        );
        assert_eq!(minutes((600, Beginner), (2000, Provisional)), [6, 4]);
    }

    #[test]
    fn handicap_may_be_declined() {
        let rated = |rating| Entrant {
            rating: Some(rating),
            standing: Established,
        };
        assert_eq!(table(rated(1000), rated(2000), true), Ok([5, 5]));
    }

    #[test]
    fn an_unrated_player_gets_odds_only_as_a_beginner() {
        let unrated = |standing| Entrant {
            rating: None,
            standing,
        };
        let expert = Entrant {
            rating: Some(2050),
            standing: Established,
        };
        assert_eq!(table(unrated(Beginner), expert, false), Ok([5, 2]));
        assert_eq!(
            table(expert, unrated(Provisional), false),
            Err(HandicapError::Unrated(Side::Black))
        );
    }
}
