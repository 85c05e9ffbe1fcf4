//! Whether any sequence of legal moves lets a side mate. chasolver does the work, within its own
//! budget.

use chasolver::Winnability;
use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode};

use crate::rules::{Answer, Source};

/// `position` must come from `Question::position`, which refuses what chasolver cannot take.
pub fn search(position: &Chess, winner: Color) -> Answer {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    let Ok(board) = fen.parse::<chess::Board>() else {
        return Answer::undecided(Source::IllegalPosition);
    };
    let winner = winner.fold_wb(chess::Color::White, chess::Color::Black);
    match chasolver::winnability(&board, winner) {
        Some(found) => Answer::decided(found != Winnability::Unwinnable, Source::HelpmateSearch),
        None => Answer::undecided(Source::HelpmateSearch),
    }
}
