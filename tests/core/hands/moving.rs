//! How a hand makes one move.

use boardwatch_core::AlertKind;
use boardwatch_core::time::Millis;
use shakmaty::{Bitboard, Piece, Role, Square, attacks};

use super::games::{Ply, around};
use super::habits::Habit;
use super::play::ModelPlayers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The move is made as fast as hands go.
    Brisk,
    /// At normal speed, with no dithering.
    Plain,
    /// With dithering, but no rest so long that it would complete a move that has no press.
    Easy,
    /// With a press to come, a piece may rest anywhere for seconds.
    Leisurely,
}

impl Pace {
    fn dithers(self) -> bool {
        matches!(self, Self::Easy | Self::Leisurely)
    }
}

impl ModelPlayers {
    pub fn carry_out(&mut self, ply: Ply, pace: Pace) {
        if let Some(rook) = ply.rook {
            self.castle(ply, rook, pace);
        } else if ply.promotion.is_some() {
            self.promote(ply, pace);
        } else if let Some(victim) = ply.victim {
            self.capture(ply, victim, pace);
        } else {
            self.travel(ply, pace);
            self.land(ply.to, ply.piece);
        }
        self.turn_state.landed = self.table.now;
    }

    /// Sets a piece down for good. No two plies land within one reading of the board, and each
    /// stays to be read: otherwise the trace need not tell which moves were made.
    fn land(&mut self, square: Square, piece: Piece) {
        let lag = self.sensors.board_lag();
        self.table.wait_until(self.turn_state.landed + lag);
        self.table.put(square, piece);
        self.table.reserve(square, lag);
    }

    fn beat(&mut self, pace: Pace) {
        self.wait(if pace == Pace::Brisk {
            90..=300
        } else {
            180..=650
        });
    }

    fn capture(&mut self, ply: Ply, (square, victim): (Square, Piece), pace: Pace) {
        let apart = square != ply.to;
        let slow = pace.dithers() && self.does(Habit::SlowCapture);
        if slow || self.does(Habit::VictimFirst) {
            self.remove_victim(square, victim);
            if slow {
                self.wait(1_000..=5_000);
            }
            self.wait(0..=400);
            self.travel(ply, pace);
            self.land(ply.to, ply.piece);
        } else if self.does(Habit::CapturerFirst) {
            self.travel(ply, pace);
            self.remove_victim(square, victim);
            self.beat(pace);
            self.land(ply.to, ply.piece);
        } else {
            self.travel(ply, pace);
            self.land(ply.to, ply.piece);
            if apart {
                // A misread victim is knocked off as the capturer lands.
                if !self.turn_state.unsensed.contains(ply.to) {
                    self.beat(pace);
                }
                self.table.lift(square);
            }
            self.drag_off(square, victim);
        }
    }

    fn remove_victim(&mut self, square: Square, victim: Piece) {
        self.table.lift(square);
        self.drag_off(square, victim);
    }

    /// The victim leaves low over the board, within a second, while play goes on.
    fn drag_off(&mut self, mut square: Square, victim: Piece) {
        if !self.inclined(Habit::DraggedVictim) {
            return;
        }
        let resume = self.table.now;
        let steps = self.dice.ms(1..=3);
        let each = (1_000 - self.sensors.board_lag()) / steps;
        for _ in 0..steps {
            let Some(next) = self.free_square(around(square)) else {
                break;
            };
            self.shows(Habit::DraggedVictim);
            self.visit(next, victim, self.dice.ms(each / 3..=each));
            square = next;
        }
        self.table.now = resume;
    }

