//! Who wins which cash prize (US Chess 32B), from a fund that may be based on entries (32C4).

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::crosstable::Crosstable;
use super::points::Points;
use super::standings::Standing;
use crate::tournament::pairings::{ListedPlayer, Name};

/// Above this advertised total, at least half of each prize is paid (32C4).
const GUARANTEED_ABOVE: Cents = 50_000;

pub type Cents = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Prize {
    pub name: Name,
    pub cents: Cents,
    pub open_to: Eligibility,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "who", rename_all = "snake_case")]
pub enum Eligibility {
    Everyone,
    /// Rated players from one rating up to, but not including, another.
    Rated {
        from: Option<u32>,
        under: u32,
    },
    Unrated,
    /// A group that ratings do not show, such as the juniors.
    Named {
        players: Vec<Name>,
    },
}

/// Prizes that were put together, and the players who share them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PrizePool {
    pub points: Points,
    pub prizes: Vec<Prize>,
    pub shares: Vec<PrizeShare>,
    /// Others have these points, but these players get more from prizes that only they can win.
    pub is_apart: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PrizeShare {
    pub name: Name,
    pub cents: Cents,
    /// It was cut to the largest prize that the player could have won alone.
    pub is_capped: bool,
}

/// How much of each advertised prize is due.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "paid", rename_all = "snake_case")]
pub enum Payout {
    InFull,
    InProportion { entries: u32, based_on: u32 },
    Half { entries: u32, based_on: u32 },
}

impl Payout {
    pub fn of(advertised: &[Prize], entries: u32, based_on: Option<u32>) -> Self {
        let Some(based_on) = based_on.filter(|&based_on| entries < based_on) else {
            return Self::InFull;
        };
        match total(advertised) > GUARANTEED_ABOVE && entries < based_on - entries {
            true => Self::Half { entries, based_on },
            false => Self::InProportion { entries, based_on },
        }
    }

    /// The rule gives a minimum, so a part of a cent is rounded up.
    pub fn due(self, prize: &Prize) -> Prize {
        let cents = match self {
            Self::InFull => prize.cents,
            Self::Half { .. } => prize.cents.div_ceil(2),
            Self::InProportion { entries, based_on } => {
                (prize.cents * u64::from(entries)).div_ceil(based_on.into())
            }
        };
        Prize {
            cents,
            ..prize.clone()
        }
    }
}

impl Eligibility {
    fn includes(&self, player: &ListedPlayer) -> bool {
        match self {
            Self::Everyone => true,
            Self::Rated { from, under } => player
                .rating
                .is_some_and(|rating| (from.unwrap_or(0)..*under).contains(&rating)),
            Self::Unrated => player.rating.is_none(),
            Self::Named { players } => players.iter().any(|it| it.key() == player.name.key()),
        }
    }

    /// Between equal prizes, a place prize goes first, and then the higher class.
    fn precedence(&self) -> u32 {
        match self {
            Self::Everyone => u32::MAX,
            Self::Rated { under, .. } => *under,
            Self::Unrated | Self::Named { .. } => 0,
        }
    }
}

fn total(prizes: &[Prize]) -> Cents {
    prizes.iter().map(|prize| prize.cents).sum()
}

/// A player in a tie, with the prizes that they can win, by place in the list of prizes.
struct Claimant<'a> {
    name: &'a Name,
    can_win: Vec<bool>,
}

