//! What a TD says should have happened in a game, in a form that a replay can be held to. It has no
//! room for free text, and so none for a name.

use std::fmt;
use std::str::FromStr;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::{AlertKind, AlertLevel, EndReason, Event, EventKind, GameNumber, RulingId};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use shakmaty::san::SanPlus;

use super::evening::ReviewedGame;

const FORMS: &str = "no-alert:KIND:PLY, alert:KIND:PLY, alert:KIND:PLY:SIDE, uphold:RULING, \
    deny:RULING, move:PLY:SAN, result:RESULT or other";

/// It is written as in `no-alert:touch_move:12`.
#[derive(Clone, Debug, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub enum Answer {
    NoAlert(AlertKind, u32),
    Alert(AlertKind, u32, Option<Side>),
    Ruling(RulingId, bool),
    /// In SAN, with no mark of check.
    Move(u32, String),
    Result(Outcome),
    /// Something that the rest cannot say.
    Other,
}

/// What a variant with no fields is called in JSON, and so in configs.
pub fn json_name(variant: impl Serialize) -> String {
    let name = serde_json::json!(variant);
    name.as_str().unwrap_or_default().to_owned()
}

pub fn from_name<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}

fn without_check(san: &str) -> String {
    san.trim_end_matches(['+', '#']).to_owned()
}

impl FromStr for Answer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = |part: &str, what: &str| format!("`{part:.40}` is not {what}");
        let kind = |name: &str| {
            let known = from_name(name).filter(|it| !matches!(it, AlertKind::Other(_)));
            known.ok_or_else(|| wrong(name, "a kind of alert, such as touch_move"))
        };
        let ply = |ply: &str| {
            let number = ply.parse().ok().filter(|&it: &u32| it > 0);
            number.ok_or_else(|| wrong(ply, "a half-move's number, from 1"))
        };
        Ok(
            match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
                ["no-alert", name, at] => Self::NoAlert(kind(name)?, ply(at)?),
                ["alert", name, at] => Self::Alert(kind(name)?, ply(at)?, None),
                ["alert", name, at, side] => {
                    let side = from_name(side).ok_or_else(|| wrong(side, "white or black"))?;
                    Self::Alert(kind(name)?, ply(at)?, Some(side))
                }
                [verdict @ ("uphold" | "deny"), id] => {
                    let id = id.parse().map_err(|_| wrong(id, "a ruling's id"))?;
                    Self::Ruling(RulingId(id), verdict == "uphold")
                }
                ["move", at, san] => {
                    let read = san.replace('0', "O").parse::<SanPlus>();
                    let read = read.map_err(|_| wrong(san, "a move, such as Nf3 or O-O"))?;
                    Self::Move(ply(at)?, read.san.to_string())
                }
                ["result", result] => Self::Result(
                    from_name(result).ok_or_else(|| wrong(result, "1-0, 0-1, 1/2-1/2 or *"))?,
                ),
                ["other"] => Self::Other,
                _ => return Err(wrong(text, &format!("one of {FORMS}"))),
            },
        )
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAlert(kind, ply) => write!(f, "no-alert:{}:{ply}", json_name(kind)),
            Self::Alert(kind, ply, side) => {
                write!(f, "alert:{}:{ply}", json_name(kind))?;
                side.map_or(Ok(()), |side| write!(f, ":{}", json_name(side)))
            }
            Self::Ruling(id, true) => write!(f, "uphold:{id}"),
            Self::Ruling(id, false) => write!(f, "deny:{id}"),
            Self::Move(ply, san) => write!(f, "move:{ply}:{san}"),
            Self::Result(result) => write!(f, "result:{}", json_name(result)),
            Self::Other => write!(f, "other"),
        }
    }
}

impl Answer {
    /// What the TD's marks say of a game's alerts.
    pub fn of_marks(game: &ReviewedGame) -> Vec<Self> {
        let alerts = game.record.alerts.iter().map(|it| &it.alert);
        let marked = alerts.filter_map(|alert| {
            Some(match game.is_right(alert.id)? {
                true => Self::Alert(alert.kind, alert.ply, alert.side),
                false => Self::NoAlert(alert.kind, alert.ply),
            })
        });
        // A newer board's kind of alert could not be read back.
        (marked.filter(|it| it.to_string().parse::<Self>().is_ok())).collect()
    }

