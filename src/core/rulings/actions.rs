//! The TD's own decisions: whether each is in order, and what it does.

use super::alert_log::AlertLog;
use super::claims::OpenClaim;
use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::{DecisionStatus, Decisions, Effect, ReplacedLine};
use super::draft::DraftRuling;
use super::searches::Searches;
use crate::chess::{BySide, Position, Side};
use crate::decoding::Line;
use crate::events::{
    Action, ActionKind, ActionRefusal, ActionTaken, AlertStatus, DismissalReason, EventSink,
};
use crate::ids::{ActionId, AlertId, RulingId};
use crate::rules::{OffenceKind, Penalty, in_words};
use crate::time::Millis;

/// Whether the ruling, alert or action that `kind` names is in a state to allow it. The game has
/// `plies` plies.
pub fn check(
    kind: &ActionKind,
    decisions: &Decisions,
    alerts: &AlertLog,
    plies: u32,
) -> Result<(), ActionRefusal> {
    let stale = |what: &str| Err(ActionRefusal::Stale(what.to_owned()));
    match *kind {
        ActionKind::Accept { ruling } => match status_of(ruling, decisions)? {
            DecisionStatus::Pending if decisions.is_overtaken(ruling) => {
                stale("a later decision has overtaken that ruling")
            }
            DecisionStatus::Pending => Ok(()),
            DecisionStatus::Undecided => Err(ActionRefusal::Invalid(
                "that ruling needs a finding; overrule it with one".into(),
            )),
            DecisionStatus::Binding | DecisionStatus::SetAside => {
                stale("that ruling has been dealt with")
            }
        },
        ActionKind::Overrule { ruling, .. }
            if status_of(ruling, decisions)? == DecisionStatus::SetAside =>
        {
            stale("that ruling has been set aside")
        }
        ActionKind::Dismiss { alert, .. } if decisions.settled(alert).is_some() => {
            stale("that alert has been dealt with")
        }
        ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }
            if alerts.get(alert).is_none() =>
        {
            Err(ActionRefusal::Invalid(format!(
                "this game has no alert {alert}"
            )))
        }
        ActionKind::Undo { ref action } if !decisions.can_undo(action, plies) => {
            stale("that action has nothing left to undo, or something later rests on it")
        }
        _ => Ok(()),
    }
}

fn status_of(ruling: RulingId, decisions: &Decisions) -> Result<DecisionStatus, ActionRefusal> {
    let status = decisions.ruling(ruling).map(|it| it.status);
    status.ok_or_else(|| ActionRefusal::Invalid(format!("this game has no ruling {ruling}")))
}

/// Enters an action among the decisions. Returns its event, and the line that is to replace the
/// tracker's, if there is one.
pub fn apply(
    action: Action,
    decisions: &mut Decisions,
    alerts: &AlertLog,
    searches: &mut Searches,
    game: GameContext,
    sink: &mut EventSink,
) -> (ActionTaken, Option<Line>) {
    let time_before = BySide::from_fn(|side| decisions.time_added(side));
    let statuses_before: Vec<_> = decisions.ruling_statuses().collect();
    let mut draft = match action.kind {
        ActionKind::Dismiss { alert, reason } => dismissal(alert, reason, game),
        ActionKind::Penalty {
            side,
            offence,
            penalty,
        } => {
            let mut draft = td_penalty(side, offence, penalty, decisions, alerts, game);
            if draft.complete(searches, game.book(), sink).is_err() {
                let winner = !side;
                draft.add(format!(
                    "Enter the result: a loss, or a draw if {winner} cannot mate."
                ));
            }
            draft
        }
        _ => DraftRuling {
            effect: Effect::concluding(action.conclusion()),
            ..DraftRuling::default()
        },
    };
    let new_line = record_effect(&action, &draft.effect, decisions, game);
    if !matches!(action.kind, ActionKind::Penalty { .. }) {
        remind_of_time(&mut draft, time_before, decisions);
    }
    draft.sentences.insert(0, action.in_words());
    let statuses = decisions.ruling_statuses();
    let taken = ActionTaken {
        action,
        text: draft.text(),
        rulings: Some(
            statuses
                .filter(|it| !statuses_before.contains(it))
                .collect(),
        ),
        add_time: draft.effect.add_time,
    };
    (taken, new_line)
}

