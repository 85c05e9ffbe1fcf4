//! Claims of a win on time.

use super::Hearing;
use crate::chess::Side;
use crate::events::AlertStatus;
use crate::rules::OffenceKind;
use crate::rulings::opinion::DraftRuling;
use crate::rulings::{Arbiter, GameContext};
use crate::time::display;

impl Arbiter {
    pub(super) fn on_time(&self, hearing: &Hearing, game: GameContext) -> DraftRuling {
        let side = hearing.accused();
        let mut opinion = hearing.finding(self.find_flag(hearing, game), game.book());
        if opinion.upheld == Some(true) {
            let alert = self.fallen(side).map(|fallen| fallen.alert);
            opinion
                .effect
                .settles
                .extend(alert.map(|id| (id, AlertStatus::Resolved)));
            self.weigh_flag(&mut opinion, side, game);
        }
        opinion
    }

    fn find_flag(&self, hearing: &Hearing, game: GameContext) -> DraftRuling {
        let (rule, side) = (&game.book().flag.rule, hearing.accused());
        let ask = |question| DraftRuling::by_verdict(hearing.claim.verdict, rule, question);
        if let Some(denial) = self.flag_barred(side, game) {
            return denial;
        }
        match game.clock() {
            _ if self.fallen(side).is_some() => {
                DraftRuling::upheld(rule, format!("{side}'s flag has fallen."))
            }
            Some(reading) if reading.flags[side] => ask(
                "The clock shows a flag, but the record has the period's moves made, or the flag \
                 dismissed or left from before the game. Has the time run out?",
            ),
            Some(reading) => DraftRuling::denied(
                rule,
                format!("{side} has {} left.", display(reading.left[side])),
            ),
            None => ask("No clock is being read. Has the flag fallen?"),
        }
    }

    /// Why `side`'s flag cannot be claimed, even if it is down.
    fn flag_barred(&self, side: Side, game: GameContext) -> Option<DraftRuling> {
        let flag = &game.book().flag;
        let entry = self.fallen(side).and_then(|it| self.docket.entry(it.alert));
        let stands = entry.is_some_and(|entry| self.can_still_act(entry, game));
        let is_illegal = |kind| {
            matches!(
                kind,
                OffenceKind::IllegalMove | OffenceKind::DisplacedPieces
            )
        };
        match self.conclusion().filter(|_| !stands) {
            Some(end) if entry.is_some() && end.is_on_the_board() => {
                let reason = format!("{} That came before the claim, and stands.", end.text);
                Some(DraftRuling::denied(&flag.late_mate_rule, reason))
            }
            Some(_) => Some(DraftRuling::game_over(game.book())),
            None if flag.illegal_mover_cannot_win
                && self.decisions.pending_against(!side).any(is_illegal) =>
            {
                let reason = format!(
                    "{}'s illegal move has been claimed, and that goes first.",
                    !side
                );
                Some(DraftRuling::denied(&flag.illegal_mover_rule, reason))
            }
            None => None,
        }
    }
}
