//! The games that the boards report, and which pairing each belongs to.

use std::collections::HashSet;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Moment;
use boardwatch_core::{Action, ActionKind, EndReason, EventKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::round::{Leg, LegId, Pairing, Part, Round, Stage};
use super::{Time, Tournament, seating};
use crate::games::{BoardNumber, GameId, Offset};

/// Pieces that are set up again after no more plies than this, with no result, were a false start.
const FALSE_START: u32 = 4;

/// As much of a game as the round needs. Its moves stay in the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub board: BoardNumber,
    /// Its events are all after this position.
    pub after: Offset,
    /// The position of its latest move.
    pub last_move: Offset,
    pub(super) began: Time,
    pub(super) plies: u32,
    pub(super) fen: String,
    pub(super) result: Outcome,
    pub(super) reason: Option<EndReason>,
    /// When the pieces were set up again.
    pub(super) closed: Option<Moment>,
}

/// One of the hall's events.
pub struct Heard<'a> {
    pub board: BoardNumber,
    pub game_id: &'a GameId,
    pub position: Offset,
    /// By the board's own clock.
    pub at: Option<Timestamp>,
    pub event: &'a EventKind,
}

impl Game {
    /// One whose start was not heard, so that its events may be anywhere.
    pub(super) fn under_way(board: BoardNumber, began: Time) -> Self {
        Self {
            board,
            after: Offset::START,
            last_move: Offset::START,
            began,
            plies: 0,
            fen: String::new(),
            result: Outcome::Unknown,
            reason: None,
            closed: None,
        }
    }

    pub(super) fn is_in_play(&self) -> bool {
        self.closed.is_none() && self.result == Outcome::Unknown && !self.is_annulled()
    }

    fn is_annulled(&self) -> bool {
        self.reason == Some(EndReason::Annulled)
    }

    fn follow(&mut self, event: &EventKind, now: Time) {
        match event {
            EventKind::GameStart { fen, .. } => self.fen.clone_from(fen),
            EventKind::Move(made) => (self.plies, self.fen) = (made.ply, made.fen.clone()),
            EventKind::TakeBack { ply, fen } => {
                (self.plies, self.fen) = (ply.saturating_sub(1), fen.clone())
            }
            EventKind::Position { after_ply, fen } => {
                (self.plies, self.fen) = (*after_ply, fen.clone())
            }
            EventKind::Result { result, reason, .. } => {
                (self.result, self.reason) = (*result, Some(*reason))
            }
            EventKind::Game(record) => {
                (self.result, self.reason) = (record.result, record.reason);
                self.closed = Some(now.ms);
            }
            _ => {}
        }
    }
}

impl Tournament {
    /// Returns whether it may have changed who plays where.
    pub fn hear(&mut self, heard: &Heard, now: Time) -> bool {
        let is_first = match heard.event {
            _ if !self.is_in_use() => return false,
            EventKind::Action(taken) => return self.hear_details(heard, &taken.action).is_some(),
            EventKind::Alert(_) | EventKind::AlertUpdate(_) | EventKind::Ruling(_) => return false,
            EventKind::GameStart { .. } => true,
            // A move that was tried and put back before the round has already begun the game.
            EventKind::Move(made) => {
                made.ply == 1 && self.games.get(heard.game_id).is_none_or(|it| it.plies == 0)
            }
            _ => false,
        };
        let is_known = self.games.contains_key(heard.game_id);
        let game = self
            .games
            .entry(heard.game_id.to_owned())
            .or_insert_with(|| Game::under_way(heard.board, now));
        if !is_known && matches!(heard.event, EventKind::GameStart { .. }) {
            game.after = heard.position.plus(-1);
        }
        if matches!(heard.event, EventKind::Move(_)) {
            game.last_move = heard.position;
        }
        game.follow(heard.event, now);
        let has_ended = matches!(heard.event, EventKind::Result { .. } | EventKind::Game(_));
        if is_first {
            self.place(heard);
        } else if has_ended {
            self.drop_if_void(heard.game_id);
        }
        is_first || has_ended || !is_known
    }

