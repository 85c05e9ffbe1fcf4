//! How a game ends, and what happens to the pieces afterwards.

use boardwatch_core::AlertKind;
use boardwatch_core::chess::{Outcome, Side};
use shakmaty::{Bitboard, Board, Piece, Position, Role, Square};

use super::case::{ExpectedMoves, ExpectedRecord};
use super::clock::ClockAction;
use super::games::{Game, Ply, around, choose_start, is_stuck, legal};
use super::habits::Habit;
use super::moving::Pace;
use super::play::ModelPlayers;

impl ModelPlayers {
    /// With no press, a last move must not look like the start of a signal or of setting up.
    pub fn could_end_here(&self) -> bool {
        self.turn_state.press_seen
            || self.game.last().is_some_and(|ply| {
                ply.piece.role != Role::King
                    && !Bitboard::CENTER.contains(ply.from)
                    && !self.variant.is_home(ply.piece, ply.to)
            })
    }

    pub fn end_game(&mut self, another_follows: bool) {
        let mut record = self.record();
        let over = is_stuck(&self.game.position);
        self.settle();
        if over || !self.turn_state.press_seen {
            self.wait(4_000..=8_000);
        }
        self.wait(100..=4_000);

        let undecided = !over && !self.turn_state.cut_short;
        let tilted = undecided && self.does(Habit::TiltedKing);
        if tilted {
            self.tilt_king();
            record.result = None;
        }
        if self.table.clock.running.is_some() && !self.does(Habit::ClockLeftRunning) {
            self.stop_clock();
            self.wait(300..=3_000);
        }
        // A flag stops the clock too, but play can go on if nobody claims it.
        let last_lever = self.table.clock_actions.last();
        let stopped = matches!(last_lever, Some((_, ClockAction::Stop)));
        let analysed =
            (over || stopped) && self.game.past.len() > 8 && self.does(Habit::PostMortem);
        if analysed {
            self.post_mortem();
        }
        let signal = self.result_to_signal(tilted);
        let signalled = signal.filter(|_| self.does(Habit::KingsSignal));
        if let Some(result) = signalled {
            self.signal(result);
            record.result = Some(result);
        }

        let plainly_over =
            over || stopped || signalled.is_some() || self.turn_state.press_seen && undecided;
        self.set_up_again(another_follows || analysed, plainly_over);
        self.settle();
        self.wait(1_000..=5_000);
        self.table.allot_time();
        if another_follows && self.table.clock.running.is_some() {
            self.table.work_clock(ClockAction::Stop);
        }
        self.answers.games.push(record);
    }

    fn record(&self) -> ExpectedRecord {
        let mut moves = self.game.uci();
        let position = &self.game.position;
        // Whether a flag, a claim or bare kings end the game depends on the book.
        let open = self.turn_state.cut_short || position.is_insufficient_material();
        let claimed = self.turn_state.cut_short && self.turn_state.known_plies.is_some();
        ExpectedRecord {
            moves: match self.turn_state.known_plies {
                Some(plies) => ExpectedMoves::StartWith(moves.drain(..plies).collect()),
                None => ExpectedMoves::Exactly(moves),
            },
            position: (!claimed).then(|| position.board().to_string()),
            result: self
                .result_on_board()
                .or((!open).then_some(Outcome::Unknown)),
        }
    }

    fn result_on_board(&self) -> Option<Outcome> {
        let position = &self.game.position;
        is_stuck(position).then(|| match position.is_check() {
            true => Outcome::win_for(!self.game.turn()),
            false => Outcome::Draw,
        })
    }

    /// A result that nothing in the game contradicts.
    fn result_to_signal(&self, resigned: bool) -> Option<Outcome> {
        if self.turn_state.cut_short {
            return self.answers.violation?.result;
        }
        let winner = match resigned {
            true => Some(!self.game.turn()),
            false => self
                .dice
                .one_of([Some(Side::White), Some(Side::Black), None]),
        };
        let can_win = |side: &Side| !self.game.position.has_insufficient_material(side.color());
        let agreed = (winner.filter(can_win)).map_or(Outcome::Draw, Outcome::win_for);
        Some(self.result_on_board().unwrap_or(agreed))
    }

    fn tilt_king(&mut self) {
        self.excuse(AlertKind::PieceMissing);
        self.lift_king(self.game.turn());
        self.wait(1_000..=6_000);
    }

    fn lift_king(&mut self, side: Side) {
        if let Some(square) = self.table.board.king_of(side.color()) {
            self.table.lift(square);
        }
    }

