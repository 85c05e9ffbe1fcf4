//! What becomes of an expelled player's results (US Chess 28I).
//!
//! Nothing is overwritten: the games stay as they were played, for the list of extra rated games.

use std::collections::HashMap;

use boardwatch_core::chess::{BySide, Side};
use serde::Serialize;

use super::refusal::{Refused, refuse};
use super::round::{Leg, Pairing, PairingId, Round};
use super::rounds::Rounds;
use crate::tournament::pairings::{Name, Score};

/// What a game counts as in the standings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AdjustedScore {
    pub half_points: BySide<u8>,
    pub why: &'static str,
}

/// The pairings of expelled players: by the colours of the pairing, whether each was expelled, and
/// if so whether it was their last.
pub struct Expulsions(HashMap<PairingId, BySide<Option<ExpelledRound>>>);

#[derive(Clone, Copy, PartialEq)]
enum ExpelledRound {
    Earlier,
    Last,
}

/// Adds a player to the list of those who are expelled, or takes them off it.
pub fn set(
    list: &mut Vec<Name>,
    rounds: &Rounds,
    name: Name,
    expelled: bool,
) -> Result<(), Refused> {
    let key = name.key();
    list.retain(|other| other.key() != key);
    if expelled {
        let mut players = rounds
            .pairings()
            .flat_map(|(_, it)| [&it.players.white, &it.players.black]);
        if !players.any(|player| player.name.key() == key) {
            return refuse(format!("{name} has no pairing in this tournament."));
        }
        list.push(name);
    }
    Ok(())
}

impl Expulsions {
    pub fn new(expelled: &[Name], rounds: &Rounds) -> Self {
        let mut found: HashMap<_, BySide<_>> = HashMap::new();
        for key in expelled.iter().map(Name::key) {
            // A round that has not started can be paired again without them.
            let started = rounds
                .pairings()
                .filter(|(round, _)| round.started().is_some());
            let seats = started.flat_map(|(_, pairing)| Side::BOTH.map(|side| (pairing, side)));
            let mut seats = seats
                .filter(|(pairing, side)| pairing.players[*side].name.key() == key)
                .peekable();
            while let Some((pairing, side)) = seats.next() {
                let timing = if seats.peek().is_some() {
                    ExpelledRound::Earlier
                } else {
                    ExpelledRound::Last
                };
                found.entry(pairing.id).or_default()[side] = Some(timing);
            }
        }
        Self(found)
    }

    pub fn affects(&self, pairing: &Pairing) -> bool {
        self.0.contains_key(&pairing.id)
    }

    /// Whether a leg needs nothing more from the TD: it is confirmed, or an expulsion decides it.
    pub fn is_settled(&self, pairing: &Pairing, leg: &Leg) -> bool {
        leg.confirmed.is_some() || self.adjust(pairing, leg, None).is_some()
    }

    pub fn unsettled_in(&self, round: &Round) -> usize {
        let unsettled = |it: &Pairing| {
            it.legs
                .iter()
                .filter(|leg| !self.is_settled(it, leg))
                .count()
        };
        round.pairings.iter().map(unsettled).sum()
    }

    /// What a leg counts as, or `None` if its score stands.
    pub fn adjust(
        &self,
        pairing: &Pairing,
        leg: &Leg,
        score: Option<Score>,
    ) -> Option<AdjustedScore> {
        let timings = self.0.get(&pairing.id)?;
        let timing = |side: Side| timings[if leg.reversed { !side } else { side }];
        let Some(opponent) = Side::BOTH.into_iter().find(|&side| timing(side).is_none()) else {
            let (half_points, why) = (BySide::default(), "both expelled");
            return Some(AdjustedScore { half_points, why });
        };
        let played = score.filter(|score| !score.is_forfeit());
        let (points, why) = match (
            timing(!opponent)?,
            played.map(|it| it.half_points(opponent)),
        ) {
            (ExpelledRound::Last, _) => (2, "win by forfeit (28I1)"),
            (ExpelledRound::Earlier, Some(0)) => (1, "half-point bye (28I2a)"),
            (ExpelledRound::Earlier, Some(1)) => (2, "win by forfeit (28I2b)"),
            (ExpelledRound::Earlier, _) => return None,
        };
        let half_points = BySide::from_fn(|side| if side == opponent { points } else { 0 });
        Some(AdjustedScore { half_points, why })
    }
}