    /// Whether the two are about one and the same alert.
    pub fn is_about_same_alert(&self, other: &Self) -> bool {
        let about = |answer: &Self| match *answer {
            Self::NoAlert(kind, ply) | Self::Alert(kind, ply, _) => Some((kind, ply)),
            _ => None,
        };
        about(self).is_some() && about(self) == about(other)
    }

    pub fn in_words(&self) -> String {
        let alert = |kind| json_name(kind).replace('_', " ");
        match self {
            Self::NoAlert(kind, ply) => {
                format!(
                    "There should be no {} alert at half-move {ply}.",
                    alert(kind)
                )
            }
            Self::Alert(kind, ply, side) => {
                let against = side.map(|it| format!(" against {it}")).unwrap_or_default();
                format!(
                    "The {} alert{against} is due at half-move {ply}.",
                    alert(kind)
                )
            }
            Self::Ruling(id, true) => format!("The claim of ruling {id} should be upheld."),
            Self::Ruling(id, false) => format!("The claim of ruling {id} should be denied."),
            Self::Move(ply, san) => format!("Half-move {ply} was {san}."),
            Self::Result(result) => format!("The result should be {result}."),
            Self::Other => "Something else was wrong.".to_owned(),
        }
    }
}

/// What a replay made of one game, as far as answers can speak of it. What a TD entered is left
/// out, or a mistake that they had put right would pass for mended.
#[derive(Default)]
pub struct Judgement {
    pub game_number: GameNumber,
    alerts: Vec<(AlertKind, u32, Option<Side>, AlertLevel)>,
    rulings: Vec<(RulingId, Option<bool>)>,
    moves: Vec<(u32, String)>,
    result: Outcome,
}

impl Judgement {
    pub fn of_game(game_number: GameNumber) -> Self {
        Self {
            game_number,
            ..Self::default()
        }
    }

    pub fn apply(&mut self, event: &Event) {
        match &event.kind {
            _ if event.game_number != self.game_number => {}
            EventKind::Alert(it) => self.alerts.push((it.kind, it.ply, it.side, it.level)),
            EventKind::Ruling(ruling) => self.rulings.push((ruling.id, ruling.upheld)),
            EventKind::Move(made) => {
                self.moves.retain(|it| it.0 < made.ply);
                let entered = if made.entered { " (entered)" } else { "" };
                self.moves
                    .push((made.ply, without_check(&made.san) + entered));
            }
            EventKind::TakeBack { ply, .. } => self.moves.retain(|it| it.0 < *ply),
            EventKind::Result { result, reason, .. } => {
                use EndReason::{Annulled, Td, Withdrawn};
                if !matches!(reason, Td | Annulled | Withdrawn) {
                    self.result = *result;
                }
            }
            _ => {}
        }
    }

    pub fn bears_out(&self, answer: &Answer) -> bool {
        let raised = |kind, ply| {
            self.alerts
                .iter()
                .filter(move |it| (it.0, it.1) == (kind, ply))
        };
        match *answer {
            Answer::NoAlert(kind, ply) => raised(kind, ply).next().is_none(),
            Answer::Alert(kind, ply, side) => raised(kind, ply).any(|it| side.or(it.2) == it.2),
            Answer::Ruling(id, upheld) => self.rulings.contains(&(id, Some(upheld))),
            Answer::Move(ply, ref san) => self.moves.contains(&(ply, san.clone())),
            Answer::Result(result) => self.result == result,
            Answer::Other => false,
        }
    }

    /// The moves and then the violations, each in a word, for telling whether two runs agree.
    pub fn outline(&self) -> Vec<String> {
        let violations = self
            .alerts
            .iter()
            .filter(|it| it.3 == AlertLevel::Violation);
        let violations = violations.map(|it| Answer::Alert(it.0, it.1, it.2).to_string());
        self.moves
            .iter()
            .map(|it| it.1.clone())
            .chain(violations)
            .collect()
    }
}
