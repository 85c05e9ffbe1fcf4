//! The result that the players signal with the kings. It gives way to any other.

use super::conclusion::Conclusion;
use super::{Arbiter, GameContext};
use crate::chess::{Outcome, Side};
use crate::events::{Alert, AlertKind, EndReason, EventSink};
use crate::rules::Inquiry;

impl Arbiter {
    pub(super) fn hear_signal(
        &mut self,
        signalled: Outcome,
        game: GameContext,
        clerk: &mut EventSink,
    ) {
        // The players may correct their own signal, but nothing else.
        if self
            .conclusion()
            .is_none_or(|it| it.reason == EndReason::KingsSignal)
        {
            let by_book = match signalled {
                Outcome::WhiteWins => futile_resignation(Side::White, game),
                Outcome::BlackWins => futile_resignation(Side::Black, game),
                _ => self.late_agreement(game),
            };
            let text = "The players signalled it with the kings.";
            let as_signalled = Conclusion::new(signalled, EndReason::KingsSignal, text);
            self.decisions.declare(by_book.unwrap_or(as_signalled));
        }
        let conflicts =
            |it: &&Conclusion| it.result != signalled && it.reason != EndReason::Annulled;
        if let Some(Conclusion { result, text, .. }) = self.conclusion().filter(conflicts) {
            let account = format!("The kings signal {signalled}, but the result is {result}.");
            let notice = Alert::notice(AlertKind::ResultConflict, game.line().len(), account);
            self.raise_notice(notice.advise(text), game, clerk);
        }
    }

    fn late_agreement(&self, game: GameContext) -> Option<Conclusion> {
        let flag = &game.book().flag;
        let side = self
            .lost_on_time()
            .filter(|_| !flag.late_agreement_stands)?;
        let rule = &flag.late_agreement_rule;
        let text =
            format!("{side}'s flag had fallen, so it was too late to agree a draw (rule {rule}).");
        Some(Conclusion::new(
            Outcome::win_for(!side),
            EndReason::Flag,
            text,
        ))
    }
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
