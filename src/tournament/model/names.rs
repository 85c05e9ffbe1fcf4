//! Keeps the names on each game's own record in step with the pairings, once it has left its board.
//!
//! Until then [`Seating`](super::seating::Seating) does so. A correction can come too late for that, or
//! the game can have been played while its board was out of touch.

use std::collections::HashMap;

use boardwatch_core::chess::Side;
use boardwatch_core::{ActionKind, GameDetails};

use super::board_commands::{AddressedCommand, automatic};
use super::games::{TrackedGames, names_in};
use super::hall::HallSnapshot;
use super::round::{Leg, Pairing};
use super::rounds::Rounds;
use crate::games::GameKey;

/// Notes the details that a game has been given. Returns whether they name other players.
pub fn note(
    games: &mut TrackedGames,
    key: &GameKey,
    details: &GameDetails,
    is_automatic: bool,
) -> bool {
    let names = Some(names_in(details));
    let renamed = games.get_mut(key).filter(|game| game.named != names);
    (renamed.map(|game| game.named = names.filter(|_| is_automatic))).is_some()
}

/// Returns a command for each past game whose record names other players than its pairing, or names
/// any though it is casual.
pub fn correct(
    rounds: &Rounds,
    games: &mut TrackedGames,
    hall: &HallSnapshot,
    details: impl Fn(&Pairing, &Leg) -> GameDetails,
) -> Vec<AddressedCommand> {
    let mut legs = HashMap::new();
    for (_, pairing) in rounds.pairings() {
        for leg in &pairing.legs {
            legs.extend(leg.segments.iter().map(|it| (&it.game, (pairing, leg))));
        }
    }
    let mut commands = Vec::new();
    for (key, game) in games.iter_mut() {
        let board = hall.boards.get(&key.board);
        let has_left = board.is_some_and(|it| it.is_caught_up && it.game != key);
        let Some(named) = game.named.as_mut().filter(|_| has_left) else {
            continue;
        };
        let leg = legs.get(key).copied();
        let name = |side| leg.map(|(pairing, leg)| pairing.player(leg, side).name.as_str());
        let is_named = Side::BOTH
            .into_iter()
            .all(|it| named[it].as_deref() == name(it));
        let may_count = game.late.is_some() || game.plies == 0;
        if !is_named && (leg.is_some() || !may_count) {
            let details = Box::new(leg.map_or_else(Default::default, |it| details(it.0, it.1)));
            *named = names_in(&details);
            let (next, was) = (false, None);
            commands.push(automatic(key, ActionKind::Details { details, next, was }));
        }
    }
    commands
}
