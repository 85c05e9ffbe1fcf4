//! What follows when an offence is upheld: its penalty, and what is put back.

use super::Facts;
use crate::chess::{BySide, Position, Side};
use crate::decoding::{Line, Ply};
use crate::events::{AlertStatus, RestorePoint};
use crate::rules::{Book, ClaimWindow, Offence, OffenceKind, Penalty, Remedy};
use crate::rulings::alert_log::LoggedAlert;
use crate::rulings::conclusion::Conclusion;
use crate::rulings::draft::DraftRuling;
use crate::time::{Millis, display};
use crate::tracking::Scoresheet;
use crate::violations::{Obligation, listed};

/// An offence that has been upheld, and the alert behind it if there is one.
#[derive(Clone, Copy)]
pub struct UpheldOffence<'a> {
    pub offence: OffenceKind,
    pub side: Side,
    pub ply: u32,
    pub alert: Option<&'a LoggedAlert>,
}

/// The position that play goes on from.
struct Correction {
    sentence: String,
    position: Position,
    after_ply: u32,
}

/// Holds the offence against its player.
pub fn uphold(draft: &mut DraftRuling, upheld: UpheldOffence, facts: Facts) {
    let (book, line) = (facts.book(), facts.line());
    let UpheldOffence {
        offence,
        side,
        ply,
        alert,
    } = upheld;
    let counted = facts.decisions.next_offence(side, book.counts_as(offence));
    let handling = book.offence(offence);
    let penalty = handling.penalty(counted.earlier);
    draft.effect.offence = Some(counted);
    draft.settle(alert.map(|it| it.id), AlertStatus::Resolved);
    if counted.earlier > 0 && handling.penalties.len() > 1 {
        draft.add(format!("{side} has done it before in this game."));
    }
    if !penalty.ends_game() {
        put_right(draft, upheld, facts);
    }
    // What an illegal move has taken was not lost.
    let before = line.up_to(ply.saturating_sub(1));
    let is_illegal = line.ply(ply).is_some_and(|it| !it.legal);
    let position = if alert.is_some() || is_illegal {
        before
    } else {
        line
    }
    .position();
    if let Some(rule) = handling
        .penalty_rule
        .as_ref()
        .filter(|_| penalty != Penalty::None)
    {
        draft.add(format!("Rule {rule} gives the penalty."));
    }
    draft.penalise(side, penalty, position, book);
}

/// A sentence on what touch-move leaves to the player who takes back an `illegal` move.
pub fn moves_left(illegal: &Ply, book: &Book) -> Option<String> {
    if book.offences.touch_move.window(false) == ClaimWindow::Never {
        return None;
    }
    let (position, mv, side) = (illegal.before.position(), illegal.mv(), illegal.side());
    let victim = illegal.victim.map(|_| mv.victim_square());
    let touched: Vec<_> = [mv.from].into_iter().chain(victim).collect();
    Some(match Obligation::of(&touched, position, book) {
        Some(obligation) => {
            let moves = listed(obligation.moves.iter().map(|&mv| position.san(mv)), "or");
            format!("Touch-move leaves {side} {moves}, unless another piece was touched first.")
        }
        None => format!("That piece has no legal move, so it does not bind {side}."),
    })
}

/// Adds what is put back. The remedy is that of the narrower rule: a pawn left on the last rank is not taken back.
pub fn put_right(draft: &mut DraftRuling, upheld: UpheldOffence, facts: Facts) {
    let handling = &facts.book().offences[upheld.offence];
    let has_not_moved = upheld.offence == OffenceKind::NoMove && upheld.ply > facts.line().len();
    match (
        upheld.correction(handling.remedy, facts.game.sheet()),
        handling.remedy,
    ) {
        (Some(correction), _) => {
            go_back(draft, correction, handling, facts);
            let replayed = facts
                .line()
                .ply(upheld.ply)
                .filter(|it| !it.legal && handling.remedy == Remedy::ReplayMove);
            draft
                .sentences
                .extend(replayed.and_then(|it| moves_left(it, facts.book())));
        }
        (None, Remedy::CorrectClock) => {
            draft.add("Set the clock right, and play on.");
            draft.effect.sets_clock = Some(BySide::default());
        }
        (None, Remedy::CorrectPosition) => draft.add("Put the pieces right, and play on."),
        (None, _) if has_not_moved => draft.add(format!("{} is still to move.", upheld.side)),
        (None, _) => {}
    }
}

