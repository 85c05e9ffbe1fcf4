//! The game on the board: its tracker and its arbiter, kept in step.

use serde::{Deserialize, Serialize};

use crate::events::{Action, ActionKind, EventSink};
use crate::rules::OffenceKind;
use crate::rulings::{Arbiter, GameContext, NewLine};
use crate::sensing::SensorHistory;
use crate::settings::Settings;
use crate::terms::{GameDetails, GameTerms};
use crate::tracking::{Finding, GameTracker, StoredScoresheet};

/// The game that the referee is watching.
pub struct CurrentGame {
    pub details: GameDetails,
    pub terms: GameTerms,
    pub tracker: GameTracker,
    pub arbiter: Arbiter,
}

/// What a checkpoint keeps of the current game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGame {
    /// The scoresheet stays first: see `Checkpoint`.
    scoresheet: StoredScoresheet,
    details: GameDetails,
    arbiter: Arbiter,
}

/// Whether the game is still on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum GameStatus {
    Open,
    Closed,
}

impl CurrentGame {
    pub fn new(
        mut tracker: GameTracker,
        details: GameDetails,
        settings: &Settings,
        sensors: &SensorHistory,
    ) -> Self {
        let terms = GameTerms::new(settings, &details);
        tracker.follow_rule(terms.event.set_up(), &terms.book);
        Self {
            terms,
            details,
            tracker,
            arbiter: Arbiter::new(sensors.clock.reading()),
        }
    }

    /// Works the terms out again, after a change to the settings or the details.
    pub fn renew_terms(&mut self, settings: &Settings, sink: &mut EventSink) {
        self.terms = GameTerms::new(settings, &self.details);
        sink.terms = self.terms.event;
        let (set_up, book) = (self.terms.event.set_up(), &self.terms.book);
        self.tracker.follow_rule(set_up, book);
    }

    pub fn restore(stored: StoredGame, settings: &Settings, sensors: &SensorHistory) -> Self {
        let tracker = GameTracker::restore(stored.scoresheet, sensors.now);
        Self {
            arbiter: stored.arbiter,
            ..Self::new(tracker, stored.details, settings, sensors)
        }
    }

    pub fn store(&self) -> StoredGame {
        StoredGame {
            details: self.details.clone(),
            scoresheet: self.tracker.store(),
            arbiter: self.arbiter.clone(),
        }
    }

    /// The facts that the arbiter rules on.
    pub fn context<'a>(&'a self, sensors: &'a SensorHistory) -> GameContext<'a> {
        GameContext {
            terms: &self.terms,
            tracker: &self.tracker,
            sensors,
        }
    }

    /// The arbiter, with the facts that it rules on.
    pub fn arbiter_and_context<'a>(
        &'a mut self,
        sensors: &'a SensorHistory,
    ) -> (&'a mut Arbiter, GameContext<'a>) {
        (
            &mut self.arbiter,
            GameContext {
                terms: &self.terms,
                tracker: &self.tracker,
                sensors,
            },
        )
    }

    /// Passes the tracker's findings to the arbiter, and the arbiter's result back.
    pub fn rule_on_findings(
        &mut self,
        sensors: &mut SensorHistory,
        sink: &mut EventSink,
    ) -> GameStatus {
        loop {
            let findings = self.tracker.take_findings();
            let has_findings = !findings.is_empty();
            let (arbiter, game) = self.arbiter_and_context(sensors);
            for finding in findings {
                let closed = matches!(finding, Finding::Closed);
                arbiter.consider(finding, game, sink);
                if closed {
                    return GameStatus::Closed;
                }
            }
            match (self.arbiter.conclusion(), self.tracker.sheet().is_over()) {
                (Some(_), false) => self.tracker.end(sensors, &self.terms.book),
                (None, true) => self.tracker.reopen(sensors, &self.terms.book),
                _ if has_findings => {}
                _ => break,
            }
        }
        let (arbiter, game) = self.arbiter_and_context(sensors);
        arbiter.review(game, sink);
        GameStatus::Open
    }

    /// Settles any illegal move on the board, since a claim is heard on the board as it stands.
    pub fn prepare_for_claim(&mut self, sensors: &mut SensorHistory, sink: &mut EventSink) {
        self.tracker.settle_illegal_moves(sensors, &self.terms.book);
        // Only setting the pieces up closes a game, and that has been reviewed.
        let _: GameStatus = self.rule_on_findings(sensors, sink);
    }

    pub fn carry_out(
        &mut self,
        action: Action,
        settings: &Settings,
        sensors: &mut SensorHistory,
        sink: &mut EventSink,
    ) {
        if let ActionKind::Details {
            details,
            next: false,
            ..
        } = &action.kind
        {
            let mut details = GameDetails::clone(details).after(&self.details);
            if self.tracker.sheet().has_begun() {
                // A game that leaves its pairing has still been played on the pairing's terms.
                details.terms = details.terms.or(self.details.terms);
            }
            self.details = details;
            self.renew_terms(settings, sink);
        }
        if matches!(
            action.kind,
            ActionKind::Claim(_)
                | ActionKind::Penalty {
                    offence: Some(OffenceKind::IllegalMove),
                    ..
                }
        ) {
            self.prepare_for_claim(sensors, sink);
        }
        let (arbiter, game) = self.arbiter_and_context(sensors);
        match arbiter.carry_out(action, game, sink) {
            Some(NewLine::SetUp(line)) => self.tracker.overwrite(line, sensors, &self.terms.book),
            Some(NewLine::Edited(line)) => self.tracker.edit(line, sensors, &self.terms.book),
            None => {}
        }
    }
}