    fn promote(&mut self, ply: Ply, pace: Pace) {
        if self.does(Habit::PawnThenPiece) {
            self.push_to_last_rank(ply, pace);
            self.rest(pace);
            self.exchange_pawn(ply);
        } else if self.does(Habit::PieceThenPawn) {
            if let Some((square, victim)) = ply.victim {
                self.remove_victim(square, victim);
                self.beat(pace);
            }
            self.land(ply.to, ply.landed());
            self.beat(pace);
            self.table.lift(ply.from);
        } else {
            let victim_first = self.dice.percent(50);
            let squares = [ply.victim.map(|_| ply.to), Some(ply.from)];
            for index in [usize::from(!victim_first), usize::from(victim_first)] {
                if let Some(square) = squares[index] {
                    self.table.lift(square);
                    self.beat(pace);
                }
            }
            self.land(ply.to, ply.landed());
        }
    }

    fn push_to_last_rank(&mut self, ply: Ply, pace: Pace) {
        let promotion = None;
        self.carry_out(Ply { promotion, ..ply }, pace);
    }

    fn exchange_pawn(&mut self, ply: Ply) {
        self.table.lift(ply.to);
        self.wait(20..=600);
        self.land(ply.to, ply.landed());
        self.turn_state.landed = self.table.now;
    }

    pub fn queen_after_press(&mut self, ply: Ply) {
        self.excuse(AlertKind::Promotion);
        self.push_to_last_rank(ply, Pace::Plain);
        self.reach_for_clock(Pace::Plain);
        self.press_in_sight(ply.side());
        self.wait(300..=4_000);
        self.exchange_pawn(ply);
        self.settle();
    }

    /// The king always goes first, since some books hold a player to a rook that is touched first.
    fn castle(&mut self, king: Ply, (from, to): (Square, Square), pace: Pace) {
        let rook = Ply::quiet(king.piece.color.rook(), from, to);
        let is_in_the_way = king.to == rook.from;
        if !self.variant.is_standard() && (is_in_the_way || self.dice.percent(40)) {
            self.castle_with_the_king_aside(king, rook, pace);
        } else if let Some(stays) = [king, rook].iter().position(|it| it.from == it.to) {
            self.carry_out([rook, king][stays], pace);
        } else if self.does(Habit::TwoHandedCastling) {
            self.table.lift(king.from);
            self.wait(0..=150);
            self.table.lift(rook.from);
            self.beat(pace);
            for ply in self.dice.shuffled([king, rook]) {
                self.wait(0..=150);
                self.land(ply.to, ply.piece);
            }
        } else {
            self.travel(king, pace);
            self.land(king.to, king.piece);
            self.beat(pace);
            self.travel(rook, if pace.dithers() { Pace::Plain } else { pace });
            self.land(rook.to, rook.piece);
        }
    }

    /// The way that is recommended for Chess960: the king waits off the board for the rook.
    fn castle_with_the_king_aside(&mut self, king: Ply, rook: Ply, pace: Pace) {
        self.table.lift(king.from);
        self.beat(pace);
        if rook.from != rook.to {
            self.travel(rook, if pace.dithers() { Pace::Plain } else { pace });
            self.land(rook.to, rook.piece);
        }
        self.beat(pace);
        self.land(king.to, king.piece);
    }

    /// Lifts the piece, and brings it to just above its square.
    fn travel(&mut self, ply: Ply, pace: Pace) {
        self.table.lift(ply.from);
        if pace.dithers() && self.does(Habit::LongThink) {
            let longest = self.dice.one_of([4_000, 10_000, 50_000]);
            self.wait(1_500..=longest);
        }
        if pace.dithers() && self.inclined(Habit::Hover) {
            self.hover(ply, pace);
        }
        if pace.dithers() && self.inclined(Habit::RestingSlide) {
            self.slide_with_a_rest(ply, pace);
        } else if self.inclined(Habit::Slide) {
            self.slide(ply, pace);
        }
        if pace.dithers() && self.inclined(Habit::Overshoot) {
            self.overshoot(ply, pace);
        }
        self.beat(pace);
    }

