//! Moves a line's later plies onto another start, and compares the line before with the line after.

use std::collections::HashMap;

use crate::chess::{Numbering, Position};
use crate::decoding::{Line, ObservedMove, Ply};
use crate::events::Renumbering;

/// Each position that `line` has had since it was `len` plies long, oldest first.
pub fn positions(line: &Line, len: u32) -> Vec<Line> {
    let mut all = Vec::new();
    for it in line.back().take_while(|it| it.len() >= len) {
        all.push(it.clone());
        let jumped_from = it.last().filter(|_| it.is_rearranged());
        all.extend(jumped_from.map(|ply| ply.before.then(ply.made)));
    }
    all.reverse();
    all
}

/// `line`, with the ply or the jump that led from `before` to `old`.
pub fn follow(line: &Line, before: &Line, old: &Line) -> Line {
    let (was, is) = (old.position(), line.position());
    match old.last() {
        Some(ply) if !old.is_rearranged() => line.then(ObservedMove {
            mv: is.like(ply.mv()),
            ..ply.made
        }),
        _ => line.rearranged(match was.numbering() {
            Numbering::Unknown => was.clone().with_number(is.fullmoves(), Numbering::Unknown),
            Numbering::Counted if was.fullmoves() == before.position().fullmoves() => {
                was.clone().with_number(is.fullmoves(), is.numbering())
            }
            _ => was.clone(),
        }),
    }
}

/// `start`, followed by the plies and jumps that `line` has beyond its first `len`.
pub fn rebased(start: Line, line: &Line, len: u32) -> Line {
    let later = positions(line, len);
    let later = later.windows(2).filter(|pair| pair[1].len() > len);
    later.fold(start, |so_far, pair| follow(&so_far, &pair[0], &pair[1]))
}

/// `line`, with `number` as that of the move to be made. If the count had been lost, it is known
/// from where that happened.
pub fn numbered(line: &Line, number: u32) -> Line {
    let is_lost = line.position().numbering() == Numbering::Unknown;
    let mut earlier = line.back();
    let base = earlier.find(|it| !is_lost || it.is_rearranged() || it.len() == 0);
    let base = base.unwrap_or(line);
    let since = (line.position().fullmoves()).saturating_sub(base.position().fullmoves());
    let given = number.saturating_sub(since).max(1);
    let position = base.position().clone().with_number(given, Numbering::Given);
    rebased(base.rearranged(position), line, base.len())
}

/// How many plies the two begin with that a reader of the events would take for the same.
pub fn told_alike(was: &Line, is: &Line) -> u32 {
    let mut shared = was.shared_with(is);
    for (old, new) in was.up_to(shared).back().zip(is.up_to(shared).back()) {
        let Some((a, b)) = old.last().zip(new.last()).filter(|_| !old.is(new)) else {
            break;
        };
        let is_now_a_guess =
            a.made.landed == b.made.landed && b.made.is_guess() && !a.made.is_guess();
        if a.made.entered != b.made.entered
            || is_now_a_guess
            || !ends_told_alike(&a.before, &b.before)
        {
            shared = a.before.len();
        }
    }
    shared
}

/// Whether the two have come to the same position, at the same move.
pub fn ends_told_alike(was: &Line, is: &Line) -> bool {
    let count = |it: &Position| (it.fullmoves(), it.numbering() == Numbering::Unknown);
    was.ends_like(is) && count(was.position()) == count(is.position())
}

/// Whether a reader of the events would take the two for the same.
pub fn is_told_alike(was: &Line, is: &Line) -> bool {
    was.len() == is.len() && told_alike(was, is) == is.len() && ends_told_alike(was, is)
}

/// Where the plies of `was` are in `is`. One that was seen is known by when it landed.
pub fn renumbering(was: &Line, is: &Line) -> Renumbering {
    let key = |ply: &Ply| (!ply.made.recovered).then(|| (ply.made.landed.0, ply.mv().to));
    let numbers: HashMap<_, _> = (is.plies_back())
        .filter_map(|ply| Some((key(ply)?, ply.number())))
        .collect();
    let plies = was.beyond(0).into_iter().filter_map(Line::last);
    let kept = plies.filter_map(|ply| Some((ply.number(), *numbers.get(&key(ply)?)?)));
    Renumbering::from_pairs(kept.chain([(was.len() + 1, is.len() + 1)]))
}
