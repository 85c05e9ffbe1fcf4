//! FIDE's tournament report, TRF16 or TRF26: one line of fixed columns for each player.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use boardwatch_core::chess::BySide;
use unicode_normalization::UnicodeNormalization;

use super::cells::{self, count};
use super::text::{quoted, tidy, words};
use super::{
    ByeKind, GameOrBye, ListedPlayer, Location, Name, PairingRow, Pairings, PairingsError,
    PlayerTag, PlayerTags, RosterFile, RoundNumber, Score,
};

const RANK: Range<usize> = 4..8;
const NAME: Range<usize> = 14..47;
const RATING: Range<usize> = 48..52;
const POINTS: Range<usize> = 80..84;
/// Columns that are always blank, and so show whether the others are where they belong.
const GAPS: [usize; 7] = [8, 47, 52, 56, 68, 79, 84];
const FIRST_ROUND: usize = 91;
const ROUND_WIDTH: usize = 10;
const MAX_ROUNDS: usize = 100;

pub fn is_trf(text: &str) -> bool {
    let has_rank = |rest: &str| rest.split_whitespace().next().and_then(count).is_some();
    text.lines()
        .any(|line| line.strip_prefix("001 ").is_some_and(has_rank))
}

pub struct TrfReport {
    event: Option<String>,
    /// `None` if the report does not name its system.
    pub is_round_robin: Option<bool>,
    /// The players, by starting rank.
    players: BTreeMap<u32, TrfPlayer>,
}

pub struct TrfPlayer {
    pub location: Location,
    pub rank: u32,
    pub player: ListedPlayer,
    pub points: Option<f64>,
    pub rounds: Vec<TrfRound>,
}

/// One player's round.
#[derive(Clone, Copy)]
pub struct TrfRound {
    pub opponent: Option<u32>,
    pub colour: char,
    pub result: char,
}

impl TrfReport {
    pub(super) fn read(text: &str) -> Result<Self, PairingsError> {
        let mut players = BTreeMap::new();
        for (number, line) in (1..).zip(text.lines()) {
            let location = Location::Line(number);
            if !line.trim_start().starts_with("001") {
                continue;
            }
            let entrant =
                TrfPlayer::read(line, &location).map_err(|cause| location.error(cause))?;
            if let Some(first) = players.insert(entrant.rank, entrant) {
                let cause = format!("starting rank {} is also on {}", first.rank, first.location);
                return Err(location.error(cause));
            }
        }
        let event = text.lines().find_map(|line| line.strip_prefix("012 "));
        let event = event.map(tidy).filter(|name| !name.is_empty());
        Ok(Self {
            event,
            is_round_robin: names_round_robin(text),
            players,
        })
    }

    pub fn players(&self) -> impl Iterator<Item = &TrfPlayer> {
        self.players.values()
    }

    pub fn roster(&self) -> RosterFile {
        let players = self.players.values();
        RosterFile {
            players: players
                .map(|entrant| entrant.player.clone().into())
                .collect(),
            notes: Vec::new(),
        }
    }

    pub fn pairings(&self) -> Result<Pairings, PairingsError> {
        let rounds = self.players.values().map(|entrant| entrant.rounds.len());
        let (mut rows, mut notes) = (Vec::new(), Vec::new());
        for round in 0..rounds.max().unwrap_or(0) {
            rows.append(&mut self.round(round, &mut notes)?);
        }
        if rows.is_empty() {
            return Err("the report lists players but no pairings; import it as the roster".into());
        }
        let note = "A TRF has no board numbers, so the boards are in order of score, then \
                    starting rank. Compare them with the posted pairings.";
        // Only so many notes are shown, and the latest round is the one that is wanted.
        notes.push(note.to_owned());
        notes.reverse();
        Ok(Pairings {
            event: self.event.clone(),
            rows,
            notes,
        })
    }

