//! Ruling on a claim: first what the record shows, then what the book makes of that.

mod draws;
mod offences;
mod penalties;
mod time;

use serde::{Deserialize, Serialize};

use super::decisions::{Effect, Force};
use super::searches::Searching;
use super::{Arbiter, Game, Verdict};
use crate::chess::Side;
use crate::referee::clerk::Clerk;
use crate::referee::{self, AddedTime, Claim, ClaimKind, EventKind, NewClock, Restore, Ruling};
use crate::rules::{DrawKind, OffenceKind};

/// Claims that can wait for searches at once. It bounds memory.
const MOST_WAITING: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hearing {
    claim: Claim,
    /// The TD's action that brought it.
    action: Option<String>,
    /// The TD's own finding, in place of the record's.
    overruled: Option<bool>,
}

impl Hearing {
    pub fn new(claim: Claim, action: Option<&str>) -> Self {
        Self {
            claim,
            action: action.map(str::to_owned),
            overruled: None,
        }
    }

    pub fn overruled(claim: Claim, action: &str, upheld: bool) -> Self {
        Self {
            overruled: Some(upheld),
            ..Self::new(
                Claim {
                    pending: false,
                    ..claim
                },
                Some(action),
            )
        }
    }

    /// The TD's verdict as a yes or a no. What is unclear has not been shown.
    fn verdict(&self) -> Option<bool> {
        self.claim
            .verdict
            .map(|verdict| verdict == referee::Verdict::Correct)
    }
}

/// A ruling in the making.
#[derive(Default)]
pub(super) struct Opinion {
    upheld: Option<bool>,
    rule: String,
    pub sentences: Vec<String>,
    pub effect: Effect,
    pub add_time: AddedTime,
    clock: Option<NewClock>,
    restore: Option<Restore>,
}

impl Opinion {
    fn new(upheld: Option<bool>, rule: &str, reason: impl Into<String>) -> Self {
        Self {
            upheld,
            rule: rule.to_owned(),
            sentences: vec![reason.into()],
            ..Self::default()
        }
    }

    fn denied(rule: &str, reason: impl Into<String>) -> Self {
        Self::new(Some(false), rule, reason)
    }

    /// For what the sensors cannot know: it goes by the TD's verdict, and waits for one.
    fn by_verdict(hearing: &Hearing, rule: &str, unknown: &str) -> Self {
        let reason = match hearing.verdict() {
            Some(true) => "The TD finds that it is so.".to_owned(),
            Some(false) => "The TD finds that it has not been shown.".to_owned(),
            None => unknown.to_owned(),
        };
        Self::new(hearing.verdict(), rule, reason)
    }

    fn game_over(game: Game) -> Self {
        Self::denied(
            &game.book().director.game_over_rule,
            "The game is already over.",
        )
    }

    /// With the TD's own finding in place of the record's, if they have overruled it.
    fn subject_to(self, hearing: &Hearing) -> Self {
        match hearing.overruled {
            Some(upheld) => Self::new(Some(upheld), &self.rule, "The TD has decided so."),
            None => self,
        }
    }

    fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    fn end_game(&mut self, result: crate::chess::Outcome, reason: referee::Ending) {
        self.effect.verdict = Some(Verdict::new(result, reason, self.sentences.join(" ")));
    }
}

impl Arbiter {
    pub(super) fn hear(&mut self, hearing: Hearing, game: Game, clerk: &mut Clerk) {
        if self.waiting.len() < MOST_WAITING {
            self.waiting.push(hearing);
        }
        self.hear_waiting(game, clerk);
    }

    /// Rules on claims in the order that they were made, until one needs a search.
    pub(super) fn hear_waiting(&mut self, game: Game, clerk: &mut Clerk) {
        self.update_statuses(game, clerk);
        while let Some(hearing) = self.waiting.first().cloned() {
            let Ok(opinion) = self.opinion(&hearing, game, clerk) else {
                return;
            };
            self.waiting.remove(0);
            self.deliver(hearing, opinion, clerk);
        }
    }

    fn opinion(
        &mut self,
        hearing: &Hearing,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<Opinion, Searching> {
        use ClaimKind as Kind;
        let offence =
            |arbiter: &mut Self, kind, clerk| arbiter.on_offence(kind, hearing, game, clerk);
        let draw = |arbiter: &mut Self, kind, clerk| arbiter.on_draw(kind, hearing, game, clerk);
        match hearing.claim.kind {
            Kind::TouchMove => offence(self, OffenceKind::TouchMove, clerk),
            Kind::MoveChanged => offence(self, OffenceKind::MoveChanged, clerk),
            Kind::IllegalMove => offence(self, OffenceKind::IllegalMove, clerk),
            Kind::DisplacedPieces => offence(self, OffenceKind::DisplacedPieces, clerk),
            Kind::WrongSetup => offence(self, OffenceKind::WrongSetup, clerk),
            Kind::ClockSetting => offence(self, OffenceKind::ClockSetting, clerk),
            Kind::ClockKnocked => offence(self, OffenceKind::ClockKnocked, clerk),
            Kind::BlockedPress => offence(self, OffenceKind::BlockedPress, clerk),
            Kind::Banging => offence(self, OffenceKind::Banging, clerk),
            Kind::Annoyance => offence(self, OffenceKind::Annoyance, clerk),
            Kind::FlagFall => self.on_time(hearing, game, clerk),
            Kind::Threefold => draw(self, DrawKind::Threefold, clerk),
            Kind::FiftyMoves => draw(self, DrawKind::FiftyMoves, clerk),
            Kind::IdenticalPiece => draw(self, DrawKind::IdenticalPiece, clerk),
            Kind::Blockade => draw(self, DrawKind::Blockade, clerk),
            Kind::BishopCorner => draw(self, DrawKind::BishopCorner, clerk),
            Kind::LosingChances => draw(self, DrawKind::LosingChances, clerk),
        }
    }

    fn deliver(&mut self, hearing: Hearing, opinion: Opinion, clerk: &mut Clerk) {
        let Opinion {
            upheld,
            rule,
            sentences,
            effect,
            add_time,
            clock,
            restore,
        } = opinion;
        let (claim, id) = (hearing.claim, clerk.next_ruling());
        let (force, heading) = match upheld {
            None => (Force::Undecided, "The TD must decide"),
            Some(upheld) => (
                if claim.pending {
                    Force::Pending
                } else {
                    Force::Binding
                },
                if upheld { "Upheld" } else { "Denied" },
            ),
        };
        clerk.say(EventKind::Ruling(Box::new(Ruling {
            id,
            kind: claim.kind,
            by: claim.by,
            upheld,
            text: format!("{heading} under rule {rule}. {}", sentences.join(" ")),
            rule,
            pending: force != Force::Binding,
            alert: effect.settles.map(|(alert, _)| alert),
            result: effect
                .verdict
                .as_ref()
                .filter(|it| it.reason != referee::Ending::Withdrawn)
                .map(|it| it.result),
            add_time,
            clock,
            restore,
        })));
        self.decisions
            .add(Some((id, claim)), effect, force, hearing.action.as_deref());
    }
}

fn offender(hearing: &Hearing) -> Side {
    !hearing.claim.by
}
