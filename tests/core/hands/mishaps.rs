//! Odd stretches of play, and faults of the equipment, for which nobody is to blame.
//!
//! Each first looks for moves that leave its trace decidable, and gives `None`, with nothing done,
//! if the position has none. They never overlap.

use boardwatch_core::AlertKind;
use shakmaty::{Bitboard, Board, Chess, Color, Position, Square, attacks};

use super::clock::ClockAction;
use super::games::{Game, Ply, after, binds, is_stuck, legal, sharing_an_edge, successors};
use super::habits::Habit;
use super::moving::Pace;
use super::play::ModelPlayers;
use super::table::Outage;

type Mishap = fn(&mut ModelPlayers) -> Option<()>;

const MISHAPS: [(Habit, Mishap); 11] = [
    (Habit::Dropout, ModelPlayers::dropout),
    (Habit::Misread, ModelPlayers::misread),
    (Habit::Stall, ModelPlayers::stall),
    (Habit::BoardAway, ModelPlayers::board_away),
    (Habit::ClockAway, ModelPlayers::clock_away),
    (Habit::Pause, |play| play.pause(|_| {})),
    (Habit::Tidying, |play| {
        play.pause(ModelPlayers::handle_some_pieces)
    }),
    (Habit::OutOfTurn, ModelPlayers::out_of_turn),
    (Habit::IdlePress, ModelPlayers::idle_press),
    (Habit::TakeBack, ModelPlayers::take_back),
    (Habit::OverlookedCheck, ModelPlayers::overlook_check),
];

impl ModelPlayers {
    pub fn mishap(&mut self) -> Option<()> {
        self.game.last()?;
        let (habit, mishap) = MISHAPS.into_iter().find(|&(it, _)| self.inclined(it))?;
        mishap(self)?;
        self.shows(habit);
        Some(())
    }

    /// Only the piece just moved drops out. Any other would be the next mover's displaced piece.
    fn dropout(&mut self) -> Option<()> {
        let square = self.game.last()?.to;
        let count = self.dice.count(2..=8);
        let spares_it_at_first = |index, ply: Ply| index > 0 || !ply.handles(square);
        let plies = self.game.plan(&self.dice, count, spares_it_at_first)?;
        // At its own mover's press, it would be displaced.
        self.turn_state.press_owed = false;
        self.excuse(AlertKind::PieceMissing);
        self.settle();
        self.outlast_unpressed_move();
        self.wait(200..=2_000);
        self.table.lift(square);
        self.wait(300..=2_000);
        self.play_on_without(square, &plies);
        Some(())
    }

    /// Plays on with a piece unseen, until it moves, is taken or comes back.
    pub fn play_on_without(&mut self, square: Square, plies: &[Ply]) {
        self.turn_state.unsensed = square.into();
        for &ply in plies {
            self.take_turn(ply);
            if ply.handles(square) {
                self.turn_state.unsensed = Bitboard::EMPTY;
                return;
            }
        }
        self.outwait_deadline();
        let piece = self.game.board().piece_at(square);
        self.table.put(square, piece.expect("it has not moved"));
        self.turn_state.unsensed = Bitboard::EMPTY;
        self.settle();
    }

    /// A move is read as another legal one, a square away, until a later move gives it away.
    fn misread(&mut self) -> Option<()> {
        let quiet: Vec<Ply> = (legal(&self.game.position).filter(|ply| ply.is_quiet())).collect();
        let pairs = quiet.iter().flat_map(|&real| {
            let near = quiet.iter().filter(move |&&shown| is_beside(real, shown));
            near.map(move |&shown| (real, shown))
        });
        let mut pairs = self.dice.shuffled(pairs).into_iter().take(4);
        let (real, shown, mut plies) =
            pairs.find_map(|(real, shown)| Some((real, shown, self.plan_misread(real, shown)?)))?;
        let telling = plies.pop()?;
        let mut told = telling;
        match &mut told.victim {
            Some((square, _)) if *square == real.to => *square = shown.to,
            _ => told.from = shown.to,
        }

        self.expect_notice(AlertKind::MisreadSquare);
        self.turn_state.unsensed = real.to.into();
        self.take_turn_shown_as(real, shown);
        plies.into_iter().for_each(|ply| self.take_turn(ply));
        if telling.victim.is_some() {
            // As the board has it nothing can take the victim, so at the press it would be displaced.
            self.settle();
        }
        self.take_turn_shown_as(telling, told);
        self.turn_state.unsensed = Bitboard::EMPTY;
        Some(())
    }

    /// Plies that are legal wherever the piece stands, then one that only its true square explains.
    fn plan_misread(&self, real: Ply, shown: Ply) -> Option<Vec<Ply>> {
        let start = &self.game.position;
        let mut seeming = after(start, shown)?;
        let mut rivals: Vec<Chess> = successors(start)
            .filter(|&(ply, _)| ply != real && is_beside(ply, shown))
            .map(|(_, next)| next)
            .collect();
        let mut game = self.game.clone();
        game.play(real);
        let mut plies = Vec::new();
        while plies.len() < 8 && !is_stuck(&seeming) {
            let explained = |board: &Board| {
                let mut readings = rivals.iter().chain([&seeming]);
                readings.any(|it| successors(it).any(|(_, next)| next.board() == board))
            };
            let tells = |ply: Ply| {
                (ply.from == real.to || ply.to == real.to)
                    && ply.to != shown.to
                    && ply.promotion.is_none()
                    && ply.victim.is_none_or(|(square, _)| square == ply.to)
                    && !explained(&ply.made_on(game.board()))
            };
            if self.dice.percent(60)
                && let Some(telling) = game.choose_among(&self.dice, tells)
            {
                plies.push(telling);
                return Some(plies);
            }
            let ply = game.choose_among(&self.dice, |ply| after(&seeming, ply).is_some())?;
            game.play(ply);
            seeming = after(&seeming, ply)?;
            rivals = rivals.iter().filter_map(|it| after(it, ply)).collect();
            plies.push(ply);
        }
        None
    }