    fn slide(&mut self, ply: Ply, pace: Pace) {
        let longest = if pace == Pace::Brisk { 90 } else { 260 };
        for square in self.path(ply) {
            if self.is_free(square) {
                self.shows(Habit::Slide);
                self.visit(square, ply.piece, self.dice.ms(50..=longest));
                // Below zero, it is on two squares at once.
                self.wait(-30..=40);
            }
        }
    }

    fn slide_with_a_rest(&mut self, ply: Ply, pace: Pace) {
        self.beat(Pace::Brisk);
        let path: Bitboard = self.path(ply).into_iter().collect();
        let stops = if path.any() && self.dice.percent(70) {
            path
        } else {
            around(ply.to).without(ply.from)
        };
        if let Some(square) = self.resting_square(ply, stops) {
            self.shows(Habit::RestingSlide);
            self.rest_on(square, ply.piece, pace);
        }
    }

    fn hover(&mut self, ply: Ply, pace: Pace) {
        let reach = attacks::attacks(ply.from, ply.piece, self.table.board.occupied());
        for _ in 0..self.dice.count(1..=3) {
            self.beat(pace);
            let nearby = around(ply.from).with(ply.from).with(ply.to);
            if let Some(square) = self.resting_square(ply, reach | nearby) {
                self.shows(Habit::Hover);
                self.rest_on(square, ply.piece, pace);
            }
        }
    }

    fn overshoot(&mut self, ply: Ply, pace: Pace) {
        let distance = ply.from.distance(ply.to);
        let line = match ply.piece.role {
            Role::Knight => Bitboard::FULL,
            _ => attacks::ray(ply.from, ply.to),
        };
        let beyond = (around(ply.to) & line).into_iter();
        let beyond = beyond.filter(|&square| ply.from.distance(square) > distance);
        let Some(square) = self.resting_square(ply, beyond.collect()) else {
            return;
        };
        self.shows(Habit::Overshoot);
        self.beat(Pace::Brisk);
        if self.is_free(ply.to) {
            self.visit(ply.to, ply.piece, self.dice.ms(50..=300));
        }
        if self.dice.percent(30) {
            self.rest_on(square, ply.piece, pace);
        } else {
            self.visit(square, ply.piece, self.dice.ms(100..=450));
        }
    }

    /// The squares that a piece crosses, in order. A knight cuts a corner.
    fn path(&self, ply: Ply) -> Vec<Square> {
        if ply.piece.role == Role::Knight {
            return Vec::from_iter(self.dice.pick(around(ply.from) & around(ply.to)));
        }
        let mut path = Vec::from_iter(attacks::between(ply.from, ply.to));
        path.sort_by_key(|&square| ply.from.distance(square));
        path
    }

    /// A king never rests in the centre, where it could signal a result.
    fn resting_square(&self, ply: Ply, squares: Bitboard) -> Option<Square> {
        self.free_square(match ply.piece.role {
            Role::King => squares & !Bitboard::CENTER,
            _ => squares,
        })
    }

    fn rest_on(&mut self, square: Square, piece: Piece, pace: Pace) {
        self.excuse(AlertKind::MoveChanged);
        self.table.put(square, piece);
        self.rest(pace);
        self.table.lift(square);
    }

    fn rest(&mut self, pace: Pace) {
        self.wait(match pace {
            Pace::Brisk => 150..=400,
            Pace::Leisurely if self.dice.percent(30) => 1_500..=5_000,
            _ => 250..=1_500,
        });
    }

    pub fn visit(&mut self, square: Square, piece: Piece, length: Millis) {
        self.table.put(square, piece);
        self.table.now += length;
        self.table.lift(square);
    }

    fn is_free(&self, square: Square) -> bool {
        self.table.is_free(square) && !self.turn_state.unsensed.contains(square)
    }

    pub fn free_square(&self, squares: Bitboard) -> Option<Square> {
        self.dice
            .pick(squares.into_iter().filter(|&square| self.is_free(square)))
    }
}
