//! The values in a pairing, as people and programs write them.

use std::num::NonZeroU16;

use boardwatch_core::chess::{BySide, Side};
use unicode_normalization::UnicodeNormalization;

use super::text::{quoted, words};
use super::{GameOrBye, ListedPlayer, Name, PlayerTags, Score};

pub const HIGHEST_RATING: u32 = 4_000;
/// In brackets after a name, a smaller number is a score.
pub const LOWEST_RATING: u32 = 100;

#[rustfmt::skip]
const UNRATED: &[&str] = &[
    "", "unr", "unrated", "unrat", "ur", "u r", "nr", "n r", "new", "none", "n a", "na", "nan",
    "null", "no rating", "not rated", "ung", "ungraded", "pending", "nc",
];
#[rustfmt::skip]
const NO_OPPONENT: &[&str] = &[
    "not paired", "unpaired", "no opponent", "withdrawn", "absent", "forfeit", "please wait",
    "see td", "spielfrei", "freilos", "nicht ausgelost", "exempt", "non apparie", "libre",
    "descansa", "no emparejado", "sin emparejar", "riposo", "vrij", "no show", "noshow",
    "no player", "nobody", "withdrew",
];
#[rustfmt::skip]
const BYE_WORDS: &[&str] = &[
    "bye", "half", "full", "zero", "one", "point", "pt", "requested", "req", "pairing",
    "allocated", "h", "f", "z", "u",
];

