//! The tie-breaks that are sums: US Chess 34E, and FIDE's C.07 of March 2026.

use std::cmp::Ordering;

use boardwatch_core::rules::TieBreak;
use serde::Serialize;

use super::crosstable::{Crosstable, Entry, GameResult, RoundResult};
use super::points::Points;
use crate::tournament::pairings::ByeKind;

/// From this many rounds, the Modified Median drops two scores at an end (34E1).
const LONG_EVENT: usize = 9;

/// One line of the sum behind a tie-break.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TieBreakTerm {
    pub round: usize,
    pub value: Points,
    /// What the value is.
    pub what: &'static str,
    /// The rule leaves it out of the sum.
    pub dropped: bool,
}

impl TieBreakTerm {
    pub(super) fn new(round: usize, value: Points, what: &'static str) -> Self {
        Self {
            round,
            value,
            what,
            dropped: false,
        }
    }

    pub fn total(terms: &[Self]) -> Points {
        let kept = terms.iter().filter(|term| !term.dropped);
        kept.map(|term| term.value).sum()
    }
}

/// Works out the sums, with what each player is worth to their opponents found once.
pub(super) struct TieBreakSums<'a> {
    table: &'a Crosstable,
    worth: Vec<OpponentWorth>,
}

struct OpponentWorth {
    us_score: Points,
    fide_score: Points,
    cumulative: Points,
}

impl<'a> TieBreakSums<'a> {
    pub fn new(table: &'a Crosstable) -> Self {
        let worth = table.entries.iter().map(|entry| OpponentWorth {
            us_score: us_adjusted_score(entry),
            fide_score: match table.is_round_robin {
                true => entry.points(),
                false => fide_adjusted_score(entry),
            },
            cumulative: TieBreakTerm::total(&cumulative(entry)),
        });
        let worth = worth.collect();
        Self { table, worth }
    }

    /// The direct encounter has no terms here, since they depend on who is tied.
    pub fn terms(&self, tie_break: TieBreak, entry: &Entry) -> Vec<TieBreakTerm> {
        match tie_break {
            TieBreak::ModifiedMedian => self.modified_median(entry),
            TieBreak::Solkoff => self.solkoff(entry),
            TieBreak::Cumulative => cumulative(entry),
            TieBreak::OppositionCumulative => self.opposition_cumulative(entry),
            TieBreak::Buchholz => self.buchholz(entry),
            TieBreak::BuchholzCut1 => self.buchholz_cut1(entry),
            TieBreak::SonnebornBerger => self.sonneborn_berger(entry),
            TieBreak::Wins => self.wins(entry),
            TieBreak::DirectEncounter => Vec::new(),
        }
    }

    fn solkoff(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let term = |(round, result): (_, &RoundResult)| match result.played_against() {
            Some(opponent) => {
                let score = self.worth[opponent].us_score;
                TieBreakTerm::new(round, score, "opponent's adjusted score")
            }
            None => TieBreakTerm::new(round, Points::ZERO, "not played"),
        };
        entry.decided().map(term).collect()
    }

    fn modified_median(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let mut terms = self.solkoff(entry);
        let at_an_end = if terms.len() < LONG_EVENT { 1 } else { 2 };
        let (lowest, highest) = match entry.points().cmp(&entry.even_score()) {
            Ordering::Greater => (at_an_end, 0),
            Ordering::Equal => (at_an_end, at_an_end),
            Ordering::Less => (0, at_an_end),
        };
        let count = terms.len();
        terms.sort_by_key(|term| term.value);
        for (place, term) in terms.iter_mut().enumerate() {
            term.dropped = place < lowest || place + highest >= count;
        }
        terms.sort_by_key(|term| term.round);
        terms
    }

    fn opposition_cumulative(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let term = |(round, result): (_, &RoundResult)| {
            let value = self.worth[result.played_against()?].cumulative;
            Some(TieBreakTerm::new(round, value, "opponent's Cumulative"))
        };
        entry.decided().filter_map(term).collect()
    }

