//! A game from its start to some ply. Rival lines share their past, so copying one is cheap.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::{Bitboard, Piece, Role, Square};

use crate::chess::{Illegality, Move, Position, Side};
use crate::sensing::{Press, SensorHistory, SquareChange};
use crate::time::Moment;

/// A move and how it was made.
#[serde_as]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObservedMove {
    #[serde(rename = "move")]
    pub mv: Move,
    /// When its first piece left its square.
    pub lifted: Moment,
    /// When its last piece arrived.
    pub landed: Moment,
    /// The number of the scan in which it landed, counted since the last restart.
    #[serde(skip)]
    pub scan: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub press: Option<Press>,
    /// It was not seen, but worked out from the position.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recovered: bool,
    /// It is `recovered`, and the TD has entered or confirmed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub entered: bool,
    /// The square on which the piece was sensed, where later play showed that to be wrong.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_on: Option<Square>,
    /// Set as it goes on the scoresheet: see `Hypotheses::with_margins`.
    #[serde(skip)]
    pub margin: Option<u32>,
}

impl ObservedMove {
    pub fn seen(mv: Move, lifted: Moment, landed: Moment) -> Self {
        Self {
            mv,
            lifted,
            landed,
            scan: 0,
            press: None,
            recovered: false,
            entered: false,
            read_on: None,
            margin: None,
        }
    }

    pub fn recovered(mv: Move, at: Moment) -> Self {
        Self {
            recovered: true,
            ..Self::seen(mv, at, at)
        }
    }

    pub fn is_guess(&self) -> bool {
        self.recovered && !self.entered
    }
}

/// One half-move of a line.
#[derive(Debug)]
pub struct Ply {
    /// The line that it continues.
    pub before: Line,
    pub made: ObservedMove,
    pub legal: bool,
    /// The piece taken, as the sensors know it.
    pub victim: Option<Piece>,
}

impl Ply {
    pub fn number(&self) -> u32 {
        self.before.len() + 1
    }

    pub fn side(&self) -> Side {
        self.before.position().turn()
    }

    pub fn mv(&self) -> Move {
        self.made.mv
    }

    /// The piece that was picked up, as the sensors know it.
    pub fn piece(&self) -> Option<Piece> {
        self.before.position().shown().piece_at(self.mv().from)
    }

    /// The same player's ply before this one.
    pub fn own_previous(&self) -> Option<&Self> {
        self.before.plies_back().nth(1)
    }

    pub fn is_pressed(&self) -> bool {
        self.made.press.is_some()
    }

    /// Whether its press could be a late one, for that side's move before.
    pub fn may_have_anothers_press(&self, sensors: &SensorHistory) -> bool {
        let (Some(press), Some(own)) = (self.made.press, self.own_previous()) else {
            return false;
        };
        let seen_after = press.at - sensors.thresholds().clock_lag_ms;
        let is_owed = press.at - self.made.landed <= sensors.thresholds().scan_ms
            || seen_after - own.made.landed <= sensors.model().blame.late_press_ms;
        press.at < self.made.lifted
            || own.made.press == Some(press)
            || (!own.is_pressed() && is_owed)
    }

    /// Whether the piece moved as such a piece does. That is so of a player who has overlooked a
    /// check, and seldom of a hand that is putting the pieces away.
    pub fn has_shape(&self) -> bool {
        self.legal || self.before.position().is_pseudo_legal(self.mv())
    }

    /// Whether it was on the board before the ply that it answers was begun.
    pub fn is_early(&self, sensors: &SensorHistory) -> bool {
        self.is_before_its_turn(self.made.landed, sensors)
    }

    fn is_before_its_turn(&self, at: Moment, sensors: &SensorHistory) -> bool {
        let scan = sensors.thresholds().scan_ms;
        (self.before.last()).is_some_and(|answered| at < answered.made.lifted - scan)
    }

    /// When its piece first reached its square. The ply may date from when the piece was centred.
    pub fn first_landed(&self, sensors: &SensorHistory) -> Moment {
        let mut changes = sensors.board.changes_from(self.made.lifted);
        let arrival = changes.find(|it| (it.square, it.is) == (self.mv().to, self.piece()));
        arrival.map_or(self.made.landed, |it| it.at.min(self.made.landed))
    }

    /// Whether it was made in its turn or had a press. Moves are taken back in reverse order, so
    /// even if each step of that is legal, the second side's is early.
    pub fn is_in_turn(&self, sensors: &SensorHistory) -> bool {
        self.is_pressed() || !self.is_before_its_turn(self.first_landed(sensors), sensors)
    }

