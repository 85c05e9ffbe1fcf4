//! The TD's own decisions: whether each is in order, and what it does.

use super::conclusion::Conclusion;
use super::decisions::{DecisionStatus, Effect, Replaced};
use super::hearing::Hearing;
use super::opinion::DraftRuling;
use super::{Arbiter, GameContext};
use crate::chess::{BySide, Position, Side};
use crate::decoding::Line;
use crate::events::{
    Action, ActionKind, ActionRefusal, ActionTaken, AlertStatus, DismissalReason, EventSink,
};
use crate::ids::{ActionId, AlertId, RulingId};
use crate::rules::{OffenceKind, Penalty, in_words};
use crate::time::Millis;

impl Arbiter {
    /// Whether the things that a deed names are there, and as it needs them, after `plies`.
    pub fn check(&self, deed: &ActionKind, plies: u32) -> Result<(), ActionRefusal> {
        let stale = |what: &str| Err(ActionRefusal::Stale(what.to_owned()));
        match *deed {
            ActionKind::Accept { ruling } => match self.force_of(ruling)? {
                DecisionStatus::Pending if self.decisions.has_overtaken(ruling) => {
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
                if self.force_of(ruling)? == DecisionStatus::SetAside =>
            {
                stale("that ruling has been set aside")
            }
            ActionKind::Dismiss { alert, .. } if self.decisions.settled(alert).is_some() => {
                stale("that alert has been dealt with")
            }
            ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }
                if self.docket.entry(alert).is_none() =>
            {
                Err(ActionRefusal::Invalid(format!(
                    "this game has no alert {alert}"
                )))
            }
            ActionKind::Undo { ref action } if !self.decisions.can_undo(action, plies) => {
                stale("that action has nothing left to undo, or something later rests on it")
            }
            _ => Ok(()),
        }
    }

    fn force_of(&self, ruling: RulingId) -> Result<DecisionStatus, ActionRefusal> {
        let force = self.decisions.ruling(ruling).map(|it| it.force);
        force.ok_or_else(|| ActionRefusal::Invalid(format!("this game has no ruling {ruling}")))
    }

    /// Returns the scoresheet that is to replace the follower's, if there is one.
    pub fn carry_out(
        &mut self,
        action: Action,
        game: GameContext,
        clerk: &mut EventSink,
    ) -> Option<Line> {
        let added_before = BySide::from_fn(|side| self.decisions.time_added(side));
        let statuses_before: Vec<_> = self.decisions.ruling_statuses().collect();
        let hearing = self.hearing_for(&action);
        let mut taken = self.own_decision(&action, game, clerk);
        let scoresheet = self.give_effect(&action, &taken, game);
        self.remind_of_time(&mut taken, added_before, &action.kind);
        taken.sentences.insert(0, action.in_words());
        let statuses = self.decisions.ruling_statuses();
        let event = ActionTaken {
            action,
            text: taken.text(),
            rulings: Some(
                statuses
                    .filter(|it| !statuses_before.contains(it))
                    .collect(),
            ),
            add_time: taken.effect.add_time,
        };
        let undoable = self
            .decisions
            .undoable(scoresheet.as_ref().unwrap_or(game.line()).len());
        self.announced_undoable = Some(undoable.clone());
        clerk.emit_action(event, undoable);
        if let Some(hearing) = hearing {
            self.hear(hearing, game, clerk);
        }
        self.revise_flags(game, clerk);
        scoresheet
    }

    /// The claim that an action brings, or has heard again.
    fn hearing_for(&self, action: &Action) -> Option<Hearing> {
        match action.kind {
            ActionKind::Claim(claim) => Some(Hearing::new(claim, Some(&action.id))),
            ActionKind::Overrule { ruling, upheld } => {
                let (_, claim) = self.decisions.ruling(ruling)?.ruling?;
                Some(Hearing::overruled(claim, &action.id, upheld?))
            }
            _ => None,
        }
    }

    /// What an action decides by itself, and what there is to say of that.
    fn own_decision(
        &mut self,
        action: &Action,
        game: GameContext,
        clerk: &mut EventSink,
    ) -> DraftRuling {
        match action.kind {
            ActionKind::Dismiss { alert, reason } => dismissal(alert, reason, game),
            ActionKind::Penalty {
                side,
                offence,
                penalty,
            } => {
                let mut opinion = self.own_penalty(side, offence, penalty, game);
                if opinion
                    .complete(&mut self.searches, game.book(), clerk)
                    .is_err()
                {
                    opinion.say(format!(
                        "Enter the result: a loss, or a draw if {} cannot mate.",
                        !side
                    ));
                }
                opinion
            }
            _ => DraftRuling {
                effect: Effect::concluding(action.conclusion()),
                ..DraftRuling::default()
            },
        }
    }

    fn give_effect(
        &mut self,
        action: &Action,
        taken: &DraftRuling,
        game: GameContext,
    ) -> Option<Line> {
        let id = &action.id;
        match &action.kind {
            ActionKind::Accept { ruling } => {
                self.decisions
                    .set_force(*ruling, DecisionStatus::Binding, id)
            }
            ActionKind::Overrule { ruling, .. } => {
                self.decisions
                    .set_force(*ruling, DecisionStatus::SetAside, id)
            }
            ActionKind::Dismiss { .. }
            | ActionKind::Penalty { .. }
            | ActionKind::Result { .. }
            | ActionKind::Annul => {
                self.decisions.add(
                    None,
                    taken.effect.clone(),
                    DecisionStatus::Binding,
                    Some(id),
                );
            }
            ActionKind::SetPosition { fen } => {
                return Some(self.set_position(fen.clone().into(), id, game));
            }
            ActionKind::Undo { action } => return self.decisions.undo(action),
            ActionKind::Claim(_)
            | ActionKind::Note { .. }
            | ActionKind::Take { .. }
            | ActionKind::Details { .. } => {}
        }
        None
    }

    fn set_position(&mut self, position: Position, action: &ActionId, game: GameContext) -> Line {
        let line = game.follower.line_to(position);
        let effect = Effect {
            replaced: Some(Replaced {
                line: game.line().clone(),
                new_len: line.len(),
            }),
            ..Effect::concluding(self.is_over().then(Conclusion::withdrawn))
        };
        self.decisions
            .add(None, effect, DecisionStatus::Binding, Some(action));
        line
    }

    /// With no `penalty`, it is the book's for that offence. It settles the offence's alert, so
    /// that a claim cannot count it again.
    fn own_penalty(
        &self,
        side: Side,
        offence: Option<OffenceKind>,
        penalty: Option<Penalty>,
        game: GameContext,
    ) -> DraftRuling {
        let book = game.book();
        let breach = self
            .decisions
            .breach(side, book.counts_as(offence.unwrap_or(OffenceKind::Other)));
        let by_book = book.offences[breach.kind].penalty(breach.earlier);
        let entry = self
            .alerts_against(side, breach.kind, game)
            .find(|it| it.is_claimable());
        let mut opinion = DraftRuling::default();
        opinion.effect.offence = Some(breach);
        opinion
            .effect
            .settles
            .extend(entry.map(|it| (it.id, AlertStatus::Resolved)));
        match penalty.unwrap_or(by_book) {
            Penalty::None => opinion.say("It is noted, and costs nothing."),
            penalty => opinion.penalise(side, penalty, game.line().position(), book),
        }
        if let Some(conclusion) = &mut opinion.effect.conclusion {
            conclusion.text = format!("The TD penalises {side}. {}", conclusion.text);
        }
        opinion
    }

    /// Accepting, overruling and undoing can change the time that is owed. Only the TD can change
    /// the clock.
    fn remind_of_time(&self, taken: &mut DraftRuling, before: BySide<Millis>, deed: &ActionKind) {
        if matches!(deed, ActionKind::Penalty { .. }) {
            return;
        }
        for side in Side::BOTH {
            match self.decisions.time_added(side).saturating_sub(before[side]) {
                0 => {}
                more @ 1.. => taken.say(format!("Add {} to {side}'s clock.", in_words(more))),
                less => taken.say(format!(
                    "If {side} was given {}, take that off.",
                    in_words(less.saturating_neg())
                )),
            }
        }
    }
}

fn dismissal(alert: AlertId, reason: DismissalReason, game: GameContext) -> DraftRuling {
    let mut opinion = DraftRuling::default();
    opinion.effect.settles.push((alert, AlertStatus::Dismissed));
    if reason == DismissalReason::Adjustment {
        let rule = &game.book().moves.adjusting_rule;
        opinion.say(format!("Adjusting is no touch (rule {rule})."));
    }
    opinion
}
