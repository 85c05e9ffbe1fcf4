//! Decoding a board that is sampled so seldom that a ply can come and go between two samples.
//!
//! The order and length of the changes then say little. So each hypothesis pays for how each sample
//! differs from its position, and any legal move by a piece that has left its square may have been
//! made, whether or not that piece is seen to arrive.

use shakmaty::{Bitboard, Piece, Role, Square, attacks};

use super::hypothesis::Hypothesis;
use super::{BoardFit, Line, ObservedMove, Ply};
use crate::chess::Move;
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};

/// What a sample costs a line.
#[derive(Clone, Copy, Default)]
pub struct SampleCost {
    /// The cost of the sample when it is new.
    pub first: Cost,
    /// What each later poll adds that finds it unchanged.
    pub repeated: Cost,
    /// What each such poll adds only until the board changes, since a piece that is then moved on
    /// was being tried on its square.
    pub standing: Cost,
}

impl SampleCost {
    pub fn of(line: &Line, fit: BoardFit, sensors: &SensorHistory) -> Self {
        let (position, costs) = (line.position(), &sensors.model().sampled);
        let (board, now) = (&sensors.board, sensors.board.changed_at());
        let ours = position.board().by_color(position.turn().color());
        let playable = |squares: Bitboard| squares.into_iter().find(|&it| position.can_play(it));
        let (mover, victim) = (playable(fit.vacated & ours), playable(fit.vacated & !ours));
        let left_again =
            (line.last().map(|ply| ply.mv().to)).filter(|&to| fit.vacated.contains(to));
        let just_played = line.plies_back().take_while(|it| it.made.landed >= now);
        let played: Bitboard = just_played.flat_map(|ply| ply.mv().squares()).collect();
        // A square is a surprise when it goes wrong, and much less of one for staying so.
        let once = |square, cost| match board.since(square) == now || played.contains(square) {
            true => cost,
            false => costs.lingering,
        };

        let mut cost = Self::default();
        let in_hand = when(mover.is_some(), costs.in_hand);
        cost.add(victim.map_or(in_hand, |_| costs.victim_in_hand), 0);
        for square in fit.vacated & !Bitboard::from_iter(mover.into_iter().chain(victim)) {
            cost.add(once(square, costs.lifted), costs.lingering);
        }
        for square in fit.strays {
            let Some(piece) = board.piece_at(square) else {
                continue;
            };
            let is_from = |from: &Square| position.shown().piece_at(*from) == Some(piece);
            let is_victim =
                victim.filter(is_from).is_some() || was_just_taken(piece, line, sensors);
            if is_victim && board.since(square) == now {
                cost.add(costs.passing, costs.stray);
            } else if let Some(from) = mover.filter(is_from) {
                let is_passing = is_on_its_way(piece, from, square);
                let first = if is_passing {
                    costs.passing
                } else {
                    costs.tried
                };
                cost.add(once(square, first), costs.resting);
                cost.standing += costs.stray;
            } else if left_again.filter(is_from).is_some() {
                // The last ply had not ended, for as long as no reply comes between.
                cost.add(costs.stray, costs.stray);
            } else {
                cost.add(once(square, costs.stray), costs.lingering);
            }
        }
        cost
    }

    fn add(&mut self, first: Cost, repeated: Cost) {
        self.first += first;
        self.repeated += repeated;
    }
}

fn was_just_taken(piece: Piece, line: &Line, sensors: &SensorHistory) -> bool {
    let since = sensors.board.changed_at() - sensors.thresholds().captured_ms;
    let mut lately = line.plies_back().take_while(|it| it.made.landed > since);
    lately.any(|ply| ply.victim == Some(piece))
}

/// Whether a piece that slides from `from` to some square that it can reach could cross `square`.
fn is_on_its_way(piece: Piece, from: Square, square: Square) -> bool {
    let reach = attacks::attacks(from, piece, Bitboard::EMPTY) | attacks::king_attacks(from);
    reach.contains(square)
}

