//! What survives a restart: the record, and what has been said and decided. The hypotheses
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

/// All that a referee needs to carry on after a restart. Its JSON is a stored format.
///
/// The JSON begins with the game's start and plies, ahead of anything that changes from ply to ply,
/// so that a store which writes only the changed pieces of the text writes little.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    game: StoredGame,
    version: u32,
    counts: LastIds,
    next_details: Option<GameDetails>,
    troubles: Troubles,
    actions_taken: VecDeque<ActionId>,
}

impl Referee {
    /// The state to store with each batch of events, and to give back as [`Input::Resume`] after a
    /// restart.
    ///
    /// [`Input::Resume`]: super::Input::Resume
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
        self.senses = SensorHistory::new(self.senses.now, *self.senses.model());
        self.table = CurrentGame::restore(checkpoint.game, &self.settings, &self.senses);
        self.clerk.counts = checkpoint.counts;
        self.clerk.questions = self.table.arbiter.open_questions().collect();
        self.next_details = checkpoint.next_details;
        self.troubles = checkpoint.troubles;
        self.actions_taken = checkpoint.actions_taken;
    }
}
