//! What a board remembers of the settings that a TD has changed.

mod chess_event;

use boardwatch_core::{RunningSettings, Settings};
use serde::{Deserialize, Serialize};

use chess_event::EventMembership;

/// Of the config and the TD, whichever last changed a setting has its way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredSettings {
    pub chosen: RunningSettings,
    /// A book or a time control that waits for the game on the board to be cleared away.
    pub next_game: RunningSettings,
    pub event: EventMembership,
    /// Where the config differed from the defaults, at the last start.
    configured: RunningSettings,
}

impl StoredSettings {
    /// The settings to start with, when the config gives these.
    pub fn start(&mut self, config: Settings) -> Settings {
        let defaults = RunningSettings::of(&Settings::default());
        let (was, is) = (
            &self.configured,
            RunningSettings::of(&config).unlike(&defaults),
        );
        let edited = is.unlike(was).or(&was.unlike(&is));
        self.chosen = self.chosen.without(&edited);
        self.next_game = self.next_game.without(&edited);
        self.configured = is;
        let settings = self.chosen.over(config.clone());
        let Err(error) = settings.thresholds.check() else {
            return settings;
        };
        tracing::warn!("the thresholds are the config's again, since with the TD's, {error}");
        let settings = Settings {
            thresholds: config.thresholds,
            ..settings
        };
        self.chosen = RunningSettings::of(&settings).unlike(&RunningSettings::of(&config));
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(adjustment_ms: i64, touch_ms: i64) -> Settings {
        let mut config = Settings::default();
        (config.thresholds.adjustment_ms, config.thresholds.touch_ms) = (adjustment_ms, touch_ms);
        config
    }

    #[test]
    fn a_tds_choice_outlasts_restarts_until_the_config_changes_that_setting_or_clashes_with_it() {
        for (edited, touch_ms) in [
            (config(500, 2_000), 1_200),
            (config(600, 2_000), 1_200),
            (config(500, 1_800), 1_800),
            (config(500, 900), 900),
            (config(1_500, 2_000), 2_000),
        ] {
            let mut stored = StoredSettings::default();
            stored.start(config(500, 2_000));
            (stored.chosen.touch_ms, stored.chosen.shadow) = (Some(1_200), Some(true));
            for _ in 0..2 {
                let settings = stored.start(edited.clone());
                assert_eq!(settings.thresholds.touch_ms, touch_ms);
                assert!(settings.shadow);
            }
        }
    }
}
