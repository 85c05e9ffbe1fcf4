//! Referees a chess game from a sensor board's squares and a clock's readings. It does no I/O and
//! is told the time. Begin at [`Referee`].
//!
//! This crate's Rust interface is not yet promised: any release may change it.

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

pub use events::{
    Action, ActionKind, ActionRefusal, ActionTaken, AddedTime, Admission, Alert, AlertKind,
    AlertLevel, AlertStatus, AlertUpdate, ByNumber, Claim, ClaimKind, DismissalReason, EndReason,
    Event, EventKind, Evidence, EvidenceStep, FinalRecord, MoveMade, NewClock, RestorePoint,
    Ruling, RulingChange, RulingStatus, Verdict,
};
pub use ids::{ActionId, AlertId, GameNumber, RulingId};
pub use referee::{BoardView, Checkpoint, EquipmentFault, GamePhase, Input, Referee};
pub use sensing::ClockReading;
pub use settings::*;
pub use terms::{GameDetails, GameTerms, Player, Players};
