//! The plies that a change on the board could be.
//!
//! All that is asked is whether a piece is on its new square and gone from its old one. The whole
//! board may never match, since the reply can already be in the air.

use shakmaty::{Bitboard, Piece, Role, Square};

use super::cost::{self, Cost, when};
use super::exchange::exchanges;
use super::rival::Hypothesis;
use super::{Fit, ObservedMove, revision};
use crate::chess::{Move, MoveKind, Position, beside};
use crate::rules::Promotion;
use crate::sensing::SensorHistory;

/// With more squares wrong than this, the pieces are being cleared away, not moved.
const MOST_WRONG: usize = 10;
/// How many plies one change can bring to light, when replies were already standing.
const MOST_AT_ONCE: u32 = 3;
const RECENT_PLIES: usize = 10;

/// Finds the readings that follow from others after one change on the board.
pub struct Expander<'a> {
    pub senses: &'a SensorHistory,
    /// What may stand in for a promoted piece.
    pub promotion: &'a Promotion,
    pub grown: Vec<Hypothesis>,
}

impl Expander<'_> {
    pub fn grow(&mut self, reading: &Hypothesis, changed: Bitboard) {
        let fit = Fit::of(reading.line.position(), self.senses);
        if fit.is_exact() || fit.wrong().count() > MOST_WRONG {
            return;
        }
        for mv in candidates(reading.line.position(), fit, self.senses) {
            if (mv.squares() & changed).any() {
                self.play(reading, mv, MOST_AT_ONCE);
            }
            self.misread_victim(reading, mv, fit, changed);
            if (mv.squares() & changed).any() && !reading.line.position().is_legal(mv) {
                self.misread_mover(reading, mv);
                self.other_promotion(reading, mv);
            }
        }
        self.grown
            .extend(exchanges(reading, fit, changed, self.senses));
        for square in fit.strays & fit.vacated & changed {
            let swapped = self.senses.board.sensed().piece_at(square);
            let line =
                swapped.and_then(|piece| revision::stand_in_swapped(&reading.line, square, piece));
            self.grown
                .extend(line.map(|line| reading.restated(line, cost::STAND_IN_SWAPPED)));
        }
    }

    /// Adds `reading` with `mv` played, and with any replies that are on the board already.
    fn play(&mut self, reading: &Hypothesis, mv: Move, plies: u32) {
        let (made, oddness) = handling(mv, self.senses);
        let child = reading.then(made, oddness, self.senses);
        let position = child.line.position();
        let fit = Fit::of(position, self.senses);
        for reply in candidates(position, fit, self.senses).filter(|_| plies > 1) {
            // Chains of illegal plies would explain any jumble of pieces.
            if !fit.strays.more_than_one() || position.is_legal(reply) {
                self.play(&child, reply, plies - 1);
            }
        }
        self.grown.push(child);
    }

    /// The readings in which `mv` takes a piece that had been read on the square beside `mv.to`.
    fn misread_victim(&mut self, reading: &Hypothesis, mv: Move, fit: Fit, changed: Bitboard) {
        let (position, senses) = (reading.line.position(), self.senses);
        let (made, _) = handling(mv, senses);
        let turn_began = reading
            .line
            .last()
            .map_or(made.lifted, |ply| ply.made.landed);
        let theirs = position.board().by_color(!position.turn().color());
        // En passant is no misreading.
        for read in beside(mv.to).without(mv.victim_square()) & fit.vacated & theirs {
            let vanished = senses.board.since(read);
            let in_time =
                (turn_began..=made.landed + senses.limits.captured_ms).contains(&vanished);
            if in_time && (mv.squares().with(read) & changed).any() {
                let may_be_in_hand = vanished >= made.lifted && position.after(mv).can_play(read);
                let oddness = if may_be_in_hand {
                    cost::MISREAD
                } else {
                    cost::PLAINLY_MISREAD
                };
                self.play_if_misread(reading, made, read, mv.to, oddness);
            }
        }
    }

    /// The readings in which the piece that makes the illegal `mv` stood beside `mv.from`.
    fn misread_mover(&mut self, reading: &Hypothesis, mv: Move) {
        let (made, _) = handling(mv, self.senses);
        for from in beside(mv.from) {
            self.play_if_misread(
                reading,
                ObservedMove {
                    mv: Move { from, ..mv },
                    ..made
                },
                mv.from,
                from,
                cost::MISREAD,
            );
        }
    }

    /// Adds the reading in which the piece on `read` stood on `truly`, if `made` is then legal.
    fn play_if_misread(
        &mut self,
        reading: &Hypothesis,
        made: ObservedMove,
        read: Square,
        truly: Square,
        oddness: Cost,
    ) {
        let line = &reading.line;
        if !line.position().is_legal_if_misread(made.mv, read, truly) {
            return;
        }
        if let Some(revised) = revision::landed_beside(line, read, truly) {
            let is_recent = line
                .plies_back()
                .take(RECENT_PLIES)
                .any(|ply| ply.mv().to == read);
            let oddness = oddness + when(!is_recent, cost::MISREAD_LONG_AGO);
            let made = ObservedMove {
                mv: revised.position().like(made.mv),
                ..made
            };
            let mut child = reading
                .restated(revised, oddness)
                .then(made, 0, self.senses);
            // A mate gets no press or reply.
            child.is_revised = !child.line.is_final();
            self.grown.push(child);
        }
    }

    /// The reading in which a promoted piece is what the illegal `mv` needs it to be.
    fn other_promotion(&mut self, reading: &Hypothesis, mv: Move) {
        let line = &reading.line;
        let spoken = self
            .promotion
            .spoken
            .then(|| revision::spoken_otherwise(line));
        let is_rook =
            self.promotion.upside_down_rook && line.position().board().rooks().contains(mv.from);
        let upside_down = is_rook
            .then(|| revision::upside_down(line, mv.from))
            .flatten();
        if let Some(revised) = spoken
            .into_iter()
            .flatten()
            .chain(upside_down)
            .find(|line| line.position().is_legal(mv))
        {
            self.play(&reading.restated(revised, cost::OTHER_PROMOTION), mv, 1);
        }
    }
}

