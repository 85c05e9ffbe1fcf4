//! Which half of the clock is White's. The wire does not say, and it can change between games.
//!
//! Until the first move, the half that was last started is presumed to be the first mover's. After
//! that, each press that plainly follows one player's move is a vote.

use boardwatch_core::ClockReading;
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::{Millis, Moment};
use shakmaty::{Board, Piece, Square};

use super::squares::{differences, has_castled, is_set_up, set_square};
use crate::devices::protocols::{ClockFace, ClockHalf};

/// A press can be seen this long after its move, so it may not belong to a later one.
const LATE_PRESS: Millis = 2_500;
/// The start of the clock can be seen this long after it happened.
const LATE_START: Millis = 1_500;
/// A piece that has been up for longer is lost or taken, and not in the middle of a move.
const MAX_TIME_IN_HAND: Millis = 3_000;
/// The most votes that count, so that a clock which is moved in mid-game is noticed in the end.
const MAX_VOTES: u8 = 3;

pub struct ClockSideTracker {
    board: Board,
    /// The position of a game that does not start from the usual one, and who moves first in it.
    given: Option<(Board, Side)>,
    handling: BySide<LastHandling>,
    /// The side to move, if the pieces stand as the game starts.
    to_begin: Option<Side>,
    /// Whether the clock has yet to run since the pieces stood in the starting position.
    unstarted: bool,
    running: bool,
    last_press: Moment,
    /// Votes for the present choice of White's half, less those against.
    votes: u8,
}

/// What was last done with one side's pieces.
#[derive(Clone, Copy)]
struct LastHandling {
    lifted: Moment,
    /// The square that a piece was lifted from, until one is put down.
    holding: Option<Square>,
    /// When a piece last landed on a new square.
    moved: Moment,
}

impl Default for ClockSideTracker {
    fn default() -> Self {
        let idle = LastHandling {
            lifted: Moment::LONG_AGO,
            holding: None,
            moved: Moment::LONG_AGO,
        };
        Self {
            board: Board::empty(),
            given: None,
            handling: BySide::from_fn(|_| idle),
            to_begin: None,
            unstarted: false,
            running: false,
            last_press: Moment::LONG_AGO,
            votes: 1,
        }
    }
}

impl ClockSideTracker {
    /// Notes the position that a game is to start from.
    pub fn expect(&mut self, board: Board, to_move: Side) {
        self.given = Some((board, to_move));
        self.look_for_start();
    }

    /// Weakens the votes, since the clock was away and may have come back on the other side.
    pub fn lower_confidence(&mut self) {
        self.votes = self.votes.min(1);
    }

    pub fn see_board(&mut self, now: Moment, board: &Board) {
        let changed = differences(&self.board, board);
        // More than a move or two at once is a gap, and says nothing of who moved last.
        if changed.count() <= 4 {
            let lifts = changed & !board.occupied();
            for square in lifts.into_iter().chain(changed & board.occupied()) {
                self.record_change(now, square, board.piece_at(square));
            }
        }
        self.board = board.clone();
        self.look_for_start();
    }

    pub fn see_square(&mut self, now: Moment, square: Square, piece: Option<Piece>) {
        self.record_change(now, square, piece);
        set_square(&mut self.board, square, piece);
        self.look_for_start();
    }

    fn record_change(&mut self, now: Moment, square: Square, piece: Option<Piece>) {
        if let Some(piece) = piece {
            let last = &mut self.handling[piece.color.into()];
            if last.holding.take() != Some(square) {
                last.moved = now;
            }
        } else if let Some(color) = self.board.color_at(square) {
            let last = &mut self.handling[color.into()];
            (last.lifted, last.holding) = (now, Some(square));
        }
    }

    fn look_for_start(&mut self) {
        let stands_as = |start: &Board| {
            let changed = differences(start, &self.board);
            changed.count() <= 1 && changed.is_disjoint(self.board.occupied())
        };
        self.to_begin = match &self.given {
            Some((start, to_move)) if stands_as(start) => Some(*to_move),
            _ => (is_set_up(&self.board) && !has_castled(&self.board)).then_some(Side::White),
        };
        if self.to_begin.is_some() {
            (self.votes, self.unstarted) = (0, !self.running);
            self.handling.white.moved = Moment::LONG_AGO;
            self.handling.black.moved = Moment::LONG_AGO;
        }
    }

