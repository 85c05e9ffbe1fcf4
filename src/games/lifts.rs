//! What the hands did around any one move, read from the game's trace. It judges nothing.

use std::ops::Range;

use boardwatch_core::chess::Side;
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{Evidence, EvidenceStep, Input};
use serde::Serialize;
use shakmaty::{Board, Piece, Square};

use super::{GameRecord, RecordedMove};

/// The latest changes only, so that a faulty square cannot bloat the answer.
const MOST_CHANGES: usize = 200;
/// No board takes longer to go round its squares.
const SCAN: Millis = 1_000;

/// Every change that the sensors showed in one game.
#[derive(Default)]
pub struct HandMovements {
    /// The board before the first change, once it has been seen.
    first: Option<Board>,
    board: Board,
    running: Option<Side>,
    changes: Vec<(Moment, Change)>,
}

#[derive(Clone, Copy)]
enum Change {
    Lift(Square, Piece),
    Place(Square, Piece),
    Press(Side),
    /// Something was not seen.
    Gap(&'static str),
}

#[derive(Debug, Serialize)]
pub struct Lifts {
    #[serde(flatten)]
    pub evidence: Evidence,
    pub doubts: Vec<&'static str>,
}

impl HandMovements {
    pub fn watch(&mut self, now: Moment, input: &Input) {
        match input {
            Input::Position(board) if self.first.is_none() => {
                (self.first, self.board) = (Some(board.clone()), board.clone());
            }
            Input::Position(board) => {
                // Pieces leave before they arrive, whatever the order of their squares.
                for square in self.board.occupied() & !board.occupied() {
                    self.see(now, square, None);
                }
                for (square, piece) in board {
                    self.see(now, square, Some(piece));
                }
            }
            Input::Square(square, piece) if self.first.is_some() => self.see(now, *square, *piece),
            Input::Clock(reading) => {
                let pressed = self.running.filter(|&side| reading.running == Some(!side));
                let press = pressed.map(|side| (now, Change::Press(side)));
                self.changes.extend(press);
                self.running = reading.running;
            }
            Input::ClockTurned => self.running = None,
            Input::ClockLost => {
                self.running = None;
                self.miss(now, "The clock was away, so a press may be missing.");
            }
            Input::BoardLost => self.miss(
                now,
                "The board was away. What changed meanwhile is shown as it came back, in no order.",
            ),
            Input::Restart => {
                self.running = None;
                self.miss(now, "boardwatch restarted, and saw nothing while it did.");
            }
            _ => {}
        }
    }

    fn see(&mut self, now: Moment, square: Square, piece: Option<Piece>) {
        let was = self.board.piece_at(square);
        if was != piece {
            let lift = was.map(|piece| Change::Lift(square, piece));
            let place = piece.map(|piece| Change::Place(square, piece));
            for change in lift.into_iter().chain(place) {
                change.make(&mut self.board);
                self.changes.push((now, change));
            }
        }
    }

    fn miss(&mut self, now: Moment, doubt: &'static str) {
        self.changes.push((now, Change::Gap(doubt)));
    }

    /// From the landing of the move before until this one was recorded. For the ply after the
    /// last, it is all that has happened since. `None` for any other that the game does not have.
    pub fn around(&self, ply: u32, record: &GameRecord) -> Option<Lifts> {
        let mut board = self.first.clone()?;
        let played = record.moves.iter().find(|played| played.made.ply == ply);
        if played.is_none() && ply.checked_sub(1) != Some(record.summary.plies) {
            return None;
        }
        let Range { start, end } = self.span(ply, played, record);
        let shown_from = start.max(end.saturating_sub(MOST_CHANGES));
        for (_, change) in &self.changes[..shown_from] {
            change.make(&mut board);
        }
        let (before, mut steps, mut doubts) = (board.to_string(), Vec::new(), Vec::new());
        if shown_from > start {
            doubts.push("There were too many changes to show, so the earliest are left out.");
        }
        for &(ms, change) in &self.changes[shown_from..end] {
            change.make(&mut board);
            match change.step(ms) {
                Ok(step) => steps.push(step),
                Err(doubt) if !doubts.contains(&doubt) => doubts.push(doubt),
                Err(_) => {}
            }
        }
        let squares = played.into_iter().flat_map(squares_of).flatten();
        let evidence = Evidence {
            before,
            after: board.to_string(),
            squares: squares.map(|square| square.to_string()).collect(),
            steps,
            obliged: Vec::new(),
        };
        Some(Lifts { evidence, doubts })
    }

