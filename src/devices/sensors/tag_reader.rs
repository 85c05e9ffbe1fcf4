//! Turns a board's scans of RFID tags into positions, and learns the set as games begin.

use std::collections::BTreeMap;

use boardwatch_core::time::{Millis, Moment};
use shakmaty::{Bitboard, Board, Color, Piece, Rank, Role, Square};

use super::Calibration;
use super::piece_set::{PieceSet, SPARES, is_lineup, tags};
use super::squares::{FAR, NEAR};
use super::tag_filter::TagFilter;
use crate::devices::protocols::{RfidTag, TagScan};

/// How long after a pawn was about to promote an unknown piece there is its queen.
const PROMOTION_WINDOW: Millis = 20_000;
/// How long unknown pieces may be being set up before the TD is asked to do so.
const SET_UP_GRACE: Millis = 10_000;

#[derive(Default)]
pub struct TagReader {
    filter: TagFilter,
    game_start: Option<GameStart>,
    /// Spare queens that have not left the square where they were learnt. They are not in play.
    parked: Vec<(Square, RfidTag)>,
    /// When a pawn could last have promoted on each square.
    promotions: BTreeMap<Square, Moment>,
    unknown_since: Option<Moment>,
}

/// A game from its set-up until both sides have moved.
struct GameStart {
    lineup: TagScan,
    /// The trust to restore if the first move is put back, since that piece was only knocked
    /// forward.
    trust: u8,
    begun: bool,
}

#[derive(Default)]
pub struct TagReading {
    pub board: Option<Board>,
    /// What to tell the TD of pieces that are not known.
    pub fault: Option<String>,
}

impl TagReader {
    pub fn read(&mut self, now: Moment, scan: &TagScan, known: &mut Calibration) -> TagReading {
        let is_known = |tag| known.pieces.pieces.contains_key(&tag);
        let Some(scan) = self.filter.filter(scan, is_known) else {
            return TagReading::default();
        };
        // The lineup shows where the players sit even if the set is new.
        let across = Square::ALL.map(|square| scan[usize::from(square.rotate_270())]);
        known.sideways = is_lineup(&across) || (known.sideways && !is_lineup(&scan));
        let scan = if known.sideways { across } else { scan };
        let turned = known.turned == Some(true);
        let mut reading = self.identify(now, scan, &mut known.pieces, turned);
        if let Some(board) = reading.board.as_mut().filter(|_| known.sideways) {
            board.rotate_270();
        }
        reading
    }

    /// Reads a scan in which the players sit at the first and last ranks.
    fn identify(
        &mut self,
        now: Moment,
        scan: TagScan,
        set: &mut PieceSet,
        turned: bool,
    ) -> TagReading {
        self.track_game_start(&scan, set);
        if set.trust == 0
            && self
                .game_start
                .as_ref()
                .is_some_and(|game_start| !game_start.begun)
        {
            // Nothing says yet whose pieces are whose, so a lift could be put on the wrong player.
            return TagReading {
                board: Some(Board::new()),
                fault: None,
            };
        }
        self.parked
            .retain(|&(square, tag)| scan[usize::from(square)] == Some(tag));
        let (mut board, mut unknown) = (Board::empty(), None);
        for (square, tag) in tags(&scan).filter(|standing| !self.parked.contains(standing)) {
            if let Some(queen) = self.promoted(now, square, turned) {
                set.pieces.entry(tag).or_insert(queen);
            }
            match set.pieces.get(&tag) {
                Some(&piece) => board.set_piece_at(square, piece),
                None => unknown = Some(if turned { square.rotate_180() } else { square }),
            }
        }
        self.note_promotions(now, &board, turned);
        self.unknown_since = unknown.map(|_| self.unknown_since.unwrap_or(now));
        if set.is_empty() {
            let is_stuck = self
                .unknown_since
                .is_some_and(|since| now - since > SET_UP_GRACE);
            return TagReading {
                board: None,
                fault: is_stuck.then(|| UNCALIBRATED.into()),
            };
        }
        TagReading {
            board: Some(board),
            fault: unknown.map(unknown_piece),
        }
    }

    fn track_game_start(&mut self, scan: &TagScan, set: &mut PieceSet) {
        if is_lineup(scan) {
            if let Some(game_start) = &self.game_start {
                set.trust = game_start.trust;
            }
            set.learn_lineup(scan);
            self.parked = tags(scan)
                .filter(|(square, _)| SPARES.contains(*square))
                .collect();
            self.game_start = Some(GameStart {
                lineup: *scan,
                trust: set.trust,
                begun: false,
            });
        } else if let Some(game_start) = &mut self.game_start {
            let has_left = |home: Bitboard| {
                let is_from_home = |tag| {
                    home.into_iter()
                        .any(|at| game_start.lineup[usize::from(at)] == Some(tag))
                };
                tags(scan).any(|(square, tag)| !(NEAR | FAR).contains(square) && is_from_home(tag))
            };
            let (near, far) = (has_left(NEAR), has_left(FAR));
            if (near || far) && !std::mem::replace(&mut game_start.begun, true) {
                set.begin(&game_start.lineup, !near);
            }
            if near && far {
                self.game_start = None;
            }
        }
    }

    fn note_promotions(&mut self, now: Moment, board: &Board, turned: bool) {
        for last_rank in [Rank::First, Rank::Eighth] {
            let pawns = board.by_piece(promoter(last_rank, turned).pawn());
            for square in Bitboard::from_rank(last_rank) {
                if pawns.into_iter().any(|pawn| pawn.distance(square) <= 1) {
                    self.promotions.insert(square, now);
                }
            }
        }
    }

    /// The queen that an unknown piece on this square would be.
    fn promoted(&self, now: Moment, square: Square, turned: bool) -> Option<Piece> {
        let is_due = now - *self.promotions.get(&square)? < PROMOTION_WINDOW;
        is_due.then(|| Role::Queen.of(promoter(square.rank(), turned)))
    }
}

/// Whose pawns promote on this rank, as the board numbers it.
fn promoter(rank: Rank, turned: bool) -> Color {
    Color::from_white((rank == Rank::Eighth) != turned)
}

const UNCALIBRATED: &str =
    "The board does not know these pieces yet. Set up the starting position, and it learns them.";

fn unknown_piece(square: Square) -> String {
    format!(
        "The piece on {square} is not from this board's set, so its square reads as empty. It is \
         learnt when it next stands in the starting position."
    )
}
