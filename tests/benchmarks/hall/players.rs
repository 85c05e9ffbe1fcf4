//! Two players who make random legal moves, in real time, until a flag falls.

use std::thread::sleep;
use std::time::Duration;

use boardwatch::unstable::hall::BareBoard;
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;
use boardwatch_core::{ClockReading, Input};
use fastrand::Rng;
use shakmaty::{Board, Chess, Move, Position};

use super::feed::Feed;

/// A clock reports this often, and at each press.
const TICK: Millis = 1000;
/// The end of a blitz game, so that there are enough flags to time.
const SECONDS_EACH: std::ops::Range<Millis> = 8..70;
const THINKING: std::ops::Range<Millis> = 300..3000;

struct Game<'a> {
    board: &'a BareBoard,
    clock: ClockReading,
    until_tick: Millis,
}

pub fn play(number: u16, board: &BareBoard, feed: &Feed) {
    let mut dice = Rng::with_seed(number.into());
    loop {
        let each = dice.i64(SECONDS_EACH) * 1000;
        let clock = ClockReading {
            left: BySide::from_fn(|_| each),
            running: None,
            flags: BySide::default(),
        };
        let mut game = Game {
            board,
            clock,
            until_tick: 0,
        };
        board.enter(Input::Position(Board::new()));
        game.pass(dice.i64(4000..8000));
        let loser = game.play_out(&mut dice);
        (game.clock.left[loser], game.clock.flags[loser]) = (0, true);
        feed.expect_flag(number);
        board.enter(Input::Clock(game.clock));
        game.clock.running = None;
        game.pass(5000);
    }
}

impl Game<'_> {
    /// Returns whose time has run out.
    fn play_out(&mut self, dice: &mut Rng) -> Side {
        let mut position = Chess::new();
        loop {
            let side = Side::from(position.turn());
            self.clock.running = Some(side);
            self.board.enter(Input::Clock(self.clock));
            let (thinking, left) = (dice.i64(THINKING), self.clock.left[side]);
            let choice = dice.choice(plain_moves(&position));
            let Some(chosen) = choice.filter(|_| left > thinking + 2000) else {
                self.pass(left - 1);
                return side;
            };
            self.pass(thinking);
            self.carry(chosen, &position);
            position.play_unchecked(chosen);
        }
    }

    fn carry(&mut self, chosen: Move, position: &Chess) {
        let piece = chosen.role().of(position.turn());
        let taken = chosen.is_capture().then_some(chosen.to());
        for square in chosen.from().into_iter().chain(taken) {
            self.board.enter(Input::Square(square, None));
            self.pass(250);
        }
        self.board.enter(Input::Square(chosen.to(), Some(piece)));
        self.pass(250);
    }

    fn pass(&mut self, mut length: Millis) {
        while length > 0 {
            if self.until_tick == 0 {
                self.board.enter(Input::Clock(self.clock));
                self.until_tick = TICK;
            }
            let step = length.min(self.until_tick);
            sleep(Duration::from_millis(step.unsigned_abs()));
            if let Some(side) = self.clock.running {
                self.clock.left[side] -= step;
            }
            (length, self.until_tick) = (length - step, self.until_tick - step);
        }
    }
}

/// Those that one piece makes, and that leave the game to be lost on time.
fn plain_moves(position: &Chess) -> Vec<Move> {
    let is_plain = |chosen: &Move| {
        let mut after = position.clone();
        after.play_unchecked(*chosen);
        matches!(
            chosen,
            Move::Normal {
                promotion: None,
                ..
            }
        ) && !after.is_game_over()
    };
    position
        .legal_moves()
        .into_iter()
        .filter(is_plain)
        .collect()
}
