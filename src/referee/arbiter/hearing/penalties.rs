//! What a penalty comes to.

use super::Opinion;
use crate::chess::{Outcome, Side};
use crate::referee::Ending;
use crate::referee::arbiter::searches::Searching;
use crate::referee::arbiter::{Arbiter, Game};
use crate::referee::clerk::Clerk;
use crate::rules::{Penalty, in_words};

impl Arbiter {
    pub(in crate::referee::arbiter) fn penalise(
        &mut self,
        opinion: &mut Opinion,
        side: Side,
        penalty: Penalty,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<(), Searching> {
        match penalty {
            Penalty::None => {}
            Penalty::Warning => opinion.say(format!("Warn {side}.")),
            Penalty::Time(added) => {
                opinion.add_time.give(!side, added);
                opinion.say(format!("Add {} to {}'s clock.", in_words(added), !side));
                if game.book().director.asks_before_picking_up_clock {
                    opinion.say("Pick the clock up only if both players allow it.");
                }
            }
            Penalty::Loss => {
                opinion.say(format!("{side} loses."));
                opinion.end_game(Outcome::win_for(!side), Ending::Infraction);
            }
            Penalty::LossOrDraw => {
                // An illegal move can leave a position that cannot be searched.
                let sound = game
                    .line()
                    .back()
                    .take(4)
                    .find(|line| line.position().to_chess().is_some());
                let ruling = self.win_unless_bare(
                    !side,
                    sound.unwrap_or(game.line()).position(),
                    Ending::Infraction,
                    game,
                    clerk,
                )?;
                opinion.say(ruling.why);
                if ruling.result != Outcome::Unknown {
                    opinion.end_game(ruling.result, ruling.reason);
                }
            }
        }
        Ok(())
    }
}
