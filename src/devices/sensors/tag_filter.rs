//! Takes the noise out of an RFID board's scans.
//!
//! Empty squares give random tags, though never the same one twice running, and a real tag can
//! drop out of one scan.

use shakmaty::Square;

use crate::devices::protocols::{RfidTag, TagScan};

/// How many scans in a row must show a tag that was never seen, before it counts as a piece.
const SCANS_FOR_NEW_TAG: u8 = 3;

pub struct TagFilter {
    squares: [SquareHistory; 64],
    scans: u8,
}

#[derive(Clone, Copy, Default)]
struct SquareHistory {
    held: Option<RfidTag>,
    /// The tag that was last lifted from here, until it is put down.
    lifted: Option<RfidTag>,
    seen: Option<RfidTag>,
    /// How many scans in a row have given `seen`.
    run: u8,
    missed: bool,
}

impl Default for TagFilter {
    fn default() -> Self {
        Self {
            squares: [SquareHistory::default(); 64],
            scans: 0,
        }
    }
}

impl TagFilter {
    /// The tags that are really there, or `None` until enough scans have come to know.
    pub fn filter(
        &mut self,
        scan: &TagScan,
        is_known: impl Fn(RfidTag) -> bool,
    ) -> Option<TagScan> {
        for square in Square::ALL.map(usize::from) {
            // A piece between two squares is read on both. It has not left until it is read on one.
            if let Some(tag) = self.squares[square].see(scan[square], &is_known)
                && !self.is_still_in_place(tag, scan)
            {
                for other in &mut self.squares {
                    other.held.take_if(|held| *held == tag);
                    other.lifted.take_if(|lifted| *lifted == tag);
                }
                self.squares[square].held = Some(tag);
            }
        }
        self.scans = self.scans.saturating_add(1);
        (self.scans >= SCANS_FOR_NEW_TAG).then(|| self.squares.map(|square| square.held))
    }

    fn is_still_in_place(&self, tag: RfidTag, scan: &TagScan) -> bool {
        let mut squares = self.squares.iter().zip(scan);
        squares.any(|(square, &seen)| square.held == Some(tag) && seen == Some(tag))
    }
}

impl SquareHistory {
    /// Takes one scan of the square, and gives the tag that has arrived on it.
    fn see(
        &mut self,
        seen: Option<RfidTag>,
        is_known: impl Fn(RfidTag) -> bool,
    ) -> Option<RfidTag> {
        let run = if seen == self.seen { self.run } else { 0 };
        self.run = run.saturating_add(1);
        self.seen = seen;
        let missed = self.held.is_some() && seen != self.held;
        if std::mem::replace(&mut self.missed, missed) && missed {
            self.lifted = self.held.take();
        }
        let tag = seen.filter(|_| seen != self.held)?;
        let needed = match is_known(tag) {
            // A lift is believed a scan late. So is its end, or it would seem shorter than it was.
            true if seen == self.lifted => 2,
            true => 1,
            false => SCANS_FOR_NEW_TAG,
        };
        (self.run >= needed).then(|| {
            self.missed = false;
            tag
        })
    }
}
