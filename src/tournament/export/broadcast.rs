//! What a broadcast may show of each game, in the files and terms that Lichess takes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use boardwatch_core::EndReason;
use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::TimeControl;
use jiff::tz::TimeZone;

use super::filter::PairedGame;
use super::pgn::ExportedGame;
use crate::games::{GameKey, GameRecord, Offset};
use crate::tournament::model::{DefaultSettings, LegId, Round, Tournament, results};
use crate::tournament::pairings::{RoundNumber, Score};

/// The most games that Lichess takes in one round.
const MAX_GAMES_IN_FILE: usize = 100;

/// All that one game's broadcast PGN needs from the tournament.
#[derive(PartialEq)]
pub struct BroadcastGame {
    pub id: LegId,
    game: ExportedGame,
    folder: String,
    is_held: bool,
    /// The confirmed score, once every move has been released. It must not overtake them.
    score: Option<Score>,
}

impl BroadcastGame {
    /// A round's games, when the events up to `released` may be shown.
    pub fn list(
        tournament: &Tournament,
        round: &Round,
        released: Offset,
        defaults: &DefaultSettings,
    ) -> Vec<Self> {
        let plan = &tournament.setup.broadcast_plan;
        let games = PairedGame::all_in(round).map(|game| {
            let deciding = results::deciding_game(game.leg, &tournament.games);
            let is_all_released = deciding.is_none_or(|it| it.last_move <= released);
            let mut exported = ExportedGame::new(game, tournament, defaults);
            // No delay holds a scoresheet back, so it waits until the game is over.
            (exported.scoresheet).take_if(|_| game.leg.confirmed.is_none());
            Self {
                id: game.id,
                game: exported,
                folder: plan.folder(&game.pairing.section),
                is_held: plan.held.contains(&game.pairing.id),
                score: game.leg.confirmed_score().filter(|_| is_all_released),
            }
        });
        games.collect()
    }

    /// The boards' games that this one is made from.
    pub fn keys(&self) -> impl Iterator<Item = &GameKey> {
        self.game.segments.iter().map(|segment| &segment.game)
    }

    /// The game's legal moves. `read` must give records of the released events only.
    pub fn pgn<E>(
        &self,
        read: impl Fn(&GameKey) -> Result<GameRecord, E>,
        zone: &TimeZone,
    ) -> Result<String, E> {
        let mut record = self.game.record(read)?;
        record.summary.result = match self.score {
            Some(score) => score.outcome(),
            // Any other unconfirmed result may rest on a claim.
            None if is_plain_to_see(record.summary.reason) => record.summary.result,
            None => Outcome::Unknown,
        };
        let id = format!("bw{}-{}", self.id.pairing, self.id.game);
        let mut pgn = self.game.tagged(&record, zone).tag("GameId", id);
        if let Some(minutes) = record.summary.time_control.as_ref().and_then(in_minutes) {
            pgn = pgn.tag("TimeControl", minutes);
        }
        Ok(pgn.legal_moves_only())
    }
}

/// Sorts a round's games, each with its PGN, into files. Returns each file's path and text.
pub fn broadcast_files(
    round: RoundNumber,
    games: &[(BroadcastGame, String)],
) -> Vec<(PathBuf, String)> {
    let mut sections: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (game, pgn) in games {
        // A held game keeps its place, so that no other moves to another file.
        let pgn = if game.is_held { "" } else { pgn };
        sections.entry(&game.folder).or_default().push(pgn);
    }
    let mut files = Vec::new();
    for (section, games) in sections {
        for (part, games) in (1..).zip(games.chunks(MAX_GAMES_IN_FILE)) {
            let folder = match part {
                1 => format!("round-{round}"),
                _ => format!("round-{round}-part-{part}"),
            };
            files.push((
                PathBuf::from_iter([section, &folder, "games.pgn"]),
                games.concat(),
            ));
        }
    }
    files
}

/// Whether anyone who stood at the board would have seen this ending.
fn is_plain_to_see(reason: Option<EndReason>) -> bool {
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
