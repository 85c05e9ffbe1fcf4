//! What becomes of an expelled player's results (US Chess 28I).
//!
//! Nothing is overwritten: the games stay as they were played, for the list of extra rated games.

use std::collections::HashMap;

use boardwatch_core::chess::{BySide, Side};
use serde::Serialize;

use super::round::{Leg, Pairing, PairingId};
use super::{Refused, Tournament, refuse};
use crate::tournament::pairings::{Name, Score};

/// What a game counts as in the standings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Adjusted {
    pub half_points: BySide<u8>,
    pub why: &'static str,
}

/// The pairings of expelled players: by the colours of the pairing, whether each was expelled, and
/// if so whether it was their last.
pub struct Expulsions(HashMap<PairingId, BySide<Option<Timing>>>);

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Earlier,
    Last,
}

impl Tournament {
    pub(super) fn expel(&mut self, name: Name, expelled: bool) -> Result<(), Refused> {
        let key = name.key();
        self.setup.expelled.retain(|other| other.key() != key);
        if expelled {
            let mut players = self
                .pairings()
                .flat_map(|(_, it)| [&it.players.white, &it.players.black]);
            if !players.any(|player| player.name.key() == key) {
                return refuse(format!("{name} has no pairing in this tournament."));
            }
            drop(players);
            self.setup.expelled.push(name);
        }
        Ok(())
    }

    pub(super) fn expulsions(&self) -> Expulsions {
        let mut found: HashMap<_, BySide<_>> = HashMap::new();
        for key in self.setup.expelled.iter().map(Name::key) {
            // A round that has not started can be paired again without them.
            let started = self
                .pairings()
                .filter(|(round, _)| round.started().is_some());
            let seats = started.flat_map(|(_, pairing)| Side::BOTH.map(|side| (pairing, side)));
            let mut seats = seats
                .filter(|(pairing, side)| pairing.players[*side].name.key() == key)
                .peekable();
            while let Some((pairing, side)) = seats.next() {
                let timing = if seats.peek().is_some() {
                    Timing::Earlier
                } else {
                    Timing::Last
                };
                found.entry(pairing.id).or_default()[side] = Some(timing);
            }
        }
        Expulsions(found)
    }
}

impl Expulsions {
    pub fn touch(&self, pairing: &Pairing) -> bool {
        self.0.contains_key(&pairing.id)
    }

    /// `None` if the score stands.
    pub fn adjust(&self, pairing: &Pairing, leg: &Leg, score: Option<Score>) -> Option<Adjusted> {
        let timings = self.0.get(&pairing.id)?;
        let timing = |side: Side| timings[if leg.reversed { !side } else { side }];
        let Some(opponent) = Side::BOTH.into_iter().find(|&side| timing(side).is_none()) else {
            let (half_points, why) = (BySide::default(), "both expelled");
            return Some(Adjusted { half_points, why });
        };
        let played = score.filter(|score| !score.is_forfeit());
        let (points, why) = match (
            timing(!opponent)?,
            played.map(|it| it.half_points(opponent)),
        ) {
            (Timing::Last, _) => (2, "win by forfeit (28I1)"),
            (Timing::Earlier, Some(0)) => (1, "half-point bye (28I2a)"),
            (Timing::Earlier, Some(1)) => (2, "win by forfeit (28I2b)"),
            (Timing::Earlier, _) => return None,
        };
        let half_points = BySide::from_fn(|side| if side == opponent { points } else { 0 });
        Some(Adjusted { half_points, why })
    }
}
