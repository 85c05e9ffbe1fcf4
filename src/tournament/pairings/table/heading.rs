//! What the lines above a table, or a sheet's name, say about the games under them.

use crate::tournament::pairings::RoundNumber;
use crate::tournament::pairings::cells::ordinal;
use crate::tournament::pairings::text;

const ROUND: [&str; 7] = ["round", "rd", "rnd", "runde", "ronde", "ronda", "turno"];

/// The number in "Pairings for Round 3" or "3. Runde".
pub fn round(text: &str) -> Option<RoundNumber> {
    let words = text::words(text);
    let is_label = |word: &str| ROUND.contains(&word);
    let after = words
        .windows(2)
        .find(|pair| is_label(&pair[0]) && ordinal(&pair[1]).is_some());
    let joined = || {
        words.iter().find_map(|word| {
            let label = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_alone = label == "r" && words.len() == 1;
            (is_label(label) || is_alone).then(|| ordinal(&word[label.len()..]))?
        })
    };
    // "5 round Swiss" is no fifth round, so this form must open the line, with its point.
    let before = || {
        let (number, rest) = text.split_once('.')?;
        is_label(text::words(rest).first()?).then(|| ordinal(number))?
    };
    after
        .and_then(|pair| ordinal(&pair[1]))
        .or_else(joined)
        .or_else(before)
}

/// What is left of a heading, to tell one table from another, without its round.
pub fn section(text: &str) -> Option<String> {
    let parts = text
        .split([':', '–', '—', ','])
        .flat_map(|part| part.split(" - "));
    let parts: Vec<_> = parts
        .map(str::trim)
        .filter(|part| round(part).is_none())
        .collect();
    let is_label =
        |part: &&str| ["", "section", "pairings"].contains(&part.to_lowercase().as_str());
    let name = parts.into_iter().rev().find(|part| !is_label(part))?;
    Some(name.chars().take(60).collect())
}
