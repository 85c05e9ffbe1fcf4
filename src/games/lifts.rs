//! What the hands did around any one move, read from the game's trace. It judges nothing.

use std::ops::Range;

use boardwatch_core::time::Moment;
use boardwatch_core::{Evidence, Input, Movements, SensedChange};
use serde::Serialize;
use shakmaty::{Board, Piece, Square};

use super::moves::{Known, RecordedMove};
use super::record::GameRecord;

/// The latest changes only, so that a faulty square cannot bloat the answer.
const MAX_CHANGES: usize = 200;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lifts {
    #[serde(flatten)]
    pub evidence: Evidence,
    pub doubts: Vec<&'static str>,
}

/// One game's movements, to be read ply by ply.
#[derive(Default)]
pub struct HandMovements(Movements);

impl HandMovements {
    pub fn add(&mut self, now: Moment, input: &Input) {
        self.0.add(now, input);
    }

    /// From the landing of the move before until this one was recorded. For the ply after the
    /// last, it is all that has happened since. `None` for any other that the game does not have.
    pub fn around(&self, ply: u32, record: &GameRecord) -> Option<Lifts> {
        let mut board = self.0.first.clone()?;
        let played = record
            .play
            .moves
            .iter()
            .find(|played| played.made.ply == ply);
        if played.is_some_and(|it| it.known == Known::Entered) {
            return None;
        }
        if played.is_none() && ply.checked_sub(1) != Some(record.summary.plies) {
            return None;
        }
        let Range { start, end } = self.span(ply, played, record);
        let shown_from = start.max(end.saturating_sub(MAX_CHANGES));
        for (_, change) in &self.0.changes[..shown_from] {
            change.apply_to(&mut board);
        }
        let (before, mut steps, mut doubts) = (board.to_string(), Vec::new(), Vec::new());
        if shown_from > start {
            doubts.push("There were too many changes to show, so the earliest are left out.");
        }
        for &(ms, change) in &self.0.changes[shown_from..end] {
            change.apply_to(&mut board);
            match change.step(ms) {
                Ok(step) => steps.push(step),
                Err(doubt) if !doubts.contains(&doubt) => doubts.push(doubt),
                Err(_) => {}
            }
        }
        let squares = played.into_iter().flat_map(squares_of).flatten();
        let evidence = Evidence {
            before,
            after: board.to_string(),
            squares: squares.map(|square| square.to_string()).collect(),
            steps,
            obliged: Vec::new(),
        };
        Some(Lifts { evidence, doubts })
    }

    /// Which changes belong to a ply.
    fn span(&self, ply: u32, played: Option<&RecordedMove>, record: &GameRecord) -> Range<usize> {
        let landing = |ply: Option<u32>| {
            let played = record
                .play
                .moves
                .iter()
                .find(|it| Some(it.made.ply) == ply)?;
            Some(self.count_up_to(Some(self.times_of(played)[1])))
        };
        let mut start = landing(ply.checked_sub(1)).unwrap_or_else(|| self.set_up(record));
        // A move can begin before the one before it has landed.
        if let Some(began) = played.and_then(|it| self.times_of(it).into_iter().min()) {
            start = start.min(self.count_up_to(Some(began - 1)));
        }
        // In quick play, a move is recorded when the reply and more have been made.
        let recorded = self.count_up_to(played.map(|played| played.when.ms));
        let answered =
            landing(ply.checked_add(1)).map(|it| it.max(landing(Some(ply)).unwrap_or(0)));
        let end = recorded.min(answered.unwrap_or(usize::MAX));
        start..end.max(start)
    }

    /// When a move was lifted and landed. Release 0.1.0 did not say, so then they are the last such
    /// changes before it was recorded.
    fn times_of(&self, played: &RecordedMove) -> [Moment; 2] {
        let (made, [from, to]) = (&played.made, squares_of(played));
        let last = |is: &dyn Fn(SensedChange) -> bool| {
            let earlier = &self.0.changes[..self.count_up_to(Some(played.when.ms))];
            earlier
                .iter()
                .rfind(|(_, change)| is(*change))
                .map_or(played.when.ms, |(at, _)| *at)
        };
        let is_movers = |piece: Piece| piece.color == made.side.color();
        [
            made.lifted_ms.unwrap_or_else(|| last(&|it| matches!(it, SensedChange::Lift(square, piece) if Some(square) == from && is_movers(piece)))),
            made.landed_ms.unwrap_or_else(|| last(&|it| matches!(it, SensedChange::Place(square, piece) if Some(square) == to && is_movers(piece)))),
        ]
    }

    /// How many changes it took to set the pieces up.
    fn set_up(&self, record: &GameRecord) -> usize {
        let start = record.play.start.as_deref().and_then(board_of);
        let mut board = self.0.first.clone().unwrap_or_default();
        let first_move = self.count_up_to(record.play.moves.first().map(|first| first.when.ms));
        let is_set_up = |(_, change): &(_, SensedChange)| {
            let was_set_up = start.as_ref() == Some(&board);
            change.apply_to(&mut board);
            was_set_up
        };
        self.0.changes[..first_move]
            .iter()
            .position(is_set_up)
            .unwrap_or(0)
    }

    fn count_up_to(&self, moment: Option<Moment>) -> usize {
        (self.0.changes).partition_point(|(at, _)| moment.is_none_or(|moment| *at <= moment))
    }
}

fn board_of(fen: &str) -> Option<Board> {
    fen.split(' ').next()?.parse().ok()
}

fn squares_of(played: &RecordedMove) -> [Option<Square>; 2] {
    [0..2, 2..4].map(|part| played.made.uci.get(part)?.parse().ok())
}
