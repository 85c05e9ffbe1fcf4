//! One round: its pairings, how each game stands, and the casual games.

use std::collections::BTreeSet;

use boardwatch_core::chess::{BySide, Outcome, Side};
use boardwatch_core::rules::{EventTerms, TimeControl};
use boardwatch_core::{EndReason, GameTerms, Player};
use jiff::Timestamp;
use serde::Serialize;

use super::doubts::Doubt;
use super::lateness::NotMoved;
use super::readiness::{self, ReadinessProblem};
use crate::games::{BoardNumber, GameId};
use crate::tournament::model::results::{self, LegState};
use crate::tournament::model::{
    AdjustedScore, Bye, DefaultSettings, Expulsions, HallSnapshot, Leg, LegId, Pairing, PairingId,
    Refused, Round, RoundStage, Scoresheet, Tournament,
};
use crate::tournament::pairings::{RoundNumber, Score};

const CASUAL_GAMES_SHOWN: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
enum RoundStageName {
    Planned,
    Open,
    Closed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoundSummary {
    round: RoundNumber,
    stage: RoundStageName,
    double: bool,
    games: usize,
    /// The games that are confirmed, or that an expulsion decides.
    confirmed: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoundView {
    #[serde(flatten)]
    summary: RoundSummary,
    pairings: Vec<PairingView>,
    byes: Vec<Bye>,
    /// The casual games, newest first.
    casual_games: Vec<CasualGameView>,
    doubts: Vec<Doubt>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PairingView {
    pairing: PairingId,
    section: String,
    board: BoardNumber,
    has_sensors: bool,
    broadcast_held: bool,
    /// The book gives these players different times, unless that is declined.
    has_handicap: bool,
    handicap_declined: bool,
    warnings: Vec<String>,
    /// Its section's book is one of US Chess's, whose rules the warnings on colours cite.
    us_chess: bool,
    /// What to put right before the pairing's next game.
    problems: Vec<ReadinessProblem>,
    games: Vec<LegView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LegView {
    game: usize,
    #[serde(flatten)]
    players: BySide<PlayerView>,
    time_control: Option<TimeControl>,
    terms: EventTerms,
    state: LegState,
    not_moved: Option<NotMoved>,
    /// How long the game has been due and not started.
    waiting_s: Option<i64>,
    game_id: Option<GameId>,
    played_on: Option<BoardNumber>,
    plies: u32,
    scoresheet: Option<Scoresheet>,
    result: Option<Score>,
    reason: Option<EndReason>,
    confirmed_by: Option<String>,
    /// What the board's record says, where that is not the confirmed result.
    board_says: Option<Outcome>,
    adjusted: Option<AdjustedScore>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PlayerView {
    #[serde(flatten)]
    player: Player,
    /// What the clock starts at.
    seconds: Option<i64>,
    expelled: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct CasualGameView {
    game_id: GameId,
    board: BoardNumber,
    #[cfg_attr(test, ts(type = "string | null"))]
    began_at: Option<Timestamp>,
    plies: u32,
    result: Outcome,
    in_play: bool,
}

impl RoundView {
    pub fn of(
        tournament: &Tournament,
        number: RoundNumber,
        hall: &HallSnapshot,
        defaults: &DefaultSettings,
    ) -> Result<Self, Refused> {
        let round = tournament.rounds.get(number)?;
        let builder = RoundViewBuilder {
            tournament,
            round,
            hall,
            defaults,
            expulsions: Expulsions::new(&tournament.setup.expelled, &tournament.rounds),
        };
        let mut doubts = Doubt::list(tournament, hall);
        doubts.retain(|doubt| doubt.round.is_none_or(|it| it == number));
        Ok(Self {
            doubts,
            summary: RoundSummary::of(round, &builder.expulsions),
            pairings: round
                .pairings
                .iter()
                .map(|pairing| builder.pairing(pairing))
                .collect(),
            byes: round.byes.clone(),
            casual_games: casual_games(tournament),
        })
    }
}

impl RoundSummary {
    pub fn of(round: &Round, expulsions: &Expulsions) -> Self {
        Self {
            round: round.number,
            stage: match round.stage {
                RoundStage::Planned => RoundStageName::Planned,
                RoundStage::Open { .. } => RoundStageName::Open,
                RoundStage::Closed { .. } => RoundStageName::Closed,
            },
            double: round.is_double(),
            games: round.legs().count(),
            confirmed: round.legs().count() - expulsions.unsettled_in(round),
        }
    }
}

struct RoundViewBuilder<'a> {
    tournament: &'a Tournament,
    round: &'a Round,
    hall: &'a HallSnapshot<'a>,
    defaults: &'a DefaultSettings,
    expulsions: Expulsions,
}

impl RoundViewBuilder<'_> {
    fn pairing(&self, pairing: &Pairing) -> PairingView {
        let (defaults, board) = (self.defaults, self.hall.boards.get(&pairing.board));
        let details = |leg| defaults.details(&self.tournament.setup, pairing, leg);
        let has_handicap = pairing.legs.first().is_some_and(|leg| {
            let [taken, declined] = [false, true].map(|handicap_declined| {
                let pairing = Pairing {
                    handicap_declined,
                    ..pairing.clone()
                };
                let details = defaults.details(&self.tournament.setup, &pairing, leg);
                defaults.terms(&details).time_control
            });
            taken != declined && taken.is_some_and(|control| control.has_odds())
        });
        let due = pairing
            .awaited()
            .next()
            .filter(|(id, _)| self.due_for(pairing, *id).is_some());
        let problems = due.map(|(_, leg)| {
            let mut details = details(leg);
            details.may_shorten = board.and_then(|board| board.view.details.may_shorten);
            readiness::problems(board, &defaults.terms(&details))
        });
        let section = self.tournament.setup.sections.get(&pairing.section);
        PairingView {
            pairing: pairing.id,
            section: pairing.section.clone(),
            board: pairing.board,
            has_sensors: board.is_some(),
            broadcast_held: self
                .tournament
                .setup
                .broadcast_plan
                .held
                .contains(&pairing.id),
            has_handicap,
            handicap_declined: pairing.handicap_declined,
            warnings: match &pairing.legs[..] {
                [first, second] if first.reversed == second.reversed => {
                    let name = &pairing.player(first, Side::White).name;
                    vec![format!("{name} has White in both games.")]
                }
                [_] => pairing.warnings.clone(),
                _ => Vec::new(),
            },
            us_chess: section.is_some_and(|it| defaults.is_under_us_chess(it)),
            problems: problems.unwrap_or_default(),
            games: pairing
                .legs()
                .map(|(id, leg)| self.leg(pairing, id, leg))
                .collect(),
        }
    }

    /// For how many milliseconds a game has been the next to be played, if it is.
    fn due_for(&self, pairing: &Pairing, id: LegId) -> Option<i64> {
        let now = self.hall.now;
        let open_for = match self.round.stage {
            RoundStage::Planned => 0,
            RoundStage::Open { started } => now.since(started),
            RoundStage::Closed { .. } => return None,
        };
        let Some(first) = pairing.legs.first().filter(|_| id.game > 1) else {
            return Some(open_for);
        };
        match results::deciding_game(first, &self.tournament.games) {
            Some(game) => game.closed.map(|closed| now.ms - closed),
            None => results::score(first, &self.tournament.games).map(|_| open_for),
        }
    }

    fn leg(&self, pairing: &Pairing, id: LegId, leg: &Leg) -> LegView {
        let Tournament { setup, games, .. } = self.tournament;
        let details = self.defaults.details(setup, pairing, leg);
        let GameTerms {
            time_control,
            event: terms,
            ..
        } = self.defaults.terms(&details);
        let game = results::deciding_game(leg, games);
        let state = match results::state(leg, games) {
            LegState::Playing if results::is_cut_short(leg, games, self.hall) => LegState::NoResult,
            state => state,
        };
        let result = results::score(leg, games);
        let is_waiting = state == LegState::NotStarted && self.round.is_open();
        let differs = |said: &Outcome| {
            leg.confirmed_score()
                .is_some_and(|it| it.outcome() != *said)
        };
        let waited = self.due_for(pairing, id).filter(|_| is_waiting);
        let board = self.hall.boards.get(&pairing.board);
        LegView {
            game: id.game,
            players: BySide::from_fn(|side: Side| PlayerView {
                player: details.players[side].clone(),
                expelled: setup.is_expelled(&pairing.player(leg, side).name),
                seconds: time_control
                    .as_ref()
                    .map(|control| control[side].base() / 1_000),
            }),
            time_control,
            state,
            terms,
            waiting_s: waited.map(|time| time / 1_000),
            not_moved: (board.zip(waited))
                .and_then(|(board, waited)| NotMoved::of(leg, board, waited, &terms)),
            game_id: leg.game().map(|key| key.game_id.clone()),
            played_on: leg.game().map(|key| key.board),
            plies: results::plies(leg, games),
            scoresheet: leg.scoresheet.clone(),
            result,
            reason: game.and_then(|game| game.reason),
            confirmed_by: leg.confirmed.as_ref().map(|confirmed| confirmed.td.clone()),
            board_says: game.map(|game| game.result).filter(differs),
            adjusted: self.expulsions.adjust(pairing, leg, result),
        }
    }
}

fn casual_games(tournament: &Tournament) -> Vec<CasualGameView> {
    let segments = tournament.rounds.legs().flat_map(|leg| &leg.segments);
    let paired: BTreeSet<_> = segments.map(|segment| &segment.game).collect();
    let mut games = Vec::from_iter(tournament.games.by_key());
    games.retain(|(key, game)| game.plies > 0 && !paired.contains(key));
    games.sort_by_key(|(_, game)| std::cmp::Reverse(game.order()));
    let games = games.into_iter().take(CASUAL_GAMES_SHOWN);
    let games = games.map(|(key, game)| CasualGameView {
        game_id: key.game_id.clone(),
        board: key.board,
        began_at: game.began.at,
        plies: game.plies,
        result: game.result,
        in_play: game.is_in_play(),
    });
    games.collect()
}
