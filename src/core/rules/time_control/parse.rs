//! Reads a time control as TDs write it. PGN tags look alike but count seconds, and are refused.

use std::str::FromStr;

use super::tokens::Token::{self, *};
use super::tokens::tokens;
use super::{Allowance, Period, TimeControl};
use crate::chess::BySide;
use crate::rules::length::{HOUR, MINUTE, SECOND, in_words};
use crate::time::Millis;

const MAX_PERIOD_TIME: Millis = 10 * HOUR;
const MAX_PER_MOVE: Millis = 3 * MINUTE;
const MAX_MOVES: f64 = 200.0;
const MAX_PERIODS: usize = 6;

/// Why a text cannot be read as a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {text:?} as a time control: {cause}")]
pub struct TimeControlError {
    text: String,
    cause: String,
}

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        Self::read(text).map(|(control, _)| control)
    }
}

impl TimeControl {
    /// Parses the text, and gives a sentence for each thing that had to be assumed.
    pub fn read(text: &str) -> Result<(Self, Vec<String>), TimeControlError> {
        both_sides(text).map_err(|cause| TimeControlError {
            text: text.to_owned(),
            cause,
        })
    }
}

fn both_sides(text: &str) -> Result<(TimeControl, Vec<String>), String> {
    let tokens = tokens(text)?;
    let sides: Vec<_> = tokens.split(|&token| token == Versus).collect();
    let (white, black) = match sides[..] {
        [both] => (AllowanceParser::read(both)?, AllowanceParser::read(both)?),
        [white, black] => (AllowanceParser::read(white)?, AllowanceParser::read(black)?),
        _ => return Err("odds have two sides, White's and then Black's, as in G/7 v G/3".into()),
    };
    let allowances = BySide {
        white: white.allowance()?,
        black: black.allowance()?,
    };
    if !white.states_per_move() && allowances.black.per_move(u32::MAX) > 0 {
        return Err(
            "the delay or increment could be for both players or only for Black; write it \
                    on each side, as in G/7;d2 v G/3;d2"
                .into(),
        );
    }
    let mut assumed = Vec::new();
    if white.assumed_hours || black.assumed_hours {
        assumed.push(
            "A time of 1 or 2 is read as hours, as in older notices. Write 2m for minutes.".into(),
        );
    }
    if !white.states_per_move() || !black.states_per_move() {
        assumed.push(
            "No delay or increment is stated, so none is assumed. Write d0 if that is right, or \
             the one that the clocks will have, such as d5."
                .into(),
        );
    }
    Ok((TimeControl(allowances), assumed))
}

/// A number and, if one was written, its unit.
#[derive(Clone, Copy)]
struct Quantity(f64, Option<Millis>);

/// How a period was introduced, which decides what a number with no unit means.
#[derive(Clone, Copy, PartialEq)]
enum PeriodPrefix {
    Game,
    SuddenDeath,
    MoveCount,
    Nothing,
}

/// Reads one side, item by item: a period, a delay or an increment.
#[derive(Default)]
struct AllowanceParser<'a> {
    rest: &'a [Token],
    periods: Vec<Period>,
    delay: Option<Millis>,
    increment: Option<Millis>,
    per_move_from: Option<u32>,
    /// What this period has had so far, of `Delay` and `Increment`.
    stated_in_period: Vec<Token>,
    assumed_hours: bool,
}

impl<'a> AllowanceParser<'a> {
    fn read(tokens: &'a [Token]) -> Result<Self, String> {
        let mut reader = Self {
            rest: tokens,
            ..Self::default()
        };
        while let Some((&first, rest)) = reader.rest.split_first() {
            match first {
                Number(_) => reader.unlabelled(false)?,
                _ => {
                    reader.rest = rest;
                    reader.labelled(first)?;
                }
            }
        }
        Ok(reader)
    }

