//! The tournament's settings, and a line for each round.

use std::collections::BTreeSet;

use boardwatch_core::GamePhase;
use boardwatch_core::chess::Side;
use boardwatch_core::rules::{EventTerms, TimeControl};
use serde::Serialize;

use super::doubts::Doubt;
use super::round::RoundSummary;
use crate::tournament::model::{
    BroadcastSettings, ChiefLevel, DefaultSettings, Expulsions, HallSnapshot, RatingList, Section,
    Tournament, results,
};
use crate::tournament::pairings::Name;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TournamentOverview {
    /// The count of this installation's tournaments, from 1.
    number: u32,
    name: String,
    site: String,
    sections: Vec<SectionView>,
    rounds: Vec<RoundSummary>,
    players: usize,
    chief: Option<ChiefLevel>,
    /// There are more players than the chief TD is certified for.
    field_warning: Option<String>,
    expelled: Vec<Name>,
    /// Who gets what because of the expulsions.
    adjustments: Vec<String>,
    broadcast: BroadcastSettings,
    /// How many games are having their alerts kept out of the queue.
    casual_in_play: usize,
    own_book: String,
    /// The doubts of every round.
    doubts: Vec<Doubt>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SectionView {
    name: String,
    #[serde(flatten)]
    section: Section,
    in_words: Option<String>,
    /// The event's terms that hold, with those of the book and the boards.
    terms_in_force: EventTerms,
    us_chess: bool,
    rating_list: Option<RatingList>,
}

impl TournamentOverview {
    pub fn of(tournament: &Tournament, hall: &HallSnapshot, defaults: &DefaultSettings) -> Self {
        let Tournament { setup, rounds, .. } = tournament;
        let in_use: BTreeSet<_> = rounds.pairings().map(|(_, it)| &it.section).collect();
        let has_entries = |name| {
            setup
                .entries
                .get(name)
                .is_some_and(|it| !it.players.is_empty())
        };
        let sections = setup
            .sections
            .iter()
            .filter(|&(name, _)| in_use.contains(name) || has_entries(name));
        let sections = sections.map(|(name, section)| SectionView {
            name: name.clone(),
            in_words: section.time_control.as_ref().map(TimeControl::in_words),
            terms_in_force: defaults.event_terms(section),
            us_chess: defaults.is_under_us_chess(section),
            rating_list: setup
                .entries
                .get(name)
                .and_then(|it| it.scoring.rating_list),
            section: section.clone(),
        });
        let casual = tournament.casual_games();
        let in_play = hall
            .boards
            .values()
            .filter(|it| it.view.phase == GamePhase::Playing);
        let expulsions = Expulsions::new(&setup.expelled, rounds);
        Self {
            number: setup.number(),
            name: setup.name.clone(),
            site: setup.site.clone(),
            sections: sections.collect(),
            rounds: rounds
                .iter()
                .map(|it| RoundSummary::of(it, &expulsions))
                .collect(),
            adjustments: adjustments(tournament, &expulsions),
            players: tournament.roster.by_name().len(),
            chief: setup.chief,
            field_warning: tournament.field_warning(),
            expelled: setup.expelled.clone(),
            broadcast: setup.broadcast,
            casual_in_play: in_play.filter(|it| casual.contains(it.game)).count(),
            doubts: Doubt::list(tournament, hall),
            own_book: defaults.book().name.clone(),
        }
    }
}

fn adjustments(tournament: &Tournament, expulsions: &Expulsions) -> Vec<String> {
    let mut lines = Vec::new();
    for (round, pairing) in tournament.rounds.pairings() {
        for leg in &pairing.legs {
            let score = results::score(leg, &tournament.games);
            let Some(adjusted) = expulsions.adjust(pairing, leg, score) else {
                continue;
            };
            let (number, why) = (round.number, adjusted.why);
            let gainer = Side::BOTH
                .into_iter()
                .find(|&it| adjusted.half_points[it] > 0);
            lines.push(match gainer.map(|side| &pairing.player(leg, side).name) {
                Some(name) => format!("Round {number}: {name} gets a {why}."),
                None => format!("Round {number}: nobody scores on board {}.", pairing.board),
            });
        }
    }
    lines
}
