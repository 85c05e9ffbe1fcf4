//! Starting and closing rounds.

use std::collections::HashMap;

use boardwatch_core::GamePhase;

use super::games::Game;
use super::round::{Part, Stage};
use super::{HallSnapshot, Refused, Tournament, refuse};
use crate::tournament::pairings::RoundNumber;

impl Tournament {
    /// Also reopens a closed one. A game that is under way stays casual unless it is to `count`.
    pub(super) fn start(
        &mut self,
        number: RoundNumber,
        count: bool,
        scene: &HallSnapshot,
    ) -> Result<(), Refused> {
        let casual = self.casual_games();
        let round = self
            .rounds
            .get_mut(&number)
            .ok_or_else(|| super::no_round(number))?;
        let started = round.started().unwrap_or(scene.now);
        round.stage = Stage::Open { started };
        for pairing in &mut round.pairings {
            let table = scene
                .tables
                .get(&pairing.board)
                .filter(|table| table.is_heard);
            let Some(table) = table else {
                round.unheard.insert(pairing.board);
                continue;
            };
            let is_free = casual.contains(table.game_id) || !self.games.contains_key(table.game_id);
            let is_under_way = matches!(table.view.phase, GamePhase::Playing | GamePhase::Adrift);
            let leg = pairing.legs.iter_mut().find(|leg| leg.is_awaited());
            if let Some(leg) = leg.filter(|_| count && is_free && is_under_way) {
                leg.parts.push(Part::whole(table.game_id));
                self.games
                    .entry(table.game_id.to_owned())
                    .or_insert_with(|| Game {
                        plies: table.view.ply,
                        fen: table.view.fen.clone().unwrap_or_default(),
                        ..Game::under_way(pairing.board, scene.now)
                    });
            }
        }
        Ok(())
    }

    /// Once a board's backlog is in, the order of its events places its games again.
    pub fn note_boards_heard(&mut self, scene: &HallSnapshot) {
        let is_unheard = |board: &_| scene.tables.get(board).is_none_or(|table| !table.is_heard);
        for round in self.rounds.values_mut().filter(|round| round.is_open()) {
            round.unheard.retain(is_unheard);
        }
    }

    pub(super) fn close(
        &mut self,
        number: RoundNumber,
        leave_unconfirmed: bool,
        scene: &HallSnapshot,
    ) -> Result<(), Refused> {
        let round = self.round_mut(number)?;
        let Some(started) = round.started() else {
            return refuse(format!("Round {number} has not started."));
        };
        let unconfirmed = round.legs().filter(|leg| leg.confirmed.is_none()).count();
        if unconfirmed > 0 && !leave_unconfirmed {
            return refuse(format!(
                "Round {number} has no confirmed result for {unconfirmed} of its games."
            ));
        }
        if round.is_open() {
            let closed = scene.now;
            round.stage = Stage::Closed { started, closed };
        }
        Ok(())
    }

    pub(super) fn remove_round(&mut self, number: RoundNumber) -> Result<(), Refused> {
        if self
            .round_mut(number)?
            .pairings
            .iter()
            .any(|pairing| pairing.has_begun())
        {
            return refuse(format!(
                "Round {number} has games or results, so it is kept."
            ));
        }
        self.rounds.remove(&number);
        if !self.is_in_use() {
            self.games.clear();
        }
        Ok(())
    }

    pub(super) fn set_double(&mut self, number: RoundNumber, double: bool) -> Result<(), Refused> {
        for pairing in &mut self.round_mut(number)?.pairings {
            match &pairing.legs[..] {
                [first] if double => pairing.legs.push(first.return_game()),
                [_, second] if !double && second.has_begun() => {
                    return refuse(format!(
                        "The return game on board {} has begun.",
                        pairing.board
                    ));
                }
                [_, _] if !double => pairing.legs.truncate(1),
                _ => {}
            }
        }
        Ok(())
    }

    /// Sections may be in different rounds at once, but a board is in only one.
    pub(super) fn check_boards(&self) -> Result<(), Refused> {
        let mut taken = HashMap::new();
        for (round, pairing) in self.pairings() {
            let stage = if round.is_open() {
                None
            } else {
                Some(round.number)
            };
            let board = pairing.board;
            match taken.insert((stage, board), round.number) {
                Some(other) if other == round.number => {
                    return refuse(format!(
                        "Two pairings of round {other} would have board {board}."
                    ));
                }
                Some(other) => {
                    let number = round.number;
                    return refuse(format!(
                        "Rounds {other} and {number} both have board {board}. Close one first."
                    ));
                }
                None => {}
            }
        }
        Ok(())
    }
}
