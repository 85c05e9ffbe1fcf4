//! The settings that a TD can change while a board runs.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{BookChoice, Settings, TimeControlChoice};
use crate::time::Millis;

/// Declares [`RunningSettings`], with the place in the [`Settings`] of each field that is
/// simply copied there.
macro_rules! running_settings {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $($place:ident).+,)*) => {
        /// Some of a board's [`Settings`]: a change to them, or how they stand. What is `None` is
        /// left as it is, or is not known.
        #[skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        #[serde(default)]
        pub struct RunningSettings {
            /// See [`Settings::book`].
            pub book: Option<BookChoice>,
            /// See [`Settings::time_control`].
            pub time_control: Option<TimeControlChoice>,
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl RunningSettings {
            /// All of them, as they stand in `settings`.
            pub fn of(settings: &Settings) -> Self {
                Self {
                    book: Some(settings.book_choice()),
                    time_control: Some(TimeControlChoice(settings.time_control.clone())),
                    $($field: Some(settings.$($place).+),)*
                }
            }

            /// `settings`, with these in place of its own. A book that cannot be had is left out.
            pub fn over(&self, mut settings: Settings) -> Settings {
                $(settings.$($place).+ = self.$field.unwrap_or(settings.$($place).+);)*
                if let Some(choice) = self.book.as_ref().filter(|&it| *it != settings.book_choice())
                    && let Ok(book) = choice.book()
                {
                    settings.book = book;
                    settings.book_choice = Some(choice.clone()).filter(|it| !it.by_default);
                }
                if let Some(TimeControlChoice(control)) = &self.time_control {
                    settings.time_control.clone_from(control);
                }
                settings
            }
        }

        field_by_field!(book, time_control $(, $field)*);
    };
}

/// Declares the ways to combine two [`RunningSettings`].
macro_rules! field_by_field {
    ($($field:ident),*) => {
        impl RunningSettings {
            /// These, and `other`'s where these are silent.
            pub fn or(&self, other: &Self) -> Self {
                Self { $($field: self.$field.as_ref().or(other.$field.as_ref()).cloned(),)* }
            }

            /// Those of these that `other` does not speak of.
            pub fn without(&self, other: &Self) -> Self {
                Self { $($field: self.$field.as_ref().filter(|_| other.$field.is_none()).cloned(),)* }
            }

            /// Those of these that are otherwise in `other`.
            pub fn unlike(&self, other: &Self) -> Self {
                Self { $($field: self.$field.as_ref().filter(|_| self.$field != other.$field).cloned(),)* }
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

    /// Those of these that a game is played under: the book and the time control.
    pub fn terms(&self) -> Self {
        Self {
            book: self.book.clone(),
            time_control: self.time_control.clone(),
            ..Self::default()
        }
    }

    /// Those of these that `other` speaks of.
    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }
}

impl Settings {
    fn book_choice(&self) -> BookChoice {
        self.book_choice.clone().unwrap_or_else(|| BookChoice {
            by_default: true,
            ..BookChoice::of(&self.book)
        })
    }
}
