//! Tells each board who is playing at it, and on what terms.

use std::collections::{BTreeMap, HashMap};

use boardwatch_core::{ActionKind, GameDetails, GamePhase};
use serde::{Deserialize, Serialize};

use super::board_commands::{AddressedCommand, automatic};
use super::games::{TrackedGames, names_in};
use super::hall::HallSnapshot;
use super::round::{GameSegment, Leg, Pairing};
use super::rounds::Rounds;
use crate::games::{BoardNumber, GameKey};

/// What each board was last sent. Only changes are sent, so that what a TD sets at a board stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seating(BTreeMap<BoardNumber, SentDetails>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentDetails {
    /// The game that was on the board at the time.
    #[serde(flatten)]
    game: GameKey,
    #[serde(rename = "now")]
    current: Option<GameDetails>,
    /// The next game's details, so that a board that is cut off begins it with the right names.
    next: Option<GameDetails>,
    /// How many of the board's games had come in late.
    #[serde(default)]
    late: usize,
}

impl Seating {
    pub fn by_board(&self) -> &BTreeMap<BoardNumber, SentDetails> {
        &self.0
    }

    /// The game that was on a board when it was last seated.
    pub(super) fn game_at(&self, board: BoardNumber) -> Option<&GameKey> {
        self.0.get(&board).map(|sent| &sent.game)
    }

    /// Takes the details that a board has been given from the pairings. They may be older than the
    /// ones that it is thought to have, if the program stopped before it could store what it had sent.
    pub(super) fn note_taken(&mut self, game: &GameKey, details: &GameDetails, next: bool) -> bool {
        let Some(sent) = self.0.get_mut(&game.board).filter(|it| it.game == *game) else {
            return false;
        };
        let thought = if next {
            &mut sent.next
        } else {
            &mut sent.current
        };
        let differs = thought.as_ref().map(names_in).unwrap_or_default() != names_in(details);
        if differs {
            *thought = Some(details.clone());
        }
        differs
    }

    /// Call it when a command may not have arrived. The board is then sent everything again.
    pub fn forget(&mut self, board: BoardNumber) {
        self.0.remove(&board);
    }

    /// As [`Self::forget`], for every board.
    pub(super) fn send_again(&mut self) {
        self.0.clear();
    }

    /// Returns a command for each of the details that an online board has yet to be sent.
    pub(super) fn update(
        &mut self,
        rounds: &Rounds,
        games: &TrackedGames,
        hall: &HallSnapshot,
        details: impl Fn(&Pairing, &Leg) -> GameDetails,
    ) -> Vec<AddressedCommand> {
        let legs = rounds
            .pairings()
            .flat_map(|(_, it)| it.legs.iter().map(move |leg| (it, leg)));
        let counted: HashMap<_, _> = legs.filter_map(|it| Some((it.1.game()?, it))).collect();
        let open = rounds.pairings().filter(|(round, _)| round.is_open());
        let open: HashMap<_, _> = open.map(|(_, pairing)| (pairing.board, pairing)).collect();
        let mut late_games: HashMap<_, usize> = HashMap::new();
        (games.late()).for_each(|(key, _)| *late_games.entry(key.board).or_default() += 1);
        let mut commands = Vec::new();
        for (&number, board) in hall.boards.iter().filter(|(_, board)| board.online) {
            let sent = self.0.remove(&number);
            let late = late_games.get(&number).copied().unwrap_or(0);
            let has_more_late = late > sent.as_ref().map_or(0, |sent| sent.late);
            let is_same_game = sent.as_ref().is_some_and(|sent| sent.game == *board.game);
            // A new game takes over the details that were sent as the next game's.
            let (had_current, had_next) = match sent {
                Some(sent) if is_same_game => (sent.current, sent.next),
                sent => (sent.and_then(|sent| sent.next), None),
            };
            // The view can be ahead of the events, so they decide once there are any.
            let is_free = match games.get(board.game) {
                Some(game) => game.plies == 0 && game.is_in_play(),
                None => board.view.ply == 0 || had_current.is_some(),
            };
            let pairing = open.get(&number).copied().into_iter();
            let mut awaited = pairing.flat_map(|it| it.awaited().map(move |(_, leg)| (it, leg)));
            let own = counted.get(board.game).copied();
            let [current, next] = [
                own.or_else(|| is_free.then(|| awaited.next())?),
                awaited.next(),
            ]
            .map(|leg| leg.map(|(pairing, leg)| details(pairing, leg)));

            let mut send = |details, next| {
                let details = Box::new(details);
                commands.push(automatic(
                    board.game,
                    ActionKind::Details {
                        details,
                        next,
                        was: None,
                    },
                ));
            };
            // A new game is sent the details that it took over, so that its own record has them.
            if current != had_current || !is_same_game && current.is_some() {
                let details = GameDetails {
                    may_shorten: board.view.details.may_shorten,
                    delay_not_set: board.view.details.delay_not_set,
                    ..current.clone().unwrap_or_default()
                };
                send(details, false);
            }
            // The event that answers this shows how long ago the late games began.
            if next != had_next || has_more_late {
                send(next.clone().unwrap_or_default(), true);
            }
            if current.is_some() || next.is_some() || late > 0 {
                let game = board.game.clone();
                self.0.insert(
                    number,
                    SentDetails {
                        game,
                        current,
                        next,
                        late,
                    },
                );
            }
        }
        commands
    }
}

impl FromIterator<SentDetails> for Seating {
    fn from_iter<I: IntoIterator<Item = SentDetails>>(sent: I) -> Self {
        Self(sent.into_iter().map(|it| (it.game.board, it)).collect())
    }
}

/// Continues each game that has left its board at its pairing's new one, once that is free.
pub fn resume_moved_games(
    rounds: &mut Rounds,
    games: &mut TrackedGames,
    hall: &HallSnapshot,
) -> Vec<AddressedCommand> {
    let resume = |pairing: &mut Pairing| {
        let leg = pairing
            .legs
            .iter_mut()
            .find(|leg| leg.departure().is_some())?;
        let board = hall
            .boards
            .get(&pairing.board)
            .filter(|board| board.online)?;
        // A game that is over on that board may be another pairing's, and must not be reopened.
        let is_over = board.view.phase == GamePhase::Over
            || games
                .get(board.game)
                .is_some_and(|game| game.closed.is_some());
        if is_over || leg.segments.iter().any(|it| it.game == *board.game) {
            return None;
        }
        let fen = leg.departure()?.fen.parse().ok()?;
        leg.segments.push(GameSegment {
            after_ply: board.view.ply,
            ..GameSegment::whole(board.game)
        });
        games.track(board.game, hall.now);
        Some(automatic(board.game, ActionKind::SetPosition { fen }))
    };
    let open = rounds.iter_mut().filter(|round| round.is_open());
    open.flat_map(|round| &mut round.pairings)
        .filter_map(resume)
        .collect()
}