fn go_back(draft: &mut DraftRuling, correction: Correction, handling: &Offence, facts: Facts) {
    let then = facts.line().up_to(correction.after_ply);
    let [white_ms, black_ms] = Side::BOTH.map(|side| time_then(side, then, facts));
    draft.add(correction.sentence);
    if handling.clocks_go_back {
        let times = white_ms.zip(black_ms).map(|(white, black)| {
            format!(
                ", to {} for White and {} for Black",
                display(white),
                display(black)
            )
        });
        draft.add(format!("Put the clocks back{}.", times.unwrap_or_default()));
        draft.effect.sets_clock = Some(BySide {
            white: white_ms,
            black: black_ms,
        });
    } else if handling.remedy == Remedy::Restart {
        draft.add("Each player keeps the time that they have now.");
    }
    // What came later leaves the record, and its alerts with it.
    let later = facts
        .alerts
        .iter()
        .filter(|it| it.played.is_some() && it.ply > correction.after_ply + 1);
    draft.effect.settles.extend(
        later
            .filter(|it| it.is_claimable())
            .map(|it| (it.id, AlertStatus::Resolved)),
    );
    draft.effect.conclusion = facts.decisions.is_over().then(Conclusion::withdrawn);
    draft.restore = Some(RestorePoint {
        after_ply: correction.after_ply,
        fen: correction.position.fen_text(),
        white_ms,
        black_ms,
        clocks_go_back: handling.clocks_go_back,
    });
}

/// `side`'s time at the end of `line`, if a press or the clock's start shows it.
fn time_then(side: Side, line: &Line, facts: Facts) -> Option<Millis> {
    match line.plies_back().find(|ply| ply.side() == side) {
        Some(ply) => ply.made.press.map(|press| press.left),
        None => facts.setting.started_with[side],
    }
}

impl UpheldOffence<'_> {
    /// How the pieces are put back, if they are and the record shows how.
    fn correction(self, remedy: Remedy, sheet: &Scoresheet) -> Option<Correction> {
        let (line, set_up) = (&sheet.line, sheet.set_up);
        let Self {
            side, ply, alert, ..
        } = self;
        let before = line.up_to(ply.saturating_sub(1));
        let was = before.position();
        let (sentence, position, after_ply) = match remedy {
            Remedy::None | Remedy::CorrectClock => return None,
            Remedy::Restart => {
                let sentence = "Set the pieces up rightly, and start the game again.";
                let board = set_up.nearest(line.up_to(0).position().board());
                let start = Position::as_it_stands(board, Side::White, set_up.variant(), false);
                (sentence.to_owned(), start, 0)
            }
            Remedy::ReplayMove => {
                // What binds the move in place of an illegal one is said apart.
                let is_touch = self.offence == OffenceKind::TouchMove;
                let bound = if is_touch { ", under touch-move" } else { "" };
                let written = alert.filter(|_| is_touch).and_then(|it| it.correct_move);
                let sentence = match (line.ply(ply), written) {
                    (_, Some(written)) => {
                        format!("Go back, and have {side} play {}.", was.numbered(written))
                    }
                    (Some(ply), None) => format!(
                        "Go back to before {}. {side} plays again{bound}.",
                        ply.written()
                    ),
                    (None, None) => format!("{side} is to move{bound}."),
                };
                (sentence, was.clone(), before.len())
            }
            Remedy::CorrectPosition => {
                let played = alert?.correct_move.or(line.ply(ply).map(Ply::mv))?;
                let sentence = format!(
                    "Put the pieces as {} should have left them. {} is to move.",
                    was.numbered(played),
                    !side
                );
                (sentence, was.after(played), ply)
            }
        };
        Some(Correction {
            sentence,
            position,
            after_ply,
        })
    }
}
