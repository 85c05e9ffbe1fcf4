//! Takes one round out of a file, and checks that it could be played.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::text::words;
use super::{GameOrBye, PairingRow, Pairings, PairingsError, RosterFile, RoundNumber};

const MAX_ROWS: usize = 5_000;
const MAX_NOTES: usize = 20;

/// One round's pairings. Every game has a board, which within a section is its own.
#[derive(Debug)]
pub struct RoundSheet {
    pub event: Option<String>,
    /// The round's number, or `None` if neither the file nor the user says.
    pub number: Option<RoundNumber>,
    pub rows: Vec<PairingRow>,
    /// The rows of earlier rounds, where the file has them.
    pub earlier: Vec<PairingRow>,
    /// Every round that the file has games for.
    pub rounds: Vec<RoundNumber>,
    pub notes: Vec<String>,
}

impl Pairings {
    /// Every round that the file has games for.
    pub fn rounds(&self) -> BTreeSet<RoundNumber> {
        let games = self.rows.iter().filter(|row| row.is_game());
        games.filter_map(|row| row.round).collect()
    }

    /// Takes out the wanted round or, with `None`, the latest.
    pub fn round(mut self, wanted: Option<RoundNumber>) -> Result<RoundSheet, PairingsError> {
        let games = || self.rows.iter().filter(|row| row.is_game());
        if games().next().is_none() {
            return Err("the file has no games: no row names both White and Black".into());
        }
        let rounds = self.rounds();
        let listed: Vec<_> = rounds.iter().map(ToString::to_string).collect();
        let listed = listed.join(", ");
        let number = wanted.or(rounds.last().copied());
        if let Some(number) = number.filter(|number| !rounds.is_empty() && !rounds.contains(number))
        {
            let cause = format!("the file has no games in round {number}, only in {listed}");
            return Err(PairingsError(cause));
        }
        if rounds.len() > 1 {
            if let Some(row) = games().find(|row| row.round.is_none()) {
                return Err(row
                    .location
                    .error("this game has no round, and the file has several"));
            }
            if wanted.is_none() {
                let note = format!("The file has rounds {listed}. This is the last of them.");
                self.notes.insert(0, note);
            }
        }
        let is_wanted = |row: &PairingRow| row.round.is_none() || row.round == number;
        let (rows, mut earlier): (Vec<_>, Vec<_>) = self.rows.into_iter().partition(is_wanted);
        if rows.len() > MAX_ROWS {
            return Err(PairingsError(format!("the round has over {MAX_ROWS} rows")));
        }
        earlier.retain(|row| row.round < number);
        let mut sheet = RoundSheet {
            event: self.event,
            number,
            rows,
            earlier,
            rounds: rounds.into_iter().collect(),
            notes: self.notes,
        };
        sheet.check_players()?;
        sheet.number_boards()?;
        sheet.check_boards()?;
        sheet.note_namesakes();
        sheet.notes.truncate(MAX_NOTES);
        Ok(sheet)
    }

    /// Everyone who is named, with their latest rating.
    pub(super) fn players(self) -> RosterFile {
        let all = self.rows.iter().flat_map(|row| row.fixture.players());
        let by_name: BTreeMap<_, _> = all.map(|player| (player.name.key(), player)).collect();
        let players = by_name.into_values().cloned();
        RosterFile {
            players: players.map(Into::into).collect(),
            notes: Vec::new(),
        }
    }
}

impl RoundSheet {
    fn check_players(&self) -> Result<(), PairingsError> {
        for row in &self.rows {
            if let [white, black] = row.fixture.players()[..]
                && words(white.name.as_str()) == words(black.name.as_str())
            {
                return Err(row.location.error(format!(
                    "{} has both colours; for a bye write BYE, and make two players' names differ",
                    white.name
                )));
            }
        }
        Ok(())
    }

    fn number_boards(&mut self) -> Result<(), PairingsError> {
        let mut games: Vec<_> = self.rows.iter_mut().filter(|row| row.is_game()).collect();
        if games.iter().all(|row| row.board.is_none()) {
            for (board, row) in (1..=u16::MAX).zip(&mut games) {
                row.board = board.try_into().ok();
            }
            let note = "The file has no board numbers, so the boards are in its order.";
            self.notes.push(note.to_owned());
        }
        match games.iter().find(|row| row.board.is_none()) {
            Some(row) => Err(row
                .location
                .error("this game has no board number, though others do")),
            None => Ok(()),
        }
    }

    fn check_boards(&self) -> Result<(), PairingsError> {
        let mut boards: HashMap<_, Vec<&PairingRow>> = HashMap::new();
        for row in self.rows.iter().filter(|row| row.is_game()) {
            let here = boards.entry((&row.section, row.board)).or_default();
            if let (Some(first), Some(board)) = (here.first(), row.board)
                && (here.len() > 1 || !row.is_return_of(first))
            {
                return Err(row.location.error(format!(
                    "board {board} already has a game, on {}; if the file holds several sections \
                     or rounds, say which each game is in",
                    first.location
                )));
            }
            here.push(row);
        }
        Ok(())
    }

    fn note_namesakes(&mut self) {
        let mut seen: HashMap<_, &PairingRow> = HashMap::new();
        for row in &self.rows {
            for player in row.fixture.players() {
                let first = seen.insert(player.name.key(), row);
                if let Some(first) = first.filter(|first| !row.is_return_of(first)) {
                    self.notes.push(format!(
                        "{} is on {} and on {}. If they are two players, make their names differ.",
                        player.name, first.location, row.location
                    ));
                }
            }
        }
    }
}

impl PairingRow {
    pub fn is_game(&self) -> bool {
        matches!(self.fixture, GameOrBye::Game { .. })
    }

    /// Whether this row has the same pair as `first`, with colours reversed.
    pub fn is_return_of(&self, first: &Self) -> bool {
        match (&self.fixture, &first.fixture) {
            (GameOrBye::Game { players, .. }, GameOrBye::Game { players: first, .. }) => {
                players.white.name == first.black.name && players.black.name == first.white.name
            }
            _ => false,
        }
    }
}
