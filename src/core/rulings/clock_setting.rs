//! Whether the clock was set as announced: its times at the start, and what it gives for a move.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, SubjectState};
use super::context::GameContext;
use super::decisions::Decisions;
use super::start_allowances::{self, KeptTimes, START_SLACK, Wait};
use crate::chess::{BySide, Side};
use crate::decoding::Ply;
use crate::events::{Alert, AlertKind, EventSink};
use crate::rules::{Allowance, OffenceKind, TimeControl, in_words};
use crate::sensing::{ClockReading, Press};
use crate::time::{Millis, display};
use crate::violations::{ClockStart, listed, seconds};

/// The increment is worked out over the plies up to this one, and is plainly wrong if it is out
/// by more than the slack. Lag and rounding mostly cancel from one press to the next.
const INCREMENT_PLIES: u32 = 10;
const INCREMENT_SLACK: Millis = 600;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SettingCheck {
    /// What each side started with, where that was seen.
    pub started_with: BySide<Option<Millis>>,
    /// The wrong start that the TD has been told of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reported: Option<WrongStart>,
    /// Release 0.1.0 stored its alert's words in place of `reported`.
    #[serde(rename = "told")]
    reported_in_words: Option<String>,
    /// The clock was left running from before the game, so it may yet be reset.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    was_left_running: bool,
    increment_checked: bool,
    /// What the last game left on the clock, if this one starts it again with used time kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<KeptTimes>,
    #[serde(default)]
    wait: Wait,
}

/// How the clock's times at the start differ from the announced ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct WrongStart {
    /// Each side that was wrong, the time that it showed, and the time that it should have shown.
    times: Vec<(Side, Millis, Millis)>,
    cause: Option<LikelyCause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LikelyCause {
    OddsReversed,
    ShortenedForDelay { rule: String },
    BothLate { rule: String },
}

impl SettingCheck {
    pub fn keep_times_if_restarted(
        &mut self,
        old_decisions: &Decisions,
        old_alerts: &AlertLog,
        old_game: GameContext,
    ) {
        self.kept = KeptTimes::of(old_decisions, old_alerts, old_game);
    }

    fn note_wait(&mut self, game: GameContext) {
        if !game.sheet().has_begun() {
            let is_right = announced(game)
                .zip(game.clock())
                .is_some_and(|(control, clock)| {
                    let fits =
                        |side| is_start(&control[side], clock.left[side], game.terms.may_shorten);
                    Side::BOTH.into_iter().all(fits)
                });
            self.wait.note(is_right, game.sensors.now);
        }
    }

    /// Keeps the times in `reading`, if they are the ones that the clock started with.
    pub fn note_start(&mut self, reading: ClockReading, game: GameContext) {
        let (line, now) = (game.line(), game.sensors.now);
        if line.len() > 1 {
            return;
        }
        self.note_wait(game);
        let first_press = line.last().and_then(|ply| ply.made.press);
        let has_gained = |side| self.started_with[side].is_some_and(|it| reading.left[side] > it);
        let is_reset =
            self.was_left_running && line.len() == 0 && Side::BOTH.into_iter().all(has_gained);
        if is_reset || game.sheet().clock_start() == ClockStart::At(now) {
            self.was_left_running = game.sensors.clock.presses_from(now).next().is_some();
            self.started_with = BySide::from_fn(|side| Some(reading.left[side]));
        } else if let Some(press) = first_press.filter(|it| it.at == now) {
            // The start was not seen, but the other side's time has not been touched yet.
            self.started_with[!press.side].get_or_insert(reading.left[!press.side]);
        }
    }

    pub fn is_known_right(&self, game: GameContext) -> bool {
        self.expected(game).is_some()
            && self.started_with.white.is_some()
            && self.wrong_times(game).is_empty()
    }

    /// How much more `side` started with than they should have, as the TD has been told.
    pub fn error(&self, side: Side) -> Millis {
        let mut times = self.reported.iter().flat_map(|it| &it.times);
        times
            .find(|it| it.0 == side)
            .map_or(0, |&(_, had, right)| had.saturating_sub(right))
    }

