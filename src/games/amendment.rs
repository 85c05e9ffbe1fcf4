//! Decisions on a game that has left its board. No referee has it any more, so they are made against
//! its record: at its board, or at the hub if its board no longer can.

use boardwatch_core::chess::Outcome;
use boardwatch_core::time::Moment;
use boardwatch_core::{
    Action, ActionId, ActionKind, ActionRefusal, Admission, AlertStatus, Amendment, Conclusion,
    EndReason, GameDetails, MoveChanges, Ruling, RulingChange, RulingId, RulingStatus,
};

use super::record::GameRecord;
use super::recorded::{RecordedAction, RecordedRuling};

impl GameRecord {
    /// What `action` does to this game. `None` if it has been done already.
    pub fn amend(&self, mut action: Action) -> Result<Option<Amendment>, ActionRefusal> {
        action.check_form()?;
        // The pairings can correct who played a game, but not the terms that it was played under.
        if let (true, ActionKind::Details { details, .. }) = (action.automatic, &mut action.kind) {
            **details = GameDetails {
                players: details.players.clone(),
                ..self.summary.details.clone()
            };
        }
        if self.has_taken(&action.id) || self.admit(&action)? == Admission::AlreadyTaken {
            return Ok(None);
        }
        let (id, kind, ply) = (action.id.clone(), action.kind.clone(), action.ply);
        let mut amendment = Amendment {
            conclusion: self.conclusion_after(&action),
            ..Amendment::plain(action)
        };
        let mut undoable = self.decisions_since_it_left();
        let mut changes = Vec::new();
        let is_undoable = is_undoable(&kind);
        match kind {
            ActionKind::EditMoves(ref edit) => {
                let was = self.move_list();
                let Some(changes) = was.changes_to(&was.edited(edit, Moment::default())?) else {
                    return Ok(None);
                };
                if edit.drop_rest && ply != self.summary.plies {
                    let cause = "the moves have changed meanwhile";
                    return Err(ActionRefusal::Stale(cause.to_owned()));
                }
                change_moves(&mut amendment, changes);
            }
            ActionKind::Accept { ruling } => {
                changes.push(change(ruling, RulingStatus::Binding));
                amendment.conclusion = conclusion_of(&self.ruling(ruling)?.ruling);
            }
            ActionKind::Overrule { ruling, .. } => {
                changes.push(change(ruling, RulingStatus::SetAside));
                let gave_result = self.has_result_from(&self.ruling(ruling)?.ruling);
                amendment.conclusion = gave_result.then(Conclusion::withdrawn);
            }
            ActionKind::Undo { .. } => {
                let before = undoable.next().map(|it| &it.before);
                if let Some(moves) = before.and_then(|it| it.moves.as_ref()) {
                    let earlier = moves.list(self.summary.terms.set_up());
                    let changes = self.move_list().changes_to(&earlier);
                    changes
                        .into_iter()
                        .for_each(|it| change_moves(&mut amendment, it));
                } else if let Some(before) = before {
                    changes.clone_from(&before.rulings);
                    amendment.conclusion = (before.conclusion != self.conclusion).then(|| {
                        before
                            .conclusion
                            .clone()
                            .unwrap_or_else(Conclusion::withdrawn)
                    });
                }
            }
            _ => {}
        }
        let latest = match is_undoable {
            true => Some(id),
            false => undoable.next().map(|it| it.taken.action.id.clone()),
        };
        if kind.is_verdict()
            && (amendment.conclusion.as_ref()).is_some_and(|it| !it.is_withdrawal())
        {
            let decided = changes.first().map(|it| it.id);
            let others = self
                .pending_rulings()
                .filter(|it| Some(it.ruling.id) != decided);
            changes.extend(others.map(|it| change(it.ruling.id, RulingStatus::SetAside)));
        }
        (amendment.taken.rulings, amendment.undoable) = (Some(changes), Vec::from_iter(latest));
        Ok(Some(amendment))
    }

    /// The result that an action enters. One that follows from the pairings gives a game back a
    /// result that it has had, with the reason that it had then.
    pub fn conclusion_after(&self, action: &Action) -> Option<Conclusion> {
        let entered = action.conclusion()?;
        let before = self.actions.iter().rev().map(|it| &it.before.conclusion);
        let mut had = [&self.conclusion].into_iter().chain(before).flatten();
        let is_given_back = |it: &&Conclusion| {
            action.automatic && entered.reason == EndReason::Td && it.result == entered.result
        };
        Some(had.find(is_given_back).cloned().unwrap_or(entered))
    }

