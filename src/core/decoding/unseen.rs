//! A promoted piece that the board cannot see, such as a queen from another set. It is taken for a
//! queen, and stays where it was made.

use shakmaty::{Rank, Role};

use super::candidates::{candidates, play};
use super::hypothesis::Hypothesis;
use super::{BoardFit, Ply};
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

/// `hypothesis` with the turn passed, if `press` may be for a move by an unseen piece.
pub fn moved(hypothesis: &Hypothesis, press: Press, sensors: &SensorHistory) -> Option<Hypothesis> {
    let line = &hypothesis.line;
    (line.position().turn() == press.side && line.last().is_some_and(Ply::is_pressed))
        .then(|| passed(hypothesis, sensors))?
}

/// Adds to `children` each ply that could answer a move by an unseen piece. With no press, only the
/// answer shows that there was one.
pub fn answer(hypothesis: &Hypothesis, sensors: &SensorHistory, children: &mut Vec<Hypothesis>) {
    let last = hypothesis.line.last().filter(|ply| !ply.is_pressed());
    let (Some(last), Some(passed)) = (last, passed(hypothesis, sensors)) else {
        return;
    };
    let position = passed.line.position();
    for mv in candidates(position, BoardFit::of(position, sensors), sensors) {
        // Sooner than this, it is the last ply's piece sliding on.
        if sensors.board.since(mv.from) - last.made.landed >= sensors.thresholds().rest_ms {
            play(&passed, mv, 1, sensors, children);
        }
    }
}

/// `hypothesis` with the turn passed, if the side to move has an unseen piece. Where that went is
/// unknown, so it is no ply.
fn passed(hypothesis: &Hypothesis, sensors: &SensorHistory) -> Option<Hypothesis> {
    let (line, position) = (&hypothesis.line, hypothesis.line.position());
    let side = position.turn();
    (position.unseen() & position.board().by_color(side.color())).first()?;
    let passed = line.rearranged(position.clone().with_turn(!side));
    Some(hypothesis.with_line(passed, sensors.costs().unseen_move))
}
