//! Merges a file into the tournament. Its pairings replace those of the same round and sections.

use std::collections::{BTreeSet, HashMap};

use boardwatch_core::chess::{BySide, Side};
use serde::Deserialize;

use super::colours::ColourHistory;
use crate::tournament::model::{
    Bye, Leg, Pairing, Refused, Roster, Round, Rounds, Tournament, TournamentSetup, optional_name,
    refuse, renumber,
};
use crate::tournament::pairings::{
    GameOrBye, Name, PairingRow, RosterRow, RoundNumber, RoundSheet,
};

const MAX_ROUNDS: usize = 100;
const MAX_SECTIONS: usize = 100;
const MAX_PAIRINGS: usize = 5_000;
const NAMES_SHOWN: usize = 5;

/// What the TD says about a file, where the file does not.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ImportOptions {
    pub round: Option<RoundNumber>,
    /// The section of the games that the file puts in none.
    pub section: String,
    /// Each pairing plays twice, with colours reversed.
    pub double: bool,
}

/// Returns how many of the players are new to the roster.
pub fn import_roster(tournament: &mut Tournament, rows: &[RosterRow]) -> Result<usize, Refused> {
    let added = tournament.roster.import(rows)?;
    tournament.reconcile()?;
    Ok(added)
}

/// Returns the round that the pairings went into, and notes for the TD.
pub fn import_pairings(
    tournament: &mut Tournament,
    sheet: &RoundSheet,
    options: &ImportOptions,
) -> Result<(RoundNumber, Vec<String>), Refused> {
    let Tournament {
        setup,
        roster,
        rounds,
        ..
    } = tournament;
    let number = options
        .round
        .or(sheet.number)
        .unwrap_or_else(|| next_round(rounds));
    let mut notes = sheet.notes.clone();
    if let Some(own) = sheet.number.filter(|&own| own != number) {
        notes.push(format!("The file calls this round {own}."));
    }
    let mut round = rounds.get(number).cloned().unwrap_or(Round::new(number));
    if round.is_closed() {
        return refuse(format!(
            "Round {number} is closed. Choose another round, reopen it, or finish the \
             tournament if these pairings are for a new one."
        ));
    }
    let section = optional_name(&options.section)?;
    let section_of = |row: &PairingRow| row.section.clone().unwrap_or_else(|| section.clone());
    let sections: BTreeSet<_> = sheet.rows.iter().map(section_of).collect();
    let mut imported = pairings_of(setup, sheet, section_of);
    let is_double = options.double || imported.iter().any(|pairing| pairing.legs.len() > 1);

    let is_replaced = |pairing: &mut Pairing| sections.contains(&pairing.section);
    let old = round.pairings.extract_if(.., is_replaced).collect();
    renumber_clashing_sections(&mut imported, &round.pairings, &mut notes)?;
    let history = ColourHistory::before(number, rounds, &sheet.earlier);
    for pairing in &mut imported {
        match &pairing.legs[..] {
            [first] if is_double => pairing.legs.push(first.return_game()),
            [_] => {
                pairing.warnings =
                    history.warnings(BySide::from_fn(|side| &pairing.players[side].name))
            }
            _ => {}
        }
    }
    carry_over(old, &mut imported, &mut notes)?;
    round.pairings.append(&mut imported);
    round.pairings.sort_by_key(|pairing| pairing.board);
    round.byes.retain(|bye| !sections.contains(&bye.section));
    round.byes.extend(
        sheet
            .rows
            .iter()
            .filter_map(|row| bye(row, section_of(row))),
    );
    let pairings = round.pairings.len();
    rounds.insert(round);

    for section in sections {
        setup.sections.entry(section).or_default();
    }
    if setup.name.is_empty() {
        setup.name = sheet
            .event
            .iter()
            .flat_map(|name| name.chars().take(100))
            .collect();
    }
    notes.extend(enrol_all(roster, &setup.expelled, sheet));
    if rounds.by_number().len() > MAX_ROUNDS
        || setup.sections.len() > MAX_SECTIONS
        || pairings > MAX_PAIRINGS
    {
        return refuse(format!(
            "A tournament has at most {MAX_ROUNDS} rounds, {MAX_SECTIONS} sections and \
             {MAX_PAIRINGS} pairings in a round."
        ));
    }
    roster.check_size()?;
    tournament.reconcile()?;
    Ok((number, notes))
}

