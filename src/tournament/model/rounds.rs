//! All of a tournament's rounds: finding a pairing in them, and keeping each board in one.

use std::collections::{BTreeMap, HashMap};

use super::hall::HallSnapshot;
use super::refusal::{Refused, refuse};
use super::round::{Leg, LegId, Pairing, PairingId, Round};
use crate::games::{BoardNumber, GameKey};
use crate::tournament::pairings::RoundNumber;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rounds(BTreeMap<RoundNumber, Round>);

impl Rounds {
    pub fn by_number(&self) -> &BTreeMap<RoundNumber, Round> {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Round> {
        self.0.values()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Round> {
        self.0.values_mut()
    }

    pub fn pairings(&self) -> impl Iterator<Item = (&Round, &Pairing)> {
        self.iter()
            .flat_map(|round| round.pairings.iter().map(move |pairing| (round, pairing)))
    }

    pub(super) fn pairings_mut(&mut self) -> impl Iterator<Item = &mut Pairing> {
        self.iter_mut().flat_map(|round| &mut round.pairings)
    }

    pub fn legs(&self) -> impl Iterator<Item = &Leg> {
        self.iter().flat_map(Round::legs)
    }

    pub fn get(&self, number: RoundNumber) -> Result<&Round, Refused> {
        self.0.get(&number).ok_or_else(|| no_round(number))
    }

    pub(super) fn get_mut(&mut self, number: RoundNumber) -> Result<&mut Round, Refused> {
        self.0.get_mut(&number).ok_or_else(|| no_round(number))
    }

    pub(super) fn pairing(&self, id: PairingId) -> Result<(&Round, &Pairing), Refused> {
        self.pairings()
            .find(|(_, it)| it.id == id)
            .ok_or_else(no_pairing)
    }

    pub(super) fn pairing_mut(&mut self, id: PairingId) -> Result<&mut Pairing, Refused> {
        self.pairings_mut()
            .find(|it| it.id == id)
            .ok_or_else(no_pairing)
    }

    pub(super) fn leg_mut(&mut self, id: LegId) -> Result<&mut Leg, Refused> {
        self.pairing_mut(id.pairing)?.leg_mut(id.game)
    }

    /// A leg that is to be given a game or a result, which needs its round to have started.
    pub(super) fn started_leg_mut(&mut self, id: LegId) -> Result<&mut Leg, Refused> {
        match self.pairing(id.pairing)?.0.started() {
            Some(_) => self.leg_mut(id),
            None => refuse("Start the round first."),
        }
    }

    /// The open round that has this board, and its pairing there.
    pub(super) fn open_at(&self, board: BoardNumber) -> Option<(&Round, &Pairing)> {
        let mut open = self.iter().filter(|round| round.is_open());
        open.find_map(|round| Some((round, round.at(board)?)))
    }

    /// The leg that was played, wholly or in part, as this game.
    pub(super) fn leg_of(&self, game: &GameKey) -> Option<LegId> {
        let mut legs = self.pairings().flat_map(|(_, pairing)| pairing.legs());
        let found = legs.find(|(_, leg)| leg.segments.iter().any(|it| it.game == *game));
        found.map(|(id, _)| id)
    }

    /// Takes a game from its leg, and says which that was.
    pub(super) fn take_game(&mut self, game: &GameKey) -> Option<LegId> {
        let id = self.leg_of(game)?;
        let leg = self.leg_mut(id).ok()?;
        leg.segments.retain(|it| it.game != *game);
        Some(id)
    }

    /// The first round that is not closed, and that the section has not started.
    pub fn next_to_pair(&self, section: &str) -> RoundNumber {
        let is_past = |round: &&Round| {
            round.is_closed()
                || round.is_open() && round.pairings.iter().any(|it| it.section == section)
        };
        let last = self.iter().filter(is_past).last();
        last.map_or(RoundNumber::MIN, |round| round.number.saturating_add(1))
    }

    pub fn insert(&mut self, round: Round) {
        self.0.insert(round.number, round);
    }

    pub(super) fn remove(&mut self, number: RoundNumber) -> Result<(), Refused> {
        if self.get(number)?.pairings.iter().any(Pairing::has_begun) {
            return refuse(format!(
                "Round {number} has games or results, so it is kept."
            ));
        }
        self.0.remove(&number);
        Ok(())
    }

    /// Removes some of a round's pairings, and the round with its last.
    pub(super) fn remove_pairings(
        &mut self,
        number: RoundNumber,
        is_removed: impl Fn(&Pairing) -> bool,
    ) -> Result<(), Refused> {
        let pairings = &mut self.get_mut(number)?.pairings;
        let removed = Vec::from_iter(pairings.extract_if(.., |it| is_removed(it)));
        if let Some(Pairing { players, .. }) = removed.iter().find(|it| it.has_begun()) {
            return refuse(format!(
                "{} v {} has a game or a result. Make the game casual, or take the result back, first.",
                players.white.name, players.black.name
            ));
        }
        if removed.is_empty() {
            return Err(no_pairing());
        }
        if pairings.is_empty() {
            self.0.remove(&number);
        }
        Ok(())
    }

    /// Call it when the TD changes who is due at a pairing's board.
    pub(super) fn note_if_out_of_touch(
        &mut self,
        id: PairingId,
        hall: &HallSnapshot,
    ) -> Result<(), Refused> {
        let (round, &Pairing { board, .. }) = self.pairing(id)?;
        if round.started().is_some() && !hall.is_caught_up(board) {
            self.get_mut(round.number)?.out_of_touch.insert(board);
        }
        Ok(())
    }

    pub(super) fn is_out_of_touch(&self, board: BoardNumber) -> bool {
        self.iter().any(|round| round.out_of_touch.contains(&board))
    }

    pub fn note_all_out_of_touch(&mut self) {
        for round in self.iter_mut().filter(|it| it.started().is_some()) {
            round
                .out_of_touch
                .extend(round.pairings.iter().map(|it| it.board));
        }
    }

    /// Refuses a board that is twice in one round, or in two open ones. Sections may be in
    /// different rounds at once.
    pub(super) fn check_boards(&self) -> Result<(), Refused> {
        let mut taken = HashMap::new();
        for (round, pairing) in self.pairings() {
            let (number, board) = (round.number, pairing.board);
            let unless_open = (!round.is_open()).then_some(number);
            match taken.insert((unless_open, board), number) {
                Some(other) if other == number => {
                    return refuse(format!(
                        "Two pairings of round {other} would have board {board}."
                    ));
                }
                Some(other) => {
                    return refuse(format!(
                        "Rounds {other} and {number} both have board {board}. Close one first."
                    ));
                }
                None => {}
            }
        }
        Ok(())
    }
}

impl FromIterator<Round> for Rounds {
    fn from_iter<I: IntoIterator<Item = Round>>(rounds: I) -> Self {
        Self(rounds.into_iter().map(|it| (it.number, it)).collect())
    }
}

fn no_round(number: RoundNumber) -> Refused {
    Refused(format!("There is no round {number}."))
}

fn no_pairing() -> Refused {
    Refused("That pairing is no longer there. Look at the round again.".to_owned())
}
