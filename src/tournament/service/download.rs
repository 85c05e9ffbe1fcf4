//! Streams an export of PGN. Between two games it holds no thread, no lock and no record.

use std::path::{Path, PathBuf};

use futures_util::stream::{self, BoxStream, StreamExt};
use jiff::tz::TimeZone;

use crate::games::{GameKey, GameRecord, Offset};
use crate::store::{self, History, JournalReader};
use crate::tournament::export::ExportedGame;

/// Each game's PGN, read from the journal when it is asked for.
pub type PgnStream = BoxStream<'static, Result<String, store::Error>>;

/// Call it on a thread that may block, since it reads the time zone from the disk.
pub fn pgn_stream(history: History, state_dir: PathBuf, games: Vec<ExportedGame>) -> PgnStream {
    let zone = TimeZone::system();
    let pgn = move |game: ExportedGame| {
        let (history, state_dir, zone) = (history.clone(), state_dir.clone(), zone.clone());
        let write = move |it: &History| game.pgn(|key| read_record(it, &state_dir, key), &zone);
        async move { history.off_thread(write).await }
    };
    stream::iter(games).then(pgn).boxed()
}

/// [`History::record`] leaves out what it cannot read, but an export must fail instead. So a game
/// that has no start is read again from the file, which reports any damage.
fn read_record(
    history: &History,
    state_dir: &Path,
    key: &GameKey,
) -> Result<GameRecord, store::Error> {
    let record = history.record(key, Offset::END)?;
    if record.start.is_none()
        && let Some(reader) = JournalReader::open(state_dir)?
    {
        reader.record(key, Offset::END)?;
    }
    Ok(record)
}
