//! An event as a game's record holds it: with its time, and with what has become of it.

use std::sync::Arc;

use boardwatch_core::time::Moment;
use boardwatch_core::{
    ActionKind, ActionTaken, Alert, AlertId, AlertStatus, AlertUpdate, Conclusion, EventKind,
    Ruling, RulingChange,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::event::StoredEvent;
use super::moves::RecordedMoves;

/// When an event was decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct When {
    pub ms: Moment,
    #[cfg_attr(test, ts(type = "string | null"))]
    pub at: Option<Timestamp>,
}

/// An alert, and what has become of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedAlert {
    #[serde(flatten)]
    pub alert: Alert,
    #[serde(flatten)]
    pub when: When,
    pub status: AlertStatus,
    /// The TD who is dealing with it.
    pub taken_by: Option<String>,
}

/// A ruling, with the status that it has now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedRuling {
    #[serde(flatten)]
    pub ruling: Ruling,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedAction {
    #[serde(flatten)]
    pub taken: ActionTaken,
    #[serde(flatten)]
    pub when: When,
    pub undone: bool,
    /// Whether it would be undone. Unless it `amends`, that holds only while the game is on the board.
    pub can_undo: bool,
    /// It was carried out on the record, and not by the game's referee.
    pub amends: bool,
    /// It changed the moves on the hub's record, and not on its board's.
    #[serde(skip)]
    pub is_hubs_edit: bool,
    /// It is such an edit, and the board's own moves have since taken its place.
    #[serde(skip)]
    pub is_overwritten: bool,
    #[serde(skip)]
    pub(super) before: Replaced,
}

/// What an action replaced, and so what undoing it brings back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Replaced {
    pub conclusion: Option<Conclusion>,
    pub rulings: Vec<RulingChange>,
    /// The moves, if it edited those of a game that no referee had.
    pub moves: Option<Arc<RecordedMoves>>,
}

impl When {
    pub(super) fn of(event: &StoredEvent) -> Self {
        Self {
            ms: event.ms(),
            at: event.at,
        }
    }
}

/// What an event does to an earlier alert.
#[derive(Clone, Copy)]
pub(super) enum AlertChange<'a> {
    Updated(&'a AlertUpdate),
    TakenBy(AlertId, &'a str),
}

impl<'a> AlertChange<'a> {
    pub fn of(event: &'a EventKind) -> Option<Self> {
        match event {
            EventKind::AlertUpdate(update) => Some(Self::Updated(update)),
            EventKind::Action(taken) => match taken.action.kind {
                ActionKind::Take { alert } => Some(Self::TakenBy(alert, &taken.action.td)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn id(self) -> AlertId {
        match self {
            Self::Updated(update) => update.id,
            Self::TakenBy(id, _) => id,
        }
    }
}

impl RecordedAlert {
    pub(super) fn new(alert: &Alert, when: When) -> Self {
        Self {
            alert: alert.clone(),
            when,
            status: AlertStatus::Open,
            taken_by: None,
        }
    }

    pub(super) fn apply(&mut self, change: AlertChange) {
        match change {
            AlertChange::TakenBy(_, td) => self.taken_by = Some(td.to_owned()),
            AlertChange::Updated(update) => {
                self.status = update.status;
                self.alert.action = update.action.unwrap_or(self.alert.action);
                self.alert.result = update.result.or(self.alert.result);
                if let Some(text) = &update.text {
                    self.alert.text.clone_from(text);
                    self.alert.account.clone_from(&update.account);
                    self.alert.advice.clone_from(&update.advice);
                }
            }
        }
    }
}
