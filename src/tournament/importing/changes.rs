//! Says what an import does to a round that was there before.

use std::collections::HashMap;

use boardwatch_core::chess::Side;

use crate::tournament::model::{Bye, Leg, Pairing, Round, TrackedGames, results};

/// A sentence for each difference, and for each thing that the TD did which the file does not undo.
pub fn between(old: &Round, new: &Round, games: &TrackedGames) -> Vec<String> {
    let mut before: HashMap<_, _> = old.pairings.iter().map(|it| (it.id, it)).collect();
    let mut changes = Vec::new();
    for pairing in &new.pairings {
        let differences = match before.remove(&pairing.id) {
            Some(old) => differences(old, pairing, games),
            None => vec!["new".to_owned()],
        };
        if !differences.is_empty() {
            changes.push(format!("{}: {}.", name(pairing), differences.join("; ")));
        }
    }
    for gone in old.pairings.iter().filter(|it| before.contains_key(&it.id)) {
        changes.push(match &adjustments(gone).join(", ")[..] {
            "" => format!("{}: removed.", name(gone)),
            undone => format!("{}: removed, which undoes {undone}.", name(gone)),
        });
    }
    for (of, other, verb) in [(new, old, "has"), (old, new, "no longer has")] {
        let byes = of.byes.iter().filter(|bye| !other.byes.contains(bye));
        changes.extend(
            byes.map(|Bye { name, why, .. }| format!("{name} {verb} a free round ({why}).")),
        );
    }
    changes
}

fn name(pairing: &Pairing) -> String {
    let [white, black] = Side::BOTH.map(|side| &pairing.player(&pairing.legs[0], side).name);
    format!("Board {}, {white} v {black}", pairing.board)
}

/// How a pairing differs from what its file said.
fn adjustments(pairing: &Pairing) -> Vec<String> {
    let elsewhere = pairing.given_board().filter(|&it| it != pairing.board);
    let all = [
        elsewhere.map(|board| format!("its move from board {board}")),
        (pairing.legs[0].reversed).then(|| "its swapped colours".to_owned()),
        (pairing.handicap_declined).then(|| "its declined handicap".to_owned()),
    ];
    all.into_iter().flatten().collect()
}

fn differences(old: &Pairing, new: &Pairing, games: &TrackedGames) -> Vec<String> {
    let mut found = Vec::new();
    if old.board != new.board {
        found.push(format!("moves from board {}", old.board));
    }
    if old.section != new.section {
        found.push(format!("goes into section {:?}", new.section));
    }
    let players = |it: &Pairing| Side::BOTH.map(|side| it.player(&it.legs[0], side).clone());
    let (was, mut is) = (players(old), players(new));
    let likeness = |[first, second]: [usize; 2]| {
        was[0].name.key().likeness(&is[first].name.key())
            + was[1].name.key().likeness(&is[second].name.key())
    };
    if likeness([1, 0]) > likeness([0, 1]) {
        found.push("the colours are swapped".to_owned());
        is.reverse();
    }
    for (was, is) in was.iter().zip(&is) {
        if was.name != is.name {
            found.push(format!("{} becomes {}", was.name, is.name));
        }
        if was.rating != is.rating {
            let rating = is.rating.map_or("NEW".to_owned(), |it| it.to_string());
            found.push(format!("{} is now rated {rating}", is.name));
        }
    }
    let mut legs = old.legs.iter().zip(&new.legs);
    if legs.any(|(was, is)| was.listed_terms != is.listed_terms) {
        found.push("has another starting position".to_owned());
    }
    if old.legs.len() < new.legs.len() {
        found.push("gains a return game".to_owned());
    }
    for (index, leg) in new.legs.iter().enumerate() {
        let was = old.legs.get(index).and_then(|leg| outcome(old, leg, games));
        let is = outcome(new, leg, games);
        if was != is {
            let is = is.unwrap_or("has no result".to_owned());
            found.push(format!("game {} now {is}", index + 1));
        }
    }
    let kept = adjustments(new)
        .into_iter()
        .filter(|it| adjustments(old).contains(it));
    found.extend(kept.map(|it| format!("keeps {it}")));
    if let Some(board) = new
        .given_board()
        .filter(|&it| it != new.board && Some(it) != old.given_board())
    {
        found.push(format!("cannot have the file's board {board}"));
    }
    found
}

fn outcome(pairing: &Pairing, leg: &Leg, games: &TrackedGames) -> Option<String> {
    let score = results::score(leg, games)?;
    let winner = Side::BOTH
        .into_iter()
        .find(|&side| score.half_points(side) == 2);
    Some(match winner {
        Some(side) => format!("goes to {} ({score})", pairing.player(leg, side).name),
        None => format!("is {score}"),
    })
}