/// The plies that the side to move could have made, going by where its pieces are.
fn candidates<'a>(
    position: &'a Position,
    fit: Fit,
    senses: &'a SensorHistory,
) -> impl Iterator<Item = Move> + 'a {
    let ours = position.turn().color();
    let (arrived, left) = (
        fit.strays & senses.board.sensed().by_color(ours),
        fit.vacated & position.board().by_color(ours),
    );
    arrived.into_iter().flat_map(move |to| {
        left.into_iter()
            .filter_map(move |from| move_between(from, to, position, fit, senses))
    })
}

/// The move that would take the position's piece on `from` to what is sensed on `to`.
fn move_between(
    from: Square,
    to: Square,
    position: &Position,
    fit: Fit,
    senses: &SensorHistory,
) -> Option<Move> {
    let sensed = senses.board.sensed();
    let (left, arrived) = (position.shown().piece_at(from)?, sensed.piece_at(to)?);
    if from == to {
        return None;
    }
    if position.board().pawns().contains(from) && to.rank() == (!left.color).backrank() {
        let shown = arrived.role;
        let role = if shown == Role::Pawn {
            Role::Queen
        } else {
            shown
        };
        let promotion = Move::new(from, to, MoveKind::Promotion { role, shown });
        let next_rank = from.rank().distance(to.rank()) == 1;
        if position.is_legal(promotion) || (next_rank && !matches!(shown, Role::Pawn | Role::King))
        {
            return Some(promotion);
        }
    }
    if left != arrived {
        return None;
    }
    let castling = Move::new(from, to, MoveKind::Castle);
    let rook = Some(Piece {
        role: Role::Rook,
        ..left
    });
    let castles = left.role == Role::King
        && (from.rank(), to.rank(), from.distance(to)) == (left.color.backrank(), from.rank(), 2)
        && castling.castling_rook().is_some_and(|(corner, crossed)| {
            fit.vacated.contains(corner)
                && position.shown().piece_at(corner) == rook
                && sensed.piece_at(crossed) == rook
        });
    Some(if castles {
        castling
    } else {
        position.step(from, to)
    })
}

fn handling(mv: Move, senses: &SensorHistory) -> (ObservedMove, Cost) {
    let since = |square| senses.board.since(square);
    let (mut lifted, mut landed) = (since(mv.from), since(mv.to));
    if let Some((corner, crossed)) = mv.castling_rook() {
        (lifted, landed) = (lifted.min(since(corner)), landed.max(since(crossed)));
    }
    let oddness = if mv.promotion().is_some() {
        // The new piece may go down before the pawn comes off.
        (lifted, landed) = (lifted.min(landed), lifted.max(landed));
        when(mv.leaves_pawn(), cost::PAWN_LEFT)
    } else if lifted - landed > senses.limits.board_lag_ms() {
        cost::IN_TWO_PLACES
    } else {
        0
    };
    let scan = senses.board.scan_of(mv.to);
    (
        ObservedMove {
            scan,
            recovered: landed == senses.board.connected_at(),
            ..ObservedMove::seen(mv, lifted, landed)
        },
        oddness + when(mv.kind == MoveKind::EnPassant, cost::EN_PASSANT),
    )
}
