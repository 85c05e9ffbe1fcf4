//! Handling that is no move, and obliges none.

use boardwatch_core::AlertKind;
use boardwatch_core::time::Millis;
use shakmaty::{Bitboard, Square};

use super::games::{Ply, around, binds};
use super::habits::Habit;
use super::play::ModelPlayers;

/// A lift seen for less is an adjustment.
pub const ADJUSTMENT: Millis = 500;
/// A lift seen for this long is a touch.
pub const TOUCH: Millis = 900;
/// Lifts seen closer together have no order.
pub const NO_ORDER: Millis = 250;

impl ModelPlayers {
    /// Lifts a piece and puts it back.
    pub fn hold(&mut self, square: Square, length: Millis) {
        let piece = self.table.lift(square).expect("a piece stands there");
        self.table.now += length;
        self.table.put(square, piece);
    }

    /// A length that is always seen as a touch, often only just.
    pub fn touch_length(&self) -> Millis {
        let extra = self.dice.one_of([0, 600, 3_000]);
        self.sensors.seen_over(TOUCH) + self.dice.ms(0..=extra)
    }

    /// A length of at most about `longest` that is never seen as a touch.
    pub fn brief_length(&mut self, longest: Millis) -> Millis {
        let longest = longest.min(self.sensors.seen_under(TOUCH));
        let length = self.dice.ms(longest / 3..=longest);
        if length > self.sensors.seen_under(ADJUSTMENT) {
            self.excuse(AlertKind::TouchMove);
        }
        length
    }

    pub fn any_piece(&self) -> Square {
        let pieces = self.table.board.occupied();
        self.dice.pick(pieces).expect("there are pieces")
    }

    /// Touches before the move, which the move does not break.
    pub fn touch_harmlessly(&mut self, ply: Ply) {
        if self.inclined(Habit::FreeTouch) {
            let pieces = self.game.board().occupied().into_iter();
            let free = pieces.filter(|&square| !binds(&self.game.position, square));
            if let Some(square) = self.dice.pick(free) {
                self.shows(Habit::FreeTouch);
                // Gone before the press is seen, it would be the last mover's displaced piece.
                self.settle();
                self.outlast_unpressed_move();
                self.hold(square, self.touch_length());
                self.wait(100..=1_500);
            }
        }
        if self.does(Habit::HonouredTouch) {
            let victim = ply.victim.filter(|_| self.dice.percent(50));
            let square = victim.map_or(ply.from, |(square, _)| square);
            self.hold(square, self.touch_length());
            self.wait(100..=3_000);
        }
    }

    /// With no press to mark the turn, only a pause parts the last mover's handling from the next's.
    pub fn outlast_unpressed_move(&mut self) {
        if !self.turn_state.press_seen || !self.relies_on_presses() {
            self.wait(1_000..=4_000);
        }
    }

    /// After the move is seen on the board, and over before the press.
    pub fn knock_over_and_restore(&mut self) {
        self.settle();
        self.wait(NO_ORDER..=600);
        let pieces = self.dice.shuffled(self.table.board.occupied());
        let mut fallen = Vec::new();
        for square in pieces.into_iter().take(self.dice.count(1..=2)) {
            let piece = self.table.lift(square).expect("a piece stands there");
            fallen.push((square, piece));
            self.wait(0..=200);
            if let Some(next) = self.free_square(around(square))
                && self.dice.percent(30)
            {
                self.visit(next, piece, self.dice.ms(100..=900));
            }
        }
        for (square, piece) in fallen {
            self.wait(500..=2_200);
            self.table.put(square, piece);
        }
        self.settle();
        self.wait(0..=600);
    }

    /// Centres the piece just moved, after the press. If it can be taken, a long lift would be the
    /// opponent's touch.
    pub fn centre(&mut self, square: Square) {
        let harmless = self.turn_state.unsensed.is_empty() && !binds(&self.game.position, square);
        if harmless && self.dice.percent(30) {
            self.settle();
            self.hold(square, self.dice.ms(500..=1_500));
            self.table.now += self.sensors.board_lag();
        } else {
            let resume = self.table.now;
            self.wait(100..=700);
            let length = self.brief_length(450);
            self.hold(square, length);
            self.table.now = resume;
        }
    }

    /// Long lifts, for when the clock is stopped.
    pub fn handle_some_pieces(&mut self) {
        for _ in 0..self.dice.count(1..=5) {
            self.hold(self.any_piece(), self.dice.ms(300..=2_500));
            self.wait(100..=900);
        }
        self.settle();
    }

    /// Adds brief lifts to a finished game, close to its other changes and so to its deadlines.
    pub fn sprinkle_lifts(&mut self, first_change: usize) {
        let changes = &self.table.changes[first_change..];
        let moments: Vec<Millis> = changes.iter().map(|change| change.at).collect();
        let Some(&start) = moments.first() else {
            return;
        };
        let clearance = 2 * self.sensors.board_lag() + NO_ORDER;
        let kinds = [
            (Habit::Adjusting, 400),
            (Habit::SlowAdjusting, TOUCH),
            (Habit::Flicker, 120),
        ];
        for _ in 0..self.game.past.len() {
            for (habit, longest) in kinds {
                if !self.inclined(habit) {
                    continue;
                }
                let at = moments[self.dice.count(0..=moments.len() - 1)] + self.dice.ms(0..=2_500);
                let span = at..at + self.brief_length(longest);
                let in_play = start < span.start && span.end + clearance < self.table.now;
                let mut outages = self.table.outages.iter();
                let sensed = outages
                    .all(|(_, gap)| span.end + clearance < gap.start || gap.end < span.start);
                if in_play && sensed && self.insert_lift(span, clearance) {
                    self.shows(habit);
                }
            }
        }
        if self.shown.contains(&Habit::Flicker) {
            self.excuse(AlertKind::FlickeringSquare);
        }
    }

    fn insert_lift(&mut self, span: std::ops::Range<Millis>, clearance: Millis) -> bool {
        let mut squares = self.dice.shuffled(Bitboard::FULL).into_iter();
        squares.any(|square| self.table.insert_lift(square, span.clone(), clearance))
    }
}