    /// Which changes belong to a ply.
    fn span(&self, ply: u32, played: Option<&RecordedMove>, record: &GameRecord) -> Range<usize> {
        let mut cursor = Cursor {
            hands: self,
            board: self.first.clone().unwrap_or_default(),
            seen: 0,
        };
        if let Some(start) = record.start.as_deref().and_then(board_of) {
            let until = record.moves.first().map(|first| first.when.ms);
            cursor.seek(self.count_up_to(until), |board| *board == start);
        }
        let mut start = cursor.seen;
        for played in (record.moves.iter()).take_while(|it| it.made.ply <= ply.saturating_add(1)) {
            cursor.land(played);
            if played.made.ply < ply {
                start = cursor.seen;
            } else if played.made.ply == ply {
                start = start.min(self.outset(played, cursor.seen).unwrap_or(start));
            }
        }
        // In quick play, a move is recorded when the reply and more have been made.
        let is_answered = record.summary.plies > ply;
        let recorded = self.count_up_to(played.map(|played| played.when.ms));
        let end = recorded.min(if is_answered { cursor.seen } else { usize::MAX });
        start..end.max(start)
    }

    /// Where a move that had landed by `landed` began, which can be before the one before it landed.
    fn outset(&self, played: &RecordedMove, landed: usize) -> Option<usize> {
        let [from, to] = squares_of(played);
        let latest = |is: &dyn Fn(Change) -> bool| {
            (self.changes[..landed].iter()).rposition(|&(_, change)| is(change))
        };
        let lift = latest(&|it| matches!(it, Change::Lift(square, _) if Some(square) == from))?;
        let place = latest(&|it| matches!(it, Change::Place(square, _) if Some(square) == to));
        // A scan can see the piece arrive before it sees it leave.
        let is_close = |&place: &usize| self.changes[lift].0 - self.changes[place].0 <= SCAN;
        Some(place.filter(is_close).map_or(lift, |place| place.min(lift)))
    }

    fn count_up_to(&self, moment: Option<Moment>) -> usize {
        (self.changes).partition_point(|(at, _)| moment.is_none_or(|moment| *at <= moment))
    }
}

/// A place among the changes, and the board there.
struct Cursor<'a> {
    hands: &'a HandMovements,
    board: Board,
    seen: usize,
}

impl Cursor<'_> {
    /// Goes on to where a move first stood on the board. Another hand may have been busy, and then
    /// its own two squares have to do.
    fn land(&mut self, played: &RecordedMove) {
        let limit = self.hands.count_up_to(Some(played.when.ms));
        let Some(after) = board_of(&played.made.fen) else {
            return;
        };
        let agrees = |board: &Board, square| board.piece_at(square) == after.piece_at(square);
        let mut squares = squares_of(played).into_iter().flatten();
        let _ = self.seek(limit, |board| *board == after)
            || self.seek(limit, |board| squares.clone().all(|it| agrees(board, it)))
            || (squares.next()).is_some_and(|from| self.seek(limit, |board| agrees(board, from)));
    }

    /// Goes on to the first board that is wanted, or stays if none is before `limit`.
    fn seek(&mut self, limit: usize, is_wanted: impl Fn(&Board) -> bool) -> bool {
        let (mut board, mut seen) = (self.board.clone(), self.seen);
        while !is_wanted(&board) {
            if seen >= limit {
                return false;
            }
            self.hands.changes[seen].1.make(&mut board);
            seen += 1;
        }
        (self.board, self.seen) = (board, seen);
        true
    }
}

impl Change {
    fn make(self, board: &mut Board) {
        match self {
            Self::Lift(square, _) => board.discard_piece_at(square),
            Self::Place(square, piece) => board.set_piece_at(square, piece),
            Self::Press(_) | Self::Gap(_) => {}
        }
    }

    fn step(self, ms: Moment) -> Result<EvidenceStep, &'static str> {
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

fn board_of(fen: &str) -> Option<Board> {
    fen.split(' ').next()?.parse().ok()
}

fn squares_of(played: &RecordedMove) -> [Option<Square>; 2] {
    [0..2, 2..4].map(|part| played.made.uci.get(part)?.parse().ok())
}
