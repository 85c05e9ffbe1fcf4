//! What the TD can do to a tournament.

use boardwatch_core::rules::TimeControl;
use serde::{Deserialize, Serialize};

use super::board_commands::AddressedCommand;
use super::hall::HallSnapshot;
use super::refusal::{Refused, optional_name, refuse};
use super::roster::Member;
use super::round::{LegId, PairingId};
use super::setup::{BroadcastSettings, Section};
use super::state::Tournament;
use super::terms::DefaultSettings;
use super::{corrections, expulsion, matching, results};
use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{Name, RoundNumber, Score};

const LONGEST_DELAY_S: u32 = 6 * 3_600;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum TournamentCommand {
    StartRound {
        round: RoundNumber,
        #[serde(default)]
        count_games_under_way: bool,
    },
    CloseRound {
        round: RoundNumber,
        #[serde(default)]
        leave_unconfirmed: bool,
    },
    RemoveRound {
        round: RoundNumber,
    },
    SetDouble {
        round: RoundNumber,
        double: bool,
    },
    NumberFrom {
        round: RoundNumber,
        section: String,
        board: BoardNumber,
    },
    Confirm {
        results: Vec<Confirmation>,
    },
    DeclineHandicap {
        pairing: PairingId,
        declined: bool,
    },
    SwapColours(LegId),
    MovePairing {
        pairing: PairingId,
        board: BoardNumber,
        #[serde(default)]
        resume: bool,
    },
    AssignGame {
        game_id: GameId,
        /// The game's board, which is needed only if several boards have that id.
        board: Option<BoardNumber>,
        to: Option<LegId>,
    },
    SetSection {
        section: String,
        book: Option<String>,
        time_control: Option<TimeControl>,
    },
    SetPlayer {
        was: Option<Name>,
        #[serde(flatten)]
        player: Member,
    },
    RemovePlayer {
        name: Name,
    },
    Expel {
        name: Name,
        expelled: bool,
    },
    SetBroadcast(BroadcastSettings),
    SetName {
        name: String,
        site: String,
    },
    Finish,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Confirmation {
    #[serde(flatten)]
    pub leg: LegId,
    /// Null takes a confirmation back, so the field cannot be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    pub result: Option<Score>,
}

impl TournamentCommand {
    /// Carries the command out, and returns what the boards must be sent. A refusal may leave the
    /// tournament half changed, so pass a copy.
    pub fn execute(
        self,
        tournament: &mut Tournament,
        td: &str,
        hall: &HallSnapshot,
        defaults: &DefaultSettings,
    ) -> Result<Vec<AddressedCommand>, Refused> {
        let td = Name::new(td)
            .or_else(|_| refuse("Say who you are in `td`, in up to 100 characters."))?;
        let Tournament {
            setup,
            roster,
            rounds,
            games,
            ..
        } = tournament;
        let mut commands = Vec::new();
        match self {
            Self::StartRound {
                round,
                count_games_under_way,
            } => {
                rounds.get_mut(round)?.start(hall);
                if count_games_under_way {
                    matching::count_games_under_way(rounds, games, round, hall)?;
                }
            }
            Self::CloseRound {
                round,
                leave_unconfirmed,
            } => rounds.get_mut(round)?.close(leave_unconfirmed, hall.now)?,
            Self::RemoveRound { round } => rounds.remove(round)?,
            Self::SetDouble { round, double } => rounds.get_mut(round)?.set_double(double)?,
            Self::NumberFrom {
                round,
                section,
                board,
            } => rounds.get_mut(round)?.number_from(&section, board)?,
            Self::Confirm { results } => {
                for Confirmation { leg, result } in results {
                    let leg = rounds.started_leg_mut(leg)?;
                    commands.extend(results::confirm(leg, games, result, td.as_str()));
                }
            }
            Self::DeclineHandicap { pairing, declined } => {
                rounds.pairing_mut(pairing)?.handicap_declined = declined
            }
            Self::SwapColours(leg) => rounds.pairing_mut(leg.pairing)?.swap_colours(leg.game)?,
            Self::MovePairing {
                pairing,
                board,
                resume,
            } => corrections::move_pairing(rounds, games, pairing, board, resume)?,
            Self::AssignGame { game_id, board, to } => {
                corrections::assign_game(rounds, games, &games.find(&game_id, board)?, to)?
            }
            Self::SetSection {
                section,
                book,
                time_control,
            } => {
                if let Some(book) = book.as_ref().filter(|it| !defaults.has_built_in_book(it)) {
                    return refuse(format!(
                        "{:?} is not a built-in book.",
                        optional_name(book)?
                    ));
                }
                match setup.sections.get_mut(&section) {
                    Some(old) => *old = Section { book, time_control },
                    None => {
                        return refuse(format!(
                            "There is no section {:?}.",
                            optional_name(&section)?
                        ));
                    }
                }
            }
            Self::SetPlayer { was, player } => {
                roster.set(was.as_ref(), player.clone())?;
                if let Some(was) = was.filter(|was| *was != player.name) {
                    rename_player(tournament, &was, &player.name);
                }
            }
            Self::RemovePlayer { name } => drop(roster.remove(&name)),
            Self::Expel { name, expelled } => {
                expulsion::set(&mut setup.expelled, rounds, name, expelled)?
            }
            Self::SetBroadcast(broadcast) if broadcast.delay_s > LONGEST_DELAY_S => {
                let hours = LONGEST_DELAY_S / 3_600;
                return refuse(format!("The delay is at most {hours} hours."));
            }
            Self::SetBroadcast(broadcast) => setup.broadcast = broadcast,
            Self::SetName { name, site } => {
                (setup.name, setup.site) = (optional_name(&name)?, optional_name(&site)?)
            }
            Self::Finish => tournament.finish()?,
        }
        tournament.reconcile()?;
        Ok(commands)
    }
}

fn rename_player(tournament: &mut Tournament, was: &Name, name: &Name) {
    let (key, pairings) = (was.key(), tournament.rounds.pairings_mut());
    let players = pairings.flat_map(|it| [&mut it.players.white.name, &mut it.players.black.name]);
    let names = players.chain(&mut tournament.setup.expelled);
    names
        .filter(|old| old.key() == key)
        .for_each(|old| old.clone_from(name));
}
