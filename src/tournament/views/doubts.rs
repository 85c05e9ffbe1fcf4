//! The one list of games that may be missing from the record, or be under the wrong players.

use std::collections::HashSet;

use boardwatch_core::chess::{Outcome, Side};
use serde::Serialize;

use crate::games::{BoardNumber, GameId, GameKey};
use crate::tournament::model::{
    DoubtKind, HallSnapshot, Leg, LegId, Pairing, Round, Sight, Tournament, TournamentCommand,
    TrackedGame, results,
};
use crate::tournament::pairings::RoundNumber;

/// How many pairings are offered for a late game. Any other can claim it on its own screen.
const PAIRINGS_OFFERED: usize = 4;

/// What the TD must be told, until its cause has gone or they have given one of its `answers`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Doubt {
    pub kind: DoubtKind,
    /// `None` if it may bear on any round.
    pub round: Option<RoundNumber>,
    pub board: Option<BoardNumber>,
    pub leg: Option<LegId>,
    pub game_id: Option<GameId>,
    pub text: String,
    pub answers: Vec<DoubtAnswer>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DoubtAnswer {
    pub label: String,
    pub command: TournamentCommand,
}

/// A leg, with where it is in the tournament.
#[derive(Clone, Copy)]
struct PlacedLeg<'a> {
    round: &'a Round,
    pairing: &'a Pairing,
    id: LegId,
    leg: &'a Leg,
}

impl Doubt {
    pub fn list(tournament: &Tournament, hall: &HallSnapshot) -> Vec<Self> {
        let legs = tournament.rounds.pairings().flat_map(|(round, pairing)| {
            (pairing.legs()).map(move |(id, leg)| PlacedLeg {
                round,
                pairing,
                id,
                leg,
            })
        });
        let legs = Vec::from_iter(legs);
        let recovered = tournament.setup.recovery.iter().map(|text| Self {
            kind: DoubtKind::Recovered,
            round: None,
            board: None,
            leg: None,
            game_id: None,
            text: text.clone(),
            answers: vec![noted(DoubtKind::Recovered, None)],
        });
        let late = tournament.games.late().filter(|(_, it)| it.was_played());
        let late = late.map(|(key, game)| Self::of_late_game(key, game, &legs, tournament));
        let mut doubts = Vec::from_iter(recovered.chain(late));
        // One outage is one doubt, though a double round has two games for it to hide.
        let mut told = HashSet::new();
        for placed in &legs {
            let mut gaps = placed.gaps(tournament, hall).into_iter();
            let gap = gaps.find(|(kind, _)| !placed.leg.noted.contains(kind));
            doubts.extend(
                gap.filter(|(kind, _)| {
                    *kind != DoubtKind::Unwatched || told.insert(placed.id.pairing)
                })
                .map(|(kind, what)| Self::of_gap(placed, kind, what)),
            );
        }
        doubts
    }

    fn of_gap(placed: &PlacedLeg, kind: DoubtKind, what: &str) -> Self {
        let game = placed.leg.game();
        Self {
            kind,
            round: Some(placed.round.number),
            board: Some(game.map_or(placed.pairing.board, |key| key.board)),
            leg: Some(placed.id),
            game_id: game.map(|key| key.game_id.clone()),
            text: format!("{}: {what}", placed.name()),
            answers: vec![noted(kind, Some(placed.id))],
        }
    }

    fn of_late_game(
        key: &GameKey,
        game: &TrackedGame,
        legs: &[PlacedLeg],
        tournament: &Tournament,
    ) -> Self {
        let has_it = |it: &&PlacedLeg| it.leg.segments.iter().any(|it| it.game == *key);
        let own = legs.iter().find(has_it);
        let could_have_it = |it: &&PlacedLeg| {
            let other = results::deciding_game(it.leg, &tournament.games);
            it.pairing.board == key.board
                && it.round.started().is_some()
                && !has_it(it)
                && other.is_none_or(|it| it.late.is_some() || it.result == Outcome::Unknown)
        };
        let others = legs.iter().rev().filter(could_have_it);
        let assign = |label, to| DoubtAnswer {
            label,
            command: TournamentCommand::AssignGame {
                game_id: key.game_id.clone(),
                board: Some(key.board),
                to,
            },
        };
        let answers = (own.map(|it| assign("That is right".to_owned(), Some(it.id))))
            .into_iter()
            .chain((others.take(PAIRINGS_OFFERED)).map(|it| assign(it.name(), Some(it.id))))
            .chain([assign("It was casual".to_owned(), None)]);
        let state = match game.result {
            _ if game.is_in_play() => "in play".to_owned(),
            Outcome::Unknown => "with no result".to_owned(),
            result => format!("ending {result}"),
        };
        let place = match own {
            Some(own) => format!("It is taken to be {}. Is that right?", own.name()),
            None => "It counts for nobody. Whose is it?".to_owned(),
        };
        Self {
            kind: own.map_or(DoubtKind::Unplaced, |_| DoubtKind::Guessed),
            round: own.map(|it| it.round.number),
            board: Some(key.board),
            leg: own.map(|it| it.id),
            game_id: Some(key.game_id.clone()),
            text: format!(
                "A {}-move game, {state}, began while the board was out of touch. {place}",
                game.plies.div_ceil(2)
            ),
            answers: answers.collect(),
        }
    }
}

