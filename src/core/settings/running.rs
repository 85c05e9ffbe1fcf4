//! The settings that a TD can change while a board runs.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Settings;
use crate::time::Millis;

/// Declares [`RunningSettings`], with each field's place in the [`Settings`].
macro_rules! running_settings {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $($place:ident).+,)*) => {
        /// Some of a board's [`Settings`]: a change to them, or how they stand. What is `None` is
        /// left as it is, or is not known.
        #[skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        #[serde(default)]
        pub struct RunningSettings {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl RunningSettings {
            /// All of them, as they stand in `settings`.
            pub fn of(settings: &Settings) -> Self {
                Self { $($field: Some(settings.$($place).+),)* }
            }

            /// `settings`, with these in place of its own.
            pub fn over(&self, mut settings: Settings) -> Settings {
                $(settings.$($place).+ = self.$field.unwrap_or(settings.$($place).+);)*
                settings
            }

            /// These, and `other`'s where these are silent.
            pub fn or(&self, other: &Self) -> Self {
                Self { $($field: self.$field.or(other.$field),)* }
            }

            /// Those of these that `other` does not speak of.
            pub fn without(&self, other: &Self) -> Self {
                Self { $($field: self.$field.filter(|_| other.$field.is_none()),)* }
            }

            /// Those of these that are otherwise in `other`.
            pub fn unlike(&self, other: &Self) -> Self {
                Self { $($field: self.$field.filter(|_| self.$field != other.$field),)* }
            }
        }
    };
}

running_settings! {
    /// See [`Settings::shadow`].
    shadow: bool = shadow,
    /// See [`Settings::record_raw`].
    record_raw: bool = record_raw,
    adjustment_ms: Millis = thresholds.adjustment_ms,
    touch_ms: Millis = thresholds.touch_ms,
    scan_ms: Millis = thresholds.scan_ms,
    clock_lag_ms: Millis = thresholds.clock_lag_ms,
}

impl RunningSettings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those of these that `other` speaks of.
    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }
}