    /// The rounds that FIDE's tie-breaks count: all but a round robin's free one.
    fn fide_rounds(&self, entry: &'a Entry) -> impl Iterator<Item = (usize, &RoundResult)> {
        let counts = |result: &RoundResult| {
            !self.table.is_round_robin || matches!(result, RoundResult::Game { .. })
        };
        entry.decided().filter(move |(_, result)| counts(result))
    }

    fn buchholz(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let (own, even) = (entry.points(), entry.even_score());
        let term = |(round, result): (_, &RoundResult)| {
            let theirs = result.opponent().map(|it| self.worth[it].fide_score);
            let (value, what) = match theirs {
                Some(theirs) if self.table.is_round_robin => (theirs, "opponent's score"),
                Some(theirs) if result.played_against().is_some() => {
                    (theirs, "opponent's adjusted score")
                }
                Some(theirs) => (
                    own.min(theirs),
                    "forfeit: own score, at most the opponent's",
                ),
                None => (own.min(even), "no game: own score, at most half the rounds"),
            };
            TieBreakTerm::new(round, value, what)
        };
        self.fide_rounds(entry).map(term).collect()
    }

    fn buchholz_cut1(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let mut terms = self.buchholz(entry);
        let goes_first = |term: &TieBreakTerm| {
            !self.table.is_round_robin && is_voluntary(&entry.rounds[term.round - 1])
        };
        let cut = terms
            .iter_mut()
            .min_by_key(|term| (!goes_first(term), term.value));
        cut.into_iter().for_each(|term| term.dropped = true);
        terms
    }

    fn sonneborn_berger(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let weighted = |term: TieBreakTerm| {
            let taken = entry.rounds[term.round - 1].points();
            let what = match taken {
                Points::ONE => term.what,
                Points::HALF => "half of the round's Buchholz",
                _ => "no point taken",
            };
            TieBreakTerm::new(term.round, term.value * taken, what)
        };
        self.buchholz(entry).into_iter().map(weighted).collect()
    }

    fn wins(&self, entry: &Entry) -> Vec<TieBreakTerm> {
        let won = self
            .fide_rounds(entry)
            .filter(|(_, result)| result.points() == Points::ONE);
        won.map(|(round, _)| TieBreakTerm::new(round, Points::ONE, "a full point"))
            .collect()
    }
}

/// Every unplayed round counts as a draw, whatever it paid (34E1).
fn us_adjusted_score(entry: &Entry) -> Points {
    let points = |(_, result): (_, &RoundResult)| match result.played_against() {
        Some(_) => result.points(),
        None => Points::HALF,
    };
    entry.decided().map(points).sum()
}

/// A bye counts as a draw if the player never came back from it (C.07 16.3).
fn fide_adjusted_score(entry: &Entry) -> Points {
    let mut never_came_back = true;
    let points = |result: &RoundResult| {
        never_came_back &= is_voluntary(result);
        match result {
            RoundResult::Bye(_) if never_came_back => Points::HALF,
            _ => result.points(),
        }
    };
    entry.rounds.iter().rev().map(points).sum()
}

/// Whether the player chose not to play the round.
fn is_voluntary(result: &RoundResult) -> bool {
    matches!(
        result,
        RoundResult::Bye(ByeKind::HalfPoint | ByeKind::ZeroPoint)
    ) || result.result() == Some(GameResult::ForfeitLoss)
}

fn cumulative(entry: &Entry) -> Vec<TieBreakTerm> {
    let (mut terms, mut so_far) = (Vec::new(), Points::ZERO);
    for (round, result) in entry.decided() {
        let paid = result.points();
        so_far = so_far + paid;
        terms.push(TieBreakTerm::new(round, so_far, "score after the round"));
        if result.played_against().is_none() && paid > Points::ZERO {
            terms.push(TieBreakTerm::new(round, -paid, "paid without a game"));
        }
    }
    terms
}
