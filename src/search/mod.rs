//! Answers the rule books' [`Question`]s about a position.
//!
//! Budgets are counted in positions, never in time, so every machine gives the same answer. Out of
//! budget, the answer is undecided.

mod any_mate;
mod child;
mod forced_mate;
mod tables;

use std::path::Path;

pub use child::ChildSearcher;
use tables::Tables;
pub use tables::TablesError;

use crate::rules::{Answer, Asks, Question, Source};

/// Searches in this process, for replays. A hard position can take seconds and over 100 MB, so the
/// daemon uses a [`ChildSearcher`].
#[derive(Default)]
pub struct Searcher {
    tables: Option<Tables>,
}

impl Searcher {
    /// `syzygy` is a directory of endgame tables.
    pub fn new(syzygy: Option<&Path>) -> Result<Self, TablesError> {
        let tables = syzygy.map(Tables::open).transpose()?;
        Ok(Self { tables })
    }

    pub fn answer(&self, question: &Question) -> Answer {
        let Some(position) = question.position() else {
            return Answer::undecided(Source::IllegalPosition);
        };
        let winner = question.side.color();
        match question.asks {
            Asks::AnyMate => any_mate::search(&position, winner),
            Asks::ForcedWin => (self.tables.as_ref())
                .and_then(|tables| tables.probe(&position, winner))
                .unwrap_or_else(|| forced_mate::search(&position, winner)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Side;
    use crate::rules::Reply::{self, *};

    fn white(asks: Asks, fen: &str) -> Reply {
        let (side, fen) = (Side::White, fen.to_owned());
        Searcher::default()
            .answer(&Question { asks, side, fen })
            .finding
    }

    #[test]
    fn a_knight_can_mate_only_with_something_to_hem_the_king_in() {
        assert_eq!(white(Asks::AnyMate, "4k3/7p/8/8/8/8/8/4KN2 b - -"), Yes);
        assert_eq!(white(Asks::AnyMate, "3qk3/8/8/8/8/8/8/4KN2 b - -"), No);
    }

    #[test]
    fn a_rook_that_must_be_taken_cannot_mate() {
        for asks in [Asks::AnyMate, Asks::ForcedWin] {
            assert_eq!(white(asks, "kR6/8/1K6/8/8/8/8/8 b - -"), No);
        }
    }

    #[test]
    fn the_short_search_finds_a_lone_knights_mate_in_the_corner() {
        assert_eq!(white(Asks::ForcedWin, "8/8/8/8/8/p7/2KN4/k7 b - -"), Yes);
        assert_eq!(white(Asks::ForcedWin, "8/8/8/8/8/p2N4/k2K4/8 w - -"), Yes);
    }

    #[test]
    fn a_win_beyond_the_budget_is_undecided() {
        assert_eq!(
            white(Asks::ForcedWin, "8/8/8/4k3/8/8/8/KBN5 w - -"),
            Undecided
        );
    }

    #[test]
    fn what_is_no_position_is_undecided() {
        for fen in [
            "",
            "8/8/8/8/8/8/8/8 w - -",
            "4k3/4R3/8/8/8/8/8/4K3 w - -",
            "P3k3/8/8/8/8/8/8/4K3 w - -",
            "k7/8/8/NNNNNNNN/8/NNNNNNNN/8/NNNNKNNN w - -",
        ] {
            for asks in [Asks::AnyMate, Asks::ForcedWin] {
                assert_eq!(white(asks, fen), Undecided, "{fen}");
            }
        }
    }
}
