//! Stamps and numbers what the referee says, and holds it until it is collected.

use serde::{Deserialize, Serialize};

use super::{Alert, AlertId, AlertUpdate, Event, EventKind, GameNumber, RulingId, Status};
use crate::chess::Outcome;
use crate::rules::Question;
use crate::time::Moment;

#[derive(Default)]
pub struct Clerk {
    pub now: Moment,
    pub counts: Counts,
    pub events: Vec<Event>,
    pub questions: Vec<Question>,
}

/// The last number of each kind that was given out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    /// Games that are over.
    pub games: GameNumber,
    alerts: AlertId,
    rulings: RulingId,
}

impl Clerk {
    pub fn game_number(&self) -> GameNumber {
        self.counts.games.saturating_add(1)
    }

    pub fn say(&mut self, kind: EventKind) {
        self.say_of(self.game_number(), kind);
    }

    pub fn say_of(&mut self, game_number: GameNumber, kind: EventKind) {
        self.events.push(Event {
            kind,
            ms: self.now,
            game_number,
        });
    }

    /// Gives the alert its id, and says it.
    pub fn raise(&mut self, alert: Alert) -> AlertId {
        self.counts.alerts = self.counts.alerts.saturating_add(1);
        let id = self.counts.alerts;
        self.say(EventKind::Alert(Box::new(Alert { id, ..alert })));
        id
    }

    pub fn update(&mut self, id: AlertId, status: Status, text: Option<String>) {
        self.say(EventKind::AlertUpdate(AlertUpdate {
            id,
            status,
            result: None,
            text,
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
                    id,
                    status: Status::Open,
                    result: Some(result),
                    text: Some(text),
                };
                self.say(EventKind::AlertUpdate(update));
            }
        }
    }

    pub fn next_ruling(&mut self) -> RulingId {
        self.counts.rulings = self.counts.rulings.saturating_add(1);
        self.counts.rulings
    }
}
