//! Each square: what it holds, since when, and its recent changes.

use std::collections::VecDeque;

use shakmaty::{Bitboard, Board, Piece, Square};

use super::push_bounded;
use crate::chess::differences;
use crate::settings::SensingModel;
use crate::time::{Millis, Moment};

/// Many times the changes of the busiest turn.
const CHANGES_KEPT: usize = 512;

/// One square that a scan found changed.
#[derive(Clone, Copy, Debug)]
pub struct SquareChange {
    pub at: Moment,
    pub square: Square,
    pub was: Option<Piece>,
    pub is: Option<Piece>,
    /// How long the square had been as it was.
    pub lasted: Millis,
}

/// The sensed squares, and their recent changes.
pub struct BoardHistory {
    board: Board,
    /// The same pieces by square, which is faster to look up.
    pieces: [Option<Piece>; 64],
    /// When each square last changed, and in which scan.
    since: [(Moment, u64); 64],
    scans: u64,
    changed_at: Moment,
    connected_at: Moment,
    log: VecDeque<SquareChange>,
    present: bool,
    faulty: Bitboard,
}

impl Default for BoardHistory {
    fn default() -> Self {
        Self {
            board: Board::empty(),
            pieces: [None; 64],
            since: [(Moment::LONG_AGO, 0); 64],
            scans: 0,
            changed_at: Moment::LONG_AGO,
            connected_at: Moment::LONG_AGO,
            log: VecDeque::new(),
            present: false,
            faulty: Bitboard::EMPTY,
        }
    }
}

impl BoardHistory {
    /// The squares as last sensed.
    pub fn sensed(&self) -> &Board {
        &self.board
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.pieces[square.to_usize()]
    }

    pub fn is_present(&self) -> bool {
        self.present
    }

    pub fn was_seen(&self) -> bool {
        self.connected_at > Moment::LONG_AGO
    }

    /// When the square last changed.
    pub fn since(&self, square: Square) -> Moment {
        self.since[square.to_usize()].0
    }

    /// Counts the reports that changed something, up to the one that last changed this square.
    pub fn scan_of(&self, square: Square) -> u64 {
        self.since[square.to_usize()].1
    }

    pub fn changed_at(&self) -> Moment {
        self.changed_at
    }

    /// When the board was first seen, or last came back.
    pub fn connected_at(&self) -> Moment {
        self.connected_at
    }

    /// Squares that have been seen to flicker.
    pub fn faulty(&self) -> Bitboard {
        self.faulty
    }

    /// The changes at `from` or later, oldest first.
    pub fn changes_from(&self, from: Moment) -> impl DoubleEndedIterator<Item = &SquareChange> {
        self.log
            .range(self.log.partition_point(|change| change.at < from)..)
    }

    /// The squares as they were just before `moment`, as far back as the log goes.
    pub fn before(&self, moment: Moment) -> Board {
        let mut board = self.board.clone();
        for change in self.changes_from(moment).rev() {
            set(&mut board, change.square, change.was);
        }
        board
    }

    /// The board with one square changed.
    pub fn with(&self, square: Square, piece: Option<Piece>) -> Board {
        let mut board = self.board.clone();
        set(&mut board, square, piece);
        board
    }

    pub fn disconnect(&mut self) {
        self.present = false;
    }

    pub(super) fn update(&mut self, at: Moment, board: Board) -> Vec<SquareChange> {
        let changes: Vec<SquareChange> = differences(&self.board, &board)
            .into_iter()
            .map(|square| SquareChange {
                at,
                square,
                was: self.piece_at(square),
                is: board.piece_at(square),
                lasted: at - self.since(square),
            })
            .collect();
        self.scans += u64::from(!changes.is_empty());
        for &change in &changes {
            self.since[change.square.to_usize()] = (at, self.scans);
            self.pieces[change.square.to_usize()] = change.is;
            self.changed_at = at;
            push_bounded(&mut self.log, change, CHANGES_KEPT);
        }
        self.board = board;
        if !std::mem::replace(&mut self.present, true) {
            self.connected_at = at;
        }
        changes
    }

    /// Whether the latest changes came in one instant, as when the host has stalled.
    pub(super) fn is_backlog(&self, model: &SensingModel) -> bool {
        self.log
            .iter()
            .rev()
            .nth(model.backlog_squares)
            .is_some_and(|change| change.at == self.changed_at && change.at > self.connected_at)
    }

    pub(super) fn reveals_flicker(&mut self, change: &SquareChange, model: &SensingModel) -> bool {
        let is_return = |it: &SquareChange| it.was.is_none() && it.lasted < model.flicker_ms;
        if !is_return(change) || self.faulty.contains(change.square) {
            return false;
        }
        let alike =
            |it: &&SquareChange| (it.square, it.is) == (change.square, change.is) && is_return(it);
        let flickers = self
            .changes_from(change.at - model.flicker_window_ms)
            .filter(alike)
            .count()
            >= model.faulty_flickers;
        self.faulty.set(change.square, flickers);
        flickers
    }

    /// Forgets the faulty squares, for a new game: a flicker is as often a badly placed piece.
    pub fn clear_faults(&mut self) {
        self.faulty = Bitboard::EMPTY;
    }
}

fn set(board: &mut Board, square: Square, piece: Option<Piece>) {
    match piece {
        Some(piece) => board.set_piece_at(square, piece),
        None => board.discard_piece_at(square),
    }
}
