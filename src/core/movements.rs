//! What hands did, as the sensors showed it: lifts, landings and presses. It judges nothing.

use shakmaty::{Board, Piece, Square};

use crate::chess::Side;
use crate::events::EvidenceStep;
use crate::referee::Input;
use crate::time::{Millis, Moment};

/// A piece that is still away this long before a press has been moved or taken.
const IN_HAND_AT_PRESS: Millis = 3_000;
/// A piece that comes to a square after this long is another of its kind.
const LONGEST_PUT_BACK: Millis = 30_000;

/// Every change that the sensors have shown.
#[derive(Clone, Default)]
pub struct Movements {
    /// The board before the first change, once it has been seen.
    pub first: Option<Board>,
    /// The board after the last change.
    pub board: Board,
    pub changes: Vec<(Moment, SensedChange)>,
    running: Option<Side>,
}

#[derive(Clone, Copy)]
pub enum SensedChange {
    Lift(Square, Piece),
    Place(Square, Piece),
    Press(Side),
    /// Something was not seen, as this sentence says.
    Gap(&'static str),
}

/// One time that a piece left its square and came back, and was seen nowhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PutBack {
    pub square: Square,
    pub lifted: Moment,
    pub length: Millis,
}

impl Movements {
    pub fn add(&mut self, now: Moment, input: &Input) {
        match input {
            Input::Position(board) if self.first.is_none() => {
                (self.first, self.board) = (Some(board.clone()), board.clone());
            }
            Input::Position(board) => {
                // Pieces leave before they arrive, whatever the order of their squares.
                for square in self.board.occupied() & !board.occupied() {
                    self.add_square(now, square, None);
                }
                for (square, piece) in board {
                    self.add_square(now, square, Some(piece));
                }
            }
            Input::Square(square, piece) if self.first.is_some() => {
                self.add_square(now, *square, *piece)
            }
            Input::Clock(reading) => {
                let pressed = self.running.filter(|&side| reading.running == Some(!side));
                let press = pressed.map(|side| (now, SensedChange::Press(side)));
                self.changes.extend(press);
                self.running = reading.running;
            }
            Input::ClockTurned => self.running = None,
            Input::ClockLost => {
                self.running = None;
                self.add_gap(now, "The clock was away, so a press may be missing.");
            }
            Input::BoardLost => self.add_gap(
                now,
                "The board was away. What changed meanwhile is shown as it came back, in no order.",
            ),
            Input::Restart => {
                self.running = None;
                self.add_gap(now, "boardwatch restarted, and saw nothing while it did.");
            }
            _ => {}
        }
    }

    fn add_square(&mut self, now: Moment, square: Square, piece: Option<Piece>) {
        let was = self.board.piece_at(square);
        if was != piece {
            let lift = was.map(|piece| SensedChange::Lift(square, piece));
            let place = piece.map(|piece| SensedChange::Place(square, piece));
            for change in lift.into_iter().chain(place) {
                change.apply_to(&mut self.board);
                self.changes.push((now, change));
            }
        }
    }

    fn add_gap(&mut self, now: Moment, doubt: &'static str) {
        self.changes.push((now, SensedChange::Gap(doubt)));
    }
}

impl SensedChange {
    /// `None` if the step names no square or no piece.
    pub fn of(step: &EvidenceStep) -> Option<(Moment, Self)> {
        Some(match step {
            EvidenceStep::Lift { ms, square, piece } => (
                *ms,
                Self::Lift(square.parse().ok()?, Piece::from_char(*piece)?),
            ),
            EvidenceStep::Place { ms, square, piece } => (
                *ms,
                Self::Place(square.parse().ok()?, Piece::from_char(*piece)?),
            ),
            EvidenceStep::Press { ms, side } => (*ms, Self::Press(*side)),
        })
    }

    pub fn apply_to(self, board: &mut Board) {
        match self {
            Self::Lift(square, _) => board.discard_piece_at(square),
            Self::Place(square, piece) => board.set_piece_at(square, piece),
            Self::Press(_) | Self::Gap(_) => {}
        }
    }

    /// The change as a step of evidence or, for a gap, its sentence.
    pub fn step(self, ms: Moment) -> Result<EvidenceStep, &'static str> {
        match self {
            Self::Lift(square, piece) => Ok(EvidenceStep::Lift {
                ms,
                square: square.to_string(),
                piece: piece.char(),
            }),
            Self::Place(square, piece) => Ok(EvidenceStep::Place {
                ms,
                square: square.to_string(),
                piece: piece.char(),
            }),
            Self::Press(side) => Ok(EvidenceStep::Press { ms, side }),
            Self::Gap(doubt) => Err(doubt),
        }
    }
}

impl PutBack {
    /// The put-backs among these changes, in the order that they ended.
    pub fn among(changes: &[(Moment, SensedChange)]) -> Vec<Self> {
        let (mut in_hand, mut found) = (Vec::<(Square, Piece, Moment)>::new(), Vec::new());
        for &(now, change) in changes {
            in_hand.retain(|lift| now - lift.2 <= LONGEST_PUT_BACK);
            match change {
                SensedChange::Lift(square, piece) => in_hand.push((square, piece, now)),
                SensedChange::Place(square, piece) => {
                    let from_here = in_hand.iter().find(|it| (it.0, it.1) == (square, piece));
                    if let Some(&(_, _, lifted)) = from_here {
                        let length = now - lifted;
                        found.push(Self {
                            square,
                            lifted,
                            length,
                        });
                    } else if let Some(moved) = in_hand.iter().rposition(|it| it.1 == piece) {
                        in_hand.remove(moved);
                    }
                    in_hand.retain(|lift| lift.0 != square);
                }
                SensedChange::Press(_) => in_hand.retain(|it| now - it.2 <= IN_HAND_AT_PRESS),
                SensedChange::Gap(_) => in_hand.clear(),
            }
        }
        found
    }
}
