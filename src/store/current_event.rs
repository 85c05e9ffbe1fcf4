//! Reads which chess event each board is in, for the commands that have no board to ask.

use boardwatch_core::ChessEventId;

use super::{Error, JournalReader, index};
use crate::games::CurrentEvent;

/// It needs an [indexed](JournalReader::indexed) journal. `of_hall` is a hub's event.
pub fn current_event(
    journal: &JournalReader,
    of_hall: Option<ChessEventId>,
) -> Result<CurrentEvent, Error> {
    let latest = index::latest_summaries(&journal.database)?.into_iter();
    let of_boards = latest.filter_map(|(board, it)| Some((board, it.next_event.or(it.event)?)));
    let of_boards = of_boards.collect();
    Ok(CurrentEvent { of_hall, of_boards })
}
