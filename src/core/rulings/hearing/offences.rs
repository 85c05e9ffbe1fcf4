//! Claims that the opponent has broken a rule: whether the record bears them out, and in time.

use shakmaty::{Board, Role};

use super::Hearing;
use crate::chess::{Outcome, Side};
use crate::decoding::Line;
use crate::events::{AlertStatus, EndReason, Verdict};
use crate::rules::ClaimWindow;
use crate::rules::OffenceKind::{
    self, ClockSetting, DisplacedPieces, IllegalMove, MoveChanged, TouchMove, WrongSetup,
};
use crate::rulings::docket::{Course, Entry};
use crate::rulings::opinion::DraftRuling;
use crate::rulings::{Arbiter, GameContext};

impl Arbiter {
    pub(super) fn on_offence(
        &self,
        claimed: OffenceKind,
        hearing: &Hearing,
        game: GameContext,
    ) -> DraftRuling {
        let (book, side) = (game.book(), hearing.accused());
        let in_time = self.alert_in_time(claimed, side, game);
        if let Some(duty) = self
            .unplayed_touch(hearing, game)
            .filter(|_| claimed == TouchMove && in_time.is_none())
        {
            // No rule has been broken yet, so there is nothing to put back or to penalise.
            return hearing.finding(
                DraftRuling::upheld(&book.offences.touch_move.rule, duty),
                book,
            );
        }
        let entry = in_time.or_else(|| self.lapsed_alert(claimed, side, game));
        let offence = entry.and_then(|entry| entry.offence).unwrap_or(claimed);
        let found = match entry {
            Some(entry) => self.on_alert(entry, offence, hearing, game),
            None => self.with_no_alert(claimed, hearing, game),
        };
        let mut opinion = hearing.finding(found, book);
        if opinion.upheld == Some(true) {
            self.uphold(&mut opinion, offence, side, entry, game);
        } else if let Some(entry) = in_time.filter(|it| self.can_still_act(it, game)) {
            opinion
                .effect
                .settles
                .push((entry.id, AlertStatus::Dismissed));
        }
        opinion
    }

    /// The alerts of this kind against `side` that nothing has settled, oldest first.
    pub(in crate::rulings) fn alerts_against(
        &self,
        side: Side,
        kind: OffenceKind,
        game: GameContext,
    ) -> impl DoubleEndedIterator<Item = &Entry> {
        self.docket.entries().filter(move |entry| {
            entry.offence.map(|it| game.book().counts_as(it)) == Some(kind)
                && entry.side.is_none_or(|it| it == side)
                && self.decisions.settled(entry.id).is_none()
        })
    }

    /// The earliest alert that the claim could be about, of those that are in time.
    fn alert_in_time(&self, claimed: OffenceKind, side: Side, game: GameContext) -> Option<&Entry> {
        // Players do not tell these apart as a book does.
        let akin = match claimed {
            IllegalMove => Some(DisplacedPieces),
            DisplacedPieces => Some(IllegalMove),
            TouchMove => Some(MoveChanged),
            MoveChanged => Some(TouchMove),
            _ => None,
        };
        let in_time = |kind| {
            self.alerts_against(side, kind, game)
                .find(|it| it.is_claimable())
        };
        in_time(claimed).or_else(|| in_time(akin?))
    }

    fn lapsed_alert(&self, claimed: OffenceKind, side: Side, game: GameContext) -> Option<&Entry> {
        // A touch that has left no trace may be newer than one that has lapsed.
        let may_be_meant = |entry: &Entry| {
            !matches!(claimed, TouchMove | MoveChanged) || entry.ply + 1 >= game.line().len()
        };
        self.alerts_against(side, claimed, game)
            .rfind(|entry| entry.course == Course::TooLate && may_be_meant(entry))
    }

    /// What the accused, who is on move, is bound to play.
    fn unplayed_touch(&self, hearing: &Hearing, game: GameContext) -> Option<String> {
        let applies = game.line().position().turn() == hearing.accused()
            && hearing.claim.verdict != Some(Verdict::Incorrect)
            && !self.is_over()
            && self.has_touched(game);
        let touches = applies.then(|| game.follower.touches_after(game.line(), game.senses))?;
        touches.duty(game.book())
    }