impl PlacedLeg<'_> {
    fn name(&self) -> String {
        let [white, black] = Side::BOTH.map(|side| &self.pairing.player(self.leg, side).name);
        let game = match self.pairing.legs.len() {
            1 => String::new(),
            _ => format!(", game {}", self.id.game),
        };
        format!("{white} v {black} (round {}{game})", self.round.number)
    }

    /// Each way in which the leg's record may not be whole, the gravest first.
    fn gaps(&self, tournament: &Tournament, hall: &HallSnapshot) -> Vec<(DoubtKind, &'static str)> {
        let (Self { round, leg, .. }, games) = (self, &tournament.games);
        let game = results::deciding_game(leg, games);
        let number = leg.game().map_or(self.pairing.board, |key| key.board);
        let board = hall.boards.get(&number);
        let has_sensors = board.is_some() || round.sensor_boards.contains(&number);
        let is_unwatched = has_sensors && board.is_none_or(|it| !it.is_watched());
        let is_in_play = game.is_some_and(TrackedGame::is_in_play);
        let is_decided = leg.confirmed.is_some() || round.is_closed();
        let is_played = results::score(leg, games).is_some_and(|it| !it.is_forfeit());
        let mut parts = leg.segments.iter().filter_map(|it| games.get(&it.game));
        let mut earlier = leg.segments.iter().rev().skip(1);
        let is_away = has_sensors && round.out_of_touch.contains(&self.pairing.board);
        let has_only_its_start = leg.interrupted
            && is_in_play
            && leg.confirmed.is_none()
            && results::plies(leg, games) == 0;
        [
            (
                parts.any(|it| it.lost_plies.is_some()),
                DoubtKind::Lost,
                "the journal has lost its moves. The result is kept.",
            ),
            (
                results::is_cut_short(leg, games, hall) && !is_decided,
                DoubtKind::Unfinished,
                "its record breaks off, and the board has begun another. Enter the result.",
            ),
            (
                !leg.is_forfeit()
                    && (results::is_cut_short(leg, games, hall)
                        || game.is_some_and(|it| it.sight == Sight::EndUnseen)
                        || is_in_play && is_unwatched && is_decided),
                DoubtKind::Unfinished,
                "its record breaks off, so its last moves may be missing.",
            ),
            (
                earlier.any(|it| it.left.is_none())
                    || game.is_some_and(|it| it.sight == Sight::Jump && it.late.is_none()),
                DoubtKind::Unfinished,
                "its record has a position that no moves on it lead to. Moves may be missing.",
            ),
            (
                game.is_some_and(|it| it.ends_in_guess && it.late.is_none())
                    && (is_decided || !is_in_play),
                DoubtKind::Unfinished,
                "its last moves were not seen, and are guesses. Check them against a scoresheet.",
            ),
            (
                leg.lacks_its_game() && leg.confirmed.is_some() && has_sensors,
                DoubtKind::Unrecorded,
                "it has a result, but no game of theirs is on record.",
            ),
            (
                game.is_some() && results::plies(leg, games) == 0 && is_played,
                DoubtKind::Unrecorded,
                "it has a result, but none of its moves are on record.",
            ),
            (
                round.is_open() && is_unwatched && (leg.is_awaited() || is_in_play && !is_decided),
                DoubtKind::Unwatched,
                "the board is not being watched, so play there may not reach the record.",
            ),
            (
                has_only_its_start
                    || leg.is_awaited() && (has_sensors && leg.unwatched || is_away && round.is_closed()),
                DoubtKind::Unwatched,
                "the board was not watched for a time. If they played this game, it is not on record as theirs.",
            ),
        ]
        .into_iter()
        .filter_map(|(holds, kind, what)| holds.then_some((kind, what)))
        .collect()
    }
}

fn noted(kind: DoubtKind, leg: Option<LegId>) -> DoubtAnswer {
    DoubtAnswer {
        label: "Noted".to_owned(),
        command: TournamentCommand::NoteDoubt { kind, leg },
    }
}