    fn admit(&self, action: &Action) -> Result<Admission, ActionRefusal> {
        let stale = |cause: &str| Err(ActionRefusal::Stale(cause.to_owned()));
        let unless = |is_done| match is_done {
            true => Ok(Admission::AlreadyTaken),
            false => Ok(Admission::New),
        };
        match &action.kind {
            _ if action.is_bound_to_ply() && action.ply != self.summary.plies => stale(HAS_LEFT),
            ActionKind::Result { result } if action.automatic => {
                let own = self.conclusion.as_ref().map(|it| it.result);
                unless(own.unwrap_or_default() == *result)
            }
            ActionKind::Result { result } => unless(self.has_from_td(*result)),
            ActionKind::Annul | ActionKind::Note { .. } | ActionKind::EditMoves(_) => {
                Ok(Admission::New)
            }
            ActionKind::Accept { ruling } => {
                let recorded = self.ruling(*ruling)?;
                match recorded.ruling.status {
                    Some(RulingStatus::Binding) => Ok(Admission::AlreadyTaken),
                    Some(RulingStatus::SetAside) => stale("that ruling has been set aside"),
                    _ if recorded.ruling.upheld.is_none() => stale(NEEDS_THE_BOARD),
                    _ if self.is_overtaken(recorded) => {
                        stale("a later decision has overtaken that ruling")
                    }
                    _ => Ok(Admission::New),
                }
            }
            ActionKind::Overrule {
                upheld: Some(true), ..
            } => stale(NEEDS_THE_BOARD),
            ActionKind::Overrule { ruling, upheld } => {
                let is_set_aside =
                    self.ruling(*ruling)?.ruling.status == Some(RulingStatus::SetAside);
                let was_upheld = |it: &RecordedAction| {
                    let upholding = ActionKind::Overrule {
                        ruling: *ruling,
                        upheld: Some(true),
                    };
                    !it.undone && it.taken.action.kind == upholding
                };
                match upheld.is_some() && self.actions.iter().any(was_upheld) {
                    true => stale("that claim has been upheld"),
                    false => unless(is_set_aside),
                }
            }
            ActionKind::Dismiss { alert, .. } => {
                let mut of_play = self.alerts.iter().filter(|it| !it.alert.kind.is_trouble());
                match of_play
                    .rfind(|it| it.alert.id == *alert)
                    .map(|it| it.status)
                {
                    Some(AlertStatus::Resolved) => stale("that alert has been dealt with"),
                    Some(status) => unless(status == AlertStatus::Dismissed),
                    None => stale(HAS_LEFT),
                }
            }
            ActionKind::Details {
                details,
                next: false,
                ..
            } if action.automatic => unless(**details == self.summary.details),
            ActionKind::Details { next: false, .. } => {
                action.kind.check_details(&self.summary.details)
            }
            ActionKind::Undo { action } if self.undoable_since_it_left() == Some(action) => {
                Ok(Admission::New)
            }
            _ => stale(HAS_LEFT),
        }
    }

    /// The one action that can be undone, now that the game has left its board.
    pub(super) fn undoable_since_it_left(&self) -> Option<&ActionId> {
        Some(&self.decisions_since_it_left().next()?.taken.action.id)
    }

    /// Whether a pending ruling could still change the result of a game that has left its board.
    pub(super) fn bears_on_result(&self, recorded: &RecordedRuling) -> bool {
        let differs = (recorded.ruling.result).is_some_and(|it| it != self.summary.result);
        (self.summary.reason.is_none() || differs) && !self.is_overtaken(recorded)
    }

    /// Newest first, less those that have been undone.
    fn decisions_since_it_left(&self) -> impl Iterator<Item = &RecordedAction> {
        let actions = self.actions.iter().rev();
        actions.filter(|it| it.amends && !it.undone && is_undoable(&it.taken.action.kind))
    }

    /// Whether a TD has given the game its result since this ruling. A referee sets such a ruling
    /// aside, but that of release 0.1.0 did not.
    fn is_overtaken(&self, ruling: &RecordedRuling) -> bool {
        let is_later_result = |it: &RecordedAction| {
            !it.undone && it.when.ms > ruling.when.ms && it.taken.action.conclusion().is_some()
        };
        let is_later_ruling = |it: &RecordedRuling| {
            it.ruling.id != ruling.ruling.id && self.has_result_from(&it.ruling)
        };
        self.summary.reason.is_some()
            && (self.actions.iter().any(is_later_result)
                || self.rulings.iter().any(is_later_ruling))
    }

    fn has_result_from(&self, ruling: &Ruling) -> bool {
        ruling.status == Some(RulingStatus::Binding)
            && ruling.result == Some(self.summary.result)
            && self.summary.reason != Some(EndReason::Td)
    }

    fn has_from_td(&self, result: Outcome) -> bool {
        let entered = |it: &Conclusion| (it.result, it.reason) == (result, EndReason::Td);
        self.summary.result == result && self.conclusion.as_ref().is_some_and(entered)
    }

    fn ruling(&self, id: RulingId) -> Result<&RecordedRuling, ActionRefusal> {
        let unknown = || ActionRefusal::Invalid(format!("this game has no ruling {id}"));
        (self.rulings.iter().rfind(|it| it.ruling.id == id)).ok_or_else(unknown)
    }
}

const HAS_LEFT: &str = "that game is no longer on the board";
const NEEDS_THE_BOARD: &str =
    "that game is no longer on the board, so its claim cannot be heard again; enter the result";

fn is_undoable(kind: &ActionKind) -> bool {
    kind.is_verdict() || matches!(kind, ActionKind::EditMoves(_))
}

fn change_moves(amendment: &mut Amendment, changes: MoveChanges) {
    let taken = &mut amendment.taken;
    taken.text = format!("{} {}", taken.text, changes.in_words);
    (taken.renumbered, amendment.moves) = (Some(changes.renumbered), changes.events);
}

fn change(id: RulingId, status: RulingStatus) -> RulingChange {
    RulingChange { id, status }
}

fn conclusion_of(ruling: &Ruling) -> Option<Conclusion> {
    let reason = ruling.reason.unwrap_or(EndReason::Td);
    let text = ruling.reasons.as_ref().unwrap_or(&ruling.text);
    Some(Conclusion {
        forfeit: ruling.forfeit,
        ..Conclusion::new(ruling.result?, reason, text)
    })
}
