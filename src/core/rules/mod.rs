//! The rule books, as values. Nothing here knows a book by name, or a game in progress.

mod book;
mod describe;
mod draws;
mod flag;
mod handicap;
mod length;
mod load;
mod offence;
mod position;
mod time_control;

pub use book::{Book, Castling, Clock, Completion, Director, Moves, Promotion, TimePressure};
pub use draws::{
    AutomaticDraw, Declared, DrawClaim, DrawKind, Draws, LosingChances, LosingChancesBar,
};
pub use flag::{BothFlags, Flag, MatingMaterial};
pub use handicap::{Entrant, Handicap, HandicapError, RatingStatus};
pub use length::in_words;
pub use load::BookError;
pub use offence::{ClaimWindow, Offence, OffenceKind, Offences, Penalty, Remedy, WhoActs};
pub use position::{
    Endgame, EndgameClaim, Inquiry, SearchAnswer, SearchFinding, SearchGoal, SearchQuestion,
    SearchSource, is_dead,
};
pub use time_control::{Allowance, Period, Stage, TimeControl, TimeControlError};
