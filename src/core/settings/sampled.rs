//! The numbers for a board that is sampled too seldom to show every ply.

use super::Cost;
use crate::time::Millis;

parameters! {
    /// How a board is read through LiveChess or a slow chain. The costs are on the scale of
    /// [`Costs`](super::Costs).
    SampledModel {
        /// A source that is polled more seldom than this is read by these numbers.
        poll_ms: Millis = 400,

        // Counted for each sample.

        /// A piece of the side to move is off the board.
        in_hand: Cost = 2,
        /// In place of `in_hand`, if a piece that can be taken is off the board, with it or alone.
        victim_in_hand: Cost = 3,
        /// Any other piece is off the board.
        lifted: Cost = 11,
        /// The piece in hand is on a square that it could be crossing, or a victim is on its way off.
        passing: Cost = 7,
        /// The piece in hand is on any other square.
        tried: Cost = 12,
        /// The piece in hand is still there at the next poll.
        resting: Cost = 2,
        /// Any other piece is where the hypothesis does not have it.
        stray: Cost = 20,
        /// In place of `lifted` or `stray`, for a square that was wrong in the sample before.
        lingering: Cost = 5,
        /// A board that stays as it is counts for no more samples than this.
        counted_samples: i64 = 3,

        // Counted for each ply.

        /// A ply, which is one choice among many.
        ply: Cost = 5,
        /// In place of `ply`, for taking the piece that has just moved.
        recapture: Cost = 2,
        /// Added for each earlier ply in the same sample.
        same_sample: Cost = 2,
        /// Added if another piece of that side was lifted in an earlier sample, and is still gone.
        lifted_second: Cost = 8,
        /// Added if the board does not show the ply whole.
        hidden: Cost = 5,
        /// Added to `hidden` for a promotion to anything but a queen.
        hidden_underpromotion: Cost = 3,

        // In place of the usual numbers.

        /// For `Costs::illegal`.
        illegal: Cost = 30,
        /// For `Costs::fallback`.
        fallback: Cost = 45,
        /// For `DecodingModel::max_hypotheses`. A piece that is not seen to land may be on any square.
        max_hypotheses: usize = 64,
        /// For `TrackingModel::lost_scan_squares` and `disorder_squares`.
        disorder_squares: usize = 9,

        // When the record is in doubt.

        /// If another way to the same position is within this margin, the plies are a guess.
        guess_margin: Cost = 6,
        /// Nobody is blamed for a ply unless the board has shown this many before it, and all since.
        shown_plies: u32 = 1,
    }
}