    fn round(
        &self,
        round: usize,
        notes: &mut Vec<String>,
    ) -> Result<Vec<PairingRow>, PairingsError> {
        let row = |entrant: &TrfPlayer, board, fixture| PairingRow {
            location: entrant.location.clone(),
            round: RoundNumber::new(round as u16 + 1),
            section: None,
            board,
            fixture,
            terms: Default::default(),
        };
        let (mut games, mut byes) = (Vec::new(), Vec::new());
        for entrant in self.players.values() {
            let Some(entry) = entrant.rounds.get(round) else {
                continue;
            };
            match (self.opponent(entrant, round)?, entry.colour) {
                (Some(black), 'w') => games.push([entrant, black]),
                (Some(_), 'b') => {}
                _ => byes.extend(entry.why_no_game().map(|why| {
                    let (player, why) = (entrant.player.clone(), why.to_owned());
                    row(entrant, None, GameOrBye::Bye { player, why })
                })),
            }
        }
        games.sort_by_cached_key(|pair| {
            let [a, b] = pair.map(|entrant| (Reverse(entrant.score_before(round)), entrant.rank));
            (a.min(b).0, a.max(b).0, a.min(b).1)
        });
        let games = (1..=u16::MAX).zip(games).map(|(board, [white, black])| {
            let [won, lost] = [white, black].map(|side| side.rounds[round].result.to_string());
            let players = BySide {
                white: white.player.clone(),
                black: black.player.clone(),
            };
            // A forfeit is written with `-`, so two zeros are a game that both lost.
            let is_forfeit = [&won, &lost].iter().any(|it| ["+", "-"].contains(&it.as_str()));
            let score = Score::of_sides(&won, &lost).filter(|it| is_forfeit || !it.is_forfeit());
            if score.is_none() && [&won, &lost].iter().any(|it| ![" ", "*"].contains(&it.as_str())) {
                notes.push(format!(
                    "In round {}, {} v {} has the result {won}:{lost}, which was left out, since boardwatch keeps only forfeits and games whose two scores add up to one point.",
                    round + 1, white.player.name, black.player.name
                ));
            }
            row(
                white,
                board.try_into().ok(),
                GameOrBye::Game { players, score },
            )
        });
        Ok(games.chain(byes).collect())
    }

    /// A player's opponent in a round, whose own line must give the same pairing.
    pub fn opponent(
        &self,
        entrant: &TrfPlayer,
        round: usize,
    ) -> Result<Option<&TrfPlayer>, PairingsError> {
        let entry = entrant.rounds[round];
        let Some(rank) = entry.opponent else {
            return Ok(None);
        };
        let error = |cause| {
            let cause = format!("in round {} the opponent is {rank}, {cause}", round + 1);
            entrant.location.error(cause)
        };
        let opponent = self.players.get(&rank);
        let opponent = opponent.ok_or_else(|| error("who is not in the file".to_owned()))?;
        let agrees = opponent.rounds.get(round).is_some_and(|theirs| {
            let colours = (entry.colour, theirs.colour);
            theirs.opponent == Some(entrant.rank)
                && matches!(colours, ('w', 'b') | ('b', 'w') | ('-', '-'))
        });
        let other = || error(format!("but {} gives another pairing", opponent.location));
        let theirs = agrees.then(|| opponent.rounds[round]).ok_or_else(other)?;
        if entry.half_points() + theirs.half_points() > 2 {
            let cause = format!(
                "but with {} the game pays more than one point",
                opponent.location
            );
            return Err(error(cause));
        }
        Ok(Some(opponent))
    }
}

/// Whether the type of tournament, in TRF16's words or TRF26's code, is a round robin.
fn names_round_robin(text: &str) -> Option<bool> {
    let types = text
        .lines()
        .filter(|line| line.starts_with("092") || line.starts_with("192"));
    let types = String::from_iter(types.flat_map(words));
    let has = |names: &[&str]| names.iter().any(|name| types.contains(name));
    let is_round_robin = has(&["robin", "berger", "allplayall"]);
    (is_round_robin || has(&["swiss", "dutch"])).then_some(is_round_robin)
}

/// Where a tag stands on a player's line. A team has a line of its own, which is not read.
fn tag_columns(tag: PlayerTag) -> Range<usize> {
    match tag {
        PlayerTag::Sex => 9..10,
        PlayerTag::Title => 10..13,
        PlayerTag::Federation => 53..56,
        PlayerTag::FideId => 57..68,
        PlayerTag::Birth => 69..79,
        PlayerTag::Team => 0..0,
    }
}

