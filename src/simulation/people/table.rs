//! A table: the pieces and the clock as they really are, and the Pi that is plugged into them.

use std::time::Duration;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;
use boardwatch_core::{ClockReading, Input};
use shakmaty::{Board, Piece, Square};
use tokio::time::{Instant, sleep};

use crate::simulation::machines::Pi;

const TIME_EACH: Millis = 90 * 60_000;
/// How long a piece is in the air, and a hand on its way to the clock.
const REACH: Duration = Duration::from_millis(250);

pub struct Table {
    pub pi: Pi,
    /// The game that the pieces belong to, until they are set up again.
    pub game: Option<usize>,
    pub is_plugged_in: bool,
    /// When something last changed that the hub needs time to learn of.
    pub disturbed: Instant,
    /// Since when the Pi has had the board in sight, with the state that it has now.
    pub in_sight_since: Instant,
    pub set_up_at: Instant,
    pub pieces: Board,
    /// When a piece was last put down.
    pub moved_at: Instant,
    clock: ClockReading,
    clock_read: Instant,
}

impl Table {
    pub fn new(pi: Pi) -> Self {
        let now = Instant::now();
        Self {
            pi,
            game: None,
            is_plugged_in: true,
            disturbed: now,
            in_sight_since: now,
            set_up_at: now,
            pieces: Board::new(),
            moved_at: now,
            clock: fresh_clock(),
            clock_read: now,
        }
    }

    pub fn disturb(&mut self) {
        self.disturbed = Instant::now();
    }

    pub fn is_in_sight(&self) -> bool {
        self.pi.is_on() && self.is_plugged_in
    }

    /// Whether the Pi has lost sight of the board since the pieces were set up.
    pub fn has_blinked(&self) -> bool {
        !self.is_in_sight() || self.in_sight_since > self.set_up_at
    }

    /// What a Pi is told when it starts, and when the cable comes out or goes in.
    pub fn show_all(&mut self) {
        self.in_sight_since = Instant::now();
        if self.is_plugged_in {
            self.sense(Input::Position(self.pieces.clone()));
            self.set_running(self.clock.running);
        } else {
            self.pi.sense(Input::BoardLost);
            self.pi.sense(Input::ClockLost);
        }
    }

    fn sense(&self, input: Input) {
        if self.is_plugged_in {
            self.pi.sense(input);
        }
    }

    pub async fn lift(&mut self, square: Square) -> Piece {
        let piece = self.pieces.remove_piece_at(square).expect("it is there");
        self.sense(Input::Square(square, None));
        sleep(REACH).await;
        piece
    }

    pub async fn place(&mut self, square: Square, piece: Piece) {
        self.pieces.set_piece_at(square, piece);
        self.moved_at = Instant::now();
        self.sense(Input::Square(square, Some(piece)));
        sleep(REACH).await;
    }

    pub async fn carry(&mut self, from: Square, to: Square) {
        let piece = self.lift(from).await;
        self.place(to, piece).await;
    }

    pub fn set_running(&mut self, side: Option<Side>) {
        if let Some(running) = self.clock.running {
            let used = self.clock_read.elapsed().as_millis() as Millis;
            self.clock.left[running] = (self.clock.left[running] - used).max(0);
        }
        (self.clock.running, self.clock_read) = (side, Instant::now());
        self.sense(Input::Clock(self.clock));
    }

    /// The long think that runs a clock down is left out.
    pub fn drop_flag(&mut self, side: Side) {
        (self.clock.left[side], self.clock.flags[side]) = (0, true);
        self.set_running(Some(side));
    }

    pub async fn set_up(&mut self) {
        let start = Board::new();
        if self.pieces != start {
            let is_home =
                |&(square, piece): &(Square, Piece)| start.piece_at(square) == Some(piece);
            self.pieces = self.pieces.clone().into_iter().filter(is_home).collect();
            self.sense(Input::Position(self.pieces.clone()));
            sleep(8 * REACH).await;
            self.pieces = start;
            self.sense(Input::Position(self.pieces.clone()));
        }
        self.clock = fresh_clock();
        self.set_running(None);
        (self.game, self.set_up_at) = (None, Instant::now());
    }
}

fn fresh_clock() -> ClockReading {
    ClockReading {
        left: BySide::from_fn(|_| TIME_EACH),
        running: None,
        flags: BySide::default(),
    }
}
