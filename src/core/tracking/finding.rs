//! What the tracker passes on to the rulings.

use crate::chess::{Outcome, Position, Side};
use crate::decoding::Line;
use crate::violations::Incident;

/// What the tracker has found out, in the order that it is to be told.
#[derive(Debug)]
pub enum Finding {
    /// Play has begun, from this position.
    Began(Position),
    /// The scoresheet has changed. The new plies of `is` carry their margins.
    Recorded {
        was: Line,
        is: Line,
        why: Rewrite,
    },
    Incident(Incident),
    /// This side has taken a king that was left in check, which the book counts as a claim.
    KingTaken(Side),
    /// The kings stand in the centre.
    Signal(Outcome),
    /// The board belongs to the next game, or there will be no more of it.
    Closed,
}

/// Why plies that were on the scoresheet would leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// They were never played as they were read.
    Reread,
    /// They were played, and taken back.
    Undone,
    /// The TD has said that the game went otherwise.
    Edited,
}
