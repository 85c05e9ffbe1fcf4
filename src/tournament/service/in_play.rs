//! What the queue and the phones need to know of the rounds.

use std::collections::{BTreeSet, HashSet};

use crate::games::{BoardNumber, GameKey};
use crate::tournament::model::results::{self, LegState};
use crate::tournament::model::{HallSnapshot, RoundStage, Tournament};
use crate::tournament::pairings::RoundNumber;
use crate::tournament::views::Doubt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoundsInPlay {
    /// The games that stay out of the queue and off the TDs' phones.
    pub casual: HashSet<GameKey>,
    /// The boards at which an open round has a game that is in play or still to begin.
    pub paired: BTreeSet<BoardNumber>,
    /// The round that is waiting to be started, if none is open.
    pub next_round: Option<RoundNumber>,
    /// The board of each [`Doubt`] about the record, or `None` if it may bear on any.
    pub doubts: Vec<Option<BoardNumber>>,
}

impl RoundsInPlay {
    pub fn of(tournament: &Tournament, hall: &HallSnapshot) -> Self {
        let Tournament { rounds, games, .. } = tournament;
        let paired = rounds.pairings().filter(|(round, pairing)| {
            let mut states = pairing.legs.iter().map(|leg| results::state(leg, games));
            round.is_open()
                && states.any(|it| matches!(it, LegState::NotStarted | LegState::Playing))
        });
        let planned = rounds.iter().find(|it| it.stage == RoundStage::Planned);
        let is_any_open = rounds.iter().any(|it| it.is_open());
        let doubts = Doubt::list(tournament, hall);
        Self {
            doubts: doubts.iter().map(|doubt| doubt.board).collect(),
            casual: tournament.casual_games(),
            paired: paired.map(|(_, pairing)| pairing.board).collect(),
            next_round: planned.filter(|_| !is_any_open).map(|it| it.number),
        }
    }
}