fn next_round(rounds: &Rounds) -> RoundNumber {
    match rounds.iter().last() {
        Some(last) if last.started().is_some() => last.number.saturating_add(1),
        Some(last) => last.number,
        None => RoundNumber::MIN,
    }
}

fn pairings_of(
    setup: &mut TournamentSetup,
    sheet: &RoundSheet,
    section_of: impl Fn(&PairingRow) -> String,
) -> Vec<Pairing> {
    let mut pairings: Vec<Pairing> = Vec::new();
    let mut firsts: HashMap<_, (usize, &PairingRow)> = HashMap::new();
    for row in &sheet.rows {
        let (GameOrBye::Game { players, score }, Some(board)) = (&row.fixture, row.board) else {
            continue;
        };
        let mut leg = Leg {
            listed: *score,
            listed_terms: row.terms,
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
        pairings.push(Pairing {
            id: setup.new_pairing_id(),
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

fn enrol_all(roster: &mut Roster, expelled_players: &[Name], sheet: &RoundSheet) -> Vec<String> {
    let had_roster = !roster.by_name().is_empty();
    let (mut new, mut differing, mut expelled) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for player in sheet.rows.iter().flat_map(|row| row.fixture.players()) {
        let key = player.name.key();
        if had_roster && !roster.by_name().contains_key(&key) {
            new.push(player.name.to_string());
        }
        if expelled_players.iter().any(|name| name.key() == key) {
            expelled.insert(player.name.to_string());
        }
        differing.extend(
            roster
                .enrol(player)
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
        .map(|(what, names)| format!("{what}: {}.", first_few(&names)))
        .collect()
}

fn bye(row: &PairingRow, section: String) -> Option<Bye> {
    let GameOrBye::Bye { player, why } = &row.fixture else {
        return None;
    };
    let (name, why) = (player.name.clone(), why.clone());
    Some(Bye { section, name, why })
}

/// Renumbers a section whose boards are taken. Many programs number each section from 1.
fn renumber_clashing_sections(
    imported: &mut [Pairing],
    others: &[Pairing],
    notes: &mut Vec<String>,
) -> Result<(), Refused> {
    let mut taken: BTreeSet<_> = others.iter().map(|pairing| pairing.board).collect();
    let mut sections: Vec<String> = Vec::new();
    for pairing in imported.iter() {
        if !sections.contains(&pairing.section) && sections.len() <= MAX_SECTIONS {
            sections.push(pairing.section.clone());
        }
    }
    for section in sections {
        let boards = |all: &[Pairing]| {
            Vec::from_iter(
                all.iter()
                    .filter(|it| it.section == section)
                    .map(|it| it.board),
            )
        };
        let is_taken = boards(imported).iter().any(|board| taken.contains(board));
        if let Some(last) = taken.last().filter(|_| is_taken) {
            let first = u32::from(last.get()) + 1;
            renumber(imported, &section, first)?;
            notes.push(format!(
                "Another section has the board numbers of {section:?}, so it starts at board {first}."
            ));
        }
        taken.extend(boards(imported));
    }
    Ok(())
}

/// Keeps the games and results of each pair that is in both the old file and the new.
fn carry_over(
    old: Vec<Pairing>,
    imported: &mut [Pairing],
    notes: &mut Vec<String>,
) -> Result<(), Refused> {
    let keys = |pairing: &Pairing| Side::BOTH.map(|side| pairing.players[side].name.key());
    let mut places: HashMap<_, _> = imported.iter().map(keys).zip(0..).collect();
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
        let new: &mut Pairing = &mut imported[place];
        (new.id, new.handicap_declined) = (old.id, old.handicap_declined);
        if old.has_begun() {
            let listed = std::mem::replace(new, old).legs;
            for (leg, file) in new.legs.iter_mut().zip(listed) {
                leg.listed = file.listed.filter(|_| file.reversed == leg.reversed);
                leg.listed_terms = file.listed_terms;
            }
        }
    }
    if dropped > 0 {
        notes.push(format!(
            "This replaces {dropped} of the round's pairings. To add to them, name a section."
        ));
    }
    let decided = imported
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

fn first_few(names: &[String]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join("; ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}
