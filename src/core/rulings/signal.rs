//! The result that the players signal with the kings, or with a result piece. It gives way to any other.

use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::Decisions;
use super::flags::Flags;
use super::observations::was_joined_late;
use crate::chess::{Outcome, Side};
use crate::events::{Alert, AlertKind, EndReason};
use crate::rules::{Inquiry, WhoActs};

/// What the players have put on the board to signal a result.
#[derive(Clone, Copy)]
pub enum SignalledBy {
    Kings,
    ResultPiece,
}

/// The result that follows from the signal, unless the game has one already.
pub fn result(
    signalled: Outcome,
    by: SignalledBy,
    decisions: &Decisions,
    flags: &Flags,
    game: GameContext,
) -> Option<Conclusion> {
    // The players may correct their own signal, but nothing else.
    if decisions
        .conclusion()
        .is_some_and(|it| it.reason != EndReason::KingsSignal)
    {
        return None;
    }
    if let Some(doubt) = against_a_flag(signalled, decisions, flags, game)
        .or_else(|| early_agreement(signalled, game))
    {
        return Some(Conclusion::new(
            Outcome::Unknown,
            EndReason::KingsSignal,
            doubt,
        ));
    }
    let by_book = match signalled {
        Outcome::WhiteWins => futile_resignation(Side::White, game),
        Outcome::BlackWins => futile_resignation(Side::Black, game),
        _ => None,
    };
    let text = match by {
        SignalledBy::Kings => "The players signalled it with the kings.",
        SignalledBy::ResultPiece => "The players signalled it with a result piece.",
    };
    Some(by_book.unwrap_or_else(|| Conclusion::new(signalled, EndReason::KingsSignal, text)))
}

/// The notice for a signal that differs from the game's result.
pub fn conflict(
    signalled: Outcome,
    by: SignalledBy,
    decisions: &Decisions,
    game: GameContext,
) -> Option<Alert> {
    let conclusion = decisions.conclusion()?;
    let scored = |outcome| game.terms.event.scored(outcome);
    (scored(conclusion.result) != scored(signalled) && conclusion.reason != EndReason::Annulled)
        .then(|| {
            let (but, action) = match conclusion.is_left_to_td() {
                true => ("that needs the TD".to_owned(), WhoActs::Intervene),
                false => (
                    format!("the result is {}", scored(conclusion.result)),
                    WhoActs::Inform,
                ),
            };
            let account = match by {
                SignalledBy::Kings => format!("The kings signal {signalled}, but {but}."),
                SignalledBy::ResultPiece => {
                    format!("A result piece signals {signalled}, but {but}.")
                }
            };
            let notice = Alert::notice(AlertKind::ResultConflict, game.line().len(), account);
            Alert {
                action,
                ..notice.advise(&conclusion.text)
            }
        })
}

/// Why the TD must decide, if a claim on a fallen flag would give another result than the signal.
fn against_a_flag(
    signalled: Outcome,
    decisions: &Decisions,
    flags: &Flags,
    game: GameContext,
) -> Option<String> {
    let flag = &game.book().flag;
    let scored = |outcome| game.terms.event.scored(outcome);
    let (side, result) = flags
        .unclaimed(decisions, game)
        .map(|(side, result)| (side, scored(result)))
        .find(|it| it.1 != scored(signalled))?;
    let seen = format!("{side}'s flag had fallen, and a claim would give {result}.");
    match signalled {
        Outcome::Draw if flag.late_agreement_stands => None,
        Outcome::Draw => Some(format!(
            "{seen} A draw cannot be agreed after that (rule {}). Enter a claim or the result.",
            flag.late_agreement_rule
        )),
        _ => Some(format!(
            "{seen} Ask the players, and enter a claim or the result."
        )),
    }
}

/// Why the TD must decide, if a draw is agreed sooner than the event or the book allows.
fn early_agreement(signalled: Outcome, game: GameContext) -> Option<String> {
    let (after_moves, rule) = match game.terms.event.agreed_draw_after {
        Some(moves) => (moves.into(), "the event's terms".to_owned()),
        None => (game.book().draws.agreement.as_ref())
            .map(|it| (it.after_moves, format!("rule {}", it.rule)))?,
    };
    let made = game.line().position().fullmoves().saturating_sub(1);
    let is_early = signalled == Outcome::Draw && made < after_moves && !was_joined_late(game);
    is_early.then(|| {
        format!(
            "A draw can be agreed only once both have made move {after_moves}, and the record is \
             short of that ({rule}). Enter the result, or * to have them play on."
        )
    })
}

/// The draw that some books make of resigning to a `winner` who plainly cannot mate.
fn futile_resignation(winner: Side, game: GameContext) -> Option<Conclusion> {
    let (book, position) = (game.book(), game.line().position());
    let inquire = || book.flag.mating_material.inquire(&position.setup(), winner);
    let is_futile = book.draws.resigning_may_draw
        && matches!(inquire(), Inquiry::Settled(answer) if answer.known() == Some(false));
    let rule = &book.draws.resigning_rule;
    let text = format!("{winner} cannot mate, so resigning is a draw (rule {rule}).");
    is_futile.then(|| Conclusion::new(Outcome::Draw, EndReason::NoMatingMaterial, text))
}
