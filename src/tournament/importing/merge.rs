//! Merges a file into the tournament. It corrects the pairings of its own round and sections.

use std::collections::{BTreeSet, HashMap, HashSet};

use boardwatch_core::chess::{BySide, Side};
use serde::Deserialize;

use super::{changes, pairs, placing};
use crate::tournament::model::{
    Bye, ColourHistory, Leg, MAX_SECTIONS, Pairing, Refused, Roster, Round, Tournament,
    TournamentSetup, late, optional_name, refuse, renumber,
};
use crate::tournament::pairings::{
    GameOrBye, Name, NameKey, PairingRow, RosterRow, RoundNumber, RoundSheet,
};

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

pub struct Imported {
    /// The round that the pairings went into.
    pub round: RoundNumber,
    pub notes: Vec<String>,
    /// All that it did to a round that was there before.
    pub changes: Vec<String>,
}

pub fn import_pairings(
    tournament: &mut Tournament,
    sheet: &RoundSheet,
    options: &ImportOptions,
) -> Result<Imported, Refused> {
    let Tournament {
        setup,
        roster,
        rounds,
        games,
        ..
    } = tournament;
    let mut notes = sheet.notes.clone();
    let number = options.round.or(sheet.number);
    let number = number.unwrap_or_else(|| placing::round_of(sheet, rounds, &mut notes));
    if let Some(own) = sheet.number.filter(|&own| own != number) {
        notes.push(format!("The file calls this round {own}."));
    }
    let before = rounds.get(number).ok().cloned();
    let mut round = before.clone().unwrap_or(Round::new(number));
    if round.is_closed() {
        return refuse(format!(
            "Round {number} is closed. Choose another round, reopen it, or finish the \
             tournament if these pairings are for a new one."
        ));
    }
    late::lift_guesses(&mut round, games);
    let sections = placing::sections_of(sheet, &optional_name(&options.section)?, number, rounds);
    let mut imported = pairings_of(setup, sheet, &sections);
    let listed = sheet.rows.iter().flat_map(|row| row.fixture.players());
    let listed: HashSet<_> = listed.map(|it| it.name.key()).collect();
    let known = round.pairings.iter().flat_map(Pairing::keys);
    let known = known
        .chain(round.byes.iter().map(|it| it.name.key()))
        .collect();
    let replaced = replaced_sections(&round, &sections, &listed);
    let is_replaced = |pairing: &mut Pairing| replaced.contains(pairing.section.as_str());
    let old = Vec::from_iter(round.pairings.extract_if(.., is_replaced));

    let is_double = options.double || imported.iter().chain(&old).any(|it| it.legs.len() > 1);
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
    number_sections(&mut imported, &old, &round.pairings, &mut notes)?;
    pairs::carry_over(&old, &mut imported, [&known, &listed])?;
    pairs::resolve_boards(&mut imported, &old, &round.pairings)?;
    notes.extend(remarks(&imported, &old, &round.pairings));
    round.pairings.append(&mut imported);
    round.pairings.sort_by_key(|pairing| pairing.board);
    round
        .byes
        .retain(|bye| !replaced.contains(bye.section.as_str()));
    let byes = sheet.rows.iter().zip(&sections);
    round
        .byes
        .extend(byes.filter_map(|(row, section)| bye(row, section.clone())));
    rounds.insert(round);
    late::place(rounds, games);
    notes.extend(
        sheet
            .rows
            .iter()
            .filter_map(|row| row.fixture.bye_in_words()),
    );

    for section in BTreeSet::from_iter(&sections) {
        setup.sections.entry(section.clone()).or_default();
        let rows = sheet
            .rows
            .iter()
            .zip(&sections)
            .filter(|it| it.1 == section);
        let players = rows.flat_map(|(row, _)| row.fixture.players());
        let numbered = Vec::from_iter(players.filter_map(|it| Some((&it.name, it.start?))));
        if !numbered.is_empty() {
            setup
                .entries
                .entry(section.clone())
                .or_default()
                .number(&numbered)?;
        }
    }
    if setup.name.is_empty() {
        setup.name = sheet
            .event
            .iter()
            .flat_map(|name| name.chars().take(100))
            .collect();
    }
    notes.extend(enrol_all(roster, &setup.expelled, sheet));
    tournament.reconcile()?;
    let after = tournament.rounds.get(number)?;
    let changes = before.map(|before| changes::between(&before, after, &tournament.games));
    Ok(Imported {
        round: number,
        notes,
        changes: changes.unwrap_or_default(),
    })
}

/// The file's sections, and the one with no name if the file has most of its players.
fn replaced_sections<'a>(
    round: &Round,
    sections: &'a [String],
    listed: &HashSet<NameKey>,
) -> BTreeSet<&'a str> {
    let unnamed = round.pairings.iter().filter(|it| it.section.is_empty());
    let unnamed = Vec::from_iter(unnamed.flat_map(Pairing::keys));
    let is_named_now = 2 * unnamed.iter().filter(|it| listed.contains(it)).count() > unnamed.len();
    (sections
        .iter()
        .map(String::as_str)
        .chain(is_named_now.then_some("")))
    .collect()
}

fn pairings_of(
    setup: &mut TournamentSetup,
    sheet: &RoundSheet,
    sections: &[String],
) -> Vec<Pairing> {
    let mut pairings: Vec<Pairing> = Vec::new();
    let mut firsts: HashMap<_, (usize, &PairingRow)> = HashMap::new();
    for (row, section) in sheet.rows.iter().zip(sections) {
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
            section: section.clone(),
            board,
            listed_board: Some(board),
            shift: 0,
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

/// Starts each section where it started before, or else on free boards. Many programs number each
/// section from 1.
fn number_sections(
    imported: &mut [Pairing],
    old: &[Pairing],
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
        let lowest = boards(imported).into_iter().min();
        let before = old.iter().filter(|it| it.section == section);
        let top = before
            .min_by_key(|it| it.listed_board)
            .filter(|it| it.listed_board == lowest);
        if let Some(first) = top.and_then(Pairing::given_board) {
            renumber(imported, &section, first.get().into())?;
        } else if let Some(last) = taken.last().filter(|_| is_taken) {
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

fn remarks(imported: &[Pairing], old: &[Pairing], others: &[Pairing]) -> Vec<String> {
    let mut notes = Vec::new();
    let kept: HashSet<_> = imported.iter().map(|it| it.id).collect();
    let dropped = old.iter().filter(|it| !kept.contains(&it.id)).count();
    if dropped > 0 {
        notes.push(format!(
            "This replaces {dropped} of the round's pairings. To add to them, name a section."
        ));
    }
    let elsewhere: HashSet<_> = others.iter().flat_map(Pairing::keys).collect();
    let players = imported
        .iter()
        .flat_map(|it| [&it.players.white, &it.players.black]);
    let twice = players.filter(|it| elsewhere.contains(&it.name.key()));
    let twice = Vec::from_iter(twice.map(|it| it.name.to_string()));
    if !twice.is_empty() {
        notes.push(format!(
            "Also paired in another section: {}.",
            first_few(&twice)
        ));
    }
    let legs = imported.iter().flat_map(|it| &it.legs);
    let decided = legs.filter(|leg| leg.listed.is_some()).count();
    if decided > 0 {
        notes.push(format!(
            "The file has a result for {decided} of the games, so no board waits for those."
        ));
    }
    notes
}

fn first_few(names: &[String]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join("; ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}
