//! Violations, each made so that its trace leaves no doubt of it.
//!
//! Each gives `None`, with nothing done, if the position does not suit it.

use boardwatch_core::AlertKind;
use boardwatch_core::chess::{Outcome, Side};
use shakmaty::{Bitboard, Position, Role, Square};

use super::case::ExpectedViolation;
use super::clock::ClockAction;
use super::dice::Dice;
use super::fiddling::{NO_ORDER, TOUCH};
use super::games::{Game, Ply, after, around, binds, is_stuck, legal, rearranged};
use super::illegal::{IllegalKind, oblivious_reply};
use super::moving::Pace;
use super::play::ModelPlayers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plant {
    TouchOwn,
    TouchOpponents,
    IllegalStands(IllegalKind),
    IllegalTakenBack(IllegalKind),
    /// The opponent stops the clock, and the game is over.
    IllegalClaimed(IllegalKind),
    /// A piece that the opponent can neither move nor take. Any other could be in their hand,
    /// with the press late.
    PieceMissing,
    WrongSquare,
    Flag,
    MoveChanged,
}

impl Plant {
    pub fn choose(dice: &Dice, with_a_clock: bool) -> Self {
        let illegal = dice.one_of(IllegalKind::ALL);
        let with_a_clock = usize::from(with_a_clock);
        let plant = dice.weighted([
            (Self::TouchOwn, 4),
            (Self::TouchOpponents, 2 * with_a_clock),
            (Self::IllegalStands(illegal), 4),
            (Self::IllegalTakenBack(illegal), 3 * with_a_clock),
            (Self::IllegalClaimed(illegal), with_a_clock),
            (Self::PieceMissing, 2),
            (Self::WrongSquare, 2),
            (Self::Flag, 2 * with_a_clock),
            (Self::MoveChanged, 2 * with_a_clock),
        ]);
        plant.expect("some plants need no clock")
    }

    pub fn name(self) -> String {
        format!("{self:?}").replace('(', "_").replace(')', "")
    }
}

impl ModelPlayers {
    pub fn plant(&mut self, plant: Plant) -> Option<()> {
        let first = self.game.last().is_none();
        let turn_is_plain = match self.sensors.poll {
            Some(_) => {
                self.on_the_clock()
                    && ((first && self.relies_on_presses()) || self.turn_state.press_seen)
            }
            // Only a first move shows that the setting up is over.
            None => !first,
        };
        turn_is_plain.then_some(())?;
        match plant {
            Plant::TouchOwn => self.touch_move(self.game.position.us()),
            Plant::TouchOpponents => self.touch_move(self.game.position.them()),
            Plant::IllegalStands(kind) => self.illegal_move_stands(kind),
            Plant::IllegalTakenBack(kind) => self.illegal_move_taken_back(kind),
            Plant::IllegalClaimed(kind) => self.illegal_move_claimed(kind),
            Plant::PieceMissing => self.piece_left_lying(),
            Plant::WrongSquare => self.piece_on_wrong_square(),
            Plant::Flag => self.flag(),
            Plant::MoveChanged => self.move_changed(),
        }?;
        // Without a clock, only further play shows that the pieces are not being put away.
        self.turn_state.length = self.turn_state.length.max(self.game.past.len() + 6);
        Some(())
    }

    /// The offence starts once the referee can know whose turn it is.
    fn begin_offence(&mut self) {
        self.settle();
        self.outlast_unpressed_move();
        self.wait(50..=1_500);
    }

    /// Notes a violation in the ply about to be recorded, completed by the last action on the clock.
    fn note(&mut self, kind: AlertKind) -> &mut ExpectedViolation {
        self.answers.violation.insert(ExpectedViolation {
            kind,
            side: self.game.turn(),
            ply: u32::try_from(self.game.past.len() + 1).expect("games are short"),
            result: None,
            by_ms: None,
            landed: self.turn_state.landed,
            completed: self.sensors.poll.map(|_| self.table.last_lever()),
        })
    }

    fn complete_offence(&mut self, kind: AlertKind) {
        self.reach_for_clock(Pace::Plain);
        self.press_in_sight(self.game.turn());
        self.note(kind);
        self.settle();
        self.outlast_unpressed_move();
    }

