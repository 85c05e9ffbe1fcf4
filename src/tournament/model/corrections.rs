//! What the TD does when games are not played where they were paired.

use std::mem;

use boardwatch_core::chess::Outcome;

use super::board_commands::AddressedCommand;
use super::games::TrackedGames;
use super::hall::HallSnapshot;
use super::refusal::{Refused, refuse};
use super::results;
use super::round::{ConfirmedResult, Departure, GameSegment, Leg, LegId, PairingId};
use super::rounds::Rounds;
use crate::games::{BoardNumber, GameKey};

/// A leg's game, with the result that is the game's own.
#[derive(Default)]
struct Record {
    segments: Vec<GameSegment>,
    confirmed: Option<ConfirmedResult>,
}

/// Moves games between legs, on a TD's word.
pub struct Assignment<'a> {
    pub rounds: &'a mut Rounds,
    pub games: &'a mut TrackedGames,
    pub hall: &'a HallSnapshot<'a>,
    pub td: &'a str,
    /// What the boards must be sent.
    pub commands: &'a mut Vec<AddressedCommand>,
}

impl Assignment<'_> {
    /// Gives a game to a leg, or with `None` makes it casual. If it was another pairing's in that
    /// round, the two sat at each other's boards, and exchange their games from there on. Otherwise
    /// the leg's own game becomes casual.
    pub fn assign(&mut self, key: &GameKey, to: Option<LegId>) -> Result<(), Refused> {
        let was_guess = self.games.get(key).is_some_and(|it| it.late.is_some());
        self.games.settle(key);
        if let Some(to) = to {
            self.rounds.leg_mut(to)?.unwatched = false;
        }
        let from = self.rounds.leg_of(key);
        let (from, to) = match (from, to) {
            _ if from == to => return Ok(()),
            (from, Some(to)) => (from, to),
            (from, None) => {
                return from.map_or(Ok(()), |it| self.take(key, it, !was_guess).map(drop));
            }
        };
        self.rounds.started_leg_mut(to)?;
        let round = |id: LegId| self.rounds.pairing(id.pairing).map(|(it, _)| it.number);
        match from {
            Some(from) if from.game == to.game && round(from)? == round(to)? => {
                self.exchange(from, to)?
            }
            _ => {
                let record = from.map(|it| self.take(key, it, false)).transpose()?;
                self.take_all(to, false)?;
                let segments = vec![GameSegment::whole(key)];
                let confirmed = record.and_then(|it| it.confirmed);
                self.give(
                    to,
                    Record {
                        segments,
                        confirmed,
                    },
                )?;
            }
        }
        self.follow_players(key, to)
    }

    fn exchange(&mut self, one: LegId, other: LegId) -> Result<(), Refused> {
        for game in one.game.. {
            let legs = [one, other].map(|id| LegId { game, ..id });
            if legs.iter().any(|&id| self.rounds.leg_mut(id).is_err()) {
                break;
            }
            let records = [
                self.take_all(legs[1], false)?,
                self.take_all(legs[0], false)?,
            ];
            for (id, record) in legs.into_iter().zip(records) {
                self.give(id, record)?;
            }
        }
        Ok(())
    }

    /// Takes one board's game from a leg, which keeps its result if it was played on another too.
    fn take(&mut self, key: &GameKey, id: LegId, is_void: bool) -> Result<Record, Refused> {
        if self.rounds.leg_mut(id)?.segments.len() == 1 {
            return self.take_all(id, is_void);
        }
        self.rounds.take_game(key);
        Ok(Record::default())
    }

    /// A result that the board showed leaves with its game. One that the TD typed was for these
    /// players, and stays unless the game `is_void`; the board's record gets its own back.
    fn take_all(&mut self, id: LegId, is_void: bool) -> Result<Record, Refused> {
        let leg = self.rounds.leg_mut(id)?;
        let is_games = |it: &&ConfirmedResult| !it.before_game && !leg.segments.is_empty();
        let mut confirmed = None;
        if let Some(result) = leg.confirmed.as_ref().filter(is_games).cloned() {
            let shown = results::deciding_game(leg, self.games).map(|it| it.result);
            let is_typed = leg.has_told_its_board() || shown != Some(result.score.outcome());
            (self.commands).extend(results::confirm(leg, self.games, None, self.td, self.hall));
            if result.score.is_forfeit() || is_typed && !is_void {
                leg.confirmed = Some(ConfirmedResult {
                    replaced: None,
                    sent: Vec::new(),
                    before_game: true,
                    ..result
                });
            } else {
                confirmed = Some(result);
            }
        }
        let segments = mem::take(&mut leg.segments);
        Ok(Record {
            segments,
            confirmed,
        })
    }

    fn give(&mut self, id: LegId, record: Record) -> Result<(), Refused> {
        let leg = self.rounds.leg_mut(id)?;
        leg.segments = record.segments;
        leg.confirmed = leg.confirmed.take().or(record.confirmed);
        Ok(())
    }

    /// The players are where their game is, and so will their return game be.
    fn follow_players(&mut self, key: &GameKey, to: LegId) -> Result<(), Refused> {
        let is_in_play = |key: &GameKey| self.games.get(key).is_some_and(|it| it.is_in_play());
        let (round, pairing) = self.rounds.pairing(to.pairing)?;
        let later = pairing.legs.get(to.game);
        let plays_on = later.is_some_and(|it| it.game().is_none_or(|it| it.board == key.board));
        let is_free = self.rounds.open_at(key.board).is_none_or(|(its, other)| {
            let mut games = other.legs.iter().filter_map(Leg::game);
            its.number == round.number && !games.any(|it| it.board == key.board && is_in_play(it))
        });
        if is_in_play(key) || round.is_open() && plays_on && is_free {
            change_boards(self.rounds, to.pairing, key.board)?;
        }
        Ok(())
    }
}

