//! Rule books and time controls, as values. Begin at [`Book`] or [`TimeControl`].
//!
//! No code here depends on which book is in use, or on a game in progress.

mod alert_kind;
mod book;
mod describe;
mod draws;
mod event_terms;
mod flag;
mod handicap;
mod length;
mod load;
mod offence;
mod position;
mod standings;
mod time_control;

pub use alert_kind::{AlertKind, AlertLevel};
pub use book::{Book, ClockRules};
pub use event_terms::EventTerms;
pub use flag::MatingMaterial;
pub use handicap::{Entrant, Handicap, HandicapError, RatingStatus};
pub use load::BookError;
pub use offence::{OffenceKind, Penalty, WhoActs};
pub use position::{
    Inquiry, SearchAnswer, SearchFinding, SearchGoal, SearchQuestion, SearchSource,
};
pub use standings::{StandingsRules, TieBreak};
pub use time_control::{Allowance, CurrentPeriod, TimeControl, TimeControlError};

pub(crate) use book::{Completion, PromotionRules};
pub(crate) use draws::{AutomaticDraw, Declared, DrawKind, Draws, LosingChances, LosingChancesBar};
pub(crate) use flag::{BothFlags, FlagRules};
pub(crate) use length::in_words;
pub(crate) use offence::{ClaimWindow, Offence, Offences, Remedy};
pub(crate) use position::{Endgame, EndgameClaim, is_dead};
