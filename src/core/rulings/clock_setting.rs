//! Whether the clock was set as announced: its times at the start, and what it gives for a move.

use serde::{Deserialize, Serialize};

use super::docket::Course;
use super::{Arbiter, GameContext};
use crate::chess::{BySide, Side};
use crate::decoding::Ply;
use crate::events::{Alert, AlertKind, EventSink};
use crate::rules::{Allowance, OffenceKind, TimeControl, in_words};
use crate::sensing::{ClockReading, Press};
use crate::time::{Millis, display};
use crate::violations::{ClockStart, Incident, Nature, listed, seconds};

/// A clock shows whole seconds, and has run a little by the time that its start is seen.
const START_SLACK: Millis = 3_000;
/// The increment is worked out over the plies up to this one, and is plainly wrong if it is out
/// by more than the slack. Lag and rounding mostly cancel from one press to the next.
const INCREMENT_PLIES: u32 = 10;
const INCREMENT_SLACK: Millis = 600;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SettingCheck {
    /// What each side started with, where that was seen.
    pub started_with: BySide<Option<Millis>>,
    /// What the TD has been told is wrong with that.
    told: Option<String>,
    increment_checked: bool,
}

impl SettingCheck {
    pub fn note_start(&mut self, reading: ClockReading, game: GameContext) {
        let (line, now) = (game.line(), game.senses.now);
        if line.len() > 1 {
            return;
        }
        let first_press = line.last().and_then(|ply| ply.made.press);
        if game.sheet().clock_start() == ClockStart::At(now) {
            self.started_with = BySide::from_fn(|side| Some(reading.left[side]));
        } else if let Some(press) = first_press.filter(|it| it.at == now) {
            // The start was not seen, but the other side's time has not been touched yet.
            self.started_with[!press.side].get_or_insert(reading.left[!press.side]);
        }
    }

    pub fn is_known_right(&self, game: GameContext) -> bool {
        announced(game).is_some() && self.started_with.white.is_some() && self.fault(game).is_none()
    }

    fn fault(&self, game: GameContext) -> Option<Alert> {
        let control = announced(game)?;
        let fits = |side: Side, time| is_start(&control[side], time, game.terms.may_shorten);
        let wrong = Side::BOTH.into_iter().filter_map(|side| {
            let time = self.started_with[side].filter(|&time| !fits(side, time))?;
            let right = display(control[side].base());
            Some(format!("{side} with {} instead of {right}", display(time)))
        });
        let wrong = listed(wrong, "and");
        (!wrong.is_empty()).then(|| {
            let facts = Alert::notice(
                AlertKind::ClockSetting,
                1,
                format!("The clock started {wrong}."),
            );
            self.remark(control, game)
                .iter()
                .fold(facts, |it, remark| it.advise(remark))
        })
    }

    /// A sentence on the likely cause of a wrong setting, or nothing.
    fn remark(&self, control: &TimeControl, game: GameContext) -> Option<String> {
        let both = |fits: &dyn Fn(Side, Millis) -> bool| {
            Side::BOTH
                .into_iter()
                .all(|side| self.started_with[side].is_some_and(|it| fits(side, it)))
        };
        if both(&|side, time| is_start(&control[!side], time, game.terms.may_shorten)) {
            Some("The odds are the wrong way round.".to_owned())
        } else if both(&|side, time| is_start(&control[side], time, true)) {
            let rule = &game.book().clock.shortening_rule;
            Some(format!(
                "Time has been taken off for the delay, which this game does not allow (rule {rule})."
            ))
        } else {
            None
        }
    }
}

impl Arbiter {
    /// The announced control can change, as when ratings are entered late.
    pub(super) fn check_setting(&mut self, game: GameContext, clerk: &mut EventSink) {
        let fault = self.setting.fault(game);
        let text = fault.as_ref().map(|it| it.text.clone());
        if !game.sheet().has_begun() || self.is_over() || text == self.setting.told {
            return;
        }
        self.setting.told = text;
        self.docket
            .set_course(|entry| entry.kind == AlertKind::ClockSetting, Course::Over);
        if let Some(facts) = fault {
            let nature = Nature::Offence(OffenceKind::ClockSetting);
            let incident = Incident::new(nature, None, 1, facts.text.clone());
            let alert = self.alert_of(OffenceKind::ClockSetting, &incident, facts, game);
            self.docket.enter(incident, alert, game.line(), clerk);
        }
    }

    pub(super) fn check_increment(&mut self, game: GameContext, clerk: &mut EventSink) {
        let is_due = || {
            game.line()
                .ply(INCREMENT_PLIES)
                .is_some_and(Ply::is_pressed)
        };
        if self.setting.increment_checked || !is_due() {
            return;
        }
        self.setting.increment_checked = true;
        if let Some(account) = increment_fault(game) {
            let mut notice = Alert::notice(AlertKind::IncrementSetting, INCREMENT_PLIES, account);
            notice.rule = Some(game.book().offences.clock_setting.rule.clone());
            self.raise_notice(notice, game, clerk);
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
    };
    if !game
        .senses
        .can_time(presses.last()?.at, presses.first()?.at)
        || Side::BOTH.into_iter().any(adds_period)
    {
        return None;
    }
    // Each ply's gain, and what the announced increment or delay would have given it.
    let (mut gained, mut owed) = (0, 0);
    for [press, theirs, earlier] in presses.array_windows() {
        let (thought, allowance) = (press.at - theirs.at, &control[press.side]);
        let delay = game.terms.per_move(press.side).min(allowance.delay());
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
