//! The terms that a pairing's games are played on, as a board will work them out.

use std::sync::OnceLock;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::rules::{Book, EventTerms, RatingStatus, TieBreak, TimeControl};
use boardwatch_core::time::Millis;
use boardwatch_core::{GameDetails, GameTerms, Player, Players, Settings};

use super::round::{Competitor, Leg, Pairing};
use super::rounds::Rounds;
use super::setup::{Section, TournamentSetup};

/// The settings that the boards go by where a section does not say.
#[derive(Default)]
pub struct DefaultSettings {
    own: Settings,
    /// The same settings with each built-in book.
    others: OnceLock<Vec<Settings>>,
}

impl DefaultSettings {
    pub fn new(own: Settings) -> Self {
        let others = OnceLock::new();
        Self { own, others }
    }

    pub fn book(&self) -> &Book {
        &self.own.book
    }

    pub(super) fn has_built_in_book(&self, name: &str) -> bool {
        self.others().iter().any(|it| it.book.name == name)
    }

    fn others(&self) -> &[Settings] {
        let with = |book| Settings {
            book,
            ..self.own.clone()
        };
        self.others
            .get_or_init(|| Book::built_in().map(with).collect())
    }

    fn settings(&self, book: Option<&str>) -> &Settings {
        let book = book.filter(|&name| name != self.own.book.name);
        let other = book.and_then(|name| self.others().iter().find(|it| it.book.name == name));
        other.unwrap_or(&self.own)
    }

    /// Whether US Chess's rules on colours and expulsions are a section's.
    pub fn is_under_us_chess(&self, section: &Section) -> bool {
        self.settings(section.book.as_deref()).book.is_us_chess()
    }

    pub fn section_book(&self, setup: &TournamentSetup, section: &str) -> &Book {
        let book = setup
            .sections
            .get(section)
            .and_then(|it| it.book.as_deref());
        &self.settings(book).book
    }

    /// A section's order of tie-breaks: its own, or else its book's.
    pub fn tie_breaks(&self, setup: &TournamentSetup, section: &str) -> Vec<TieBreak> {
        let rules = &self.section_book(setup, section).standings;
        let scoring = &setup.entries_of(section).scoring;
        match &scoring.tie_breaks {
            Some(own) => own.clone(),
            None if scoring.round_robin => rules.round_robin_tie_breaks.clone(),
            None => rules.tie_breaks.clone(),
        }
    }

    pub fn terms(&self, details: &GameDetails) -> GameTerms {
        GameTerms::new(self.settings(details.book.as_deref()), details)
    }

    /// The event's terms that hold in a section.
    pub fn event_terms(&self, section: &Section) -> EventTerms {
        let settings = self.settings(section.book.as_deref());
        section.event.or(settings.terms).or(settings.book.event)
    }

    /// Gives each undecided game the terms of its section. A decided one keeps its own, since the
    /// next round may have another position, or be an Armageddon.
    pub(super) fn renew_terms(&self, setup: &TournamentSetup, rounds: &mut Rounds) {
        let open = rounds.iter_mut().filter(|round| !round.is_closed());
        for pairing in open.flat_map(|round| &mut round.pairings) {
            let Some(section) = setup.sections.get(&pairing.section) else {
                continue;
            };
            // Draw odds decide the score, so they are kept even where they are a book's.
            let given = EventTerms {
                draw_odds: self.event_terms(section).draw_odds,
                ..section.event
            };
            for leg in pairing.legs.iter_mut().filter(|it| it.confirmed.is_none()) {
                leg.terms = leg.listed_terms.or(given);
            }
        }
    }

    /// What a board is told about one game of a pairing.
    pub fn details(&self, setup: &TournamentSetup, pairing: &Pairing, leg: &Leg) -> GameDetails {
        let section = leg
            .played_under
            .as_ref()
            .or(setup.sections.get(&pairing.section));
        let Section {
            book, time_control, ..
        } = section.cloned().unwrap_or_default();
        let settings = self.settings(book.as_deref());
        let table = settings.book.handicap();
        let established = table.map_or(0, |table| table.established_games);
        // The table shares out a game of its own length, and would make blitz of any other.
        let announced = time_control.as_ref().or(settings.time_control.as_ref());
        let is_other_length = table.zip(announced).is_some_and(|(table, control)| {
            control[Side::White].base() != Millis::from(table.even_minutes.get()) * 60_000
                && !control.has_odds()
        });
        let player = |side| pairing.player(leg, side).as_player(established);
        let mut details = GameDetails {
            players: Players {
                white: player(Side::White),
                black: player(Side::Black),
            },
            handicap_declined: pairing.handicap_declined || is_other_length,
            book,
            time_control,
            terms: leg.terms,
            ..GameDetails::default()
        };
        // Where the table has nothing to say of a new player, the times are even.
        if let Some(table) = table
            && Side::BOTH
                .iter()
                .any(|&side| details.players[side].rating.is_none())
            && self.terms(&details).time_control.is_none()
        {
            let minutes = BySide::from_fn(|_| table.even_minutes.get().into());
            details.time_control = Some(TimeControl::from_handicap(minutes, None));
        }
        details
    }
}

impl Competitor {
    fn as_player(&self, established_games: u32) -> Player {
        let is_new = self.games.map(|games| games < established_games);
        let standing = match is_new {
            Some(true) | None if self.beginner => RatingStatus::Beginner,
            Some(true) => RatingStatus::Provisional,
            _ => RatingStatus::Established,
        };
        Player {
            name: Some(self.name.to_string()),
            rating: self.rating,
            standing,
        }
    }
}