    fn touch_move(&mut self, pieces: Bitboard) -> Option<()> {
        let ply = self.game.choose(&self.dice)?;
        let binding = |&square: &Square| binds(&self.game.position, square) && !ply.handles(square);
        let square = self.dice.pick(pieces.into_iter().filter(binding))?;
        let piece = self.game.board().piece_at(square)?;
        self.begin_offence();
        self.table.lift(square);
        self.table.now += self.touch_length();
        if let Some(near) = self.free_square(around(square))
            && self.dice.percent(25)
        {
            self.visit(near, piece, self.dice.ms(100..=700));
            self.wait(100..=400);
        }
        self.table.put(square, piece);
        self.settle();
        self.wait(0..=2_500);
        self.carry_out(ply, Pace::Plain);
        self.complete_offence(AlertKind::TouchMove);
        self.game.play(ply);
        Some(())
    }

    fn move_illegally(&mut self, ply: Ply) {
        self.begin_offence();
        self.carry_out(ply, Pace::Plain);
        self.complete_offence(AlertKind::IllegalMove);
    }

    fn illegal_move_stands(&mut self, kind: IllegalKind) -> Option<()> {
        let ply = kind.choose(&self.game, &self.dice)?;
        let board = ply.made_on(self.game.board());
        if let Some(next) = rearranged(&self.game.position, board, !ply.side()) {
            self.move_illegally(ply);
            self.game.record(ply, next);
        } else {
            let (reply, next) = oblivious_reply(&self.game, ply, &self.dice)?;
            self.move_illegally(ply);
            self.game.record(ply, self.game.position.clone());
            self.wait(100..=2_500);
            self.move_plainly(reply);
            self.game.record(reply, next);
        }
        Some(())
    }

    fn illegal_move_taken_back(&mut self, kind: IllegalKind) -> Option<()> {
        let ply = kind.choose(&self.game, &self.dice)?;
        // The piece has been touched, so it must move if it can.
        let bound = ply.rook.is_some() || binds(&self.game.position, ply.from);
        let honours = |instead: Ply| !bound || instead.from == ply.from;
        let instead = self.game.choose_among(&self.dice, honours)?;
        self.move_illegally(ply);
        self.wait(100..=3_000);
        self.stop_clock();
        self.outwait_deadline();
        self.wait(0..=15_000);
        self.arrange(&self.game.board().clone(), &[]);
        self.settle();
        self.wait(500..=5_000);
        self.table.work_clock(ClockAction::Run(ply.side()));
        self.settle();
        self.take_turn(instead);
        Some(())
    }

    fn illegal_move_claimed(&mut self, kind: IllegalKind) -> Option<()> {
        // A game with no legal move need not leave a record.
        self.game.last()?;
        let ply = kind.choose(&self.game, &self.dice)?;
        self.move_illegally(ply);
        self.wait(100..=3_000);
        self.stop_clock();
        self.outwait_deadline();
        self.turn_state.known_plies = Some(self.game.past.len());
        self.turn_state.cut_short = true;
        Some(())
    }

    /// Makes a legal move, and then knocks a piece off its square.
    fn move_and_knock(&mut self, ply: Ply, square: Square) {
        self.begin_offence();
        self.carry_out(ply, Pace::Plain);
        self.settle();
        self.wait(NO_ORDER..=NO_ORDER + 200);
        self.table.lift(square);
    }

    /// A move, the game after it, and a bystander that no misread square ties to that move.
    fn choose_bystander(
        &self,
        suits: impl Fn(&Game, Square) -> bool,
    ) -> Option<(Ply, Game, Square)> {
        let ply = self.game.choose(&self.dice)?;
        let mut next = self.game.clone();
        next.play(ply);
        let board = next.board();
        let mut spared = board.kings() | around(ply.to).with(ply.to);
        // The opponent's last piece, gone, is only a dropout.
        spared.extend(self.game.last().map(|last| last.to));
        spared.extend(self.game.last().and_then(|last| Some(last.rook?.1)));
        if ply.piece.role == Role::King {
            spared |= board.rooks();
        }
        let bystanders = (board.occupied() & !spared).into_iter();
        let square = self.dice.pick(bystanders.filter(|&it| suits(&next, it)))?;
        Some((ply, next, square))
    }

