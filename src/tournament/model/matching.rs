//! Decides which pairing each game belongs to. A game that belongs to none is casual.

use std::collections::HashSet;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Millis;
use boardwatch_core::{Action, ActionKind, AlertKind, EventKind, GameDetails, GamePhase};

use super::games::{FALSE_START_PLIES, Sight, TrackedGame, TrackedGames, is_set_up};
use super::hall::{HallSnapshot, HallTime};
use super::refusal::Refused;
use super::round::{GameSegment, Leg, LegId, Pairing};
use super::rounds::Rounds;
use super::seating::Seating;
use super::{late, names, no_show, results};
use crate::games::{GameKey, StoredEvent};
use crate::tournament::pairings::RoundNumber;

/// How long a board can seem to have no game, while its referee works one out from the pieces.
const WORKED_OUT_WITHIN: Millis = 10_000;

/// Takes the hall's next event. Returns whether it may have changed who plays where.
pub fn apply(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    seating: &mut Seating,
    event: &StoredEvent,
    now: HallTime,
) -> bool {
    let has_aged = games.age_late_games(event, now);
    let kind = match event.kind() {
        Some(EventKind::Action(taken)) => {
            note_pi(rounds, seating, event, &taken.action);
            return apply_action(rounds, games, seating, &event.game, &taken.action) || has_aged;
        }
        Some(kind @ EventKind::Alert(alert)) if alert.kind == AlertKind::EndUnseen => kind,
        None | Some(EventKind::Alert(_) | EventKind::AlertUpdate(_) | EventKind::Ruling(_)) => {
            return has_aged;
        }
        Some(kind) => kind,
    };
    let known = games.get(&event.game);
    let is_new = known.is_none();
    // A journal that has been refilled gives every game's start again.
    let is_unplayed = known.is_none_or(TrackedGame::is_unplayed);
    let was_decided = known.is_some_and(|it| !it.is_in_play());
    games.apply(event, now);
    // A lost game that ends or plays on without its old moves may be a new one, from a restored card.
    let game = games.track(&event.game, now);
    let is_end = matches!(kind, EventKind::Game(_)) && !event.is_hubs();
    if (game.lost_plies).is_some_and(|lost| is_end || game.plies > lost) {
        rounds.note_new_card(event.game.board, games);
    }
    match kind {
        // The TD has put right the moves of a game that has its place already.
        EventKind::Move(made) if made.by_edit => {}
        EventKind::GameStart { fen, .. } if is_unplayed && !was_decided => {
            if is_set_up(fen) || continue_game(rounds, games, event).is_none() {
                match_new_game(rounds, games, event, now);
            }
        }
        // A game can have had its start long before: a move was tried, or a clock was left running.
        EventKind::Move(made) if is_unplayed && made.ply == 1 => {
            // A game that is worked out from its position may be one that another Pi has begun.
            if !made.recovered || continue_game(rounds, games, event).is_none() {
                let may_be_first = made.recovered && is_return_game(rounds, &event.game);
                if may_be_first || may_be_warm_up(rounds, event, now) {
                    rounds.take_game(&event.game);
                }
                match_new_game(rounds, games, event, now);
            }
        }
        EventKind::Move(_) | EventKind::Position { after_ply: 1.., .. } if is_unplayed => {
            match_game_under_way(rounds, games, event, now);
        }
        // A whole game that is worked out from pieces left standing may be of any age.
        EventKind::Move(made) if made.recovered && made.ply == FALSE_START_PLIES + 1 => {
            let game = games.track(&event.game, now);
            if !game.has_seen_move {
                game.late.get_or_insert(event.ms());
            }
        }
        EventKind::Result { .. } | EventKind::Game(_) => {
            drop_if_void(rounds, games, &event.game);
        }
        EventKind::TakeBack { .. } | EventKind::Alert(_) => {}
        _ => return is_new || has_aged,
    }
    true
}

/// The games that are known to decide no pairing: casual ones, and what is left at a board that a
/// game left.
pub fn casual_games(rounds: &Rounds, games: &TrackedGames) -> HashSet<GameKey> {
    let segments = rounds.legs().flat_map(|leg| &leg.segments);
    let counted: HashSet<_> = (segments.filter(|it| it.left.is_none()))
        .map(|it| &it.game)
        .collect();
    let casual = games.by_key().iter().filter(|(key, game)| {
        !counted.contains(key) && game.late.is_none() && !may_have_run_on(rounds, key, game)
    });
    casual.map(|(key, _)| key.clone()).collect()
}

/// Whether a game was on its board as a round started, and may have gone on unseen as a pair's.
fn may_have_run_on(rounds: &Rounds, key: &GameKey, game: &TrackedGame) -> bool {
    let lacks_a_game = |it: &Pairing| it.awaited().any(|(_, leg)| leg.unwatched);
    game.closed.is_none()
        && rounds.iter().any(|round| {
            round.started().is_some_and(|it| game.began_before(it))
                && round.at(key.board).is_some_and(lacks_a_game)
        })
}