    /// It begins with no deadline pending, and shows in the ticks of a running clock.
    fn stall(&mut self) -> Option<()> {
        self.clock_is_watched().then_some(())?;
        self.outwait_deadline();
        let adjusted = self.dice.percent(50).then(|| self.any_piece());
        let lag = self.sensors.board_lag();
        let start = self.table.now + lag;
        let stall = start..start + self.dice.ms(3_500..=8_000);
        self.table.outages.push((Outage::Host, stall));
        if let Some(square) = adjusted {
            self.excuse(AlertKind::TouchMove);
            self.hold(square, lag + 50);
        }
        self.table.wait_until(start);
        Some(())
    }

    fn board_away(&mut self) -> Option<()> {
        let count = self.dice.count(0..=3);
        let plies = (0..3)
            .filter_map(|_| self.game.plan(&self.dice, count, |_, _| true))
            .find(|plies| is_the_only_way(&self.game, plies))?;
        self.expect_notice(AlertKind::BoardLost);
        self.outwait_deadline();
        self.go_through(Outage::Board, &plies);
        Some(())
    }

    fn clock_away(&mut self) -> Option<()> {
        self.clock_is_watched().then_some(())?;
        let count = self.dice.count(0..=8);
        let plies = self.game.plan(&self.dice, count, |_, _| true)?;
        self.expect_notice(AlertKind::ClockLost);
        self.settle();
        self.turn_state.clock_away = true;
        self.go_through(Outage::Clock, &plies);
        self.turn_state.clock_away = false;
        Some(())
    }

    fn go_through(&mut self, outage: Outage, plies: &[Ply]) {
        let start = self.table.now;
        self.wait(100..=2_000);
        plies.iter().for_each(|&ply| self.take_turn(ply));
        self.table.wait_until(start + 3_000);
        self.settle();
        self.wait(0..=1_500);
        self.table.outages.push((outage, start..self.table.now));
        self.wait(200..=1_500);
        self.turn_state.press_seen = false;
    }

    fn pause(&mut self, meanwhile: fn(&mut Self)) -> Option<()> {
        self.on_the_clock().then_some(())?;
        self.settle();
        self.wait(100..=3_000);
        self.stop_clock();
        meanwhile(self);
        self.wait(1_000..=20_000);
        self.table.work_clock(ClockAction::Run(self.game.turn()));
        self.settle();
        Some(())
    }

    pub fn stop_clock(&mut self) {
        self.excuse(AlertKind::ClockStopped);
        self.table.work_clock(ClockAction::Stop);
        self.settle();
    }

    fn out_of_turn(&mut self) -> Option<()> {
        self.on_the_clock().then_some(())?;
        let plies = self.game.plan(&self.dice, 2, |_, ply| ply.is_quiet())?;
        let [first, reply] = plies[..] else {
            return None;
        };
        let squares = |ply: Ply| (attacks::between(ply.from, ply.to).with(ply.from)).with(ply.to);
        // Otherwise it would be a changed move, or a touch of a piece that could be taken.
        let innocent = reply.from != self.game.last()?.to
            && !binds(&self.game.position, reply.from)
            && squares(first).is_disjoint(squares(reply));
        innocent.then_some(())?;

        self.expect_notice(AlertKind::OutOfTurn);
        self.outwait_deadline();
        self.carry_out(reply, Pace::Plain);
        self.wait(2_000..=4_500);
        self.move_plainly(first);
        self.wait(500..=2_000);
        self.press_in_sight(reply.side());
        plies.into_iter().for_each(|ply| self.game.play(ply));
        Some(())
    }

    fn idle_press(&mut self) -> Option<()> {
        (self.on_the_clock() && self.turn_state.press_seen).then_some(())?;
        self.expect_notice(AlertKind::NoMove);
        // Just after a pause or a stall, a press may only be putting the lever right.
        self.wait(2_000..=3_000);
        for side in [self.game.turn(), !self.game.turn()] {
            self.outwait_deadline();
            self.press_in_sight(side);
        }
        self.outwait_deadline();
        Some(())
    }

    pub fn knights_out_and_home(&mut self) {
        use Square::{F3, F6, G1, G8};
        let (white, black) = (Color::White.knight(), Color::Black.knight());
        for (knight, from, to) in [
            (white, G1, F3),
            (black, G8, F6),
            (white, F3, G1),
            (black, F6, G8),
        ] {
            let ply = Ply::quiet(knight, from, to);
            self.settle();
            self.wait(100..=2_500);
            self.move_plainly(ply);
            self.game.play(ply);
        }
    }
}

fn is_beside(one: Ply, other: Ply) -> bool {
    one.from == other.from && sharing_an_edge(one.to).contains(other.to)
}

/// Whether no other series of as many plies, or fewer, leads to the same board.
fn is_the_only_way(game: &Game, plies: &[Ply]) -> bool {
    fn ways(from: &Chess, goal: &Board, plies: usize) -> usize {
        let here = usize::from(from.board() == goal);
        // No ply changes more than four squares.
        let distance = (from.board().occupied() ^ goal.occupied()).count();
        if plies == 0 || distance > 4 * plies {
            return here;
        }
        let further = successors(from).map(|(_, next)| ways(&next, goal, plies - 1));
        here + further.sum::<usize>()
    }
    let goal = (plies.iter()).fold(game.board().clone(), |board, ply| ply.made_on(&board));
    ways(&game.position, &goal, plies.len()) == 1
}