/// How unlikely `made` is as the next ply of `line`.
pub fn cost_of_ply(made: &ObservedMove, line: &Line, sensors: &SensorHistory) -> Cost {
    let (position, costs, mv) = (line.position(), &sensors.model().sampled, made.mv);
    let is_recapture = (line.last()).is_some_and(|last| last.mv().to == mv.victim_square());
    let is_quick = |ply: &&Ply| ply.made.landed >= made.landed;
    let earlier = line.plies_back().take_while(is_quick);
    let haste: Cost = earlier.map(|_| costs.same_sample).sum();
    let ours = position.board().by_color(position.turn().color());
    let others = BoardFit::of(position, sensors).vacated & ours & !mv.squares();
    let is_second = (others.into_iter()).any(|it| sensors.board.since(it) < made.lifted);
    let choice = if is_recapture {
        costs.recapture
    } else {
        costs.ply
    };
    choice + haste + when(is_second, costs.lifted_second)
}

/// Adds to `children` each legal ply that the board does not show whole: its piece has been picked
/// up again or taken, or another like it has filled the square that it left.
pub fn add_hidden_plies(
    hypothesis: &Hypothesis,
    is_pressed: bool,
    sensors: &SensorHistory,
    children: &mut Vec<Hypothesis>,
) {
    let (position, board) = (hypothesis.line.position(), &sensors.board);
    let (fit, costs) = (BoardFit::of(position, sensors), &sensors.model().sampled);
    let ours = position.board().by_color(position.turn().color());
    // Until the opponent or the clock shows that the turn is over, the piece is only in hand.
    if !(is_pressed || (fit.vacated & !ours).any())
        || fit.wrong().count() > sensors.model().decoding.clearing_squares
    {
        return;
    }
    let now = board.changed_at();
    let has_left = |square| fit.vacated.contains(square) || board.since(square) == now;
    let alike = |square| {
        let piece = position.shown().piece_at(square);
        piece.map_or(Bitboard::EMPTY, |it| position.shown().by_piece(it))
    };
    let is_possible = |mv: Move| {
        // A recapture by a piece like the victim leaves that square as it was.
        let victim = mv.victim_square();
        let is_taken = has_left(victim) || (alike(victim) & fit.vacated).any();
        mv.castling_rook()
            .map_or(alike(victim).is_empty() || is_taken, |(rook, _)| {
                has_left(rook)
            })
    };
    let is_shown = |mv: Move| {
        let role = mv.promotion().or(position.shown().role_at(mv.from));
        let piece = role.map(|it| it.of(position.turn().color()));
        let has_arrived =
            board.piece_at(mv.to) == piece && board.since(mv.to) >= board.since(mv.from);
        !mv.is_castling() && fit.vacated.contains(mv.from) && has_arrived
    };
    let rests_elsewhere = |from| {
        let is_it = |stray| board.piece_at(stray) == position.shown().piece_at(from);
        let mut strays = fit.strays.into_iter();
        strays.any(|it| is_it(it) && (board.since(from)..now).contains(&board.since(it)))
    };
    for from in ours
        .into_iter()
        .filter(|&it| has_left(it) && !rests_elsewhere(it))
    {
        let moves = position.legal_moves_from(from);
        for mv in moves.filter(|&mv| is_possible(mv) && !is_shown(mv)) {
            let made = ObservedMove {
                scan: board.scan_of(from),
                recovered: now == board.connected_at(),
                ..ObservedMove::seen(mv, board.since(from), now)
            };
            let is_minor = mv.promotion().is_some_and(|role| role != Role::Queen);
            let cost = costs.hidden + when(is_minor, costs.hidden_underpromotion);
            children.push(hypothesis.then(made, cost, sensors));
        }
    }
}

/// `line`, with each ply marked as a guess that `rival`, which has come to the same position, has
/// otherwise. `None` if that marks nothing new.
pub fn with_guesses(line: &Line, rival: &Line) -> Option<Line> {
    let shared = line.shared_with(rival);
    let is_disputed = |ply: &Ply| {
        let theirs = rival.ply(ply.number());
        !ply.made.recovered && theirs.is_none_or(|it| !it.mv().is_written_as(ply.mv()))
    };
    line.plies_beyond(shared).any(is_disputed).then(|| {
        line.amended(shared + 1, &|ply| ObservedMove {
            recovered: ply.made.recovered || is_disputed(ply),
            ..ply.made
        })
    })
}
