//! The rule books, as values. Nothing here knows a book by name, or a game in progress.
//!
//! The only I/O is [`Book::load`] reading a club's file.

mod book;
mod draws;
mod flag;
mod handicap;
mod length;
mod offence;
mod position;
mod poster;
mod shelf;
mod time_control;

pub use book::{Book, Castling, Clock, Completion, Director, Moves, Promotion, TimePressure};
pub use draws::{
    AutomaticDraw, Declared, DrawClaim, DrawKind, Draws, LosingChances, LosingChancesBar,
};
pub use flag::{BothFlags, Flag, MatingMaterial};
pub use handicap::{Entrant, Handicap, HandicapError, Standing};
pub use length::in_words;
pub use offence::{Offence, OffenceKind, Offences, Penalty, Remedy, WhoActs, Window};
pub use position::{
    Answer, Asks, Endgame, EndgameClaim, Inquiry, Question, Reply, Source, is_dead,
};
pub use shelf::BookError;
pub use time_control::{Allowance, Period, Stage, TimeControl, TimeControlError};
