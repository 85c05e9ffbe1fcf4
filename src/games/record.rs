//! The one fold of a game's events into what the console, reports and PGN show.

use boardwatch_core::{
    ActionId, ActionKind, ActionTaken, Conclusion, EventKind, GameNumber, Ruling, RulingChange,
    RulingStatus,
};
use serde::Serialize;

use super::event::StoredEvent;
use super::first_release;
use super::recorded::{
    AlertChange, RecordedAction, RecordedAlert, RecordedMove, RecordedRuling, Replaced, When,
};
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
    /// Its number at its board.
    #[serde(skip)]
    number: GameNumber,
    /// The latest result that its referee or an action gave it. The hub can show one ahead of that.
    #[serde(skip)]
    pub(super) conclusion: Option<Conclusion>,
    /// Its last event was an action.
    #[serde(skip)]
    follows_action: bool,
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

    pub fn number(&self) -> GameNumber {
        self.number
    }

    pub fn action(&self, id: &ActionId) -> Option<&RecordedAction> {
        self.actions.iter().find(|it| it.taken.action.id == *id)
    }

    pub(super) fn pending_rulings(&self) -> impl Iterator<Item = &RecordedRuling> + Clone {
        (self.rulings.iter()).filter(|it| it.ruling.status == Some(RulingStatus::Pending))
    }

    /// Takes the game's next event.
    pub fn apply(&mut self, stored: &StoredEvent) {
        self.is_heard_of |= !stored.is_hubs();
        let Some(event) = stored.known() else {
            return;
        };
        if !stored.is_hubs() {
            self.number = event.game_number;
        }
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
                self.rulings.push(RecordedRuling {
                    ruling: Ruling::clone(ruling),
                    when,
                });
                for &id in &ruling.sets_aside {
                    let status = RulingStatus::SetAside;
                    self.change_ruling(RulingChange { id, status });
                }
            }
            EventKind::Action(taken) => {
                self.add_action(taken, when, self.summary.closed || stored.is_hubs());
            }
            EventKind::Result { .. } if self.follows_action || !stored.is_hubs() => {
                self.conclusion = Conclusion::of(&event.kind).filter(|it| !it.is_withdrawal());
            }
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
        let latest = self.undoable_since_it_left().cloned();
        for action in self.actions.iter_mut().filter(|it| it.amends) {
            action.can_undo = latest.as_ref() == Some(&action.taken.action.id);
        }
        self.follows_action = matches!(&event.kind, EventKind::Action(taken)
            if !matches!(taken.action.kind, ActionKind::Take { .. } | ActionKind::Note { .. }));
    }

    fn go_on_from(&mut self, fen: &str, after_ply: u32) {
        self.moves.retain(|it| it.made.ply <= after_ply);
        match self.moves.last_mut() {
            Some(last) => last.then = (last.made.fen != fen).then(|| fen.to_owned()),
            None => self.start = Some(fen.to_owned()),
        }
    }

    /// Returns the status that the ruling had.
    fn change_ruling(&mut self, RulingChange { id, status }: RulingChange) -> Option<RulingChange> {
        let recorded = self.rulings.iter_mut().rfind(|it| it.ruling.id == id)?;
        let status = recorded.ruling.status.replace(status)?;
        Some(RulingChange { id, status })
    }

    fn add_action(&mut self, taken: &ActionTaken, when: When, amends: bool) {
        // The hub can stand in for a board that did take the action, and had not been heard to.
        if self
            .action(&taken.action.id)
            .is_some_and(|it| it.amends != amends)
        {
            return;
        }
        let changes = taken.rulings.iter().flatten();
        let before = Replaced {
            rulings: changes.filter_map(|&it| self.change_ruling(it)).collect(),
            conclusion: self.conclusion.clone(),
        };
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
            amends,
            before,
        });
    }
}
