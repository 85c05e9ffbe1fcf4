//! What a game's events add up to, for the console, for reports and for PGN. It does no I/O.
//!
//! Give each [`Fact`] of one game, in order, to [`Record::apply`]. A [`Ledger`] does that for every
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

use jiff::Timestamp;
use serde::Serialize;

pub use fact::Fact;
pub use fact::is_trouble;
pub use ledger::{Filed, Ledger};
pub use lifts::Hands;
pub use pgn::Pgn;
pub use queue::{Item, Subject};
pub use summary::Summary;

use crate::referee::{AlertId, AlertUpdate, Deed, Details, EventKind, MoveMade, Status};
use crate::time::Moment;
use decisions::Decisions;
use fact::{Alert, Said};

/// One game, as its events tell it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Record {
    #[serde(flatten)]
    pub summary: Summary,
    /// The FEN before the first move, once play has begun.
    pub start: Option<String>,
    /// Those that stand. Any that were taken back have gone.
    pub moves: Vec<Played>,
    pub alerts: Vec<Incident>,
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
pub struct Played {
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
pub struct Incident {
    #[serde(flatten)]
    pub alert: Alert,
    #[serde(flatten)]
    pub when: When,
    pub status: Status,
    /// The TD who is dealing with it.
    pub taken_by: Option<String>,
}

impl Record {
    /// `details` are what the game before it left for it, in [`Summary::next_details`].
    pub fn new(details: Details) -> Self {
        Self {
            summary: Summary {
                details,
                ..Summary::default()
            },
            ..Self::default()
        }
    }

    pub fn apply(&mut self, fact: &Fact) {
        self.summary.apply(fact);
        match &fact.said {
            Said::Alert(alert) => self.alerts.push(Incident::new(alert, fact.when)),
            Said::Other(event) => self.follow(event, fact.when),
        }
    }

    fn follow(&mut self, event: &EventKind, when: When) {
        match event {
            EventKind::GameStart { fen, .. } => self.start = Some(fen.clone()),
            EventKind::Move(made) => {
                self.moves.retain(|played| played.made.ply < made.ply);
                let (made, then) = (made.clone(), None);
                self.moves.push(Played { made, when, then });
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
                if let Deed::Take { alert } = taken.action.deed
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

    fn incident(&mut self, id: AlertId) -> Option<&mut Incident> {
        self.alerts.iter_mut().rfind(|it| it.alert.id == id)
    }
}

impl Incident {
    fn new(alert: &Alert, when: When) -> Self {
        Self {
            alert: alert.clone(),
            when,
            status: Status::Open,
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