    /// On a board's own page too, the handicap can be declined and the colours swapped.
    fn hear_details(&mut self, heard: &Heard, action: &Action) -> Option<()> {
        let ActionKind::Details {
            details,
            next: false,
        } = &action.kind
        else {
            return None;
        };
        let awaited = || Some(self.open_pairing(heard.board)?.awaited().next()?.0);
        let is_casual = self
            .games
            .get(heard.game_id)
            .is_some_and(|game| game.plies > 0);
        let id = self
            .leg_of(heard.game_id)
            .or_else(|| awaited().filter(|_| !is_casual));
        let id = id.filter(|_| action.td != seating::SENDER)?;
        let pairing = self.pairing_mut(id.pairing).ok()?;
        pairing.handicap_declined = details.handicap_declined;
        let leg = pairing.legs.get(id.game - 1)?;
        let has_crossed = |side: Side| {
            details.players[side].name.as_deref() == Some(pairing.player(leg, !side).name.as_str())
        };
        if Side::BOTH.into_iter().all(has_crossed) {
            self.swap_colours(id).ok()?;
        }
        Some(())
    }

    fn place(&mut self, heard: &Heard) {
        let rounds = self.rounds.values();
        let open = rounds
            .clone()
            .find(|round| round.is_open() && round.at(heard.board).is_some());
        // Only of a board that was out of touch is the time of day believed over the order of events.
        let is_late = |round: &Round| {
            let started = round.started().and_then(|started| started.at);
            round.unheard.contains(&heard.board)
                && heard
                    .at
                    .zip(started)
                    .is_some_and(|(at, started)| at < started)
        };
        let round = match open.filter(|round| !is_late(round)) {
            Some(round) => Some(round),
            None => rounds
                .clone()
                .find(|round| was_open(round, heard.at) && round.at(heard.board).is_some()),
        };
        let Some((round, pairing)) = round.and_then(|round| Some((round, round.at(heard.board)?)))
        else {
            return;
        };
        // A result that was entered while the board was away does not turn its game casual.
        let was_played = |leg: &Leg| {
            round.is_closed()
                && leg.parts.is_empty()
                && leg.confirmed_score().is_some_and(|it| !it.is_forfeit())
        };
        let is_moving = pairing.legs.iter().any(|leg| leg.departure().is_some());
        let leg = pairing
            .legs()
            .find(|(_, leg)| leg.is_awaited() || was_played(leg));
        if let Some((id, _)) = leg.filter(|_| !is_moving && self.leg_of(heard.game_id).is_none())
            && let Ok(leg) = self.leg_mut(id)
        {
            leg.parts.push(Part::whole(heard.game_id));
        }
    }

    /// An annulled game, or a false start, leaves its pairing to be played.
    fn drop_if_void(&mut self, game_id: &GameId) {
        let game = self.games[game_id].clone();
        let Some(leg) = self.leg_of(game_id).and_then(|id| self.leg_mut(id).ok()) else {
            return;
        };
        if game.closed.is_none() || leg.confirmed.is_some() || leg.game_id() != Some(game_id) {
            return;
        }
        let least = match &leg.parts[..] {
            [_, .., last] => last.after_ply,
            _ => FALSE_START,
        };
        if game.is_annulled() {
            leg.parts.clear();
        } else if game.result == Outcome::Unknown && game.plies <= least {
            leg.parts.pop();
        }
    }

    pub(super) fn open_pairing(&self, board: BoardNumber) -> Option<&Pairing> {
        let mut open = self.rounds.values().filter(|round| round.is_open());
        open.find_map(|round| round.at(board))
    }

    pub(super) fn leg_of(&self, game_id: &GameId) -> Option<LegId> {
        let mut legs = self.pairings().flat_map(|(_, pairing)| pairing.legs());
        let found = legs.find(|(_, leg)| leg.parts.iter().any(|part| part.game_id == *game_id));
        found.map(|(id, _)| id)
    }

    /// The games that decide no pairing: casual ones, and what is left at a board that a game left.
    pub fn casual_games(&self) -> HashSet<GameId> {
        let legs = self.rounds.values().flat_map(Round::legs);
        let counted: HashSet<_> = legs.filter_map(|leg| leg.game_id()).collect();
        let casual = self.games.keys().filter(|id| !counted.contains(id));
        casual.cloned().collect()
    }

    /// The journal has begun again, so any event may be an old one, and at another position.
    pub fn lose_place(&mut self) {
        for game in self.games.values_mut() {
            (game.after, game.last_move) = Default::default();
        }
        for round in self.rounds.values_mut() {
            round
                .unheard
                .extend(round.pairings.iter().map(|pairing| pairing.board));
        }
    }
}

fn was_open(round: &Round, at: Option<Timestamp>) -> bool {
    let Stage::Closed { started, closed } = round.stage else {
        return false;
    };
    at.is_some() && started.at.is_some() && (started.at..closed.at).contains(&at)
}
