//! Reads games' records back from the journal.

use std::collections::HashSet;

use crate::backend::SharedBackend;
use crate::games::{GameId, GameKey, Offset};
use crate::tournament::{Game, Records};

/// These games, as they stood at the event at `until`.
pub fn recall<'a>(
    backend: &SharedBackend,
    games: impl Iterator<Item = (&'a GameId, &'a Game)>,
    until: Offset,
) -> anyhow::Result<Records> {
    let read = |(game_id, game): (&GameId, &Game)| {
        let key = GameKey {
            board: game.board,
            game_id: game_id.clone(),
        };
        Ok((game_id.clone(), backend.history().record(&key, until)?))
    };
    games.map(read).collect()
}

/// Adds the events in that span to the records, and returns every game that had any.
pub fn advance(
    backend: &SharedBackend,
    records: &mut Records,
    mut after: Offset,
    until: Offset,
) -> anyhow::Result<HashSet<GameId>> {
    let mut changed = HashSet::new();
    while after < until {
        let page = backend.history().events_after(after)?;
        after = page.last().map_or(until, |last| last.offset);
        for event in page.iter().filter(|event| event.offset <= until) {
            changed.insert(event.game.game_id.clone());
            if let Some(record) = records.get_mut(&event.game.game_id) {
                record.apply(event);
            }
        }
    }
    Ok(changed)
}
