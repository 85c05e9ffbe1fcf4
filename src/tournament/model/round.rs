//! A round and its pairings, as they are stored.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use boardwatch_core::ActionId;
use boardwatch_core::chess::{BySide, Outcome, Side};
use boardwatch_core::rules::EventTerms;
use boardwatch_core::time::Moment;
use serde::{Deserialize, Serialize};

use super::hall::{HallSnapshot, HallTime};
use super::refusal::{Refused, refuse};
use super::scoresheet::Scoresheet;
use super::setup::Section;
use super::watching::DoubtKind;
use crate::games::{BoardNumber, GameKey, JournalId};
use crate::tournament::pairings::{ByeKind, ListedPlayer, Name, NameKey, RoundNumber, Score};

/// Names a pairing. No id is used twice, so a stale command cannot reach another pairing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PairingId(u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub number: RoundNumber,
    pub stage: RoundStage,
    /// The pairings in order of board. No two have one board.
    pub pairings: Vec<Pairing>,
    pub byes: Vec<Bye>,
    /// Boards that were out of touch when the TD changed who is due there. Until their backlog is
    /// in, the order of events does not say whose a game is.
    #[serde(rename = "unheard")]
    pub out_of_touch: BTreeSet<BoardNumber>,
    /// The journal in which each board last took its players. Any other is another Pi's.
    #[serde(default)]
    pub journals: BTreeMap<BoardNumber, JournalId>,
    #[serde(default)]
    pub unwatched_since: BTreeMap<BoardNumber, Moment>,
    /// Its boards that are known to have sensors. A hub that loses its journal forgets them.
    #[serde(default)]
    pub sensor_boards: BTreeSet<BoardNumber>,
    /// The program has been stopped since the round started.
    #[serde(default)]
    pub has_had_restart: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum RoundStage {
    Planned,
    Open { started: HallTime },
    Closed { started: HallTime, closed: HallTime },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bye {
    pub section: String,
    pub name: Name,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub id: PairingId,
    pub section: String,
    pub board: BoardNumber,
    /// The board in the file of pairings, which shows whether a later file means to move it.
    pub listed_board: Option<BoardNumber>,
    /// What has been added to the file's board numbers in its section.
    #[serde(default)]
    pub shift: i32,
    /// The players, by the colours that they were paired with.
    pub players: BySide<Competitor>,
    pub handicap_declined: bool,
    /// One game, or two in a double round.
    pub legs: Vec<Leg>,
    pub warnings: Vec<String>,
}

/// A player as they stood when their pairing began, which later changes to the roster leave alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Competitor {
    pub name: Name,
    /// The rating in the file of pairings.
    pub listed_rating: Option<u32>,
    pub rating: Option<u32>,
    pub games: Option<u32>,
    pub beginner: bool,
}

/// One game of a pairing. Its scores are by the colours on the board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Leg {
    /// The player who was paired with Black has White.
    pub reversed: bool,
    /// The boards' games that it was played as: more than one if it went on at another board.
    #[serde(rename = "parts")]
    pub segments: Vec<GameSegment>,
    /// The moves that a TD entered, since no board had them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scoresheet: Option<Scoresheet>,
    /// The score that the file of pairings gave.
    pub listed: Option<Score>,
    /// The terms that the file of pairings gave.
    #[serde(skip_serializing_if = "EventTerms::is_empty")]
    pub listed_terms: EventTerms,
    /// The file's terms and the section's, as they were when the game was last undecided.
    #[serde(skip_serializing_if = "EventTerms::is_empty")]
    pub terms: EventTerms,
    pub confirmed: Option<ConfirmedResult>,
    /// Its section as it was when it was played, once that has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played_under: Option<Section>,
    /// The game has been added to both players' club games.
    pub counted: bool,
    /// While it was awaited, its board was unwatched for as long as a game can take.
    pub unwatched: bool,
    /// Its board was unwatched for that long after its game had begun.
    pub interrupted: bool,
    /// The doubts about it that the TD has seen, and put away.
    pub noted: BTreeSet<DoubtKind>,
}

