//! Ruling on a claim: first what the record shows, then what the book makes of that.

mod draws;
mod offences;
mod remedies;
mod time;

use serde::{Deserialize, Serialize};

use super::decisions::DecisionStatus;
use super::opinion::DraftRuling;
use super::{Arbiter, GameContext};
use crate::chess::Side;
use crate::events::{Claim, ClaimKind, EventKind, EventSink, Ruling};
use crate::ids::ActionId;
use crate::rules::{Book, DrawKind, OffenceKind};

/// Claims that can wait for searches at once. It bounds memory.
const MOST_WAITING: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hearing {
    claim: Claim,
    /// The TD's action that brought it.
    action: Option<ActionId>,
    /// The TD's own finding, in place of the record's.
    overruled: Option<bool>,
    /// What has been found, while a search is awaited.
    draft: Option<DraftRuling>,
}

impl Hearing {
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
        let reason = format!("That is the TD's decision (rule {}).", book.director.rule);
        DraftRuling {
            overruled: true,
            ..DraftRuling::new(Some(upheld), &from_record.rule, reason)
        }
    }
}

impl Arbiter {
    pub(super) fn hear(&mut self, hearing: Hearing, game: GameContext, clerk: &mut EventSink) {
        self.waiting.push(hearing);
        self.hear_waiting(game, clerk);
        if self.waiting.len() > MOST_WAITING {
            self.hear_without_waiting(game, clerk);
        }
    }

    /// Rules on claims in the order that they were made, until one needs a search.
    pub(super) fn hear_waiting(&mut self, game: GameContext, clerk: &mut EventSink) {
        self.update_statuses(game, clerk);
        while !self.waiting.is_empty() {
            let mut hearing = self.waiting.remove(0);
            let draft = hearing.draft.take();
            let mut opinion = draft.unwrap_or_else(|| self.opinion(&hearing, game));
            if opinion
                .complete(&mut self.searches, game.book(), clerk)
                .is_err()
            {
                hearing.draft = Some(opinion);
                return self.waiting.insert(0, hearing);
            }
            self.deliver(hearing, opinion, clerk);
        }
    }

    /// Gives each waiting claim its ruling, and leaves to the TD what would take a search.
    pub(super) fn hear_without_waiting(&mut self, game: GameContext, clerk: &mut EventSink) {
        while !self.waiting.is_empty() {
            self.searches.give_up();
            self.hear_waiting(game, clerk);
        }
    }

    fn opinion(&self, hearing: &Hearing, game: GameContext) -> DraftRuling {
        let offence = |kind| self.on_offence(kind, hearing, game);
        let draw = |kind| self.on_draw(kind, hearing, game);
        match hearing.claim.kind {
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
            ClaimKind::FlagFall => self.on_time(hearing, game),
            ClaimKind::Threefold => draw(DrawKind::Threefold),
            ClaimKind::FiftyMoves => draw(DrawKind::FiftyMoves),
            ClaimKind::IdenticalPiece => draw(DrawKind::IdenticalPiece),
            ClaimKind::Blockade => draw(DrawKind::Blockade),
            ClaimKind::BishopCorner => draw(DrawKind::BishopCorner),
            ClaimKind::LosingChances => draw(DrawKind::LosingChances),
        }
    }

    fn deliver(&mut self, hearing: Hearing, opinion: DraftRuling, clerk: &mut EventSink) {
        let (claim, id) = (hearing.claim, clerk.next_ruling());
        let force = match opinion.upheld {
            None => DecisionStatus::Undecided,
            Some(_) if claim.pending => DecisionStatus::Pending,
            Some(_) => DecisionStatus::Binding,
        };
        let heading = match opinion.upheld {
            None => "The TD must decide",
            Some(true) => "Upheld",
            Some(false) if opinion.effect.delay_clock.is_some() => "Not upheld",
            Some(false) => "Denied",
        };
        clerk.say(EventKind::Ruling(Box::new(Ruling {
            id,
            kind: claim.kind,
            by: claim.by,
            upheld: opinion.upheld,
            text: format!("{heading} under rule {}. {}", opinion.rule, opinion.text()),
            reasons: Some(opinion.text()),
            status: Some(force.into()),
            asked_by: hearing.action.clone(),
            pending: force != DecisionStatus::Binding,
            alert: opinion.effect.settles.first().map(|&(alert, _)| alert),
            result: opinion.result(),
            add_time: opinion.effect.add_time,
            rule: opinion.rule,
            clock: opinion.clock,
            restore: opinion.restore,
        })));
        let action = hearing.action.as_ref();
        self.decisions
            .add(Some((id, claim)), opinion.effect, force, action);
    }
}
