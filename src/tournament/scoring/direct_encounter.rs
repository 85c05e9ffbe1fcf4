//! FIDE's direct encounter (C.07 article 6), which orders tied players and is not a sum.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::crosstable::Crosstable;
use super::points::Points;
use super::tie_breaks::TieBreakTerm;

/// What one player scored against the others in a tie.
pub(super) struct Encounters {
    pub entry: usize,
    /// One term for each of them that the player met.
    pub terms: Vec<TieBreakTerm>,
}

pub(super) fn encounters(table: &Crosstable, tied: &[usize]) -> Vec<Encounters> {
    let is_tied: HashSet<_> = tied.iter().copied().collect();
    let of = |&entry: &usize| {
        let mut meetings: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (round, result) in table.entries[entry].decided() {
            let opponent = match table.is_round_robin {
                true => result.opponent(),
                false => result.played_against(),
            };
            if let Some(opponent) = opponent.filter(|it| is_tied.contains(it)) {
                let games = meetings.entry(opponent).or_default();
                games.push((round, result.points()));
            }
        }
        let terms = meetings.values().map(|games| {
            let what = match games.len() {
                1 => "result against a tied player",
                _ => "average of the games against a tied player",
            };
            let total: Points = games.iter().map(|&(_, points)| points).sum();
            TieBreakTerm::new(games[0].0, total / games.len(), what)
        });
        let terms = terms.collect();
        Encounters { entry, terms }
    };
    tied.iter().map(of).collect()
}

/// Splits a tie into groups that stay level, the best first.
pub(super) fn split(table: &Crosstable, tied: &[usize]) -> Vec<Vec<usize>> {
    let mut players = encounters(table, tied);
    let score = |player: &Encounters| TieBreakTerm::total(&player.terms);
    let unmet = |player: &Encounters| tied.len() - 1 - player.terms.len();
    players.sort_by_cached_key(|player| (Reverse(score(player)), player.entry));
    let groups: Vec<_> = if players.iter().all(|player| unmet(player) == 0) {
        players.chunk_by(|a, b| score(a) == score(b)).collect()
    } else {
        let best_case = |player| score(player) + Points::ONE.times(unmet(player));
        let is_out_of_reach = |&place: &usize| {
            let mut rivals = players[place + 1..].iter();
            rivals.all(|rival| best_case(rival) < score(&players[place]))
        };
        let ahead = (0..players.len() - 1).take_while(is_out_of_reach).count();
        let (ahead, rest) = players.split_at(ahead);
        ahead.chunks(1).chain([rest]).collect()
    };
    if groups.len() == 1 {
        return vec![tied.to_vec()];
    }
    let again = |group: &[Encounters]| {
        let mut tied = Vec::from_iter(group.iter().map(|player| player.entry));
        tied.sort_unstable();
        split(table, &tied)
    };
    groups.into_iter().flat_map(again).collect()
}
