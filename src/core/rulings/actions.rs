//! What the TD's own decisions do.

use super::alert_log::SubjectState;
use super::claims::{Facts, OpenClaim, UpheldOffence, put_right};
use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::{DecisionStatus, Decisions, Effect, NewLine, Occasion, ReplacedLine};
use super::draft::DraftRuling;
use super::record;
use super::repeats::{self, Precedent};
use super::searches::Searches;
use crate::chess::{BySide, Position, Side};
use crate::decoding::Line;
use crate::events::{
    Action, ActionKind, ActionTaken, AlertStatus, DismissalReason, EventSink, TermsInForce,
};
use crate::ids::{ActionId, AlertId, RulingId};
use crate::rules::{OffenceKind, Penalty, in_words};
use crate::time::Millis;
use crate::tracking::edit::{self, DraftEdit};

/// What an action is going to do, by the facts as they stand before it.
pub struct ActionPlan {
    draft: DraftRuling,
    /// The ruling that a claim takes the place of.
    outdated: Option<RulingId>,
}

pub fn plan(action: &Action, facts: Facts) -> ActionPlan {
    let draft = match action.kind {
        ActionKind::Dismiss { alert, reason } => dismissal(alert, reason, facts.game),
        ActionKind::Penalty {
            side,
            offence,
            penalty,
        } => td_penalty(side, offence, penalty, action, facts),
        _ => DraftRuling {
            effect: Effect::concluding(action.conclusion()),
            ..DraftRuling::default()
        },
    };
    let outdated = match action.kind {
        ActionKind::Claim(claim) => match repeats::of_claim(claim, action, facts) {
            Precedent::Outdated(ruling) => Some(ruling),
            _ => None,
        },
        _ => None,
    };
    ActionPlan { draft, outdated }
}

