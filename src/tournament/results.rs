//! Results: what the boards propose, and what the TD confirms.

use boardwatch_core::ActionKind;
use serde::Serialize;

use super::round::{Confirmed, Leg, LegId};
use super::{Errand, Game, Refused, Tournament, refuse};
use crate::tournament::pairings::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    NotStarted,
    Playing,
    /// The pieces were set up again, and nothing showed who won.
    NoResult,
    Proposed,
    Confirmed,
}

impl Tournament {
    pub(super) fn game_of(&self, leg: &Leg) -> Option<&Game> {
        self.games.get(leg.game_id()?)
    }

    /// On every board that it was played on.
    pub(super) fn plies(&self, leg: &Leg) -> u32 {
        let plies = leg.parts.iter().map(|part| {
            let so_far = || self.games.get(&part.game_id).map_or(0, |game| game.plies);
            let last = part.left.as_ref().map_or_else(so_far, |left| left.ply);
            last.saturating_sub(part.after_ply)
        });
        plies.fold(0, u32::saturating_add)
    }

    /// The board's result, or else the file's.
    pub(super) fn proposed(&self, leg: &Leg) -> Option<Score> {
        let played = self
            .game_of(leg)
            .and_then(|game| Score::played(game.result));
        played.or(leg.listed)
    }

    /// The best that is known, confirmed or not.
    pub(super) fn score(&self, leg: &Leg) -> Option<Score> {
        leg.confirmed_score().or_else(|| self.proposed(leg))
    }

    pub(super) fn progress(&self, leg: &Leg) -> Progress {
        match self.game_of(leg) {
            _ if leg.confirmed.is_some() => Progress::Confirmed,
            _ if self.proposed(leg).is_some() => Progress::Proposed,
            Some(game) if !game.is_in_play() => Progress::NoResult,
            // A clock that was started on an absent player is no game yet.
            Some(game) if game.plies > 1 => Progress::Playing,
            _ if leg.parts.len() > 1 || leg.departure().is_some() => Progress::Playing,
            _ => Progress::NotStarted,
        }
    }

    /// `None` takes the confirmation back. The board is told, so that its record agrees.
    pub(super) fn confirm(
        &mut self,
        id: LegId,
        score: Option<Score>,
        td: &str,
    ) -> Result<Option<Errand>, Refused> {
        if self.pairing(id.pairing)?.0.started().is_none() {
            return refuse("Start the round first.");
        }
        let leg = self.leg_mut(id)?.clone();
        let game = self.game_of(&leg);
        let before = leg
            .confirmed
            .as_ref()
            .and_then(|confirmed| confirmed.replaced);
        let wanted = score.map(Score::outcome).or(before);
        // What was sent before may not have come back from the board yet.
        let change = game
            .zip(wanted)
            .filter(|(game, wanted)| before.is_some() || game.result != *wanted);
        let replaced = before.or(change.map(|(game, _)| game.result));
        let errand = change
            .zip(leg.game_id())
            .map(|((game, result), game_id)| Errand {
                board: game.board,
                game_id: game_id.to_owned(),
                td: td.to_owned(),
                deed: ActionKind::Result { result },
            });
        self.leg_mut(id)?.confirmed = score.map(|score| Confirmed {
            score,
            td: td.to_owned(),
            replaced,
        });
        Ok(errand)
    }
}
