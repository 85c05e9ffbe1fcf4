//! The games as PGN: all of each for the record, and what may be shown for a broadcast.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use boardwatch_core::EndReason;
use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::TimeControl;
use jiff::tz::TimeZone;

use super::{Line, Selection};
use crate::games::{GameId, GameRecord, Offset, Pgn};
use crate::tournament::pairings::{RoundNumber, Score};
use crate::tournament::results::Progress;
use crate::tournament::{DefaultSettings, Game, Tournament};

/// Lichess takes no more in one round.
const GAMES_IN_A_BROADCAST: usize = 100;

pub type Records = HashMap<GameId, GameRecord>;

impl Tournament {
    /// The games whose records the PGN of these pairings is made from.
    pub fn games_in<'a>(
        &'a self,
        selection: &'a Selection,
    ) -> impl Iterator<Item = (&'a GameId, &'a Game)> {
        let parts = self.lines(selection).flat_map(|line| &line.leg.parts);
        parts.filter_map(|part| self.games.get_key_value(&part.game_id))
    }

    pub fn games_pgn(
        &self,
        selection: &Selection,
        records: &Records,
        house: &DefaultSettings,
        zone: &TimeZone,
    ) -> String {
        let games = self.lines(selection).map(|line| {
            let score = self.score(line.leg);
            let mut record = self.record(line, records, house);
            let result = score.map(Score::outcome).unwrap_or_default();
            if record.summary.result != result {
                (record.summary.result, record.summary.reason) =
                    (result, score.map(|_| EndReason::Td));
            }
            let mut pgn = self.tagged(line, &record, zone);
            if score.is_some_and(Score::is_forfeit) {
                pgn = pgn.tag(
                    "Forfeit",
                    score.map(|it| it.to_string()).unwrap_or_default(),
                );
            }
            let is_confirmed = self.progress(line.leg) == Progress::Confirmed;
            pgn.tag(
                "ResultStatus",
                if is_confirmed {
                    "confirmed"
                } else {
                    "unconfirmed"
                },
            )
            .whole()
        });
        games.collect()
    }

    /// One round's files, by their paths. `records` hold only the events up to `released`.
    pub fn broadcast(
        &self,
        round: RoundNumber,
        records: &Records,
        released: Offset,
        house: &DefaultSettings,
        zone: &TimeZone,
    ) -> Vec<(PathBuf, String)> {
        let selection = Selection::round(round);
        let mut sections: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for line in self.lines(&selection) {
            let mut record = self.record(line, records, house);
            // A result must not overtake the moves, and an unconfirmed one may rest on a claim.
            let mut games = line.leg.parts.iter().filter(|part| part.left.is_none());
            let is_all_out = games.all(|part| {
                self.games
                    .get(&part.game_id)
                    .is_none_or(|it| it.last_move <= released)
            });
            record.summary.result = match line.leg.confirmed_score() {
                Some(score) if is_all_out => score.outcome(),
                _ if is_plain(record.summary.reason) => record.summary.result,
                _ => Outcome::Unknown,
            };
            let id = format!("bw{}-{}", line.id.pairing, line.id.game);
            let mut pgn = self.tagged(line, &record, zone).tag("GameId", id);
            if let Some(minutes) = record.summary.time_control.as_ref().and_then(in_minutes) {
                pgn = pgn.tag("TimeControl", minutes);
            }
            sections
                .entry(folder(&line.pairing.section))
                .or_default()
                .push(pgn.legal_moves_only());
        }
        let files = sections.iter().flat_map(|(section, games)| {
            (1..)
                .zip(games.chunks(GAMES_IN_A_BROADCAST))
                .map(move |(part, games)| {
                    let part = if part > 1 {
                        format!("-part-{part}")
                    } else {
                        String::new()
                    };
                    let path = PathBuf::from(section).join(format!("round-{round}{part}"));
                    (path.join("games.pgn"), games.concat())
                })
        });
        files.collect()
    }

    /// One record from every board that the game was played on, with the pairing's players.
    fn record(&self, line: Line, records: &Records, house: &DefaultSettings) -> GameRecord {
        let mut whole = GameRecord::default();
        for (index, part) in line.leg.parts.iter().enumerate() {
            let Some(record) = records.get(&part.game_id) else {
                break;
            };
            if index == 0 {
                whole.start.clone_from(&record.start);
                whole.summary.started_at = record.summary.started_at;
            }
            let last = part.left.as_ref().map_or(u32::MAX, |left| left.ply);
            let moves = record
                .moves
                .iter()
                .filter(|it| it.made.ply > part.after_ply && it.made.ply <= last);
            whole.moves.extend(moves.cloned());
            if part.left.is_none() {
                (whole.summary.result, whole.summary.reason) =
                    (record.summary.result, record.summary.reason);
            }
        }
        let details = self.details(line.pairing, line.leg, house);
        let summary = &mut whole.summary;
        let played_at = line
            .leg
            .game_id()
            .and_then(|id| records.get(id))
            .filter(|it| it.summary.details.players == details.players);
        summary.time_control = played_at
            .and_then(|it| it.summary.time_control.clone())
            .or_else(|| house.terms(&details).time_control);
        summary.started_at = summary.started_at.or_else(|| line.round.started()?.at);
        summary.details = details;
        whole
    }

    fn tagged(&self, line: Line, record: &GameRecord, zone: &TimeZone) -> Pgn {
        let (setup, pairing) = (&self.setup, line.pairing);
        let tags = [
            ("Event", setup.name.clone()),
            ("Site", setup.site.clone()),
            ("Round", format!("{}.{}", line.round.number, pairing.board)),
            ("Board", pairing.board.to_string()),
            ("Section", pairing.section.clone()),
            (
                "Game",
                if pairing.legs.len() > 1 {
                    line.id.game.to_string()
                } else {
                    String::new()
                },
            ),
        ];
        let tags = tags.into_iter().filter(|(_, value)| !value.is_empty());
        tags.fold(Pgn::of(record, zone), |pgn, (name, value)| {
            pgn.tag(name, value)
        })
    }
}

/// Whether anyone who stood at the board would have seen this ending.
fn is_plain(reason: Option<EndReason>) -> bool {
    matches!(
        reason,
        Some(EndReason::Checkmate | EndReason::Stalemate | EndReason::KingsSignal | EndReason::Td)
    )
}

/// Lichess takes a base of up to 180 for minutes, so three minutes must be written as 3.
fn in_minutes(control: &TimeControl) -> Option<String> {
    let allowance = &control[Side::White];
    let (seconds, increment) = (allowance.base() / 1_000, allowance.increment() / 1_000);
    (!control.has_odds() && seconds <= 180).then(|| match seconds % 60 {
        0 => format!("{}+{increment}", seconds / 60),
        _ => "?".to_owned(),
    })
}

/// A section's name, with nothing in it that a file system could take for a path.
fn folder(section: &str) -> String {
    let words = section
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    name.chars().take(40).collect()
}
