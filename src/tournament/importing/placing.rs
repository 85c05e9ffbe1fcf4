//! Which round and sections a file is for, where it does not say.

use std::collections::{HashMap, HashSet};

use boardwatch_core::chess::Side;

use crate::tournament::model::{Round, Rounds};
use crate::tournament::pairings::{GameOrBye, NameKey, PairingRow, RoundNumber, RoundSheet};

/// The round of a file with no number: the one that it corrects, or else the next.
pub fn round_of(sheet: &RoundSheet, rounds: &Rounds, notes: &mut Vec<String>) -> RoundNumber {
    let pairs = sheet.rows.iter().filter_map(|row| match &row.fixture {
        GameOrBye::Game { players, .. } => Some(Side::BOTH.map(|side| players[side].name.key())),
        GameOrBye::Bye { .. } => None,
    });
    let pairs: HashSet<_> = pairs.collect();
    let players: HashSet<_> = pairs.iter().flatten().collect();
    // How many of a round's pairs the file has, if that is half of those with any of its players.
    let shared = |round: &Round| {
        // Once a round has been played, its pairs with the other colours are a round robin's next.
        let is_played = round.legs().all(|leg| leg.has_begun());
        let is_listed = |[white, black]: &&[NameKey; 2]| {
            pairs.contains(&[white.clone(), black.clone()])
                || !is_played && pairs.contains(&[black.clone(), white.clone()])
        };
        let mut own = Vec::from_iter(round.pairings.iter().map(|it| it.keys()));
        own.retain(|pair| pair.iter().any(|it| players.contains(it)));
        let shared = own.iter().filter(is_listed).count();
        (shared > 0 && 2 * shared >= own.len()).then_some(shared)
    };
    let open = rounds.iter().filter(|round| !round.is_closed());
    let corrected = open.filter_map(|round| Some((shared(round)?, round)));
    let corrected = corrected.max_by_key(|(shared, _)| *shared);
    match (corrected, rounds.iter().last()) {
        (Some((_, round)), _) => {
            notes.push(format!(
                "The file has no round number. It has round {}'s pairs, so it corrects that round.",
                round.number
            ));
            round.number
        }
        (None, Some(last)) if last.started().is_some() => {
            let (open, next) = (last.number, last.number.saturating_add(1));
            notes.extend(last.is_open().then(|| {
                format!(
                    "The file has no round number, and is taken for round {next}. If it corrects \
                     round {open}, choose that."
                )
            }));
            next
        }
        (None, last) => last.map_or(RoundNumber::MIN, |it| it.number),
    }
}

/// Each row's section: the file's, or the one that was `chosen`, or the one that its players are in.
/// A newcomer is in the section of the row above, or of the first row that has one.
pub fn sections_of(
    sheet: &RoundSheet,
    chosen: &str,
    number: RoundNumber,
    rounds: &Rounds,
) -> Vec<String> {
    let mut known = HashMap::new();
    for round in rounds.iter().filter(|round| round.number <= number) {
        known.extend(round.byes.iter().map(|it| (it.name.key(), &it.section)));
        for pairing in &round.pairings {
            known.extend(pairing.keys().map(|key| (key, &pairing.section)));
        }
    }
    let of_players = |row: &PairingRow| {
        let mut players = row.fixture.players().into_iter();
        players.find_map(|it| Some(known.get(&it.name.key())?.as_str()))
    };
    let mut above = sheet.rows.iter().find_map(of_players).unwrap_or_default();
    let section = |row: &PairingRow| match &row.section {
        Some(section) => section.clone(),
        None if !chosen.is_empty() => chosen.to_owned(),
        None => {
            above = of_players(row).unwrap_or(above);
            above.to_owned()
        }
    };
    sheet.rows.iter().map(section).collect()
}
