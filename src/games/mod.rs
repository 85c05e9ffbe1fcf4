//! What a game's events add up to, for the console, for reports and for PGN. It does no I/O.
//!
//! Give each [`Fact`] of one game, in order, to [`GameRecord::apply`]. A [`Ledger`] does that for every
//! game of a hall, and holds little of those that are over.

mod decisions;
mod fact;
mod ledger;
mod lifts;
mod pgn;
mod queue;
mod summary;
#[cfg(test)]
mod tests;

use boardwatch_core::time::Moment;
use boardwatch_core::{
    ActionKind, AlertId, AlertStatus, AlertUpdate, EventKind, GameDetails, MoveMade,
};
use jiff::Timestamp;
use serde::Serialize;

pub use fact::Fact;
pub use fact::is_trouble;
pub use ledger::{Filed, Ledger};
pub use lifts::HandMovements;
pub use pgn::Pgn;
pub use queue::{QueueItem, QueueSubject};
pub use summary::GameSummary;

use decisions::Decisions;
use fact::{Alert, Said};

/// One game, as its events tell it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GameRecord {
    #[serde(flatten)]
    pub summary: GameSummary,
    /// The FEN before the first move, once play has begun.
    pub start: Option<String>,
    /// Those that stand. Any that were taken back have gone.
    pub moves: Vec<RecordedMove>,
    pub alerts: Vec<RecordedAlert>,
    #[serde(flatten)]
    decisions: Decisions,
}

/// When something was decided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct When {
    pub ms: Moment,
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RecordedMove {
    #[serde(flatten)]
    pub made: MoveMade,
    #[serde(flatten)]
    pub when: When,
    /// The FEN that the game went on from, if that is not the one that the move left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<String>,
}

/// An alert, and what has become of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RecordedAlert {
    #[serde(flatten)]
    pub alert: Alert,
    #[serde(flatten)]
    pub when: When,
    pub status: AlertStatus,
    /// The TD who is dealing with it.
    pub taken_by: Option<String>,
}

impl GameRecord {
    /// `details` are what the game before it left for it, in [`GameSummary::next_details`].
    pub fn new(details: GameDetails) -> Self {
        Self {
            summary: GameSummary {
                details,
                ..GameSummary::default()
            },
            ..Self::default()
        }
    }

    pub fn apply(&mut self, fact: &Fact) {
        self.summary.apply(fact);
        match &fact.said {
            Said::Alert(alert) => self.alerts.push(RecordedAlert::new(alert, fact.when)),
            Said::Other(event) => self.follow(event, fact.when),
        }
    }

    fn follow(&mut self, event: &EventKind, when: When) {
        match event {
            EventKind::GameStart { fen, .. } => self.start = Some(fen.clone()),
            EventKind::Move(made) => {
                self.moves.retain(|played| played.made.ply < made.ply);
                let (made, then) = (made.clone(), None);
                self.moves.push(RecordedMove { made, when, then });
            }
            EventKind::TakeBack { ply, .. } => self.moves.retain(|played| played.made.ply < *ply),
            EventKind::Position { after_ply, fen } => self.go_on_from(fen, *after_ply),
            EventKind::AlertUpdate(update) => {
                if let Some(incident) = self.incident(update.id) {
                    incident.update(update);
                }
            }
            EventKind::Ruling(ruling) => self.decisions.hear(ruling, when),
            EventKind::Action(taken) => {
                if let ActionKind::Take { alert } = taken.action.kind
                    && let Some(incident) = self.incident(alert)
                {
                    incident.taken_by = Some(taken.action.td.clone());
                }
                self.decisions.take(taken, when);
            }
            _ => {}
        }
    }

    fn go_on_from(&mut self, fen: &str, after_ply: u32) {
        self.moves.retain(|played| played.made.ply <= after_ply);
        match self.moves.last_mut() {
            Some(last) => last.then = (last.made.fen != fen).then(|| fen.to_owned()),
            None => self.start = Some(fen.to_owned()),
        }
    }

    fn incident(&mut self, id: AlertId) -> Option<&mut RecordedAlert> {
        self.alerts.iter_mut().rfind(|it| it.alert.id == id)
    }
}

impl RecordedAlert {
    fn new(alert: &Alert, when: When) -> Self {
        Self {
            alert: alert.clone(),
            when,
            status: AlertStatus::Open,
            taken_by: None,
        }
    }

    fn update(&mut self, update: &AlertUpdate) {
        self.status = update.status;
        self.alert.result = update.result.or(self.alert.result);
        if let Some(text) = &update.text {
            self.alert.text.clone_from(text);
        }
    }
}
