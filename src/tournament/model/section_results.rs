//! A section's rounds as a crosstable.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use boardwatch_core::chess::{BySide, Side};
use serde::Serialize;

use super::entries::{EntryList, ReEntry};
use super::expulsion::Expulsions;
use super::results;
use super::round::{Leg, Pairing, Round};
use super::state::Tournament;
use crate::tournament::pairings::{ByeKind, ListedPlayer, Name, NameKey, RoundNumber};
use crate::tournament::scoring::{Crosstable, Entry, EntryStatus, GameResult, Points, RoundResult};

/// The results of every round that has started, confirmed or not.
pub struct SectionResults {
    pub table: Crosstable,
    pub columns: Vec<ResultColumn>,
    /// Each abandoned entry, with the one that its player went on with.
    pub abandoned: Vec<(usize, usize)>,
    /// What the TD should know about how they were counted.
    pub notes: Vec<String>,
}

/// One of a crosstable's rounds. A double round has two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultColumn {
    pub round: RoundNumber,
    pub game: usize,
}

impl SectionResults {
    pub fn of(tournament: &Tournament, section: &str) -> Self {
        let own = tournament
            .rounds
            .pairings()
            .filter(|(_, it)| it.section == section);
        let started = own.filter(|(round, _)| round.started().is_some());
        let last = started.map(|(round, _)| round.number.get()).max();
        Self::up_to(tournament, section, last.unwrap_or(0))
    }

    /// The results of this many rounds.
    pub fn up_to(tournament: &Tournament, section: &str, rounds: u16) -> Self {
        let list = tournament.setup.entries_of(section);
        let entries = entries(tournament, section, list);
        let places = entries
            .iter()
            .map(|it| it.player.name.key())
            .zip(0..)
            .collect();
        let is_round_robin = list.scoring.round_robin;
        let mut results = Self {
            table: Crosstable {
                entries,
                is_round_robin,
            },
            columns: Vec::new(),
            abandoned: Vec::new(),
            notes: Vec::new(),
        };
        let expulsions = Expulsions::new(&tournament.setup.expelled, &tournament.rounds);
        for number in (1..=rounds).filter_map(RoundNumber::new) {
            let none = Round::new(number);
            let round = tournament.rounds.get(number).unwrap_or(&none);
            results.add_round(tournament, &expulsions, section, round, &places);
        }
        for re_entry in &list.re_entries {
            results.re_enter(re_entry, list.scoring.latest_entry_counts, &places);
        }
        results
    }

    fn add_round(
        &mut self,
        tournament: &Tournament,
        expulsions: &Expulsions,
        section: &str,
        round: &Round,
        places: &BTreeMap<NameKey, usize>,
    ) {
        let pairings = Vec::from_iter(round.pairings.iter().filter(|it| it.section == section));
        let (number, first) = (round.number, self.columns.len());
        let games = pairings
            .iter()
            .map(|it| it.legs.len())
            .max()
            .unwrap_or_else(|| {
                self.notes.push(format!(
                    "Round {number} has no pairings here, so its games count for nothing."
                ));
                1
            });
        self.columns.extend((1..=games).map(|game| ResultColumn {
            round: number,
            game,
        }));
        let entries = &mut self.table.entries;
        for entry in entries.iter_mut() {
            entry.rounds.resize(first + games, RoundResult::ABSENT);
        }
        for bye in round.byes.iter().filter(|it| it.section == section) {
            entries[places[&bye.name.key()]].rounds[first..].fill(RoundResult::Bye(bye.kind()));
        }
        for pairing in pairings {
            for (column, leg) in (first..).zip(&pairing.legs) {
                let players = BySide::from_fn(|side| places[&pairing.player(leg, side).name.key()]);
                if Side::BOTH
                    .iter()
                    .any(|&side| entries[players[side]].rounds[column].opponent().is_some())
                {
                    let pair = pairing.in_words();
                    self.notes.push(format!("{pair} is left out of round {number}, since one of them has another game in it."));
                    continue;
                }
                for side in Side::BOTH {
                    let result =
                        round_result(tournament, expulsions, pairing, leg, side, players[!side]);
                    entries[players[side]].rounds[column] = result;
                }
            }
        }
    }

