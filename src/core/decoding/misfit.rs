//! What the board, as it is now, costs a line. The cost lasts only while the board stays so.

use shakmaty::{Bitboard, Piece};

use super::sampled::SampleCost;
use super::{BoardFit, Line};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};
use crate::time::Moment;

/// The cost of the squares that a line has wrong, and what that cost depends on.
#[derive(Clone, Copy)]
pub struct Misfit {
    /// On a board that reports every change, it has only a `first` part.
    cost: SampleCost,
    /// When the board became as it is.
    since: Moment,
    revision: u64,
    excused: Bitboard,
    /// When a stray piece will have stood too long to be a victim in passing.
    expires: Moment,
}

impl Misfit {
    pub fn of(line: &Line, excused: Bitboard, sensors: &SensorHistory) -> Self {
        let (fit, costs) = (BoardFit::of(line.position(), sensors), sensors.costs());
        let mut misfit = Self {
            cost: SampleCost::default(),
            since: sensors.board.changed_at(),
            revision: sensors.revision(),
            excused,
            expires: Moment(i64::MAX),
        };
        if sensors.sample_ms().is_some() {
            misfit.cost = SampleCost::of(line, fit.excusing(excused), sensors);
            return misfit;
        }
        let BoardFit { vacated, strays } = fit.excusing(excused);
        misfit.cost.first = cost_of_vacated(vacated, line, sensors);
        for square in strays {
            let Some(piece) = sensors.board.piece_at(square) else {
                continue;
            };
            let since = sensors.board.since(square);
            let origins = fit.vacated & line.position().shown().by_piece(piece);
            let carried_off = since + sensors.thresholds().captured_ms;
            if sensors.now < carried_off && may_be_victim(piece, origins, line) {
                misfit.cost.first += costs.victim_in_passing;
                misfit.expires = misfit.expires.min(carried_off);
            } else {
                let moved_first = origins.any() && came_first(piece, since, line, sensors);
                misfit.cost.first += costs.stray + when(moved_first, costs.moved_first);
            }
        }
        misfit
    }

    /// The cost by now. On a sampled board it grows with each poll that must have found no change.
    pub fn cost(&self, sensors: &SensorHistory) -> Cost {
        let repeats = (self.samples(sensors) - 1).max(0);
        self.cost.first + repeats * (self.cost.repeated + self.cost.standing)
    }

    /// What stays of the cost, now that a sampled board has changed.
    pub fn final_cost(&self, sensors: &SensorHistory) -> Cost {
        // A chain's log gives several changes at once, and what lay between them was no sample.
        let samples = self.samples(sensors);
        when(
            samples > 0,
            self.cost.first + (samples - 1) * self.cost.repeated,
        )
    }

    /// For how many samples the board has been as it is, or 0 if it is not sampled.
    fn samples(&self, sensors: &SensorHistory) -> i64 {
        sensors.sample_ms().map_or(0, |period| {
            let samples = (sensors.now - self.since).saturating_add(period / 2) / period;
            samples.min(sensors.model().sampled.counted_samples)
        })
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
