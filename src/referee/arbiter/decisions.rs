//! Everything that has been decided in a game. The result, the count of offences and the fate of
//! each alert are read off the decisions in force, so setting one aside undoes all that it did.

use serde::{Deserialize, Serialize};

use crate::chess::{Outcome, Side};
use crate::referee::reading::Line;
use crate::referee::{AlertId, Claim, Ending, EventKind, RulingId, Status};
use crate::rules::OffenceKind;

/// Far more than any game needs. It bounds memory.
const MOST_DECISIONS: usize = 200;

/// A result, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub result: Outcome,
    pub reason: Ending,
    pub text: String,
}

impl Verdict {
    pub fn new(result: Outcome, reason: Ending, text: impl Into<String>) -> Self {
        Self {
            result,
            reason,
            text: text.into(),
        }
    }

    pub fn withdrawn() -> Self {
        Self::new(
            Outcome::Unknown,
            Ending::Withdrawn,
            "The result is set aside, and the game goes on.",
        )
    }

    pub fn is_on_the_board(&self) -> bool {
        matches!(self.reason, Ending::Checkmate | Ending::Stalemate)
    }
}

impl From<Verdict> for EventKind {
    fn from(
        Verdict {
            result,
            reason,
            text,
        }: Verdict,
    ) -> Self {
        Self::Result {
            result,
            reason,
            text,
        }
    }
}

/// What a decision does while it is in force.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effect {
    pub verdict: Option<Verdict>,
    pub offence: Option<(Side, OffenceKind)>,
    pub settles: Option<(AlertId, Status)>,
    /// A delay clock is put on the game after this many plies.
    pub delay_clock: Option<u32>,
    /// The scoresheet that a position set by the TD replaced.
    pub replaced: Option<Line>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    /// The ruling that advised it, and the claim that this was on.
    pub ruling: Option<(RulingId, Claim)>,
    pub effect: Effect,
    pub force: Force,
    /// The TD's actions that changed `force`, each with what it was before.
    pub changed_by: Vec<(String, Force)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Force {
    /// It is advice until the TD accepts it.
    Pending,
    /// It needs a finding, and so cannot be accepted as it is.
    Undecided,
    Binding,
    SetAside,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decisions(Vec<Decision>);

impl Decisions {
    /// Adds a decision that `action` brought about, or that came about by itself.
    pub fn add(
        &mut self,
        ruling: Option<(RulingId, Claim)>,
        effect: Effect,
        force: Force,
        action: Option<&str>,
    ) {
        if self.0.len() >= MOST_DECISIONS {
            self.0.remove(0);
        }
        let changed_by = action
            .map(|id| (id.to_owned(), Force::SetAside))
            .into_iter()
            .collect();
        self.0.push(Decision {
            ruling,
            effect,
            force,
            changed_by,
        });
    }

    pub fn declare(&mut self, verdict: Verdict) {
        self.add(
            None,
            Effect {
                verdict: Some(verdict),
                ..Effect::default()
            },
            Force::Binding,
            None,
        );
    }

    pub fn ruling(&self, id: RulingId) -> Option<&Decision> {
        self.0
            .iter()
            .find(|it| it.ruling.is_some_and(|(ruling, _)| ruling == id))
    }

    pub fn set_force(&mut self, id: RulingId, force: Force, action: &str) {
        if let Some(decision) = self
            .0
            .iter_mut()
            .find(|it| it.ruling.is_some_and(|(ruling, _)| ruling == id))
        {
            decision.changed_by.push((
                action.to_owned(),
                std::mem::replace(&mut decision.force, force),
            ));
        }
    }

    /// Whether `action` changed something, and nothing has changed that since.
    pub fn can_undo(&self, action: &str) -> bool {
        let is_it = |(id, _): &(String, Force)| id == action;
        let mut touched = self
            .0
            .iter()
            .filter(|it| it.changed_by.iter().any(is_it))
            .peekable();
        touched.peek().is_some() && touched.all(|it| it.changed_by.last().is_some_and(is_it))
    }

    /// Puts back what `action` changed. Returns the scoresheet that it replaced, if it did.
    pub fn undo(&mut self, action: &str) -> Option<Line> {
        let mut replaced = None;
        for decision in &mut self.0 {
            if let Some((_, force)) = decision.changed_by.pop_if(|(id, _)| id == action) {
                decision.force = force;
                replaced = replaced.or(decision.effect.replaced.take());
            }
        }
        replaced
    }

    /// The latest result, unless it has been withdrawn.
    pub fn verdict(&self) -> Option<&Verdict> {
        let latest = self
            .in_force()
            .rev()
            .find_map(|effect| effect.verdict.as_ref());
        latest.filter(|verdict| verdict.reason != Ending::Withdrawn)
    }

    pub fn offences(&self, side: Side, kind: OffenceKind) -> usize {
        self.in_force()
            .filter(|effect| effect.offence == Some((side, kind)))
            .count()
    }

    pub fn settled(&self, alert: AlertId) -> Option<Status> {
        self.in_force()
            .rev()
            .find_map(|effect| effect.settles.filter(|(id, _)| *id == alert))
            .map(|(_, status)| status)
    }

    /// Whether an upheld claim of this offence awaits the TD's acceptance.
    pub fn is_pending_against(&self, side: Side, kind: OffenceKind) -> bool {
        self.0
            .iter()
            .any(|it| it.force == Force::Pending && it.effect.offence == Some((side, kind)))
    }

    pub fn delay_clock(&self) -> Option<u32> {
        self.in_force().find_map(|effect| effect.delay_clock)
    }

    fn in_force(&self) -> impl DoubleEndedIterator<Item = &Effect> {
        self.0
            .iter()
            .filter(|it| it.force == Force::Binding)
            .map(|it| &it.effect)
    }
}
