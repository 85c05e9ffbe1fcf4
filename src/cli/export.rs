//! `boardwatch export`

use std::io::{self, BufWriter, Write};

use anyhow::{Context, anyhow};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::options::{StateArgs, cannot_read};
use super::{Failure, OrBadInput};
use crate::games::{BoardNumber, ListedGame, Offset, Pgn};
use crate::hall::hub::stored_event;
use crate::store::current_event;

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

    /// Also the games that "New event" has put away
    #[arg(long)]
    all_events: bool,

    /// One PGN game for each game, which stops before any illegal move and does not mention it
    #[arg(long)]
    legal_moves_only: bool,

    #[command(flatten)]
    place: StateArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (journal, path) = args.place.journal()?;
    let unreadable = || cannot_read(&path);
    let journal = journal.indexed().with_context(unreadable).or_bad_input()?;
    let all = journal.games().with_context(unreadable).or_bad_input()?;
    let is_unknown = |id: &&String| all.iter().all(|it| it.game.game_id.as_str() != *id);
    if let Some(id) = args.games.iter().find(is_unknown) {
        let path = path.display();
        let error = anyhow!("{path} has no game {id:?}; `boardwatch events` shows each game's id");
        return Err(error).or_bad_input();
    }

    let current = current_event(&journal, path.parent().and_then(stored_event));
    let current = current.with_context(unreadable).or_bad_input()?;
    let zone = TimeZone::system();
    let is_wanted = |listed: &&ListedGame| {
        let ListedGame { game, summary } = listed;
        let day = summary.started_at.map(|at| zone.to_datetime(at).date());
        let is_named = args.games.iter().any(|id| id == game.game_id.as_str());
        (is_named || args.games.is_empty() && (args.all_events || current.includes(listed)))
            && args.board_number.is_none_or(|board| board == game.board)
            && day >= args.since
    };
    let mut stdout = BufWriter::new(io::stdout().lock());
    for ListedGame { game, .. } in all.iter().filter(is_wanted) {
        let record = journal
            .record(game, Offset::END)
            .with_context(unreadable)
            .or_bad_input()?;
        let pgn = Pgn::of(&record, &zone).played_at(game);
        let text = match args.legal_moves_only {
            true => pgn.legal_moves_only(),
            false => pgn.whole(),
        };
        stdout.write_all(text.as_bytes())?;
    }
    Ok(stdout.flush()?)
}
