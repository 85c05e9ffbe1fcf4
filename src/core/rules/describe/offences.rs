//! The sheet's section on offences.

use std::fmt::Display;

use crate::rules::{Book, ClaimWindow, Offence, OffenceKind, Penalty, Remedy, WhoActs, in_words};

pub fn offences(book: &Book) -> Vec<String> {
    let has_pressure = book.time_pressure.under.is_some();
    let item = |kind| {
        let offence = &book.offences[kind];
        let mut sentences = vec![format!("{} ({}).", name(kind), offence.rule)];
        if offence.window(false) == ClaimWindow::Never {
            sentences.push("This is not enforced.".into());
        } else if book.counts_as(kind) != kind {
            sentences.push("It counts as an illegal move.".into());
        } else {
            sentences.push(format!("The TD {}.", handling(offence, false)));
            if has_pressure && handling(offence, true) != handling(offence, false) {
                sentences.push(format!(
                    "In time pressure the TD {}.",
                    handling(offence, true)
                ));
            }
            sentences.extend(consequences(offence));
        }
        sentences.join(" ")
    };
    OffenceKind::ALL.map(item).into()
}

fn name(kind: OffenceKind) -> &'static str {
    match kind {
        OffenceKind::TouchMove => "Touching one piece and moving another",
        OffenceKind::MoveChanged => "Changing a move after letting go",
        OffenceKind::IllegalMove => "An illegal move",
        OffenceKind::DisplacedPieces => "Pressing the clock with pieces out of place",
        OffenceKind::WrongSetup => "Pieces set up wrongly",
        OffenceKind::ClockSetting => "A clock set wrongly",
        OffenceKind::NoMove => "Pressing the clock without moving",
        OffenceKind::PawnLeft => "Leaving a pawn on the last rank",
        OffenceKind::ClockKnocked => "Knocking the clock over",
        OffenceKind::BlockedPress => "Keeping the opponent from pressing the clock",
        OffenceKind::Banging => "Banging the pieces or the clock",
        OffenceKind::Annoyance => "Annoying or distracting the opponent",
        OffenceKind::Other => "Any other breach",
    }
}

fn handling(offence: &Offence, time_pressure: bool) -> String {
    let who = match offence.acts(time_pressure) {
        WhoActs::Intervene => "may step in",
        WhoActs::AwaitClaim => "acts only on a claim, made",
        WhoActs::Inform => "acts only on an objection, made",
    };
    format!("{who} {}", offence.window(time_pressure).in_words())
}

fn consequences(offence: &Offence) -> Vec<String> {
    let mut sentences = Vec::new();
    let remedy = match offence.remedy {
        _ if offence.penalty(0).ends_game() => None,
        Remedy::None => None,
        Remedy::ReplayMove => Some("The move is played again"),
        Remedy::CorrectPosition => Some("The position is put right"),
        Remedy::Restart => Some("The game starts again"),
        Remedy::CorrectClock => Some("The clock is put right"),
    };
    let clocks = if offence.clocks_go_back {
        ", and the clocks go back"
    } else {
        ""
    };
    sentences.extend(remedy.map(|remedy| format!("{remedy}{clocks}.")));
    for (index, penalty) in offence.penalties.iter().enumerate() {
        let when = match (index, index + 1 == offence.penalties.len()) {
            (0, true) => "Penalty".to_owned(),
            (_, true) => "After that".to_owned(),
            (0, _) => "First time".to_owned(),
            (1, _) => "Second time".to_owned(),
            (2, _) => "Third time".to_owned(),
            _ => format!("Offence {}", index + 1),
        };
        sentences.push(format!("{when}: {}.", penalty.in_words()));
    }
    sentences
}

impl ClaimWindow {
    /// The window as a phrase to follow "It can be claimed". The opponent is the offender's.
    pub fn in_words(self) -> String {
        self.in_words_for("the opponent")
    }

    pub fn in_words_for(self, claimant: impl Display) -> String {
        match self {
            Self::UntilTouch => format!("before {claimant} touches a piece"),
            Self::UntilMoveMade => format!("before {claimant} makes a move"),
            Self::UntilMoveCompleted => format!("before {claimant} completes a move"),
            Self::MovesEach(1) => "before both players have completed a move".into(),
            Self::MovesEach(moves) => format!("within {moves} moves by each player"),
            Self::WholeGame => "at any time in the game".into(),
            Self::Never => "at no time".into(),
        }
    }
}

impl Penalty {
    /// The penalty as a phrase to follow "Penalty:".
    pub fn in_words(self) -> String {
        match self {
            Self::None => "none".into(),
            Self::Warning => "a warning".into(),
            Self::Time(added) => format!("the opponent gets {}", in_words(added)),
            Self::Loss => "the game is lost".into(),
            Self::LossOrDraw => {
                "the game is lost, or drawn if the opponent has no mating material".into()
            }
        }
    }
}
