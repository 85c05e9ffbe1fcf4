//! Reads games' records back from the hall's events.

use std::collections::HashSet;

use crate::backend::Backend;
use crate::games::{Fact, GameRecord};
use crate::store::{GameId, Offset};
use crate::tournament::{Game, Records};

/// These games, as they stood at the event at `until`.
pub fn recall<'a>(
    hall: &impl Backend,
    games: impl Iterator<Item = (&'a GameId, &'a Game)>,
    until: Offset,
) -> anyhow::Result<Records> {
    let (mut records, mut after) = (Records::new(), until);
    for (id, game) in games {
        records.insert(id.clone(), GameRecord::default());
        after = after.min(game.after);
    }
    advance(hall, &mut records, after, until)?;
    Ok(records)
}

/// Adds the events in that span to the records, and returns every game that had any.
pub fn advance(
    hall: &impl Backend,
    records: &mut Records,
    mut after: Offset,
    until: Offset,
) -> anyhow::Result<HashSet<GameId>> {
    let mut changed = HashSet::new();
    while after < until {
        let page = hall.events_after(after)?;
        after = page.last().map_or(until, |last| last.position);
        for entry in page.iter().filter(|entry| entry.position <= until) {
            changed.insert(entry.game_id.clone());
            if let Some(record) = records.get_mut(&entry.game_id)
                && let Some(fact) = Fact::parse(&entry.json)
            {
                record.apply(&fact);
            }
        }
    }
    Ok(changed)
}
