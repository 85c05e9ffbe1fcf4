//! What follows when an offence is upheld: its penalty, and what is put back.

use crate::chess::{Position, Side};
use crate::decoding::{Line, Ply};
use crate::events::{AlertStatus, RestorePoint};
use crate::rules::{Offence, OffenceKind, Remedy};
use crate::rulings::conclusion::Conclusion;
use crate::rulings::docket::Entry;
use crate::rulings::opinion::DraftRuling;
use crate::rulings::{Arbiter, GameContext};
use crate::time::{Millis, display};

/// An offence that has been upheld, and the alert behind it if there is one.
#[derive(Clone, Copy)]
struct Charge<'a> {
    offence: OffenceKind,
    side: Side,
    ply: u32,
    entry: Option<&'a Entry>,
}

/// The position that play goes on from.
struct Repair {
    sentence: String,
    position: Position,
    after_ply: u32,
}

impl Arbiter {
    /// Holds `offence` against `side`. With no alert behind it, it is about their latest turn.
    pub(super) fn uphold(
        &self,
        opinion: &mut DraftRuling,
        offence: OffenceKind,
        side: Side,
        entry: Option<&Entry>,
        game: GameContext,
    ) {
        let (book, line) = (game.book(), game.line());
        let latest_turn = line.len() + u32::from(line.position().turn() == side);
        let ply = entry.map_or(latest_turn, |entry| entry.ply);
        let breach = self.decisions.breach(side, book.counts_as(offence));
        let handling = book.offence(offence);
        let penalty = handling.penalty(breach.earlier);
        opinion.effect.offence = Some(breach);
        opinion
            .effect
            .settles
            .extend(entry.map(|entry| (entry.id, AlertStatus::Resolved)));
        if breach.earlier > 0 && handling.penalties.len() > 1 {
            opinion.say(format!("{side} has done it before in this game."));
        }
        if !penalty.ends_game() {
            let charge = Charge {
                offence,
                side,
                ply,
                entry,
            };
            self.put_right(opinion, charge, game);
        }
        // What an illegal move has taken was not lost.
        let before = line.up_to(ply.saturating_sub(1));
        let position = if entry.is_some() { before } else { line }.position();
        opinion.penalise(side, penalty, position, book);
    }

    /// The remedy is that of the narrower rule: a pawn left on the last rank is not taken back.
    fn put_right(&self, opinion: &mut DraftRuling, charge: Charge, game: GameContext) {
        let handling = &game.book().offences[charge.offence];
        let has_not_moved = charge.offence == OffenceKind::NoMove && charge.ply > game.line().len();
        match (charge.repair(handling.remedy, game.line()), handling.remedy) {
            (Some(repair), _) => self.go_back(opinion, repair, handling, game),
            (None, Remedy::CorrectClock) => opinion.say("Set the clock right, and play on."),
            (None, Remedy::CorrectPosition) => opinion.say("Put the pieces right, and play on."),
            (None, _) if has_not_moved => opinion.say(format!("{} is still to move.", charge.side)),
            (None, _) => {}
        }
    }

    fn go_back(
        &self,
        opinion: &mut DraftRuling,
        repair: Repair,
        handling: &Offence,
        game: GameContext,
    ) {
        let then = game.line().up_to(repair.after_ply);
        let [white_ms, black_ms] = Side::BOTH.map(|side| self.time_then(side, then));
        opinion.say(repair.sentence);
        if handling.clocks_go_back {
            let times = white_ms.zip(black_ms).map(|(white, black)| {
                format!(
                    ", to {} for White and {} for Black",
                    display(white),
                    display(black)
                )
            });
            opinion.say(format!("Put the clocks back{}.", times.unwrap_or_default()));
        }
        // What came later leaves the record, and its alerts with it.
        let later = self
            .docket
            .entries()
            .filter(|it| it.played.is_some() && it.ply > repair.after_ply + 1);
        opinion.effect.settles.extend(
            later
                .filter(|it| it.is_claimable())
                .map(|it| (it.id, AlertStatus::Resolved)),
        );
        opinion.effect.conclusion = self.is_over().then(Conclusion::withdrawn);
        opinion.restore = Some(RestorePoint {
            after_ply: repair.after_ply,
            fen: repair.position.fen().to_string(),
            white_ms,
            black_ms,
            clocks_go_back: handling.clocks_go_back,
        });
    }

    /// `side`'s time at the end of `line`, if a press or the clock's start shows it.
    fn time_then(&self, side: Side, line: &Line) -> Option<Millis> {
        match line.plies_back().find(|ply| ply.side() == side) {
            Some(ply) => ply.made.press.map(|press| press.left),
            None => self.setting.started_with[side],
        }
    }
}

impl Charge<'_> {
    /// How the pieces are put back, if they are and the record shows how.
    fn repair(self, remedy: Remedy, line: &Line) -> Option<Repair> {
        let Self {
            side, ply, entry, ..
        } = self;
        let before = line.up_to(ply.saturating_sub(1));
        let was = before.position();
        let (sentence, position, after_ply) = match remedy {
            Remedy::None | Remedy::CorrectClock => return None,
            Remedy::Restart => {
                let sentence = "Set the pieces up rightly, and start the game again.";
                (sentence.to_owned(), Position::default(), 0)
            }
            Remedy::ReplayMove => {
                let sentence = match line.ply(ply) {
                    Some(ply) => format!(
                        "Go back to before {}. {side} plays again, under touch-move.",
                        ply.written()
                    ),
                    None => format!("{side} is to move, under touch-move."),
                };
                (sentence, was.clone(), before.len())
            }
            Remedy::CorrectPosition => {
                let played = entry?.rightly.or(line.ply(ply).map(Ply::mv))?;
                let sentence = format!(
                    "Put the pieces as {} should have left them. {} is to move.",
                    was.numbered(played),
                    !side
                );
                (sentence, was.after(played), ply)
            }
        };
        Some(Repair {
            sentence,
            position,
            after_ply,
        })
    }
}
