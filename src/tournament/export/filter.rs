//! Which of a tournament's games an export has.

use serde::Deserialize;

use crate::tournament::model::{Leg, LegId, Pairing, Round, Rounds};
use crate::tournament::pairings::RoundNumber;

/// A field that is `None` leaves nothing out.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct ExportFilter {
    pub round: Option<RoundNumber>,
    pub section: Option<String>,
}

/// One game of the tournament, played or not, with its pairing and round.
#[derive(Clone, Copy)]
pub(super) struct PairedGame<'a> {
    pub round: &'a Round,
    pub pairing: &'a Pairing,
    pub id: LegId,
    pub leg: &'a Leg,
}

impl ExportFilter {
    pub(super) fn includes(&self, round: &Round, section: &str) -> bool {
        self.round.is_none_or(|number| number == round.number)
            && self.section.as_ref().is_none_or(|name| name == section)
    }

    pub(super) fn games<'a>(&'a self, rounds: &'a Rounds) -> impl Iterator<Item = PairedGame<'a>> {
        let rounds = rounds.iter().flat_map(PairedGame::all_in);
        rounds.filter(|game| self.includes(game.round, &game.pairing.section))
    }
}

impl<'a> PairedGame<'a> {
    pub fn all_in(round: &'a Round) -> impl Iterator<Item = Self> {
        round.pairings.iter().flat_map(move |pairing| {
            pairing.legs().map(move |(id, leg)| Self {
                round,
                pairing,
                id,
                leg,
            })
        })
    }
}
