//! What survives a restart: the record, and what has been said and decided. The rival readings
//! and the recent lifts do not, so a restart is a gap like any other, for which nobody is blamed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Referee;
use super::current_game::{CurrentGame, StoredGame};
use super::equipment::Troubles;
use crate::events::LastIds;
use crate::ids::ActionId;
use crate::sensing::SensorHistory;
use crate::terms::GameDetails;

/// Raise it when a stored checkpoint would no longer read as it was meant, and migrate.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    counts: LastIds,
    game: StoredGame,
    next_details: Option<GameDetails>,
    troubles: Troubles,
    actions_taken: VecDeque<ActionId>,
}

impl Referee {
    /// Store it with each batch of events, and give it back as `Input::Resume` after a restart.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            version: VERSION,
            counts: self.clerk.counts,
            game: self.table.store(),
            next_details: self.next_details.clone(),
            troubles: self.troubles.clone(),
            actions_taken: self.actions_taken.clone(),
        }
    }

    pub(super) fn resume(&mut self, checkpoint: Checkpoint) {
        self.senses = SensorHistory {
            now: self.senses.now,
            limits: self.settings.thresholds,
            ..SensorHistory::default()
        };
        self.table = CurrentGame::restore(checkpoint.game, &self.settings, &self.senses);
        self.clerk.counts = checkpoint.counts;
        self.clerk.questions = self.table.arbiter.open_questions().collect();
        self.next_details = checkpoint.next_details;
        self.troubles = checkpoint.troubles;
        self.actions_taken = checkpoint.actions_taken;
    }
}
