//! Whether the clock is set and running as it should: its start, increment, periods and pauses.

use serde::{Deserialize, Serialize};

use super::docket::Course;
use super::{Arbiter, Game};
use crate::chess::{BySide, Side, kings_signal};
use crate::referee::clerk::Clerk;
use crate::referee::following::Origin;
use crate::referee::judging::{ClockStart, Incident, Nature, listed, seconds};
use crate::referee::reading::Line;
use crate::referee::senses::Press;
use crate::referee::{AlertKind, ClockReading};
use crate::rules::{Allowance, OffenceKind, in_words};
use crate::time::{Millis, Moment};

/// A clock shows whole seconds, and has run a little by the time that its start is seen.
const START_SLACK: Millis = 3_000;
/// The increment is worked out over the plies up to this one, and is plainly wrong if it is out
/// by more than the slack. Lag and rounding mostly cancel from one press to the next.
const INCREMENT_PLIES: u32 = 10;
const INCREMENT_SLACK: Millis = 900;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timekeeping {
    /// The latest reading.
    last: Option<ClockReading>,
    /// What each side started with, where that was seen.
    started_with: BySide<Option<Millis>>,
    /// How many periods each side's clock has been seen to add.
    periods_added: BySide<u32>,
    increment_checked: bool,
    /// The latest pause that the TD has been told of.
    told_of_pause: Option<Moment>,
}

impl Arbiter {
    /// A new game's arbiter. A flag that is still down from the last game has not fallen in it.
    pub fn new(clock: Option<ClockReading>) -> Self {
        Self {
            timekeeping: Timekeeping {
                last: clock,
                ..Timekeeping::default()
            },
            ..Self::default()
        }
    }

    pub fn read_clock(&mut self, reading: ClockReading, game: Game, clerk: &mut Clerk) {
        let last = self.timekeeping.last.replace(reading);
        let sheet = game.follower.sheet();
        if sheet.clock_start == ClockStart::At(game.senses.now) && sheet.line.len() == 0 {
            self.timekeeping.started_with = BySide::from_fn(|side| Some(reading.left[side]));
        }
        // A clock that was left on also runs out while the kings signal or the pieces are cleared.
        let is_over = game.follower.is_cleared()
            || kings_signal(game.senses.board.sensed()).is_some_and(|_| {
                !game.follower.is_live() || game.line().last().is_some_and(|ply| ply.legal)
            });
        if !sheet.begun || (is_over && self.verdict().is_none()) {
            return;
        }
        for side in Side::BOTH {
            let fell = reading.flags[side] && !last.is_some_and(|last| last.flags[side]);
            let before = last.map_or(reading.left[side], |last| last.left[side]);
            self.watch_period(side, fell, before, reading.left[side], game, clerk);
        }
    }

    /// A period that ends is a flag only if its moves were not made.
    fn watch_period(
        &mut self,
        side: Side,
        fell: bool,
        before: Millis,
        left: Millis,
        game: Game,
        clerk: &mut Clerk,
    ) {
        let allowance = game
            .terms
            .time_control
            .as_ref()
            .map(|control| &control[side]);
        let period = allowance
            .and_then(|it| Some((it, due_in_period(it, self.timekeeping.periods_added[side])?)));
        let Some((allowance, due)) = period else {
            return if fell {
                self.flag_falls(side, None, game, clerk)
            };
        };
        let added = left.saturating_sub(before)
            > allowance.stage(due.saturating_add(1)).time / 2 + allowance.increment();
        let ran_out = fell || (added && before <= START_SLACK);
        if ran_out && moves_completed(game.follower.on_the_board(game.senses), side) < due {
            self.flag_falls(side, Some(due), game, clerk);
        }
        self.timekeeping.periods_added[side] += u32::from(added);
    }

    pub(super) fn check_clock(&mut self, game: Game, clerk: &mut Clerk) {
        self.forget_raised_flags(game);
        self.check_pause(game, clerk);
        if game.follower.sheet().begun
            && game.follower.sheet().origin != Origin::Given
            && game.line().len() <= INCREMENT_PLIES
        {
            self.check_setting(game, clerk);
            self.check_increment(game, clerk);
        }
    }

    fn check_pause(&mut self, game: Game, clerk: &mut Clerk) {
        let Some(paused) = game.follower.sheet().paused else {
            return self
                .docket
                .set_course(|entry| entry.kind == AlertKind::ClockStopped, Course::Over);
        };
        // Long enough for a last move to be read, and too long for a slip of the finger.
        let lasted = game.senses.now - paused >= game.senses.limits.judge_after_ms;
        let for_flag = Side::BOTH
            .into_iter()
            .any(|side| self.flags.fallen(side).is_some());
        let in_play = game.follower.sheet().begun
            && self.verdict().is_none()
            && !game.follower.is_cleared()
            && !for_flag;
        if lasted && self.timekeeping.told_of_pause.replace(paused) != Some(paused) && in_play {
            let rule = game.book().clock.stopped_rule.clone();
            let account =
                format!("The clock has been stopped. Rule {rule}: someone may want the TD.");
            let incident =
                Incident::notice(AlertKind::ClockStopped, game.line().len() + 1, account);
            self.raise(
                Incident {
                    rule: Some(rule),
                    ..incident
                },
                game,
                clerk,
            );
        }
    }

