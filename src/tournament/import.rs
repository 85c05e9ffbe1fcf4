//! Takes a file's pairings into a round. They replace those of the same sections.

use std::collections::{BTreeSet, HashMap};

use boardwatch_core::chess::{BySide, Side};
use serde::Deserialize;

use super::colours::History;
use super::round::{Bye, Leg, Pairing, Round};
use super::{Refused, Tournament, refuse};
use crate::games::BoardNumber;
use crate::tournament::pairings::{Fixture, RoundNumber, RoundSheet, Row};

const MOST_ROUNDS: usize = 100;
const MOST_SECTIONS: usize = 100;
const MOST_PAIRINGS: usize = 5_000;
const NAMES_SHOWN: usize = 5;

/// What the TD says about a file, where the file does not.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Placing {
    pub round: Option<RoundNumber>,
    /// For the games that the file puts in no section.
    pub section: String,
    /// Each pairing plays twice, with colours reversed.
    pub double: bool,
}

impl Tournament {
    /// Returns the round that they went into, and what the TD should know.
    pub fn import(
        &mut self,
        sheet: RoundSheet,
        placing: &Placing,
    ) -> Result<(RoundNumber, Vec<String>), Refused> {
        let number = placing
            .round
            .or(sheet.number)
            .unwrap_or_else(|| self.next_round());
        let mut notes = sheet.notes.clone();
        if let Some(own) = sheet.number.filter(|&own| own != number) {
            notes.push(format!("The file calls this round {own}."));
        }
        let mut round = self
            .rounds
            .get(&number)
            .cloned()
            .unwrap_or(Round::new(number));
        if round.is_closed() {
            return refuse(format!(
                "Round {number} is closed. Choose another round, reopen it, or finish the \
                 tournament if these pairings are for a new one."
            ));
        }
        let section = super::command::label(&placing.section)?;
        let section_of = |row: &Row| row.section.clone().unwrap_or_else(|| section.clone());
        let sections: BTreeSet<_> = sheet.rows.iter().map(section_of).collect();
        let mut fresh = self.pairings_of(&sheet, section_of);
        let is_double = placing.double || fresh.iter().any(|pairing| pairing.legs.len() > 1);

        let is_replaced = |pairing: &mut Pairing| sections.contains(&pairing.section);
        let old = round.pairings.extract_if(.., is_replaced).collect();
        make_room(&mut fresh, &round.pairings, &mut notes)?;
        let history = History::before(number, self, &sheet.earlier);
        for pairing in &mut fresh {
            match &pairing.legs[..] {
                [first] if is_double => pairing.legs.push(first.return_game()),
                [_] => {
                    pairing.warnings =
                        history.warnings(BySide::from_fn(|side| &pairing.players[side].name))
                }
                _ => {}
            }
        }
        carry_over(old, &mut fresh, &mut notes)?;
        round.pairings.append(&mut fresh);
        round.pairings.sort_by_key(|pairing| pairing.board);
        round.byes.retain(|bye| !sections.contains(&bye.section));
        round.byes.extend(
            sheet
                .rows
                .iter()
                .filter_map(|row| bye(row, section_of(row))),
        );
        self.rounds.insert(number, round);

        for section in sections {
            self.setup.sections.entry(section).or_default();
        }
        if self.setup.name.is_empty() {
            self.setup.name = sheet
                .event
                .iter()
                .flat_map(|name| name.chars().take(100))
                .collect();
        }
        notes.extend(self.enrol_all(&sheet));
        self.check_size(number)?;
        self.check_boards()?;
        self.follow_roster();
        Ok((number, notes))
    }

    fn next_round(&self) -> RoundNumber {
        match self.rounds.values().next_back() {
            Some(last) if last.started().is_some() => last.number.saturating_add(1),
            Some(last) => last.number,
            None => RoundNumber::MIN,
        }
    }

    fn pairings_of(
        &mut self,
        sheet: &RoundSheet,
        section_of: impl Fn(&Row) -> String,
    ) -> Vec<Pairing> {
        let mut pairings: Vec<Pairing> = Vec::new();
        let mut firsts: HashMap<_, (usize, &Row)> = HashMap::new();
        for row in &sheet.rows {
            let (Fixture::Game { players, score }, Some(board)) = (&row.fixture, row.board) else {
                continue;
            };
            let mut leg = Leg {
                listed: *score,
                ..Leg::default()
            };
            let [white, black] = Side::BOTH.map(|side| players[side].name.as_str());
            if let Some((index, _)) = firsts
                .remove(&(black, white))
                .filter(|(_, first)| first.section == row.section)
            {
                leg.reversed = true;
                pairings[index].legs.push(leg);
                continue;
            }
            firsts.insert((white, black), (pairings.len(), row));
            self.setup.last_pairing += 1;
            pairings.push(Pairing {
                id: self.setup.last_pairing,
                section: section_of(row),
                board,
                players: BySide::from_fn(|side| (&players[side]).into()),
                handicap_declined: false,
                legs: vec![leg],
                warnings: Vec::new(),
            });
        }
        pairings
    }

