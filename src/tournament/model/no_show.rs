//! Frees a board whose clock was started on an absent player.
//!
//! That begins a game, and with no result the next players' moves would go into it.

use boardwatch_core::ActionKind;

use super::board_commands::{AddressedCommand, automatic};
use super::games::TrackedGames;
use super::hall::HallSnapshot;
use super::round::Leg;
use super::rounds::Rounds;
use crate::games::GameKey;

/// Takes each game with no move and no result from a leg that it will not be played for, and annuls
/// it if it is still on its board. It waits for that board's events, since they may have moves.
pub fn end_unplayed_games(
    rounds: &mut Rounds,
    games: &TrackedGames,
    hall: &HallSnapshot,
) -> Vec<AddressedCommand> {
    let mut commands = Vec::new();
    for round in rounds.iter_mut() {
        let is_closed = round.is_closed();
        for leg in round.pairings.iter_mut().flat_map(|it| &mut it.legs) {
            let [only] = &leg.segments[..] else { continue };
            let key = only.game.clone();
            let is_unplayed = (games.get(&key)).is_some_and(|it| it.plies == 0 && it.is_in_play());
            let board = hall.boards.get(&key.board).filter(|it| it.is_caught_up);
            let Some(board) = board.filter(|_| is_unplayed && !leg.has_told_its_board()) else {
                continue;
            };
            if *board.game != key {
                // The game was never closed, so its Pi or its card has gone, with whatever was played.
                leg.segments.clear();
                leg.unwatched = true;
            } else if board.view.ply == 0 && (is_closed || leg.is_forfeit()) {
                leg.segments.clear();
                leg.unwatched |= leg.interrupted;
                commands.push(automatic(&key, ActionKind::Annul));
            }
        }
    }
    commands
}

/// Call it at a game's first move. If its board could not be told of the no-show in time, the game
/// is another pair's. Returns whether it is in no leg now.
pub fn release(rounds: &mut Rounds, key: &GameKey) -> bool {
    let Some(id) = rounds.leg_of(key) else {
        return true;
    };
    let is_closed = (rounds.pairing(id.pairing)).is_ok_and(|(round, _)| round.is_closed());
    let is_over = |leg: &&mut Leg| leg.segments.len() == 1 && (is_closed || leg.is_forfeit());
    let Some(leg) = rounds.leg_mut(id).ok().filter(is_over) else {
        return false;
    };
    leg.segments.clear();
    leg.unwatched |= leg.interrupted;
    true
}