/// Shares the prizes out, one score group at a time. Tie-breaks decide only who gets an odd cent.
/// Returns the pools, and the prizes that nobody wins.
pub fn award(
    table: &Crosstable,
    standings: &[Standing],
    mut prizes: Vec<Prize>,
    caps_shares: bool,
) -> (Vec<PrizePool>, Vec<Prize>) {
    prizes.sort_by_key(|prize| Reverse((prize.cents, prize.open_to.precedence())));
    let mut left = Vec::from_iter(0..prizes.len());
    let mut pools = Vec::new();
    for group in standings.chunk_by(|a, b| a.points == b.points) {
        let entries = group.iter().map(|it| &table.entries[it.entry]);
        let claimants = entries
            .filter(|entry| entry.has_played())
            .map(|entry| Claimant {
                name: &entry.player.name,
                can_win: prizes
                    .iter()
                    .map(|it| it.open_to.includes(&entry.player))
                    .collect(),
            });
        let claimants = Vec::from_iter(claimants);
        let mut tied = Vec::from_iter(&claimants);
        while !tied.is_empty() {
            let (sharers, taken) = best_pool(&tied, &left, &prizes);
            let most = |player: &Claimant| {
                let best = left.iter().find(|&&prize| player.can_win[prize]);
                caps_shares.then(|| best.map_or(0, |&it| prizes[it].cents))
            };
            let pooled = Vec::from_iter(taken.iter().map(|&it| prizes[it].clone()));
            if !pooled.is_empty() {
                pools.push(PrizePool {
                    points: group[0].points,
                    shares: share_out(total(&pooled), &sharers, most),
                    prizes: pooled,
                    is_apart: sharers.len() < tied.len(),
                });
            }
            tied.retain(|player| !sharers.iter().any(|it| std::ptr::eq(*it, *player)));
            left.retain(|prize| !taken.contains(prize));
        }
    }
    (pools, left.iter().map(|&it| prizes[it].clone()).collect())
}

/// Who shares which prizes next: all who are tied, unless some of them get more each from prizes
/// that the others cannot win.
fn best_pool<'a, 'b>(
    tied: &[&'a Claimant<'b>],
    left: &[usize],
    prizes: &[Prize],
) -> (Vec<&'a Claimant<'b>>, Vec<usize>) {
    let sum = |taken: &[usize]| taken.iter().map(|&it| prizes[it].cents).sum::<Cents>();
    let mut best = (tied.to_vec(), largest_prizes(tied, left));
    for &prize in left {
        let (class, others): (Vec<_>, Vec<_>) =
            tied.iter().copied().partition(|it| it.can_win[prize]);
        let is_theirs = |&prize: &usize| !others.iter().any(|it| it.can_win[prize]);
        let theirs = Vec::from_iter(left.iter().copied().filter(is_theirs));
        let taken = largest_prizes(&class, &theirs);
        if sum(&taken) * best.0.len() as Cents > sum(&best.1) * class.len() as Cents {
            best = (class, taken);
        }
    }
    best
}

/// The largest prizes that these players can bring in, with one each. `offered` is largest first.
fn largest_prizes(players: &[&Claimant], offered: &[usize]) -> Vec<usize> {
    /// Finds the prize a player, moving others to another prize of theirs if need be.
    fn assign(
        prize: usize,
        players: &[&Claimant],
        held: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        (0..players.len()).any(|player| {
            let is_taker = players[player].can_win[prize]
                && !std::mem::replace(&mut tried[player], true)
                && held[player].is_none_or(|other| assign(other, players, held, tried));
            if is_taker {
                held[player] = Some(prize);
            }
            is_taker
        })
    }
    let mut held = vec![None; players.len()];
    let fits = |&prize: &usize| assign(prize, players, &mut held, &mut vec![false; players.len()]);
    offered.iter().copied().filter(fits).collect()
}

/// Equal shares, but none above a player's `most`. The first players get the odd cents.
fn share_out(
    mut cents: Cents,
    players: &[&Claimant],
    most: impl Fn(&Claimant) -> Option<Cents>,
) -> Vec<PrizeShare> {
    let share = |player: &&Claimant| PrizeShare {
        name: player.name.clone(),
        cents: most(player).unwrap_or(Cents::MAX),
        is_capped: false,
    };
    let mut shares = Vec::from_iter(players.iter().map(share));
    let mut by_cap = Vec::from_iter(shares.iter_mut().rev());
    by_cap.sort_by_key(|share| share.cents);
    for (among, share) in (1..=players.len() as Cents).rev().zip(by_cap) {
        share.is_capped = share.cents < cents / among;
        share.cents = share.cents.min(cents / among);
        cents -= share.cents;
    }
    shares.retain(|share| share.cents > 0);
    shares
}
