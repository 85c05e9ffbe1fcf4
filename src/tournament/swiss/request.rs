//! A section as a pairing engine reads it, and the engine's answer.

use std::collections::HashSet;

use boardwatch_core::chess::BySide;
use serde::Serialize;

use crate::tournament::model::{Refused, SectionResults, Tournament, refuse};
use crate::tournament::pairings::{ListedPlayer, Name, RoundNumber};
use crate::tournament::scoring::{EntryStatus, RoundResult};

pub struct SwissRequest {
    pub round: RoundNumber,
    pub trf: String,
    /// Each start number's player, if they are to be paired.
    players: Vec<Option<Name>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SwissPairings {
    pub games: Vec<BySide<Name>>,
    pub bye: Option<Name>,
}

impl SwissRequest {
    /// Asks for the section's next round. Whoever has a game or a bye in it already is left out.
    pub fn new(tournament: &Tournament, section: &str) -> Result<Self, Refused> {
        let round = tournament.rounds.next_to_pair(section);
        let list = tournament.setup.entries_of(section);
        let Some(in_all) = list.scoring.rounds else {
            return refuse("Say how many rounds the section has.");
        };
        if round > in_all {
            return refuse(format!(
                "All {in_all} rounds of the section have been paired."
            ));
        }
        let SectionResults {
            mut table,
            columns,
            abandoned,
            ..
        } = SectionResults::up_to(tournament, section, round.get() - 1);
        let is_unconfirmed = |&column: &usize| {
            table
                .entries
                .iter()
                .any(|it| it.rounds[column].awaits_the_td())
        };
        if let Some(column) = (0..columns.len()).find(is_unconfirmed) {
            return refuse(format!(
                "Confirm the results of round {} first.",
                columns[column].round
            ));
        }
        let existing = tournament.rounds.get(round).ok();
        let paired = existing
            .iter()
            .flat_map(|it| &it.pairings)
            .flat_map(|it| it.keys());
        let byes = existing
            .iter()
            .flat_map(|it| &it.byes)
            .map(|it| it.name.key());
        let asked = list
            .players
            .iter()
            .filter(|it| it.byes.contains_key(&round));
        let busy: HashSet<_> = paired
            .chain(byes)
            .chain(asked.map(|it| it.name.key()))
            .collect();

        let mut players = Vec::new();
        for (start, entry) in (1..).zip(&mut table.entries) {
            let plays =
                entry.status == EntryStatus::Playing && !busy.contains(&entry.player.name.key());
            players.push(plays.then(|| entry.player.name.clone()));
            entry.rounds.extend((!plays).then_some(RoundResult::ABSENT));
            // Engines refuse some titles and letters, and have no use for either.
            let (name, rating) = (Name::new(&format!("Player {start}")), entry.player.rating);
            let name = name.unwrap_or_else(|_| entry.player.name.clone());
            (entry.start, entry.player) = (
                start,
                ListedPlayer {
                    rating,
                    ..ListedPlayer::named(name)
                },
            );
        }
        if players.iter().flatten().count() < 2 {
            return refuse(format!(
                "Fewer than two players are left to pair in round {round}."
            ));
        }
        let mut lines = vec![
            "012 Section".to_owned(),
            format!(
                "XXR {}",
                columns.len() + usize::from(in_all.get() - round.get()) + 1
            ),
            "XXC white1".to_owned(),
        ];
        // A re-entry does not meet the old entry's opponents again (28S1).
        for (entry, player) in abandoned {
            let met = table.entries[entry]
                .rounds
                .iter()
                .filter_map(RoundResult::played_against);
            lines.extend(met.map(|opponent| format!("XXP {} {}", player + 1, opponent + 1)));
        }
        lines.extend(table.trf_lines(&[]));
        let trf = lines.into_iter().map(|line| line + "\n").collect();
        Ok(Self {
            round,
            trf,
            players,
        })
    }

    /// Reads the engine's file: a count of lines, then two start numbers on each, with 0 for a bye.
    pub fn read(&self, answer: &str) -> Result<SwissPairings, String> {
        let mut unpaired = self.players.clone();
        let mut take = |start: &str| {
            let place = start.parse::<usize>().ok().and_then(|it| it.checked_sub(1));
            let player = place.and_then(|it| unpaired.get_mut(it)?.take());
            player.ok_or_else(|| {
                format!("it names player {start:.20}, who is not to be paired, or does so twice")
            })
        };
        let mut pairings = SwissPairings::default();
        for line in answer
            .lines()
            .filter(|line| !line.trim().is_empty())
            .skip(1)
        {
            match Vec::from_iter(line.split_whitespace())[..] {
                [player, "0"] if pairings.bye.is_none() => pairings.bye = Some(take(player)?),
                [white, black] => pairings.games.push(BySide {
                    white: take(white)?,
                    black: take(black)?,
                }),
                _ => return Err(format!("\"{line:.40}\" is not two start numbers")),
            }
        }
        match unpaired.iter().flatten().next() {
            Some(name) => Err(format!("it leaves out {name}")),
            None => Ok(pairings),
        }
    }
}
