//! The plies that a change on the board could be.
//!
//! All that is asked is whether a piece is on its new square and gone from its old one. The whole
//! board may never match, since the reply can already be in the air.

use shakmaty::{Bitboard, Piece, Role, Square};

use super::exchange::exchanges;
use super::hypothesis::Hypothesis;
use super::{BoardFit, ObservedMove, revision, unseen};
use crate::chess::{Move, MoveKind, Position, beside, differences};
use crate::rules::PromotionRules;
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};

/// Finds the hypotheses that follow from others after one change on the board.
pub struct Expander<'a> {
    pub sensors: &'a SensorHistory,
    /// What may stand in for a promoted piece.
    pub promotion: &'a PromotionRules,
    pub children: Vec<Hypothesis>,
}

impl Expander<'_> {
    /// Adds the children that `hypothesis` has, now that these squares have `changed`.
    pub fn expand(&mut self, hypothesis: &Hypothesis, changed: Bitboard) {
        let fit = BoardFit::of(hypothesis.line.position(), self.sensors);
        let model = &self.sensors.model().decoding;
        if fit.is_exact() || fit.wrong().count() > model.clearing_squares {
            return;
        }
        for mv in candidates(hypothesis.line.position(), fit, self.sensors) {
            let is_new = (mv.squares() & changed).any();
            if is_new {
                self.play(hypothesis, mv, model.revealed_plies);
            }
            self.misread_victim(hypothesis, mv, fit, changed);
            if is_new && !hypothesis.line.position().is_legal(mv) {
                self.misread_mover(hypothesis, mv);
                self.other_promotion(hypothesis, mv);
            }
        }
        self.children
            .append(&mut exchanges(hypothesis, fit, changed, self.sensors));
        let position = hypothesis.line.position();
        let theirs = self
            .sensors
            .board
            .sensed()
            .by_color(!position.turn().color());
        if (fit.strays & changed & theirs).any() {
            // With no press, a reply is what shows that a pawn will land nowhere.
            unseen::promote(hypothesis, self.sensors, &mut self.children);
        }
        for square in fit.strays & (fit.vacated | position.unseen()) & changed {
            let swapped = self.sensors.board.piece_at(square);
            let line = swapped
                .and_then(|piece| revision::stand_in_swapped(&hypothesis.line, square, piece));
            self.children.extend(
                line.map(|line| hypothesis.with_line(line, self.sensors.costs().stand_in_swapped)),
            );
        }
    }

    fn play(&mut self, hypothesis: &Hypothesis, mv: Move, plies: u32) {
        play(hypothesis, mv, plies, self.sensors, &mut self.children);
    }

    /// The hypotheses in which `mv` takes a piece that had been read on the square beside `mv.to`.
    fn misread_victim(
        &mut self,
        hypothesis: &Hypothesis,
        mv: Move,
        fit: BoardFit,
        changed: Bitboard,
    ) {
        let (position, sensors) = (hypothesis.line.position(), self.sensors);
        let theirs = position.board().by_color(!position.turn().color());
        // En passant is no misreading.
        let suspects = beside(mv.to).without(mv.victim_square()) & fit.vacated & theirs;
        if suspects.is_empty() {
            return;
        }
        let (made, _) = observe(mv, sensors);
        let turn_began = hypothesis
            .line
            .last()
            .map_or(made.lifted, |ply| ply.made.landed);
        for read in suspects {
            let vanished = sensors.board.since(read);
            let in_time =
                (turn_began..=made.landed + sensors.thresholds().captured_ms).contains(&vanished);
            if in_time && (mv.squares().with(read) & changed).any() {
                let may_be_in_hand = vanished >= made.lifted && position.after(mv).can_play(read);
                let extra_cost = if may_be_in_hand {
                    self.sensors.costs().misread
                } else {
                    self.sensors.costs().plainly_misread
                };
                self.play_if_misread(hypothesis, made, read, mv.to, extra_cost);
            }
        }
    }

    /// The hypotheses in which the piece that makes the illegal `mv` stood beside `mv.from`.
    fn misread_mover(&mut self, hypothesis: &Hypothesis, mv: Move) {
        let (made, _) = observe(mv, self.sensors);
        for from in beside(mv.from) {
            self.play_if_misread(
                hypothesis,
                ObservedMove {
                    mv: Move { from, ..mv },
                    ..made
                },
                mv.from,
                from,
                self.sensors.costs().misread,
            );
        }
    }

    /// Adds the hypothesis in which the piece on `read` stood on `truly`, if `made` is then legal.
    fn play_if_misread(
        &mut self,
        hypothesis: &Hypothesis,
        made: ObservedMove,
        read: Square,
        truly: Square,
        extra_cost: Cost,
    ) {
        let line = &hypothesis.line;
        if !line.position().is_legal_if_misread(made.mv, read, truly) {
            return;
        }
        if let Some(revised) = revision::landed_beside(line, read, truly) {
            let is_recent = line
                .plies_back()
                .take(self.sensors.model().decoding.recent_misread_plies)
                .any(|ply| ply.mv().to == read);
            let extra_cost = extra_cost + when(!is_recent, self.sensors.costs().misread_long_ago);
            let made = ObservedMove {
                mv: revised.position().like(made.mv),
                ..made
            };
            let mut child = hypothesis
                .with_line(revised, extra_cost)
                .then(made, 0, self.sensors);
            // A mate gets no press or reply.
            child.is_revised = !child.line.is_final();
            self.children.push(child);
        }
    }

    /// The hypothesis in which a promoted piece is what the illegal `mv` needs it to be.
    fn other_promotion(&mut self, hypothesis: &Hypothesis, mv: Move) {
        let line = &hypothesis.line;
        let (position, sensed) = (line.position(), self.sensors.board.sensed());
        let is_exchanged = |square| {
            sensed.color_at(square) == position.board().color_at(square)
                && sensed.role_at(square) != position.shown().role_at(square)
        };
        if differences(position.board(), position.shown())
            .into_iter()
            .any(is_exchanged)
        {
            return; // The board has seen what the piece is.
        }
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
            self.play(
                &hypothesis.with_line(revised, self.sensors.costs().other_promotion),
                mv,
                1,
            );
        }
    }
}

