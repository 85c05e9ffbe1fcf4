//! The arbiter: what the rule book makes of one game. It turns findings into alerts, lets them
//! lapse, rules on claims and keeps the result.
//!
//! The `docket` holds the alerts, and `decisions` all that has been ruled. `alerts`, `flags`,
//! `timekeeping` and `endings` act unasked; `hearing` answers the players, and `actions` the TD.

mod actions;
mod alerts;
mod clock_setting;
mod conclusion;
mod decisions;
mod docket;
mod endings;
mod flags;
mod hearing;
mod opinion;
mod record;
mod searches;
mod signal;
mod timekeeping;
mod windows;

use serde::{Deserialize, Serialize};

use self::clock_setting::SettingCheck;
use self::conclusion::Conclusion;
use self::decisions::Decisions;
use self::docket::AlertLog;
use self::flags::Flags;
use self::hearing::Hearing;
use self::searches::Searches;
use self::timekeeping::Timekeeping;
use crate::decoding::Line;
use crate::events::{Claim, ClaimKind, EventKind, EventSink};
use crate::ids::ActionId;
use crate::rules::{Book, SearchAnswer, SearchQuestion};
use crate::sensing::{ClockReading, SensorHistory};
use crate::terms::GameTerms;
use crate::tracking::{Finding, GameTracker, Scoresheet};

/// What the arbiter has before it.
#[derive(Clone, Copy)]
pub struct GameContext<'a> {
    pub terms: &'a GameTerms,
    pub follower: &'a GameTracker,
    pub senses: &'a SensorHistory,
}

impl<'a> GameContext<'a> {
    fn book(self) -> &'a Book {
        &self.terms.book
    }

    fn sheet(self) -> &'a Scoresheet {
        self.follower.sheet()
    }

    /// The plies on record.
    fn line(self) -> &'a Line {
        &self.sheet().line
    }

    fn clock(self) -> Option<ClockReading> {
        self.senses.clock.reading()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arbiter {
    docket: AlertLog,
    decisions: Decisions,
    flags: Flags,
    timekeeping: Timekeeping,
    setting: SettingCheck,
    searches: Searches,
    /// Claims that wait for a search, or behind one that does.
    waiting: Vec<Hearing>,
    /// The player on move had touched a piece when the clock was last paused.
    touched_before_pause: bool,
    /// How many plies the game had when the board was last away from it.
    last_away: Option<u32>,
    /// The result that was last announced.
    announced: Option<Conclusion>,
    /// The undoable actions that were last announced. It is not stored, so a restart repeats them.
    #[serde(skip)]
    announced_undoable: Option<Vec<ActionId>>,
}

impl Arbiter {
    /// A new game's arbiter. A flag that is still down from the last game has not fallen in it.
    pub fn new(clock: Option<ClockReading>) -> Self {
        Self {
            timekeeping: Timekeeping::after(clock),
            announced_undoable: Some(Vec::new()),
            ..Self::default()
        }
    }

    pub fn conclusion(&self) -> Option<&Conclusion> {
        self.decisions.conclusion()
    }

    pub fn consider(&mut self, finding: Finding, game: GameContext, clerk: &mut EventSink) {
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
                self.revise_flags(game, clerk);
            }
            Finding::Incident(incident) => self.raise(incident, game, clerk),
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

    pub fn claim(&mut self, claim: Claim, game: GameContext, clerk: &mut EventSink) {
        self.hear(Hearing::new(claim, None), game, clerk);
    }

    pub fn learn(
        &mut self,
        question: SearchQuestion,
        answer: SearchAnswer,
        game: GameContext,
        clerk: &mut EventSink,
    ) {
        self.searches.learn(question, answer);
        self.revise_flags(game, clerk);
        self.hear_waiting(game, clerk);
    }

    /// The questions that are still open, to be asked again after a restart.
    pub fn open_questions(&self) -> impl Iterator<Item = SearchQuestion> {
        self.searches.open()
    }

    /// Says whatever has come to be so: a result, and alerts that have lapsed or are over.
    pub fn review(&mut self, game: GameContext, clerk: &mut EventSink) {
        if !game.senses.board.is_present() && game.line().len() > 0 {
            self.last_away = Some(game.line().len());
        }
        self.note_touch_at_pause(game);
        self.forget_raised_flags(game);
        self.check_pause(game, clerk);
        self.check_setting(game, clerk);
        self.check_increment(game, clerk);
        self.announce_result(clerk);
        self.update_statuses(game, clerk);
        self.announce_undoable(self.decisions.undoable(game.line().len()), clerk);
    }

    fn announce_undoable(&mut self, actions: Vec<ActionId>, clerk: &mut EventSink) {
        if self.announced_undoable.as_ref() != Some(&actions) {
            self.announced_undoable = Some(actions.clone());
            clerk.set_undoable(actions);
        }
    }

    fn is_over(&self) -> bool {
        self.conclusion().is_some()
    }

    fn announce_result(&mut self, clerk: &mut EventSink) {
        if self.conclusion() != self.announced.as_ref() {
            self.announced = self.conclusion().cloned();
            let news = self.announced.clone();
            clerk.say(news.unwrap_or_else(Conclusion::withdrawn).into());
        }
    }

    fn close(&mut self, game: GameContext, clerk: &mut EventSink) {
        self.searches.give_up();
        self.revise_flags(game, clerk);
        self.hear_without_waiting(game, clerk);
        self.review(game, clerk);
        self.docket.close_all(clerk);
        let is_a_game = game.line().len() > 0
            || game.sheet().is_given()
            || self.is_over()
            || self.docket.has_violation();
        if is_a_game {
            clerk.say(EventKind::Game(record::of(game.line(), self.conclusion())));
        }
        self.announce_undoable(Vec::new(), clerk);
    }
}
