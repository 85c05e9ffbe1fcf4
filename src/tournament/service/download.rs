//! Streams an export of PGN. Between two games it holds no thread, no lock and no record.

use futures_util::stream::{self, BoxStream, StreamExt};
use jiff::tz::TimeZone;

use crate::games::Offset;
use crate::store::{self, History};
use crate::tournament::export::ExportedGame;

/// Each game's PGN, read from the journal when it is asked for.
pub type PgnStream = BoxStream<'static, Result<String, store::Error>>;

/// Call it on a thread that may block, since it reads the time zone from the disk.
pub fn pgn_stream(history: History, games: Vec<ExportedGame>) -> PgnStream {
    let zone = TimeZone::system();
    let pgn = move |game: ExportedGame| {
        let (history, zone) = (history.clone(), zone.clone());
        let write = move |it: &History| game.pgn(|key| it.record(key, Offset::END), &zone);
        async move { history.off_thread(write).await }
    };
    stream::iter(games).then(pgn).boxed()
}
