//! Places the games that come in late, from a board that was out of touch or from a replaced Pi.
//!
//! The order of events says nothing of when such a game began, and either machine's date may be
//! wrong. The board's own clock does say how long before its next events the game began, which gives
//! the latest that it can have begun here. It may have been earlier, since that clock stands while
//! the board is off. So the place is a guess until the TD has given their word.

use super::games::{TrackedGame, TrackedGames};
use super::round::{GameSegment, Leg, LegId, Pairing, PairingId, Round, RoundStage};
use super::rounds::Rounds;
use crate::games::{GameKey, NO_SHOW_PLIES};

/// Places every late game afresh, by all that is now known of when it began.
pub fn place(rounds: &mut Rounds, games: &mut TrackedGames) {
    let mut late = Vec::from_iter(games.late().map(|(key, it)| (key.clone(), it.clone())));
    late.sort_by_key(|(_, game)| game.order());
    let mut loose = Vec::new();
    for (key, game) in late {
        let had = rounds.leg_of(&key);
        match had.and_then(|id| rounds.leg_mut(id).ok()) {
            // It has since gone on at another board, or on another Pi.
            Some(leg) if leg.segments != [GameSegment::whole(&key)] => continue,
            Some(leg) => leg.segments.clear(),
            None => {}
        }
        loose.push((key, game, had));
    }
    for (key, game, had) in loose {
        let is_older = |round: &Round| {
            // The hall's clock stands while the program is down, which makes a game seem older.
            round
                .started()
                .is_none_or(|it| match round.has_had_restart {
                    true => game.arrived_before(it),
                    false => game.began_before(it),
                })
        };
        if rounds.iter().all(is_older) {
            games.settle(&key);
        } else if game.was_played()
            && let Some(id) = likeliest_leg(rounds, &key, &game, had.map(|it| it.pairing))
            && let Ok(leg) = rounds.leg_mut(id)
        {
            leg.segments.push(GameSegment::whole(&key));
            // A result that was confirmed before this game came is not its own, to take away.
            if let Some(confirmed) = leg.confirmed.as_mut().filter(|_| had != Some(id)) {
                confirmed.before_game = true;
            }
        }
    }
}

/// Takes each guess from a round's pairings, so that none holds back a file that corrects them. One
/// whose pairing has changed boards stays, since only that says whose it is.
pub fn lift_guesses(round: &mut Round, games: &TrackedGames) {
    for Pairing { board, legs, .. } in &mut round.pairings {
        for leg in legs {
            if let [only] = &leg.segments[..]
                && only.game.board == *board
                && games.get(&only.game).is_some_and(|it| it.late.is_some())
                && leg.confirmed.is_none()
            {
                leg.segments.clear();
            }
        }
    }
}

/// The first leg with no game in the last round to start before the game. `had` is the pairing that
/// it was last given, which may have changed boards since.
fn likeliest_leg(
    rounds: &Rounds,
    key: &GameKey,
    game: &TrackedGame,
    had: Option<PairingId>,
) -> Option<LegId> {
    let started = rounds.iter().filter_map(|round| {
        let own = round.pairings.iter().find(|it| Some(it.id) == had);
        // That a game seems older after a restart is no reason to take it from its round.
        let stays = own.is_some() && round.has_had_restart;
        let started = round
            .started()
            .filter(|&it| stays || !game.began_before(it))?;
        Some((started.ms, round, own.or(round.at(key.board))?))
    });
    let (_, round, pairing) = started.max_by_key(|(started, ..)| *started)?;
    let was_open = match round.stage {
        RoundStage::Closed { closed, .. } => game.began.ms <= closed.ms,
        _ => true,
    };
    let is_no_show = game.plies <= NO_SHOW_PLIES && !game.is_in_play();
    let fits = |leg: &Leg| {
        let is_its_forfeit = is_no_show && leg.is_forfeit() && leg.segments.is_empty();
        is_its_forfeit || leg.lacks_its_game() || was_open && leg.is_awaited()
    };
    let (id, _) = pairing.legs().find(|(_, leg)| fits(leg))?;
    Some(id)
}