/// What one board saw of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSegment {
    #[serde(flatten)]
    pub game: GameKey,
    /// The plies up to this one were on the board before the game came to it.
    pub after_ply: u32,
    /// Where the game left the board.
    pub left: Option<Departure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub ply: u32,
    pub fen: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConfirmedResult {
    pub score: Score,
    pub td: String,
    /// The board's own result, if the board had to be sent another.
    pub replaced: Option<Outcome>,
    /// The results that the board was sent, oldest first.
    #[serde(default)]
    pub sent: Vec<ActionId>,
    /// The leg had no game at the time, or only a guess that was in play. So it is not the result of
    /// whichever it has now.
    #[serde(default)]
    pub before_game: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LegId {
    pub pairing: PairingId,
    /// 1, or 2 for the return game.
    pub game: usize,
}

impl Bye {
    pub fn kind(&self) -> ByeKind {
        ByeKind::named(&self.why)
    }
}

impl PairingId {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl fmt::Display for PairingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Round {
    pub fn new(number: RoundNumber) -> Self {
        Self {
            number,
            stage: RoundStage::Planned,
            pairings: Vec::new(),
            byes: Vec::new(),
            out_of_touch: BTreeSet::new(),
            journals: BTreeMap::new(),
            unwatched_since: BTreeMap::new(),
            sensor_boards: BTreeSet::new(),
            has_had_restart: false,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, RoundStage::Open { .. })
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, RoundStage::Closed { .. })
    }

    pub fn started(&self) -> Option<HallTime> {
        match self.stage {
            RoundStage::Planned => None,
            RoundStage::Open { started } | RoundStage::Closed { started, .. } => Some(started),
        }
    }

    pub fn is_double(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.legs.len() > 1)
    }

    pub fn at(&self, board: BoardNumber) -> Option<&Pairing> {
        self.pairings.iter().find(|pairing| pairing.board == board)
    }

    pub fn legs(&self) -> impl Iterator<Item = &Leg> {
        self.pairings.iter().flat_map(|pairing| &pairing.legs)
    }

    /// Starts the round, or reopens it.
    pub(super) fn start(&mut self, hall: &HallSnapshot) {
        let started = self.started().unwrap_or(hall.now);
        self.stage = RoundStage::Open { started };
        let legs = self.pairings.iter_mut().flat_map(|it| &mut it.legs);
        legs.filter(|it| it.is_awaited())
            .for_each(|it| it.played_under = None);
        self.note_sensor_boards(|board| hall.boards.contains_key(&board));
        self.note_out_of_touch(hall);
    }

    fn note_out_of_touch(&mut self, hall: &HallSnapshot) {
        let boards = self.pairings.iter().map(|pairing| pairing.board);
        self.out_of_touch
            .extend(boards.filter(|&board| !hall.is_caught_up(board)));
    }

    /// Refuses if any of its games are `unconfirmed`.
    pub(super) fn close(&mut self, unconfirmed: usize, hall: &HallSnapshot) -> Result<(), Refused> {
        let number = self.number;
        let Some(started) = self.started() else {
            return refuse(format!("Round {number} has not started."));
        };
        if unconfirmed > 0 {
            return refuse(format!(
                "Round {number} has no confirmed result for {unconfirmed} of its games."
            ));
        }
        if self.is_open() {
            let closed = hall.now;
            self.stage = RoundStage::Closed { started, closed };
            self.note_out_of_touch(hall);
        }
        Ok(())
    }

    pub(super) fn set_double(&mut self, double: bool) -> Result<(), Refused> {
        for Pairing { board, legs, .. } in &mut self.pairings {
            match &legs[..] {
                [first] if double => legs.push(first.return_game()),
                [_, second] if !double && second.has_begun() => {
                    return refuse(format!("The return game on board {board} has begun."));
                }
                [_, _] if !double => legs.truncate(1),
                _ => {}
            }
        }
        Ok(())
    }

    /// Moves a section's pairings, so that its top board is `first`.
    pub(super) fn number_from(&mut self, section: &str, first: BoardNumber) -> Result<(), Refused> {
        if self
            .pairings
            .iter()
            .any(|it| it.section == section && it.has_begun())
        {
            return refuse("Games of that section have begun. Move them one at a time.");
        }
        renumber(&mut self.pairings, section, first.get().into())?;
        self.pairings.sort_by_key(|pairing| pairing.board);
        Ok(())
    }
}

/// Shifts the boards of one section's pairings, so that the lowest is `first`.
pub fn renumber(pairings: &mut [Pairing], section: &str, first: u32) -> Result<(), Refused> {
    let own = pairings.iter().filter(|it| it.section == section);
    let lowest = own.map(|it| it.board.get()).min().unwrap_or(0);
    for pairing in pairings.iter_mut().filter(|it| it.section == section) {
        let board = u16::try_from(u32::from(pairing.board.get() - lowest) + first).ok();
        match board.and_then(BoardNumber::new) {
            Some(board) => {
                pairing.shift += i32::from(board.get()) - i32::from(pairing.board.get());
                pairing.board = board;
            }
            None => return refuse(format!("No board has a number over {}.", BoardNumber::MAX)),
        }
    }
    Ok(())
}

