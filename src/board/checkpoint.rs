//! All that a daemon needs to carry on after a restart.

use boardwatch_core::Checkpoint;
use boardwatch_core::time::Moment;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::settings::StoredSettings;
use crate::devices::Calibration;
use crate::games::{GameId, Offset};
use crate::store::{self, History, RunStart};

pub const VERSION: u32 = 1;

/// The default is that of a daemon that has never run.
#[derive(Serialize, Deserialize)]
pub struct DaemonCheckpoint {
    /// First, since its text begins with the game's moves, which the journal need not write again.
    pub referee: Option<Checkpoint>,
    pub version: u32,
    /// The referee had decided all that was due up to here, and nothing later.
    pub ms: Moment,
    pub game_id: GameId,
    pub sensors: Calibration,
    #[serde(default)]
    pub settings: StoredSettings,
    /// The TD has been told that the record is at risk, and not yet that it is safe.
    pub at_risk: bool,
    /// The game came with a copy of a journal, and nothing has been played in it here.
    #[serde(default)]
    pub is_inherited: bool,
    /// The first start since the journal was last compared with a hub's. A restore can only have
    /// been before a start.
    pub uncompared: Option<RunStart>,
    /// Why the game that was in play could not be resumed, if it could not.
    #[serde(skip)]
    pub lost_game: Option<String>,
}

impl Default for DaemonCheckpoint {
    fn default() -> Self {
        Self {
            referee: None,
            version: VERSION,
            ms: Moment(0),
            game_id: GameId::random(),
            sensors: Calibration::default(),
            settings: StoredSettings::default(),
            at_risk: false,
            is_inherited: false,
            uncompared: None,
            lost_game: None,
        }
    }
}

impl DaemonCheckpoint {
    /// One that does not parse costs only the game in play. It fails only for a newer release's.
    pub fn read(text: &str, history: &History) -> Result<Self, store::Error> {
        let stored: Value = serde_json::from_str(text).unwrap_or_default();
        let ours = json!(Self {
            referee: Some(Checkpoint::default()),
            ..Self::default()
        });
        // Each part has a version of its own.
        let is_newer = |at| {
            let version = |of: &Value| of.pointer(at).and_then(Value::as_u64);
            version(&stored) > version(&ours)
        };
        if ["/version", "/referee/version", "/sensors/version"]
            .into_iter()
            .any(is_newer)
        {
            return Err(store::Error::Newer);
        }
        Ok(serde_json::from_str(text).unwrap_or_else(|error| Self {
            sensors: Calibration::deserialize(&stored["sensors"]).unwrap_or_default(),
            settings: StoredSettings::deserialize(&stored["settings"]).unwrap_or_default(),
            lost_game: Some(error.to_string()),
            ..Self::after_events(history)
        }))
    }

    /// A new game whose time and ids go on from the stored events', so that earlier games can still
    /// be given their results.
    fn after_events(history: &History) -> Self {
        let (mut referee, mut ms, mut offset) = (Checkpoint::default(), Moment(0), Offset::START);
        while let Some(page) = history
            .events_after(offset)
            .ok()
            .filter(|it| !it.is_empty())
        {
            for event in page {
                (offset, ms) = (event.offset, ms.max(event.ms()));
                event
                    .known()
                    .into_iter()
                    .for_each(|it| referee.skip_past(it));
            }
        }
        let referee = Some(referee);
        Self {
            referee,
            ms,
            ..Self::default()
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a checkpoint's keys are all text")
    }
}
