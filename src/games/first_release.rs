//! Works out what release 0.1.0's events leave unsaid: who asked for a ruling, its status, and what
//! can be undone. Such events are in old journals, and come from boards that have not been upgraded.

use boardwatch_core::{ActionKind, EventKind, Ruling, RulingId, RulingStatus};

use super::recorded::{RecordedAction, RecordedRuling};

/// Call it after each `event` has been added. It does nothing for a later release's.
pub fn fill_in(event: &EventKind, rulings: &mut [RecordedRuling], actions: &mut [RecordedAction]) {
    match event {
        EventKind::Ruling(ruling) if ruling.status.is_none() => {
            // Claims are ruled on in the order that they were entered.
            let asker = actions.iter().find(|it| awaits_ruling(it, rulings));
            if let Some(latest) = rulings.last_mut() {
                latest.ruling.asked_by = asker.map(|it| it.taken.action.id.clone());
            }
        }
        EventKind::Action(taken) if taken.rulings.is_none() => {}
        _ => return,
    }
    let mut is_built_on = vec![false; actions.len()];
    for RecordedRuling { ruling, .. } in rulings.iter_mut() {
        let mut status = match ruling.asked_by {
            Some(_) => RulingStatus::SetAside,
            None => first_status(ruling),
        };
        let mut latest = None;
        for (index, action) in actions.iter().enumerate().filter(|(_, it)| !it.undone) {
            if let Some(given) = status_given(action, ruling) {
                status = given;
                if let Some(earlier) = latest.replace(index) {
                    is_built_on[earlier] = true;
                }
            }
        }
        ruling.status = Some(status);
    }
    for (action, is_built_on) in actions.iter_mut().zip(is_built_on) {
        let decides = !matches!(
            action.taken.action.kind,
            ActionKind::Note { .. }
                | ActionKind::Take { .. }
                | ActionKind::Details { .. }
                | ActionKind::Undo { .. }
        );
        action.can_undo =
            decides && !action.undone && !is_built_on && !awaits_ruling(action, rulings);
    }
}

fn awaits_ruling(action: &RecordedAction, rulings: &[RecordedRuling]) -> bool {
    let action = &action.taken.action;
    let asks = matches!(
        action.kind,
        ActionKind::Claim(_)
            | ActionKind::Overrule {
                upheld: Some(_),
                ..
            }
    );
    asks && rulings
        .iter()
        .all(|it| it.ruling.asked_by.as_ref() != Some(&action.id))
}

fn first_status(ruling: &Ruling) -> RulingStatus {
    match ruling.pending {
        true => RulingStatus::Pending,
        false => RulingStatus::Binding,
    }
}

fn status_given(action: &RecordedAction, ruling: &Ruling) -> Option<RulingStatus> {
    let (action, is_it) = (&action.taken.action, |id: RulingId| id == ruling.id);
    match action.kind {
        _ if ruling.asked_by.as_ref() == Some(&action.id) => Some(first_status(ruling)),
        ActionKind::Accept { ruling } if is_it(ruling) => Some(RulingStatus::Binding),
        ActionKind::Overrule { ruling, .. } if is_it(ruling) => Some(RulingStatus::SetAside),
        _ => None,
    }
}
