//! Results: what the boards propose, and what the TD confirms.

use boardwatch_core::ActionKind;
use serde::Serialize;

use super::board_commands::{self, AddressedCommand};
use super::games::{TrackedGame, TrackedGames};
use super::hall::HallSnapshot;
use super::refusal::{Refused, refuse};
use super::round::{ConfirmedResult, Leg};
use crate::games::NO_SHOW_PLIES;
use crate::tournament::pairings::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LegState {
    NotStarted,
    Playing,
    /// The pieces were set up again, and nothing showed who won.
    NoResult,
    Proposed,
    Confirmed,
}

/// The game whose result is the leg's.
pub fn deciding_game<'a>(leg: &Leg, games: &'a TrackedGames) -> Option<&'a TrackedGame> {
    games.get(leg.game()?)
}

/// The leg's plies, on every board that it was played on.
pub fn plies(leg: &Leg, games: &TrackedGames) -> u32 {
    let plies = leg.segments.iter().map(|segment| {
        let so_far = || games.get(&segment.game).map_or(0, |game| game.plies);
        let last = segment.left.as_ref().map_or_else(so_far, |left| left.ply);
        last.saturating_sub(segment.after_ply)
    });
    plies.fold(0, u32::saturating_add)
}

/// The confirmed score, or else the board's, or else the file's.
pub fn score(leg: &Leg, games: &TrackedGames) -> Option<Score> {
    let played = || deciding_game(leg, games)?.score();
    let proposed = || played().or(leg.listed).map(|it| it.under(&leg.terms));
    leg.confirmed_score().or_else(proposed)
}

pub fn state(leg: &Leg, games: &TrackedGames) -> LegState {
    match deciding_game(leg, games) {
        _ if leg.confirmed.is_some() => LegState::Confirmed,
        _ if score(leg, games).is_some() => LegState::Proposed,
        Some(game) if !game.is_in_play() => LegState::NoResult,
        // A clock that was started on an absent player is no game yet.
        Some(game) if game.plies > NO_SHOW_PLIES => LegState::Playing,
        _ if leg.segments.len() > 1 || leg.departure().is_some() => LegState::Playing,
        _ => LegState::NotStarted,
    }
}

/// Whether the leg's game has no end on record, and its board has gone on to another.
pub fn is_cut_short(leg: &Leg, games: &TrackedGames, hall: &HallSnapshot) -> bool {
    let Some((key, game)) = leg.game().zip(deciding_game(leg, games)) else {
        return false;
    };
    let board = hall.boards.get(&key.board).filter(|it| it.is_caught_up);
    game.abandoned || game.is_in_play() && board.is_some_and(|it| it.game != key)
}

/// Refuses to put `wanted` in place of a confirmed score that the TD has not `seen`.
pub(super) fn check_seen(
    leg: &Leg,
    seen: Option<Score>,
    wanted: Option<Score>,
) -> Result<(), Refused> {
    match &leg.confirmed {
        Some(ConfirmedResult { score, td, .. }) if ![seen, wanted].contains(&Some(*score)) => {
            refuse(format!("{td} has just confirmed {score} for that game."))
        }
        _ => Ok(()),
    }
}

/// Confirms a score, or with `None` takes it back. Returns the commands that make the board's
/// record agree.
pub(super) fn confirm(
    leg: &mut Leg,
    games: &TrackedGames,
    score: Option<Score>,
    td: &str,
    hall: &HallSnapshot,
) -> Vec<AddressedCommand> {
    let score = score.map(|it| it.under(&leg.terms));
    if leg.confirmed_score() == score {
        return Vec::new();
    }
    // An absent board may have much that the round has not seen, its own result among it.
    let is_unheard = |game: &&TrackedGame| {
        game.plies == 0 && leg.game().is_some_and(|key| !hall.is_caught_up(key.board))
    };
    let is_left = is_cut_short(leg, games, hall);
    let before = leg.confirmed.as_ref().and_then(|it| it.replaced);
    let wanted = score.map(Score::outcome).or(before);
    let is_live_guess = |game: &TrackedGame| game.late.is_some() && game.is_in_play();
    // A result that was sent before may not have come back from the board yet.
    let change = deciding_game(leg, games)
        .filter(|game| before.is_some() || !(is_left || is_unheard(game)))
        // A game that is only guessed to be this one must not be ended while it is played.
        .filter(|game| !is_live_guess(game))
        .zip(wanted)
        .filter(|(game, wanted)| before.is_some() || game.result != *wanted);
    let mut sent = leg.confirmed.take().map_or(Vec::new(), |it| it.sent);
    let mut commands = Vec::new();
    if let Some((key, (game, result))) = leg.game().zip(change) {
        let inferred = |kind| board_commands::inferred(td, key, game.plies, kind);
        // Undoing gives the board's result back with its reason. The result follows, in case it fails.
        if score.is_none() {
            let undo = |action| inferred(ActionKind::Undo { action });
            commands.extend(sent.drain(..).rev().map(undo));
        }
        let (board, command) = match score.is_none() || game.plies <= NO_SHOW_PLIES {
            true => inferred(ActionKind::Result { result }),
            false => board_commands::from_td(td, key, ActionKind::Result { result }),
        };
        sent.push(command.id.clone());
        commands.push((board, command));
    }
    let before_game =
        leg.segments.is_empty() || deciding_game(leg, games).is_some_and(is_live_guess);
    leg.confirmed = score.map(|score| ConfirmedResult {
        score,
        td: td.to_owned(),
        replaced: before.or(change.map(|(game, _)| game.result)),
        sent,
        before_game,
    });
    commands
}