    fn on_alert(
        &self,
        entry: &Entry,
        offence: OffenceKind,
        hearing: &Hearing,
        game: GameContext,
    ) -> DraftRuling {
        let (book, by) = (game.book(), hearing.claim.by);
        let rule = &book.offence(offence).rule;
        if !self.can_still_act(entry, game) {
            DraftRuling::game_over(book)
        } else if entry.course == Course::TooLate {
            let mut opinion = self.too_late(offence, by, game);
            opinion.sentences.insert(0, entry.account.clone());
            opinion
        } else if hearing.claim.verdict == Some(Verdict::Incorrect) {
            DraftRuling::by_verdict(hearing.claim.verdict, rule, "")
        } else if book.moves.taking_king_claims
            && offence == IllegalMove
            && is_king_trap(game.line().up_to(entry.ply.saturating_sub(1)))
        {
            let reason = format!("It was {by} who put the kings side by side.");
            let mut opinion = DraftRuling::denied(&book.moves.taking_king_rule, reason);
            opinion.end_game(
                Outcome::win_for(!by),
                EndReason::Infraction,
                format!("{by} loses."),
            );
            opinion
        } else {
            DraftRuling::upheld(entry.rule.as_ref().unwrap_or(rule), &entry.account)
        }
    }

    fn too_late(&self, offence: OffenceKind, by: Side, game: GameContext) -> DraftRuling {
        let (book, window) = (game.book(), self.windows(game).of(offence));
        let mut reason = format!(
            "The claim is too late: the book allows it only {}",
            window.in_words_for(by)
        );
        if window == ClaimWindow::UntilMoveCompleted {
            reason += &format!(" (rule {})", book.moves.completed_rule);
        }
        DraftRuling::denied(&book.offence(offence).rule, reason + ".")
    }

    fn with_no_alert(
        &self,
        kind: OffenceKind,
        hearing: &Hearing,
        game: GameContext,
    ) -> DraftRuling {
        let (rule, line) = (&game.book().offences[kind].rule, game.line());
        // A touch may be the one that the accused is making now.
        let has_window = match kind {
            TouchMove | MoveChanged => line.position().turn() != hearing.accused(),
            WrongSetup | ClockSetting => true,
            _ => false,
        };
        if self.is_over() {
            DraftRuling::game_over(game.book())
        } else if let Some(reason) = self.disproof(kind, hearing.accused(), game) {
            DraftRuling::denied(rule, reason)
        } else if has_window && self.windows(game).is_closed(kind, line.len()) {
            self.too_late(kind, hearing.claim.by, game)
        } else {
            DraftRuling::by_verdict(hearing.claim.verdict, rule, what_is_unknown(kind))
        }
    }

    /// What in the record shows that there was no such offence.
    fn disproof(&self, kind: OffenceKind, side: Side, game: GameContext) -> Option<String> {
        let (sheet, line) = (game.sheet(), game.line());
        let was_away = self.last_away.is_some_and(|plies| plies + 2 >= line.len());
        let watched = game.follower.is_live()
            && !was_away
            && !line.plies_back().take(2).any(|ply| ply.made.recovered);
        let start = match line.len() {
            0 => game.senses.board.sensed(),
            _ => line.up_to(0).position().board(),
        };
        Some(match kind {
            IllegalMove if watched => {
                format!("The record shows no illegal move by {side} that can still be claimed.")
            }
            DisplacedPieces if watched => {
                format!("The record shows the pieces in order when {side} pressed.")
            }
            WrongSetup if !sheet.is_given() && *start == Board::new() => {
                "The pieces were set up rightly.".to_owned()
            }
            ClockSetting if self.setting.is_known_right(game) => {
                "The clock started with the right times.".to_owned()
            }
            _ => return None,
        })
    }
}

fn what_is_unknown(kind: OffenceKind) -> &'static str {
    match kind {
        TouchMove => {
            "The record shows no lift that binds, but a touch can leave no trace. Was a piece touched?"
        }
        MoveChanged => {
            "The record shows no change after the press, and cannot show when a finger left a piece. Was it let go?"
        }
        WrongSetup => {
            "The record does not show how the game started. Were the pieces set up wrongly?"
        }
        ClockSetting => {
            "The record cannot show what the clock should have started with, or did. Was it set wrongly?"
        }
        IllegalMove | DisplacedPieces => {
            "The board was not being followed at the time. Is the claim right?"
        }
        _ => "Sensors cannot see conduct. Did it happen?",
    }
}

/// Whether the line's last move put a king beside the other.
fn is_king_trap(line: &Line) -> bool {
    line.last().is_some_and(|ply| {
        let other = line.position().board().king_of(!ply.side().color());
        ply.piece().is_some_and(|piece| piece.role == Role::King)
            && other.is_some_and(|king| king.distance(ply.mv().to) == 1)
    })
}
