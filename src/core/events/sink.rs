//! Stamps and numbers the referee's events, and holds them until they are drained.

use serde::{Deserialize, Serialize};

use super::{ActionTaken, Alert, AlertStatus, AlertUpdate, Event, EventKind};
use crate::ids::{ActionId, AlertId, GameNumber, RulingId};
use crate::rules::{EventTerms, SearchQuestion};
use crate::time::Moment;

/// The referee's output that its caller has not yet taken.
#[derive(Default)]
pub struct EventSink {
    /// The time to stamp on events.
    pub now: Moment,
    /// The terms by which the results of the game on the board are scored.
    pub terms: EventTerms,
    pub last_ids: LastIds,
    pub events: Vec<Event>,
    /// Searches that have been asked for.
    pub questions: Vec<SearchQuestion>,
    /// A game's list of undoable actions that changed with no event to carry it.
    unsent_undoable: Option<(GameNumber, Vec<ActionId>)>,
}

/// The last number of each kind that was given out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LastIds {
    /// Games that are over.
    pub games: GameNumber,
    alerts: AlertId,
    rulings: RulingId,
}

impl LastIds {
    pub fn skip_past(&mut self, event: &Event) {
        self.games = self.games.max(event.game_number);
        match &event.kind {
            EventKind::Alert(alert) => self.alerts = self.alerts.max(alert.id),
            EventKind::Ruling(ruling) => self.rulings = self.rulings.max(ruling.id),
            _ => {}
        }
    }
}

impl EventSink {
    /// The number of the game on the board.
    pub fn game_number(&self) -> GameNumber {
        self.last_ids.games.next()
    }

    /// Emits an event of the game on the board.
    pub fn emit(&mut self, mut kind: EventKind) {
        kind.score_by(&self.terms);
        self.emit_for(self.game_number(), kind);
    }

    pub fn emit_for(&mut self, game_number: GameNumber, kind: EventKind) {
        let unsent = self
            .unsent_undoable
            .take_if(|(game, _)| *game == game_number);
        self.events.push(Event {
            kind,
            ms: self.now,
            game_number,
            undoable: unsent.map(|(_, actions)| actions),
        });
    }

    /// Emits an `action` event, which always lists what can be undone in its game.
    pub fn emit_action(&mut self, taken: ActionTaken, undoable: Vec<ActionId>) {
        let game_number = taken.action.game.game_number;
        self.unsent_undoable
            .take_if(|(game, _)| *game == game_number);
        self.events.push(Event {
            kind: EventKind::Action(Box::new(taken)),
            ms: self.now,
            game_number,
            undoable: Some(undoable),
        });
    }

    /// Puts the current game's undoable actions on the event just emitted, or else on its next.
    /// Returns whether an event has them yet.
    pub fn set_undoable(&mut self, actions: Vec<ActionId>) -> bool {
        let game_number = self.game_number();
        self.unsent_undoable = None;
        match self.events.last_mut() {
            Some(last) if (last.game_number, last.ms) == (game_number, self.now) => {
                last.undoable = Some(actions);
            }
            _ => self.unsent_undoable = Some((game_number, actions)),
        }
        self.unsent_undoable.is_none()
    }

    /// Gives the alert its id, and emits it.
    pub fn raise(&mut self, alert: Alert) -> AlertId {
        self.last_ids.alerts = self.last_ids.alerts.next();
        let id = self.last_ids.alerts;
        self.emit(EventKind::Alert(Box::new(Alert { id, ..alert })));
        id
    }

    /// Gives a flag's alert the result and text of `revised`. An alert that has not been drained
    /// yet, as in a replay, is changed in place and needs no update.
    pub fn revise_alert(&mut self, id: AlertId, revised: Alert) {
        let is_it = |kind: &&mut EventKind| matches!(kind, EventKind::Alert(it) if it.id == id);
        match self.events.iter_mut().map(|it| &mut it.kind).find(is_it) {
            Some(unsent) => {
                if let EventKind::Alert(alert) = unsent {
                    (alert.result, alert.text) = (revised.result, revised.text);
                    (alert.account, alert.advice) = (revised.account, revised.advice);
                }
                unsent.score_by(&self.terms);
            }
            None => {
                let update = AlertUpdate {
                    result: revised.result,
                    text: Some(revised.text),
                    account: revised.account,
                    advice: revised.advice,
                    ..AlertUpdate::new(id, AlertStatus::Open)
                };
                self.emit(EventKind::AlertUpdate(update));
            }
        }
    }

    pub fn next_ruling(&mut self) -> RulingId {
        self.last_ids.rulings = self.last_ids.rulings.next();
        self.last_ids.rulings
    }
}
