//! What survives a restart: the record, and what has been said and decided. The hypotheses
//! and the recent lifts do not, so a restart is a gap like any other, for which nobody is blamed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Referee;
use super::board_signs::BoardSigns;
use super::current_game::{CurrentGame, StoredGame};
use super::equipment::Troubles;
use crate::events::{Event, LastIds};
use crate::ids::ActionId;
use crate::sensing::SourceLimits;
use crate::settings::Settings;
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
    #[serde(rename = "counts")]
    last_ids: LastIds,
    next_details: Option<GameDetails>,
    troubles: Troubles,
    #[serde(default, skip_serializing_if = "BoardSigns::is_empty")]
    signs: BoardSigns,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<SourceLimits>,
    actions_taken: VecDeque<ActionId>,
}

impl Default for Checkpoint {
    /// The checkpoint of a referee that has seen nothing.
    fn default() -> Self {
        Referee::new(Settings::default()).checkpoint()
    }
}

impl Checkpoint {
    /// Takes a stored event's game, alert and ruling as past, so that their ids are not given again.
    /// With the default, that stands in for a checkpoint that has been lost.
    pub fn skip_past(&mut self, event: &Event) {
        self.last_ids.skip_past(event);
    }
}

impl Referee {
    /// The state to store with each batch of events, and to give back as [`Input::Resume`] after a
    /// restart.
    ///
    /// [`Input::Resume`]: super::Input::Resume
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            version: VERSION,
            last_ids: self.sink.last_ids,
            game: self.game.store(),
            next_details: self.next_details.clone(),
            troubles: self.troubles.clone(),
            signs: self.signs.clone(),
            source: self.sensors.limits(),
            actions_taken: self.actions_taken.clone(),
        }
    }

    pub(super) fn resume(&mut self, checkpoint: Checkpoint) {
        self.sensors.forget();
        self.sensors.set_limits(checkpoint.source);
        self.game = CurrentGame::restore(checkpoint.game, &self.settings, &self.sensors);
        self.sink.last_ids = checkpoint.last_ids;
        self.sink.questions = self.game.arbiter.open_questions().collect();
        self.next_details = checkpoint.next_details;
        self.troubles = checkpoint.troubles;
        self.signs = checkpoint.signs;
        self.actions_taken = checkpoint.actions_taken;
    }
}
