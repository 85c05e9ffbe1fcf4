//! The times that the clock should show, all game. Each reading is checked against the last one
//! that was, allowing for the time that has run, the bonus for a move, a period and any ruling.

use serde::{Deserialize, Serialize};

use super::clock_setting::SettingCheck;
use super::context::GameContext;
use super::decisions::Decisions;
use super::observations::Observations;
use super::timekeeping::{LAST_SECONDS, moves_completed};
use crate::chess::{BySide, Side};
use crate::decoding::Ply;
use crate::events::{Alert, AlertKind};
use crate::rules::{ClaimWindow, WhoActs, in_words};
use crate::sensing::ClockReading;
use crate::time::{Millis, Moment, display};

/// A clock that is set by hand, or replaced, may be out by this much.
const TOLERANCE: Millis = 15_000;
/// A gain of up to this much at a press is taken for an increment. Whether that is the announced
/// one is checked apart, and only once.
const LIKELY_INCREMENT: Millis = 60_000;
/// Nobody sets a clock between two readings that are this close.
const NO_TIME_TO_SET: Millis = 2_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClockAudit {
    #[serde(flatten)]
    sides: BySide<SideAudit>,
    latest: Option<LatestReading>,
    /// How many of the decisions that have the TD set the clock have had their turn.
    settings_made: usize,
    /// The clock has been seen running.
    has_run: bool,
    /// The clock has been stopped, or the board in disorder, since it was last checked.
    was_stopped: bool,
    /// Some of the game could not be checked.
    has_gap: bool,
    /// The latest reading of a clock that was in use, and not being set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    in_use: Option<LatestReading>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LatestReading {
    at: Moment,
    plies: u32,
    reading: ClockReading,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct SideAudit {
    /// The least and the most that the clock can show, if nothing has been added to it.
    least: Millis,
    most: Millis,
    /// How much more it shows than it should, as the TD has been told.
    error: Millis,
    /// The time from rulings that is accounted for: it was added, or is part of `error`.
    awarded: Millis,
    /// The last move of the latest period whose successor's time has been added.
    moves_behind: u32,
}

/// How a reading changes what is known to be wrong with the clock.
pub enum AuditChange {
    WentWrong(Box<Alert>),
    PutRight,
}

/// What a reading is checked by.
#[derive(Clone, Copy)]
pub struct AuditContext<'a> {
    pub game: GameContext<'a>,
    pub decisions: &'a Decisions,
    pub observations: &'a Observations,
    pub setting: &'a SettingCheck,
}

impl ClockAudit {
    /// Whether the clock has been watched all game, and what it shows now is accounted for.
    pub fn is_whole(&self, game: GameContext) -> bool {
        !self.has_gap && game.clock().is_some_and(|it| self.fits(it.left))
    }

    pub fn has_fault(&self) -> bool {
        Side::BOTH.iter().any(|&side| self.sides[side].error != 0)
    }

    /// The time that `side` should have: what they had when the clock was last in use, or what a
    /// ruling has set since, with all that they are owed.
    pub fn time_due(&self, side: Side, decisions: &Decisions) -> Option<Millis> {
        let audit = self.sides[side];
        let set = decisions.clock_setting_after(self.settings_made);
        let seen = self
            .in_use
            .map(|it| it.reading.left[side].saturating_sub(audit.error));
        let owed = decisions.time_added(side).saturating_sub(audit.awarded);
        Some(
            set.and_then(|it| it[side])
                .or(seen)?
                .saturating_add(owed)
                .max(0),
        )
    }

    /// The plies that have been made since the clock was last in use.
    pub fn plies_untimed(&self, game: GameContext) -> u32 {
        // The press of the last move may have been read before that move went on record.
        let unpressed = game.line().plies_back().take_while(|ply| !ply.is_pressed());
        let is_later = |ply: &&Ply| self.in_use.is_some_and(|it| ply.made.landed > it.at);
        unpressed.filter(is_later).count() as u32
    }

