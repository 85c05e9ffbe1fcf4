//! Everything that differs from one rule book to another.
//!
//! A resolved book is stored whole in traces and journals. So a field added after a release needs
//! `#[serde(default)]`, with the value that keeps the earlier behaviour.
//!
//! Every field named `rule` or `…_rule` is the book's own number, for citing.

use serde::de::Error;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    AlertKind, Allowance, ClaimWindow, Draws, EventTerms, FlagRules, Handicap, Offence,
    OffenceKind, Offences, StandingsRules, TimeControl, length,
};
use crate::chess::{BySide, Side};
use crate::time::Millis;

/// A rule book, with all that it extends filled in. The default is `palace-blitz`.
///
/// A book is either built in, or a club's TOML file that changes some of a built-in one:
///
/// ```
/// use boardwatch_core::rules::Book;
///
/// let fide = Book::named("fide").unwrap();
/// assert!(fide.handicap().is_none());
///
/// let text = r#"
///     extends = "fide-blitz"
///     offences.illegal-move.penalties = ["warning", "loss"]
/// "#;
/// let club = Book::parse(text, "tuesday.toml")?;
/// assert_eq!(club.name, "tuesday");
/// println!("{}", club.in_words());
///
/// let error = Book::parse("extends = 'fifa'", "club.toml").unwrap_err();
/// assert!(error.to_string().starts_with("club.toml, line 1"));
/// # Ok::<(), boardwatch_core::rules::BookError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Book {
    /// What `--rules` calls the book. For a club's file, the file's name unless it gives another.
    pub name: String,
    /// The book's name for people to read.
    pub title: String,
    /// Rules that no sensor can check, for the sheet on the wall.
    pub(crate) notes: Vec<String>,
    /// The kinds of alert that are never raised.
    #[serde(
        default,
        deserialize_with = "detectors",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub(crate) detectors_off: Vec<AlertKind>,
    /// The terms of every event that is played under this book, unless it gives others.
    #[serde(default, skip_serializing_if = "EventTerms::is_empty")]
    pub event: EventTerms,
    pub(crate) director: DirectorRules,
    pub(crate) time_pressure: TimePressure,
    pub(crate) moves: MoveRules,
    pub(crate) castling: CastlingRules,
    pub(crate) promotion: PromotionRules,
    pub(crate) offences: Offences,
    pub clock: ClockRules,
    pub(crate) flag: FlagRules,
    pub(crate) draws: Draws,
    #[serde(default, skip_serializing_if = "StandingsRules::is_default")]
    pub standings: StandingsRules,
    /// The handicap table. [`Book::handicap`] also heeds one that is switched off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) handicap: Option<Handicap>,
}

/// Reads the names of alerts about play. Trouble with the equipment cannot be switched off.
fn detectors<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<AlertKind>, D::Error> {
    let read = |name: &String| {
        let wire = name.replace('-', "_");
        match AlertKind::deserialize(StrDeserializer::<D::Error>::new(&wire)) {
            Ok(AlertKind::Other(_)) | Err(_) => Err(D::Error::custom(format!(
                "{name:?} is not a kind of alert; write one such as \"touch-move\" or \"clock-stopped\""
            ))),
            Ok(kind) if kind.is_trouble() => Err(D::Error::custom(format!(
                "{name:?} is trouble with the equipment, which cannot be switched off"
            ))),
            Ok(kind) => Ok(kind),
        }
    };
    Vec::<String>::deserialize(from)?.iter().map(read).collect()
}

impl Book {
    /// Whether alerts of this kind are raised.
    pub(crate) fn detects(&self, kind: AlertKind) -> bool {
        !self.detectors_off.contains(&kind)
    }

    /// The kind under which an offence is alerted, claimed and counted. FIDE makes an illegal
    /// move of a press with no move and of a pawn left on the last rank.
    pub(crate) fn counts_as(&self, kind: OffenceKind) -> OffenceKind {
        match kind {
            OffenceKind::NoMove if self.moves.no_move_is_illegal => OffenceKind::IllegalMove,
            OffenceKind::PawnLeft if self.promotion.pawn_left_is_illegal => {
                OffenceKind::IllegalMove
            }
            other => other,
        }
    }

    /// How an offence is dealt with, after [`Book::counts_as`]. The number of the narrower rule
    /// that was broken stays in `offences[kind].rule`.
    pub(crate) fn offence(&self, kind: OffenceKind) -> &Offence {
        &self.offences[self.counts_as(kind)]
    }

    /// The handicap table, if the book offers one.
    pub fn handicap(&self) -> Option<&Handicap> {
        self.handicap.as_ref().filter(|table| table.offered)
    }
}

/// The TD's own powers and duties.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DirectorRules {
    /// What lets the TD give a penalty unasked, overrule, or annul a game.
    pub rule: String,
    /// What to cite in denying a claim because the game is over.
    pub game_over_rule: String,
    /// A ruling that adds time reminds the TD to pick up the clock only if both players allow it.
    pub asks_before_picking_up_clock: bool,
}

/// When an offence's `…_in_time_pressure` values apply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TimePressure {
    /// It is time pressure when either player has less than this. `None` in a book with no such idea.
    #[serde(with = "length::or_none")]
    pub under: Option<Millis>,
    /// A delay or increment of this much or more rules time pressure out.
    #[serde(with = "length::or_none")]
    pub unless_per_move: Option<Millis>,
    pub rule: String,
}