impl Pairing {
    pub fn legs(&self) -> impl Iterator<Item = (LegId, &Leg)> {
        let pairing = self.id;
        (1..)
            .map(move |game| LegId { pairing, game })
            .zip(&self.legs)
    }

    /// The games that are still to be played, in order.
    pub fn awaited(&self) -> impl Iterator<Item = (LegId, &Leg)> {
        self.legs().filter(|(_, leg)| leg.is_awaited())
    }

    /// The players as paired, White first.
    pub fn keys(&self) -> [NameKey; 2] {
        Side::BOTH.map(|side| self.players[side].name.key())
    }

    /// The board that it has unless it is moved by itself.
    pub fn given_board(&self) -> Option<BoardNumber> {
        let number = i32::from(self.listed_board?.get()) + self.shift;
        BoardNumber::new(number.try_into().ok()?)
    }

    /// Who has this colour in that game.
    pub fn player(&self, leg: &Leg, side: Side) -> &Competitor {
        &self.players[if leg.reversed { !side } else { side }]
    }

    pub(super) fn in_words(&self) -> String {
        format!("{} v {}", self.players.white.name, self.players.black.name)
    }

    pub fn has_begun(&self) -> bool {
        self.legs.iter().any(Leg::has_begun)
    }

    pub(super) fn leg_mut(&mut self, game: usize) -> Result<&mut Leg, Refused> {
        let leg = game
            .checked_sub(1)
            .and_then(|index| self.legs.get_mut(index));
        leg.ok_or_else(|| Refused(format!("That pairing has no game {game}.")))
    }

    /// Gives this player White in one game, unless they have it.
    pub(super) fn give_white(&mut self, game: usize, name: &Name) -> Result<(), Refused> {
        let reversed = self.leg_mut(game)?.reversed;
        match Side::BOTH.map(|side| self.players[side].name.key() == name.key()) {
            [false, false] => refuse(format!("{name} is not in that pairing.")),
            [_, was_black] if was_black == reversed => Ok(()),
            _ => self.swap_colours(game),
        }
    }

    /// Swaps the colours of one game, and of its return game if that has not begun.
    pub(super) fn swap_colours(&mut self, game: usize) -> Result<(), Refused> {
        let leg = self.leg_mut(game)?;
        if leg.confirmed.is_some() {
            return refuse("Take back the result first, since it goes by colour.");
        }
        (leg.reversed, leg.listed) = (!leg.reversed, None);
        if let [first, second] = &mut self.legs[..]
            && game == 1
            && second.is_awaited()
        {
            second.reversed = !first.reversed;
        }
        Ok(())
    }
}

impl Leg {
    pub fn has_begun(&self) -> bool {
        !self.segments.is_empty() || self.confirmed.is_some() || self.scoresheet.is_some()
    }

    pub fn is_awaited(&self) -> bool {
        !self.has_begun() && self.listed.is_none()
    }

    pub fn is_forfeit(&self) -> bool {
        self.confirmed_score().is_some_and(Score::is_forfeit)
    }

    /// Whether it is known to have been played, and no board's game is its.
    pub fn lacks_its_game(&self) -> bool {
        let score = self.confirmed_score().or(self.listed);
        self.segments.is_empty() && score.is_some_and(|it| !it.is_forfeit())
    }

    pub(super) fn has_told_its_board(&self) -> bool {
        (self.confirmed.as_ref()).is_some_and(|it| it.replaced.is_some())
    }

    /// The game that decides the leg, unless play has left one board and not reached another.
    pub fn game(&self) -> Option<&GameKey> {
        let last = self.segments.last().filter(|it| it.left.is_none());
        last.map(|segment| &segment.game)
    }

    /// Where the game stands, while it is on its way to another board.
    pub fn departure(&self) -> Option<&Departure> {
        let left = self.segments.last()?.left.as_ref();
        left.filter(|_| self.confirmed.is_none())
    }

    pub fn confirmed_score(&self) -> Option<Score> {
        self.confirmed.as_ref().map(|confirmed| confirmed.score)
    }

    pub fn return_game(&self) -> Self {
        Self {
            reversed: !self.reversed,
            listed_terms: self.listed_terms,
            ..Self::default()
        }
    }
}

impl GameSegment {
    pub fn whole(game: &GameKey) -> Self {
        Self {
            game: game.clone(),
            after_ply: 0,
            left: None,
        }
    }
}

impl From<&ListedPlayer> for Competitor {
    fn from(listed: &ListedPlayer) -> Self {
        Self {
            name: listed.name.clone(),
            listed_rating: listed.rating,
            rating: listed.rating,
            games: None,
            beginner: false,
        }
    }
}
