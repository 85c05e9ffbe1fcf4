//! The tournament as the console and other programs are shown it.

use std::collections::BTreeSet;

use boardwatch_core::chess::{BySide, Outcome, Side};
use boardwatch_core::rules::TimeControl;
use boardwatch_core::{EndReason, GamePhase, Player};
use jiff::Timestamp;
use serde::Serialize;

use super::expulsion::{Adjusted, Expulsions};
use super::readiness::{self, Problem};
use super::results::Progress;
use super::round::{Bye, Leg, LegId, Pairing, PairingId, Round, Stage};
use super::{Broadcast, HallSnapshot, Refused, Section, Table, Tournament, no_round};
use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{Name, RoundNumber, Score};

const CASUAL_GAMES_SHOWN: usize = 200;

#[derive(Serialize)]
pub struct Overview {
    /// Counts this installation's tournaments, from 1.
    number: u32,
    name: String,
    site: String,
    sections: Vec<SectionView>,
    rounds: Vec<RoundSummary>,
    players: usize,
    expelled: Vec<Name>,
    broadcast: Broadcast,
    /// Games whose alerts are being kept out of the queue.
    casual_in_play: usize,
    own_book: String,
}

#[derive(Serialize)]
struct SectionView {
    name: String,
    #[serde(flatten)]
    section: Section,
    in_words: Option<String>,
}

#[derive(Serialize)]
struct RoundSummary {
    round: RoundNumber,
    stage: &'static str,
    double: bool,
    games: usize,
    confirmed: usize,
}

#[derive(Serialize)]
pub struct RoundView {
    #[serde(flatten)]
    summary: RoundSummary,
    pairings: Vec<PairingView>,
    byes: Vec<Bye>,
    /// The newest first.
    casual_games: Vec<CasualGame>,
}

#[derive(Serialize)]
struct PairingView {
    pairing: PairingId,
    section: String,
    board: BoardNumber,
    has_sensors: bool,
    /// The book gives these players different times, unless that is declined.
    has_handicap: bool,
    handicap_declined: bool,
    warnings: Vec<String>,
    /// What to put right before its next game.
    problems: Vec<Problem>,
    games: Vec<LegView>,
}

#[derive(Serialize)]
struct LegView {
    game: usize,
    #[serde(flatten)]
    players: BySide<Seated>,
    time_control: Option<TimeControl>,
    state: Progress,
    /// How long it has been due and not started.
    waiting_s: Option<i64>,
    game_id: Option<GameId>,
    played_on: Option<BoardNumber>,
    plies: u32,
    result: Option<Score>,
    reason: Option<EndReason>,
    confirmed_by: Option<String>,
    /// What the board's record says, where that is not the confirmed result.
    board_says: Option<Outcome>,
    adjusted: Option<Adjusted>,
}

#[derive(Serialize)]
struct Seated {
    #[serde(flatten)]
    player: Player,
    /// What the clock starts at.
    seconds: Option<i64>,
}

#[derive(Serialize)]
struct CasualGame {
    game_id: GameId,
    board: BoardNumber,
    began_at: Option<Timestamp>,
    plies: u32,
    result: Outcome,
    in_play: bool,
}

impl Tournament {
    pub fn overview(&self, scene: &HallSnapshot) -> Overview {
        let setup = &self.setup;
        let in_use: BTreeSet<_> = self
            .pairings()
            .map(|(_, pairing)| &pairing.section)
            .collect();
        let sections = setup
            .sections
            .iter()
            .filter(|(name, _)| in_use.contains(name));
        let sections = sections.map(|(name, section)| SectionView {
            name: name.clone(),
            in_words: section.time_control.as_ref().map(TimeControl::in_words),
            section: section.clone(),
        });
        let casual = self.casual_games();
        let is_casual = |table: &&Table| {
            table.view.phase == GamePhase::Playing && casual.contains(table.game_id)
        };
        Overview {
            number: setup.serial + 1,
            name: setup.name.clone(),
            site: setup.site.clone(),
            sections: sections.collect(),
            rounds: self.rounds.values().map(RoundSummary::of).collect(),
            players: self.roster.len(),
            expelled: setup.expelled.clone(),
            broadcast: setup.broadcast,
            casual_in_play: scene.tables.values().filter(is_casual).count(),
            own_book: scene.house.book().name.clone(),
        }
    }

    pub fn round_view(
        &self,
        number: RoundNumber,
        scene: &HallSnapshot,
    ) -> Result<RoundView, Refused> {
        let round = self.rounds.get(&number).ok_or_else(|| no_round(number))?;
        let viewer = Viewer {
            tournament: self,
            round,
            scene,
            expulsions: self.expulsions(),
        };
        Ok(RoundView {
            summary: RoundSummary::of(round),
            pairings: round
                .pairings
                .iter()
                .map(|pairing| viewer.pairing(pairing))
                .collect(),
            byes: round.byes.clone(),
            casual_games: viewer.casual_games(),
        })
    }
}

