//! What the board, as it is now, costs a line. The cost lasts only while the board stays so.

use shakmaty::{Bitboard, Piece};

use super::{BoardFit, Line};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};
use crate::time::Moment;

/// The cost of the squares that a line has wrong, and what that cost depends on.
#[derive(Clone, Copy)]
pub struct Misfit {
    pub cost: Cost,
    revision: u64,
    excused: Bitboard,
    /// When a stray piece will have stood too long to be a victim in passing.
    expires: Moment,
}

impl Misfit {
    pub fn of(line: &Line, excused: Bitboard, sensors: &SensorHistory) -> Self {
        let (fit, costs) = (BoardFit::of(line.position(), sensors), sensors.costs());
        let BoardFit { vacated, strays } = fit.excusing(excused);
        let mut cost = cost_of_vacated(vacated, line, sensors);
        let mut expires = Moment(i64::MAX);
        for square in strays {
            let Some(piece) = sensors.board.piece_at(square) else {
                continue;
            };
            let since = sensors.board.since(square);
            let origins = fit.vacated & line.position().shown().by_piece(piece);
            let carried_off = since + sensors.thresholds().captured_ms;
            if sensors.now < carried_off && may_be_victim(piece, origins, line) {
                cost += costs.victim_in_passing;
                expires = expires.min(carried_off);
            } else {
                let moved_first = origins.any() && came_first(piece, since, line, sensors);
                cost += costs.stray + when(moved_first, costs.moved_first);
            }
        }
        Self {
            cost,
            revision: sensors.revision(),
            excused,
            expires,
        }
    }

    /// Whether working the cost out again would give the same.
    pub fn holds(&self, excused: Bitboard, sensors: &SensorHistory) -> bool {
        (self.revision, self.excused) == (sensors.revision(), excused) && sensors.now < self.expires
    }
}

fn cost_of_vacated(vacated: Bitboard, line: &Line, sensors: &SensorHistory) -> Cost {
    if vacated.is_empty() {
        return 0;
    }
    let (costs, board) = (sensors.costs(), line.position().board());
    let (mut cost, mut illegal) = (0, Bitboard::EMPTY);
    // Each square is compared with its owner's last ply alone.
    let mut uncompared = vacated;
    for ply in line
        .plies_back()
        .take(sensors.model().decoding.vacated_plies)
    {
        let owned = uncompared & board.by_color(ply.side().color());
        uncompared ^= owned;
        for square in owned {
            cost += when(
                sensors.board.since(square) <= ply.made.lifted,
                costs.abandoned,
            );
        }
        if !ply.legal {
            illegal.add(ply.mv().to);
        }
    }
    for square in vacated {
        cost += costs.vacated + when(illegal.contains(square), costs.illegal_and_gone);
    }
    cost
}

/// Whether a `piece` that arrived at this moment was moved in the last ply's turn, before that ply.
fn came_first(piece: Piece, arrived: Moment, line: &Line, sensors: &SensorHistory) -> bool {
    line.last().is_some_and(|ply| {
        arrived < ply.made.landed - sensors.thresholds().scan_ms
            && piece.color == ply.side().color()
            && Some(arrived) > ply.before.last().map(|it| it.made.landed)
    })
}

/// Whether such a piece has just been taken, or is being taken from one of `origins`.
fn may_be_victim(piece: Piece, origins: Bitboard, line: &Line) -> bool {
    let (board, taker) = (line.position().board(), line.position().turn().color());
    let is_attacked = |square| board.attacks_to(square, taker, board.occupied()).any();
    line.capture_of(piece).is_some()
        || (piece.color != taker && origins.into_iter().any(is_attacked))
}
