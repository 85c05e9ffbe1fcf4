//! Reads the moves that were made unseen from a board's own log of its squares.
//!
//! The log is a run of pictures. A game is a run of legal plies that each show in a later picture
//! than the one before. A square that a piece only passed over leads nowhere, since the piece is put
//! down elsewhere before any reply shows.

use shakmaty::{Bitboard, Board, Piece, Square};

use super::{Line, MAX_PLIES, ObservedMove};
use crate::chess::{Move, Position, differences};
use crate::sensing::SensorHistory;

/// `line`, continued by the plies that `log` shows, if both end at the board as it is now.
pub fn follow_log(
    line: &Line,
    log: &[(Square, Option<Piece>)],
    sensors: &SensorHistory,
) -> Option<Line> {
    let (sensed, model) = (sensors.board.sensed(), sensors.model());
    // A square that the log never names has been as it is now, which may be a ply on from `line`.
    let mut board = sensed.clone();
    // A piece may have been in the air as the board went. After a restart, that is not known.
    let last_sensed = Some(sensors.board.before(sensors.now)).filter(|it| it.occupied().any());
    let before = last_sensed.as_ref().unwrap_or(line.position().shown());
    for &(square, _) in log {
        set(&mut board, square, before.piece_at(square));
    }
    let mut pictures = vec![(None, board.clone())];
    for &(square, piece) in log {
        set(&mut board, square, piece);
        pictures.push((Some(square), board.clone()));
    }
    let mut search = LogSearch {
        sensed,
        in_hand: model.tracking.in_hand_squares,
        changes_a_ply: model.decoding.logged_ply_changes,
        budget: model.decoding.recovery_positions,
        room: MAX_PLIES.saturating_sub(line.len()) as usize,
        path: Vec::new(),
    };
    (board == *sensed && search.reaches_end(line.position(), &pictures, None)).then(|| {
        search.path.iter().fold(line.clone(), |line, &mv| {
            line.then(ObservedMove::seen(mv, sensors.now, sensors.now))
        })
    })
}

fn set(board: &mut Board, square: Square, piece: Option<Piece>) {
    board.discard_piece_at(square);
    board.extend(piece.map(|piece| (square, piece)));
}

/// The square that a record named, and the board after it.
type Picture = (Option<Square>, Board);

/// A depth-first search, which takes each ply at the first picture that shows it.
struct LogSearch<'a> {
    sensed: &'a Board,
    in_hand: usize,
    changes_a_ply: usize,
    /// How many more pictures may be looked at.
    budget: u32,
    room: usize,
    path: Vec<Move>,
}

impl LogSearch<'_> {
    /// `victim` is the square of a piece that the next ply must take.
    fn reaches_end(
        &mut self,
        position: &Position,
        pictures: &[Picture],
        victim: Option<Square>,
    ) -> bool {
        let moves = position.legal_moves();
        let mut candidates: Vec<_> = moves.map(|mv| (mv, position.after(mv), false)).collect();
        let (mut must_take, mut has_waiter_moved) = (victim, false);
        for (index, (named, picture)) in pictures.iter().enumerate().take(self.changes_a_ply) {
            if self.budget == 0 || self.path.len() >= self.room {
                return false;
            }
            self.budget -= 1;
            // If the side that is not to move goes out and comes back, plies are being passed over.
            let placed = named.and_then(|it| Some((it, picture.piece_at(it)?)));
            if let Some((square, piece)) = placed.filter(|it| it.1.color != position.turn().color())
            {
                let is_home = position.shown().piece_at(square) == Some(piece);
                if is_home && has_waiter_moved {
                    return false;
                }
                has_waiter_moved |= !is_home;
            }
            if let Some((from, to)) = self.moved_on(position, *named, picture) {
                // The last ply only passed its square, unless its piece is being carried off.
                let is_double_step =
                    position.shown().pawns().contains(from) && from.file() == to.file();
                if is_double_step {
                    break;
                }
                must_take = Some(from);
            }
            for (mv, after, was_shown) in &mut candidates {
                // The reply may have begun. Old firmware then logs a piece that is lifted to be
                // taken as if it had never landed.
                let repliers = after.shown().by_color(after.turn().color());
                let taken = named.filter(|&it| it == mv.to && picture.piece_at(it).is_none());
                let is_shown = self.shows(
                    picture,
                    after,
                    taken.map_or(repliers, |to| repliers.with(to)),
                );
                let is_new = !std::mem::replace(was_shown, is_shown && taken.is_none());
                if is_shown && is_new && must_take.is_none_or(|it| it == mv.victim_square()) {
                    self.path.push(*mv);
                    if self.reaches_end(after, &pictures[index + 1..], taken) {
                        return true;
                    }
                    self.path.pop();
                }
            }
        }
        self.budget > 0 && victim.is_none() && self.shows(self.sensed, position, Bitboard::FULL)
    }

    /// The squares that the last ply's piece has left and been put down on, if `named` is that.
    fn moved_on(
        &self,
        position: &Position,
        named: Option<Square>,
        picture: &Board,
    ) -> Option<(Square, Square)> {
        let (from, to, board) = (self.path.last()?.to, named?, position.shown());
        let piece = board.piece_at(from);
        (picture.piece_at(to) == piece
            && board.piece_at(to) != piece
            && picture.piece_at(from) != piece)
            .then_some((from, to))
    }

    /// Whether `picture` is `position`, but for a piece or two of `may_be_up` being in hand.
    fn shows(&self, picture: &Board, position: &Position, may_be_up: Bitboard) -> bool {
        let wrong = differences(picture, position.shown());
        wrong.is_subset(may_be_up & !picture.occupied()) && wrong.count() <= self.in_hand
    }
}
