//! Cuts a written time control into numbers and the words that matter.

use crate::rules::length::{HOUR, MINUTE, SECOND};
use crate::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    /// Hours, minutes or seconds, as the length of one.
    Unit(Millis),
    Game,
    SuddenDeath,
    Delay,
    Increment,
    Moves,
    /// The `from` of `+30 from move 41`.
    From,
    /// `/`, and the words that do its job.
    Slash,
    /// The `x` of `100'x40`.
    Times,
    Plus,
    /// Punctuation or a word that only separates.
    Gap,
    Versus,
}

/// Cuts `text` into tokens. An error gives the cause in words.
pub fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let text = text
        .to_lowercase()
        .replace("t/d", " td")
        .replace("''", "\"");
    let mut rest = text.trim();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let length = match first {
            '0'..='9' => run(|c| c.is_ascii_digit() || c == '.'),
            _ if first.is_alphabetic() => run(char::is_alphabetic),
            _ => first.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        // A full stop ends an abbreviation, but `.5` is no way to write 5.
        let after = match after.strip_prefix('.') {
            Some(after) if !after.starts_with(|c: char| c.is_ascii_digit()) => after,
            _ => after,
        };
        if !matches!(piece, "(" | ")" | "a" | "of" | "starting") {
            tokens.push(token(piece)?);
        }
        rest = after.trim_start();
    }
    Ok(tokens)
}

fn token(piece: &str) -> Result<Token, String> {
    Ok(match piece {
        "h" | "hr" | "hrs" | "hour" | "hours" => Token::Unit(HOUR),
        "m" | "mn" | "min" | "mins" | "minute" | "minutes" | "'" | "’" | "′" => {
            Token::Unit(MINUTE)
        }
        "s" | "sec" | "secs" | "second" | "seconds" | "\"" | "”" | "″" => Token::Unit(SECOND),
        "g" | "game" | "all" => Token::Game,
        "sd" => Token::SuddenDeath,
        "d" | "td" | "delay" => Token::Delay,
        "i" | "inc" | "increment" => Token::Increment,
        "move" | "moves" => Token::Moves,
        "/" | "in" | "per" | "for" => Token::Slash,
        "from" => Token::From,
        "x" | "×" => Token::Times,
        "+" | "|" => Token::Plus,
        "," | ";" | "then" | "with" | "and" => Token::Gap,
        "v" | "vs" | "versus" => Token::Versus,
        ":" => {
            return Err(
                "a colon could mean hours, minutes or a PGN tag's periods; write times \
                        as G/90 or G/90s, and put a comma between periods"
                    .into(),
            );
        }
        _ => match piece.parse() {
            Ok(number) if piece.starts_with(|c: char| c.is_ascii_digit()) => Token::Number(number),
            _ => return Err(format!("{piece:?} has no meaning in one")),
        },
    })
}