    /// The time of the period that `side` has reached with so many `moves`, if the clock is known
    /// not to have added it. Many add it only when a time runs out.
    pub fn period_unadded(&self, side: Side, moves: u32, game: GameContext) -> Millis {
        let saw_all = !self.has_gap && self.in_use.is_some() && !game.sheet().is_given();
        let Some(control) = game.terms.time_control.as_ref().filter(|_| saw_all) else {
            return 0;
        };
        let after = |moves: u32| control[side].stage(moves.saturating_add(1));
        let (on_clock, reached) = (after(self.sides[side].moves_behind), after(moves));
        let earned = std::iter::successors(Some(on_clock), |it| it.moves_due.map(after));
        let earned = earned.skip(1).take_while(|it| it.index <= reached.index);
        earned.fold(0, |sum, it| sum.saturating_add(it.time))
    }

    /// What is wrong with the clock, if anything is known to be.
    pub fn fault_in_words(&self) -> Option<String> {
        let wrong = Side::BOTH
            .into_iter()
            .filter(|&side| self.sides[side].error != 0);
        let sentences = wrong.map(|side| {
            let SideAudit { most, error, .. } = self.sides[side];
            let (shown, right) = (display(most), display(most.saturating_sub(error)));
            let by = in_words(error.saturating_abs().saturating_add(500));
            let way = if error > 0 { "much" } else { "little" };
            format!("{side}'s clock shows {shown} where {right} is due: {by} too {way}.")
        });
        Some(sentences.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
    }

    /// Takes the clock as it stands to be right, because the TD has found it so.
    pub fn forgive(&mut self) {
        (self.sides.white.error, self.sides.black.error) = (0, 0);
    }

    pub fn read(&mut self, reading: ClockReading, context: AuditContext) -> Option<AuditChange> {
        let is = LatestReading {
            at: context.game.sensors.now,
            plies: context.game.line().len(),
            reading,
        };
        let was = self.latest.replace(is);
        // A clock that has just been stopped still shows its times, unless a fault has reset it.
        let has_just_stopped = was.is_some_and(|was| {
            let is_near = |side: Side| {
                was.reading.left[side].abs_diff(reading.left[side]) <= NO_TIME_TO_SET.unsigned_abs()
            };
            was.reading.running.is_some()
                && is.at - was.at <= NO_TIME_TO_SET
                && Side::BOTH.into_iter().all(is_near)
        });
        let change = self.compare(was, is, context);
        if (reading.running.is_some() || has_just_stopped) && self.fits(reading.left) {
            self.in_use = Some(is);
        }
        change
    }

    fn compare(
        &mut self,
        was: Option<LatestReading>,
        is: LatestReading,
        context: AuditContext,
    ) -> Option<AuditChange> {
        let (game, reading) = (context.game, is.reading);
        // The times that a game starts with are checked apart.
        let has_started = is.plies > 0 || game.sheet().is_given();
        let Some(was) = was.filter(|_| self.has_run && has_started) else {
            self.has_gap |= is.plies > 1;
            self.has_run = reading.running.is_some();
            self.accept(reading);
            return None;
        };
        if !can_compare(was, is, game) {
            self.has_gap = true;
            self.accept(reading);
            return None;
        }
        for side in Side::BOTH {
            self.sides[side].let_time_pass(side, was, is, context);
        }
        // A clock that is stopped may be half set, and one on a cleared board is the next game's.
        if reading.running.is_none() || !game.tracker.is_live() {
            self.was_stopped = true;
            return None;
        }
        let is_new_turn = self.was_stopped || was.reading.running != reading.running;
        let is_in_order = match self.fits(reading.left) {
            true => !is_new_turn,
            // The earlier readings had the clock's two sides the wrong way round.
            false => {
                !self.was_stopped
                    && is.at - was.at <= NO_TIME_TO_SET
                    && self.fits(BySide::from_fn(|side| reading.left[!side]))
            }
        };
        let change = (!is_in_order).then(|| self.check(was.reading, reading, is_new_turn, context));
        self.accept(reading);
        change.flatten()
    }

    fn fits(&self, left: BySide<Millis>) -> bool {
        Side::BOTH
            .iter()
            .all(|&side| self.sides[side].excess(left[side]) == 0)
    }

    /// Makes `reading` the one that the next is checked against.
    fn accept(&mut self, reading: ClockReading) {
        for side in Side::BOTH {
            let audit = &mut self.sides[side];
            (audit.least, audit.most) = (reading.left[side], reading.left[side]);
        }
        self.was_stopped = false;
    }

    fn check(
        &mut self,
        was: ClockReading,
        is: ClockReading,
        is_new_turn: bool,
        context: AuditContext,
    ) -> Option<AuditChange> {
        let (game, decisions) = (context.game, context.decisions);
        let before = BySide::from_fn(|side| self.sides[side].error);
        let settings = decisions.clock_settings();
        let setting = settings.clone().skip(self.settings_made).last();
        let ran_out = Side::BOTH.into_iter().any(|side| {
            is.flags[side] || was.flags[side] || self.sides[side].least <= LAST_SECONDS
        });
        let mut is_set = self.was_stopped;
        for side in Side::BOTH {
            let (audit, shown) = (&mut self.sides[side], is.left[side]);
            if is.flags[side] && shown <= LAST_SECONDS {
                continue; // A flag has its own alert.
            }
            if let Some(time) = setting.map(|it| it[side]) {
                let is_changed = audit.excess(shown) != 0;
                is_set |= is_changed;
                audit.allow(time.unwrap_or(shown));
                if time.is_none() && is_changed {
                    (audit.error, audit.awarded) = (0, decisions.time_added(side));
                }
            }
            audit.explain(side, shown, is_new_turn, ran_out, context);
        }
        if is_set {
            self.settings_made = settings.count();
        }
        let after = BySide::from_fn(|side| self.sides[side].error);
        // Putting one side right, with the other still wrong, is no new fault.
        let is_worse = |side| after[side] != 0 && after[side] != before[side];
        if Side::BOTH.into_iter().any(is_worse) {
            self.accept(is);
            let handling = &game.book().offences.clock_setting;
            let rule = &handling.rule;
            let alert = Alert::notice(
                AlertKind::ClockJump,
                game.line().len() + 1,
                self.fault_in_words()?,
            );
            let advice = format!("No period, increment or ruling explains that (rule {rule}).");
            // Only some books have the TD correct a clock unasked at any point in the game.
            let action = match (handling.acts(false), handling.window(false)) {
                (WhoActs::Intervene, ClaimWindow::WholeGame) => WhoActs::Intervene,
                _ => WhoActs::Inform,
            };
            let alert = alert.under(rule).advise(&advice);
            Some(AuditChange::WentWrong(Box::new(Alert { action, ..alert })))
        } else {
            (after != before && after == BySide::default()).then_some(AuditChange::PutRight)
        }
    }
}

/// Whether the time between two readings is known. It is not across a restart, or a stall of the host.
fn can_compare(was: LatestReading, is: LatestReading, game: GameContext) -> bool {
    let (sensors, board) = (game.sensors, &game.sensors.board);
    let is_backlog = is.at - was.at < NO_TIME_TO_SET
        && was.reading.running.and(is.reading.running).is_some()
        && !sensors.can_time(is.at, is.at);
    board.was_seen() && board.connected_at() <= was.at && !is_backlog
}

impl SideAudit {
    /// Widens what the clock can show by what may have happened between two readings.
    fn let_time_pass(
        &mut self,
        side: Side,
        was: LatestReading,
        is: LatestReading,
        context: AuditContext,
    ) {
        let (elapsed, plies) = (is.at - was.at, is.plies.saturating_sub(was.plies));
        let (ran, runs) = (was.reading.running, is.reading.running);
        let is_gap = elapsed > NO_TIME_TO_SET;
        if ran == Some(side) || runs == Some(side) || (is_gap && plies > 0) {
            self.least = self.least.saturating_sub(elapsed);
        }
        let gain = is.reading.left[side].saturating_sub(was.reading.left[side]);
        let announced = context.decisions.per_move(side, context.game);
        let bonus = if is_gap && plies > 1 {
            let is_known = context.game.terms.time_control.is_some();
            let each = if is_known {
                announced
            } else {
                LIKELY_INCREMENT
            };
            each.saturating_mul((1 + plies / 2).into())
        } else if ran == runs {
            0
        } else if ran.and(runs).is_none() {
            // Stopping or starting the clock gives nothing, unless it hides a press.
            announced.min(gain.max(0))
        } else if gain <= LIKELY_INCREMENT {
            announced.max(gain)
        } else {
            announced
        };
        self.most = self.most.saturating_add(bonus);
    }

