//! The result that the players signal with the kings. It gives way to any other.

use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::Decisions;
use super::flags::Flags;
use crate::chess::{Outcome, Side};
use crate::events::{Alert, AlertKind, EndReason};
use crate::rules::Inquiry;

/// The result that follows from the signal, unless the game has one already.
pub fn result(
    signalled: Outcome,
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
    let by_book = match signalled {
        Outcome::WhiteWins => futile_resignation(Side::White, game),
        Outcome::BlackWins => futile_resignation(Side::Black, game),
        _ => flags
            .lost_on_time(decisions)
            .and_then(|side| late_agreement(side, game)),
    };
    let text = "The players signalled it with the kings.";
    Some(by_book.unwrap_or_else(|| Conclusion::new(signalled, EndReason::KingsSignal, text)))
}

/// The notice for a signal that differs from the game's result.
pub fn conflict(signalled: Outcome, decisions: &Decisions, game: GameContext) -> Option<Alert> {
    let Conclusion {
        result,
        reason,
        text,
    } = decisions.conclusion()?;
    (*result != signalled && *reason != EndReason::Annulled).then(|| {
        let account = format!("The kings signal {signalled}, but the result is {result}.");
        Alert::notice(AlertKind::ResultConflict, game.line().len(), account).advise(text)
    })
}

/// The loss that some books make of agreeing a draw after `side`'s flag has fallen.
fn late_agreement(side: Side, game: GameContext) -> Option<Conclusion> {
    let flag = &game.book().flag;
    let rule = &flag.late_agreement_rule;
    let text =
        format!("{side}'s flag had fallen, so it was too late to agree a draw (rule {rule}).");
    (!flag.late_agreement_stands)
        .then(|| Conclusion::new(Outcome::win_for(!side), EndReason::Flag, text))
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
