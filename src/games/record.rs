//! The one fold of a game's events into what the console, reports and PGN show.

use std::sync::Arc;

use boardwatch_core::{
    ActionId, ActionKind, ActionTaken, Conclusion, EventKind, GameNumber, MoveList, Renumbering,
    Ruling, RulingChange, RulingStatus,
};
use serde::Serialize;

use super::event::StoredEvent;
use super::first_release;
use super::moves::RecordedMoves;
use super::recorded::{AlertChange, RecordedAction, RecordedAlert, RecordedRuling, Replaced, When};
use super::summary::GameSummary;

/// One game, as its events tell it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameRecord {
    #[serde(flatten)]
    pub summary: GameSummary,
    #[serde(flatten)]
    pub play: RecordedMoves,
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
    /// Its last event was a decision that the hub carried out.
    #[serde(skip)]
    follows_action: bool,
    #[serde(skip)]
    boards_own: Option<Arc<BoardsOwn>>,
}

/// What a game's board has of it, while the hub's record has been edited in the board's place.
#[derive(Debug, PartialEq)]
struct BoardsOwn {
    play: RecordedMoves,
    plies: u32,
    alert_plies: Vec<u32>,
}

impl GameRecord {
    /// A game with no event yet, and with the details that the TD entered for it during `previous`.
    /// If that is still open, this game is another Pi's, which never had them.
    pub fn after(previous: &GameSummary) -> Self {
        let mut record = Self::default();
        let details = previous.next_details.as_deref().filter(|_| previous.closed);
        record.summary.details = details.cloned().unwrap_or_default();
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

    /// Whether an action has had its effect on the record as it now stands.
    pub fn has_taken(&self, id: &ActionId) -> bool {
        self.action(id).is_some_and(|it| !it.is_overwritten)
    }

    /// The moves, for editing.
    pub fn move_list(&self) -> MoveList {
        self.play.list(self.summary.terms.set_up())
    }

    /// Whether the hub has edited the moves, and the board has said nothing of them since.
    pub fn has_hubs_edits(&self) -> bool {
        self.boards_own.is_some()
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
        self.follow_source_of_moves(&event.kind, stored.is_hubs());
        self.summary.apply(&event.kind, when.at);
        self.play.apply(&event.kind, when);
        match &event.kind {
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
                self.add_action(taken, when, stored.is_hubs());
            }
            EventKind::Result { .. } if self.follows_action || !stored.is_hubs() => {
                self.conclusion = Conclusion::of(&event.kind).filter(|it| !it.is_withdrawal());
            }
            _ => {}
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
        self.follows_action = matches!(&event.kind, EventKind::Action(taken) if stored.is_hubs()
            && (taken.action.kind.is_verdict() || matches!(taken.action.kind, ActionKind::Undo { .. })));
    }

    /// A board's events build on its own moves, so the hub's edits give way when it speaks of them
    /// again. Those that were kept for the board then come back as its own.
    fn follow_source_of_moves(&mut self, event: &EventKind, is_hubs: bool) {
        let bears_on_moves = changes_moves(event);
        if bears_on_moves && is_hubs {
            self.boards_own.get_or_insert_with(|| {
                Arc::new(BoardsOwn {
                    play: self.play.clone(),
                    plies: self.summary.plies,
                    alert_plies: self.alerts.iter().map(|it| it.alert.ply).collect(),
                })
            });
        } else if let Some(own) = self.boards_own.take_if(|_| bears_on_moves) {
            (self.play, self.summary.plies) = (own.play.clone(), own.plies);
            for (recorded, &ply) in self.alerts.iter_mut().zip(&own.alert_plies) {
                recorded.alert.ply = ply;
            }
            for edit in self.actions.iter_mut().filter(|it| it.is_hubs_edit) {
                (edit.undone, edit.is_overwritten) = (true, true);
            }
        }
    }

    /// Keeps each alert and each position to restore with its ply, when an edit has moved that.
    fn renumber(&mut self, moved: &Renumbering) {
        let rulings = self.rulings.iter_mut().map(|it| &mut it.ruling.restore);
        let restores = rulings.chain(self.actions.iter_mut().map(|it| &mut it.taken.restore));
        let plies = restores.flatten().map(|it| &mut it.after_ply);
        for ply in plies.chain(self.alerts.iter_mut().map(|it| &mut it.alert.ply)) {
            *ply = moved.ply(*ply);
        }
    }

    /// Returns the status that the ruling had.
    fn change_ruling(&mut self, RulingChange { id, status }: RulingChange) -> Option<RulingChange> {
        let recorded = self.rulings.iter_mut().rfind(|it| it.ruling.id == id)?;
        let status = recorded.ruling.status.replace(status)?;
        Some(RulingChange { id, status })
    }

    fn add_action(&mut self, taken: &ActionTaken, when: When, is_hubs: bool) {
        let (amends, id) = (self.summary.closed || is_hubs, &taken.action.id);
        (self.actions).retain(|it| !(it.is_hubs_edit && it.taken.action.id == *id));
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
            moves: (amends && taken.renumbered.is_some()).then(|| Arc::new(self.play.clone())),
        };
        taken.renumbered.iter().for_each(|it| self.renumber(it));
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
            is_hubs_edit: is_hubs && taken.renumbered.is_some(),
            is_overwritten: false,
            before,
        });
    }
}

/// Whether an event changes a game's moves, or begins an edit of them.
pub fn changes_moves(event: &EventKind) -> bool {
    match event {
        EventKind::Action(taken) => taken.renumbered.is_some(),
        EventKind::Move(_) | EventKind::TakeBack { .. } | EventKind::Position { .. } => true,
        _ => false,
    }
}
