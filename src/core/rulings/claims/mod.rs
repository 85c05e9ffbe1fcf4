//! Ruling on a claim: first what the record shows, then what the book makes of that.

mod counts;
mod draws;
mod facts;
mod offences;
mod remedies;
mod sightings;
mod time;

use serde::{Deserialize, Serialize};

pub use facts::Facts;
pub use remedies::{UpheldOffence, put_right};

use super::decisions::{DecisionStatus, Decisions, Effect, Occasion};
use super::draft::DraftRuling;
use super::searches::Searches;
use crate::chess::Side;
use crate::events::{Claim, ClaimKind, EventKind, EventSink, Ruling};
use crate::ids::ActionId;
use crate::rules::{Book, DrawKind, OffenceKind};

/// Bounds memory: the most claims that can wait for searches at once.
const MAX_WAITING: usize = 16;

/// Claims that wait for a search, or behind one that does, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClaimQueue(Vec<OpenClaim>);

impl ClaimQueue {
    pub fn push(&mut self, claim: OpenClaim) {
        self.0.push(claim);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, claim: Claim) -> bool {
        self.0.iter().any(|it| it.claim == claim)
    }

    pub fn is_overfull(&self) -> bool {
        self.0.len() > MAX_WAITING
    }

    /// Removes the oldest claim and returns it with its ruling, unless it must wait for a search.
    pub fn pop_decided(
        &mut self,
        facts: Facts,
        searches: &mut Searches,
        sink: &mut EventSink,
    ) -> Option<(OpenClaim, DraftRuling)> {
        let oldest = self.0.first_mut()?;
        let mut draft = oldest.draft.take().unwrap_or_else(|| {
            let mut draft = oldest.rule_on(facts);
            let alert = effect_if_upheld(oldest.claim, facts).alert();
            draft.effect.occasion = Some(Occasion::now(alert, facts.game));
            draft
        });
        if draft.complete(searches, facts.book(), sink).is_err() {
            oldest.draft = Some(draft);
            return None;
        }
        Some((self.0.remove(0), draft))
    }
}

/// What upholding a claim would do, which shows the alert and the offence that it is about.
pub fn effect_if_upheld(claim: Claim, facts: Facts) -> Effect {
    let upheld = OpenClaim {
        overruled: Some(true),
        ..OpenClaim::new(claim, None)
    };
    upheld.rule_on(facts).effect
}

/// A claim that has no ruling yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenClaim {
    claim: Claim,
    /// The TD's action that brought it.
    action: Option<ActionId>,
    /// The TD's own finding, in place of the record's.
    overruled: Option<bool>,
    /// What has been found, while a search is awaited.
    draft: Option<DraftRuling>,
}

impl OpenClaim {
    pub fn new(claim: Claim, action: Option<&ActionId>) -> Self {
        Self {
            claim,
            action: action.cloned(),
            overruled: None,
            draft: None,
        }
    }

    pub fn overruled(mut claim: Claim, action: &ActionId, upheld: bool) -> Self {
        claim.pending = false;
        Self {
            overruled: Some(upheld),
            ..Self::new(claim, Some(action))
        }
    }

    fn accused(&self) -> Side {
        !self.claim.by
    }

    /// The record's finding or, if the TD has overruled it, theirs.
    fn finding(&self, from_record: DraftRuling, book: &Book) -> DraftRuling {
        let Some(upheld) = self.overruled else {
            return from_record;
        };
        let mut draft = DraftRuling {
            overruled: true,
            ..DraftRuling::new(
                Some(upheld),
                &from_record.rule,
                format!("That is the TD's decision (rule {}).", book.director.rule),
            )
        };
        if let Some(question) = from_record.open_question() {
            draft.sentences.clone_from(&from_record.sentences);
            draft.add(format!(
                "{question} The TD finds: {}.",
                if upheld { "yes" } else { "no" }
            ));
        } else if from_record.upheld == Some(!upheld) {
            draft.add("The record disagrees:");
            draft
                .sentences
                .extend(from_record.sentences.into_iter().take(1));
        }
        draft
    }

    fn rule_on(&self, facts: Facts) -> DraftRuling {
        let offence = |kind| offences::rule_on(kind, self, facts);
        let draw = |kind| draws::rule_on(kind, self, facts);
        match self.claim.kind {
            ClaimKind::TouchMove => offence(OffenceKind::TouchMove),
            ClaimKind::MoveChanged => offence(OffenceKind::MoveChanged),
            ClaimKind::IllegalMove => offence(OffenceKind::IllegalMove),
            ClaimKind::DisplacedPieces => offence(OffenceKind::DisplacedPieces),
            ClaimKind::WrongSetup => offence(OffenceKind::WrongSetup),
            ClaimKind::ClockSetting => offence(OffenceKind::ClockSetting),
            ClaimKind::ClockKnocked => offence(OffenceKind::ClockKnocked),
            ClaimKind::BlockedPress => offence(OffenceKind::BlockedPress),
            ClaimKind::Banging => offence(OffenceKind::Banging),
            ClaimKind::Annoyance => offence(OffenceKind::Annoyance),
            ClaimKind::FlagFall => time::rule_on(self, facts),
            ClaimKind::Threefold => draw(DrawKind::Threefold),
            ClaimKind::FiftyMoves => draw(DrawKind::FiftyMoves),
            ClaimKind::IdenticalPiece => draw(DrawKind::IdenticalPiece),
            ClaimKind::Blockade => draw(DrawKind::Blockade),
            ClaimKind::BishopCorner => draw(DrawKind::BishopCorner),
            ClaimKind::LosingChances => draw(DrawKind::LosingChances),
        }
    }

    /// Emits the ruling, and enters it among the decisions.
    pub fn deliver(self, draft: DraftRuling, decisions: &mut Decisions, sink: &mut EventSink) {
        let (claim, id) = (self.claim, sink.next_ruling());
        let status = match draft.upheld {
            None => DecisionStatus::Undecided,
            Some(_) if claim.pending => DecisionStatus::Pending,
            Some(_) => DecisionStatus::Binding,
        };
        let heading = match draft.upheld {
            None => "The TD must decide",
            Some(true) => "Upheld",
            Some(false) if draft.effect.delay_clock.is_some() || draft.clock.is_some() => {
                "Not upheld"
            }
            Some(false) => "Denied",
        };
        let conclusion = draft.result().and(draft.effect.conclusion.as_ref());
        let mut ruling = Ruling {
            id,
            kind: claim.kind,
            by: claim.by,
            upheld: draft.upheld,
            text: format!("{heading} under rule {}. {}", draft.rule, draft.text()),
            reasons: Some(draft.text()),
            question: draft.open_question().cloned(),
            status: Some(status.into()),
            asked_by: self.action.clone(),
            pending: status != DecisionStatus::Binding,
            alert: draft.effect.alert(),
            result: draft.result(),
            reason: conclusion.map(|it| it.reason),
            forfeit: conclusion.is_some_and(|it| it.forfeit),
            sets_aside: Vec::new(),
            add_time: draft.effect.add_time,
            rule: draft.rule,
            clock: draft.clock,
            restore: draft.restore,
            occurrences: draft.occurrences,
        };
        let action = self.action.as_ref();
        decisions.add(Some((id, claim)), draft.effect, status, action);
        ruling.sets_aside = decisions.set_aside_overtaken(action);
        sink.emit(EventKind::Ruling(Box::new(ruling)));
    }
}
