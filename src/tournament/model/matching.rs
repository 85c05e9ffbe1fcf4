//! Decides which pairing each game belongs to. A game that belongs to none is casual.

use std::collections::HashSet;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::{Action, ActionKind, EventKind, GamePhase};

use super::games::TrackedGames;
use super::hall::{HallSnapshot, HallTime};
use super::refusal::Refused;
use super::round::{GameSegment, Leg, Round};
use super::rounds::Rounds;
use crate::games::{GameKey, StoredEvent};
use crate::tournament::pairings::RoundNumber;

/// Pieces that are set up again after no more plies than this, with no result, were a false start.
const FALSE_START_PLIES: u32 = 4;

/// Takes the hall's next event. Returns whether it may have changed who plays where.
pub fn apply(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    event: &StoredEvent,
    now: HallTime,
) -> bool {
    let known = games.get(&event.game);
    let (has_begun, has_ended) = match event.kind() {
        Some(EventKind::Action(taken)) => {
            return apply_details(rounds, games, &event.game, &taken.action).is_some();
        }
        None | Some(EventKind::Alert(_) | EventKind::AlertUpdate(_) | EventKind::Ruling(_)) => {
            return false;
        }
        Some(EventKind::GameStart { .. }) => (true, false),
        // A move that was tried and put back before the round has already had the game's start.
        Some(EventKind::Move(made)) => {
            (made.ply == 1 && known.is_none_or(|it| it.plies == 0), false)
        }
        Some(EventKind::Result { .. } | EventKind::Game(_)) => (false, true),
        Some(_) => (false, false),
    };
    let is_new = known.is_none();
    games.apply(event, now);
    if has_begun {
        match_new_game(rounds, event);
    } else if has_ended {
        drop_if_void(rounds, games, &event.game);
    }
    has_begun || has_ended || is_new
}

/// The games that decide no pairing: casual ones, and what is left at a board that a game left.
pub fn casual_games(rounds: &Rounds, games: &TrackedGames) -> HashSet<GameKey> {
    let counted: HashSet<_> = rounds.legs().filter_map(Leg::game).collect();
    let casual = games.by_key().keys().filter(|key| !counted.contains(key));
    casual.cloned().collect()
}

/// Gives a round's pairings the games that were begun at their boards before it started.
pub fn count_games_under_way(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    number: RoundNumber,
    hall: &HallSnapshot,
) -> Result<(), Refused> {
    let casual = casual_games(rounds, games);
    for pairing in &mut rounds.get_mut(number)?.pairings {
        let Some(board) = hall.boards.get(&pairing.board).filter(|it| it.is_caught_up) else {
            continue;
        };
        let is_new = games.get(board.game).is_none();
        if (is_new || casual.contains(board.game))
            && matches!(board.view.phase, GamePhase::Playing | GamePhase::Adrift)
            && let Some(leg) = pairing.legs.iter_mut().find(|leg| leg.is_awaited())
        {
            leg.segments.push(GameSegment::whole(board.game));
            if is_new {
                let game = games.track(board.game, hall.now);
                (game.plies, game.fen) =
                    (board.view.ply, board.view.fen.clone().unwrap_or_default());
            }
        }
    }
    Ok(())
}

/// Follows a TD who declines the handicap, or swaps the colours, on a board's own page.
fn apply_details(
    rounds: &mut Rounds,
    games: &TrackedGames,
    key: &GameKey,
    action: &Action,
) -> Option<()> {
    let details = match &action.kind {
        ActionKind::Details {
            details,
            next: false,
        } if !action.automatic => details,
        _ => return None,
    };
    let has_moves = games.get(key).is_some_and(|game| game.plies > 0);
    let awaited = || Some(rounds.open_at(key.board)?.1.awaited().next()?.0);
    let id = rounds
        .leg_of(key)
        .or_else(|| awaited().filter(|_| !has_moves))?;
    let pairing = rounds.pairing_mut(id.pairing).ok()?;
    pairing.handicap_declined = details.handicap_declined;
    let leg = pairing.legs.get(id.game - 1)?;
    let is_swapped = |side: Side| {
        details.players[side].name.as_deref() == Some(pairing.player(leg, !side).name.as_str())
    };
    if Side::BOTH.into_iter().all(is_swapped) {
        pairing.swap_colours(id.game).ok()?;
    }
    Some(())
}

/// Gives a game that has just begun to the pairing that awaits one at its board, if there is one.
fn match_new_game(rounds: &mut Rounds, event: &StoredEvent) -> Option<()> {
    let board = event.game.board;
    // The time of day is believed over the order of events only for a board that was out of touch.
    let is_older_than = |round: &Round| {
        let times = event.at.zip(round.started().and_then(|started| started.at));
        round.out_of_touch.contains(&board) && times.is_some_and(|(at, started)| at < started)
    };
    let open = rounds
        .open_at(board)
        .filter(|(round, _)| !is_older_than(round));
    let (round, pairing) = open.or_else(|| {
        let mut closed = rounds.iter().filter(|round| round.was_open_at(event.at));
        closed.find_map(|round| Some((round, round.at(board)?)))
    })?;
    let is_changing_boards = pairing.legs.iter().any(|leg| leg.departure().is_some());
    if is_changing_boards || rounds.leg_of(&event.game).is_some() {
        return None;
    }
    // A result that was entered while the board was away does not turn its game casual.
    let was_played = |leg: &Leg| {
        round.is_closed()
            && leg.segments.is_empty()
            && leg.confirmed_score().is_some_and(|it| !it.is_forfeit())
    };
    let (id, _) = pairing
        .legs()
        .find(|(_, leg)| leg.is_awaited() || was_played(leg))?;
    rounds
        .leg_mut(id)
        .ok()?
        .segments
        .push(GameSegment::whole(&event.game));
    Some(())
}

/// Takes an annulled game, or a false start, from its pairing, which is then still to be played.
fn drop_if_void(rounds: &mut Rounds, games: &TrackedGames, key: &GameKey) -> Option<()> {
    let game = games.get(key).filter(|game| game.closed.is_some())?;
    let leg = rounds.leg_mut(rounds.leg_of(key)?).ok()?;
    if leg.confirmed.is_some() || leg.game() != Some(key) {
        return None;
    }
    let void_up_to = match &leg.segments[..] {
        [_, .., last] => last.after_ply,
        _ => FALSE_START_PLIES,
    };
    if game.is_annulled() {
        leg.segments.clear();
    } else if game.result == Outcome::Unknown && game.plies <= void_up_to {
        leg.segments.pop();
    }
    Some(())
}