impl TrfPlayer {
    fn read(line: &str, location: &Location) -> Result<Self, String> {
        let columns = columns(line).ok_or(
            "the columns are not where a TRF has them: the name in 15 to 47, the rating in 49 to 52",
        )?;
        let field = |range: Range<usize>| {
            let characters = columns.iter().take(range.end).skip(range.start);
            tidy(&String::from_iter(characters))
        };
        let rank = field(RANK);
        let rounds = columns
            .get(FIRST_ROUND..)
            .unwrap_or_default()
            .chunks(ROUND_WIDTH);
        if rounds.len() > MAX_ROUNDS {
            return Err(format!("there are over {MAX_ROUNDS} rounds"));
        }
        Ok(Self {
            location: location.clone(),
            rank: count(&rank).ok_or(format!("{} is not a starting rank", quoted(&rank)))?,
            player: ListedPlayer {
                name: Name::new(&field(NAME))?,
                rating: cells::rating(&field(RATING))?,
                tags: PlayerTags::read(|tag| field(tag_columns(tag))),
                start: count(&rank),
            },
            points: field(POINTS).replace(',', ".").parse().ok(),
            rounds: rounds.map(TrfRound::read).collect::<Result<_, _>>()?,
        })
    }

    /// The player's score before a round, in half points.
    fn score_before(&self, round: usize) -> u32 {
        self.rounds[..round].iter().map(|it| it.half_points()).sum()
    }
}

/// A line's characters by column. Some programs pad a name to 33 characters, and some to 33 bytes.
fn columns(line: &str) -> Option<Vec<char>> {
    let by_character: Vec<char> = line.trim().nfc().collect();
    let name = line.trim().get(NAME).unwrap_or_default();
    let mut by_byte = by_character.clone();
    if !name.is_ascii() {
        let width = name.nfc().count();
        let end = (NAME.start + width).min(by_byte.len());
        by_byte.splice(end..end, (width..NAME.len()).map(|_| ' '));
    }
    [by_character, by_byte].into_iter().find(|columns| {
        let is_blank = |&at: &usize| columns.get(at).is_none_or(|&c| c == ' ' || c == '\u{a0}');
        let rounds = (FIRST_ROUND..columns.len()).step_by(ROUND_WIDTH);
        let mut gaps = rounds.flat_map(|round| [round + 4, round + 6, round + 8]);
        GAPS.iter().all(is_blank) && gaps.all(|at| is_blank(&at))
    })
}

impl TrfRound {
    fn read(columns: &[char]) -> Result<Self, String> {
        let at = |index: usize| columns.get(index).map_or(' ', char::to_ascii_lowercase);
        let opponent: String = columns.iter().take(4).collect();
        let opponent = match opponent.trim() {
            "" => Some(0),
            rank => count(rank),
        };
        let colour = if at(5) == ' ' { '-' } else { at(5) };
        match opponent {
            Some(rank) if "wb-".contains(colour) && " 10=+-wdlhfuz*".contains(at(7)) => Ok(Self {
                opponent: (rank > 0).then_some(rank),
                colour,
                result: at(7),
            }),
            _ => Err(format!(
                "{} is not a round like \"12 w 1\"",
                quoted(columns.iter().collect::<String>().trim())
            )),
        }
    }

    fn half_points(self) -> u32 {
        self.bye().half_points().into()
    }

    /// What the result is, in a round with no opponent.
    pub fn bye(self) -> ByeKind {
        match self.result {
            'u' | '+' | '1' | 'w' => ByeKind::Allocated,
            'f' => ByeKind::FullPoint,
            'h' | '=' | 'd' => ByeKind::HalfPoint,
            _ => ByeKind::ZeroPoint,
        }
    }

    /// Why the player has no game. `None` if they had no part in the round.
    fn why_no_game(self) -> Option<&'static str> {
        Some(match (self.opponent, self.result) {
            (Some(_), '+') => "won by forfeit, with no colours",
            (Some(_), '-') => "lost by forfeit, with no colours",
            (Some(_), _) => "paired with no colours",
            (None, ' ') => return None,
            (None, 'h' | '=' | 'd') => "half-point bye",
            (None, 'f') => "full-point bye",
            (None, 'u' | '+' | '1' | 'w') => "bye",
            (None, _) => "not paired",
        })
    }
}
