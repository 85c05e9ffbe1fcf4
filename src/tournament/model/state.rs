//! The parts of a tournament, held together.

use std::collections::HashSet;

use super::board_commands::AddressedCommand;
use super::games::TrackedGames;
use super::hall::{HallSnapshot, HallTime};
use super::refusal::{Refused, refuse};
use super::roster::Roster;
use super::rounds::Rounds;
use super::seating::{self, Seating};
use super::setup::TournamentSetup;
use super::terms::DefaultSettings;
use super::{late, matching, no_show};
use crate::games::{GameKey, StoredEvent};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tournament {
    pub setup: TournamentSetup,
    pub roster: Roster,
    pub rounds: Rounds,
    pub games: TrackedGames,
    pub seating: Seating,
}

impl Tournament {
    /// Whether it has pairings. Until then, every game is watched as if there were no tournament.
    pub fn is_in_use(&self) -> bool {
        !self.rounds.by_number().is_empty()
    }

    /// Takes the hall's next event. Returns whether it may have changed who plays where.
    pub fn apply(&mut self, event: &StoredEvent, now: HallTime) -> bool {
        self.is_in_use() && matching::apply(&mut self.rounds, &mut self.games, event, now)
    }

    /// Returns the commands that bring the boards up to date with the pairings.
    pub fn seat_players(
        &mut self,
        hall: &HallSnapshot,
        defaults: &DefaultSettings,
    ) -> Vec<AddressedCommand> {
        defaults.renew_terms(&self.setup, &mut self.rounds);
        let (rounds, games) = (&mut self.rounds, &mut self.games);
        late::place(rounds, games);
        let mut commands = no_show::end_unplayed_games(rounds, games, hall);
        let positions = seating::resume_moved_games(rounds, games, hall);
        let details = |pairing: &_, leg: &_| defaults.details(&self.setup, pairing, leg);
        commands.extend(
            self.seating
                .update(&self.rounds, &self.games, hall, details),
        );
        // A position is read in the variant that the details give, so it goes after them.
        commands.extend(positions);
        commands
    }

    pub fn casual_games(&self) -> HashSet<GameKey> {
        matching::casual_games(&self.rounds, &self.games)
    }

    /// Call it when the journal has been replaced: any event may then be an old one, at a new offset.
    pub fn forget_offsets(&mut self) {
        self.games.forget_offsets();
        self.rounds.note_all_out_of_touch();
    }

    /// Becomes an earlier state of itself, which knows of nothing that the TD has done since.
    pub fn go_back_to(&mut self, mut earlier: Self) {
        earlier.setup.keep_ids_of(&self.setup);
        earlier.rounds.note_all_out_of_touch();
        earlier.seating = std::mem::take(&mut self.seating);
        *self = earlier;
    }

    /// Call it after a command or an import: it checks the boards, and updates what follows from it.
    pub fn reconcile(&mut self) -> Result<(), Refused> {
        self.rounds.check_boards()?;
        self.roster.sync_with(&mut self.rounds);
        if !self.is_in_use() {
            self.games = TrackedGames::default();
        }
        Ok(())
    }

    /// Begins the next tournament, which keeps the roster and the settings.
    pub(super) fn finish(&mut self) -> Result<(), Refused> {
        if let Some(round) = self.rounds.iter().find(|round| round.is_open()) {
            return refuse(format!("Close round {} first.", round.number));
        }
        if self.is_in_use() {
            self.setup.serial += 1;
            self.setup.name.clear();
            self.setup.expelled.clear();
            self.rounds = Rounds::default();
        }
        Ok(())
    }
}
