//! One shape for every breach of the rules: who acts, until when, and what follows.

use std::fmt;
use std::ops::Index;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::length;
use crate::time::Millis;

/// What a player can do wrong. Offences are counted for each player, kind and game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum OffenceKind {
    TouchMove,
    /// A piece that was let go is moved on to another square.
    MoveChanged,
    IllegalMove,
    DisplacedPieces,
    WrongSetup,
    ClockSetting,
    /// A press with no move.
    NoMove,
    /// A pawn left on the last rank at the press.
    PawnLeft,
    /// Knocking the clock over. Like the other kinds of conduct, only the TD can find it as fact.
    ClockKnocked,
    /// Keeping the opponent from pressing the clock.
    BlockedPress,
    /// Banging the clock.
    Banging,
    /// Distracting or annoying the opponent.
    Annoyance,
    /// Any breach with no entry of its own, such as a move out of turn: the standard penalty.
    Other,
}

impl OffenceKind {
    pub const ALL: [Self; 13] = [
        Self::TouchMove,
        Self::MoveChanged,
        Self::IllegalMove,
        Self::DisplacedPieces,
        Self::WrongSetup,
        Self::ClockSetting,
        Self::NoMove,
        Self::PawnLeft,
        Self::ClockKnocked,
        Self::BlockedPress,
        Self::Banging,
        Self::Annoyance,
        Self::Other,
    ];
}

/// A book's entry for each [`OffenceKind`], by which it can be indexed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Offences {
    pub touch_move: Offence,
    pub move_changed: Offence,
    pub illegal_move: Offence,
    pub displaced_pieces: Offence,
    pub wrong_setup: Offence,
    pub clock_setting: Offence,
    pub no_move: Offence,
    pub pawn_left: Offence,
    pub clock_knocked: Offence,
    pub blocked_press: Offence,
    pub banging: Offence,
    pub annoyance: Offence,
    pub other: Offence,
}

impl Index<OffenceKind> for Offences {
    type Output = Offence;

    fn index(&self, kind: OffenceKind) -> &Offence {
        match kind {
            OffenceKind::TouchMove => &self.touch_move,
            OffenceKind::MoveChanged => &self.move_changed,
            OffenceKind::IllegalMove => &self.illegal_move,
            OffenceKind::DisplacedPieces => &self.displaced_pieces,
            OffenceKind::WrongSetup => &self.wrong_setup,
            OffenceKind::ClockSetting => &self.clock_setting,
            OffenceKind::NoMove => &self.no_move,
            OffenceKind::PawnLeft => &self.pawn_left,
            OffenceKind::ClockKnocked => &self.clock_knocked,
            OffenceKind::BlockedPress => &self.blocked_press,
            OffenceKind::Banging => &self.banging,
            OffenceKind::Annoyance => &self.annoyance,
            OffenceKind::Other => &self.other,
        }
    }
}

/// How a book deals with one kind of offence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Offence {
    pub rule: String,
    acts: WhoActs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    acts_in_time_pressure: Option<WhoActs>,
    window: ClaimWindow,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    window_in_time_pressure: Option<ClaimWindow>,
    /// What is put right when a claim is upheld and the penalty does not end the game.
    pub remedy: Remedy,
    /// Going back also sets the clocks to what they showed then, before any penalty is added.
    /// Otherwise time that was used stays used.
    #[serde(default)]
    pub clocks_go_back: bool,
    /// For a player's first offence, second and so on. The last repeats; none means no penalty.
    pub penalties: Vec<Penalty>,
    /// The rule that gives the penalties, where that is not `rule`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty_rule: Option<String>,
    /// The rule that closes the window, where that is not `rule`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window_rule: Option<String>,
}

impl Offence {
    pub fn acts(&self, time_pressure: bool) -> WhoActs {
        let pressed = self.acts_in_time_pressure.filter(|_| time_pressure);
        pressed.unwrap_or(self.acts)
    }

    pub fn window(&self, time_pressure: bool) -> ClaimWindow {
        let pressed = self.window_in_time_pressure.filter(|_| time_pressure);
        pressed.unwrap_or(self.window)
    }

    /// The penalty for a player against whom `earlier` such offences were upheld in this game.
    pub fn penalty(&self, earlier: usize) -> Penalty {
        let step = self.penalties.get(earlier).or(self.penalties.last());
        step.copied().unwrap_or(Penalty::None)
    }
}

/// What the book lets the TD do about an alert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WhoActs {
    /// Step in unasked.
    Intervene,
    /// Say nothing until the opponent claims.
    #[serde(alias = "await-claim")]
    AwaitClaim,
    /// There is nothing to rule on unless a player asks.
    Inform,
}

