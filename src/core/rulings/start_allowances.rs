//! The lawful reasons for a clock to start with less than the announced times: a game that is
//! started again, and two players who were both late.

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, LoggedAlert};
use super::context::GameContext;
use super::decisions::Decisions;
use crate::chess::{BySide, Outcome, Side};
use crate::rules::OffenceKind::WrongSetup;
use crate::rules::{Remedy, TimeControl};
use crate::sensing::ClockReading;
use crate::time::{Millis, Moment};

/// A clock shows whole seconds, and has run a little by the time that its start is seen.
pub const START_SLACK: Millis = 3_000;
/// Times that are set by hand, or read off a watch, may be out by this much.
const HAND_SLACK: Millis = 60_000;
/// Players who are both over an hour late have lost, so each has given up at most half of that.
const MAX_SPLIT: Millis = 30 * 60_000;

/// What the clock showed when a game was given up, to be started again with used time kept.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KeptTimes(ClockReading);

impl KeptTimes {
    /// The times of a game that has just left the board, if it is to be started again so.
    pub fn of(decisions: &Decisions, alerts: &AlertLog, game: GameContext) -> Option<Self> {
        let handling = &game.book().offences.wrong_setup;
        let is_upheld = |side| decisions.next_offence(side, WrongSetup).earlier > 0;
        // The TD may have them start again without asking for the ruling.
        let is_open = |it: &LoggedAlert| {
            it.offence == Some(WrongSetup)
                && it.is_claimable()
                && decisions.settled(it.id).is_none()
        };
        let is_restarted = handling.remedy == Remedy::Restart
            && !handling.clocks_go_back
            && (decisions.conclusion()).is_none_or(|it| it.result == Outcome::Unknown)
            && (Side::BOTH.into_iter().any(is_upheld) || alerts.iter().any(is_open));
        game.clock().filter(|_| is_restarted).map(Self)
    }

    /// Whether these are the times that the new game started with. Each goes with its player, who
    /// may have changed colours.
    pub fn explain(self, started_with: BySide<Option<Millis>>) -> bool {
        let fits = |side: Side, was: Side| {
            started_with[side].is_none_or(|time| {
                let gain = time.saturating_sub(self.0.left[was]);
                gain <= HAND_SLACK && (gain >= -HAND_SLACK || self.0.running.is_some())
            })
        };
        Side::BOTH.iter().all(|&side| fits(side, side))
            || Side::BOTH.iter().all(|&side| fits(side, !side))
    }
}

/// How long the board has waited for its game. No sensor knows when the round began, but two
/// players cannot have been later than this.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Wait {
    since: Option<Moment>,
    /// When the clock first showed the announced times.
    set_right_since: Option<Moment>,
}

impl Wait {
    pub fn note(&mut self, is_set_right: bool, now: Moment) {
        self.since.get_or_insert(now);
        self.set_right_since = self.set_right_since.or(is_set_right.then_some(now));
    }

    /// Whether the board waited long enough for `each` to be half of the time that was lost.
    pub fn allows_split(self, each: Millis, game: GameContext) -> bool {
        covers(self.since, each, game)
    }

    /// Whether, besides, a clock that was rightly set all that time has been cut on purpose.
    pub fn shows_split(self, each: Millis, game: GameContext) -> bool {
        covers(self.set_right_since, each, game)
    }
}

fn covers(since: Option<Moment>, each: Millis, game: GameContext) -> bool {
    let span = since.zip(game.sheet().clock_start().moment());
    span.is_some_and(|(since, start)| start - since >= 2 * each - HAND_SLACK)
}

/// What each side started short of its time by, if that is alike and no more than a split can be.
pub fn equal_shortfall(
    started_with: BySide<Option<Millis>>,
    control: &TimeControl,
) -> Option<Millis> {
    let short = |side: Side| {
        let short = control[side].base().saturating_sub(started_with[side]?);
        (1..=MAX_SPLIT).contains(&short).then_some(short)
    };
    let (white, black) = (short(Side::White)?, short(Side::Black)?);
    ((white - black).abs() <= START_SLACK).then_some(white.min(black))
}
