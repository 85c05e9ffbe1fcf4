//! Time controls: what each player's clock should be set to.

mod parse;
#[cfg(test)]
mod spellings;
mod tokens;
mod write;

use serde_with::{DeserializeFromStr, SerializeDisplay};

pub use parse::TimeControlError;

use super::length::{MINUTE, SECOND};
use crate::chess::{BySide, Side};
use crate::time::Millis;

/// Both players' time, indexed by [`Side`]. It is parsed from, and stored as, the text that a TD
/// writes.
///
/// ```
/// use boardwatch_core::chess::Side;
/// use boardwatch_core::rules::TimeControl;
///
/// let control: TimeControl = "40/90, SD/30 +30".parse()?;
/// assert_eq!(control[Side::White].base(), 90 * 60_000);
/// assert_eq!(control[Side::Black].increment(), 30_000);
/// assert_eq!(control.to_string(), "40/90,SD/30;+30");
///
/// let odds: TimeControl = "G/7 v G/3".parse()?;
/// assert!(odds.has_odds());
/// # Ok::<(), boardwatch_core::rules::TimeControlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct TimeControl(BySide<Allowance>);

/// One player's time. Every length is whole seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// Never empty. Only the last can be sudden death; if it is not, it repeats.
    periods: Vec<Period>,
    /// At most one of the delay and the increment is above zero. The delay runs from move one.
    delay: Millis,
    increment: Millis,
    /// The first move that earns the increment.
    increment_from: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// How many moves it is for. `None` is sudden death.
    pub moves: Option<u32>,
    pub time: Millis,
}

/// The period that a move falls in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CurrentPeriod {
    /// Counts from 0, and goes on counting while the last period repeats.
    pub index: u32,
    /// What the period adds to the clock.
    pub time: Millis,
    /// The number of the move that must be completed before its time runs out. `None` in sudden
    /// death.
    pub moves_due: Option<u32>,
}

impl TimeControl {
    /// Sudden death in the handicap's minutes, keeping the announced delay or increment.
    pub fn from_handicap(minutes: BySide<u16>, announced: Option<&Self>) -> Self {
        Self(BySide::from_fn(|side| Allowance {
            periods: vec![Period {
                moves: None,
                time: Millis::from(minutes[side]) * MINUTE,
            }],
            delay: announced.map_or(0, |control| control[side].delay),
            increment: announced.map_or(0, |control| control[side].increment),
            increment_from: announced.map_or(1, |control| control[side].increment_from),
        }))
    }

    /// The same times, each for the other colour.
    pub fn reversed(&self) -> Self {
        Self(BySide::from_fn(|side| self.0[!side].clone()))
    }

    /// Whether the two players' times differ.
    pub fn has_odds(&self) -> bool {
        self.0.white != self.0.black
    }
}

impl std::ops::Index<Side> for TimeControl {
    type Output = Allowance;

    fn index(&self, side: Side) -> &Allowance {
        &self.0[side]
    }
}

impl Allowance {
    /// The first period's time.
    pub fn base(&self) -> Millis {
        self.periods[0].time
    }

    /// How long the clock waits on each move before it counts down.
    pub fn delay(&self) -> Millis {
        self.delay
    }

    /// The time that is added for each move, from the first.
    pub fn increment(&self) -> Millis {
        self.increment_on(1)
    }

    /// The time that is added for the move of this number.
    pub fn increment_on(&self, move_number: u32) -> Millis {
        if move_number >= self.increment_from {
            self.increment
        } else {
            0
        }
    }

    /// The delay or the increment, whichever is in use on the move of this number.
    pub fn per_move(&self, move_number: u32) -> Millis {
        self.delay.max(self.increment_on(move_number))
    }

    /// Every reading that a rightly set clock can start from, the plain one first.
    ///
    /// Some clocks show the first move's increment or delay already added. `delay_may_shorten`
    /// also admits the base time less a minute for each second of delay.
    pub fn starting_times(&self, delay_may_shorten: bool) -> Vec<Millis> {
        let shortened = self.base() - self.delay / SECOND * MINUTE;
        let mut bases = vec![self.base()];
        if delay_may_shorten && self.delay > 0 && shortened > 0 {
            bases.push(shortened);
        }
        let with_first_move = |base| [base, base + self.per_move(1)];
        let mut times: Vec<_> = bases.into_iter().flat_map(with_first_move).collect();
        times.dedup();
        times
    }

