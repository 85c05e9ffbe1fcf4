//! All that a daemon needs to carry on after a restart.

use boardwatch_core::time::Moment;
use boardwatch_core::{Referee, Settings};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::devices::Calibration;
use crate::store::{self, GameId};

pub const VERSION: u32 = 1;

/// The default is that of a daemon that has never run.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub version: u32,
    /// The referee had decided all that was due up to here, and nothing later.
    pub ms: Moment,
    pub game_id: GameId,
    pub referee: Option<boardwatch_core::Checkpoint>,
    pub sensors: Calibration,
    /// The TD has been told that the record is at risk, and not yet that it is safe.
    pub at_risk: bool,
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self {
            version: VERSION,
            ms: Moment(0),
            game_id: store::random_id(),
            referee: None,
            sensors: Calibration::default(),
            at_risk: false,
        }
    }
}

impl Checkpoint {
    pub fn parse(text: &str) -> Result<Self, store::Error> {
        let damaged = |error| store::Error::Damaged(format!("its checkpoint: {error}"));
        let stored: Value = serde_json::from_str(text).map_err(damaged)?;
        let ours = serde_json::json!(Self {
            referee: Some(Referee::new(Settings::default()).checkpoint()),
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
        serde_json::from_str(text).map_err(damaged)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a checkpoint's keys are all text")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_version_of_any_part_is_told_from_damage() {
        let ours = Checkpoint {
            referee: Some(Referee::new(Settings::default()).checkpoint()),
            ..Checkpoint::default()
        };
        assert_eq!(
            Checkpoint::parse(&ours.to_json()).unwrap().game_id,
            ours.game_id
        );
        for at in ["/version", "/referee/version", "/sensors/version"] {
            let mut newer = serde_json::json!(ours);
            *newer.pointer_mut(at).unwrap() = 99.into();
            assert!(matches!(
                Checkpoint::parse(&newer.to_string()),
                Err(store::Error::Newer)
            ));
        }
        for damaged in ["{\"version\": 1}", "{\"vers"] {
            assert!(matches!(
                Checkpoint::parse(damaged),
                Err(store::Error::Damaged(_))
            ));
        }
    }
}
