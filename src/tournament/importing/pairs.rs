//! Finds each of a round's pairings in a corrected file, and keeps what the TD has done to it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;

use boardwatch_core::chess::Side;

use crate::games::BoardNumber;
use crate::tournament::model::{Leg, Pairing, Refused, refuse};
use crate::tournament::pairings::{NameKey, Score};

/// Gives each of the file's pairings the history of the `old` one that it is. `known` are all the
/// round's players before, and `listed` all the file's.
pub fn carry_over(
    old: &[Pairing],
    imported: &mut [Pairing],
    [known, listed]: [&HashSet<NameKey>; 2],
) -> Result<(), Refused> {
    let unordered = |pairing: &Pairing| BTreeSet::from(pairing.keys());
    let mut places: HashMap<_, _> = imported.iter().map(unordered).zip(0..).collect();
    let mut missing = Vec::new();
    for old in old {
        match places.remove(&unordered(old)) {
            Some(place) => {
                let is_flipped = imported[place].keys() != old.keys();
                update(old, &mut imported[place], is_flipped);
            }
            None => missing.push(old),
        }
    }
    // A spelling is mended only if the old one has left the file, and the new one is nobody else's.
    let is_same = |was: &NameKey, is: &NameKey| {
        was == is || !listed.contains(was) && !known.contains(is) && was.resembles(is)
    };
    let unmatched = BTreeSet::from_iter(places.into_values());
    let mut unmatched = Vec::from_iter(unmatched.into_iter().map(|at| (at, imported[at].keys())));
    for old in missing {
        let [white, black] = old.keys();
        let found = unmatched
            .iter()
            .enumerate()
            .filter_map(|(index, (at, [first, second]))| {
                let is_here = imported[*at].listed_board == old.listed_board;
                let keeps_one = [first, second]
                    .iter()
                    .any(|it| [&white, &black].contains(it));
                let is_pair =
                    |a, b| (is_here || keeps_one) && is_same(&white, a) && is_same(&black, b);
                let is_straight = is_pair(first, second);
                (is_straight || is_pair(second, first)).then_some((index, !is_straight))
            });
        match found.into_iter().next() {
            Some((index, is_flipped)) => {
                update(old, &mut imported[unmatched.remove(index).0], is_flipped)
            }
            None if old.has_begun() => {
                return refuse(format!(
                    "{} v {} on board {} has a game or a result, and is not in this file. \
                     If the file is another round's or section's, say which.",
                    old.players.white.name, old.players.black.name, old.board
                ));
            }
            None => {}
        }
    }
    Ok(())
}

/// Makes `new` the `old` pairing, with whatever the file now says differently.
fn update(old: &Pairing, new: &mut Pairing, is_flipped: bool) {
    let file = mem::replace(new, old.clone());
    if is_flipped {
        flip(new);
    }
    for side in Side::BOTH {
        let (player, listed) = (&mut new.players[side], &file.players[side]);
        (player.name, player.listed_rating) = (listed.name.clone(), listed.listed_rating);
    }
    if let ([first], [_, _]) = (&new.legs[..], &file.legs[..]) {
        new.legs.push(first.return_game());
    }
    for (leg, listed) in new.legs.iter_mut().zip(&file.legs) {
        leg.listed = listed.listed.filter(|_| listed.reversed == leg.reversed);
        leg.listed_terms = listed.listed_terms;
    }
    if !old.has_begun() && old.listed_board != file.listed_board {
        new.board = file.board;
    }
    (new.listed_board, new.shift) = (file.listed_board, file.shift);
    (new.section, new.warnings) = (file.section, file.warnings);
}

/// Follows a file that has the players the other way round.
fn flip(pairing: &mut Pairing) {
    mem::swap(&mut pairing.players.white, &mut pairing.players.black);
    let was_swapped = pairing.legs.first().is_some_and(|it| it.reversed);
    for leg in &mut pairing.legs {
        // The file has only caught up with the TD.
        if was_swapped {
            leg.reversed = !leg.reversed;
        } else {
            keep_winner(leg);
        }
    }
}

/// A board's result goes by colour, but one that was entered by name stays with its player.
fn keep_winner(leg: &mut Leg) {
    let is_by_name = leg.segments.is_empty() || leg.is_forfeit();
    if let Some(confirmed) = leg.confirmed.as_mut().filter(|_| is_by_name) {
        confirmed.score = Score::reversed(confirmed.score);
    }
}

/// Moves each pairing whose board is taken: by `others`, or by one that is where it was before. It
/// gets a board that the file gave to a pairing which is elsewhere, or else a new one.
pub fn resolve_boards(
    imported: &mut [Pairing],
    old: &[Pairing],
    others: &[Pairing],
) -> Result<(), Refused> {
    let before: HashSet<_> = old.iter().map(|it| (it.id, it.board)).collect();
    let mut taken: BTreeSet<_> = others.iter().map(|it| it.board).collect();
    let mut spare = Vec::from_iter(imported.iter().rev().filter_map(Pairing::given_board));
    let mut all = Vec::from_iter(imported);
    all.sort_by_key(|it| !before.contains(&(it.id, it.board)));
    all.retain(|it| !taken.insert(it.board));
    spare.retain(|board| !taken.contains(board));
    for pairing in all {
        let next = || BoardNumber::new(taken.last()?.get().checked_add(1)?);
        let Some(board) = spare.pop().or_else(next) else {
            return refuse(format!("No board has a number over {}.", BoardNumber::MAX));
        };
        taken.insert(board);
        pairing.board = board;
    }
    Ok(())
}
