//! Pairings and byes that are made here, with no file.

use std::collections::{BTreeSet, HashSet};

use boardwatch_core::chess::{BySide, Side};

use super::berger;
use super::colours::ColourHistory;
use super::entries::EntryList;
use super::refusal::{Refused, optional_name, refuse};
use super::round::{Bye, Competitor, Leg, Pairing, Round};
use super::state::{MAX_ROUNDS, Tournament};
use crate::games::BoardNumber;
use crate::tournament::pairings::{ByeKind, ListedPlayer, Name, NameKey, RoundNumber, Score};

/// Changes one section of a tournament.
pub(super) struct SectionPairer<'a> {
    tournament: &'a mut Tournament,
    section: String,
}

impl<'a> SectionPairer<'a> {
    /// The section is added if it is new.
    pub fn new(tournament: &'a mut Tournament, section: &str) -> Result<Self, Refused> {
        let section = optional_name(section)?;
        tournament
            .setup
            .sections
            .entry(section.clone())
            .or_default();
        Ok(Self {
            tournament,
            section,
        })
    }

    pub fn entries(&mut self) -> &mut EntryList {
        let lists = &mut self.tournament.setup.entries;
        lists.entry(self.section.clone()).or_default()
    }

    /// Enters players, who join the roster if they are new to it. A rating replaces the roster's.
    pub fn enter(&mut self, names: &[Name], rating: Option<u32>) -> Result<(), Refused> {
        for name in names.iter().filter(|_| rating.is_some()) {
            self.tournament.roster.set_rating(name, rating)?;
        }
        let names = Vec::from_iter(names.iter().map(|name| self.enrol(name).name));
        self.entries().enter(&names, |_| {})
    }

    /// Takes back the entries of players who have never been paired.
    pub fn cancel_entries(&mut self, names: &[Name]) -> Result<(), Refused> {
        let keys: HashSet<_> = names.iter().map(Name::key).collect();
        let paired = self
            .tournament
            .rounds
            .pairings()
            .find(|(_, it)| self.has(it, &keys));
        if let Some((round, pairing)) = paired {
            let (round, pair) = (round.number, pairing.in_words());
            return refuse(format!(
                "{pair} is a pairing of round {round}. Withdraw the player instead."
            ));
        }
        self.unpair(None, names)?;
        let list = self.entries();
        list.players.retain(|it| !keys.contains(&it.name.key()));
        list.re_entries.retain(|it| !keys.contains(&it.name.key()));
        Ok(())
    }

    /// A withdrawn player is not paired again, and their games to come are proposed as forfeits.
    pub fn withdraw(&mut self, name: &Name, withdrawn: bool) -> Result<(), Refused> {
        self.entries()
            .enter([name], |it| it.withdrawn = withdrawn)?;
        let gone = self.entries().players.iter().filter(|it| it.withdrawn);
        let gone: HashSet<_> = gone.map(|it| it.name.key()).collect();
        let rounds = self
            .tournament
            .rounds
            .iter_mut()
            .filter(|it| !it.is_closed());
        for pairing in rounds.flat_map(|round| &mut round.pairings) {
            let keys = Side::BOTH.map(|side| pairing.players[side].name.key());
            if pairing.section != self.section || !keys.contains(&name.key()) {
                continue;
            }
            let is_open =
                |leg: &&mut Leg| !leg.has_begun() && leg.listed.is_none_or(Score::is_forfeit);
            for leg in pairing.legs.iter_mut().filter(is_open) {
                let is_gone = |side: usize| gone.contains(&keys[side ^ usize::from(leg.reversed)]);
                leg.listed = match (is_gone(0), is_gone(1)) {
                    (true, true) => Some(Score::BothForfeit),
                    (true, false) => Some(Score::WhiteForfeits),
                    (false, true) => Some(Score::BlackForfeits),
                    (false, false) => None,
                };
            }
        }
        Ok(())
    }