    /// Raises an alert if the clock started wrongly. It is checked all game, since the announced
    /// control can change, as when ratings are entered late.
    pub fn check_start(
        &mut self,
        decisions: &Decisions,
        alerts: &mut AlertLog,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        self.note_wait(game);
        let may_be_reset = self.was_left_running && game.line().len() == 0;
        if !game.sheet().has_begun() || decisions.is_over() || may_be_reset {
            return;
        }
        // This runs at every step, so the usual case is settled without building a control.
        let even = game
            .book()
            .handicap()
            .map(|it| Millis::from(it.even_minutes.get()) * 60_000);
        let is_even = |side| self.started_with[side].is_none() || self.started_with[side] == even;
        let is_quiet = self.reported.is_none() && self.reported_in_words.is_none();
        if is_quiet && game.terms.time_control.is_none() && Side::BOTH.into_iter().all(is_even) {
            return;
        }
        let wrong = self.wrong_start(game);
        if self.reported_in_words.take().is_some() {
            // That alert is taken to be about whatever is wrong now. If nothing is, it ends below.
            self.reported = Some(wrong.clone().unwrap_or_default());
        }
        if wrong == self.reported {
            return;
        }
        alerts.mark(SubjectState::Over, |it| it.kind == AlertKind::ClockSetting);
        if let Some(report) = wrong.as_ref().map(WrongStart::report) {
            if self
                .shared_lateness(game)
                .is_some_and(|each| self.wait.allows_split(each, game))
            {
                // Nobody is sent to step in on what may well be right.
                let rule = game.book().clock.both_late_rule.clone();
                alerts.raise(Alert { rule, ..report }, game.book(), sink);
            } else {
                alerts.raise_offence(OffenceKind::ClockSetting, report, decisions, game, sink);
            }
        }
        self.reported = wrong;
    }

    /// The notice for a wrong increment or delay. It is checked once, when enough presses are seen.
    pub fn check_increment(&mut self, game: GameContext) -> Option<Alert> {
        if self.increment_checked
            || !game
                .line()
                .ply(INCREMENT_PLIES)
                .is_some_and(Ply::is_pressed)
        {
            return None;
        }
        self.increment_checked = true;
        let notice = Alert::notice(
            AlertKind::IncrementSetting,
            INCREMENT_PLIES,
            increment_fault(game)?,
        );
        Some(notice.under(&game.book().offences.clock_setting.rule))
    }

    /// The control that the clock should have started with. With none announced, a book with a
    /// handicap expects the row that the clock was set to, or else even times.
    fn expected<'a>(&self, game: GameContext<'a>) -> Option<Cow<'a, TimeControl>> {
        if let Some(control) = announced(game) {
            return Some(Cow::Borrowed(control));
        }
        let table = game
            .book()
            .handicap()
            .filter(|_| !game.sheet().is_given())?;
        let is_set = |minutes: &BySide<u16>| {
            Side::BOTH.into_iter().all(|side| {
                let base = Millis::from(minutes[side]) * 60_000;
                self.started_with[side].is_none_or(|it| (base - START_SLACK..=base).contains(&it))
            })
        };
        let minutes = table
            .all_minutes()
            .find(is_set)
            .or_else(|| table.all_minutes().next())?;
        Some(Cow::Owned(TimeControl::from_handicap(minutes, None)))
    }

    /// Each side that did not start with the expected time, what it had, and that time.
    fn wrong_times(&self, game: GameContext) -> Vec<(Side, Millis, Millis)> {
        let Some(control) = self.expected(game) else {
            return Vec::new();
        };
        let fits = |side: Side, time| is_start(&control[side], time, game.terms.may_shorten);
        let wrong = Side::BOTH.into_iter().filter_map(|side| {
            let time = self.started_with[side].filter(|&time| !fits(side, time))?;
            Some((side, time.max(0) / 1_000 * 1_000, control[side].base()))
        });
        wrong.collect()
    }

    fn wrong_start(&self, game: GameContext) -> Option<WrongStart> {
        let times = Some(self.wrong_times(game)).filter(|it| !it.is_empty())?;
        let is_restart = self.kept.is_some_and(|it| it.explain(self.started_with));
        let is_split =
            (self.shared_lateness(game)).is_some_and(|each| self.wait.shows_split(each, game));
        let control = self.expected(game).filter(|_| !is_restart && !is_split)?;
        Some(WrongStart {
            times,
            cause: self.likely_cause(&control, game),
        })
    }

    /// What each side is short by, if that may be the half of a time for which both were late.
    fn shared_lateness(&self, game: GameContext) -> Option<Millis> {
        game.book().clock.both_late_rule.as_ref()?;
        start_allowances::equal_shortfall(self.started_with, announced(game)?)
    }

    fn likely_cause(&self, control: &TimeControl, game: GameContext) -> Option<LikelyCause> {
        let both = |fits: &dyn Fn(Side, Millis) -> bool| {
            Side::BOTH
                .into_iter()
                .all(|side| self.started_with[side].is_some_and(|it| fits(side, it)))
        };
        if both(&|side, time| is_start(&control[!side], time, game.terms.may_shorten)) {
            return Some(LikelyCause::OddsReversed);
        }
        let rule = game.book().clock.shortening_rule.clone();
        if both(&|side, time| is_start(&control[side], time, true)) {
            return Some(LikelyCause::ShortenedForDelay { rule });
        }
        let rule = self
            .shared_lateness(game)
            .and(game.book().clock.both_late_rule.clone())?;
        Some(LikelyCause::BothLate { rule })
    }
}