    fn labelled(&mut self, label: Token) -> Result<(), String> {
        match (label, self.rest) {
            (Gap, _) | (Plus, [Game | SuddenDeath | Delay | Increment, ..]) => Ok(()),
            (Plus, _) if self.periods.is_empty() => Err("the base time must come first".into()),
            (Plus, _) => self.unlabelled(true),
            (Game | SuddenDeath, _) => {
                self.skip(&[Slash]);
                let time = self.quantity()?;
                let lead = if label == Game {
                    PeriodPrefix::Game
                } else {
                    PeriodPrefix::SuddenDeath
                };
                self.period(None, time, lead)
            }
            (Delay | Increment, _) => {
                self.skip(&[Slash]);
                let time = self.quantity()?;
                self.skip(&[Slash, Moves]);
                self.per_move(label, time)
            }
            (From, [Moves, Number(first), after @ ..] | [Number(first), after @ ..]) => {
                self.rest = after;
                self.begin_per_move(*first)
            }
            _ => {
                Err("it has a stray word or sign; write it like G/60;d5 or 40/90,SD/30;+30".into())
            }
        }
    }

    /// An item that begins with a number. What follows the number says what it is.
    fn unlabelled(&mut self, after_plus: bool) -> Result<(), String> {
        let first = self.quantity()?;
        let a_move = self.skip(&[Slash, Moves]);
        match (first, self.rest) {
            (_, [label @ (Delay | Increment), after @ ..])
                if !matches!(after, [Number(_), ..] | [Slash, Number(_), ..]) =>
            {
                self.rest = after;
                self.skip(&[Slash, Moves]);
                self.per_move(*label, first)
            }
            _ if a_move => self.per_move(Increment, first),
            (Quantity(_, Some(_)), [Slash | Times, Number(moves), after @ ..]) => {
                self.rest = after;
                self.skip(&[Moves]);
                self.period(Some(*moves), first, PeriodPrefix::MoveCount)
            }
            (Quantity(moves, None), [Slash, Number(_), ..] | [Moves, Slash, ..]) => {
                self.skip(&[Moves]);
                self.skip(&[Slash]);
                let time = self.quantity()?;
                self.period(Some(moves), time, PeriodPrefix::MoveCount)
            }
            (_, [Slash, Game, after @ ..]) => {
                self.rest = after;
                self.period(None, first, PeriodPrefix::Game)
            }
            (Quantity(_, None | Some(SECOND)), _) if after_plus => self.per_move(Increment, first),
            (Quantity(number, Some(SECOND)), _) if !self.periods.is_empty() => Err(format!(
                "say whether the {number} seconds are a delay (d{number}) or an increment \
                 (+{number})"
            )),
            _ => self.period(None, first, PeriodPrefix::Nothing),
        }
    }

