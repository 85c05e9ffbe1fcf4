//! Whether a TD's action is in order. It belongs to its game, alert or ruling, so moves that the TD has
//! not seen matter only where they would change what it means.

use super::claims::{ClaimQueue, Facts, effect_if_upheld};
use super::decisions::{Decision, DecisionStatus};
use super::repeats::{self, Precedent};
use crate::chess::Outcome;
use crate::events::{Action, ActionKind, ActionRefusal, Admission, AlertStatus, Claim, EndReason};
use crate::ids::RulingId;
use crate::rules::OffenceKind::{self, Annoyance, Banging, BlockedPress, ClockKnocked};
use crate::tracking::edit::{DraftEdit, is_told_alike};

type Answer = Result<Admission, ActionRefusal>;

impl<G> Action<G> {
    /// Whether it ends a game on the strength of how that stood at `ply`, and so lapses once a move
    /// is made. A no-show's game becomes the next pair's, with nothing but their first move to show it.
    pub fn is_bound_to_ply(&self) -> bool {
        self.automatic && matches!(self.kind, ActionKind::Result { .. } | ActionKind::Annul)
    }
}

pub fn check(action: &Action, waiting: &ClaimQueue, facts: Facts) -> Answer {
    let (decisions, plies) = (facts.decisions, facts.game.line().len());
    let moved_on = || stale(&format!("the game is at ply {plies}, not {}", action.ply));
    match action.kind {
        _ if action.is_bound_to_ply() && action.ply != facts.game.line_on_board().len() => {
            moved_on()
        }
        ActionKind::Claim(claim) if waiting.contains(claim) => Ok(Admission::AlreadyTaken),
        ActionKind::Claim(claim) => match admit(repeats::of_claim(claim, action, facts))? {
            Admission::New if action.ply != plies && !can_wait(claim, action, facts) => moved_on(),
            admission => Ok(admission),
        },
        ActionKind::Penalty {
            side,
            offence,
            penalty,
        } => {
            let kind = (facts.game.book()).counts_as(offence.unwrap_or(OffenceKind::Other));
            admit(repeats::of_penalty(side, kind, penalty, action, facts))
        }
        ActionKind::Accept { ruling } => match find(ruling, facts)?.status {
            DecisionStatus::Pending if decisions.is_overtaken(ruling) => {
                stale("a later decision has overtaken that ruling")
            }
            DecisionStatus::Pending => Ok(Admission::New),
            DecisionStatus::Binding => Ok(Admission::AlreadyTaken),
            DecisionStatus::SetAside => stale("that ruling has been set aside"),
            DecisionStatus::Undecided => Err(ActionRefusal::Invalid(
                "that ruling needs a finding; overrule it with one".into(),
            )),
        },
        ActionKind::Overrule { ruling, upheld } => match find(ruling, facts)? {
            it if it.status != DecisionStatus::SetAside => Ok(Admission::New),
            it if it.overruled_with == upheld => Ok(Admission::AlreadyTaken),
            _ => stale("that ruling has been set aside"),
        },
        ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }
            if facts.alerts.get(alert).is_none() =>
        {
            Err(ActionRefusal::Invalid(format!(
                "this game has no alert {alert}"
            )))
        }
        ActionKind::Dismiss { alert, .. } => match decisions.settled(alert) {
            None => Ok(Admission::New),
            Some(AlertStatus::Dismissed) => Ok(Admission::AlreadyTaken),
            Some(_) => stale("that alert has been dealt with"),
        },
        ActionKind::Result { result }
            if decisions.conclusion().is_some_and(|it| {
                it.result == result && (it.reason == EndReason::Td || action.automatic)
            }) =>
        {
            Ok(Admission::AlreadyTaken)
        }
        ActionKind::Result {
            result: Outcome::Unknown,
        } if action.automatic && !decisions.is_over() => Ok(Admission::AlreadyTaken),
        ActionKind::SetPosition { .. } if action.ply != plies => moved_on(),
        ActionKind::EditMoves(ref edit) if edit.drop_rest && action.ply != plies => moved_on(),
        ActionKind::EditMoves(ref edit) => {
            let (was, now) = (facts.game.line(), facts.game.sensors.now);
            match is_told_alike(was, &DraftEdit::new(was, edit, now)?.line()?) {
                true => Ok(Admission::AlreadyTaken),
                false => Ok(Admission::New),
            }
        }
        ActionKind::Undo { ref action } if !decisions.can_undo(action, facts.game.line()) => {
            stale("that action has nothing left to undo, or something later rests on it")
        }
        _ => Ok(Admission::New),
    }
}

/// Whether a claim means the same after further moves: it is about conduct, or about an alert that
/// can still be claimed.
fn can_wait(claim: Claim, action: &Action, facts: Facts) -> bool {
    let upheld = effect_if_upheld(claim, facts);
    let alert = upheld.alert().and_then(|it| facts.alerts.get(it));
    let offence = upheld.offence.map(|it| it.kind);
    matches!(
        offence,
        Some(ClockKnocked | BlockedPress | Banging | Annoyance)
    ) || alert.is_some_and(|it| it.is_claimable() && it.was_raised_by(action.ply))
}

fn admit(precedent: Precedent) -> Answer {
    match precedent {
        Precedent::None | Precedent::Outdated(_) => Ok(Admission::New),
        Precedent::Same => Ok(Admission::AlreadyTaken),
        Precedent::Conflict(cause) => stale(cause),
    }
}

fn find(ruling: RulingId, facts: Facts<'_>) -> Result<&Decision, ActionRefusal> {
    let unknown = || ActionRefusal::Invalid(format!("this game has no ruling {ruling}"));
    facts.decisions.ruling(ruling).ok_or_else(unknown)
}

fn stale(cause: &str) -> Answer {
    Err(ActionRefusal::Stale(cause.to_owned()))
}