/// Notes the games that were begun at a round's boards before it started. With `count`, they are its
/// pairings'.
pub fn note_games_under_way(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    number: RoundNumber,
    count: bool,
    hall: &HallSnapshot,
) -> Result<(), Refused> {
    let casual = casual_games(rounds, games);
    for pairing in &mut rounds.get_mut(number)?.pairings {
        // A game that cannot be followed may be any round's, so it is not made casual here.
        let is_noted = |phase| phase == GamePhase::Playing || count && phase == GamePhase::Adrift;
        let board = hall.boards.get(&pairing.board);
        let Some(board) = board.filter(|it| it.is_caught_up && is_noted(it.view.phase)) else {
            continue;
        };
        let is_new = games.get(board.game).is_none();
        if is_new {
            let game = games.track(board.game, hall.now);
            (game.plies, game.fen) = (board.view.ply, board.view.fen.clone().unwrap_or_default());
        }
        if count
            && (is_new || casual.contains(board.game))
            && let Some(leg) = pairing.legs.iter_mut().find(|leg| leg.is_awaited())
        {
            leg.segments.push(GameSegment::whole(board.game));
        }
    }
    Ok(())
}

/// Learns which Pi is at a board from its answer to the details that it was last sent. A replaced Pi's
/// backlog can hold answers to older ones.
fn note_pi(rounds: &mut Rounds, seating: &Seating, event: &StoredEvent, action: &Action) {
    let board = event.game.board;
    if !action.automatic || event.is_hubs() || !matches!(action.kind, ActionKind::Details { .. }) {
        return;
    }
    let is_old = seating.game_at(board).is_some_and(|it| *it != event.game);
    for round in rounds.iter_mut().filter(|it| it.at(board).is_some()) {
        let is_news = match round.journals.contains_key(&board) {
            true => !is_old,
            false => round.is_open(),
        };
        if is_news {
            round.journals.insert(board, event.id.journal.clone());
        }
    }
}

/// Returns whether the action changed a pairing, or what a board must be told of one.
fn apply_action(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    seating: &mut Seating,
    key: &GameKey,
    action: &Action,
) -> bool {
    let ActionKind::Details { details, next, .. } = &action.kind else {
        return false;
    };
    let is_renamed = !next && names::note(games, key, details, action.automatic);
    let has_changed = match action.automatic {
        true => seating.note_taken(key, details, *next),
        false => !next && apply_details(rounds, games, key, details).is_some(),
    };
    has_changed || is_renamed
}