    /// The period in which this player makes the move of this number, counted from 1.
    pub fn stage(&self, move_number: u32) -> CurrentPeriod {
        let (mut index, mut before) = (0, 0);
        let last = self.periods.len() - 1;
        for period in &self.periods[..last] {
            let due = before + period.moves.unwrap_or(0);
            if move_number <= due {
                break;
            }
            (index, before) = (index + 1, due);
        }
        let Period { moves, time } = self.periods[index];
        let into_period = move_number.saturating_sub(before + 1);
        let repeats = moves.map_or(0, |moves| into_period / moves);
        CurrentPeriod {
            index: index as u32 + repeats,
            time,
            moves_due: moves.map(|moves| (before + repeats * moves).saturating_add(moves)),
        }
    }

    /// Whether the last period is for all the remaining moves.
    pub fn ends_in_sudden_death(&self) -> bool {
        self.periods.iter().any(|period| period.moves.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn white(text: &str) -> Allowance {
        text.parse::<TimeControl>().unwrap()[Side::White].clone()
    }

    fn starts(text: &str, may_shorten: bool) -> Vec<Millis> {
        let times = white(text).starting_times(may_shorten);
        times.iter().map(|time| time / SECOND).collect()
    }

    #[test]
    fn a_clock_may_start_with_the_first_increment_added() {
        assert_eq!(starts("G/3+2", true), [180, 182]);
        assert_eq!(starts("G/5", true), [300]);
    }

    #[test]
    fn rule_5fa_takes_off_a_minute_for_each_second_of_delay() {
        assert_eq!(starts("G/60 d5", true), [3600, 3605, 3300, 3305]);
        assert_eq!(starts("G/60 d5", false), [3600, 3605]);
        assert_eq!(starts("G/5 d5", true), [300, 305]);
    }

    #[test]
    fn a_move_falls_in_the_period_whose_count_it_has_not_passed() {
        let control = white("40/120, 20/60, SD/30");
        let stage = |number| (control.stage(number).index, control.stage(number).moves_due);
        assert_eq!(
            [1, 40, 41, 60, 61].map(stage),
            [
                (0, Some(40)),
                (0, Some(40)),
                (1, Some(60)),
                (1, Some(60)),
                (2, None)
            ]
        );
        assert_eq!(
            [60, 61].map(|n| control.stage(n).moves_due),
            [Some(60), None]
        );
    }

    #[test]
    fn a_last_period_with_a_move_count_repeats() {
        let control = white("40/120, 20/60");
        let stage = |number| (control.stage(number).index, control.stage(number).moves_due);
        assert_eq!(
            [60, 61, 81].map(stage),
            [(1, Some(60)), (2, Some(80)), (3, Some(100))]
        );
        assert!(!control.ends_in_sudden_death() && control.stage(u32::MAX).moves_due.is_some());
    }

    #[test]
    fn an_increment_may_begin_at_a_later_move() {
        let text = "40/120, SD/30 +30 from move 41";
        let control = white(text);
        assert_eq!([40, 41].map(|n| control.increment_on(n)), [0, 30_000]);
        assert_eq!(starts(text, false), [7200]);
        assert_eq!(white(&control.to_string()), control);
        assert!(control.in_words().ends_with("for every move from move 41"));
        assert_eq!(white("90+30 from move 1"), white("90+30"));
        assert_eq!(
            white("G/10 + 1 sec / move starting from move 41").increment_on(41),
            1_000
        );
        for wrong in [
            "G/5 from move 41",
            "G/5 d5 from move 41",
            "5+3 from move 0",
            "5+3 from",
        ] {
            assert!(wrong.parse::<TimeControl>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn the_handicap_keeps_the_announced_delay() {
        let minutes = BySide { white: 2, black: 5 };
        let control = TimeControl::from_handicap(minutes, Some(&"G/5 d2".parse().unwrap()));
        assert_eq!(control.to_string(), "G/2;d2 v G/5;d2");
    }
}
