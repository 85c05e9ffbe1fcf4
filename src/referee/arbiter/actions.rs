//! The TD's own decisions: whether each is in order, and what it does.

use super::decisions::{Effect, Force};
use super::hearing::{Hearing, Opinion};
use super::{Arbiter, Game, Verdict};
use crate::chess::{Outcome, Position, Side};
use crate::referee::clerk::Clerk;
use crate::referee::reading::Line;
use crate::referee::{Action, ActionTaken, Deed, Dismissal, Ending, EventKind, Refusal, Status};
use crate::rules::{OffenceKind, Penalty};

/// What an action asks of the rest of the referee.
pub enum Instruction {
    Overwrite(Line),
}

impl Arbiter {
    /// Whether the things that a deed names are there, and as it needs them.
    pub fn check(&self, deed: &Deed) -> Result<(), Refusal> {
        let force = |id| {
            self.decisions
                .ruling(id)
                .map(|it| it.force)
                .ok_or_else(|| Refusal::Invalid(format!("this game has no ruling {id}")))
        };
        let stale = |what: &str| Err(Refusal::Stale(what.to_owned()));
        match *deed {
            Deed::Accept { ruling } => match force(ruling)? {
                Force::Pending => Ok(()),
                Force::Undecided => Err(Refusal::Invalid(
                    "that ruling needs a finding; overrule it with one".into(),
                )),
                Force::Binding | Force::SetAside => stale("that ruling has been dealt with"),
            },
            Deed::Overrule { ruling, .. } if force(ruling)? == Force::SetAside => {
                stale("that ruling has been set aside")
            }
            Deed::Dismiss { alert, .. } | Deed::Take { alert }
                if !self.docket.entries().any(|entry| entry.id == alert) =>
            {
                Err(Refusal::Invalid(format!("this game has no alert {alert}")))
            }
            Deed::Undo { ref action } if !self.decisions.can_undo(action) => {
                stale("that action has nothing left to undo, or a later one rests on it")
            }
            _ => Ok(()),
        }
    }

    pub fn carry_out(
        &mut self,
        action: Action,
        game: Game,
        clerk: &mut Clerk,
    ) -> Option<Instruction> {
        let (id, td) = (action.id.as_str(), action.td.as_str());
        let mut opinion = Opinion::default();
        let (mut hearing, mut instruction) = (None, None);
        let mut effect = None;
        let text = match action.deed.clone() {
            Deed::Claim(claim) => {
                hearing = Some(Hearing::new(claim, Some(id)));
                format!("{td} enters a claim by {}.", claim.by)
            }
            Deed::Accept { ruling } => {
                self.decisions.set_force(ruling, Force::Binding, id);
                format!("{td} accepts ruling {ruling}.")
            }
            Deed::Overrule { ruling, upheld } => {
                let claim = self.decisions.ruling(ruling).and_then(|it| it.ruling);
                hearing = claim
                    .zip(upheld)
                    .map(|((_, claim), upheld)| Hearing::overruled(claim, id, upheld));
                self.decisions.set_force(ruling, Force::SetAside, id);
                format!("{td} sets ruling {ruling} aside.")
            }
            Deed::Dismiss { alert, reason } => {
                effect = Some(Effect {
                    settles: Some((alert, Status::Dismissed)),
                    ..Effect::default()
                });
                format!("{td} dismisses alert {alert}{}.", dismissal(reason, game))
            }
            Deed::Penalty {
                side,
                offence,
                penalty,
            } => {
                opinion = self.own_penalty(
                    side,
                    offence.unwrap_or(OffenceKind::Other),
                    penalty,
                    game,
                    clerk,
                );
                effect = Some(std::mem::take(&mut opinion.effect));
                format!("{td} penalises {side}. {}", opinion.sentences.join(" "))
            }
            Deed::Result { .. } | Deed::Annul => {
                effect = Some(Effect {
                    verdict: action.verdict(),
                    ..Effect::default()
                });
                action
                    .verdict()
                    .map(|verdict| verdict.text)
                    .unwrap_or_default()
            }
            Deed::SetPosition { fen } => {
                let line = game.follower.line_to(Position::from(fen));
                let verdict = self.verdict().map(|_| Verdict::withdrawn());
                effect = Some(Effect {
                    verdict,
                    replaced: Some(game.line().clone()),
                    ..Effect::default()
                });
                let text = format!(
                    "{td} sets the position, with {} to move.",
                    line.position().turn()
                );
                instruction = Some(Instruction::Overwrite(line));
                text
            }
            Deed::Undo { action } => {
                instruction = self.decisions.undo(&action).map(Instruction::Overwrite);
                format!("{td} undoes an earlier step.")
            }
            Deed::Take { alert } => format!("{td} is dealing with alert {alert}."),
            Deed::Note { text } => format!("{td} notes: {text}"),
            Deed::Details { next, .. } => format!(
                "{td} enters the details of {} game.",
                if next { "the next" } else { "this" }
            ),
        };
        if let Some(effect) = effect {
            self.decisions.add(None, effect, Force::Binding, Some(id));
        }
        clerk.say(EventKind::Action(Box::new(ActionTaken {
            action,
            text: text.trim_end().to_owned(),
            add_time: opinion.add_time,
        })));
        if let Some(hearing) = hearing {
            self.hear(hearing, game, clerk);
        }
        instruction
    }

    fn own_penalty(
        &mut self,
        side: Side,
        kind: OffenceKind,
        penalty: Option<Penalty>,
        game: Game,
        clerk: &mut Clerk,
    ) -> Opinion {
        let kind = game.book().counts_as(kind);
        let penalty = penalty.unwrap_or_else(|| {
            game.book().offences[kind].penalty(self.decisions.offences(side, kind))
        });
        let mut opinion = Opinion::default();
        if self
            .penalise(&mut opinion, side, penalty, game, clerk)
            .is_err()
        {
            opinion.sentences.push(format!(
                "It is a loss, or a draw if {} cannot mate. Enter the result.",
                !side
            ));
        }
        opinion.effect.offence = Some((side, kind));
        opinion
    }
}

impl Action {
    /// The result that it enters, if it is that kind of action.
    pub fn verdict(&self) -> Option<Verdict> {
        let td = &self.td;
        match self.deed {
            Deed::Result {
                result: Outcome::Unknown,
            } => Some(Verdict::withdrawn()),
            Deed::Result { result } => Some(Verdict::new(
                result,
                Ending::Td,
                format!("{td} enters the result {result}."),
            )),
            Deed::Annul => Some(Verdict::new(
                Outcome::Unknown,
                Ending::Annulled,
                format!("{td} annuls the game."),
            )),
            _ => None,
        }
    }
}

fn dismissal(reason: Dismissal, game: Game) -> String {
    match reason {
        Dismissal::Adjustment => format!(
            " as an adjustment (rule {})",
            game.book().moves.adjusting_rule
        ),
        Dismissal::Misread => " as a misread".to_owned(),
        Dismissal::Other => String::new(),
    }
}
