//! Whether any sequence of legal moves lets a side mate. chasolver does the work, within its own
//! budget.

use chasolver::Winnability;
use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode};

use crate::rules::{SearchAnswer, SearchSource};

/// `position` must come from `SearchQuestion::position`, which refuses what chasolver cannot take.
pub fn search(position: &Chess, winner: Color) -> SearchAnswer {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    let Ok(board) = fen.parse::<chess::Board>() else {
        return SearchAnswer::undecided(SearchSource::IllegalPosition);
    };
    let winner = winner.fold_wb(chess::Color::White, chess::Color::Black);
    match chasolver::winnability(&board, winner) {
        Some(found) => SearchAnswer::decided(
            found != Winnability::Unwinnable,
            SearchSource::HelpmateSearch,
        ),
        None => SearchAnswer::undecided(SearchSource::HelpmateSearch),
    }
}
