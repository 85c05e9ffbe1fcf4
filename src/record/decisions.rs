//! A game's rulings and the TD's actions, and which of them still stand.

use std::collections::VecDeque;

use serde::Serialize;

use super::When;
use crate::referee::{ActionTaken, Deed, Ruling, RulingId};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Decisions {
    pub rulings: Vec<Ruled>,
    pub actions: Vec<Done>,
    /// The ids of actions whose rulings have not come yet. They come in this order.
    #[serde(skip)]
    unanswered: VecDeque<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ruled {
    #[serde(flatten)]
    pub ruling: Ruling,
    #[serde(flatten)]
    pub when: When,
    pub status: Force,
    /// The id of the action that asked for it.
    pub asked_by: Option<String>,
    /// The actions that changed `status`, each with what it was before.
    #[serde(skip)]
    changed_by: Vec<(String, Force)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Force {
    /// It waits for the TD to accept it, or to make a finding.
    Pending,
    Binding,
    SetAside,
}

#[derive(Clone, Debug, Serialize)]
pub struct Done {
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
        let changed_by = asked_by.iter().map(|id| (id.clone(), Force::SetAside));
        self.rulings.push(Ruled {
            ruling: ruling.clone(),
            when,
            status: if ruling.pending {
                Force::Pending
            } else {
                Force::Binding
            },
            changed_by: changed_by.collect(),
            asked_by,
        });
        self.review();
    }

    pub fn take(&mut self, taken: &ActionTaken, when: When) {
        let id = &taken.action.id;
        match taken.action.deed {
            Deed::Claim(_) => self.unanswered.push_back(id.clone()),
            Deed::Accept { ruling } => self.set_force(ruling, Force::Binding, id),
            Deed::Overrule { ruling, upheld } => {
                self.set_force(ruling, Force::SetAside, id);
                self.unanswered.extend(upheld.map(|_| id.clone()));
            }
            Deed::Undo { ref action } => self.undo(action),
            _ => {}
        }
        self.actions.push(Done {
            taken: taken.clone(),
            when,
            undone: false,
            can_undo: false,
        });
        self.review();
    }

    fn set_force(&mut self, id: RulingId, force: Force, action: &str) {
        if let Some(ruled) = self.rulings.iter_mut().rfind(|it| it.ruling.id == id) {
            ruled.changed_by.push((action.to_owned(), ruled.status));
            ruled.status = force;
        }
    }

    fn undo(&mut self, action: &str) {
        for ruled in &mut self.rulings {
            if let Some((_, force)) = ruled.changed_by.pop_if(|(id, _)| id == action) {
                ruled.status = force;
            }
        }
        for done in &mut self.actions {
            done.undone |= done.taken.action.id == action;
        }
    }

    /// An action can be undone if it decided something, and no later one rests on it.
    fn review(&mut self) {
        for done in &mut self.actions {
            let action = &done.taken.action;
            let decides = !matches!(
                action.deed,
                Deed::Note { .. } | Deed::Take { .. } | Deed::Details { .. } | Deed::Undo { .. }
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