    fn skip(&mut self, tokens: &[Token]) -> bool {
        let after = self.rest.strip_prefix(tokens);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn quantity(&mut self) -> Result<Quantity, String> {
        let (quantity, rest) = match *self.rest {
            [
                Number(hours),
                Unit(HOUR),
                Number(minutes),
                Unit(MINUTE),
                ref rest @ ..,
            ] => (Quantity(hours * 60.0 + minutes, Some(MINUTE)), rest),
            [Number(_), Unit(HOUR), Number(_)] | [Number(_), Unit(HOUR), Number(_), Plus, ..] => {
                return Err("give the minutes after the hours their unit, as in 1h30m".into());
            }
            [Number(number), Unit(unit), ref rest @ ..] => (Quantity(number, Some(unit)), rest),
            [Number(number), ref rest @ ..] => (Quantity(number, None), rest),
            _ => return Err("a number is missing; write it like G/60;d5 or 3+2".into()),
        };
        self.rest = rest;
        Ok(quantity)
    }

    fn period(
        &mut self,
        moves: Option<f64>,
        time: Quantity,
        lead: PeriodPrefix,
    ) -> Result<(), String> {
        if self.periods.last().is_some_and(|last| last.moves.is_none()) {
            return Err(
                "nothing can follow a sudden-death period; give the earlier period its \
                        moves (40/90,SD/30), mark seconds as delay or increment (d5, +5), or put \
                        v between White's and Black's times"
                    .into(),
            );
        }
        if self.periods.len() == MAX_PERIODS {
            return Err(format!("it has more than {MAX_PERIODS} periods"));
        }
        if let Some(moves) = moves
            && !(moves.fract() == 0.0 && (1.0..=MAX_MOVES).contains(&moves))
        {
            return Err(format!(
                "a period is for 1 to {MAX_MOVES} moves, not {moves}"
            ));
        }
        let unit = match time {
            Quantity(_, Some(unit)) => unit,
            Quantity(number, None) => self.implied_unit(number, lead)?,
        };
        let time = whole_seconds(time.0, unit)?;
        if time == 0 {
            return Err("a period cannot have no time".into());
        }
        if time > MAX_PERIOD_TIME {
            return Err("a period is over 10 hours; times are minutes, not seconds".into());
        }
        let moves = moves.map(|moves| moves as u32);
        self.periods.push(Period { moves, time });
        self.stated_in_period.clear();
        Ok(())
    }

    fn implied_unit(&mut self, number: f64, lead: PeriodPrefix) -> Result<Millis, String> {
        // G/1 and 2+1 are bullet chess, but 40/2 and SD/1 were always hours.
        let may_be_hours = matches!(lead, PeriodPrefix::SuddenDeath | PeriodPrefix::MoveCount)
            || !self.periods.is_empty();
        let may_be_seconds = match lead {
            PeriodPrefix::Nothing => number >= 180.0,
            PeriodPrefix::MoveCount => number >= 300.0,
            PeriodPrefix::Game | PeriodPrefix::SuddenDeath => false,
        };
        if may_be_hours && (number == 1.0 || number == 2.0) {
            self.assumed_hours = true;
            Ok(HOUR)
        } else if may_be_hours && number > 0.0 && number <= 3.0 {
            Err(format!(
                "{number} could be hours or minutes; write {number}h or {number}m"
            ))
        } else if may_be_seconds {
            Err(format!(
                "{number} could be minutes or, as in a PGN tag, seconds; write {number}m or \
                 {number}s"
            ))
        } else {
            Ok(MINUTE)
        }
    }

    fn per_move(&mut self, kind: Token, Quantity(number, unit): Quantity) -> Result<(), String> {
        let time = whole_seconds(number, unit.unwrap_or(SECOND))?;
        let (name, stated) = match kind {
            Delay => ("delay", &mut self.delay),
            _ => ("increment", &mut self.increment),
        };
        if time > MAX_PER_MOVE {
            return Err(format!(
                "the {name} is over {} a move",
                in_words(MAX_PER_MOVE)
            ));
        }
        if self.stated_in_period.contains(&kind) {
            return Err(format!(
                "one period has its {name} twice; write a further period as in 40/90,SD/30;+30"
            ));
        }
        if stated.replace(time).is_some_and(|earlier| earlier != time) {
            return Err(format!("the {name} must be the same in every period"));
        }
        self.stated_in_period.push(kind);
        Ok(())
    }

    fn begin_per_move(&mut self, first: f64) -> Result<(), String> {
        if first.fract() != 0.0 || !(1.0..=MAX_MOVES).contains(&first) {
            return Err(format!(
                "an increment begins at move 1 to {MAX_MOVES}, not {first}"
            ));
        }
        if !self.states_per_move() || (first > 1.0 && self.increment.unwrap_or(0) == 0) {
            return Err(
                "only an increment can begin at a later move, as in +30 from move 41".into(),
            );
        }
        match self.per_move_from.replace(first as u32) {
            Some(earlier) if earlier != first as u32 => Err("the increment begins twice".into()),
            _ => Ok(()),
        }
    }

    fn states_per_move(&self) -> bool {
        self.delay.or(self.increment).is_some()
    }

    fn allowance(&self) -> Result<Allowance, String> {
        let (delay, increment) = (self.delay.unwrap_or(0), self.increment.unwrap_or(0));
        if self.periods.is_empty() {
            return Err("the base time is missing; write it like G/60;d5 or 3+2".into());
        }
        if delay > 0 && increment > 0 {
            return Err("it has both a delay and an increment, and a clock uses only one".into());
        }
        Ok(Allowance {
            periods: self.periods.clone(),
            delay,
            increment,
            increment_from: self.per_move_from.unwrap_or(1),
        })
    }
}

fn whole_seconds(number: f64, unit: Millis) -> Result<Millis, String> {
    // Capped, so that an absurd number is refused for its size.
    let length = (number * unit as f64).round().min((100 * HOUR) as f64) as Millis;
    match length % SECOND {
        0 => Ok(length),
        _ => Err(format!("{number} does not make a whole number of seconds")),
    }
}