/// The claim that an action brings, or has ruled on again.
pub fn claim_of(action: &Action, decisions: &Decisions) -> Option<OpenClaim> {
    match action.kind {
        ActionKind::Claim(claim) => Some(OpenClaim::new(claim, Some(&action.id))),
        ActionKind::Overrule { ruling, upheld } => {
            let (_, claim) = decisions.ruling(ruling)?.ruling?;
            Some(OpenClaim::overruled(claim, &action.id, upheld?))
        }
        _ => None,
    }
}

fn record_effect(
    action: &Action,
    effect: &Effect,
    decisions: &mut Decisions,
    game: GameContext,
) -> Option<Line> {
    let id = &action.id;
    match &action.kind {
        ActionKind::Accept { ruling } => decisions.set_status(*ruling, DecisionStatus::Binding, id),
        ActionKind::Overrule { ruling, .. } => {
            decisions.set_status(*ruling, DecisionStatus::SetAside, id)
        }
        ActionKind::Dismiss { .. }
        | ActionKind::Penalty { .. }
        | ActionKind::Result { .. }
        | ActionKind::Annul => {
            decisions.add(None, effect.clone(), DecisionStatus::Binding, Some(id));
        }
        ActionKind::SetPosition { fen } => {
            let position = Position::from_fen(fen.clone(), game.line().position().variant());
            return Some(set_position(position, id, decisions, game));
        }
        ActionKind::Undo { action } => return decisions.undo(action),
        ActionKind::Claim(_)
        | ActionKind::Note { .. }
        | ActionKind::Take { .. }
        | ActionKind::Details { .. } => {}
    }
    None
}

fn set_position(
    position: Position,
    action: &ActionId,
    decisions: &mut Decisions,
    game: GameContext,
) -> Line {
    let line = game.tracker.line_to(position);
    let effect = Effect {
        replaced: Some(ReplacedLine {
            line: game.line().clone(),
            new_len: line.len(),
        }),
        sets_clock: Some(BySide::default()),
        ..Effect::concluding(decisions.is_over().then(Conclusion::withdrawn))
    };
    decisions.add(None, effect, DecisionStatus::Binding, Some(action));
    line
}

/// A penalty that the TD gives unasked: with no `penalty`, the book's for that offence. It settles
/// the offence's alert, so that a claim cannot count it again.
fn td_penalty(
    side: Side,
    offence: Option<OffenceKind>,
    penalty: Option<Penalty>,
    decisions: &Decisions,
    alerts: &AlertLog,
    game: GameContext,
) -> DraftRuling {
    let book = game.book();
    let counted =
        decisions.next_offence(side, book.counts_as(offence.unwrap_or(OffenceKind::Other)));
    let by_book = book.offences[counted.kind].penalty(counted.earlier);
    let alert = alerts
        .unsettled_against(side, counted.kind, decisions, book)
        .find(|it| it.is_claimable());
    let mut draft = DraftRuling::default();
    draft.effect.offence = Some(counted);
    draft.settle(alert.map(|it| it.id), AlertStatus::Resolved);
    match penalty.unwrap_or(by_book) {
        Penalty::None => draft.add("It is noted, and costs nothing."),
        penalty => draft.penalise(side, penalty, game.line().position(), book),
    }
    if let Some(conclusion) = &mut draft.effect.conclusion {
        conclusion.text = format!("The TD penalises {side}. {}", conclusion.text);
    }
    draft
}

/// Tells the TD how to change the clock, if accepting, overruling or undoing has changed the time
/// that a side is owed.
fn remind_of_time(draft: &mut DraftRuling, before: BySide<Millis>, decisions: &Decisions) {
    for side in Side::BOTH {
        match decisions.time_added(side).saturating_sub(before[side]) {
            0 => {}
            more @ 1.. => draft.add(format!("Add {} to {side}'s clock.", in_words(more))),
            less => draft.add(format!(
                "If {side} was given {}, take that off.",
                in_words(less.saturating_neg())
            )),
        }
    }
}

fn dismissal(alert: AlertId, reason: DismissalReason, game: GameContext) -> DraftRuling {
    let mut draft = DraftRuling::default();
    draft.settle(Some(alert), AlertStatus::Dismissed);
    if reason == DismissalReason::Adjustment {
        let rule = &game.book().moves.adjusting_rule;
        draft.add(format!("Adjusting is no touch (rule {rule})."));
    }
    draft
}
