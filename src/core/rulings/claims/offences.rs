//! Claims that a rule has been broken: what each is about, whether it is in time, and what the
//! record says of it.

use shakmaty::Role;

use super::remedies::{UpheldOffence, moves_left, uphold};
use super::sightings::{board_fit, differences_in_words, handling_in_words};
use super::{Facts, OpenClaim};
use crate::chess::{Outcome, Side};
use crate::decoding::{Line, Ply};
use crate::events::{AlertKind, AlertStatus, EndReason, Verdict};
use crate::rules::OffenceKind::{
    self, ClockSetting, DisplacedPieces, IllegalMove, MoveChanged, TouchMove, WrongSetup,
};
use crate::rules::{ClaimWindow, WhoActs};
use crate::rulings::alert_log::{LoggedAlert, SubjectState};
use crate::rulings::draft::DraftRuling;
use crate::rulings::fact::Fact;
use crate::rulings::placement;
use crate::time::Moment;

/// What a claim is taken to be about.
struct Subject<'a> {
    offence: OffenceKind,
    side: Side,
    ply: u32,
    alert: Option<&'a LoggedAlert>,
    /// Whether the offence was committed.
    fact: Fact,
}

pub fn rule_on(claimed: OffenceKind, open: &OpenClaim, facts: Facts) -> DraftRuling {
    let book = facts.book();
    if book.offences[claimed].window(false) == ClaimWindow::Never {
        let reason = "This book does not enforce that rule.";
        return open.finding(
            DraftRuling::denied(&book.offences[claimed].rule, reason),
            book,
        );
    }
    let in_time = alert_in_time(claimed, open.accused(), facts);
    if claimed == WrongSetup
        && in_time.is_none()
        && let Some(draft) = sideways_board(open, facts)
    {
        return draft;
    }
    if claimed == TouchMove
        && in_time.is_none()
        && let Some(duty) = unplayed_touch(open, facts)
    {
        // No rule has been broken yet, so there is nothing to put back or to penalise.
        let (fact, rule) = (Fact::Proved(duty), &book.offences.touch_move.rule);
        return open.finding(DraftRuling::on(fact, open.claim.verdict, rule), book);
    }
    let subject = in_time
        .map(|alert| Subject::of_alert(alert, open.accused(), facts))
        .or_else(|| unjudged(claimed, open.accused(), facts))
        .or_else(|| own_offence(claimed, open.claim.by, facts))
        .or_else(|| lapsed(claimed, open.accused(), facts))
        .unwrap_or_else(|| unrecorded(claimed, open.accused(), facts));
    let bar = subject.bar(open, facts);
    let is_barred = bar.is_some();
    let mut draft = open.finding(bar.unwrap_or_else(|| subject.find(open, facts)), book);
    let Subject {
        offence,
        side,
        ply,
        alert,
        ..
    } = subject;
    if draft.upheld == Some(true) {
        uphold(
            &mut draft,
            UpheldOffence {
                offence,
                side,
                ply,
                alert,
            },
            facts,
        );
    } else if !is_barred && matches!(subject.fact, Fact::Disproved(_)) {
        // A move that is not complete can be put right, and can still become an offence.
        let unfinished = facts
            .line()
            .last()
            .filter(|it| it.number() == ply && !it.legal);
        draft
            .sentences
            .extend(unfinished.and_then(|it| moves_left(it, book)));
    } else if !is_barred || in_time.is_some_and(|it| facts.can_act_on(it)) {
        let is_unpressed = |it: &&Ply| it.number() == ply && !it.legal && !it.is_pressed();
        if let Some(illegal) = facts.line().last().filter(is_unpressed)
            && draft.upheld == Some(false)
            && !is_barred
        {
            let written = illegal.written();
            draft.add(format!(
                "If {written} is on the board, it is put right at no cost."
            ));
            draft.sentences.extend(moves_left(illegal, book));
        }
        draft.settle(alert.map(|it| it.id), AlertStatus::Dismissed);
    }
    draft
}

impl<'a> Subject<'a> {
    fn of_alert(alert: &'a LoggedAlert, side: Side, facts: Facts) -> Self {
        let offence = alert.offence.unwrap_or(IllegalMove);
        let mut fact = Fact::Proved(alert.account.clone());
        if matches!(offence, IllegalMove | DisplacedPieces) && alert.subject == SubjectState::Stands
        {
            fact = fact.and(completion(alert.ply, side, facts));
        }
        Self {
            offence,
            side,
            ply: alert.ply,
            alert: Some(alert),
            fact,
        }
    }

