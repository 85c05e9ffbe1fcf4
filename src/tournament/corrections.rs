//! What the TD does when games are not played where or how they were paired.

use boardwatch_core::chess::Outcome;

use super::round::{Departure, LegId, Pairing, PairingId, Part};
use super::{Refused, Tournament, refuse};
use crate::games::{BoardNumber, GameId};

impl Tournament {
    /// Gives a game to a pairing, whose own becomes casual, or with `None` makes it casual.
    pub(super) fn assign(&mut self, game_id: &GameId, to: Option<LegId>) -> Result<(), Refused> {
        let Some(game) = self.games.get(game_id) else {
            return refuse("There is no such game in this tournament.");
        };
        let (board, is_in_play) = (game.board, game.is_in_play());
        if let Some(from) = self.leg_of(game_id) {
            self.leg_mut(from)?
                .parts
                .retain(|part| part.game_id != *game_id);
        }
        let Some(to) = to else { return Ok(()) };
        if self.pairing(to.pairing)?.0.started().is_none() {
            return refuse("Start the round first.");
        }
        self.leg_mut(to)?.parts = vec![Part::whole(game_id)];
        // The players are where their game is, and so will their return game be.
        if is_in_play {
            self.change_boards(to.pairing, board)?;
        }
        Ok(())
    }

    /// With `resume`, the pairing's latest game goes on there from where it stands.
    pub(super) fn move_pairing(
        &mut self,
        id: PairingId,
        board: BoardNumber,
        resume: bool,
    ) -> Result<(), Refused> {
        let (round, pairing) = self.pairing(id)?;
        let is_busy = |other: &&Pairing| {
            let mut games = other
                .legs
                .iter()
                .filter_map(|leg| self.games.get(leg.game_id()?));
            other.id != id && games.any(|game| game.board == board && game.is_in_play())
        };
        if round.at(board).filter(is_busy).is_some() {
            return refuse(format!(
                "A game of this round is being played on board {board}."
            ));
        }
        let latest = pairing.legs().filter(|(_, leg)| leg.confirmed.is_none());
        let latest = latest
            .filter_map(|(id, leg)| Some((id, self.games.get(leg.game_id()?)?)))
            .last();
        match latest.filter(|(_, game)| game.result == Outcome::Unknown) {
            Some((_, game)) if game.is_in_play() && game.board == board => {}
            Some((leg, game)) if resume && game.plies > 0 => {
                let (ply, fen) = (game.plies, game.fen.clone());
                if let Some(part) = self.leg_mut(leg)?.parts.last_mut() {
                    part.left = Some(Departure { ply, fen });
                }
            }
            Some((leg, game)) if game.is_in_play() => drop(self.leg_mut(leg)?.parts.pop()),
            _ => {}
        }
        self.change_boards(id, board)
    }

    /// Whoever had that board gets the one that is left.
    fn change_boards(&mut self, id: PairingId, board: BoardNumber) -> Result<(), Refused> {
        let (round, pairing) = self.pairing(id)?;
        let (number, left) = (round.number, pairing.board);
        let round = self.round_mut(number)?;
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

    /// The players sat down the other way round. A return game that has not begun follows suit.
    pub(super) fn swap_colours(&mut self, id: LegId) -> Result<(), Refused> {
        let leg = self.leg_mut(id)?;
        if leg.confirmed.is_some() {
            return refuse("Take back the result first, since it goes by colour.");
        }
        (leg.reversed, leg.listed) = (!leg.reversed, None);
        let other = leg.return_game();
        if let [_, second] = &mut self.pairing_mut(id.pairing)?.legs[..]
            && id.game == 1
            && second.is_awaited()
        {
            *second = other;
        }
        Ok(())
    }
}