    /// Whether it ignores a check that its player has ignored already.
    pub fn overlooks_check_again(&self) -> bool {
        let ignores = |ply: &Self| {
            !ply.legal
                && ply.before.position().illegality(ply.mv()) == Some(Illegality::CheckIgnored)
        };
        let own_last = self.own_previous();
        own_last.is_some_and(|it| !it.legal && it.has_shape()) && ignores(self)
    }

    /// Whether it is as likely to be setting up, or the kings' signal, as play.
    pub fn is_tidying(&self) -> bool {
        let (to, variant) = (self.mv().to, self.before.position().variant());
        let piece = self.piece().filter(|_| !self.mv().is_castling());
        piece.is_some_and(|piece| {
            variant.is_home(piece, to)
                || (piece.role == Role::King && Bitboard::CENTER.contains(to))
        })
    }

    /// When its piece left the square again, if it has.
    pub fn departure<'a>(&self, sensors: &'a SensorHistory) -> Option<&'a SquareChange> {
        let mut later = sensors.board.changes_from(self.made.landed + 1);
        later.find(|change| change.square == self.mv().to)
    }

    /// Whether its piece left again as soon as one that is being carried off would.
    pub fn was_fleeting(&self, sensors: &SensorHistory) -> bool {
        self.departure(sensors)
            .is_some_and(|change| change.lasted < sensors.thresholds().captured_ms)
    }

    pub fn uci(&self) -> String {
        self.before.position().uci(self.mv())
    }

    /// The ply as it is written, such as `2.Nc3`.
    pub fn written(&self) -> String {
        self.before.position().numbered(self.mv())
    }
}

/// A starting position and the plies that follow it.
#[derive(Clone, Debug)]
pub struct Line(Arc<LineNode>);

#[derive(Debug)]
struct LineNode {
    last: Option<Ply>,
    len: u32,
    position: Position,
    /// `position` is not simply what the last ply led to.
    rearranged: bool,
}

impl Line {
    pub fn start(position: Position) -> Self {
        Self(Arc::new(LineNode {
            last: None,
            len: 0,
            position,
            rearranged: false,
        }))
    }

    pub fn then(&self, made: ObservedMove) -> Self {
        let before = self.position();
        let last = Ply {
            before: self.clone(),
            made,
            legal: before.is_legal(made.mv),
            victim: before.victim(made.mv),
        };
        Self(Arc::new(LineNode {
            last: Some(last),
            len: self.len() + 1,
            position: before.after(made.mv),
            rearranged: false,
        }))
    }

    /// The same plies, but play goes on from `position`.
    pub fn rearranged(&self, position: Position) -> Self {
        let last = self.last().map(|ply| Ply {
            before: ply.before.clone(),
            ..*ply
        });
        Self(Arc::new(LineNode {
            last,
            len: self.len(),
            position,
            rearranged: true,
        }))
    }

    /// The same line, with ply `number` ended by `press`.
    pub fn pressed(&self, number: u32, press: Press) -> Self {
        self.amended(number, &|ply| ObservedMove {
            press: if ply.number() == number {
                Some(press)
            } else {
                ply.made.press
            },
            ..ply.made
        })
    }

    /// The same moves, with what is known of each from ply `first` on given by `amend`.
    pub fn amended(&self, first: u32, amend: &impl Fn(&Ply) -> ObservedMove) -> Self {
        let Some(ply) = self.last().filter(|_| self.len() >= first) else {
            return self.clone();
        };
        let last = Ply {
            before: ply.before.amended(first, amend),
            made: amend(ply),
            ..*ply
        };
        Self(Arc::new(LineNode {
            last: Some(last),
            position: self.position().clone(),
            ..*self.0
        }))
    }

    /// The number of plies.
    pub fn len(&self) -> u32 {
        self.0.len
    }

    pub fn position(&self) -> &Position {
        &self.0.position
    }

    pub fn last(&self) -> Option<&Ply> {
        self.0.last.as_ref()
    }

    pub fn is_rearranged(&self) -> bool {
        self.0.rearranged
    }

