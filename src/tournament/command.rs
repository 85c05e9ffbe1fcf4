//! What the TD can do to a tournament.

use boardwatch_core::rules::TimeControl;
use serde::Deserialize;

use super::round::{LegId, PairingId};
use super::{Broadcast, Errand, HallSnapshot, Member, Refused, Section, Tournament, refuse};
use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{Name, RoundNumber, Score};

const LONGEST_DELAY_S: u32 = 6 * 3_600;

#[derive(Clone, Debug, Deserialize)]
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
    SetBroadcast(Broadcast),
    SetName {
        name: String,
        site: String,
    },
    Finish,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Confirmation {
    #[serde(flatten)]
    pub leg: LegId,
    /// Null takes a confirmation back, so it cannot be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    pub result: Option<Score>,
}

impl Tournament {
    /// After a refusal it may be half changed, so give commands to a copy.
    pub fn obey(
        &mut self,
        command: TournamentCommand,
        td: &str,
        scene: &HallSnapshot,
    ) -> Result<Vec<Errand>, Refused> {
        use TournamentCommand::*;
        let td = Name::new(td)
            .or_else(|_| refuse("Say who you are in `td`, in up to 100 characters."))?;
        let mut errands = Vec::new();
        match command {
            StartRound {
                round,
                count_games_under_way,
            } => self.start(round, count_games_under_way, scene)?,
            CloseRound {
                round,
                leave_unconfirmed,
            } => self.close(round, leave_unconfirmed, scene)?,
            RemoveRound { round } => self.remove_round(round)?,
            SetDouble { round, double } => self.set_double(round, double)?,
            NumberFrom {
                round,
                section,
                board,
            } => self.number_from(round, &section, board)?,
            Confirm { results } => {
                for Confirmation { leg, result } in results {
                    errands.extend(self.confirm(leg, result, td.as_str())?);
                }
            }
            DeclineHandicap { pairing, declined } => {
                self.pairing_mut(pairing)?.handicap_declined = declined
            }
            SwapColours(leg) => self.swap_colours(leg)?,
            MovePairing {
                pairing,
                board,
                resume,
            } => self.move_pairing(pairing, board, resume)?,
            AssignGame { game_id, to } => self.assign(&game_id, to)?,
            SetSection {
                section,
                book,
                time_control,
            } => self.set_section(&section, Section { book, time_control }, scene)?,
            SetPlayer { was, player } => self.set_member(was.as_ref(), player)?,
            RemovePlayer { name } => drop(self.roster.remove(&name.key())),
            Expel { name, expelled } => self.expel(name, expelled)?,
            SetBroadcast(broadcast) => self.set_broadcast(broadcast)?,
            SetName { name, site } => {
                (self.setup.name, self.setup.site) = (label(&name)?, label(&site)?)
            }
            Finish => self.finish()?,
        }
        self.check_boards()?;
        self.follow_roster();
        Ok(errands)
    }

    fn set_section(
        &mut self,
        name: &str,
        section: Section,
        scene: &HallSnapshot,
    ) -> Result<(), Refused> {
        let is_unknown = |name: &&String| scene.house.books().all(|book| book.name != **name);
        if let Some(book) = section.book.as_ref().filter(is_unknown) {
            return refuse(format!("{:?} is not a built-in book.", label(book)?));
        }
        match self.setup.sections.get_mut(name) {
            Some(old) => *old = section,
            None => return refuse(format!("There is no section {:?}.", label(name)?)),
        }
        Ok(())
    }

    fn set_broadcast(&mut self, broadcast: Broadcast) -> Result<(), Refused> {
        if broadcast.delay_s > LONGEST_DELAY_S {
            return refuse(format!(
                "The delay is at most {} hours.",
                LONGEST_DELAY_S / 3_600
            ));
        }
        self.setup.broadcast = broadcast;
        Ok(())
    }
}

/// A name that may be empty.
pub fn label(text: &str) -> Result<String, Refused> {
    match Name::new(text) {
        Ok(name) => Ok(name.to_string()),
        Err(_) if text.trim().is_empty() => Ok(String::new()),
        Err(cause) => refuse(format!("That cannot be used: {cause}.")),
    }
}