    /// White's half, now that the clock has gone from `before` to `face`.
    pub fn white_half(
        &mut self,
        now: Moment,
        before: Option<&ClockFace>,
        face: &ClockFace,
        known: Option<ClockHalf>,
    ) -> Option<ClockHalf> {
        self.running = face.running.is_some();
        let Some(running) = face.running else {
            return known;
        };
        let white_if = |to_move| {
            if to_move == Side::White {
                running
            } else {
                !running
            }
        };
        let unstarted = std::mem::take(&mut self.unstarted);
        let was_running = before.and_then(|face| face.running);
        if was_running == Some(running) {
            return known.or(self.to_begin.map(white_if));
        }
        if was_running.is_none() {
            let to_move = self
                .to_begin
                .or_else(|| self.after_early_move(now).filter(|_| unstarted));
            return to_move.map(white_if).or(known);
        }
        let mover = self.mover(now);
        self.last_press = now;
        // The position may come again, with the other side to move.
        self.given.take_if(|_| mover.is_some());
        match (self.to_begin, mover) {
            // Unless the press has overtaken the first move, the clock was started on the wrong side.
            (Some(first), _) if !self.is_moving(now, first) => Some(white_if(first)),
            (None, Some(mover)) => Some(self.vote(white_if(!mover), known)),
            _ => known,
        }
    }

    /// Whether `side` has cause to press: they have moved, or the game is yet to be started.
    pub fn explains_press(&self, now: Moment, side: Side) -> bool {
        let moved = self.handling[side].moved;
        let has_moved = moved > self.last_press || now - moved <= LATE_PRESS;
        // A plain move by the other side explains it too, since the halves may have the wrong colours.
        has_moved || self.to_begin.is_some() || self.mover(now).is_some()
    }

    /// Whose time is likeliest to be started, when play has begun without the clock.
    fn after_early_move(&self, now: Moment) -> Option<Side> {
        let last = self.last_to_move();
        let moved = self.handling[last].moved;
        (moved > Moment::LONG_AGO).then_some(if now - moved > LATE_START {
            !last
        } else {
            last
        })
    }

    fn last_to_move(&self) -> Side {
        if self.handling.black.moved > self.handling.white.moved {
            Side::Black
        } else {
            Side::White
        }
    }

    fn is_moving(&self, now: Moment, side: Side) -> bool {
        let last = self.handling[side];
        last.holding.is_some() && now - last.lifted < MAX_TIME_IN_HAND
    }

    /// Who has pressed, if the board leaves no doubt.
    fn mover(&self, now: Moment) -> Option<Side> {
        let side = self.last_to_move();
        let (own, other) = (self.handling[side], self.handling[!side]);
        let has_moved = own.moved > self.last_press && own.holding.is_none();
        let other_is_still = now - other.moved > LATE_PRESS
            && (other.holding.is_none() || other.lifted <= own.moved);
        (has_moved && other_is_still).then_some(side)
    }

    fn vote(&mut self, white: ClockHalf, known: Option<ClockHalf>) -> ClockHalf {
        match known {
            Some(known) if known == white => self.votes = MAX_VOTES.min(self.votes + 1),
            Some(known) if self.votes > 0 => {
                self.votes -= 1;
                return known;
            }
            _ => self.votes = 0,
        }
        white
    }
}

/// White's half, or where it is shown until that is known.
pub fn assumed(white: Option<ClockHalf>) -> ClockHalf {
    white.unwrap_or(ClockHalf::Left)
}

/// A clock's face in colours. `None` if a guess at White's half could put a press or a flag on the
/// wrong player.
pub fn in_colours(face: &ClockFace, white: Option<ClockHalf>) -> Option<ClockReading> {
    let is_idle = face.running.is_none() && !face.left.flag && !face.right.flag;
    let white = white.or(is_idle.then(|| assumed(None)))?;
    let half = |side| if side == Side::White { white } else { !white };
    Some(ClockReading {
        left: BySide::from_fn(|side| face.dial(half(side)).time),
        running: Side::BOTH
            .into_iter()
            .find(|&side| face.running == Some(half(side))),
        flags: BySide::from_fn(|side| face.dial(half(side)).flag),
    })
}