    fn enrol_all(&mut self, sheet: &RoundSheet) -> Vec<String> {
        let had_roster = !self.roster.is_empty();
        let (mut new, mut differing, mut expelled) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for player in sheet.rows.iter().flat_map(|row| row.fixture.players()) {
            let key = player.name.key();
            if had_roster && !self.roster.contains_key(&key) {
                new.push(player.name.to_string());
            }
            if self.setup.expelled.iter().any(|name| name.key() == key) {
                expelled.insert(player.name.to_string());
            }
            differing.extend(
                self.enrol(player)
                    .map(|rating| format!("{} ({rating})", player.name)),
            );
        }
        let lists = [
            ("New to the roster", new),
            (
                "The roster's rating counts, not the file's",
                Vec::from_iter(differing),
            ),
            ("Expelled, but in these pairings", Vec::from_iter(expelled)),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lists
            .map(|(what, names)| format!("{what}: {}.", some_of(&names)))
            .collect()
    }

    fn check_size(&self, number: RoundNumber) -> Result<(), Refused> {
        if self.rounds.len() > MOST_ROUNDS
            || self.setup.sections.len() > MOST_SECTIONS
            || self.rounds[&number].pairings.len() > MOST_PAIRINGS
        {
            return refuse(format!(
                "A tournament has at most {MOST_ROUNDS} rounds, {MOST_SECTIONS} sections and \
                 {MOST_PAIRINGS} pairings in a round."
            ));
        }
        self.check_roster_size()
    }

    /// Moves a section's pairings, so that its top board is `first`.
    pub(super) fn number_from(
        &mut self,
        round: RoundNumber,
        section: &str,
        first: BoardNumber,
    ) -> Result<(), Refused> {
        let round = self.round_mut(round)?;
        let mut pairings: Vec<_> = round
            .pairings
            .iter_mut()
            .filter(|it| it.section == section)
            .collect();
        if pairings.iter().any(|pairing| pairing.has_begun()) {
            return refuse("Games of that section have begun. Move them one at a time.");
        }
        shift(&mut pairings, first.get().into())?;
        round.pairings.sort_by_key(|pairing| pairing.board);
        Ok(())
    }
}

fn bye(row: &Row, section: String) -> Option<Bye> {
    let Fixture::Bye { player, why } = &row.fixture else {
        return None;
    };
    let (name, why) = (player.name.clone(), why.clone());
    Some(Bye { section, name, why })
}

/// Many programs number each section from 1, but a hall has only one board 1.
fn make_room(
    fresh: &mut [Pairing],
    others: &[Pairing],
    notes: &mut Vec<String>,
) -> Result<(), Refused> {
    let mut taken: BTreeSet<_> = others.iter().map(|pairing| pairing.board).collect();
    let mut sections: Vec<String> = Vec::new();
    for pairing in fresh.iter() {
        if !sections.contains(&pairing.section) && sections.len() <= MOST_SECTIONS {
            sections.push(pairing.section.clone());
        }
    }
    for section in sections {
        let mut pairings: Vec<_> = fresh
            .iter_mut()
            .filter(|it| it.section == section)
            .collect();
        if let Some(last) = taken
            .last()
            .filter(|_| pairings.iter().any(|it| taken.contains(&it.board)))
        {
            let first = u32::from(last.get()) + 1;
            shift(&mut pairings, first)?;
            notes.push(format!(
                "Another section has the board numbers of {section:?}, so it starts at board {first}."
            ));
        }
        taken.extend(pairings.iter().map(|pairing| pairing.board));
    }
    Ok(())
}

fn shift(pairings: &mut [&mut Pairing], first: u32) -> Result<(), Refused> {
    let lowest = pairings
        .iter()
        .map(|pairing| pairing.board.get())
        .min()
        .unwrap_or(0);
    for pairing in pairings {
        let board = u16::try_from(u32::from(pairing.board.get() - lowest) + first).ok();
        match board.and_then(BoardNumber::new) {
            Some(board) => pairing.board = board,
            None => return refuse(format!("No board has a number over {}.", u16::MAX)),
        }
    }
    Ok(())
}

/// A pair that is in both files keeps its games and results.
fn carry_over(
    old: Vec<Pairing>,
    fresh: &mut [Pairing],
    notes: &mut Vec<String>,
) -> Result<(), Refused> {
    let keys = |pairing: &Pairing| Side::BOTH.map(|side| pairing.players[side].name.key());
    let mut places: HashMap<_, _> = fresh.iter().map(keys).zip(0..).collect();
    let mut dropped = 0;
    for old in old {
        let Some(place) = places.remove(&keys(&old)) else {
            if old.has_begun() {
                return refuse(format!(
                    "{} v {} on board {} has a game or a result, and is not in this file. \
                     If the file is another round's or section's, say which.",
                    old.players.white.name, old.players.black.name, old.board
                ));
            }
            dropped += 1;
            continue;
        };
        let new: &mut Pairing = &mut fresh[place];
        (new.id, new.handicap_declined) = (old.id, old.handicap_declined);
        if old.has_begun() {
            let listed = std::mem::replace(new, old).legs;
            for (leg, file) in new.legs.iter_mut().zip(listed) {
                leg.listed = file.listed.filter(|_| file.reversed == leg.reversed);
            }
        }
    }
    if dropped > 0 {
        notes.push(format!(
            "This replaces {dropped} of the round's pairings. To add to them, name a section."
        ));
    }
    let decided = fresh
        .iter()
        .flat_map(|it| &it.legs)
        .filter(|leg| leg.listed.is_some())
        .count();
    if decided > 0 {
        notes.push(format!(
            "The file has a result for {decided} of the games, so no board waits for those."
        ));
    }
    Ok(())
}

fn some_of(names: &[String]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join("; ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}
