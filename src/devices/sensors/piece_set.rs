//! Which piece each RFID tag is. It is learnt from the starting position and the first move.

use std::collections::BTreeMap;

use boardwatch_core::time::{Millis, Moment};
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Role, Square};

use super::squares::{FAR, NEAR};
use super::steady::Steady;
use crate::devices::protocols::{Scan, Tag};

/// The most games whose set-up counts towards a calibration.
const TRUSTED: u8 = 3;
/// With fewer known pieces than this in the starting position, it is another set.
const SAME_SET: usize = 16;
/// Borrowed pieces are forgotten when the table grows past this.
const MOST_TAGS: usize = 128;
/// How long after a pawn was about to promote an unknown piece there is its queen.
const PROMOTING: Millis = 20_000;
/// How long unknown pieces may be being set up before the TD is asked to do so.
const SETTING_UP: Millis = 10_000;

/// The calibration of one set of pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct PieceSet {
    pieces: BTreeMap<Tag, Piece>,
    /// Games that began as the table says, less those that did not. At 0 it is made afresh, so a
    /// calibration from a wrong set-up does not last.
    trust: u8,
}

/// Tags in hex, and pieces as FEN letters.
#[derive(Serialize, Deserialize)]
struct Stored {
    tags: BTreeMap<String, char>,
    trust: u8,
}

impl From<PieceSet> for Stored {
    fn from(set: PieceSet) -> Self {
        let entry = |(tag, piece): (Tag, Piece)| (format!("{tag:010x}"), piece.char());
        Self {
            tags: set.pieces.into_iter().map(entry).collect(),
            trust: set.trust,
        }
    }
}

impl TryFrom<Stored> for PieceSet {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let entry = |(tag, letter): (String, char)| {
            let entry = Tag::from_str_radix(&tag, 16)
                .ok()
                .zip(Piece::from_char(letter));
            entry.ok_or_else(|| format!("{tag:?}: {letter:?} is not a tag and a piece"))
        };
        Ok(Self {
            pieces: stored
                .tags
                .into_iter()
                .map(entry)
                .collect::<Result<_, _>>()?,
            trust: stored.trust.min(TRUSTED),
        })
    }
}

impl PieceSet {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Takes in a starting position: a new set, or the known one with some borrowed pieces.
    fn meet(&mut self, lineup: &Scan) {
        let known =
            || tags(lineup).filter_map(|(square, tag)| Some((square, self.pieces.get(&tag)?)));
        let count = known().count();
        let upright =
            known().filter(|(square, piece)| NEAR.contains(*square) == piece.color.is_white());
        let turned = upright.count() * 2 < count;
        if count < SAME_SET {
            *self = Self::default();
        } else if self.pieces.len() > MOST_TAGS {
            self.pieces.retain(|&tag, _| lineup.contains(&Some(tag)));
        }
        for (tag, piece) in labels(lineup, turned) {
            self.pieces.entry(tag).or_insert(piece);
        }
    }

    /// The first move has shown which side is White.
    fn begin(&mut self, lineup: &Scan, turned: bool) {
        if self.trust == 0 {
            self.pieces.extend(labels(lineup, turned));
        }
        self.trust =
            if labels(lineup, turned).all(|(tag, piece)| self.pieces.get(&tag) == Some(&piece)) {
                TRUSTED.min(self.trust + 1)
            } else {
                self.trust - 1
            };
    }
}

fn tags(scan: &Scan) -> impl Iterator<Item = (Square, Tag)> + '_ {
    let squares = Square::ALL.into_iter().zip(scan);
    squares.filter_map(|(square, tag)| Some((square, (*tag)?)))
}

/// Where spare queens may stand to be learnt: d3 and d6, whichever way round the board lies.
const SPARES: Bitboard = Bitboard::from_rank(Rank::Third)
    .with_const(Bitboard::from_rank(Rank::Sixth))
    .intersect_const(Bitboard::from_file(File::D).with_const(Bitboard::from_file(File::E)));

fn is_lineup(scan: &Scan) -> bool {
    let occupied: Bitboard = tags(scan).map(|(square, _)| square).collect();
    occupied & !SPARES == NEAR | FAR
}

/// What each piece of a starting position is, by where it stands.
fn labels(lineup: &Scan, turned: bool) -> impl Iterator<Item = (Tag, Piece)> + '_ {
    tags(lineup).map(move |(square, tag)| {
        let square = if turned { square.rotate_180() } else { square };
        let spare = Color::from_white(square.rank() < Rank::Fifth).queen();
        (tag, Board::new().piece_at(square).unwrap_or(spare))
    })
}

/// Turns scans into boards, and calibrates as it goes.
#[derive(Default)]
pub struct TagReader {
    steady: Steady,
    opening: Option<Opening>,
    /// Spare queens that have not left the square where they were learnt. They are not in play.
    parked: Vec<(Square, Tag)>,
    /// When a pawn could last have promoted on each square.
    promotions: BTreeMap<Square, Moment>,
    unknown_since: Option<Moment>,
}

/// From the set-up until both sides have moved.
struct Opening {
    lineup: Scan,
    /// Put back if the first move is, since that piece was only knocked forward.
    trust: u8,
    begun: bool,
}

#[derive(Default)]
pub struct Read {
    pub board: Option<Board>,
    /// What to tell the TD of pieces that are not known.
    pub fault: Option<String>,
}

impl TagReader {
    pub fn read(&mut self, now: Moment, scan: &Scan, set: &mut PieceSet, turned: bool) -> Read {
        let Some(scan) = self
            .steady
            .filter(scan, |tag| set.pieces.contains_key(&tag))
        else {
            return Read::default();
        };
        self.follow_opening(&scan, set);
        if set.trust == 0 && self.opening.as_ref().is_some_and(|opening| !opening.begun) {
            // Nothing says yet whose pieces are whose, so a lift could be put on the wrong player.
            return Read {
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
                .is_some_and(|since| now - since > SETTING_UP);
            return Read {
                board: None,
                fault: is_stuck.then(|| UNCALIBRATED.into()),
            };
        }
        Read {
            board: Some(board),
            fault: unknown.map(unknown_piece),
        }
    }

    fn follow_opening(&mut self, scan: &Scan, set: &mut PieceSet) {
        if is_lineup(scan) {
            if let Some(opening) = &self.opening {
                set.trust = opening.trust;
            }
            set.meet(scan);
            self.parked = tags(scan)
                .filter(|(square, _)| SPARES.contains(*square))
                .collect();
            self.opening = Some(Opening {
                lineup: *scan,
                trust: set.trust,
                begun: false,
            });
        } else if let Some(opening) = &mut self.opening {
            let has_left = |home: Bitboard| {
                let is_from_home = |tag| {
                    home.into_iter()
                        .any(|at| opening.lineup[usize::from(at)] == Some(tag))
                };
                tags(scan).any(|(square, tag)| !(NEAR | FAR).contains(square) && is_from_home(tag))
            };
            let (near, far) = (has_left(NEAR), has_left(FAR));
            if (near || far) && !std::mem::replace(&mut opening.begun, true) {
                set.begin(&opening.lineup, !near);
            }
            if near && far {
                self.opening = None;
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
        let is_due = now - *self.promotions.get(&square)? < PROMOTING;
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
