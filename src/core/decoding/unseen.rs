//! A promoted piece that the board cannot see, such as a queen from another set. It is taken for a
//! queen, and stays where it was made.

use shakmaty::{Rank, Role};

use super::Ply;
use super::candidates::play;
use super::hypothesis::Hypothesis;
use crate::chess::{Move, MoveKind};
use crate::sensing::{Press, SensorHistory};

/// Adds to `children` each way in which a pawn that left its seventh rank in this turn, and has
/// landed nowhere, could have promoted.
pub fn promote(hypothesis: &Hypothesis, sensors: &SensorHistory, children: &mut Vec<Hypothesis>) {
    let (line, empty) = (&hypothesis.line, !sensors.board.sensed().occupied());
    let (position, ours) = (line.position(), line.position().turn().color());
    let gone = position.board().by_piece(ours.pawn()) & ours.relative_rank(Rank::Seventh) & empty;
    for from in gone {
        if line
            .last()
            .is_some_and(|ply| sensors.board.since(from) < ply.made.lifted)
        {
            continue;
        }
        let kind = MoveKind::Promotion {
            role: Role::Queen,
            shown: None,
        };
        let moves = position.legal_moves_between(from, empty);
        for mv in moves.filter(|mv| mv.promotion() == Some(Role::Queen)) {
            let plies = sensors.model().decoding.revealed_plies;
            play(hypothesis, Move { kind, ..mv }, plies, sensors, children);
        }
    }
}

/// `hypothesis` with the turn passed, if `press` may be for a move by an unseen piece. Where that
/// went is unknown, so it is no ply.
pub fn moved(hypothesis: &Hypothesis, press: Press, sensors: &SensorHistory) -> Option<Hypothesis> {
    let (line, position) = (&hypothesis.line, hypothesis.line.position());
    let may_have_moved = position.turn() == press.side
        && (position.unseen() & position.board().by_color(press.side.color())).any()
        && line.last().is_some_and(Ply::is_pressed);
    may_have_moved.then(|| {
        let passed = line.rearranged(position.clone().with_turn(!press.side));
        hypothesis.with_line(passed, sensors.costs().unseen_move)
    })
}