    /// The denial of a claim that no finding of fact can save.
    fn bar(&self, open: &OpenClaim, facts: Facts) -> Option<DraftRuling> {
        let (book, by) = (facts.book(), open.claim.by);
        let is_over = match self.alert {
            Some(alert) => !facts.can_act_on(alert),
            None => facts.decisions.is_over(),
        };
        if is_over {
            return Some(DraftRuling::game_over(book));
        }
        // A claim that the record disproves is better told so than that it is late.
        let is_moot =
            matches!(self.fact, Fact::Disproved(_)) && open.claim.verdict != Some(Verdict::Correct);
        let (window, rule) = self.window(facts);
        let is_late = match self.alert.filter(|it| it.offence.is_some()) {
            Some(alert) => alert.subject == SubjectState::TooLate,
            None => !is_moot && facts.windows().has_passed(window, self.offence, self.ply),
        };
        if is_late {
            let mut draft = too_late(window, rule, by, facts);
            draft
                .sentences
                .splice(..0, self.alert.map(|it| it.account.clone()));
            return Some(draft);
        }
        let is_trap = book.moves.taking_king_claims
            && self.offence == IllegalMove
            && open.claim.verdict != Some(Verdict::Incorrect)
            && is_king_trap(facts.line().up_to(self.ply.saturating_sub(1)));
        is_trap.then(|| {
            let reason = format!("It was {by} who put the kings side by side.");
            let mut draft = DraftRuling::denied(&book.moves.taking_king_rule, reason);
            draft.end_game(
                Outcome::win_for(!by),
                EndReason::Infraction,
                format!("{by} loses."),
            );
            draft
        })
    }

    /// How long this can be claimed, and the rule that says so.
    fn window<'b>(&self, facts: Facts<'b>) -> (ClaimWindow, &'b str) {
        let (book, windows) = (facts.book(), facts.windows());
        // With the pieces right, what can still be wrong is who has which colour.
        let is_colours = self.offence == WrongSetup && matches!(self.fact, Fact::Disproved(_));
        match book.moves.reversed_colours.as_ref().filter(|_| is_colours) {
            Some(colours) => (colours.window, &colours.rule),
            None => (windows.of(self.offence), windows.rule_of(self.offence)),
        }
    }

    fn find(&self, open: &OpenClaim, facts: Facts) -> DraftRuling {
        let book = facts.book();
        let rule = match (self.alert.and_then(|it| it.rule.as_deref()), self.offence) {
            (Some(rule), _) => rule,
            (None, WrongSetup) if open.claim.verdict == Some(Verdict::Correct) => {
                self.window(facts).1
            }
            (None, offence) => &book.offence(offence).rule,
        };
        let mut draft = DraftRuling::on(self.fact.clone(), open.claim.verdict, rule);
        if self.side == open.claim.by {
            draft
                .sentences
                .insert(0, format!("The offence on record is {}'s own.", self.side));
        }
        draft
    }
}

/// The ruling on a board that lies a quarter turn wrong, if the TD has yet to deal with that.
fn sideways_board(open: &OpenClaim, facts: Facts) -> Option<DraftRuling> {
    let alert = facts.alerts.get(facts.placement.alert?)?;
    if facts.decisions.settled(alert.id).is_some() || facts.decisions.is_over() {
        return None;
    }
    let (window, rule) = placement::window_and_rule(facts.book());
    let found = match alert.subject {
        SubjectState::TooLate => too_late(window, rule, open.claim.by, facts),
        _ => DraftRuling::on(
            Fact::Proved(alert.account.clone()),
            open.claim.verdict,
            rule,
        ),
    };
    let mut draft = open.finding(found, facts.book());
    if draft.upheld == Some(true) {
        draft.add(placement::REMEDY);
        draft.settle(Some(alert.id), AlertStatus::Resolved);
    }
    Some(draft)
}

/// Whether `side` has completed ply `number`, as only a press or a reply does for an illegal move.
fn completion(number: u32, side: Side, facts: Facts) -> Fact {
    let line = facts.line();
    // The record may have paired a press with no ply, as when it was pressed back at once.
    let since = line
        .up_to(number)
        .last()
        .map_or(Moment::LONG_AGO, |it| it.made.landed);
    let earlier = line
        .ply(number.saturating_sub(2))
        .and_then(|it| it.made.press);
    let mut presses = facts.game.sensors.clock.presses_from(since);
    let has_pressed = line.len() > 0 && presses.any(|it| it.side == side && Some(*it) != earlier);
    if has_pressed || line.ply(number).is_some_and(Ply::is_pressed) || line.len() > number {
        Fact::Proved(String::new())
    } else if facts.observations.awaits_press_by(side) {
        let rule = &facts.book().moves.completed_rule;
        Fact::Disproved(format!(
            "{side} has not pressed the clock, so the move is not complete and can be put right \
             at no cost (rule {rule})."
        ))
    } else {
        Fact::unknown(
            "No clock shows a press.",
            format!("Had {side} pressed the clock?"),
        )
    }
}

