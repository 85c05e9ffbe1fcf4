//! What the TD does when games are not played where they were paired.

use boardwatch_core::chess::Outcome;

use super::games::TrackedGames;
use super::refusal::{Refused, refuse};
use super::round::{Departure, GameSegment, Leg, LegId, PairingId};
use super::rounds::Rounds;
use crate::games::{BoardNumber, GameKey};

/// Gives a game to a leg, whose own game becomes casual. With `None`, makes the game casual.
pub fn assign_game(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    key: &GameKey,
    to: Option<LegId>,
) -> Result<(), Refused> {
    games.settle(key);
    if rounds.leg_of(key) == to {
        return Ok(());
    }
    rounds.take_game(key);
    let Some(to) = to else { return Ok(()) };
    rounds.started_leg_mut(to)?.segments = vec![GameSegment::whole(key)];
    // The players are where their game is, and so will their return game be.
    if games.get(key).is_some_and(|game| game.is_in_play()) {
        change_boards(rounds, to.pairing, key.board)?;
    }
    Ok(())
}

/// Moves a pairing to `board`. With `resume`, its latest game goes on there from where it stands.
pub fn move_pairing(
    rounds: &mut Rounds,
    games: &TrackedGames,
    id: PairingId,
    board: BoardNumber,
    resume: bool,
) -> Result<(), Refused> {
    let (round, pairing) = rounds.pairing(id)?;
    let is_in_play_there = |leg: &Leg| {
        let there = leg.game().filter(|key| key.board == board);
        there
            .and_then(|key| games.get(key))
            .is_some_and(|game| game.is_in_play())
    };
    let other = round.at(board).filter(|other| other.id != id);
    if other.is_some_and(|other| other.legs.iter().any(is_in_play_there)) {
        return refuse(format!(
            "A game of this round is being played on board {board}."
        ));
    }
    let unconfirmed = pairing.legs().filter(|(_, leg)| leg.confirmed.is_none());
    let played = unconfirmed.filter_map(|(id, leg)| Some((id, leg, games.get(leg.game()?)?)));
    if let Some((id, leg, game)) = played.last()
        && game.result == Outcome::Unknown
        && !is_in_play_there(leg)
    {
        let segments = &mut rounds.leg_mut(id)?.segments;
        if let Some(last) = segments.last_mut().filter(|_| resume && game.plies > 0) {
            let (ply, fen) = (game.plies, game.fen.clone());
            last.left = Some(Departure { ply, fen });
        } else if game.is_in_play() {
            segments.pop();
        }
    }
    change_boards(rounds, id, board)
}

/// Gives a pairing this board. A pairing that had the board gets the one that is left.
fn change_boards(rounds: &mut Rounds, id: PairingId, board: BoardNumber) -> Result<(), Refused> {
    let (round, pairing) = rounds.pairing(id)?;
    let (number, left) = (round.number, pairing.board);
    let round = rounds.get_mut(number)?;
    for pairing in &mut round.pairings {
        if pairing.id == id {
            pairing.board = board;
        } else if pairing.board == board {
            pairing.board = left;
        }
    }
    round.pairings.sort_by_key(|pairing| pairing.board);
    Ok(())
}