impl RoundSummary {
    fn of(round: &Round) -> Self {
        Self {
            round: round.number,
            stage: match round.stage {
                Stage::Planned => "planned",
                Stage::Open { .. } => "open",
                Stage::Closed { .. } => "closed",
            },
            double: round.is_double(),
            games: round.legs().count(),
            confirmed: round.legs().filter(|leg| leg.confirmed.is_some()).count(),
        }
    }
}

struct Viewer<'a> {
    tournament: &'a Tournament,
    round: &'a Round,
    scene: &'a HallSnapshot<'a>,
    expulsions: Expulsions,
}

impl Viewer<'_> {
    fn pairing(&self, pairing: &Pairing) -> PairingView {
        let (house, table) = (self.scene.house, self.scene.tables.get(&pairing.board));
        let details = |leg| self.tournament.details(pairing, leg, house);
        let has_handicap = pairing.legs.first().is_some_and(|leg| {
            let mut details = details(leg);
            let [taken, declined] = [false, true].map(|declined| {
                details.handicap_declined = declined;
                house.terms(&details).time_control
            });
            taken != declined && taken.is_some_and(|control| control.has_odds())
        });
        let due = pairing
            .awaited()
            .next()
            .filter(|(id, _)| self.due_since(pairing, *id).is_some());
        let problems = due.map(|(_, leg)| {
            let mut details = details(leg);
            details.may_shorten = table.and_then(|table| table.view.details.may_shorten);
            readiness::problems(table, &house.terms(&details))
        });
        PairingView {
            pairing: pairing.id,
            section: pairing.section.clone(),
            board: pairing.board,
            has_sensors: table.is_some(),
            has_handicap,
            handicap_declined: pairing.handicap_declined,
            warnings: pairing
                .warnings
                .iter()
                .filter(|_| pairing.legs.len() == 1)
                .cloned()
                .collect(),
            problems: problems.unwrap_or_default(),
            games: pairing
                .legs()
                .map(|(id, leg)| self.leg(pairing, id, leg))
                .collect(),
        }
    }

    /// For how many milliseconds a game has been the next to be played, if it is.
    fn due_since(&self, pairing: &Pairing, id: LegId) -> Option<i64> {
        let now = self.scene.now;
        let open_for = match self.round.stage {
            Stage::Planned => 0,
            Stage::Open { started } => now.since(started),
            Stage::Closed { .. } => return None,
        };
        let Some(first) = pairing.legs.first().filter(|_| id.game > 1) else {
            return Some(open_for);
        };
        match self.tournament.game_of(first) {
            Some(game) => game.closed.map(|closed| now.ms - closed),
            None => self.tournament.score(first).map(|_| open_for),
        }
    }

    fn leg(&self, pairing: &Pairing, id: LegId, leg: &Leg) -> LegView {
        let tournament = self.tournament;
        let details = tournament.details(pairing, leg, self.scene.house);
        let time_control = self.scene.house.terms(&details).time_control;
        let (game, state, result) = (
            tournament.game_of(leg),
            tournament.progress(leg),
            tournament.score(leg),
        );
        let is_waiting = state == Progress::NotStarted && self.round.is_open();
        let differs = |said: &Outcome| {
            leg.confirmed_score()
                .is_some_and(|it| it.outcome() != *said)
        };
        LegView {
            game: id.game,
            players: BySide::from_fn(|side: Side| Seated {
                player: details.players[side].clone(),
                seconds: time_control
                    .as_ref()
                    .map(|control| control[side].base() / 1_000),
            }),
            time_control,
            state,
            waiting_s: self
                .due_since(pairing, id)
                .filter(|_| is_waiting)
                .map(|time| time / 1_000),
            game_id: leg.game_id().cloned(),
            played_on: game.map(|game| game.board),
            plies: tournament.plies(leg),
            result,
            reason: game.and_then(|game| game.reason),
            confirmed_by: leg.confirmed.as_ref().map(|confirmed| confirmed.td.clone()),
            board_says: game.map(|game| game.result).filter(differs),
            adjusted: self.expulsions.adjust(pairing, leg, result),
        }
    }

    fn casual_games(&self) -> Vec<CasualGame> {
        let mut games =
            Vec::from_iter(self.tournament.casual_games().into_iter().filter_map(|id| {
                let game = self
                    .tournament
                    .games
                    .get(&id)
                    .filter(|game| game.plies > 0)?;
                Some((id, game))
            }));
        let parts = self
            .tournament
            .rounds
            .values()
            .flat_map(Round::legs)
            .flat_map(|leg| &leg.parts);
        let left: BTreeSet<_> = parts
            .filter(|part| part.left.is_some())
            .map(|part| &part.game_id)
            .collect();
        games.retain(|(id, _)| !left.contains(id));
        games.sort_by_key(|(_, game)| std::cmp::Reverse((game.began.ms, game.after)));
        let games = games.into_iter().take(CASUAL_GAMES_SHOWN);
        let games = games.map(|(game_id, game)| CasualGame {
            game_id,
            board: game.board,
            began_at: game.began.at,
            plies: game.plies,
            result: game.result,
            in_play: game.is_in_play(),
        });
        games.collect()
    }
}