/// The earliest alert that the claim could be about, of those that are in time.
fn alert_in_time(claimed: OffenceKind, side: Side, facts: Facts<'_>) -> Option<&LoggedAlert> {
    // Players do not tell these apart as a book does.
    let similar = match claimed {
        IllegalMove => Some(DisplacedPieces),
        DisplacedPieces => Some(IllegalMove),
        TouchMove => Some(MoveChanged),
        MoveChanged => Some(TouchMove),
        _ => None,
    };
    let in_time = |kind| {
        facts
            .alerts_against(side, kind)
            .find(|it| it.is_claimable())
    };
    in_time(claimed).or_else(|| in_time(similar?))
}

/// The claimant's own offence, in a book that has it put right whoever points it out.
fn own_offence(claimed: OffenceKind, by: Side, facts: Facts<'_>) -> Option<Subject<'_>> {
    let is_corrected = matches!(claimed, IllegalMove | DisplacedPieces)
        && facts.book().offence(claimed).acts(false) == WhoActs::Intervene;
    let alert = alert_in_time(claimed, by, facts).filter(|_| is_corrected)?;
    Some(Subject::of_alert(alert, by, facts))
}

fn lapsed(claimed: OffenceKind, side: Side, facts: Facts<'_>) -> Option<Subject<'_>> {
    // A touch that has left no trace may be newer than one that has lapsed.
    let may_be_meant = |alert: &LoggedAlert| {
        !matches!(claimed, TouchMove | MoveChanged) || alert.ply + 1 >= facts.line().len()
    };
    let mut alerts = facts.alerts_against(side, claimed);
    let alert = alerts.rfind(|it| it.subject == SubjectState::TooLate && may_be_meant(it))?;
    Some(Subject::of_alert(alert, side, facts))
}

/// Something wrong, on the record or on the board, that has not been held against anyone.
fn unjudged(claimed: OffenceKind, side: Side, facts: Facts<'_>) -> Option<Subject<'_>> {
    if !matches!(claimed, IllegalMove | DisplacedPieces) {
        return None;
    }
    let (line, windows) = (facts.line(), facts.windows());
    let alerts_on = |ply: u32| {
        let is_its = move |it: &&LoggedAlert| it.kind == AlertKind::IllegalMove && it.ply == ply;
        facts
            .alerts
            .iter()
            .filter(is_its)
            .filter(|it| it.subject != SubjectState::Misread)
    };
    let is_open = |ply: &&Ply| {
        let is_judged = |it: &LoggedAlert| {
            it.is_about(ply) && (it.offence.is_some() || facts.decisions.settled(it.id).is_some())
        };
        ply.side() == side
            && !ply.legal
            && !windows.is_closed(IllegalMove, ply.number())
            && !alerts_on(ply.number()).any(is_judged)
    };
    if let Some(ply) = line.plies_back().filter(is_open).last() {
        let (number, seen) = (ply.number(), format!("{side} played {}", ply.written()));
        let fact = match completion(number, side, facts) {
            Fact::Proved(_) => Fact::unknown(
                format!("By the sensors, which may have missed something, {seen}."),
                "Was that the move, and was it illegal?",
            ),
            open => Fact::Proved(format!("{seen}, which is illegal.")).and(open),
        };
        let alert = alerts_on(number).rfind(|it| it.is_about(ply));
        return Some(Subject {
            offence: IllegalMove,
            side,
            ply: number,
            alert,
            fact,
        });
    }
    // An empty square alone is no illegal move: the piece may be in someone's hand.
    let fit = board_fit(facts).filter(|it| claimed == DisplacedPieces || it.strays.any())?;
    let ply = line.len() + u32::from(line.position().turn() == side);
    let question = format!("Had {side} pressed the clock with the pieces so?");
    let fact = Fact::unknown(differences_in_words(fit), question);
    let fact = match facts.game.tracker.is_live() {
        true => fact.and(completion(ply, side, facts)),
        false => fact,
    };
    Some(Subject {
        offence: claimed,
        side,
        ply,
        alert: None,
        fact,
    })
}

/// A claim that nothing on record bears out. It is taken to be about `side`'s latest turn.
fn unrecorded(offence: OffenceKind, side: Side, facts: Facts<'_>) -> Subject<'_> {
    let line = facts.line();
    let ply = match (line.position().turn() == side, offence) {
        // The board is not being followed, so the turn may be any that has come since.
        _ if !facts.game.tracker.is_live() => line.len() + 1,
        (false, _) => line.len(),
        (true, IllegalMove | DisplacedPieces) if line.len() > 1 => line.len() - 1,
        // A touch may be the one that the accused is making now.
        (true, _) => line.len() + 1,
    };
    let handling = |nothing: &str, question: &str| {
        let mut seen = handling_in_words(ply, facts);
        seen.push(nothing.to_owned());
        Fact::unknown(seen.join(" "), question)
    };
    let fact = match offence {
        TouchMove => handling(
            "The record shows no lift that binds, but a touch can leave no trace.",
            "Was a piece touched?",
        ),
        MoveChanged => handling(
            "The record shows no change after a press, and cannot show when a finger left a piece.",
            "Was it let go?",
        ),
        IllegalMove | DisplacedPieces => play_was_sound(offence, side, facts),
        WrongSetup => set_up_wrongly(facts),
        ClockSetting => clock_is_wrong(facts),
        _ => Fact::unknown("Sensors cannot see conduct.", "Did it happen?"),
    };
    Subject {
        offence,
        side,
        ply,
        alert: None,
        fact,
    }
}

fn play_was_sound(offence: OffenceKind, side: Side, facts: Facts) -> Fact {
    let last_moves = facts.line().len().saturating_sub(2);
    let question = match offence {
        IllegalMove => format!("Did {side} complete an illegal move?"),
        _ => format!("Did {side} press the clock with a piece out of place?"),
    };
    if facts.observations.has_gap_since(last_moves, facts.game) {
        Fact::unknown("The last moves were not all seen.", question)
    } else if offence == IllegalMove {
        let why = format!("The record shows no illegal move by {side} that can still be claimed.");
        Fact::Disproved(why)
    } else if facts.book().detects(AlertKind::DisplacedPieces) {
        Fact::Disproved(format!(
            "The record shows the pieces in order after {side}'s move."
        ))
    } else {
        Fact::unknown("This book does not watch for displaced pieces.", question)
    }
}

fn set_up_wrongly(facts: Facts) -> Fact {
    let (game, line) = (facts.game, facts.line());
    let start = match line.len() {
        0 => game.sensors.board.sensed(),
        _ => line.up_to(0).position().board(),
    };
    if !game.sheet().is_given() && game.sheet().set_up.allows(start) {
        let why = "The pieces were set up rightly, though no sensor sees who has which colour.";
        Fact::Disproved(why.to_owned())
    } else {
        let seen = "The record does not show how the game started.";
        Fact::unknown(seen, "Were the pieces set up wrongly?")
    }
}

fn clock_is_wrong(facts: Facts) -> Fact {
    let question = "Was it set wrongly?";
    let is_open = |it: &&LoggedAlert| {
        it.kind == AlertKind::IncrementSetting && facts.decisions.settled(it.id).is_none()
    };
    if let Some(fault) = facts.audit.fault_in_words() {
        Fact::Proved(fault)
    } else if let Some(increment) = facts.alerts.iter().find(is_open) {
        Fact::unknown(&increment.account, question)
    } else if facts.setting.is_known_right(facts.game) && facts.audit.is_whole(facts.game) {
        let why = "The clock started with the right times, and has kept to them.";
        Fact::Disproved(why.to_owned())
    } else {
        let seen = "The record cannot show what the clock should have shown all game, or did.";
        Fact::unknown(seen, question)
    }
}

/// A sentence on what the accused must play, if they are on move and have touched a piece.
fn unplayed_touch(open: &OpenClaim, facts: Facts) -> Option<String> {
    let applies = facts.line().position().turn() == open.accused()
        && !facts.decisions.is_over()
        && facts.has_touched();
    let game = facts.game;
    let touches = applies.then(|| game.tracker.touches_after(game.line(), game.sensors))?;
    touches.duty(facts.book())
}

fn too_late(window: ClaimWindow, rule: &str, by: Side, facts: Facts) -> DraftRuling {
    let mut reason = format!(
        "The claim is too late: the book allows it only {}",
        window.in_words_for(by)
    );
    if window == ClaimWindow::UntilMoveCompleted {
        reason += &format!(" (rule {})", facts.book().moves.completed_rule);
    }
    DraftRuling::denied(rule, reason + ".")
}

/// Whether the line's last move put a king beside the other.
fn is_king_trap(line: &Line) -> bool {
    line.last().is_some_and(|ply| {
        let other = line.position().board().king_of(!ply.side().color());
        ply.piece().is_some_and(|piece| piece.role == Role::King)
            && other.is_some_and(|king| king.distance(ply.mv().to) == 1)
    })
}