    fn piece_left_lying(&mut self) -> Option<()> {
        let clocked = self.relies_on_presses();
        let (ply, next, square) = self.choose_bystander(|next, square| {
            let movers = next.position.them().contains(square);
            let is_king = next.board().kings().contains(square);
            (movers || (clocked && !is_king)) && !binds(&next.position, square)
        })?;
        let unnoticed = !clocked || self.dice.percent(50);
        let count = usize::from(unnoticed) * self.dice.count(4..=8);
        let spares_it_at_first = |index, ply: Ply| index > 3 || !ply.handles(square);
        let plies = next.plan(&self.dice, count, spares_it_at_first)?;
        self.move_and_knock(ply, square);
        self.table.now += self.sensors.board_lag();
        if next.position.us().contains(square) {
            // Within the clock's lag of the press, its owner could be holding it.
            self.wait(1_300..=2_000);
        }
        self.complete_offence(AlertKind::DisplacedPieces);
        self.game = next;
        self.play_on_without(square, &plies);
        Some(())
    }

    /// It is the mover's own piece, since one of the opponent's could be the reply.
    fn piece_on_wrong_square(&mut self) -> Option<()> {
        let (ply, next, from) =
            self.choose_bystander(|next, square| next.position.them().contains(square))?;
        next.position.maybe_ep_square().is_none().then_some(())?;
        let piece = next.board().piece_at(from)?;
        let near = around(from).into_iter().flat_map(around);
        let mut targets = near.collect::<Bitboard>() & !next.board().occupied();
        targets &= !next.might_stand_on(from).with(ply.from);
        if piece.role == Role::Pawn {
            targets &= !Bitboard::BACKRANKS;
        }
        if !self.relies_on_presses() {
            // With no press, a step that the piece may take is the next move, made out of turn.
            targets &= !next.board().attacks_from(from);
            if piece.role == Role::Pawn {
                targets &= !Bitboard::from_file(from.file());
            }
        }
        let to = self.dice.pick(targets)?;
        let board = Ply::quiet(piece, from, to).made_on(next.board());
        let position = rearranged(&next.position, board, !ply.side())?;
        self.move_and_knock(ply, from);
        self.wait(300..=1_500);
        self.table.put(to, piece);
        self.settle();
        self.complete_offence(AlertKind::DisplacedPieces);
        self.game.record(ply, position);
        self.outwait_deadline();
        Some(())
    }

    fn flag(&mut self) -> Option<()> {
        self.game.last()?;
        let side = self.game.turn();
        self.settle();
        let falls = self.table.allot_time() + self.table.now + self.table.clock.left[side];
        if let Some(ply) = self.dice.pick(legal(&self.game.position))
            && self.dice.percent(30)
        {
            self.table.now = falls - self.dice.ms(100..=2_500);
            self.table.lift(ply.from);
            self.table.now = falls + self.dice.ms(200..=2_000);
            self.table.put(ply.from, ply.piece);
        }
        self.table.now = falls;
        self.table.work_clock(ClockAction::Flag(side));
        let wins = has_plain_mating_material(&self.game, !side);
        self.note(AlertKind::FlagFall).result = wins.then(|| Outcome::win_for(!side));
        self.turn_state.cut_short = true;
        Some(())
    }

    fn move_changed(&mut self) -> Option<()> {
        let first = self.game.choose_among(&self.dice, Ply::is_quiet)?;
        let second = self.game.choose_among(&self.dice, |ply| {
            ply.is_quiet() && ply.from == first.from && ply.to != first.to
        })?;
        let next = after(&self.game.position, second).filter(|next| !is_stuck(next))?;
        // The opponent could not then be blamed for taking, or not taking, en passant.
        next.legal_ep_square().is_none().then_some(())?;
        self.begin_offence();
        self.move_plainly(first);
        self.settle();
        self.wait(NO_ORDER..=2_500);
        self.table.lift(first.to);
        self.table.now += self.brief_length(TOUCH - self.sensors.board_lag());
        self.table.put(second.to, second.piece);
        self.note(AlertKind::MoveChanged).completed = None;
        self.wait(2_000..=6_000);
        // Either move may be the one on record.
        self.turn_state.known_plies = Some(self.game.past.len());
        self.game.record(second, next);
        Some(())
    }
}

fn has_plain_mating_material(game: &Game, side: Side) -> bool {
    let board = game.board();
    (board.by_color(side.color()) & (board.pawns() | board.rooks_and_queens())).any()
}
