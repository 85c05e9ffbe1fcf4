//! The game at the table: its follower and its arbiter, kept in step.

use serde::{Deserialize, Serialize};

use crate::events::{Action, ActionKind, EventSink};
use crate::rulings::{Arbiter, GameContext};
use crate::sensing::SensorHistory;
use crate::settings::Settings;
use crate::terms::{GameDetails, GameTerms};
use crate::tracking::{Finding, GameTracker, Scoresheet};

pub struct CurrentGame {
    pub details: GameDetails,
    pub terms: GameTerms,
    pub follower: GameTracker,
    pub arbiter: Arbiter,
}

/// What survives a restart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGame {
    details: GameDetails,
    scoresheet: Scoresheet,
    arbiter: Arbiter,
}

/// Whether the game is still at the table.
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum Sitting {
    GoesOn,
    Closed,
}

impl CurrentGame {
    pub fn new(
        follower: GameTracker,
        details: GameDetails,
        settings: &Settings,
        senses: &SensorHistory,
    ) -> Self {
        Self {
            terms: GameTerms::new(settings, &details),
            details,
            follower,
            arbiter: Arbiter::new(senses.clock.reading()),
        }
    }

    pub fn restore(stored: StoredGame, settings: &Settings, senses: &SensorHistory) -> Self {
        let follower = GameTracker::resume(stored.scoresheet, senses.now);
        Self {
            arbiter: stored.arbiter,
            ..Self::new(follower, stored.details, settings, senses)
        }
    }

    pub fn store(&self) -> StoredGame {
        StoredGame {
            details: self.details.clone(),
            scoresheet: self.follower.sheet().clone(),
            arbiter: self.arbiter.clone(),
        }
    }

    /// The arbiter, and what it has before it.
    pub fn bench<'a>(
        &'a mut self,
        senses: &'a SensorHistory,
    ) -> (&'a mut Arbiter, GameContext<'a>) {
        (
            &mut self.arbiter,
            GameContext {
                terms: &self.terms,
                follower: &self.follower,
                senses,
            },
        )
    }

    /// Passes the follower's findings to the arbiter, and the arbiter's result back.
    pub fn confer(&mut self, senses: &mut SensorHistory, clerk: &mut EventSink) -> Sitting {
        loop {
            let findings = self.follower.take_findings();
            let has_news = !findings.is_empty();
            let (arbiter, game) = self.bench(senses);
            for finding in findings {
                let closed = matches!(finding, Finding::Closed);
                arbiter.consider(finding, game, clerk);
                if closed {
                    return Sitting::Closed;
                }
            }
            match (self.arbiter.conclusion(), self.follower.sheet().ended) {
                (Some(_), None) => self.follower.end(senses, &self.terms.book),
                (None, Some(_)) => self.follower.reopen(senses, &self.terms.book),
                _ if has_news => {}
                _ => break,
            }
        }
        let (arbiter, game) = self.bench(senses);
        arbiter.review(game, clerk);
        Sitting::GoesOn
    }

    pub fn carry_out(
        &mut self,
        action: Action,
        settings: &Settings,
        senses: &mut SensorHistory,
        clerk: &mut EventSink,
    ) {
        if let ActionKind::Details {
            details,
            next: false,
        } = &action.kind
        {
            self.terms = GameTerms::new(settings, details);
            self.details = GameDetails::clone(details);
        }
        let (arbiter, game) = self.bench(senses);
        if let Some(line) = arbiter.carry_out(action, game, clerk) {
            self.follower.overwrite(line, senses, &self.terms.book);
        }
    }
}