    fn allow(&mut self, time: Millis) {
        (self.least, self.most) = (self.least.min(time), self.most.max(time));
    }

    /// How far `time` is from what the clock can show, or 0 if it is within the tolerance.
    fn excess(&self, time: Millis) -> Millis {
        let excess = time.saturating_sub(time.min(self.most).max(self.least));
        if excess.saturating_abs() > TOLERANCE {
            excess
        } else {
            0
        }
    }

    /// Accounts for `shown` by rulings, a new period and the mending of a known error. What they
    /// leave over is an error. An award is overdue once a new turn has begun without it.
    fn explain(
        &mut self,
        side: Side,
        shown: Millis,
        is_overdue: bool,
        ran_out: bool,
        context: AuditContext,
    ) {
        let decisions = context.decisions;
        let owed = decisions.time_added(side).saturating_sub(self.awarded);
        // The TD may add time before accepting the ruling, and need not take any off after an undo.
        let least_award = if is_overdue { owed.max(0) } else { 0 };
        let awards = [
            least_award,
            owed,
            owed.saturating_add(decisions.time_pending(side)),
        ];
        let period = self.period_due(side, shown, ran_out, context);
        let wrong_start = context.setting.error(side);
        for (due, added) in [(self.moves_behind, 0)].into_iter().chain(period) {
            for award in awards {
                let plain = shown.saturating_sub(added).saturating_sub(award);
                let is_mended = |error| self.excess(plain.saturating_add(error)) == 0;
                if !is_mended(0) && is_mended(self.error) {
                    self.error = 0;
                } else if !is_mended(0) && !is_mended(wrong_start) {
                    continue;
                }
                self.awarded = self.awarded.saturating_add(award);
                self.moves_behind = due;
                return;
            }
        }
        let mut added = least_award;
        // A large gain when a period is due is that period's time, set wrongly.
        if let Some((due, time)) = period.filter(|&(_, time)| self.excess(shown) > time / 4) {
            (self.moves_behind, added) = (due, added.saturating_add(time));
        }
        self.awarded = self.awarded.saturating_add(least_award);
        let excess = match self.excess(shown) {
            0 => added.saturating_neg(),
            _ => self.excess(shown.saturating_sub(added)),
        };
        let error = self.error.saturating_add(excess);
        self.error = if error.saturating_abs() > TOLERANCE {
            error
        } else {
            0
        };
    }

    /// The move that ends the clock's period, and the next period's time, if a clock could add that
    /// now. Some do at that move, and some when either side's time runs out.
    fn period_due(
        &self,
        side: Side,
        shown: Millis,
        ran_out: bool,
        context: AuditContext,
    ) -> Option<(u32, Millis)> {
        let game = context.game;
        let Some(control) = &game.terms.time_control else {
            // With no control given, whatever comes with a flag is taken for a period.
            return ran_out.then(|| (0, shown.saturating_sub(self.most).max(0)));
        };
        let due = control[side]
            .stage(self.moves_behind.saturating_add(1))
            .moves_due?;
        let is_due = ran_out
            || moves_completed(game.line_on_board(), side).saturating_add(1) >= due
            || !context.observations.knows_move_number(game);
        is_due.then(|| (due, control[side].stage(due.saturating_add(1)).time))
    }
}