    /// Adds games to a round, on the next free boards. A pair that is there already is left alone.
    pub fn pair(&mut self, number: RoundNumber, games: &[BySide<Name>]) -> Result<(), Refused> {
        let mut round = self.round(number);
        if round.is_closed() {
            return refuse(format!("Round {number} is closed."));
        }
        let history = ColourHistory::before(number, &self.tournament.rounds, &[]);
        let has_warnings = !round.is_double() && !self.entries().scoring.round_robin;
        let mut boards = self.free_boards(&round);
        let mut paired: HashSet<_> = round.pairings.iter().flat_map(Pairing::keys).collect();
        let (known, is_double) = (
            HashSet::<_>::from_iter(round.pairings.iter().map(Pairing::keys)),
            round.is_double(),
        );
        for names in games {
            let keys = Side::BOTH.map(|side| names[side].key());
            if known.contains(&keys) {
                continue;
            }
            for (name, key) in [&names.white, &names.black].into_iter().zip(keys) {
                if self.tournament.setup.is_expelled(name) {
                    return refuse(format!("{name} is expelled."));
                }
                if !paired.insert(key) {
                    return refuse(format!("{name} already has a game in round {number}."));
                }
            }
            let Some(board) = boards.next() else {
                return refuse("There is no board number left.");
            };
            let first = Leg::default();
            let second = is_double.then(|| first.return_game());
            round.pairings.push(Pairing {
                id: self.tournament.setup.new_pairing_id(),
                section: self.section.clone(),
                board,
                listed_board: None,
                shift: 0,
                players: BySide::from_fn(|side| self.enrol(&names[side])),
                handicap_declined: false,
                legs: [first].into_iter().chain(second).collect(),
                warnings: match has_warnings {
                    true => history.warnings(BySide::from_fn(|side| &names[side])),
                    false => Vec::new(),
                },
            });
        }
        round.pairings.sort_by_key(|pairing| pairing.board);
        round.byes.retain(|bye| !paired.contains(&bye.name.key()));
        if !games.is_empty() {
            self.tournament.rounds.insert(round);
        }
        Ok(())
    }

    /// Gives a bye in any round, past or to come. `None` takes it back.
    pub fn give_bye(
        &mut self,
        number: RoundNumber,
        name: &Name,
        kind: Option<ByeKind>,
    ) -> Result<(), Refused> {
        let key = name.key();
        if let Ok(round) = self.tournament.rounds.get_mut(number) {
            if kind.is_some() && round.pairings.iter().any(|it| it.keys().contains(&key)) {
                return refuse(format!(
                    "{name} has a game in round {number}. Remove that pairing first."
                ));
            }
            round.byes.retain(|bye| bye.name.key() != key);
        }
        let name = self.enrol(name).name;
        self.entries().enter([&name], |player| {
            player.byes.remove(&number);
            player.byes.extend(kind.map(|kind| (number, kind)));
        })
    }

    /// Removes these players' pairings and byes from one round, or from all. A round that is left
    /// with no pairing goes too, and its byes wait for it to be paired again.
    pub fn unpair(&mut self, number: Option<RoundNumber>, names: &[Name]) -> Result<(), Refused> {
        let keys: HashSet<_> = names.iter().map(Name::key).collect();
        let numbers = self.tournament.rounds.by_number().keys().copied();
        for number in Vec::from_iter(numbers.filter(|&it| number.is_none_or(|own| own == it))) {
            let mut round = self.round(number);
            if let Some(begun) = round
                .pairings
                .iter()
                .find(|it| self.has(it, &keys) && it.has_begun())
            {
                let pair = begun.in_words();
                return refuse(format!(
                    "{pair} has a game or a result in round {number}, so it is kept."
                ));
            }
            round.pairings.retain(|it| !self.has(it, &keys));
            round
                .byes
                .retain(|it| it.section != self.section || !keys.contains(&it.name.key()));
            if !round.pairings.is_empty() || round.started().is_some() {
                self.tournament.rounds.insert(round);
                continue;
            }
            self.tournament.rounds.remove(number)?;
            for bye in round.byes {
                SectionPairer::new(self.tournament, &bye.section)?.give_bye(
                    number,
                    &bye.name,
                    Some(bye.kind()),
                )?;
            }
        }
        Ok(())
    }

