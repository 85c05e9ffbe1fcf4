//! The one fold of a game's events into what the console, reports and PGN show.

use boardwatch_core::time::Moment;
use boardwatch_core::{
    ActionKind, ActionTaken, Alert, AlertId, AlertStatus, AlertUpdate, EventKind, MoveMade, Ruling,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::event::StoredEvent;
use super::first_release;
use super::summary::GameSummary;

/// One game, as its events tell it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameRecord {
    #[serde(flatten)]
    pub summary: GameSummary,
    /// The FEN before the first move, once play has begun.
    pub start: Option<String>,
    /// The moves that stand. Any that were taken back have gone.
    pub moves: Vec<RecordedMove>,
    pub alerts: Vec<RecordedAlert>,
    pub rulings: Vec<RecordedRuling>,
    pub actions: Vec<RecordedAction>,
    /// Whether any of its events came from its board. The hub can name a game before then.
    #[serde(skip)]
    is_heard_of: bool,
}

/// When an event was decided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct When {
    pub ms: Moment,
    #[cfg_attr(test, ts(type = "string | null"))]
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedMove {
    #[serde(flatten)]
    pub made: MoveMade,
    #[serde(flatten)]
    pub when: When,
    /// The FEN that the game went on from, if that is not the one that the move left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub then: Option<String>,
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
    /// Whether the referee would undo it, for as long as the game is on the board.
    pub can_undo: bool,
}

impl GameRecord {
    /// A game with no event yet, and with the details that the TD entered for it during `previous`.
    pub fn after(previous: &GameSummary) -> Self {
        let mut record = Self::default();
        record.summary.details = previous
            .next_details
            .as_deref()
            .cloned()
            .unwrap_or_default();
        record
    }

    pub fn is_heard_of(&self) -> bool {
        self.is_heard_of
    }

    /// Takes the game's next event.
    pub fn apply(&mut self, stored: &StoredEvent) {
        self.is_heard_of |= !stored.is_hubs();
        let Some(event) = stored.known() else {
            return;
        };
        let when = When::of(stored);
        self.summary.apply(&event.kind, when.at);
        match &event.kind {
            EventKind::GameStart { fen, .. } => self.start = Some(fen.clone()),
            EventKind::Move(made) => {
                self.moves.retain(|it| it.made.ply < made.ply);
                let (made, then) = (made.clone(), None);
                self.moves.push(RecordedMove { made, when, then });
            }
            EventKind::TakeBack { ply, .. } => self.moves.retain(|it| it.made.ply < *ply),
            EventKind::Position { after_ply, fen } => self.go_on_from(fen, *after_ply),
            EventKind::Alert(alert) => self.alerts.push(RecordedAlert::new(alert, when)),
            EventKind::Ruling(ruling) => {
                let ruling = Ruling::clone(ruling);
                self.rulings.push(RecordedRuling { ruling, when });
            }
            EventKind::Action(taken) => self.add_action(taken, when),
            EventKind::AlertUpdate(_) | EventKind::Result { .. } | EventKind::Game(_) => {}
        }
        if let Some(change) = AlertChange::of(&event.kind)
            && let Some(alert) = self
                .alerts
                .iter_mut()
                .rfind(|it| it.alert.id == change.id())
        {
            alert.apply(change);
        }
        if let Some(undoable) = &event.undoable {
            for action in &mut self.actions {
                action.can_undo = undoable.contains(&action.taken.action.id);
            }
        }
        first_release::fill_in(&event.kind, &mut self.rulings, &mut self.actions);
    }

    fn go_on_from(&mut self, fen: &str, after_ply: u32) {
        self.moves.retain(|it| it.made.ply <= after_ply);
        match self.moves.last_mut() {
            Some(last) => last.then = (last.made.fen != fen).then(|| fen.to_owned()),
            None => self.start = Some(fen.to_owned()),
        }
    }

    fn add_action(&mut self, taken: &ActionTaken, when: When) {
        for change in taken.rulings.iter().flatten() {
            if let Some(it) = self
                .rulings
                .iter_mut()
                .rfind(|it| it.ruling.id == change.id)
            {
                it.ruling.status = Some(change.status);
            }
        }
        if let ActionKind::Undo { action } = &taken.action.kind {
            for earlier in &mut self.actions {
                earlier.undone |= earlier.taken.action.id == *action;
            }
        }
        self.actions.push(RecordedAction {
            taken: taken.clone(),
            when,
            undone: false,
            can_undo: false,
        });
    }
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