    /// Gives the player the earlier rounds of whichever entry goes forward (28S5).
    fn re_enter(
        &mut self,
        re_entry: &ReEntry,
        latest_counts: bool,
        places: &BTreeMap<NameKey, usize>,
    ) {
        let ReEntry {
            name,
            round,
            bye,
            played_as,
        } = re_entry;
        let Some(&player) = places.get(&name.key()) else {
            return;
        };
        let (all, earlier) = (
            self.columns.len(),
            self.columns.partition_point(|it| it.round < *round),
        );
        let entries = &mut self.table.entries;
        let named = played_as.as_ref().and_then(|name| places.get(&name.key()));
        let other = named.copied().unwrap_or_else(|| {
            let start = entries.iter().map(|it| it.start).max().unwrap_or(0) + 1;
            let mut new = entries[player].clone();
            let name = format!("{name:.27} ({start})");
            new.player.name = Name::new(&name).unwrap_or(new.player.name);
            entries.push(Entry {
                start,
                rounds: vec![RoundResult::ABSENT; all],
                ..new
            });
            entries.len() - 1
        });
        entries[other].status = EntryStatus::Abandoned;
        self.abandoned.push((other, player));
        let missed = entries[other].rounds[..earlier]
            .iter_mut()
            .filter(|it| **it == RoundResult::ABSENT);
        missed.for_each(|it| *it = RoundResult::Bye(*bye));
        let score = |entry: usize| {
            entries[entry].rounds[..earlier]
                .iter()
                .map(RoundResult::points)
                .sum::<Points>()
        };
        let (old, new) = (score(player), score(other));
        let carries_new = latest_counts || new >= old;
        let (which, why) = match carries_new {
            true if latest_counts => ("new", "as was announced"),
            true => ("new", "which is no worse"),
            false => ("old", "which is better"),
        };
        self.notes.push(format!(
            "{name} re-entered for round {round}, with {new} against the old entry's {old}. \
             The {which} one goes forward, {why} (28S5)."
        ));
        if carries_new {
            self.table.exchange(player, other, 0..earlier);
        }
        for column in earlier..all {
            if self.table.entries[player].rounds[column] == RoundResult::ABSENT {
                self.table.exchange(player, other, column..column + 1);
            }
        }
    }
}

/// Everyone who has entered the section or is in its pairings, in order of start number.
fn entries(tournament: &Tournament, section: &str, list: &EntryList) -> Vec<Entry> {
    let Tournament {
        setup,
        roster,
        rounds,
        ..
    } = tournament;
    let entered = BTreeMap::from_iter(list.players.iter().map(|it| (it.name.key(), it)));
    let paired = rounds.pairings().filter(|(_, it)| it.section == section);
    let paired = paired.flat_map(|(_, it)| [&it.players.white, &it.players.black]);
    let byes = rounds
        .iter()
        .flat_map(|it| &it.byes)
        .filter(|it| it.section == section);
    let unpaired = byes
        .map(|it| &it.name)
        .chain(list.players.iter().map(|it| &it.name));
    let mut players = BTreeMap::new();
    // The rating of a player's first game holds, so that the order does not change in play.
    for (name, rating) in paired
        .map(|it| (&it.name, Some(it.rating)))
        .chain(unpaired.map(|it| (it, None)))
    {
        players.entry(name.key()).or_insert_with_key(|key| {
            let member = roster.by_name().get(key);
            ListedPlayer {
                rating: rating.unwrap_or_else(|| member.and_then(|it| it.rating)),
                tags: member.map(|it| it.tags.clone()).unwrap_or_default(),
                ..ListedPlayer::named(name.clone())
            }
        });
    }
    let expelled = Vec::from_iter(setup.expelled.iter().map(Name::key));
    let mut players = Vec::from_iter(players.into_iter().map(|(key, player)| {
        let own = entered.get(&key);
        let status = match own {
            _ if expelled.contains(&key) => EntryStatus::Expelled,
            Some(own) if own.withdrawn => EntryStatus::Withdrawn,
            _ => EntryStatus::Playing,
        };
        (own.and_then(|it| it.start), player, status)
    }));
    players.sort_by_key(|(start, player, _)| (start.unwrap_or(u32::MAX), Reverse(player.rating)));
    let mut last = 0;
    let entry = |(start, player, status): (Option<u32>, _, _)| {
        last = start.unwrap_or(last + 1);
        Entry {
            start: last,
            player,
            rounds: Vec::new(),
            status,
        }
    };
    players.into_iter().map(entry).collect()
}

/// What a game is to the player of one side, after any expulsion.
fn round_result(
    tournament: &Tournament,
    expulsions: &Expulsions,
    pairing: &Pairing,
    leg: &Leg,
    side: Side,
    opponent: usize,
) -> RoundResult {
    let score = results::score(leg, &tournament.games);
    let adjusted = expulsions.adjust(pairing, leg, score);
    let result = match (
        adjusted.map(|it| [side, !side].map(|side| it.half_points[side])),
        score,
    ) {
        (Some([1, _]), _) => return RoundResult::Bye(ByeKind::HalfPoint),
        (Some([_, 1]), _) => return RoundResult::ABSENT,
        (Some([2, _]), _) => GameResult::ForfeitWin,
        (Some(_), _) => GameResult::ForfeitLoss,
        (None, None) => GameResult::Pending,
        (None, Some(score)) => match (score.half_points(side), score.is_forfeit()) {
            (2, true) => GameResult::ForfeitWin,
            (_, true) => GameResult::ForfeitLoss,
            (2, false) => GameResult::Win,
            (1, false) => GameResult::Draw,
            (_, false) => GameResult::Loss,
        },
    };
    RoundResult::Game {
        opponent,
        colour: Some(side),
        result,
        is_confirmed: leg.confirmed.is_some() || adjusted.is_some(),
    }
}