/// Moves a pairing to `board`. With `resume`, its latest game goes on there from where it stands.
pub fn move_pairing(
    rounds: &mut Rounds,
    games: &TrackedGames,
    id: PairingId,
    board: BoardNumber,
    resume: bool,
) -> Result<(), Refused> {
    let (round, pairing) = rounds.pairing(id)?;
    let is_in_play_there = |leg: &Leg| {
        let there = leg.game().filter(|key| key.board == board);
        there
            .and_then(|key| games.get(key))
            .is_some_and(|game| game.is_in_play())
    };
    let other = round.at(board).filter(|other| other.id != id);
    if other.is_some_and(|other| other.legs.iter().any(is_in_play_there)) {
        return refuse(format!(
            "A game of this round is being played on board {board}."
        ));
    }
    let unconfirmed = pairing.legs().filter(|(_, leg)| leg.confirmed.is_none());
    let played = unconfirmed.filter_map(|(id, leg)| Some((id, leg, games.get(leg.game()?)?)));
    if let Some((id, leg, game)) = played.last()
        && game.result == Outcome::Unknown
        && !is_in_play_there(leg)
    {
        let segments = &mut rounds.leg_mut(id)?.segments;
        if let Some(last) = segments.last_mut().filter(|_| resume && game.plies > 0) {
            let (ply, fen) = (game.plies, game.fen.clone());
            last.left = Some(Departure { ply, fen });
        } else if game.is_in_play() {
            segments.pop();
        }
    }
    change_boards(rounds, id, board)
}

/// Gives a pairing this board. A pairing that had the board gets the one that is left.
fn change_boards(rounds: &mut Rounds, id: PairingId, board: BoardNumber) -> Result<(), Refused> {
    let (round, pairing) = rounds.pairing(id)?;
    let (number, left) = (round.number, pairing.board);
    let round = rounds.get_mut(number)?;
    for pairing in &mut round.pairings {
        if pairing.id == id {
            pairing.board = board;
        } else if pairing.board == board {
            pairing.board = left;
        }
    }
    round.pairings.sort_by_key(|pairing| pairing.board);
    Ok(())
}
