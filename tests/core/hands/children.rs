//! What children do that adults seldom do. Each gives `None`, with nothing done, if the position does
//! not suit it.

use boardwatch_core::AlertKind;
use shakmaty::Position;

use super::illegal::IllegalKind;
use super::plants::Plant;
use super::play::ModelPlayers;

impl ModelPlayers {
    pub fn take_back(&mut self) -> Option<()> {
        let before = self.game.clone();
        (before.past.len() > 2).then_some(())?;
        let plies = before.plan(&self.dice, self.dice.count(2..=4), |_, _| true)?;
        let instead = before.choose_among(&self.dice, |ply| ply.from != plies[0].from)?;
        let mut boards = Vec::new();
        for ply in plies {
            boards.push(self.game.board().clone());
            self.take_turn(ply);
        }
        self.settle();
        self.wait(3_000..=8_000);
        for board in boards.iter().rev() {
            self.arrange(board, &[]);
            self.settle();
            self.wait(300..=4_000);
        }
        self.game = before;
        self.turn_state.press_owed = false;
        self.press_in_sight(!self.game.turn());
        self.expect_notice(AlertKind::TakenBack);
        self.take_turn(instead);
        self.turn_state.length = self.turn_state.length.max(self.game.past.len() + 4);
        Some(())
    }

    pub fn overlook_check(&mut self) -> Option<()> {
        let (planted, earlier) = (self.answers.violation.take(), self.answers.oversights.len());
        for _ in 0..self.dice.count(1..=3) {
            let ignored = Plant::IllegalStands(IllegalKind::KingExposed);
            if !self.game.position.is_check() || self.plant(ignored).is_none() {
                break;
            }
            self.answers
                .oversights
                .extend(self.answers.violation.take());
        }
        self.answers.violation = planted;
        (self.answers.oversights.len() > earlier).then_some(())
    }
}
