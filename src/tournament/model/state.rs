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
use super::{late, matching, names, no_show, pairing_up};
use crate::games::{GameKey, StoredEvent};

pub(super) const MAX_ROUNDS: usize = 100;
pub const MAX_SECTIONS: usize = 100;
const MAX_PAIRINGS: usize = 5_000;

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

    /// A warning, if there are more players than the chief TD is certified for.
    pub fn field_warning(&self) -> Option<String> {
        let chief = self.setup.chief?;
        let entered = self.setup.entries.values().flat_map(|it| &it.players);
        let paired = self.rounds.pairings().flat_map(|(_, it)| it.keys());
        let byes = self
            .rounds
            .iter()
            .flat_map(|it| &it.byes)
            .map(|it| &it.name);
        let others = byes
            .chain(entered.map(|it| &it.name))
            .map(|name| name.key());
        chief.warning(HashSet::<_>::from_iter(paired.chain(others)).len())
    }

    /// Takes the hall's next event. Returns whether it may have changed who plays where.
    pub fn apply(&mut self, event: &StoredEvent, now: HallTime) -> bool {
        if !self.is_in_use() {
            return false;
        }
        if self.setup.first_events.shows_new_card(event) {
            self.rounds.note_new_card(event.game.board, &self.games);
        }
        // A journal that is refilled also brings the games from before the tournament.
        let is_older = self.setup.first_events.note(event) && self.games.get(&event.game).is_none();
        !is_older
            && matching::apply(
                &mut self.rounds,
                &mut self.games,
                &mut self.seating,
                event,
                now,
            )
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
        commands.extend(names::correct(&self.rounds, &mut self.games, hall, details));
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

    /// Call it when a hub's journal has been replaced. The commands that were waiting were only there.
    pub fn note_commands_lost(&mut self) {
        const NOTICE: &str = "The hub's journal was lost, and the boards are sending their games \
            again. Any decision that was still waiting for its board has gone, so give it again.";
        self.seating.send_again();
        self.setup.note_recovery(NOTICE);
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
        if self.rounds.by_number().len() > MAX_ROUNDS
            || self.setup.sections.len() > MAX_SECTIONS
            || self
                .rounds
                .iter()
                .any(|it| it.pairings.len() > MAX_PAIRINGS)
        {
            return refuse(format!(
                "A tournament has at most {MAX_ROUNDS} rounds, {MAX_SECTIONS} sections and \
                 {MAX_PAIRINGS} pairings in a round."
            ));
        }
        self.roster.check_size()?;
        self.rounds.check_boards()?;
        pairing_up::place_byes(self);
        (self.setup.broadcast_plan).choose_folders(self.setup.sections.keys());
        self.roster.sync_with(&mut self.rounds);
        if !self.is_in_use() {
            self.games = TrackedGames::default();
            self.setup.first_events = Default::default();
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
            self.setup.broadcast_plan = Default::default();
            self.rounds = Rounds::default();
            let lists = self.setup.entries.values_mut();
            lists.for_each(|list| *list = list.for_next_tournament());
        }
        Ok(())
    }
}