impl TimePressure {
    /// Whether it is time pressure, with these times `left` and this delay or increment.
    pub fn applies(&self, left: BySide<Millis>, per_move: Millis) -> bool {
        let least = left.white.min(left.black);
        self.under.is_some_and(|limit| least < limit)
            && self.unless_per_move.is_none_or(|limit| per_move < limit)
    }
}

/// What makes a move, and what a touch obliges.
///
/// In every book the first piece touched that can move, or be taken, must be; and an illegal move
/// is complete only at the press.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct MoveRules {
    /// When a legal move is *completed*, for the claim windows. It is *made* on release anyhow.
    pub completed_on: Completion,
    pub completed_rule: String,
    /// Touching one's own piece and an opponent's that it can take obliges that very capture.
    /// Otherwise only the first of them binds.
    pub both_touched_fixes_capture: bool,
    pub both_touched_rule: String,
    /// What to cite when the TD dismisses a touch as an adjustment.
    pub adjusting_rule: String,
    /// What to cite when a move is illegal because the mover's king is in check after it.
    pub own_check_rule: String,
    /// A press with no move is an illegal move, and so a violation. Otherwise it is a notice.
    pub no_move_is_illegal: bool,
    /// Taking a king that was left in check is the taker's claim of that illegal move: no move
    /// and no offence. Otherwise it is an illegal move of its own. Where it is so, a player who
    /// steps beside the other king, and then claims the reply, loses.
    pub taking_king_claims: bool,
    pub taking_king_rule: String,
    /// If both kings are in check, or a pawn is on the last rank, and it is still so after the
    /// next move, the TD declares a draw.
    pub lasting_illegal_position_draws: bool,
    pub illegal_position_rule: String,
    /// How long a game begun with the colours reversed is started again, where that differs from a
    /// wrong set-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reversed_colours: Option<WindowRule>,
    /// How long a board that lies a quarter turn wrong is put right, where that differs likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sideways_board: Option<WindowRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WindowRule {
    pub window: ClaimWindow,
    pub rule: String,
}

/// The moment at which a legal move is completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Completion {
    /// When the piece is let go.
    Release,
    /// When the clock is pressed or, with no press, when the game goes on.
    Press,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CastlingRules {
    /// A player who touches the rook first may still castle. Otherwise the rook must move, and
    /// castling is a touch-move offence.
    pub rook_first: bool,
    pub rook_first_rule: String,
    /// Touching the king and then a rook obliges castling on that side, if it is legal. Otherwise
    /// any king move will do. Where that castling is illegal, every book obliges a king move, and
    /// frees the rook if the king has none.
    pub king_then_rook_binds: bool,
    pub king_then_rook_rule: String,
    /// A king set up on the queen's square may castle: two squares toward either rook, which lands
    /// on the square that the king crossed. Otherwise it may not castle.
    pub swapped_king: bool,
    pub swapped_king_rule: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PromotionRules {
    pub rule: String,
    /// A pawn left on the last rank at the press is an illegal move, and so a violation.
    /// Otherwise it is a notice.
    pub pawn_left_is_illegal: bool,
    /// A pawn left on the last rank is whatever piece its later moves need, a queen if in doubt.
    /// Otherwise it is a queen.
    pub spoken: bool,
    /// A promoted rook may be upside down, so it is a queen once it moves like one. Otherwise its
    /// diagonal move is illegal.
    pub upside_down_rook: bool,
}

/// What a book says of the clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ClockRules {
    /// The base time may be shortened by as many minutes as the delay has seconds.
    pub delay_may_shorten: bool,
    pub(crate) shortening_rule: String,
    /// What to cite when the clock is stopped in play, which summons the TD.
    pub(crate) stopped_rule: String,
    /// Before a round, warn of a control that ends in sudden death with no delay or increment.
    pub(crate) prefers_delay: bool,
    pub(crate) delay_rule: String,
    /// What to cite when Black's clock is started before White has moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first_press_rule: Option<String>,
    /// The rule by which two late players share the time that has gone, if the book has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) both_late_rule: Option<String>,
}

impl ClockRules {
    /// What to tell the TD before a round, if the book would rather that `control` had a delay.
    pub fn readiness_warning(&self, control: Option<&TimeControl>) -> Option<String> {
        let lacks_delay = |allowance: &Allowance| {
            allowance.ends_in_sudden_death() && allowance.per_move(u32::MAX) == 0
        };
        let is_bare = control
            .is_none_or(|control| Side::BOTH.iter().any(|&side| lacks_delay(&control[side])));
        (self.prefers_delay && is_bare).then(|| {
            format!(
                "The game ends in sudden death with no delay. Rule {} prefers a clock with one.",
                self.delay_rule
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_pressure_needs_one_short_clock_and_little_time_a_move() {
        let pressure = Book::named("uschess").unwrap().time_pressure;
        let left = |white, black| BySide { white, black };
        assert!(pressure.applies(left(900_000, 299_000), 5_000));
        assert!(!pressure.applies(left(300_000, 300_000), 5_000));
        assert!(!pressure.applies(left(1_000, 1_000), 30_000));
        let fide = Book::named("fide").unwrap().time_pressure;
        assert!(!fide.applies(left(1_000, 1_000), 0));
    }

    #[test]
    fn only_fide_counts_a_bare_press_and_a_left_pawn_as_illegal_moves() {
        for book in Book::built_in() {
            for kind in [OffenceKind::NoMove, OffenceKind::PawnLeft] {
                let illegal = book.offence(kind) == &book.offences.illegal_move;
                assert_eq!(illegal, book.name.starts_with("fide"), "{}", book.name);
            }
        }
    }
}