    fn check_setting(&mut self, game: Game, clerk: &mut Clerk) {
        let is_first_press = game.line().len() == 1
            && game
                .line()
                .last()
                .is_some_and(|ply| ply.made.press.is_some_and(|it| it.at == game.senses.now));
        if let Some(reading) = game.senses.clock.reading().filter(|_| is_first_press) {
            // If the start was not seen, Black's time at least has not been touched yet.
            self.timekeeping
                .started_with
                .black
                .get_or_insert(reading.left.black);
        }
        let account = self.wrong_setting(game);
        let is_ours = |entry: &super::docket::Entry| entry.kind == AlertKind::ClockSetting;
        if !self
            .docket
            .entries()
            .any(|entry| is_ours(entry) && Some(&entry.account) == account.as_ref())
        {
            self.docket.set_course(is_ours, Course::Over);
            if let Some(account) = account {
                self.raise(
                    Incident::new(Nature::Offence(OffenceKind::ClockSetting), None, 1, account),
                    game,
                    clerk,
                );
            }
        }
    }

    /// Whether the record shows how the clock was set, and there is something to compare it with.
    pub(super) fn knows_setting(&self, game: Game) -> bool {
        game.terms.time_control.is_some() && self.timekeeping.started_with.white.is_some()
    }

    fn wrong_setting(&self, game: Game) -> Option<String> {
        let control = game.terms.time_control.as_ref()?;
        let fits = |side: Side, time: Millis| {
            let mut right = control[side]
                .starting_times(game.terms.may_shorten)
                .into_iter();
            right.any(|start| {
                (start - START_SLACK..=start + control[side].increment()).contains(&time)
            })
        };
        let started = self.timekeeping.started_with;
        let wrong = Side::BOTH.into_iter().filter_map(|side| {
            let time = started[side].filter(|&time| !fits(side, time))?;
            Some(format!(
                "{side} with {} instead of {}",
                display(time),
                display(control[side].base())
            ))
        });
        let wrong = listed(wrong, "and");
        let reversed = control.has_odds()
            && Side::BOTH
                .into_iter()
                .all(|side| started[side].is_some_and(|time| fits(!side, time)));
        let remark = if reversed {
            " The odds are the wrong way round."
        } else {
            ""
        };
        (!wrong.is_empty()).then(|| format!("The clock started {wrong}.{remark}"))
    }

    fn check_increment(&mut self, game: Game, clerk: &mut Clerk) {
        let last_pressed = game.line().last().is_some_and(|ply| ply.is_pressed());
        if game.line().len() != INCREMENT_PLIES
            || !last_pressed
            || std::mem::replace(&mut self.timekeeping.increment_checked, true)
        {
            return;
        }
        let presses: Option<Vec<Press>> =
            game.line().plies_back().map(|ply| ply.made.press).collect();
        let (Some(control), Some(presses)) = (&game.terms.time_control, presses) else {
            return;
        };
        if !game
            .senses
            .can_time(presses[presses.len() - 1].at, presses[0].at)
        {
            return;
        }
        // What each ply gained, over what the announced increment or delay would have given it.
        let (mut gained, mut excess, mut plies) = (0_i64, 0_i64, 0);
        for [press, theirs, earlier] in presses.array_windows() {
            let (thought, allowance) = (press.at - theirs.at, &control[press.side]);
            let gain = press
                .left
                .saturating_sub(earlier.left)
                .saturating_add(thought);
            let owed = allowance.increment()
                + thought.clamp(0, game.terms.per_move(press.side).min(allowance.delay()));
            (gained, excess, plies) = (
                gained.saturating_add(gain),
                excess.saturating_add(gain.saturating_sub(owed)),
                plies + 1,
            );
        }
        if (excess / plies).saturating_abs() > INCREMENT_SLACK {
            let gain = seconds((gained / plies).max(0));
            let announced = match (
                control[Side::White].increment(),
                control[Side::White].delay(),
            ) {
                (0, 0) => "no increment or delay".to_owned(),
                (0, delay) => format!("a delay of {}", in_words(delay)),
                (increment, _) => format!("an increment of {}", in_words(increment)),
            };
            let account = format!(
                "The clock gives back about {gain} a move, but the time control has {announced}."
            );
            let rule = Some(game.book().offences.clock_setting.rule.clone());
            self.raise(
                Incident {
                    rule,
                    ..Incident::notice(AlertKind::IncrementSetting, INCREMENT_PLIES, account)
                },
                game,
                clerk,
            );
        }
    }

    /// The delay or increment in use, that of a replacement clock included.
    pub(super) fn per_move(&self, side: Side, game: Game) -> Millis {
        let replacement = self
            .decisions
            .delay_clock()
            .map(|_| game.book().draws.losing_chances.unclear_delay);
        replacement.unwrap_or(game.terms.per_move(side))
    }
}

/// The move that ends period `index`, counted from 0, unless it is sudden death.
fn due_in_period(allowance: &Allowance, index: u32) -> Option<u32> {
    (0..=index).try_fold(0, |due: u32, _| {
        allowance.stage(due.saturating_add(1)).moves_due
    })
}

/// The moves that `side` has made and, if they press the clock at all, pressed for.
fn moves_completed(line: &Line, side: Side) -> u32 {
    let pressing = line.plies_back().take(4).any(|ply| ply.is_pressed());
    let unfinished = line
        .last()
        .filter(|ply| ply.side() == side && pressing && !ply.is_pressed());
    let position = unfinished.map_or(line, |ply| &ply.before).position();
    position.fullmoves() - u32::from(side == Side::Black || position.turn() == Side::White)
}

/// As a clock shows it: 5:00 or 1:30:00.
pub fn display(time: Millis) -> String {
    let seconds = time.max(0) / 1_000;
    match (seconds / 3_600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
