//! The tournament as files: results as CSV, and games as PGN. Casual games are in none of them.

mod csv;
mod pgn;

use serde::Deserialize;

pub use pgn::Records;

use super::Tournament;
use super::round::{Leg, LegId, Pairing, Round};
use crate::tournament::pairings::RoundNumber;

/// What is `None` is not narrowed down.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Selection {
    pub round: Option<RoundNumber>,
    pub section: Option<String>,
}

/// One game of the tournament, played or not.
#[derive(Clone, Copy)]
struct Line<'a> {
    round: &'a Round,
    pairing: &'a Pairing,
    id: LegId,
    leg: &'a Leg,
}

impl Selection {
    pub fn round(number: RoundNumber) -> Self {
        Self {
            round: Some(number),
            section: None,
        }
    }

    fn has(&self, round: &Round, section: &str) -> bool {
        self.round.is_none_or(|number| number == round.number)
            && self.section.as_ref().is_none_or(|name| name == section)
    }
}

impl Tournament {
    fn lines<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = Line<'a>> {
        let pairings = self
            .pairings()
            .filter(|(round, it)| selection.has(round, &it.section));
        pairings.flat_map(|(round, pairing)| {
            let legs = pairing.legs();
            legs.map(move |(id, leg)| Line {
                round,
                pairing,
                id,
                leg,
            })
        })
    }
}
