//! Stamps and numbers what the referee says, and holds it until it is collected.

use serde::{Deserialize, Serialize};

use super::{Alert, AlertStatus, AlertUpdate, Event, EventKind};
use crate::chess::Outcome;
use crate::ids::{AlertId, GameNumber, RulingId};
use crate::rules::SearchQuestion;
use crate::time::Moment;

#[derive(Default)]
pub struct EventSink {
    pub now: Moment,
    pub counts: LastIds,
    pub events: Vec<Event>,
    pub questions: Vec<SearchQuestion>,
}

/// The last number of each kind that was given out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LastIds {
    /// Games that are over.
    pub games: GameNumber,
    alerts: AlertId,
    rulings: RulingId,
}

impl EventSink {
    pub fn game_number(&self) -> GameNumber {
        self.counts.games.next()
    }

    pub fn say(&mut self, kind: EventKind) {
        self.say_of(self.game_number(), kind);
    }

    pub fn say_of(&mut self, game_number: GameNumber, kind: EventKind) {
        self.events.push(Event {
            kind,
            ms: self.now,
            game_number,
            undoable: None,
        });
    }

    /// Gives the alert its id, and says it.
    pub fn raise(&mut self, alert: Alert) -> AlertId {
        self.counts.alerts = self.counts.alerts.next();
        let id = self.counts.alerts;
        self.say(EventKind::Alert(Box::new(Alert { id, ..alert })));
        id
    }

    pub fn update(&mut self, id: AlertId, status: AlertStatus, text: Option<String>) {
        self.say(EventKind::AlertUpdate(AlertUpdate {
            text,
            ..AlertUpdate::new(id, status)
        }));
    }

    /// Adds what a search has found to a flag's alert. If nobody has seen the alert yet, as in a
    /// replay, it goes out complete instead.
    pub fn complete(&mut self, id: AlertId, result: Outcome, text: String) {
        let unsent = self
            .events
            .iter_mut()
            .find_map(|event| match &mut event.kind {
                EventKind::Alert(alert) if alert.id == id => Some(alert),
                _ => None,
            });
        match unsent {
            Some(alert) => (alert.result, alert.text) = (Some(result), text),
            None => {
                let update = AlertUpdate {
                    result: Some(result),
                    text: Some(text),
                    ..AlertUpdate::new(id, AlertStatus::Open)
                };
                self.say(EventKind::AlertUpdate(update));
            }
        }
    }

    pub fn next_ruling(&mut self) -> RulingId {
        self.counts.rulings = self.counts.rulings.next();
        self.counts.rulings
    }
}
