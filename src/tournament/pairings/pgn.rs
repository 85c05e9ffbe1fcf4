//! Pairings as PGN: the tags of each game. Moves are passed over.
//!
//! A general PGN reader gives no line numbers, and runs together games that have only tags.

use std::collections::BTreeMap;

use boardwatch_core::chess::{BySide, Side, StartNumber, Variant};
use boardwatch_core::rules::EventTerms;
use shakmaty::Board;

use super::cells::{self, ordinal};
use super::text::{quoted, tidy};
use super::{Location, PairingRow, Pairings, PairingsError, PlayerTag, PlayerTags, Score};

const MAX_GAMES: usize = 50_000;

pub fn is_pgn(text: &str) -> bool {
    let is_player = |(name, _): &(String, String)| name == "white" || name == "black";
    let mut lines = text.lines().filter_map(|line| tags_in(line.trim()));
    lines.any(|tags| tags.iter().any(is_player))
}

pub fn pairings(text: &str) -> Result<Pairings, PairingsError> {
    let games = games(text)?;
    let event = games.first().map(|game| game.tag(&["event"]));
    let is_one_event = games.iter().all(|game| Some(game.tag(&["event"])) == event);
    let rows = games.iter().filter_map(|game| {
        let row = game.row(is_one_event);
        row.map_err(|cause| game.location().error(cause))
            .transpose()
    });
    Ok(Pairings {
        rows: rows.collect::<Result<_, _>>()?,
        event: event.filter(|_| is_one_event).and_then(known),
        notes: Vec::new(),
    })
}

struct PgnGame {
    line: usize,
    /// Each tag's value, by its name in lower case.
    tags: BTreeMap<String, String>,
}

impl PgnGame {
    fn location(&self) -> Location {
        Location::Line(self.line)
    }

    /// The value of the first of these tags that has a known one.
    fn tag(&self, names: &[&str]) -> &str {
        let mut values = names.iter().filter_map(|name| self.tags.get(*name));
        let value = values.find(|value| !["", "?", "-"].contains(&value.as_str()));
        value.map_or("", String::as_str)
    }

    fn player_tags(&self, side: Side) -> PlayerTags {
        PlayerTags::read(|tag| {
            let other = (tag == PlayerTag::Federation).then_some("Fed");
            let names = tag.in_pgn().into_iter().chain(other);
            let mut values = names.map(|name| self.tag(&[&format!("{side}{name}").to_lowercase()]));
            values.find(|value| !value.is_empty()).unwrap_or_default()
        })
    }

    fn row(&self, is_one_event: bool) -> Result<Option<PairingRow>, String> {
        if !self.tags.contains_key("white") || !self.tags.contains_key("black") {
            return Err("the game that begins here lacks a White or a Black tag".to_owned());
        }
        let names = BySide {
            white: self.tag(&["white"]),
            black: self.tag(&["black"]),
        };
        let ratings = BySide {
            white: self.tag(&["whiteelo", "whiteuscf", "whiterating"]),
            black: self.tag(&["blackelo", "blackuscf", "blackrating"]),
        };
        let score = Score::read(self.tag(&["result"]));
        let Some(fixture) = cells::fixture(names, ratings, |side| self.player_tags(side), score)?
        else {
            return Ok(None);
        };
        let mut round = self.tag(&["round"]).split('.');
        let (round, suffix) = (round.next().and_then(ordinal), round.next());
        let board = match self.tag(&["board", "table"]) {
            "" | "0" => suffix.and_then(ordinal),
            text => Some(ordinal(text).ok_or(format!("{} is not a board number", quoted(text)))?),
        };
        let event = known(self.tag(&["event"])).filter(|_| !is_one_event);
        Ok(Some(PairingRow {
            location: self.location(),
            round,
            section: known(self.tag(&["section", "group"])).or(event),
            board: board.map(Into::into),
            fixture,
            terms: self.terms()?,
        }))
    }

    /// Chess960 and its position. Any other variant, and a FEN from the middle of a game, say nothing.
    fn terms(&self) -> Result<EventTerms, String> {
        let (variant, fen) = (self.tag(&["variant"]).parse().ok(), self.tag(&["fen"]));
        let start = fen.parse::<StartNumber>().ok();
        let is_chess960 = variant == Some(Variant::Chess960);
        let is_first_move = fen.split(' ').nth(5).is_none_or(|number| number == "1");
        if is_chess960 && start.is_none() && !fen.is_empty() && is_first_move {
            return Err("the FEN of the game that begins here is no Chess960 start".to_owned());
        }
        let is_shuffled = |start: &StartNumber| variant.is_none() && start.board() != Board::new();
        Ok(EventTerms {
            variant: variant.filter(|_| is_chess960),
            start_position: start.filter(|it| is_chess960 || is_shuffled(it)),
            ..EventTerms::default()
        })
    }
}

fn known(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| value.to_owned())
}

fn games(text: &str) -> Result<Vec<PgnGame>, PairingsError> {
    let mut games: Vec<PgnGame> = Vec::new();
    let (mut open_comment, mut after_moves) = (None, false);
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if open_comment.is_some() || !content.starts_with('[') {
            let was_open = open_comment.is_some();
            open_comment = ends_in_comment(content, was_open).then(|| open_comment.unwrap_or(line));
            after_moves |= !content.is_empty() && !content.starts_with(['%', ';']);
            continue;
        }
        let cause = || format!("{} is not a tag like [White \"Name\"]", quoted(content));
        for (name, value) in tags_in(content).ok_or_else(|| Location::Line(line).error(cause()))? {
            match games.last_mut() {
                Some(game) if !after_moves && !game.tags.contains_key(&name) => {
                    game.tags.insert(name, value);
                }
                _ => games.push(PgnGame {
                    line,
                    tags: [(name, value)].into(),
                }),
            }
            after_moves = false;
        }
        if games.len() > MAX_GAMES {
            return Err(PairingsError(format!(
                "the file has over {MAX_GAMES} games"
            )));
        }
    }
    match open_comment {
        Some(line) => Err(Location::Line(line).error("a comment opens with { and never closes")),
        None => Ok(games),
    }
}

fn ends_in_comment(line: &str, mut in_comment: bool) -> bool {
    for c in line.chars() {
        match c {
            '{' => in_comment = true,
            '}' => in_comment = false,
            ';' if !in_comment => break,
            _ => {}
        }
    }
    in_comment
}

/// The tags on a line. `None` unless it opens with a whole tag, and has no broken one.
fn tags_in(line: &str) -> Option<Vec<(String, String)>> {
    let mut tags = Vec::new();
    let mut rest = line;
    while let Some(tag) = rest.strip_prefix('[') {
        let (name, tail) = tag.split_once(['"', '“'])?;
        // Programs forget to escape quotes, so the value ends only at one before a bracket.
        let (value, after) = tail.match_indices(['"', '”']).find_map(|(at, quote)| {
            let after = tail[at + quote.len()..].trim_start().strip_prefix(']')?;
            let escapes = tail[..at].bytes().rev().take_while(|&byte| byte == b'\\');
            (escapes.count() % 2 == 0).then_some((&tail[..at], after))
        })?;
        let value = value.replace("\\\"", "\"").replace("\\\\", "\\");
        tags.push((name.trim().to_lowercase(), tidy(&value)));
        rest = after.trim_start();
    }
    (!tags.is_empty()).then_some(tags)
}
