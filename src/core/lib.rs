//! Referees a chess game from a sensor board's squares and a clock's readings. It follows the
//! moves, raises alerts for touch-move, illegal moves, displaced pieces and flags, and rules on
//! claims under a rule book. It does no I/O and is told the time.
//!
//! Give a [`Referee`] each [`Input`] with its [`Moment`](time::Moment), and drain its [`Event`]s:
//!
//! ```
//! use boardwatch_core::chess::{BySide, Side};
//! use boardwatch_core::rules::Book;
//! use boardwatch_core::time::Moment;
//! use boardwatch_core::{
//!     AlertKind, Claim, ClaimKind, ClockReading, EventKind, Input, Referee, Settings,
//! };
//! use shakmaty::{Board, Color, Square};
//!
//! let book = Book::named("fide").unwrap();
//! let mut referee = Referee::new(Settings { book, ..Settings::default() });
//! let clock = |running, white| {
//!     let left = BySide { white, black: 300_000 };
//!     Input::Clock(ClockReading { left, running, flags: BySide::default() })
//! };
//!
//! // The pieces are set up, and White's clock is started.
//! referee.handle(Moment(0), Input::Position(Board::new()));
//! referee.handle(Moment(0), clock(None, 300_000));
//! referee.handle(Moment(2_000), clock(Some(Side::White), 300_000));
//!
//! // White moves the knight from g1 to g3, and presses the clock.
//! referee.handle(Moment(3_000), Input::Square(Square::G1, None));
//! referee.handle(Moment(3_500), Input::Square(Square::G3, Some(Color::White.knight())));
//! referee.handle(Moment(4_000), clock(Some(Side::Black), 298_000));
//!
//! // A move is judged shortly after its press, so time must pass even with no input.
//! referee.advance(Moment(6_000));
//! let alert = referee.drain().find_map(|event| match event.kind {
//!     EventKind::Alert(alert) => Some(alert),
//!     _ => None,
//! });
//! let alert = alert.unwrap();
//! assert_eq!((alert.kind, alert.side), (AlertKind::IllegalMove, Some(Side::White)));
//!
//! // Black claims, and is given two minutes.
//! let claim = Claim::new(Side::Black, ClaimKind::IllegalMove);
//! referee.handle(Moment(7_000), Input::Claim(claim));
//! let ruling = referee.drain().find_map(|event| match event.kind {
//!     EventKind::Ruling(ruling) => Some(ruling),
//!     _ => None,
//! });
//! let ruling = ruling.unwrap();
//! assert_eq!((ruling.upheld, ruling.add_time.black), (Some(true), Some(120_000)));
//! ```
//!
//! A live program also does three things. It calls [`Referee::advance`] when
//! [`Referee::next_wake`] comes with no input. It gives each [`Referee::next_question`] to
//! [`search::answer`] on another thread, and hands the answer back as an input. And it stores a
//! [`Checkpoint`] with the events, to resume the game after a restart.
//!
//! # Stability
//!
//! This crate's Rust interface is not yet promised: any release may change it. The JSON forms of
//! events and checkpoints are promised, and only gain fields.

// Each module uses only those above it.
pub mod time;

mod ids;

pub mod chess;

pub mod rules;

pub mod search;

mod settings;

mod terms;

mod events;

mod sensing;

mod decoding;

mod violations;

mod tracking;

mod rulings;

mod referee;

mod movements;

pub mod board_check;

pub use events::{
    Action, ActionKind, ActionRefusal, ActionTaken, AddedTime, Admission, Alert, AlertKind,
    AlertLevel, AlertStatus, AlertUpdate, ByNumber, Claim, ClaimKind, DismissalReason, EndReason,
    Event, EventKind, Evidence, EvidenceStep, FinalRecord, MoveEdit, MoveMade, NewClock,
    Occurrence, Renumbering, RestorePoint, Ruling, RulingChange, RulingStatus, TermsInForce,
    Verdict,
};
pub use ids::{ActionId, AlertId, ChessEventId, GameNumber, RulingId};
pub use movements::{Movements, PutBack, SensedChange};
pub use referee::{
    Amendment, BoardView, Checkpoint, ChessEvents, EquipmentFault, GamePhase, Input, Referee,
};
pub use rulings::{
    ClockDue, Conclusion, EditPreview, KingsInCheck, MoveChanges, MoveList, SideDue,
};
pub use sensing::{ClockReading, SourceLimits};
pub use settings::*;
pub use terms::{GameDetails, GameTerms, Player, Players};
