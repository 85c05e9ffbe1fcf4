//! 2. Every open violation is in the queue once its board can be heard.

use boardwatch_core::AlertLevel;

use super::LAG;
use crate::games::QueueSubject;
use crate::simulation::people::Table;
use crate::simulation::truth::Violation;
use crate::simulation::world::Hall;

pub fn check(hall: &Hall) -> Result<(), String> {
    let is_heard = |table: &&Table| hall.is_heard(table.pi.board) == Some(true);
    for table in hall.tables.iter().filter(is_heard) {
        let Some(game) = table.game.map(|it| &hall.truth.games[it]) else {
            continue;
        };
        let is_open = |it: &&Violation| {
            it.stands && !it.is_ruled_on && !game.is_confirmed && it.at.elapsed() >= LAG
        };
        let Some(violation) = game.violation.as_ref().filter(is_open) else {
            continue;
        };
        // A Pi that has had a gap may rightly blame nobody. What it does raise must still arrive.
        let is_raised = table.pi.queue().iter().any(|item| {
            matches!(&item.subject, QueueSubject::Alert(it) if it.alert.level == AlertLevel::Violation)
                && table.pi.live().is_some_and(|live| live.game == item.game)
        });
        let has_seen_all = !game.has_gap;
        if has_seen_all || is_raised {
            let kind = violation.offence.kind();
            let mut items = hall.console.items(game.board);
            if !items.any(|it| {
                it["alert"]["kind"] == kind || !has_seen_all && it["alert"]["level"] == "violation"
            }) {
                let queue = &hall.console.queue;
                return Err(format!(
                    "{kind} in {game} is not in the queue: {:.600}",
                    queue.to_string()
                ));
            }
            hall.story.count("open violations checked");
        }
    }
    Ok(())
}