/// Adds to `children` the `hypothesis` with `mv` played, and with any replies that are on the board
/// already.
pub fn play(
    hypothesis: &Hypothesis,
    mv: Move,
    plies: u32,
    sensors: &SensorHistory,
    children: &mut Vec<Hypothesis>,
) {
    let (made, extra_cost) = observe(mv, sensors);
    let child = hypothesis.then(made, extra_cost, sensors);
    let position = child.line.position();
    let fit = BoardFit::of(position, sensors);
    for reply in candidates(position, fit, sensors).filter(|_| plies > 1) {
        // Chains of illegal plies would explain any jumble of pieces.
        if !fit.strays.more_than_one() || position.is_legal(reply) {
            play(&child, reply, plies - 1, sensors, children);
        }
    }
    children.push(child);
}

/// The plies that the side to move could have made, going by where its pieces are.
fn candidates<'a>(
    position: &'a Position,
    fit: BoardFit,
    sensors: &'a SensorHistory,
) -> impl Iterator<Item = Move> + 'a {
    let ours = position.turn().color();
    let (arrived, left) = (
        fit.strays & sensors.board.sensed().by_color(ours),
        fit.vacated & position.board().by_color(ours),
    );
    arrived.into_iter().flat_map(move |to| {
        left.into_iter()
            .filter_map(move |from| move_between(from, to, position, fit, sensors))
    })
}

/// The move that would take the position's piece on `from` to what is sensed on `to`.
fn move_between(
    from: Square,
    to: Square,
    position: &Position,
    fit: BoardFit,
    sensors: &SensorHistory,
) -> Option<Move> {
    let sensed = sensors.board.sensed();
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
        let promotion = Move::new(
            from,
            to,
            MoveKind::Promotion {
                role,
                shown: Some(shown),
            },
        );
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

/// How the sensors saw `mv` being made, and the cost of anything odd in that.
fn observe(mv: Move, sensors: &SensorHistory) -> (ObservedMove, Cost) {
    let since = |square| sensors.board.since(square);
    let (mut lifted, mut landed) = (since(mv.from), since(mv.to));
    if let Some((corner, crossed)) = mv.castling_rook() {
        (lifted, landed) = (lifted.min(since(corner)), landed.max(since(crossed)));
    }
    let extra_cost = if mv.promotes_unseen() {
        landed = landed.max(lifted);
        sensors.costs().unseen_promotion
    } else if mv.promotion().is_some() {
        // The new piece may go down before the pawn comes off.
        (lifted, landed) = (lifted.min(landed), lifted.max(landed));
        when(mv.leaves_pawn(), sensors.costs().pawn_left)
    } else if lifted - landed > sensors.model().board_lag_ms() {
        sensors.costs().in_two_places
    } else {
        0
    };
    let scan = sensors.board.scan_of(mv.to);
    (
        ObservedMove {
            scan,
            recovered: landed == sensors.board.connected_at(),
            ..ObservedMove::seen(mv, lifted, landed)
        },
        extra_cost + when(mv.kind == MoveKind::EnPassant, sensors.costs().en_passant),
    )
}
