//! Which piece each RFID tag is. It is learnt from the starting position and the first move.

use std::collections::BTreeMap;

use boardwatch_core::time::{Millis, Moment};
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Role, Square};

use super::Calibration;
use super::squares::{FAR, NEAR};
use super::tag_filter::TagFilter;
use crate::devices::protocols::{RfidTag, TagScan};

/// The most games whose set-up counts towards a calibration.
const MAX_TRUST: u8 = 3;
/// A starting position with fewer known pieces than this is another set.
const MIN_KNOWN_FOR_SAME_SET: usize = 16;
/// Borrowed pieces are forgotten when the table grows past this.
const MAX_TAGS: usize = 128;
/// How long after a pawn was about to promote an unknown piece there is its queen.
const PROMOTION_WINDOW: Millis = 20_000;
/// How long unknown pieces may be being set up before the TD is asked to do so.
const SET_UP_GRACE: Millis = 10_000;

/// The calibration of one set of pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredPieceSet", into = "StoredPieceSet")]
pub struct PieceSet {
    pieces: BTreeMap<RfidTag, Piece>,
    /// Games that began as the table says, less those that did not. At 0 it is made afresh, so a
    /// calibration from a wrong set-up does not last.
    trust: u8,
}

/// A piece set as it is stored: tags in hex, and pieces as FEN letters.
#[derive(Serialize, Deserialize)]
struct StoredPieceSet {
    tags: BTreeMap<String, char>,
    trust: u8,
}

impl From<PieceSet> for StoredPieceSet {
    fn from(set: PieceSet) -> Self {
        let entry = |(tag, piece): (RfidTag, Piece)| (format!("{tag:010x}"), piece.char());
        Self {
            tags: set.pieces.into_iter().map(entry).collect(),
            trust: set.trust,
        }
    }
}

impl TryFrom<StoredPieceSet> for PieceSet {
    type Error = String;

    fn try_from(stored: StoredPieceSet) -> Result<Self, String> {
        let entry = |(tag, letter): (String, char)| {
            let entry = RfidTag::from_str_radix(&tag, 16)
                .ok()
                .zip(Piece::from_char(letter));
            entry.ok_or_else(|| format!("{tag:?}: {letter:?} is not a tag and a piece"))
        };
        let pieces: Result<_, _> = stored.tags.into_iter().map(entry).collect();
        let trust = stored.trust.min(MAX_TRUST);
        pieces.map(|pieces| Self { pieces, trust })
    }
}

impl PieceSet {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Learns from a starting position: a new set, or the known one with some borrowed pieces.
    fn learn_lineup(&mut self, lineup: &TagScan) {
        let known =
            || tags(lineup).filter_map(|(square, tag)| Some((square, self.pieces.get(&tag)?)));
        let count = known().count();
        let upright =
            known().filter(|(square, piece)| NEAR.contains(*square) == piece.color.is_white());
        let turned = upright.count() * 2 < count;
        if count < MIN_KNOWN_FOR_SAME_SET {
            *self = Self::default();
        } else if self.pieces.len() > MAX_TAGS {
            self.pieces.retain(|&tag, _| lineup.contains(&Some(tag)));
        }
        for (tag, piece) in labels(lineup, turned) {
            self.pieces.entry(tag).or_insert(piece);
        }
    }

    /// Checks the set against a game's lineup, once the first move has shown which side is White.
    fn begin(&mut self, lineup: &TagScan, turned: bool) {
        if self.trust == 0 {
            self.pieces.extend(labels(lineup, turned));
        }
        self.trust =
            if labels(lineup, turned).all(|(tag, piece)| self.pieces.get(&tag) == Some(&piece)) {
                MAX_TRUST.min(self.trust + 1)
            } else {
                self.trust - 1
            };
    }
}

fn tags(scan: &TagScan) -> impl Iterator<Item = (Square, RfidTag)> + '_ {
    let squares = Square::ALL.into_iter().zip(scan);
    squares.filter_map(|(square, tag)| Some((square, (*tag)?)))
}

/// Where spare queens may stand to be learnt: d3 and d6, whichever way round the board lies.
const SPARES: Bitboard = Bitboard::from_rank(Rank::Third)
    .with_const(Bitboard::from_rank(Rank::Sixth))
    .intersect_const(Bitboard::from_file(File::D).with_const(Bitboard::from_file(File::E)));

fn is_lineup(scan: &TagScan) -> bool {
    let occupied: Bitboard = tags(scan).map(|(square, _)| square).collect();
    occupied & !SPARES == NEAR | FAR
}

/// What each piece of a starting position is, by where it stands.
fn labels(lineup: &TagScan, turned: bool) -> impl Iterator<Item = (RfidTag, Piece)> + '_ {
    tags(lineup).map(move |(square, tag)| {
        let square = if turned { square.rotate_180() } else { square };
        let spare = Color::from_white(square.rank() < Rank::Fifth).queen();
        (tag, Board::new().piece_at(square).unwrap_or(spare))
    })
}

/// Turns scans into boards, and calibrates as it goes.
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
