//! What the TD can do to a tournament.

use boardwatch_core::chess::BySide;
use serde::{Deserialize, Serialize};

use super::board_commands::AddressedCommand;
use super::broadcast::LichessRound;
use super::entries::{ChiefLevel, ReEntry, Scoring};
use super::expulsion::{self, Expulsions};
use super::games::TrackedGames;
use super::hall::HallSnapshot;
use super::pairing_up::SectionPairer;
use super::refusal::{Refused, optional_name, refuse};
use super::results::{self, LegState};
use super::roster::Member;
use super::round::{LegId, PairingId};
use super::rounds::Rounds;
use super::scoresheet;
use super::setup::{BroadcastSettings, Naming, Section};
use super::state::Tournament;
use super::terms::DefaultSettings;
use super::watching::DoubtKind;
use super::{corrections, edits, matching};
use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{ByeKind, Name, RoundNumber, Score};

const LONGEST_DELAY_S: u32 = 6 * 3_600;

/// A command that comes from a form has what the TD had `seen` in it, and changes only what differs
/// from that.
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
    RemoveSection {
        round: RoundNumber,
        section: String,
    },
    Enter {
        #[serde(default)]
        section: String,
        names: Vec<Name>,
        rating: Option<u32>,
    },
    CancelEntries {
        #[serde(default)]
        section: String,
        names: Vec<Name>,
    },
    Withdraw {
        #[serde(default)]
        section: String,
        name: Name,
        withdrawn: bool,
    },
    ReEnter {
        #[serde(default)]
        section: String,
        #[serde(flatten)]
        re_entry: ReEntry,
        entered: bool,
    },
    GiveBye {
        #[serde(default)]
        section: String,
        round: RoundNumber,
        name: Name,
        bye: Option<ByeKind>,
    },
    Pair {
        #[serde(default)]
        section: String,
        round: RoundNumber,
        games: Vec<BySide<Name>>,
        /// The odd player.
        bye: Option<Name>,
    },
    Unpair {
        #[serde(default)]
        section: String,
        round: RoundNumber,
        names: Vec<Name>,
    },
    PairRoundRobin {
        #[serde(default)]
        section: String,
        players: Vec<Name>,
        #[serde(default)]
        double: bool,
    },
    SetScoring {
        #[serde(default)]
        section: String,
        #[serde(flatten)]
        scoring: Scoring,
        seen: Option<Scoring>,
    },
    SetChief {
        level: Option<ChiefLevel>,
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
    /// Enters the moves of a game that no board saw. With no moves, it takes them away.
    EnterMoves {
        #[serde(flatten)]
        leg: LegId,
        moves: String,
        seen: Option<String>,
    },
    DeclineHandicap {
        pairing: PairingId,
        declined: bool,
    },
    SwapColours {
        #[serde(flatten)]
        leg: LegId,
        /// Who is to have White. Without it, whoever has Black.
        white: Option<Name>,
    },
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
        #[serde(flatten)]
        terms: Section,
        seen: Option<Section>,
    },
    SetPlayer {
        was: Option<Name>,
        #[serde(flatten)]
        player: Member,
        seen: Option<Member>,
    },
    RemovePlayer {
        name: Name,
    },
    Expel {
        name: Name,
        expelled: bool,
    },
    SetBroadcast {
        #[serde(flatten)]
        broadcast: BroadcastSettings,
        seen: Option<BroadcastSettings>,
    },
    HoldBroadcast {
        pairing: PairingId,
        held: bool,
    },
    LinkBroadcast {
        folder: String,
        lichess_round: Option<LichessRound>,
    },
    SetName {
        #[serde(flatten)]
        naming: Naming,
        seen: Option<Naming>,
    },
    /// Puts away a doubt about a leg or, with none, about the whole tournament.
    NoteDoubt {
        kind: DoubtKind,
        leg: Option<LegId>,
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
    /// The confirmed result that the TD was looking at, or null for none.
    #[serde(default, with = "serde_with::rust::double_option")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "Score | null"))]
    pub seen: Option<Option<Score>>,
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
                matching::note_games_under_way(rounds, games, round, count_games_under_way, hall)?;
            }
            Self::CloseRound {
                round,
                leave_unconfirmed,
            } => {
                let expulsions = Expulsions::new(&setup.expelled, rounds);
                let round = rounds.get_mut(round)?;
                let left = if leave_unconfirmed {
                    0
                } else {
                    expulsions.unsettled_in(round)
                };
                round.close(left, hall)?
            }
            Self::RemoveRound { round } => rounds.remove(round)?,
            Self::RemoveSection { round, section } => {
                rounds
                    .get_mut(round)?
                    .byes
                    .retain(|it| it.section != section);
                rounds.remove_pairings(round, |it| it.section == section)?
            }
            Self::Enter {
                section,
                names,
                rating,
            } => SectionPairer::new(tournament, &section)?.enter(&names, rating)?,
            Self::CancelEntries { section, names } => {
                SectionPairer::new(tournament, &section)?.cancel_entries(&names)?
            }
            Self::Withdraw {
                section,
                name,
                withdrawn,
            } => SectionPairer::new(tournament, &section)?.withdraw(&name, withdrawn)?,
            Self::ReEnter {
                section,
                re_entry,
                entered,
            } => SectionPairer::new(tournament, &section)?
                .entries()
                .set_re_entry(re_entry, entered)?,
            Self::GiveBye {
                section,
                round,
                name,
                bye,
            } => SectionPairer::new(tournament, &section)?.give_bye(round, &name, bye)?,
            Self::Pair {
                section,
                round,
                games,
                bye,
            } => {
                let mut pairer = SectionPairer::new(tournament, &section)?;
                pairer.pair(round, &games)?;
                if let Some(name) = bye {
                    pairer.give_bye(round, &name, Some(ByeKind::Allocated))?;
                }
            }
            Self::Unpair {
                section,
                round,
                names,
            } => SectionPairer::new(tournament, &section)?.unpair(Some(round), &names)?,
            Self::PairRoundRobin {
                section,
                players,
                double,
            } => SectionPairer::new(tournament, &section)?.pair_round_robin(&players, double)?,
            Self::SetScoring {
                section,
                scoring,
                seen,
            } => {
                let mut pairer = SectionPairer::new(tournament, &section)?;
                let own = &mut pairer.entries().scoring;
                *own = edits::merge(own, seen, scoring)?;
                own.check()?
            }
            Self::SetChief { level } => setup.chief = level,
            Self::SetDouble { round, double } => rounds.get_mut(round)?.set_double(double)?,
            Self::NumberFrom {
                round,
                section,
                board,
            } => rounds.get_mut(round)?.number_from(&section, board)?,
            Self::Confirm { results } => {
                for Confirmation { leg, result, seen } in results {
                    rounds.note_if_out_of_touch(leg.pairing, hall)?;
                    let leg = rounds.started_leg_mut(leg)?;
                    seen.map_or(Ok(()), |seen| results::check_seen(leg, seen, result))?;
                    commands.extend(results::confirm(leg, games, result, td.as_str(), hall));
                }
            }
            Self::EnterMoves { leg, moves, seen } => {
                let pairing = rounds.pairing(leg.pairing)?.1.clone();
                let leg = rounds.started_leg_mut(leg)?;
                let terms = defaults
                    .terms(&defaults.details(setup, &pairing, leg))
                    .event;
                scoresheet::enter(leg, &moves, seen.as_deref(), terms, td.as_str())?
            }
            Self::DeclineHandicap { pairing, declined } => {
                rounds.pairing_mut(pairing)?.handicap_declined = declined
            }
            Self::SwapColours { leg, white } => {
                let pairing = rounds.pairing_mut(leg.pairing)?;
                match white {
                    Some(name) => pairing.give_white(leg.game, &name)?,
                    None => pairing.swap_colours(leg.game)?,
                }
            }
            Self::MovePairing {
                pairing,
                board,
                resume,
            } => {
                rounds.note_if_out_of_touch(pairing, hall)?;
                corrections::move_pairing(rounds, games, pairing, board, resume)?;
                rounds.note_if_out_of_touch(pairing, hall)?;
            }
            Self::AssignGame { game_id, board, to } => {
                let key = games.find(&game_id, board)?;
                let (td, commands) = (td.as_str(), &mut commands);
                corrections::Assignment {
                    rounds,
                    games,
                    hall,
                    td,
                    commands,
                }
                .assign(&key, to)?
            }
            Self::SetSection {
                section,
                terms,
                seen,
            } => {
                if let Some(book) = terms
                    .book
                    .as_ref()
                    .filter(|it| !defaults.has_built_in_book(it))
                {
                    return refuse(format!(
                        "{:?} is not a built-in book.",
                        optional_name(book)?
                    ));
                }
                match setup.sections.get_mut(&section) {
                    Some(current) => {
                        let new = edits::merge(current, seen, terms)?;
                        let old = std::mem::replace(current, new);
                        if old != *current {
                            keep_played_terms(rounds, games, &section, &old);
                        }
                    }
                    None => {
                        return refuse(format!(
                            "There is no section {:?}.",
                            optional_name(&section)?
                        ));
                    }
                }
            }
            Self::SetPlayer { was, player, seen } => {
                let player = match was
                    .as_ref()
                    .map(|was| (was, roster.by_name().get(&was.key())))
                {
                    Some((_, Some(current))) => edits::merge(current, seen, player)?,
                    Some((was, None)) if seen.is_some() => {
                        return refuse(format!("Another TD has renamed or removed {was}."));
                    }
                    _ => player,
                };
                roster.set(was.as_ref(), player.clone())?;
                if let Some(was) = was.filter(|was| *was != player.name) {
                    rename_player(tournament, &was, &player.name);
                }
            }
            Self::RemovePlayer { name } => drop(roster.remove(&name)),
            Self::Expel { name, expelled } => {
                expulsion::set(&mut setup.expelled, rounds, name, expelled)?
            }
            Self::SetBroadcast { broadcast, .. } if broadcast.delay_s > LONGEST_DELAY_S => {
                let hours = LONGEST_DELAY_S / 3_600;
                return refuse(format!("The delay is at most {hours} hours."));
            }
            Self::SetBroadcast { broadcast, seen } => {
                setup.broadcast = edits::merge(&setup.broadcast, seen, broadcast)?
            }
            Self::HoldBroadcast { pairing, held } => {
                rounds.pairing(pairing)?;
                setup.broadcast_plan.held.remove(&pairing);
                setup.broadcast_plan.held.extend(held.then_some(pairing));
            }
            Self::LinkBroadcast {
                folder,
                lichess_round,
            } => setup.broadcast_plan.link(folder, lichess_round)?,
            Self::NoteDoubt { kind, leg } => match leg {
                Some(leg) => drop(rounds.leg_mut(leg)?.noted.insert(kind)),
                None if kind == DoubtKind::Recovered => setup.recovery = None,
                None => return refuse("Say which game in `leg`."),
            },
            Self::SetName { naming, seen } => {
                let (name, site) = (setup.name.clone(), setup.site.clone());
                let Naming { name, site } = edits::merge(&Naming { name, site }, seen, naming)?;
                (setup.name, setup.site) = (optional_name(&name)?, optional_name(&site)?)
            }
            Self::Finish => tournament.finish()?,
        }
        defaults.renew_terms(&tournament.setup, &mut tournament.rounds);
        tournament.reconcile()?;
        Ok(commands)
    }
}

