//! The club's players, with what the handicap needs to know of each. They outlast a tournament.

use std::collections::BTreeMap;

use boardwatch_core::chess::Side;
use serde::{Deserialize, Serialize};

use super::refusal::{Refused, refuse};
use super::round::{Competitor, Pairing};
use super::rounds::Rounds;
use crate::tournament::pairings::{
    HIGHEST_RATING, ListedPlayer, Name, NameKey, PlayerTags, RosterRow,
};

const MAX_MEMBERS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster(BTreeMap<NameKey, Member>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Member {
    pub name: Name,
    pub rating: Option<u32>,
    /// Club games played. A rated player with no count is taken to be established.
    pub games: Option<u32>,
    #[serde(default)]
    pub beginner: bool,
    /// The rating came from pairings, and follows later ones until the TD sets it.
    #[serde(default)]
    pub follows_pairings: bool,
    /// They come only from files, and a command that changes the player keeps them.
    #[serde(default, skip_serializing_if = "PlayerTags::is_empty")]
    #[cfg_attr(test, ts(as = "Option<PlayerTags>", optional))]
    pub tags: PlayerTags,
}

impl Roster {
    pub fn by_name(&self) -> &BTreeMap<NameKey, Member> {
        &self.0
    }

    pub fn tags(&self, name: &Name) -> Option<&PlayerTags> {
        self.0.get(&name.key()).map(|member| &member.tags)
    }

    /// Adds a file's players, and changes only what it has a value for. Returns how many are new.
    pub fn import(&mut self, rows: &[RosterRow]) -> Result<usize, Refused> {
        let before = self.0.len();
        for row in rows {
            let member = self.get_or_add(&row.player);
            member.follows_pairings &= row.player.rating.is_none();
            member.rating = row.player.rating.or(member.rating);
            member.games = row.games.or(member.games);
            member.beginner = row.beginner.unwrap_or(member.beginner);
        }
        self.check_size()?;
        Ok(self.0.len() - before)
    }

    /// Adds a player from pairings. Returns the roster's rating if that overrides the file's.
    pub fn enrol(&mut self, listed: &ListedPlayer) -> Option<u32> {
        let member = self.get_or_add(listed);
        if member.follows_pairings {
            member.rating = listed.rating.or(member.rating);
        }
        member
            .rating
            .filter(|&rating| listed.rating.is_some_and(|listed| listed != rating))
    }

    fn get_or_add(&mut self, listed: &ListedPlayer) -> &mut Member {
        let member = self.0.entry(listed.name.key()).or_insert_with(|| Member {
            name: listed.name.clone(),
            rating: listed.rating,
            games: listed.rating.is_none().then_some(0),
            beginner: false,
            follows_pairings: true,
            tags: PlayerTags::default(),
        });
        member.tags.update(&listed.tags);
        member
    }

    pub fn check_size(&self) -> Result<(), Refused> {
        match self.0.len() {
            ..=MAX_MEMBERS => Ok(()),
            _ => refuse(format!(
                "The roster cannot hold over {MAX_MEMBERS} players."
            )),
        }
    }

    /// Adds a player or, given the name that they had, changes one.
    pub(super) fn set(&mut self, was: Option<&Name>, mut member: Member) -> Result<(), Refused> {
        if member.rating.is_some_and(|rating| rating > HIGHEST_RATING) {
            return refuse(format!("A rating is at most {HIGHEST_RATING}."));
        }
        member.rating = member.rating.filter(|&rating| rating > 0);
        let old = was.and_then(|name| self.remove(name));
        member.tags = old.as_ref().map(|old| old.tags.clone()).unwrap_or_default();
        member.follows_pairings =
            old.is_some_and(|old| old.follows_pairings && old.rating == member.rating);
        match self.0.insert(member.name.key(), member) {
            Some(other) => refuse(format!("{} is already on the roster.", other.name)),
            None => self.check_size(),
        }
    }

    /// Gives a player this rating, and adds them if they are new.
    pub(super) fn set_rating(&mut self, name: &Name, rating: Option<u32>) -> Result<(), Refused> {
        let listed = ListedPlayer {
            rating,
            ..ListedPlayer::named(name.clone())
        };
        let member = Member {
            rating,
            ..self.get_or_add(&listed).clone()
        };
        self.set(Some(name), member)
    }

    pub(super) fn remove(&mut self, name: &Name) -> Option<Member> {
        self.0.remove(&name.key())
    }

    /// Counts the games of closed rounds, and updates the players of pairings that have not begun.
    pub(super) fn sync_with(&mut self, rounds: &mut Rounds) {
        for round in rounds.iter_mut() {
            let is_closed = round.is_closed();
            for pairing in &mut round.pairings {
                self.count_games(pairing, is_closed);
            }
        }
        let unclosed = rounds.iter_mut().filter(|round| !round.is_closed());
        for pairing in unclosed
            .flat_map(|round| &mut round.pairings)
            .filter(|it| !it.has_begun())
        {
            self.update(&mut pairing.players.white);
            self.update(&mut pairing.players.black);
        }
    }

    fn count_games(&mut self, pairing: &mut Pairing, is_closed: bool) {
        for leg in &mut pairing.legs {
            let counts = is_closed && leg.confirmed_score().is_some_and(|it| !it.is_forfeit());
            let change = i32::from(counts) - i32::from(leg.counted);
            leg.counted = counts;
            for side in Side::BOTH.into_iter().filter(|_| change != 0) {
                if let Some(member) = self.0.get_mut(&pairing.players[side].name.key()) {
                    member.games = member.games.map(|it| it.saturating_add_signed(change));
                }
            }
        }
    }

    fn update(&self, player: &mut Competitor) {
        let member = self.0.get(&player.name.key());
        player.rating = match member {
            Some(member) if !member.follows_pairings => member.rating.or(player.listed_rating),
            _ => player.listed_rating.or(member.and_then(|it| it.rating)),
        };
        player.games = member.and_then(|member| member.games);
        player.beginner = member.is_some_and(|member| member.beginner);
    }
}

impl FromIterator<Member> for Roster {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        Self(members.into_iter().map(|it| (it.name.key(), it)).collect())
    }
}
