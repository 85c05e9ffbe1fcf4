//! A game's rulings and the TD's actions, and which of them still stand.

use std::collections::VecDeque;

use boardwatch_core::{ActionId, ActionKind, ActionTaken, Ruling, RulingId, RulingStatus};
use serde::Serialize;

use super::When;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Decisions {
    pub rulings: Vec<RecordedRuling>,
    pub actions: Vec<RecordedAction>,
    /// The ids of actions whose rulings have not come yet. They come in this order.
    #[serde(skip)]
    unanswered: VecDeque<ActionId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RecordedRuling {
    #[serde(flatten)]
    pub ruling: Ruling,
    #[serde(flatten)]
    pub when: When,
    #[serde(skip)]
    pub status: RulingStatus,
    #[serde(skip)]
    pub asked_by: Option<ActionId>,
    /// The actions that changed `status`, each with what it was before.
    #[serde(skip)]
    changed_by: Vec<(ActionId, RulingStatus)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RecordedAction {
    #[serde(flatten)]
    pub taken: ActionTaken,
    #[serde(flatten)]
    pub when: When,
    pub undone: bool,
    /// While the game is on the board, that is.
    pub can_undo: bool,
}

impl Decisions {
    pub fn hear(&mut self, ruling: &Ruling, when: When) {
        let asked_by = self.unanswered.pop_front();
        let changed_by = asked_by
            .iter()
            .map(|id| (id.clone(), RulingStatus::SetAside));
        self.rulings.push(RecordedRuling {
            ruling: ruling.clone(),
            when,
            status: if ruling.pending {
                RulingStatus::Pending
            } else {
                RulingStatus::Binding
            },
            changed_by: changed_by.collect(),
            asked_by,
        });
        self.review();
    }

    pub fn take(&mut self, taken: &ActionTaken, when: When) {
        let id = &taken.action.id;
        match taken.action.kind {
            ActionKind::Claim(_) => self.unanswered.push_back(id.clone()),
            ActionKind::Accept { ruling } => self.set_force(ruling, RulingStatus::Binding, id),
            ActionKind::Overrule { ruling, upheld } => {
                self.set_force(ruling, RulingStatus::SetAside, id);
                self.unanswered.extend(upheld.map(|_| id.clone()));
            }
            ActionKind::Undo { ref action } => self.undo(action),
            _ => {}
        }
        self.actions.push(RecordedAction {
            taken: taken.clone(),
            when,
            undone: false,
            can_undo: false,
        });
        self.review();
    }

    fn set_force(&mut self, id: RulingId, force: RulingStatus, action: &ActionId) {
        if let Some(ruled) = self.rulings.iter_mut().rfind(|it| it.ruling.id == id) {
            ruled.changed_by.push((action.to_owned(), ruled.status));
            ruled.status = force;
        }
    }

    fn undo(&mut self, action: &ActionId) {
        for ruled in &mut self.rulings {
            if let Some((_, force)) = ruled.changed_by.pop_if(|(id, _)| id == action) {
                ruled.status = force;
            }
        }
        for done in &mut self.actions {
            done.undone |= done.taken.action.id == *action;
        }
    }

    /// An action can be undone if it decided something, and no later one rests on it.
    fn review(&mut self) {
        for ruled in &mut self.rulings {
            ruled.ruling.status = Some(ruled.status);
            ruled.ruling.asked_by.clone_from(&ruled.asked_by);
        }
        for done in &mut self.actions {
            let action = &done.taken.action;
            let decides = !matches!(
                action.kind,
                ActionKind::Note { .. }
                    | ActionKind::Take { .. }
                    | ActionKind::Details { .. }
                    | ActionKind::Undo { .. }
            );
            let is_built_on = self.rulings.iter().any(|ruled| {
                let mut earlier = ruled.changed_by.iter().rev().skip(1);
                earlier.any(|(id, _)| *id == action.id)
            });
            let is_waiting = self.unanswered.contains(&action.id);
            done.can_undo = decides && !done.undone && !is_built_on && !is_waiting;
        }
    }
}