/// Reads 2071, 2071.0, 2.071E+03 and, with any mark between thousands, 2,071.
fn number(text: &str) -> Option<f64> {
    let mut text: String = text.nfkc().collect();
    if let [b'1'..=b'9', b',' | b'.' | b' ' | b'\'', a, b, c, rest @ ..] = text.as_bytes()
        && [a, b, c].iter().all(|digit| digit.is_ascii_digit())
        && matches!(rest, [] | [b'.' | b',', ..])
    {
        text.remove(1);
    }
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

pub fn count(text: &str) -> Option<u32> {
    let is_whole = |number: &f64| number.fract() == 0.0 && *number <= f64::from(u32::MAX);
    number(text).filter(is_whole).map(|number| number as u32)
}

/// The number of a board or a round, bare or as in "Board 12".
pub fn ordinal(text: &str) -> Option<NonZeroU16> {
    let digits = text.trim_start_matches(|c: char| !c.is_numeric() && c != '-');
    let label = words(&text[..text.len() - digits.len()]).join(" ");
    let labels = ["", "board", "bd", "bo", "table", "round", "rd", "r"];
    let number = count(digits).filter(|_| labels.contains(&label.as_str()))?;
    NonZeroU16::new(number.try_into().ok()?)
}

/// Reads a rating. `None` is unrated, which programs also write as 0.
pub fn rating(text: &str) -> Result<Option<u32>, String> {
    if UNRATED.contains(&words(text).join(" ").as_str()) {
        return Ok(None);
    }
    let bare = text.trim_matches(['(', ')', '*', '?', ' ']);
    let rating = number(bare).or_else(|| number(without_rating_mark(bare)?));
    match rating.filter(|rating| rating.fract() == 0.0 || *rating > f64::from(LOWEST_RATING)) {
        Some(0.0) => Ok(None),
        Some(rating) if rating <= f64::from(HIGHEST_RATING) => Ok(Some(rating.round() as u32)),
        _ => Err(format!(
            "{} is not a rating; write a number up to {HIGHEST_RATING}, or leave it empty",
            quoted(text)
        )),
    }
}

/// The number in 1234P, 1234P12, 1234/12, 1234 (P12), 1234 F or 1234-56.
fn without_rating_mark(text: &str) -> Option<&str> {
    let (digits, mark) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let letter = mark.trim_start_matches([' ', '(']);
    let games = letter.strip_prefix(|c: char| "PpFNEeKAU/-".contains(c))?;
    let is_mark = games.len() <= 3 && games.bytes().all(|byte| byte.is_ascii_digit());
    (is_mark && digits.len() >= 3).then_some(digits)
}

/// Reads a name that may carry more, as in `12 Jane Doe (2250 3.0)` or `Doe, Jane *)`.
pub fn player(cell: &str, rating_cell: &str) -> Result<ListedPlayer, String> {
    let cell = cell.trim_end_matches("*)").trim_end();
    if cell.starts_with('#') && cell.ends_with(['!', '?']) || cell == "#N/A" {
        return Err(format!("{} is a spreadsheet's error", quoted(cell)));
    }
    let own = rating(rating_cell)?;
    // Beside another rating, a number in brackets is part of the name, such as a year of birth.
    let agrees =
        |(_, rating): &(_, Option<u32>)| own.zip(*rating).is_none_or(|(own, it)| own == it);
    let (name, in_brackets) = split_brackets(cell).filter(agrees).unwrap_or((cell, None));
    if number(name).is_some() {
        return Err(format!("{} is a number, not a name", quoted(name)));
    }
    Ok(ListedPlayer {
        rating: own.or(in_brackets),
        ..ListedPlayer::named(Name::new(name)?)
    })
}

fn split_brackets(cell: &str) -> Option<(&str, Option<u32>)> {
    let (name, inside) = cell.strip_suffix(')')?.rsplit_once('(')?;
    let parts: Vec<_> = inside.split([' ', ',', ';']).collect();
    let parts = || parts.iter().filter(|part| !part.is_empty());
    let as_rating = |part: &&str| {
        rating(part)
            .ok()
            .filter(|r| r.is_none_or(|r| r >= LOWEST_RATING))
    };
    let is_score = |part: &&str| part.contains(['.', '½']) && part.starts_with(char::is_numeric);
    let ratings: Vec<_> = parts().filter_map(as_rating).collect();
    if ratings.is_empty() && !parts().any(is_score) {
        return None;
    }
    let name = match name.split_once(' ') {
        Some((seed, rest)) if count(seed).is_some() && !rest.is_empty() => rest,
        _ => name,
    };
    Some((name.trim(), ratings.into_iter().flatten().next()))
}

/// Whether a cell stands where an opponent's name would, to say that there is none.
fn is_no_player(cell: &str) -> bool {
    let mut words = words(
        cell.split('(')
            .find(|it| !it.is_empty())
            .unwrap_or_default(),
    );
    words.retain(|word| !word.chars().all(char::is_numeric));
    let is_bye = words.iter().any(|word| word == "bye")
        && words.iter().all(|word| BYE_WORDS.contains(&word.as_str()))
        && !cell.contains(',');
    let is_blank = cell
        .chars()
        .all(|c| c.is_ascii_punctuation() || "–— 0".contains(c));
    is_bye || is_blank || NO_OPPONENT.contains(&words.join(" ").as_str())
}

/// Splits `Jane Doe (bye)` into the player, and what stands for the opponent.
fn split_remark(cell: &str) -> Option<(&str, &str)> {
    let (name, remark) = cell.strip_suffix(')')?.rsplit_once('(')?;
    let is_remark = remark.contains(char::is_alphabetic) && is_no_player(remark);
    (is_remark && !is_no_player(cell)).then_some((name.trim(), remark))
}

/// Reads a game or a bye. `None` if neither side has a player.
pub fn fixture(
    mut names: BySide<&str>,
    ratings: BySide<&str>,
    tags: impl Fn(Side) -> PlayerTags,
    score: Option<Score>,
) -> Result<Option<GameOrBye>, String> {
    for side in Side::BOTH {
        if let Some((name, remark)) = split_remark(names[side]) {
            if !is_no_player(names[!side]) {
                let name = quoted(names[side]);
                return Err(format!(
                    "{name} has an opponent; take out either that or the remark"
                ));
            }
            (names[side], names[!side]) = (name, remark);
        }
    }
    let player = |side| -> Result<_, String> {
        let (tags, untagged) = (tags(side), player(names[side], ratings[side])?);
        Ok(ListedPlayer { tags, ..untagged })
    };
    let bye = |side: Side| {
        let why = names[!side];
        let why = if words(why).is_empty() {
            "no opponent"
        } else {
            why
        };
        let (player, why) = (player(side)?, why.chars().take(40).collect());
        Ok(Some(GameOrBye::Bye { player, why }))
    };
    match (is_no_player(names.white), is_no_player(names.black)) {
        (true, true) => Ok(None),
        (false, true) => bye(Side::White),
        (true, false) if names.white.is_empty() => Err(format!(
            "{} has Black, but White's name is missing; for a bye, write BYE",
            quoted(names.black)
        )),
        (true, false) => bye(Side::Black),
        (false, false) => {
            let players = BySide {
                white: player(Side::White)?,
                black: player(Side::Black)?,
            };
            Ok(Some(GameOrBye::Game { players, score }))
        }
    }
}