    /// Pairs every round of a Berger table, in place of the section's pairings so far. With no
    /// players, it only removes those.
    pub fn pair_round_robin(&mut self, players: &[Name], is_double: bool) -> Result<(), Refused> {
        let most = MAX_ROUNDS / if is_double { 2 } else { 1 };
        if players.len() == 1 || players.len() > most {
            return refuse(format!("This round robin needs from 2 to {most} players."));
        }
        let own = self
            .tournament
            .rounds
            .pairings()
            .filter(|(_, it)| it.section == self.section);
        let own = own.flat_map(|(_, it)| Side::BOTH.map(|side| it.players[side].name.clone()));
        self.unpair(None, &Vec::from_iter(own.chain(players.iter().cloned())))?;
        let list = self.entries();
        list.scoring.round_robin = !players.is_empty();
        for player in &mut list.players {
            (player.start, player.byes) = Default::default();
        }
        if players.is_empty() {
            return Ok(());
        }
        self.enter(players, None)?;
        self.entries()
            .number(&Vec::from_iter(players.iter().zip(1..)))?;
        let mut number = self.tournament.rounds.next_to_pair(&self.section);
        for round in berger::rounds(players.len(), is_double) {
            let (mut games, mut free) = (Vec::new(), None);
            for pair in round {
                match pair.map(|it| players.get(it - 1).cloned()) {
                    [Some(white), Some(black)] => games.push(BySide { white, black }),
                    [white, black] => free = white.or(black),
                }
            }
            self.pair(number, &games)?;
            if let Some(name) = free {
                self.give_bye(number, &name, Some(ByeKind::ZeroPoint))?;
            }
            number = number.saturating_add(1);
        }
        Ok(())
    }

    fn round(&self, number: RoundNumber) -> Round {
        let round = self.tournament.rounds.get(number);
        round.map_or_else(|_| Round::new(number), Round::clone)
    }

    fn has(&self, pairing: &Pairing, keys: &HashSet<NameKey>) -> bool {
        pairing.section == self.section && pairing.keys().iter().any(|key| keys.contains(key))
    }

    /// The player as the roster spells them.
    fn enrol(&mut self, name: &Name) -> Competitor {
        let roster = &mut self.tournament.roster;
        let known = roster.by_name().get(&name.key()).map(|it| it.name.clone());
        let listed = ListedPlayer::named(known.unwrap_or_else(|| name.clone()));
        roster.enrol(&listed);
        Competitor::from(&listed)
    }

    /// The boards from the section's own first one up, without any that another section may need.
    fn free_boards(&self, round: &Round) -> impl Iterator<Item = BoardNumber> + use<> {
        let (own, others): (Vec<_>, Vec<_>) = self
            .tournament
            .rounds
            .pairings()
            .partition(|(_, it)| it.section == self.section);
        let others = others.iter().filter(|(round, _)| !round.is_closed());
        let taken: BTreeSet<_> = (others.map(|(_, it)| *it).chain(&round.pairings))
            .map(|it| it.board)
            .collect();
        let first = own.iter().map(|(_, it)| it.board.get()).min().unwrap_or(1);
        (first..=u16::MAX)
            .filter_map(BoardNumber::new)
            .filter(move |it| !taken.contains(it))
    }
}

/// Moves the byes that were asked for ahead into the rounds that now exist.
pub(super) fn place_byes(tournament: &mut Tournament) {
    for (section, list) in &mut tournament.setup.entries {
        for player in &mut list.players {
            player.byes.retain(|&number, &mut kind| {
                let Ok(round) = tournament.rounds.get_mut(number) else {
                    return true;
                };
                let key = player.name.key();
                let has_game = round.pairings.iter().any(|it| it.keys().contains(&key));
                if !has_game && !round.byes.iter().any(|bye| bye.name.key() == key) {
                    let (section, name) = (section.clone(), player.name.clone());
                    round.byes.push(Bye {
                        section,
                        name,
                        why: kind.in_words().to_owned(),
                    });
                }
                false
            });
        }
    }
}
