//! `boardwatch export`

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::options::{Place, cannot_read};
use super::{Failure, OrBadInput};
use crate::games::{Filed, Ledger, Pgn};
use crate::store::{BoardNumber, Offset};

const PAGE: u32 = 16;

/// Print stored games as PGN, oldest first, whether or not a daemon is running
#[derive(clap::Args)]
pub struct Args {
    /// Only these games, by the ids that `events` shows
    #[arg(value_name = "GAME_ID")]
    games: Vec<String>,

    /// Only games at this board
    #[arg(long, value_name = "N")]
    board_number: Option<BoardNumber>,

    /// Only games that began on or after this day, such as 2026-03-01
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,

    /// One PGN game for each game, which stops before any illegal move and does not mention it
    #[arg(long)]
    legal_moves_only: bool,

    #[command(flatten)]
    place: Place,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (journal, path) = args.place.journal()?;
    let events_after = |position: Offset| {
        let page = journal.events_after(position, PAGE);
        let page = page.with_context(|| cannot_read(&path)).or_bad_input()?;
        Ok::<Vec<_>, Failure>(page.into_iter().map(Arc::new).collect())
    };
    let mut ledger = Ledger::default();
    let mut page = events_after(0)?;
    while let Some(last) = page.last() {
        page.iter().for_each(|entry| ledger.enter(entry));
        page = events_after(last.position)?;
    }
    let is_unknown = |id: &&String| ledger.games().all(|game| game.game_id != **id);
    if let Some(id) = args.games.iter().find(is_unknown) {
        let path = path.display();
        let error = anyhow!("{path} has no game {id:?}; `boardwatch events` shows each game's id");
        return Err(error).or_bad_input();
    }

    let zone = TimeZone::system();
    let is_wanted = |game: &&Filed| {
        let day = game
            .summary
            .started_at
            .map(|at| zone.to_datetime(at).date());
        (args.games.is_empty() || args.games.contains(&game.game_id))
            && args.board_number.is_none_or(|board| board == game.board)
            && day >= args.since
    };
    let mut stdout = BufWriter::new(io::stdout().lock());
    for game in ledger.games().filter(is_wanted) {
        let pgn = Pgn::of(&game.recall(events_after)?, &zone).played_at(game.board, &game.game_id);
        let text = match args.legal_moves_only {
            true => pgn.legal_moves_only(),
            false => pgn.whole(),
        };
        stdout.write_all(text.as_bytes())?;
    }
    Ok(stdout.flush()?)
}