    fn post_mortem(&mut self) {
        let plies = self.game.past.len();
        let back_to = plies - self.dice.count(1..=4);
        let mut game = Game {
            position: self.game.past[back_to].0.clone(),
            past: Vec::new(),
        };
        if self.dice.percent(50) && !is_stuck(&self.game.position) {
            game = self.game.clone();
        }
        self.arrange(game.board(), &[]);
        for _ in 0..self.dice.count(2..=10) {
            let Some(ply) = game.choose(&self.dice) else {
                break;
            };
            self.wait(200..=4_000);
            self.carry_out(ply, Pace::Plain);
            game.play(ply);
        }
        self.settle();
        self.wait(500..=4_000);
    }

    fn signal(&mut self, result: Outcome) {
        use Square::{D4, D5, E4, E5};
        let squares = self.dice.shuffled(match result {
            Outcome::WhiteWins => [E4, D5],
            Outcome::BlackWins => [D4, E5],
            _ => [self.dice.one_of([E4, D5]), self.dice.one_of([D4, E5])],
        });
        let in_the_way = match self.dice.percent(30) {
            true => Bitboard::CENTER,
            false => squares.iter().copied().collect(),
        };
        let board = &self.table.board;
        for square in self
            .dice
            .shuffled(in_the_way & board.occupied() & !board.kings())
        {
            self.clear_from_centre(square);
        }
        for (side, square) in self.dice.shuffled(Side::BOTH).into_iter().zip(squares) {
            let king = side.color().king();
            if self.table.board.piece_at(square) != Some(king) {
                self.lift_king(side);
                // The other king may be standing there.
                self.table.lift(square);
                self.wait(300..=1_200);
                self.table.put(square, king);
                self.wait(100..=1_000);
            }
        }
        self.settle();
        self.wait(3_500..=10_000);
    }

    fn clear_from_centre(&mut self, square: Square) {
        let piece = self.table.lift(square).expect("a piece stands there");
        self.wait(200..=700);
        if let Some(aside) = self.free_square(around(square) & !Bitboard::CENTER)
            && self.dice.percent(30)
        {
            self.table.put(aside, piece);
            self.wait(200..=700);
        }
    }

    fn set_up_again(&mut self, must: bool, plainly_over: bool) {
        self.start = choose_start(self.variant, &self.dice);
        let home = self.start.clone();
        if self.does(Habit::SlidingHome) {
            // Where nothing marks the end, a legal move toward home could be one more ply.
            let moves = legal(&self.game.position).filter(|_| !plainly_over);
            self.arrange(&home, &moves.collect::<Vec<_>>());
        } else if self.does(Habit::Clearing) || must {
            let thorough = self.dice.percent(30);
            for (square, piece) in self.dice.shuffled(self.table.board.clone()) {
                if thorough || home.piece_at(square) != Some(piece) {
                    self.table.lift(square);
                    self.wait(40..=550);
                }
            }
            self.arrange(&home, &[]);
        }
    }

    /// Brings the board to `goal` piece by piece, leaving any of the `misleading` moves till last.
    pub fn arrange(&mut self, goal: &Board, misleading: &[Ply]) {
        let differing = |one: &Board, other: &Board| -> Vec<(Square, Piece)> {
            let pieces = one.iter();
            (self.dice).shuffled(pieces.filter(|&(at, piece)| other.piece_at(at) != Some(piece)))
        };
        let mut strays = differing(&self.table.board, goal);
        let mut errands = Vec::new();
        for (to, piece) in differing(goal, &self.table.board) {
            let stray = strays.iter().position(|&(_, stray)| stray == piece);
            errands.push((piece, stray.map(|index| strays.remove(index).0), to));
        }
        errands.sort_by_key(|&(_, from, to)| {
            let mut plies = misleading.iter();
            plies.any(|ply| (Some(ply.from), ply.to) == (from, to))
        });
        for (piece, from, to) in errands {
            self.fetch(piece, from, to);
        }
        for (square, piece) in strays {
            if self.table.board.piece_at(square) == Some(piece) {
                self.table.lift(square);
                self.wait(100..=500);
            }
        }
    }

    /// A piece that has already been pushed off its square comes from beside the board.
    fn fetch(&mut self, piece: Piece, from: Option<Square>, to: Square) {
        if self.table.lift(to).is_some() {
            self.wait(100..=400);
        }
        if let Some(from) = from.filter(|&from| self.table.board.piece_at(from) == Some(piece)) {
            self.table.lift(from);
            self.wait(150..=500);
        }
        self.table.put(to, piece);
        self.wait(120..=650);
    }
}
