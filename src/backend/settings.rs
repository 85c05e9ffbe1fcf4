//! What the TDs have asked of a hall's settings.

use std::collections::BTreeMap;

use boardwatch_core::RunningSettings;
use serde::{Deserialize, Serialize};

use super::EventStart;
use crate::games::BoardNumber;

/// A TD's change to the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct SettingsChange {
    /// `None` is every board, and any that joins later.
    pub boards: Option<Vec<BoardNumber>>,
    pub settings: RunningSettings,
}

/// The settings that a hub sees to it that its boards have. Its JSON is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WantedSettings {
    hall: RunningSettings,
    /// These win over the hall's.
    boards: BTreeMap<BoardNumber, RunningSettings>,
    /// What the hub's config said at its last start.
    configured: RunningSettings,
    /// The chess event that a TD last began.
    pub event: Option<EventStart>,
}

impl WantedSettings {
    pub fn for_hall(&self) -> &RunningSettings {
        &self.hall
    }

    pub fn at(&self, board: BoardNumber) -> RunningSettings {
        let own = self.boards.get(&board);
        own.map_or_else(|| self.hall.clone(), |own| own.or(&self.hall))
    }

    /// Takes what is new in the hub's config as a choice for every board. So of the config and the
    /// TDs, whichever last changed a setting has its way.
    pub fn configure(&mut self, config: RunningSettings) {
        let (boards, settings) = (None, config.unlike(&self.configured));
        self.apply(&SettingsChange { boards, settings });
        self.configured = config;
    }

    pub fn apply(&mut self, SettingsChange { boards, settings }: &SettingsChange) {
        for &board in boards.iter().flatten() {
            let own = self.boards.entry(board).or_default();
            *own = settings.or(own);
        }
        if boards.is_none() {
            self.hall = settings.or(&self.hall);
            self.boards.retain(|_, own| {
                *own = own.without(settings);
                !own.is_empty()
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn the_latest_word_on_each_setting_holds_whether_it_was_for_a_board_or_the_hall() {
        let mut wanted = WantedSettings::default();
        for change in [
            json!({"settings": {"shadow": true}}),
            json!({"boards": [2], "settings": {"shadow": false, "touch_ms": 1200, "scan_ms": 400}}),
            json!({"settings": {"touch_ms": 1500}}),
        ] {
            wanted.apply(&from_value(change).unwrap());
        }
        let at = |board| json!(wanted.at(BoardNumber::new(board).unwrap()));
        assert_eq!(at(1), json!({"shadow": true, "touch_ms": 1500}));
        let own = json!({"shadow": false, "touch_ms": 1500, "scan_ms": 400});
        assert_eq!(at(2), own);
    }
}
