//! A time control in US Chess's notation, in words, as JSON and as PGN tags.

use std::fmt;

use serde_json::{Value, json};

use super::{Allowance, TimeControl};
use crate::chess::Side;
use crate::rules::length::{MINUTE, SECOND, in_words};

/// A form that parses back, such as `40/90,SD/30;+30` or `G/7;d0 v G/3;d0`.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self[Side::White])?;
        if self.has_odds() {
            write!(f, " v {}", self[Side::Black])?;
        }
        Ok(())
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, period) in self.periods.iter().enumerate() {
            match (index, period.moves) {
                (0, None) => f.write_str("G/")?,
                (_, None) => f.write_str(",SD/")?,
                (0, Some(moves)) => write!(f, "{moves}/")?,
                (_, Some(moves)) => write!(f, ",{moves}/")?,
            }
            let whole_game = index == 0 && period.moves.is_none();
            match period.time / MINUTE {
                _ if period.time % MINUTE != 0 => write!(f, "{}s", period.time / SECOND)?,
                // With no unit, these minutes could be taken for hours or seconds.
                minutes @ (..=3 | 300..) if !whole_game => write!(f, "{minutes}m")?,
                minutes => write!(f, "{minutes}")?,
            }
        }
        match self.increment {
            0 => write!(f, ";d{}", self.delay / SECOND),
            increment => write!(f, ";+{}{}", increment / SECOND, self.late_start()),
        }
    }
}

impl TimeControl {
    /// One sentence or, for odds, one for each player.
    pub fn in_words(&self) -> String {
        let [white, black] = Side::BOTH.map(|side| self[side].in_words());
        if self.has_odds() {
            format!("White has {white}. Black has {black}.")
        } else {
            format!("Each player has {white}.")
        }
    }

    /// What `boardwatch time-control --json` prints.
    pub fn to_json(&self) -> Value {
        json!({"white": self[Side::White].to_json(), "black": self[Side::Black].to_json()})
    }

    /// Tag names and values. PGN's own tag has no form for odds or a delay, so those get tags of
    /// their own and `TimeControl` stays valid.
    pub fn pgn_tags(&self) -> Vec<(String, String)> {
        if !self.has_odds() {
            return self[Side::White].pgn_tags("");
        }
        let mut tags = vec![("TimeControl".to_owned(), "?".to_owned())];
        for side in Side::BOTH {
            tags.extend(self[side].pgn_tags(&side.to_string()));
        }
        tags
    }
}

impl Allowance {
    /// One player's time in words, as a phrase to follow "White has".
    pub fn in_words(&self) -> String {
        let last = self.periods.len() - 1;
        let periods = self.periods.iter().enumerate().map(|(index, period)| {
            let time = in_words(period.time);
            let moves = period.moves.map(|moves| match moves {
                1 => "move".to_owned(),
                _ => format!("{moves} moves"),
            });
            match moves {
                None if index == 0 => format!("{time} for the game"),
                None => format!("{time} for the rest of the game"),
                Some(moves) if index == last => format!("{time} for every {moves}"),
                Some(moves) if index == 0 => format!("{time} for the first {moves}"),
                Some(moves) => format!("{time} for the next {moves}"),
            }
        });
        let per_move = match (self.delay, self.increment) {
            (0, 0) => "no delay or increment".to_owned(),
            (0, increment) => format!(
                "{} added for every move{}",
                in_words(increment),
                self.late_start()
            ),
            (delay, _) => format!("a delay of {} on every move", in_words(delay)),
        };
        format!(
            "{}, with {per_move}",
            periods.collect::<Vec<_>>().join(", then ")
        )
    }

    /// The words that follow an increment, if it begins after the first move.
    fn late_start(&self) -> String {
        match self.increment_from {
            1 => String::new(),
            first => format!(" from move {first}"),
        }
    }

    fn to_json(&self) -> Value {
        let periods = self.periods.iter();
        let periods = periods.map(|p| json!({"moves": p.moves, "seconds": p.time / SECOND}));
        let mut json = json!({
            "periods": periods.collect::<Vec<_>>(),
            "delay_s": self.delay / SECOND,
            "increment_s": self.increment / SECOND,
        });
        if self.increment_from > 1 {
            json["increment_from_move"] = self.increment_from.into();
        }
        json
    }

    fn pgn_tags(&self, prefix: &str) -> Vec<(String, String)> {
        let mut first_move = 1;
        let periods = self.periods.iter().map(|period| {
            let increment = match self.increment_on(first_move) / SECOND {
                0 => String::new(),
                seconds => format!("+{seconds}"),
            };
            first_move += period.moves.unwrap_or(0);
            let moves = period.moves.map(|moves| format!("{moves}/"));
            format!(
                "{}{}{increment}",
                moves.unwrap_or_default(),
                period.time / SECOND
            )
        });
        let control = periods.collect::<Vec<_>>().join(":");
        let mut tags = vec![(format!("{prefix}TimeControl"), control)];
        if self.increment_from > 1 {
            let late = format!("{}{}", self.increment / SECOND, self.late_start());
            tags.push((format!("{prefix}TimeIncrement"), late));
        }
        if self.delay > 0 {
            tags.push((
                format!("{prefix}TimeDelay"),
                (self.delay / SECOND).to_string(),
            ));
        }
        tags
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(text: &str) -> TimeControl {
        text.parse().unwrap()
    }

    #[test]
    fn words_give_each_period_and_say_when_one_repeats() {
        assert_eq!(
            control("40/2, 20/1 d5").in_words(),
            "Each player has 120 minutes for the first 40 moves, then 60 minutes for every 20 \
             moves, with a delay of 5 seconds on every move."
        );
        assert_eq!(
            control("1+1 v G/90s").in_words(),
            "White has 1 minute for the game, with 1 second added for every move. Black has \
             1 minute 30 seconds for the game, with no delay or increment."
        );
    }

    #[test]
    fn pgn_tags_count_seconds_and_keep_the_standard_tag_valid() {
        let tags = |text| -> Vec<String> {
            let tags = control(text).pgn_tags().into_iter();
            tags.map(|(name, value)| format!("{name} {value}"))
                .collect()
        };
        assert_eq!(tags("40/100,SD/15;+30"), ["TimeControl 40/6000+30:900+30"]);
        assert_eq!(
            tags("40/120,SD/30 +30 from move 41"),
            [
                "TimeControl 40/7200:1800+30",
                "TimeIncrement 30 from move 41"
            ]
        );
        assert_eq!(tags("G/45;d5"), ["TimeControl 2700", "TimeDelay 5"]);
        assert_eq!(
            tags("7 v 3"),
            [
                "TimeControl ?",
                "WhiteTimeControl 420",
                "BlackTimeControl 180"
            ]
        );
    }
}