/// How long an offence can be claimed, or corrected by the TD. Then it lapses and stands.
///
/// The claimant is the offender's opponent. Every window also closes when the game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub enum ClaimWindow {
    /// Until the claimant touches a piece on purpose.
    UntilTouch,
    /// Until the claimant lets go of a move, pressed or not.
    UntilMoveMade,
    /// Until the claimant completes a move, as `moves.completed_on` defines it.
    UntilMoveCompleted,
    /// Until both players have completed this many moves after the offence. For a wrong set-up or
    /// clock setting, that is from the start of the game.
    MovesEach(u32),
    WholeGame,
    /// The book does not enforce the rule.
    Never,
}

impl fmt::Display for ClaimWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UntilTouch => f.write_str("until-touch"),
            Self::UntilMoveMade => f.write_str("until-move-made"),
            Self::UntilMoveCompleted => f.write_str("until-move-completed"),
            Self::MovesEach(1) => f.write_str("1 move"),
            Self::MovesEach(moves) => write!(f, "{moves} moves"),
            Self::WholeGame => f.write_str("whole-game"),
            Self::Never => f.write_str("never"),
        }
    }
}

impl FromStr for ClaimWindow {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let moves = || {
            let count = text.strip_suffix("moves").or(text.strip_suffix("move"))?;
            let count = count.trim().parse().ok()?;
            (1..1000).contains(&count).then_some(Self::MovesEach(count))
        };
        match text {
            "until-touch" => Ok(Self::UntilTouch),
            "until-move-made" => Ok(Self::UntilMoveMade),
            "until-move-completed" => Ok(Self::UntilMoveCompleted),
            "whole-game" => Ok(Self::WholeGame),
 "never" => Ok(Self::Never),
            _ => moves().ok_or_else(|| {
                format!(
                    "{text:?} is not a claim window; write \"until-touch\", \"until-move-made\", \
                     \"until-move-completed\", \"whole-game\", \"never\" or a count such as \"10 moves\""
                )
            }),
        }
    }
}

/// What is put back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// Play goes on as it stands.
    None,
    /// Back to the position before the offending move, which is played again under touch-move.
    ReplayMove,
    /// Back to the position that the offender's move should have left: the piece on the square
    /// where it was first let go, displaced pieces on their own, a new piece for the pawn. The
    /// opponent is to move.
    CorrectPosition,
    /// The game starts again from the right position.
    Restart,
    /// The TD sets the clock right, and play goes on.
    CorrectClock,
}

/// One step of a ladder of penalties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub enum Penalty {
    None,
    Warning,
    /// This much is added to the opponent's clock.
    Time(Millis),
    /// The offender loses, whatever is on the board.
    Loss,
    /// The offender loses, but draws if the opponent lacks the book's `flag.mating_material`.
    LossOrDraw,
}

impl Penalty {
    pub(crate) fn ends_game(self) -> bool {
        matches!(self, Self::Loss | Self::LossOrDraw)
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Warning => f.write_str("warning"),
            Self::Time(added) => f.write_str(&length::short(*added)),
            Self::Loss => f.write_str("loss"),
            Self::LossOrDraw => f.write_str("loss-or-draw"),
        }
    }
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text, length::parse(text)) {
            ("none", _) | (_, Some(0)) => Ok(Self::None),
            ("warning", _) => Ok(Self::Warning),
            ("loss", _) => Ok(Self::Loss),
            ("loss-or-draw", _) => Ok(Self::LossOrDraw),
            (_, Some(added)) => Ok(Self::Time(added)),
            (_, None) => Err(format!(
                "{text:?} is not a penalty; write \"none\", \"warning\", \"loss\", \
                 \"loss-or-draw\" or the opponent's extra time, such as \"2 min\" or \"30 s\""
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Book;

    fn ladder(book: &str, kind: OffenceKind) -> [String; 3] {
        let book = Book::named(book).unwrap();
        [0, 1, 2].map(|earlier| book.offence(kind).penalty(earlier).to_string())
    }

    #[test]
    fn the_last_step_of_a_ladder_repeats() {
        use OffenceKind::*;
        assert_eq!(
            ladder("palace-blitz", Annoyance),
            ["warning", "1 min", "1 min"]
        );
        assert_eq!(
            ladder("fide", IllegalMove),
            ["2 min", "loss-or-draw", "loss-or-draw"]
        );
        assert_eq!(
            ladder("fide-blitz", NoMove),
            ["1 min", "loss-or-draw", "loss-or-draw"]
        );
        assert_eq!(ladder("uschess", TouchMove), ["none"; 3]);
    }

    #[test]
    fn us_time_pressure_silences_the_td_and_shortens_the_window() {
        let illegal = Book::named("uscf-1999").unwrap().offences.illegal_move;
        assert_eq!(illegal.acts(false), WhoActs::Intervene);
        assert_eq!(illegal.acts(true), WhoActs::AwaitClaim);
        assert_eq!(illegal.window(false), ClaimWindow::MovesEach(10));
        assert_eq!(illegal.window(true), ClaimWindow::MovesEach(2));
    }

    #[test]
    fn us_blitz_keeps_none_of_the_regular_time_pressure_rules() {
        let book = Book::named("uschess-blitz").unwrap();
        assert!(!book.time_pressure.applies(Default::default(), 0));
    }
}
