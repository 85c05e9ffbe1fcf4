//! The arbiter: what the rule book makes of one game. It turns findings into alerts, lets them
//! lapse, rules on claims and keeps the result.

mod actions;
mod decisions;
mod docket;
mod endings;
mod flags;
mod hearing;
mod record;
mod searches;
mod timekeeping;

use serde::{Deserialize, Serialize};

pub use actions::Instruction;
pub use decisions::Verdict;

use self::decisions::Decisions;
use self::docket::Docket;
use self::flags::Flags;
use self::hearing::Hearing;
use self::searches::Searches;
use self::timekeeping::Timekeeping;
use super::clerk::Clerk;
use super::following::{Finding, Follower};
use super::reading::Line;
use super::senses::Senses;
use super::terms::Terms;
use super::{Claim, ClaimKind, EventKind};
use crate::rules::{Answer, Book, Question};

/// What the arbiter has before it.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub terms: &'a Terms,
    pub follower: &'a Follower,
    pub senses: &'a Senses,
}

impl<'a> Game<'a> {
    fn book(self) -> &'a Book {
        &self.terms.book
    }

    /// The plies on record.
    fn line(self) -> &'a Line {
        &self.follower.sheet().line
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arbiter {
    docket: Docket,
    decisions: Decisions,
    flags: Flags,
    timekeeping: Timekeeping,
    searches: Searches,
    /// Claims that wait for a search, or behind one that does.
    waiting: Vec<Hearing>,
    /// The result that was last announced.
    announced: Option<Verdict>,
}

impl Arbiter {
    pub fn verdict(&self) -> Option<&Verdict> {
        self.decisions.verdict()
    }

    pub fn consider(&mut self, finding: Finding, game: Game, clerk: &mut Clerk) {
        match finding {
            Finding::Began(start) => clerk.say(EventKind::GameStart {
                fen: start.fen().to_string(),
                book: game.book().name.clone(),
                time_control: game.terms.time_control.clone(),
            }),
            Finding::Recorded { was, is, why } => {
                record::announce(&was, &is, clerk);
                self.docket.note_rewrite(&is, why);
                self.notice_ending(&is, game, clerk);
            }
            Finding::Incident(incident) => {
                self.raise(incident, game, clerk);
            }
            Finding::KingTaken(by) => {
                let claim = Claim {
                    by,
                    kind: ClaimKind::IllegalMove,
                    verdict: None,
                    pending: false,
                };
                self.claim(claim, game, clerk);
            }
            Finding::Signal(outcome) => self.hear_signal(outcome, game, clerk),
            Finding::Closed => self.close(game, clerk),
        }
    }

    pub fn claim(&mut self, claim: Claim, game: Game, clerk: &mut Clerk) {
        self.hear(Hearing::new(claim, None), game, clerk);
    }

    pub fn learn(&mut self, question: Question, answer: Answer, game: Game, clerk: &mut Clerk) {
        self.searches.learn(question, answer);
        self.complete_flags(game, clerk);
        self.hear_waiting(game, clerk);
    }

    /// The questions that are still open, to be asked again after a restart.
    pub fn open_questions(&self) -> impl Iterator<Item = Question> {
        self.searches.open()
    }

    /// Says whatever has come to be so: a result, and alerts that have lapsed or are over.
    pub fn review(&mut self, game: Game, clerk: &mut Clerk) {
        self.check_clock(game, clerk);
        self.announce_result(clerk);
        self.update_statuses(game, clerk);
    }

    fn announce_result(&mut self, clerk: &mut Clerk) {
        if self.decisions.verdict() != self.announced.as_ref() {
            self.announced = self.decisions.verdict().cloned();
            clerk.say(
                self.announced
                    .clone()
                    .unwrap_or_else(Verdict::withdrawn)
                    .into(),
            );
        }
    }

    fn close(&mut self, game: Game, clerk: &mut Clerk) {
        self.review(game, clerk);
        self.docket.close_all(clerk);
        if game.line().len() > 0
            || self.verdict().is_some()
            || game.follower.sheet().is_given()
            || self.docket.has_violation()
        {
            clerk.say(EventKind::Game(record::of(game.line(), self.verdict())));
        }
    }
}
