//! The scoresheet, as events.

use super::conclusion::Conclusion;
use crate::chess::Numbering;
use crate::decoding::{Line, Ply};
use crate::events::{EventKind, EventSink, FinalRecord, MoveMade};
use crate::tracking::{Rewrite, edit};

/// The most moves that the account of an edit names, of those that it takes off the record.
const MAX_NAMED: usize = 40;

/// Emits the events that change a reader's record from `was` to `is`.
pub fn announce(was: &Line, is: &Line, why: Rewrite, sink: &mut EventSink) {
    for event in changes(was, is, edit::told_alike(was, is), why == Rewrite::Edited) {
        sink.emit(event);
    }
}

/// Those events, for a reader who is to keep the first `shared` plies.
pub fn changes(was: &Line, is: &Line, shared: u32, by_edit: bool) -> Vec<EventKind> {
    let mut events = Vec::new();
    if was.len() > shared {
        let fen = was.up_to(shared).position().fen_text();
        events.push(EventKind::TakeBack {
            ply: shared + 1,
            fen,
        });
    }
    if !edit::ends_told_alike(was.up_to(shared), is.up_to(shared)) {
        events.push(position(is.up_to(shared)));
    }
    for line in is.beyond(shared) {
        events.extend(
            line.last()
                .map(|ply| EventKind::Move(move_made(ply, by_edit))),
        );
        events.extend(line.is_rearranged().then(|| position(line)));
    }
    events
}

/// The events that tell every ply beyond the first `kept` again.
pub fn retold(line: &Line, kept: u32) -> Vec<EventKind> {
    changes(line, line, kept.min(line.len()), true)
}

/// What an edit has put on the record, and what it has taken off.
pub fn edit_in_words(was: &Line, is: &Line) -> String {
    let shared = edit::told_alike(was, is);
    let only_in = |line: &Line, other: &Line, is_same: fn(&Ply, &Ply) -> bool| {
        let theirs: Vec<_> = other.plies_beyond(shared).collect();
        let ours = line.beyond(shared).into_iter().filter_map(Line::last);
        let own = ours.filter(|ply| !theirs.iter().any(|it| is_twin(ply, it) && is_same(ply, it)));
        Vec::from_iter(own.map(Ply::written))
    };
    let entered = only_in(is, was, |new, old| new.made.entered == old.made.entered);
    let removed = only_in(was, is, |_, _| true);
    let mut sentences = Vec::from_iter(match &entered[..] {
        [] => None,
        [only] => Some(format!("{only} goes on record.")),
        [first, .., last] => Some(format!(
            "{} half-moves go on record, from {first} to {last}.",
            entered.len()
        )),
    });
    if !removed.is_empty() {
        let (named, more) = removed.split_at(removed.len().min(MAX_NAMED));
        let more = (!more.is_empty()).then(|| format!(", and {} more", more.len()));
        let (named, more) = (named.join(", "), more.unwrap_or_default());
        sentences.push(format!("Taken off the record: {named}{more}."));
    }
    if sentences.is_empty() {
        sentences.push("A position changes, and no move.".to_owned());
    }
    sentences.join(" ")
}

fn is_twin(one: &Ply, other: &Ply) -> bool {
    one.made.landed == other.made.landed
        && one.mv().is_written_as(other.mv())
        && one.before.ends_like(&other.before)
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
        number_unknown: line.position().numbering() == Numbering::Unknown,
    }
}

pub fn move_made(ply: &Ply, by_edit: bool) -> MoveMade {
    let before = ply.before.position();
    MoveMade {
        ply: ply.number(),
        side: ply.side(),
        uci: ply.uci(),
        san: before.san(ply.mv()),
        fen: before.after(ply.mv()).fen_text(),
        legal: ply.legal,
        recovered: ply.made.is_guess(),
        entered: ply.made.entered,
        by_edit,
        number_unknown: before.numbering() == Numbering::Unknown,
        clock_ms: ply.made.press.map(|press| press.left),
        lifted_ms: Some(ply.made.lifted).filter(|_| !ply.made.entered),
        landed_ms: Some(ply.made.landed).filter(|_| !ply.made.entered),
        margin: ply.made.margin,
    }
}