/// Follows a TD who declines the handicap, or swaps the colours, on a board's own page.
fn apply_details(
    rounds: &mut Rounds,
    games: &TrackedGames,
    key: &GameKey,
    details: &GameDetails,
) -> Option<()> {
    let has_moves = games.get(key).is_some_and(|game| game.plies > 0);
    let awaited = || Some(rounds.open_at(key.board)?.1.awaited().next()?.0);
    let id = rounds
        .leg_of(key)
        .or_else(|| awaited().filter(|_| !has_moves && !rounds.is_out_of_touch(key.board)))?;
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
/// A game whose start may be old news is marked as late instead.
fn match_new_game(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    event: &StoredEvent,
    now: HallTime,
) -> Option<()> {
    let (key, board) = (&event.game, event.game.board);
    if games.track(key, now).late.take().is_some() {
        rounds.take_game(key);
    }
    release_if_interrupted(rounds, key);
    if !no_show::release(rounds, key) {
        return None;
    }
    let journal = rounds
        .iter()
        .filter_map(|it| it.journals.get(&board))
        .last();
    let is_another_pis = journal.is_some_and(|it| *it != event.id.journal);
    if rounds.is_out_of_touch(board)
        || is_another_pis
        || may_be_warm_up(rounds, event, now)
        || may_be_either_game(rounds, games, event)
    {
        let game = games.track(key, now);
        (game.began, game.arrived, game.late) = (now, Some(now.ms), Some(event.ms()));
        return None;
    }
    // This event may have shown that a late game in the pairing's place is an older round's.
    late::place(rounds, games);
    let (_, pairing) = rounds.open_at(board)?;
    let is_changing_boards = pairing.legs.iter().any(|leg| leg.departure().is_some());
    // A guess gives way if it is what another Pi saw, or has left the board with no result.
    let is_weak = |game: &TrackedGame| {
        let came_to_nothing = game.closed.is_some() && game.result == Outcome::Unknown;
        game.is_from_another_pi(event) || came_to_nothing
    };
    let guesses = pairing.legs().filter_map(|(id, leg)| {
        let game = results::deciding_game(leg, games).filter(|it| it.late.is_some())?;
        leg.confirmed.is_none().then_some((id, game))
    });
    let guesses = Vec::from_iter(guesses);
    // This game is the latest, so it takes the last guess's place, whichever of them is weak.
    let can_give_way = guesses.iter().any(|(_, game)| is_weak(game));
    let guessed = || guesses.last().filter(|_| can_give_way).map(|(id, _)| *id);
    let due = pairing.awaited().next().map(|(id, _)| id).or_else(guessed);
    let Some(id) = due.filter(|_| !is_changing_boards) else {
        // It may be the pair's own game, if the one in its place is a guess or has broken off.
        let mut placed = (pairing.legs.iter()).filter_map(|it| results::deciding_game(it, games));
        if placed.any(|it| it.late.is_some()) || unfinished_leg(rounds, games, event).is_some() {
            games.track(key, now).late = Some(event.ms());
        }
        return None;
    };
    rounds.leg_mut(id).ok()?.segments = vec![GameSegment::whole(key)];
    Some(())
}

/// Finds a place for a game whose first moves are not on record, as after a card is restored. It may be
/// a round's, so it never becomes casual unless the TD says so.
fn match_game_under_way(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    event: &StoredEvent,
    now: HallTime,
) {
    let (key, board) = (&event.game, event.game.board);
    let may_count = rounds.open_at(board).is_some() || rounds.is_out_of_touch(board);
    if continue_game(rounds, games, event).is_none() && may_count && rounds.leg_of(key).is_none() {
        let game = games.track(key, now);
        (game.late, game.sight) = (game.late.or(Some(event.ms())), game.sight.max(Sight::Gap));
    }
}

fn is_return_game(rounds: &Rounds, key: &GameKey) -> bool {
    let id = rounds.leg_of(key).filter(|it| it.game > 1);
    id.is_some_and(|it| {
        rounds
            .pairing(it.pairing)
            .is_ok_and(|(round, _)| round.is_open())
    })
}

/// Call it at a game's first move. If only the start of the first of two games was seen, and then
/// nothing for as long as a game can take, these may be the moves of the second.
fn release_if_interrupted(rounds: &mut Rounds, key: &GameKey) -> Option<()> {
    let pairing = rounds.pairing_mut(rounds.leg_of(key)?.pairing).ok()?;
    if let [first, second] = &mut pairing.legs[..]
        && first.interrupted
        && first.segments == [GameSegment::whole(key)]
        && second.is_awaited()
    {
        first.segments.clear();
        first.unwatched = true;
    }
    Some(())
}

/// Whether a game is worked out from its pieces so soon after its round started that it may be older.
fn may_be_warm_up(rounds: &Rounds, event: &StoredEvent, now: HallTime) -> bool {
    let started = (rounds.open_at(event.game.board)).and_then(|(round, _)| round.started());
    is_worked_out(event) && started.is_some_and(|it| now.ms - it.ms < WORKED_OUT_WITHIN)
}

fn is_worked_out(event: &StoredEvent) -> bool {
    matches!(event.kind(), Some(EventKind::Move(made)) if made.recovered)
}

/// Whether it is unknown which game of a double round this is. The first may have been played unseen,
/// or is only guessed to have been played, or is being worked out from its pieces.
fn may_be_either_game(rounds: &Rounds, games: &TrackedGames, event: &StoredEvent) -> bool {
    let Some([first, second]) = rounds.open_at(event.game.board).map(|(_, it)| &it.legs[..]) else {
        return false;
    };
    let first_game = results::deciding_game(first, games);
    let was_seen_here = |it: &TrackedGame| {
        it.plies > 0 && it.sight == Sight::Whole && !it.is_from_another_pi(event)
    };
    let may_be_first = match first_game {
        Some(game) if game.late.is_some() => true,
        _ if first.is_awaited() => first.unwatched,
        _ => is_worked_out(event) && !first.is_forfeit() && !first_game.is_some_and(was_seen_here),
    };
    second.is_awaited() && may_be_first
}

/// Takes a game that was first seen in the middle for the rest of an unfinished one.
fn continue_game(rounds: &mut Rounds, games: &mut TrackedGames, event: &StoredEvent) -> Option<()> {
    let key = &event.game;
    let id = unfinished_leg(rounds, games, event).filter(|_| !rounds.is_out_of_touch(key.board))?;
    // Its start may have been taken for that of the return game.
    let is_the_pairs = |own: LegId| own.pairing == id.pairing && own.game > id.game;
    if !rounds.leg_of(key).is_none_or(is_the_pairs) {
        return None;
    }
    rounds.take_game(key);
    games.settle(key);
    let leg = rounds.leg_mut(id).ok()?;
    leg.segments.push(GameSegment::whole(key));
    Some(())
}

/// The leg whose game another Pi, or an earlier journal, left unfinished at the event's board.
fn unfinished_leg(rounds: &Rounds, games: &TrackedGames, event: &StoredEvent) -> Option<LegId> {
    let board = event.game.board;
    let is_unfinished = |game: &TrackedGame| {
        (game.is_in_play() || game.abandoned) && game.is_from_another_pi(event)
    };
    let is_left = |leg: &Leg| {
        let game = leg.game().filter(|key| key.board == board);
        leg.confirmed.is_none()
            && game
                .and_then(|key| games.get(key))
                .is_some_and(is_unfinished)
    };
    let (_, pairing) = rounds.open_at(board)?;
    let (id, _) = pairing.legs().filter(|(_, leg)| is_left(leg)).last()?;
    Some(id)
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
        // It may only look like a false start because the rest of it was missed.
        leg.unwatched |= leg.interrupted || game.sight != Sight::Whole;
    }
    Some(())
}