/// Enters an action among the decisions. Returns its event, and the line that is to replace the
/// tracker's, if there is one.
pub fn apply(
    action: Action,
    ActionPlan {
        mut draft,
        outdated,
    }: ActionPlan,
    decisions: &mut Decisions,
    searches: &mut Searches,
    game: GameContext,
    sink: &mut EventSink,
) -> (ActionTaken, Option<NewLine>) {
    let time_before = BySide::from_fn(|side| decisions.time_added(side));
    let statuses_before: Vec<_> = decisions.ruling_statuses().collect();
    if let ActionKind::Penalty { side, .. } = action.kind
        && draft.complete(searches, game.book(), sink).is_err()
    {
        let winner = !side;
        draft.add(format!(
            "Enter the result: a loss, or a draw if {winner} cannot mate."
        ));
    }
    if let Some(ruling) = outdated {
        decisions.overrule(ruling, None, &action.id);
    }
    let new_line = record_effect(&action, &draft.effect, decisions, game);
    // An undo cannot itself be undone.
    let is_undo = matches!(action.kind, ActionKind::Undo { .. });
    decisions.set_aside_overtaken((!is_undo).then_some(&action.id));
    if !matches!(action.kind, ActionKind::Penalty { .. }) {
        remind_of_time(&mut draft, time_before, decisions);
    }
    let mut renumbered = None;
    if let Some(NewLine::Edited(line)) = &new_line {
        draft.add(record::edit_in_words(game.line(), line));
        renumbered = Some(edit::renumbering(game.line(), line));
    }
    draft.sentences.insert(0, action.in_words());
    let statuses = decisions.ruling_statuses();
    let taken = ActionTaken {
        renumbered,
        in_force: terms_in_force(&action, game),
        action,
        text: draft.text(),
        rulings: Some(
            statuses
                .filter(|it| !statuses_before.contains(it))
                .collect(),
        ),
        add_time: draft.effect.add_time,
        restore: draft.restore,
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
) -> Option<NewLine> {
    let id = &action.id;
    match &action.kind {
        ActionKind::Accept { ruling } => decisions.set_status(*ruling, DecisionStatus::Binding, id),
        ActionKind::Overrule { ruling, upheld } => decisions.overrule(*ruling, *upheld, id),
        ActionKind::Dismiss { .. }
        | ActionKind::Penalty { .. }
        | ActionKind::Result { .. }
        | ActionKind::Annul => {
            decisions.add(None, effect.clone(), DecisionStatus::Binding, Some(id));
        }
        ActionKind::SetPosition { fen } => {
            let position = Position::from_fen(fen.clone(), game.line().position().variant());
            let line = game.tracker.line_to(position, !action.automatic);
            return Some(set_position(line, id, decisions, game));
        }
        ActionKind::EditMoves(edit) => {
            let draft = DraftEdit::new(game.line(), edit, game.sensors.now);
            return Some(edit_moves(draft.ok()?.line().ok()?, id, decisions, game));
        }
        ActionKind::Undo { action } => return decisions.undo(action, game.line()),
        ActionKind::Claim(_)
        | ActionKind::Note { .. }
        | ActionKind::Take { .. }
        | ActionKind::Details { .. } => {}
    }
    None
}

fn set_position(
    line: Line,
    action: &ActionId,
    decisions: &mut Decisions,
    game: GameContext,
) -> NewLine {
    let effect = Effect {
        replaced: Some(ReplacedLine {
            line: game.line().clone(),
            new_len: line.len(),
            by_edit: false,
        }),
        sets_clock: Some(BySide::default()),
        ..Effect::concluding(decisions.is_over().then(Conclusion::withdrawn))
    };
    decisions.add(None, effect, DecisionStatus::Binding, Some(action));
    NewLine::SetUp(line)
}

/// The result stays, unless it was the last position's own and that has changed.
fn edit_moves(
    line: Line,
    action: &ActionId,
    decisions: &mut Decisions,
    game: GameContext,
) -> NewLine {
    let is_void = !line.ends_like(game.line())
        && decisions
            .conclusion()
            .is_some_and(Conclusion::is_on_the_board);
    let effect = Effect {
        replaced: Some(ReplacedLine {
            line: game.line().clone(),
            new_len: line.len(),
            by_edit: true,
        }),
        ..Effect::concluding(is_void.then(Conclusion::withdrawn))
    };
    decisions.add(None, effect, DecisionStatus::Binding, Some(action));
    NewLine::Edited(line)
}

/// What new details have made of a game's terms, which its start has told. A game that is only being
/// taken from its pairing keeps those that it was played under.
fn terms_in_force(action: &Action, game: GameContext) -> Option<TermsInForce> {
    let ActionKind::Details {
        details,
        next: false,
        ..
    } = &action.kind
    else {
        return None;
    };
    let leaves_pairing = action.automatic && details.players == Default::default();
    (game.sheet().has_begun() && !leaves_pairing).then(|| TermsInForce {
        book: game.book().name.clone(),
        time_control: game.terms.time_control.clone(),
        terms: game.terms.event,
    })
}

/// A penalty that the TD gives unasked: with no `penalty`, the book's for that offence. It settles
/// the offence's alert, so that a claim cannot count it again, and puts back what a ruling would.
fn td_penalty(
    side: Side,
    offence: Option<OffenceKind>,
    penalty: Option<Penalty>,
    action: &Action,
    facts: Facts,
) -> DraftRuling {
    let Facts {
        game, decisions, ..
    } = facts;
    let book = game.book();
    let counted =
        decisions.next_offence(side, book.counts_as(offence.unwrap_or(OffenceKind::Other)));
    let by_book = book.offences[counted.kind].penalty(counted.earlier);
    let alert = repeats::alert_penalised(side, counted.kind, action, facts);
    let open = alert.filter(|it| it.is_claimable());
    let mut draft = DraftRuling::default();
    draft.effect.offence = Some(counted);
    draft.effect.occasion = Some(Occasion::now(alert.map(|it| it.id), game));
    draft.effect.chosen_penalty = penalty;
    draft.settle(open.map(|it| it.id), AlertStatus::Resolved);
    let penalty = penalty.unwrap_or(by_book);
    if let Some(alert) = open.filter(|it| it.subject == SubjectState::Stands)
        && alert.can_be_acted_on(decisions, game)
        && !penalty.ends_game()
    {
        let upheld = UpheldOffence {
            offence: alert.offence.unwrap_or(counted.kind),
            side,
            ply: alert.ply,
            alert: Some(alert),
        };
        put_right(&mut draft, upheld, facts);
    }
    match penalty {
        Penalty::None => draft.add("It is noted, and costs nothing."),
        penalty => draft.penalise(side, penalty, game.line().position(), book),
    }
    if let Some(conclusion) = (draft.effect.conclusion.as_mut()).filter(|it| !it.is_withdrawal()) {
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
