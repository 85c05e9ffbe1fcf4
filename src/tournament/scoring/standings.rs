//! Puts a section's players in order.

use std::cmp::Reverse;

use boardwatch_core::rules::TieBreak;

use super::crosstable::Crosstable;
use super::direct_encounter;
use super::points::Points;
use super::tie_breaks::{TieBreakSums, TieBreakTerm};

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The player's place in [`Crosstable::entries`].
    pub entry: usize,
    /// Every player has a rank of their own. Those who are level on everything go by start number.
    pub rank: usize,
    /// Another player has the same points and tie-breaks.
    pub is_level: bool,
    pub points: Points,
    /// The sum behind each tie-break, in their order.
    pub terms: Vec<Vec<TieBreakTerm>>,
}

impl Standing {
    pub fn tie_breaks(&self) -> impl Iterator<Item = Points> {
        self.terms.iter().map(|terms| TieBreakTerm::total(terms))
    }
}

/// The players, best first: by points, then by each tie-break among those who are still level.
/// An abandoned or expelled entry has no place.
pub fn standings(table: &Crosstable, order: &[TieBreak]) -> Vec<Standing> {
    let sums = TieBreakSums::new(table);
    let points = Vec::from_iter(table.entries.iter().map(|entry| entry.points()));
    let mut terms = vec![Vec::new(); points.len()];
    let ranked = (0..points.len()).filter(|&entry| table.entries[entry].is_ranked());
    let mut groups = split_by(ranked.collect(), |entry| points[entry]);
    for &tie_break in order {
        let split = |tied: Vec<usize>| {
            if tie_break != TieBreak::DirectEncounter {
                return split_by(tied, |entry| {
                    let own = sums.terms(tie_break, &table.entries[entry]);
                    let total = TieBreakTerm::total(&own);
                    terms[entry].push(own);
                    total
                });
            }
            let groups = direct_encounter::split(table, &tied);
            for mut player in direct_encounter::encounters(table, &tied) {
                // Games that part nobody count for nothing, as pairing programs show them.
                for term in &mut player.terms {
                    term.dropped = groups.len() == 1;
                }
                terms[player.entry].push(player.terms);
            }
            groups
        };
        groups = groups.into_iter().flat_map(split).collect();
    }
    let players = groups
        .iter()
        .flat_map(|group| group.iter().map(|&entry| (entry, group.len() > 1)));
    let standing = |(rank, (entry, is_level)): (usize, (usize, bool))| Standing {
        entry,
        rank,
        is_level,
        points: points[entry],
        terms: std::mem::take(&mut terms[entry]),
    };
    (1..).zip(players).map(standing).collect()
}

/// Splits players into groups of one value, the highest first. Each value is asked for once.
fn split_by(tied: Vec<usize>, mut value: impl FnMut(usize) -> Points) -> Vec<Vec<usize>> {
    let mut valued = Vec::from_iter(tied.into_iter().map(|it| (Reverse(value(it)), it)));
    valued.sort_unstable();
    let groups = valued.chunk_by(|a, b| a.0 == b.0);
    groups
        .map(|group| group.iter().map(|&(_, entry)| entry).collect())
        .collect()
}