    /// This line, then each shorter one that it grew from, down to the start.
    pub fn back(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |line| Some(&line.last()?.before))
    }

    /// The plies, latest first.
    pub fn plies_back(&self) -> impl Iterator<Item = &Ply> {
        self.back().filter_map(Self::last)
    }

    /// The plies after the first `len`, latest first.
    pub fn plies_beyond(&self, len: u32) -> impl Iterator<Item = &Ply> {
        self.plies_back().take_while(move |ply| ply.number() > len)
    }

    pub fn is_legal_beyond(&self, len: u32) -> bool {
        self.plies_beyond(len).all(|ply| ply.legal)
    }

    /// Whether it ends in mate or stalemate. A pawn that stands for a queen gives no stalemate,
    /// since avoiding one is the usual reason to call for another piece. A piece that the board
    /// cannot see ends a game only by mating as it is made: later it may be anywhere.
    pub fn is_final(&self) -> bool {
        let position = self.position();
        self.last().is_some_and(|ply| {
            ply.legal
                && !position.has_legal_move()
                && !ply.before.may_have_unseen_piece()
                && (position.is_checkmate()
                    || (position.is_stalemate()
                        && !ply.mv().leaves_pawn()
                        && !ply.mv().promotes_unseen()))
        })
    }

    /// Whether a piece that the board cannot see may be in play. Once it may have moved, nothing
    /// shows that it has been taken.
    pub fn may_have_unseen_piece(&self) -> bool {
        let has_one = |line: &Self| line.position().unseen().any();
        has_one(self)
            || self
                .back()
                .any(|line| line.is_rearranged() && has_one(line))
    }

    /// The line as it was after `len` plies, or all of it if it is shorter.
    pub fn up_to(&self, len: u32) -> &Self {
        self.back().find(|line| line.len() <= len).unwrap_or(self)
    }

    /// Ply `number`, counted from 1.
    pub fn ply(&self, number: u32) -> Option<&Ply> {
        self.up_to(number)
            .last()
            .filter(|ply| ply.number() == number)
    }

    /// The line as it was after each ply beyond the first `len`, oldest first.
    pub fn beyond(&self, len: u32) -> Vec<&Self> {
        let mut lines: Vec<&Self> = self.back().take_while(|line| line.len() > len).collect();
        lines.reverse();
        lines
    }

    /// The ply that brought a piece to `square`, if it has not moved since.
    pub fn arrival_on(&self, square: Square) -> Option<&Ply> {
        let touches = |ply: &&Ply| ply.mv().to == square || ply.mv().from == square;
        self.plies_back()
            .find(touches)
            .filter(|ply| ply.mv().to == square)
    }

    /// Whether the piece on `square` was not seen to move there: its move was worked out after a
    /// gap, or it was taken as it stood.
    pub fn came_unseen_to(&self, square: Square) -> bool {
        let verdict = |line: &Self| {
            let ply = line.last()?;
            if ply.mv().to == square {
                return Some(ply.made.recovered);
            }
            let piece = |line: &Self| line.position().shown().piece_at(square);
            (piece(line) != piece(&ply.before)).then_some(line.is_rearranged())
        };
        self.back().find_map(verdict).unwrap_or(false)
    }

    /// The later of the last two plies that took such a piece, if either did.
    pub fn capture_of(&self, piece: Piece) -> Option<&Ply> {
        self.plies_back()
            .take(2)
            .find(|ply| ply.victim == Some(piece))
    }

    /// The pieces that were set down in this span where the position does not have them, apart from
    /// victims on their way off.
    pub fn strays_seen<'a>(
        &'a self,
        span: RangeInclusive<Moment>,
        sensors: &'a SensorHistory,
    ) -> impl Iterator<Item = Piece> + 'a {
        let changes = sensors.board.changes_from(*span.start());
        changes
            .take_while(move |it| span.contains(&it.at))
            .filter_map(|change| {
                let is_stray = self.position().shown().piece_at(change.square) != change.is;
                change
                    .is
                    .filter(|&piece| is_stray && self.capture_of(piece).is_none())
            })
    }

    /// Whether the opponent may have answered the last ply before `other` was made in its place.
    pub fn may_be_answered_before(&self, other: &Ply, sensors: &SensorHistory) -> bool {
        self.last().is_some_and(|ply| {
            let mut strays = self.strays_seen(ply.made.landed + 1..=other.made.landed, sensors);
            let next_press =
                (ply.made.press).and_then(|it| sensors.clock.presses_from(it.at + 1).next());
            strays.any(|it| it.color != ply.side().color() && Some(it) != other.victim)
                || next_press.is_some_and(|it| sensors.may_be_after(other.made.landed, it.at))
        })
    }

    /// How many plies the two begin with alike: the same moves, from the same positions.
    pub fn shared_with(&self, other: &Self) -> u32 {
        let mut shared = self.len().min(other.len());
        for (ours, theirs) in self.up_to(shared).back().zip(other.up_to(shared).back()) {
            let (Some(a), Some(b)) = (ours.last(), theirs.last()) else {
                break;
            };
            if ours.is(theirs) {
                break;
            }
            if !a.mv().is_written_as(b.mv()) || !a.before.ends_like(&b.before) {
                shared = a.before.len();
            }
        }
        shared
    }

    /// Whether the two are one and the same, and not merely alike.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the two have come to the same pieces and the same turn, in one variant.
    pub fn ends_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.position(), other.position());
        // Rival lines nearly always differ in which squares are occupied, which is quick to compare.
        ours.board().occupied() == theirs.board().occupied()
            && (ours.turn(), ours.variant()) == (theirs.turn(), theirs.variant())
            && (self.is(other) || ours.board() == theirs.board())
    }
}
