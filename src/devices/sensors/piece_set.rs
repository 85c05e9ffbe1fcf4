//! Which piece each RFID tag is. It is learnt from the starting position and the first move.

use std::collections::BTreeMap;

use boardwatch_core::chess::StartNumber;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Square};

use super::squares::{FAR, NEAR, differences};
use crate::devices::protocols::{RfidTag, TagScan};

/// The most games whose set-up counts towards a calibration.
const MAX_TRUST: u8 = 3;
/// A starting position with fewer known pieces than this is another set.
const MIN_KNOWN_FOR_SAME_SET: usize = 16;
/// Borrowed pieces are forgotten when the table grows past this.
const MAX_TAGS: usize = 128;

/// The calibration of one set of pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredPieceSet", into = "StoredPieceSet")]
pub struct PieceSet {
    pub(super) pieces: BTreeMap<RfidTag, Piece>,
    /// Games that began as the table says, less those that did not. At 0 it is made afresh, so a
    /// calibration from a wrong set-up does not last.
    pub(super) trust: u8,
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
    pub fn learn_lineup(&mut self, lineup: &TagScan) {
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
    pub fn begin(&mut self, lineup: &TagScan, turned: bool) {
        if self.trust == 0 {
            self.pieces.extend(labels(lineup, turned));
        } else if self.reads_as_chess960(lineup, turned) {
            return;
        }
        self.trust =
            if labels(lineup, turned).all(|(tag, piece)| self.pieces.get(&tag) == Some(&piece)) {
                MAX_TRUST.min(self.trust + 1)
            } else {
                self.trust - 1
            };
    }

    /// Whether the lineup is another start than the standard one, and so says nothing against the
    /// table. Kings and queens that have changed places are more likely a set learnt wrongly.
    fn reads_as_chess960(&self, lineup: &TagScan, turned: bool) -> bool {
        let placed = tags(lineup).filter(|(square, _)| !SPARES.contains(*square));
        let known = placed.filter_map(|(square, tag)| Some((square, *self.pieces.get(&tag)?)));
        let mut board: Board = known.collect();
        if turned {
            board.rotate_180();
        }
        let royals = Board::new().kings() | Board::new().queens();
        !differences(&board, &Board::new()).is_subset(royals) && StartNumber::of(&board).is_some()
    }
}

pub fn tags(scan: &TagScan) -> impl Iterator<Item = (Square, RfidTag)> + '_ {
    let squares = Square::ALL.into_iter().zip(scan);
    squares.filter_map(|(square, tag)| Some((square, (*tag)?)))
}

/// Where spare queens may stand to be learnt: d3 and d6, whichever way round the board lies.
pub const SPARES: Bitboard = Bitboard::from_rank(Rank::Third)
    .with_const(Bitboard::from_rank(Rank::Sixth))
    .intersect_const(Bitboard::from_file(File::D).with_const(Bitboard::from_file(File::E)));

pub fn is_lineup(scan: &TagScan) -> bool {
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
