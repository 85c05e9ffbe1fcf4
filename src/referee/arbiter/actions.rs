//! The TD's own decisions: whether each is in order, and what it does.

use super::conclusion::Conclusion;
use super::decisions::{Effect, Force, Replaced};
use super::hearing::Hearing;
use super::opinion::Opinion;
use super::{Arbiter, Game};
use crate::chess::{BySide, Position, Side};
use crate::referee::clerk::Clerk;
use crate::referee::reading::Line;
use crate::referee::{
    Action, ActionTaken, AlertId, Deed, Dismissal, EventKind, Refusal, RulingId, Status,
};
use crate::rules::{OffenceKind, Penalty, in_words};
use crate::time::Millis;

impl Arbiter {
    /// Whether the things that a deed names are there, and as it needs them, after `plies`.
    pub fn check(&self, deed: &Deed, plies: u32) -> Result<(), Refusal> {
        let stale = |what: &str| Err(Refusal::Stale(what.to_owned()));
        match *deed {
            Deed::Accept { ruling } => match self.force_of(ruling)? {
                Force::Pending if self.decisions.has_overtaken(ruling) => {
                    stale("a later decision has overtaken that ruling")
                }
                Force::Pending => Ok(()),
                Force::Undecided => Err(Refusal::Invalid(
                    "that ruling needs a finding; overrule it with one".into(),
                )),
                Force::Binding | Force::SetAside => stale("that ruling has been dealt with"),
            },
            Deed::Overrule { ruling, .. } if self.force_of(ruling)? == Force::SetAside => {
                stale("that ruling has been set aside")
            }
            Deed::Dismiss { alert, .. } if self.decisions.settled(alert).is_some() => {
                stale("that alert has been dealt with")
            }
            Deed::Dismiss { alert, .. } | Deed::Take { alert }
                if self.docket.entry(alert).is_none() =>
            {
                Err(Refusal::Invalid(format!("this game has no alert {alert}")))
            }
            Deed::Undo { ref action } if !self.decisions.can_undo(action, plies) => {
                stale("that action has nothing left to undo, or something later rests on it")
            }
            _ => Ok(()),
        }
    }

    fn force_of(&self, ruling: RulingId) -> Result<Force, Refusal> {
        let force = self.decisions.ruling(ruling).map(|it| it.force);
        force.ok_or_else(|| Refusal::Invalid(format!("this game has no ruling {ruling}")))
    }

    /// Returns the scoresheet that is to replace the follower's, if there is one.
    pub fn carry_out(&mut self, action: Action, game: Game, clerk: &mut Clerk) -> Option<Line> {
        let added_before = BySide::from_fn(|side| self.decisions.time_added(side));
        let hearing = self.hearing_for(&action);
        let mut taken = self.own_decision(&action, game, clerk);
        let scoresheet = self.give_effect(&action, &taken, game);
        self.remind_of_time(&mut taken, added_before, &action.deed);
        taken.sentences.insert(0, action.in_words());
        clerk.say(EventKind::Action(Box::new(ActionTaken {
            action,
            text: taken.text(),
            add_time: taken.effect.add_time,
        })));
        if let Some(hearing) = hearing {
            self.hear(hearing, game, clerk);
        }
        self.revise_flags(game, clerk);
        scoresheet
    }

    /// The claim that an action brings, or has heard again.
    fn hearing_for(&self, action: &Action) -> Option<Hearing> {
        match action.deed {
            Deed::Claim(claim) => Some(Hearing::new(claim, Some(&action.id))),
            Deed::Overrule { ruling, upheld } => {
                let (_, claim) = self.decisions.ruling(ruling)?.ruling?;
                Some(Hearing::overruled(claim, &action.id, upheld?))
            }
            _ => None,
        }
    }

    /// What an action decides by itself, and what there is to say of that.
    fn own_decision(&mut self, action: &Action, game: Game, clerk: &mut Clerk) -> Opinion {
        match action.deed {
            Deed::Dismiss { alert, reason } => dismissal(alert, reason, game),
            Deed::Penalty {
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
            _ => Opinion {
                effect: Effect::concluding(action.conclusion()),
                ..Opinion::default()
            },
        }
    }

    fn give_effect(&mut self, action: &Action, taken: &Opinion, game: Game) -> Option<Line> {
        let id = action.id.as_str();
        match &action.deed {
            Deed::Accept { ruling } => self.decisions.set_force(*ruling, Force::Binding, id),
            Deed::Overrule { ruling, .. } => self.decisions.set_force(*ruling, Force::SetAside, id),
            Deed::Dismiss { .. } | Deed::Penalty { .. } | Deed::Result { .. } | Deed::Annul => {
                self.decisions
                    .add(None, taken.effect.clone(), Force::Binding, Some(id));
            }
            Deed::SetPosition { fen } => {
                return Some(self.set_position(fen.clone().into(), id, game));
            }
            Deed::Undo { action } => return self.decisions.undo(action),
            Deed::Claim(_) | Deed::Note { .. } | Deed::Take { .. } | Deed::Details { .. } => {}
        }
        None
    }

    fn set_position(&mut self, position: Position, action: &str, game: Game) -> Line {
        let line = game.follower.line_to(position);
        let effect = Effect {
            replaced: Some(Replaced {
                line: game.line().clone(),
                new_len: line.len(),
            }),
            ..Effect::concluding(self.is_over().then(Conclusion::withdrawn))
        };
        self.decisions
            .add(None, effect, Force::Binding, Some(action));
        line
    }

    /// With no `penalty`, it is the book's for that offence. It settles the offence's alert, so
    /// that a claim cannot count it again.
    fn own_penalty(
        &self,
        side: Side,
        offence: Option<OffenceKind>,
        penalty: Option<Penalty>,
        game: Game,
    ) -> Opinion {
        let book = game.book();
        let breach = self
            .decisions
            .breach(side, book.counts_as(offence.unwrap_or(OffenceKind::Other)));
        let by_book = book.offences[breach.kind].penalty(breach.earlier);
        let entry = self
            .alerts_against(side, breach.kind, game)
            .find(|it| it.is_claimable());
        let mut opinion = Opinion::default();
        opinion.effect.offence = Some(breach);
        opinion
            .effect
            .settles
            .extend(entry.map(|it| (it.id, Status::Resolved)));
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
    fn remind_of_time(&self, taken: &mut Opinion, before: BySide<Millis>, deed: &Deed) {
        if matches!(deed, Deed::Penalty { .. }) {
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

fn dismissal(alert: AlertId, reason: Dismissal, game: Game) -> Opinion {
    let mut opinion = Opinion::default();
    opinion.effect.settles.push((alert, Status::Dismissed));
    if reason == Dismissal::Adjustment {
        let rule = &game.book().moves.adjusting_rule;
        opinion.say(format!("Adjusting is no touch (rule {rule})."));
    }
    opinion
}
