//! What a line pays for the board as it is now. It is paid only while the board stays so.

use shakmaty::{Bitboard, Piece, Square};

use super::cost::{self, Cost, when};
use super::{Fit, Line};
use crate::sensing::SensorHistory;

pub fn misfit(line: &Line, excused: Bitboard, senses: &SensorHistory) -> Cost {
    let fit = Fit::of(line.position(), senses);
    let Fit { vacated, strays } = fit.excusing(excused);
    let vacated = vacated.into_iter().map(|it| of_vacated(it, line, senses));
    let strays = strays.into_iter().map(|it| of_stray(it, fit, line, senses));
    vacated.chain(strays).sum()
}

fn of_vacated(square: Square, line: &Line, senses: &SensorHistory) -> Cost {
    let owner = line.position().board().color_at(square);
    let recent = || line.plies_back().take(4);
    let owners_last = recent().find(|ply| Some(ply.side().color()) == owner);
    let abandoned = owners_last.is_some_and(|ply| senses.board.since(square) <= ply.made.lifted);
    let was_illegal = recent().any(|ply| !ply.legal && ply.mv().to == square);
    cost::VACATED + when(abandoned, cost::ABANDONED) + when(was_illegal, cost::ILLEGAL_AND_GONE)
}

fn of_stray(square: Square, fit: Fit, line: &Line, senses: &SensorHistory) -> Cost {
    let Some(piece) = senses.board.sensed().piece_at(square) else {
        return 0;
    };
    let (since, limits) = (senses.board.since(square), &senses.limits);
    let origins = fit.origins(square, line.position(), senses);
    if senses.now - since < limits.captured_ms && may_be_victim(piece, origins, line) {
        return cost::VICTIM_IN_PASSING;
    }
    let moved_first = line.last().is_some_and(|ply| {
        let turn_began = ply.before.last().map(|it| it.made.landed);
        let in_turn = Some(since) > turn_began && since < ply.made.landed - limits.scan_ms;
        in_turn && origins.any() && piece.color == ply.side().color()
    });
    cost::STRAY + when(moved_first, cost::MOVED_FIRST)
}

/// Whether such a piece has just been taken, or is being taken from one of `origins`.
fn may_be_victim(piece: Piece, origins: Bitboard, line: &Line) -> bool {
    let (board, taker) = (line.position().board(), line.position().turn().color());
    let is_attacked = |square| board.attacks_to(square, taker, board.occupied()).any();
    line.capture_of(piece).is_some()
        || (piece.color != taker && origins.into_iter().any(is_attacked))
}