impl WrongStart {
    fn report(&self) -> Alert {
        let times = self.times.iter().map(|&(side, had, right)| {
            format!("{side} with {} instead of {}", display(had), display(right))
        });
        let account = format!("The clock started {}.", listed(times, "and"));
        let report = Alert::notice(AlertKind::ClockSetting, 1, account);
        match &self.cause {
            None => report,
            Some(LikelyCause::OddsReversed) => report.advise("The odds are the wrong way round."),
            Some(LikelyCause::BothLate { rule }) => report.advise(&format!(
                "That is right if both players came late and shared the lost time (rule {rule})."
            )),
            Some(LikelyCause::ShortenedForDelay { rule }) => report.advise(&format!(
                "Time has been taken off for the delay, which this game does not allow (rule {rule})."
            )),
        }
    }
}

/// The control that the clock should show at the start, for a game that was seen from its start.
fn announced(game: GameContext<'_>) -> Option<&TimeControl> {
    game.terms
        .time_control
        .as_ref()
        .filter(|_| !game.sheet().is_given())
}

fn is_start(allowance: &Allowance, time: Millis, may_shorten: bool) -> bool {
    // A clock that is started by the first press has given that move's increment as well.
    let is_near = |start| (start - START_SLACK..=start + allowance.increment()).contains(&time);
    allowance
        .starting_times(may_shorten)
        .into_iter()
        .any(is_near)
}

fn increment_fault(game: GameContext) -> Option<String> {
    let control = announced(game)?;
    let plies = game.line().up_to(INCREMENT_PLIES).plies_back();
    let presses: Vec<Press> = plies.map(|ply| ply.made.press).collect::<Option<_>>()?;
    let adds_period = |side| {
        game.terms
            .moves_due(side, 1)
            .is_some_and(|due| due <= INCREMENT_PLIES / 2)
            || control[side].increment_on(INCREMENT_PLIES / 2) != control[side].increment()
    };
    if !game
        .sensors
        .can_time(presses.last()?.at, presses.first()?.at)
        || Side::BOTH.into_iter().any(adds_period)
    {
        return None;
    }
    // Each ply's gain, and what the announced increment or delay would have given it.
    let (mut gained, mut owed) = (0, 0);
    for [press, theirs, earlier] in presses.array_windows() {
        let (thought, allowance) = (press.at - theirs.at, &control[press.side]);
        let delay = game.terms.per_move(press.side, 1).min(allowance.delay());
        gained += i128::from(press.left) - i128::from(earlier.left) + i128::from(thought);
        owed += i128::from(allowance.increment() + thought.clamp(0, delay));
    }
    let a_move = |sum: i128| Millis::try_from(sum / i128::from(INCREMENT_PLIES - 2)).ok();
    let gain = seconds(a_move(gained)?.max(0));
    (a_move((gained - owed).abs())? > INCREMENT_SLACK).then(|| {
        let announced = per_move_in_words(&control[Side::White]);
        format!("The clock gives back about {gain} a move, but the time control has {announced}.")
    })
}

fn per_move_in_words(allowance: &Allowance) -> String {
    match (allowance.increment(), allowance.delay()) {
        (0, 0) => "no increment or delay".to_owned(),
        (0, delay) => format!("a delay of {}", in_words(delay)),
        (increment, _) => format!("an increment of {}", in_words(increment)),
    }
}
