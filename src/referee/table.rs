//! The game at the table: its follower and its arbiter, kept in step.

use serde::{Deserialize, Serialize};

use super::arbiter::{Arbiter, Game};
use super::clerk::Clerk;
use super::following::{Finding, Follower, Scoresheet};
use super::senses::Senses;
use super::terms::Terms;
use super::{Action, Deed, Details, Settings};

pub struct Table {
    pub details: Details,
    pub terms: Terms,
    pub follower: Follower,
    pub arbiter: Arbiter,
}

/// What survives a restart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredTable {
    details: Details,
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

impl Table {
    pub fn new(follower: Follower, details: Details, settings: &Settings, senses: &Senses) -> Self {
        Self {
            terms: Terms::new(settings, &details),
            details,
            follower,
            arbiter: Arbiter::new(senses.clock.reading()),
        }
    }

    pub fn restore(stored: StoredTable, settings: &Settings, senses: &Senses) -> Self {
        let follower = Follower::resume(stored.scoresheet, senses.now);
        Self {
            arbiter: stored.arbiter,
            ..Self::new(follower, stored.details, settings, senses)
        }
    }

    pub fn store(&self) -> StoredTable {
        StoredTable {
            details: self.details.clone(),
            scoresheet: self.follower.sheet().clone(),
            arbiter: self.arbiter.clone(),
        }
    }

    /// The arbiter, and what it has before it.
    pub fn bench<'a>(&'a mut self, senses: &'a Senses) -> (&'a mut Arbiter, Game<'a>) {
        (
            &mut self.arbiter,
            Game {
                terms: &self.terms,
                follower: &self.follower,
                senses,
            },
        )
    }

    /// Passes the follower's findings to the arbiter, and the arbiter's result back.
    pub fn confer(&mut self, senses: &mut Senses, clerk: &mut Clerk) -> Sitting {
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
        senses: &mut Senses,
        clerk: &mut Clerk,
    ) {
        if let Deed::Details {
            details,
            next: false,
        } = &action.deed
        {
            self.terms = Terms::new(settings, details);
            self.details = Details::clone(details);
        }
        let (arbiter, game) = self.bench(senses);
        if let Some(line) = arbiter.carry_out(action, game, clerk) {
            self.follower.overwrite(line, senses, &self.terms.book);
        }
    }
}
