//! The club's players, with what the handicap needs to know of each.

use serde::{Deserialize, Serialize};

use super::round::Competitor;
use super::{Refused, Tournament, refuse};
use crate::tournament::pairings::{HIGHEST_RATING, Listed, Name, RosterRow};

const MOST_MEMBERS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

impl Member {
    fn new(listed: &Listed) -> Self {
        Self {
            name: listed.name.clone(),
            rating: listed.rating,
            games: listed.rating.is_none().then_some(0),
            beginner: false,
            follows_pairings: true,
        }
    }
}

impl Tournament {
    /// Adds to the roster, and changes only what the file has a value for. Returns how many are new.
    pub fn import_roster(&mut self, rows: &[RosterRow]) -> Result<usize, Refused> {
        let before = self.roster.len();
        for row in rows {
            let member = self.roster.entry(row.player.name.key());
            let member = member.or_insert_with(|| Member::new(&row.player));
            member.follows_pairings &= row.player.rating.is_none();
            member.rating = row.player.rating.or(member.rating);
            member.games = row.games.or(member.games);
            member.beginner = row.beginner.unwrap_or(member.beginner);
        }
        self.check_roster_size()?;
        self.follow_roster();
        Ok(self.roster.len() - before)
    }

    /// Takes in a player from pairings. Returns the roster's rating if it is another, and stands.
    pub(super) fn enrol(&mut self, listed: &Listed) -> Option<u32> {
        let member = self.roster.entry(listed.name.key());
        let member = member.or_insert_with(|| Member::new(listed));
        if member.follows_pairings {
            member.rating = listed.rating.or(member.rating);
        }
        member
            .rating
            .filter(|&rating| listed.rating.is_some_and(|listed| listed != rating))
    }

    pub(super) fn check_roster_size(&self) -> Result<(), Refused> {
        match self.roster.len() {
            ..=MOST_MEMBERS => Ok(()),
            _ => refuse(format!(
                "The roster cannot hold over {MOST_MEMBERS} players."
            )),
        }
    }

    /// Adds a player or, given the name that they had, changes one.
    pub(super) fn set_member(
        &mut self,
        was: Option<&Name>,
        mut member: Member,
    ) -> Result<(), Refused> {
        if member.rating.is_some_and(|rating| rating > HIGHEST_RATING) {
            return refuse(format!("A rating is at most {HIGHEST_RATING}."));
        }
        member.rating = member.rating.filter(|&rating| rating > 0);
        let old = was.and_then(|name| self.roster.remove(&name.key()));
        member.follows_pairings =
            old.is_some_and(|old| old.follows_pairings && old.rating == member.rating);
        if let Some(was) = was {
            self.rename(was, &member.name);
        }
        match self.roster.insert(member.name.key(), member) {
            Some(other) => refuse(format!("{} is already on the roster.", other.name)),
            None => self.check_roster_size(),
        }
    }

    fn rename(&mut self, was: &Name, name: &Name) {
        if was == name {
            return;
        }
        let key = was.key();
        let pairings = self
            .rounds
            .values_mut()
            .flat_map(|round| &mut round.pairings);
        let players =
            pairings.flat_map(|it| [&mut it.players.white.name, &mut it.players.black.name]);
        for old in players
            .chain(&mut self.setup.expelled)
            .filter(|old| old.key() == key)
        {
            old.clone_from(name);
        }
    }

    /// Counts the games of closed rounds, and brings the pairings that have not begun up to date.
    pub(super) fn follow_roster(&mut self) {
        for round in self.rounds.values_mut() {
            let is_closed = round.is_closed();
            for pairing in &mut round.pairings {
                for leg in &mut pairing.legs {
                    let counts =
                        is_closed && leg.confirmed_score().is_some_and(|it| !it.is_forfeit());
                    let change = i32::from(counts) - i32::from(leg.counted);
                    leg.counted = counts;
                    let players = [&pairing.players.white, &pairing.players.black];
                    for player in players.into_iter().filter(|_| change != 0) {
                        if let Some(member) = self.roster.get_mut(&player.name.key()) {
                            member.games = member.games.map(|it| it.saturating_add_signed(change));
                        }
                    }
                }
            }
        }
        let rounds = self.rounds.values_mut().filter(|round| !round.is_closed());
        for pairing in rounds
            .flat_map(|round| &mut round.pairings)
            .filter(|it| !it.has_begun())
        {
            for player in [&mut pairing.players.white, &mut pairing.players.black] {
                player.follow(self.roster.get(&player.name.key()));
            }
        }
    }
}

impl Competitor {
    fn follow(&mut self, member: Option<&Member>) {
        self.rating = match member {
            Some(member) if !member.follows_pairings => member.rating.or(self.listed_rating),
            _ => self
                .listed_rating
                .or(member.and_then(|member| member.rating)),
        };
        self.games = member.and_then(|member| member.games);
        self.beginner = member.is_some_and(|member| member.beginner);
    }
}
