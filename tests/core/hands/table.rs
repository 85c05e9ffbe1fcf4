//! What happens at the table in true time, before any sensor has seen it.

use std::ops::Range;

use boardwatch_core::time::Millis;
use shakmaty::{Board, Piece, Square};

use super::clock::{ClockAction, ModelClock};

#[derive(Clone, Copy, Debug)]
pub struct PieceChange {
    pub at: Millis,
    pub square: Square,
    pub piece: Option<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    Board,
    Clock,
    Host,
}

/// The changes to the pieces and the clock.
///
/// Two hands can be at work at once, so `now` may be turned back. Each square's own changes stay in
/// order, because a hand waits for a square that another is still using.
pub struct TableHistory {
    pub now: Millis,
    /// The pieces before any change.
    pub start: Board,
    /// The pieces in range of the sensors, once every change so far has happened.
    pub board: Board,
    /// The clock counts down from zero, since its setting is chosen once the game's length is known.
    pub clock: ModelClock,
    pub changes: Vec<PieceChange>,
    pub clock_actions: Vec<(Millis, ClockAction)>,
    pub outages: Vec<(Outage, Range<Millis>)>,
    busy_until: [Millis; 64],
}

impl TableHistory {
    pub fn new(increment: Millis, start: Board) -> Self {
        Self {
            now: 0,
            board: start.clone(),
            start,
            clock: ModelClock::new(increment),
            changes: Vec::new(),
            clock_actions: Vec::new(),
            outages: Vec::new(),
            busy_until: [0; 64],
        }
    }

    pub fn wait_until(&mut self, moment: Millis) {
        self.now = self.now.max(moment);
    }

    pub fn put(&mut self, square: Square, piece: Piece) {
        self.change(square, Some(piece));
        self.board.set_piece_at(square, piece);
    }

    pub fn lift(&mut self, square: Square) -> Option<Piece> {
        self.change(square, None);
        self.board.remove_piece_at(square)
    }

    fn change(&mut self, square: Square, piece: Option<Piece>) {
        self.wait_until(self.busy_until[square.to_usize()]);
        self.reserve(square, 1);
        let at = self.now;
        self.changes.push(PieceChange { at, square, piece });
    }

    /// Keeps other hands off this square for a while.
    pub fn reserve(&mut self, square: Square, length: Millis) {
        self.busy_until[square.to_usize()] = self.now + length;
    }

    pub fn is_free(&self, square: Square) -> bool {
        !self.board.occupied().contains(square) && self.busy_until[square.to_usize()] <= self.now
    }

    /// When the last hand leaves the board.
    pub fn still_from(&self) -> Millis {
        self.busy_until.into_iter().max().unwrap_or_default()
    }

    /// Goes back and lifts a piece for a moment, if nothing else happens to it within `berth`.
    pub fn insert_lift(&mut self, square: Square, span: Range<Millis>, clearance: Millis) -> bool {
        let near = span.start - clearance..span.end + clearance;
        let changes = || self.changes.iter().filter(|change| change.square == square);
        let piece = changes()
            .filter(|change| change.at < span.start)
            .max_by_key(|change| change.at)
            .map_or(self.start.piece_at(square), |change| change.piece);
        if piece.is_none() || changes().any(|change| near.contains(&change.at)) {
            return false;
        }
        for (at, piece) in [(span.start, None), (span.end, piece)] {
            self.changes.push(PieceChange { at, square, piece });
        }
        true
    }

    pub fn work_clock(&mut self, lever: ClockAction) {
        self.wait_until(self.last_lever() + 60);
        self.clock.work(self.now, lever);
        self.clock_actions.push((self.now, lever));
    }

    pub fn last_lever(&self) -> Millis {
        self.clock_actions.last().map_or(-60, |&(at, _)| at)
    }

    /// Decides what the clock was last set to: whole minutes, and enough to have lasted until now.
    pub fn allot_time(&mut self) -> Millis {
        self.clock.run_to(self.now);
        let time = ((5_000 - self.clock.lowest) / 60_000 + 1) * 60_000;
        let mut clock_actions = self.clock_actions.iter_mut().map(|(_, lever)| lever);
        if let Some(ClockAction::Set(set @ 0)) =
            clock_actions.rfind(|lever| matches!(lever, ClockAction::Set(_)))
        {
            *set = time;
        }
        time
    }
}
