//! The scoresheet, as events.

use super::conclusion::Conclusion;
use crate::decoding::{Line, Ply};
use crate::events::{EventKind, EventSink, FinalRecord, MoveMade};

/// Emits the events that change a reader's record from `was` to `is`.
pub fn announce(was: &Line, is: &Line, sink: &mut EventSink) {
    let shared = was.shared_with(is);
    if was.len() > shared {
        let fen = was.up_to(shared).position().fen_text();
        sink.emit(EventKind::TakeBack {
            ply: shared + 1,
            fen,
        });
    }
    if !was.up_to(shared).ends_like(is.up_to(shared)) {
        sink.emit(position(is.up_to(shared)));
    }
    for line in is.beyond(shared) {
        if let Some(ply) = line.last() {
            sink.emit(EventKind::Move(move_made(ply)));
        }
        if line.is_rearranged() {
            sink.emit(position(line));
        }
    }
}

/// The record of a game that has left the board.
pub fn of(line: &Line, conclusion: Option<&Conclusion>) -> FinalRecord {
    let mut moves: Vec<String> = line.plies_back().map(Ply::uci).collect();
    moves.reverse();
    FinalRecord {
        start: line.up_to(0).position().fen_text(),
        moves,
        position: line.position().board().to_string(),
        result: conclusion.map(|it| it.result).unwrap_or_default(),
        reason: conclusion.map(|it| it.reason),
    }
}

fn position(line: &Line) -> EventKind {
    EventKind::Position {
        after_ply: line.len(),
        fen: line.position().fen_text(),
    }
}

fn move_made(ply: &Ply) -> MoveMade {
    let before = ply.before.position();
    MoveMade {
        ply: ply.number(),
        side: ply.side(),
        uci: ply.uci(),
        san: before.san(ply.mv()),
        fen: before.after(ply.mv()).fen_text(),
        legal: ply.legal,
        recovered: ply.made.recovered,
        clock_ms: ply.made.press.map(|press| press.left),
        lifted_ms: Some(ply.made.lifted),
        landed_ms: Some(ply.made.landed),
        margin: ply.made.margin,
    }
}
