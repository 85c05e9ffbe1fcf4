//! Warnings about the colours that pairings give (US Chess 29J2 and 29J6).

use std::collections::{BTreeMap, HashMap};

use boardwatch_core::chess::{BySide, Side};

use super::rounds::Rounds;
use crate::tournament::pairings::{
    GameOrBye, Name, NameKey, PairingRow, RoundNumber, RoundSheet, Score,
};

const EXCEPTIONS: &str = "That is allowed only if there is no other way to pair the score group, \
                          or if it is needed to equalise colours (29J6).";

/// Each player's colours in each round. A forfeit or a bye gives none.
#[derive(Default)]
pub struct ColourHistory(HashMap<NameKey, BTreeMap<RoundNumber, Vec<Side>>>);

impl ColourHistory {
    /// The colours before a round: from the rounds that were run here, and the file's for any others.
    pub fn before(number: RoundNumber, rounds: &Rounds, earlier: &[PairingRow]) -> Self {
        let mut history = Self::default();
        for row in earlier {
            if let (Some(round), GameOrBye::Game { players, score }) = (row.round, &row.fixture)
                && rounds.get(round).is_err()
            {
                history.add(round, BySide::from_fn(|side| &players[side].name), *score);
            }
        }
        for (round, pairing) in rounds.pairings().filter(|(it, _)| it.number < number) {
            for leg in &pairing.legs {
                let names = BySide::from_fn(|side| &pairing.player(leg, side).name);
                history.add(round.number, names, leg.confirmed_score().or(leg.listed));
            }
        }
        history
    }

    fn add(&mut self, round: RoundNumber, names: BySide<&Name>, score: Option<Score>) {
        for side in Side::BOTH
            .into_iter()
            .filter(|_| !score.is_some_and(Score::is_forfeit))
        {
            let rounds = self.0.entry(names[side].key()).or_default();
            rounds.entry(round).or_default().push(side);
        }
    }

    /// What is wrong with giving these players these colours next.
    pub fn warnings(&self, names: BySide<&Name>) -> Vec<String> {
        let warning = |side| self.warning(names[side], side);
        Side::BOTH.into_iter().filter_map(warning).collect()
    }

    fn warning(&self, name: &Name, side: Side) -> Option<String> {
        let mut colours: Vec<Side> = self
            .0
            .get(&name.key())?
            .values()
            .flatten()
            .copied()
            .collect();
        colours.push(side);
        let times = colours.iter().filter(|&&colour| colour == side).count();
        let lead = (2 * times).saturating_sub(colours.len());
        let running = format!("gets {side} three times running (29J6)");
        let ahead = format!(
            "will have had {side} {lead} times more than {} (29J2)",
            !side
        );
        let fault = match (colours.ends_with(&[side; 3]), lead >= 2) {
            (true, true) => format!("{running}, and {ahead}"),
            (true, false) => running,
            (false, true) => ahead,
            (false, false) => return None,
        };
        Some(format!("{name} {fault}. {EXCEPTIONS}"))
    }
}

/// The warnings that a file gives grounds for by itself.
pub fn warnings_in(sheet: &RoundSheet) -> Vec<String> {
    let history = ColourHistory::before(RoundNumber::MAX, &Rounds::default(), &sheet.earlier);
    let is_double = |row: &PairingRow| sheet.rows.iter().any(|other| other.is_return_of(row));
    let games = sheet.rows.iter().flat_map(|row| match &row.fixture {
        GameOrBye::Game { players, .. } if !sheet.earlier.is_empty() && !is_double(row) => {
            history.warnings(BySide::from_fn(|side| &players[side].name))
        }
        _ => Vec::new(),
    });
    games.collect()
}
