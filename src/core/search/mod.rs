//! Answers the rule books' [`SearchQuestion`]s about a position, with no endgame tables.
//!
//! Budgets are counted in positions, never in time, so every machine gives the same answer. Out of
//! budget, the answer is undecided.

mod any_mate;
mod forced_mate;

use crate::rules::{SearchAnswer, SearchGoal, SearchQuestion, SearchSource};

/// Runs the search that `question` asks for. A hard position can take seconds and over 100 MB, so
/// keep this off the referee's thread.
pub fn answer(question: &SearchQuestion) -> SearchAnswer {
    let Some(position) = question.position() else {
        return SearchAnswer::undecided(SearchSource::IllegalPosition);
    };
    let winner = question.side.color();
    match question.asks {
        SearchGoal::AnyMate => any_mate::search(&position, winner),
        SearchGoal::ForcedWin => forced_mate::search(&position, winner),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Side;
    use crate::rules::SearchFinding::{self, *};

    fn white(asks: SearchGoal, fen: &str) -> SearchFinding {
        let (side, fen) = (Side::White, fen.to_owned());
        answer(&SearchQuestion { asks, side, fen }).finding
    }

    #[test]
    fn a_knight_can_mate_only_with_something_to_hem_the_king_in() {
        assert_eq!(
            white(SearchGoal::AnyMate, "4k3/7p/8/8/8/8/8/4KN2 b - -"),
            Yes
        );
        assert_eq!(
            white(SearchGoal::AnyMate, "3qk3/8/8/8/8/8/8/4KN2 b - -"),
            No
        );
    }

    #[test]
    fn a_rook_that_must_be_taken_cannot_mate() {
        for asks in [SearchGoal::AnyMate, SearchGoal::ForcedWin] {
            assert_eq!(white(asks, "kR6/8/1K6/8/8/8/8/8 b - -"), No);
        }
    }

    #[test]
    fn the_short_search_finds_a_lone_knights_mate_in_the_corner() {
        assert_eq!(
            white(SearchGoal::ForcedWin, "8/8/8/8/8/p7/2KN4/k7 b - -"),
            Yes
        );
        assert_eq!(
            white(SearchGoal::ForcedWin, "8/8/8/8/8/p2N4/k2K4/8 w - -"),
            Yes
        );
    }

    #[test]
    fn a_win_beyond_the_budget_is_undecided() {
        assert_eq!(
            white(SearchGoal::ForcedWin, "8/8/8/4k3/8/8/8/KBN5 w - -"),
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
            for asks in [SearchGoal::AnyMate, SearchGoal::ForcedWin] {
                assert_eq!(white(asks, fen), Undecided, "{fen}");
            }
        }
    }
}
