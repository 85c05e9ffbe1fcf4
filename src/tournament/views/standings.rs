//! A section's standings, crosstable and prize list.

use std::collections::BTreeMap;

use boardwatch_core::chess::Side;
use boardwatch_core::rules::TieBreak;
use serde::Serialize;

use crate::tournament::model::{
    DefaultSettings, ReEntry, ResultColumn, Scoring, SectionResults, Tournament,
};
use crate::tournament::pairings::{ByeKind, Name, RoundNumber};
use crate::tournament::scoring::prizes::{self, Payout, Prize, PrizePool};
use crate::tournament::scoring::{
    Crosstable, EntryStatus, GameResult, Points, RoundResult, Standing, TieBreakTerm, standings,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StandingsView {
    section: String,
    scoring: Scoring,
    /// The order that is in force.
    tie_breaks: Vec<TieBreak>,
    columns: Vec<ResultColumn>,
    /// The players, best first, and then the entries that have no place.
    players: Vec<StandingView>,
    re_entries: Vec<ReEntry>,
    /// The first round that the section has yet to start.
    next_round: RoundNumber,
    /// How many of the results that are counted still wait for the TD.
    unconfirmed: usize,
    /// How many games of started rounds have no result.
    pending: usize,
    prizes: PrizeList,
    notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StandingView {
    rank: Option<usize>,
    level: bool,
    start: u32,
    name: Name,
    rating: Option<u32>,
    status: EntryStatus,
    points: Points,
    tie_breaks: Vec<Points>,
    /// The sum behind each tie-break, for the one player that was asked about. A term's `round`
    /// counts columns.
    terms: Option<Vec<Vec<TieBreakTerm>>>,
    results: Vec<ResultView>,
    /// The byes that were asked for, in rounds that are not paired yet.
    byes: BTreeMap<RoundNumber, ByeKind>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
enum ResultView {
    Game {
        opponent: u32,
        colour: Option<Side>,
        result: GameResult,
        confirmed: bool,
    },
    Bye {
        bye: ByeKind,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PrizeList {
    #[serde(flatten)]
    payout: Payout,
    pools: Vec<PrizePool>,
    unwon: Vec<Prize>,
}

impl StandingsView {
    /// `explained` is the start number of the player whose sums are wanted.
    pub fn of(
        tournament: &Tournament,
        section: &str,
        explained: Option<u32>,
        defaults: &DefaultSettings,
    ) -> Self {
        let SectionResults {
            table,
            columns,
            notes,
            ..
        } = SectionResults::of(tournament, section);
        let list = tournament.setup.entries_of(section);
        let tie_breaks = defaults.tie_breaks(&tournament.setup, section);
        let ranked = standings(&table, &tie_breaks);

        let scoring = &list.scoring;
        let entries = scoring.paid_entries.unwrap_or(table.entries.len() as u32);
        let payout = Payout::of(&scoring.prizes, entries, scoring.based_on);
        let due = scoring
            .prizes
            .iter()
            .map(|prize| payout.due(prize))
            .collect();
        let caps_shares = defaults
            .section_book(&tournament.setup, section)
            .standings
            .caps_shares;
        let (pools, unwon) = prizes::award(&table, &ranked, due, caps_shares);

        let unranked = (0..table.entries.len()).filter(|&it| !table.entries[it].is_ranked());
        let order = ranked
            .iter()
            .map(|it| (it.entry, Some(it)))
            .chain(unranked.map(|it| (it, None)));
        let mut byes = BTreeMap::from_iter(
            list.players
                .iter()
                .map(|it| (it.name.key(), it.byes.clone())),
        );
        let players = order.map(|(entry, standing)| StandingView {
            byes: byes
                .remove(&table.entries[entry].player.name.key())
                .unwrap_or_default(),
            ..StandingView::of(&table, entry, standing, explained)
        });
        let games = |counts: fn(&RoundResult) -> bool| {
            table
                .entries
                .iter()
                .flat_map(|it| &it.rounds)
                .filter(|it| counts(it))
                .count()
                / 2
        };
        let pending = games(|it| it.result() == Some(GameResult::Pending));
        Self {
            section: section.to_owned(),
            players: players.collect(),
            unconfirmed: games(RoundResult::awaits_the_td) - pending,
            pending,
            scoring: scoring.clone(),
            re_entries: list.re_entries.clone(),
            next_round: tournament.rounds.next_to_pair(section),
            prizes: PrizeList {
                payout,
                pools,
                unwon,
            },
            tie_breaks,
            columns,
            notes,
        }
    }
}

impl StandingView {
    fn of(
        table: &Crosstable,
        entry: usize,
        standing: Option<&Standing>,
        explained: Option<u32>,
    ) -> Self {
        let entry = &table.entries[entry];
        let results = entry.rounds.iter().map(|round| match *round {
            RoundResult::Game {
                opponent,
                colour,
                result,
                is_confirmed,
            } => ResultView::Game {
                opponent: table.entries[opponent].start,
                colour,
                result,
                confirmed: is_confirmed,
            },
            RoundResult::Bye(bye) => ResultView::Bye { bye },
        });
        Self {
            rank: standing.map(|it| it.rank),
            level: standing.is_some_and(|it| it.is_level),
            start: entry.start,
            name: entry.player.name.clone(),
            rating: entry.player.rating,
            status: entry.status,
            points: entry.points(),
            tie_breaks: standing.iter().flat_map(|it| it.tie_breaks()).collect(),
            terms: standing
                .filter(|_| explained == Some(entry.start))
                .map(|it| it.terms.clone()),
            results: results.collect(),
            byes: BTreeMap::new(),
        }
    }
}
