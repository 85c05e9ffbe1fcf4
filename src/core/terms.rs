//! Who plays a game, and the book and time control that follow from that and the settings.

use serde::{Deserialize, Serialize};

use crate::chess::{BySide, Side};
use crate::rules::{Book, Entrant, EventTerms, RatingStatus, TimeControl};
use crate::settings::Settings;
use crate::time::Millis;

/// What the TD has said about one game. What is left out is as the settings have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct GameDetails {
    #[serde(flatten)]
    pub players: Players,
    /// The lower rated player has chosen even times.
    pub handicap_declined: bool,
    /// The name of a built-in book.
    pub book: Option<String>,
    pub time_control: Option<TimeControl>,
    /// Whether the base time may be shortened for the delay in this game, whatever the book says.
    pub may_shorten: Option<bool>,
    /// The announced delay was not set on this clock.
    pub delay_not_set: bool,
    /// Whether this board has no clock. It holds for later games too, until other details say.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub board_has_no_clock: Option<bool>,
    #[serde(flatten)]
    pub terms: EventTerms,
}

/// The two players of a game, indexed by [`Side`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Players {
    pub white: Player,
    pub black: Player,
}

/// What is known of a player. The rating and its standing set the handicap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Player {
    pub name: Option<String>,
    pub rating: Option<u32>,
    pub standing: RatingStatus,
}

impl std::ops::Index<Side> for Players {
    type Output = Player;

    fn index(&self, side: Side) -> &Player {
        side.color().fold_wb(&self.white, &self.black)
    }
}

impl GameDetails {
    /// These details, with what `earlier` ones said of the board where these are silent.
    pub(crate) fn after(mut self, earlier: &Self) -> Self {
        self.board_has_no_clock = self.board_has_no_clock.or(earlier.board_has_no_clock);
        self
    }

    pub(crate) fn check_book(&self) -> Result<(), String> {
        match self
            .book
            .as_ref()
            .filter(|name| Book::named(name).is_none())
        {
            Some(name) => Err(format!(
                "{:?} is not a built-in book",
                name.chars().take(40).collect::<String>()
            )),
            None => Ok(()),
        }
    }
}

/// What one game is played under.
pub struct GameTerms {
    pub book: Book,
    /// The event's terms: the game's own, then the board's, then the book's.
    pub event: EventTerms,
    /// The time control, with any handicap applied. `None` is sudden death of unknown length.
    pub time_control: Option<TimeControl>,
    /// Whether the base time may be shortened for the delay.
    pub may_shorten: bool,
    delay_not_set: bool,
}

impl GameTerms {
    /// The terms that follow from a board's settings and what the TD has said about the game.
    pub fn new(settings: &Settings, details: &GameDetails) -> Self {
        let chosen = details
            .book
            .as_ref()
            .filter(|&name| *name != settings.book.name);
        let book = chosen
            .and_then(|name| Book::named(name))
            .unwrap_or_else(|| settings.book.clone());
        let announced = details
            .time_control
            .as_ref()
            .or(settings.time_control.as_ref());
        let entrants = BySide::from_fn(|side| Entrant {
            rating: details.players[side].rating,
            standing: details.players[side].standing,
        });
        let is_rated = entrants.white.rating.or(entrants.black.rating).is_some();
        // Odds that the TD has written out for this game are the last word.
        let has_own_odds = (details.time_control.as_ref()).is_some_and(TimeControl::has_odds);
        // The table shares out a game of its own length, and would make blitz of any other.
        let table = book.handicap().filter(|table| {
            let even = Millis::from(table.even_minutes.get()) * 60_000;
            let fits = |it: &TimeControl| it.has_odds() || it[Side::White].base() == even;
            is_rated && !has_own_odds && announced.is_none_or(fits)
        });
        let minutes =
            table.and_then(|table| table.minutes(entrants, details.handicap_declined).ok());
        let board = EventTerms {
            no_clock: details.board_has_no_clock.or(settings.terms.no_clock),
            ..settings.terms
        };
        let mut event = details.terms.or(board).or(book.event);
        // No event can give a board the clock that it lacks.
        event.no_clock = board.no_clock.filter(|&it| it).or(event.no_clock);
        let odds = minutes.filter(|minutes| minutes.white != minutes.black || announced.is_none());
        Self {
            time_control: odds
                .map(|minutes| TimeControl::from_handicap(minutes, announced))
                .or(announced.cloned()),
            may_shorten: details.may_shorten.unwrap_or(book.clock.delay_may_shorten),
            delay_not_set: details.delay_not_set,
            event,
            book,
        }
    }

    /// The delay or increment that is really in use on the move of this number.
    pub(crate) fn per_move(&self, side: Side, move_number: u32) -> Millis {
        let control = self.time_control.as_ref().filter(|_| !self.delay_not_set);
        control.map_or(0, |control| control[side].per_move(move_number))
    }

    pub(crate) fn increment(&self, side: Side, move_number: u32) -> Millis {
        self.time_control
            .as_ref()
            .map_or(0, |control| control[side].increment_on(move_number))
    }

    /// The number of the move that ends the period in which this one is made, unless that is
    /// sudden death.
    pub(crate) fn moves_due(&self, side: Side, move_number: u32) -> Option<u32> {
        self.time_control.as_ref()?[side]
            .stage(move_number)
            .moves_due
    }
}