/// Keeps a section's new terms from the games that are over, and from closed rounds.
fn keep_played_terms(rounds: &mut Rounds, games: &TrackedGames, section: &str, old: &Section) {
    for round in rounds.iter_mut().filter(|it| it.started().is_some()) {
        let is_closed = round.is_closed();
        let own = round.pairings.iter_mut().filter(|it| it.section == section);
        for leg in own.flat_map(|it| &mut it.legs) {
            let state = results::state(leg, games);
            if is_closed || !matches!(state, LegState::NotStarted | LegState::Playing) {
                leg.played_under.get_or_insert_with(|| old.clone());
            }
        }
    }
}

fn rename_player(tournament: &mut Tournament, was: &Name, name: &Name) {
    let (key, setup) = (was.key(), &mut tournament.setup);
    let in_rounds = tournament.rounds.iter_mut().flat_map(|round| {
        let players = round.pairings.iter_mut().map(|it| &mut it.players);
        let players = players.flat_map(|it| [&mut it.white.name, &mut it.black.name]);
        players.chain(round.byes.iter_mut().map(|it| &mut it.name))
    });
    let entered = setup.entries.values_mut().flat_map(|it| it.names_mut());
    let names = in_rounds.chain(entered).chain(&mut setup.expelled);
    names
        .filter(|old| old.key() == key)
        .for_each(|old| old.clone_from(name));
}
