//! What the sensors saw that proves nothing, but that the TD should hear before deciding a claim.

use shakmaty::{Board, Piece};

use super::Facts;
use crate::chess::role_name;
use crate::decoding::BoardFit;
use crate::events::EvidenceStep::{Lift, Place};
use crate::violations::{listed, seconds};

/// A ruling names no more squares or lifts than this.
const MAX_NAMED: usize = 4;

/// How the board differs from the game as it has been read. A board that is away shows nothing.
pub fn board_fit(facts: Facts) -> Option<BoardFit> {
    let (game, position) = (facts.game, facts.game.line_on_board().position());
    let fit = BoardFit::of(position, game.sensors);
    (game.sensors.board.is_present() && !fit.is_exact()).then_some(fit)
}

pub fn differences_in_words(fit: BoardFit) -> String {
    let squares = match fit.wrong().count() {
        ..=MAX_NAMED => listed(fit.wrong().into_iter().map(|it| it.to_string()), "and"),
        many => format!("{many} squares"),
    };
    format!("The board differs from the record on {squares}.")
}

/// A sentence for each piece that, in the turn of `ply`, was lifted and put back, or stood on a
/// square and moved on. The longest come first.
pub fn handling_in_words(ply: u32, facts: Facts) -> Vec<String> {
    let (game, mut found) = (facts.game, Vec::new());
    let evidence = game.tracker.evidence_of_turn(ply, game.sensors);
    let before: Board = evidence.before.parse().unwrap_or_default();
    let reply = game.line_on_board().ply(ply.saturating_add(1));
    for (index, step) in evidence.steps.iter().enumerate() {
        let (Lift { ms, square, piece } | Place { ms, square, piece }) = step else {
            continue;
        };
        let undone = evidence.steps[index + 1..]
            .iter()
            .find_map(|next| match next {
                Lift {
                    ms,
                    square: on,
                    piece: it,
                }
                | Place {
                    ms,
                    square: on,
                    piece: it,
                } if on == square => Some((*ms, it)),
                _ => None,
            });
        let Some((until, _)) = undone.filter(|(until, it)| {
            *it == piece && reply.is_none_or(|reply| *until < reply.made.lifted)
        }) else {
            continue;
        };
        let (piece, length) = (Piece::from_char(*piece), until - *ms);
        let is_home = square.parse().is_ok_and(|it| before.piece_at(it) == piece);
        let (name, time) = (
            piece.map_or("piece", |it| role_name(it.role)),
            seconds(length),
        );
        let sentence = match step {
            Lift { .. } if is_home => format!("The {square} {name} was off its square for {time}."),
            Place { .. } if !is_home => {
                format!("A {name} stood on {square} for {time} before it moved on.")
            }
            _ => continue,
        };
        found.push((length, sentence));
    }
    found.retain(|(length, _)| *length > game.sensors.thresholds().scan_ms);
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    found.into_iter().take(MAX_NAMED).map(|it| it.1).collect()
}
