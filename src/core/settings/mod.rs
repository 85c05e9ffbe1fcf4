//! What the referee goes by: the [`Settings`] that a TD chooses, and the [`Model`] of hands and
//! sensors by which it reads a board.

/// Declares a struct of parameters and its `Default`, so that each value stands beside its reason.
macro_rules! parameters {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$reason:meta])* $field:ident: $type:ty = $default:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($(#[$reason])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

mod choices;
mod costs;
mod limits;
mod model;
mod running;
mod sampled;

use serde::{Deserialize, Serialize};

pub use choices::{BookChoice, TimeControlChoice};
pub(crate) use costs::when;
pub use costs::{Cost, Costs};
pub use limits::ThresholdsError;
pub use model::{BlameModel, DecodingModel, Model, SensingModel, Thresholds, TrackingModel};
pub use running::RunningSettings;
pub use sampled::SampledModel;

use crate::rules::{Book, EventTerms, TimeControl};

/// What a TD chooses for a board. A trace records it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The rule book, unless a game's details name another.
    pub book: Book,
    /// How `book` was chosen, or `None` if nobody chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book_choice: Option<BookChoice>,
    /// `None` is sudden death of unknown length.
    pub time_control: Option<TimeControl>,
    /// The terms that hold on this board, over the book's.
    #[serde(flatten)]
    pub terms: EventTerms,
    /// The part of the [`Model`] that can be configured.
    pub thresholds: Thresholds,
    /// A shadow night: the referee judges as ever, and whoever shows its alerts summons nobody.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shadow: bool,
    /// Whoever reads the devices keeps their raw bytes with the evidence.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub record_raw: bool,
}
