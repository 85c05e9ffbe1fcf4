//! `boardwatch trace`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::options::{StateArgs, cannot_read};
use super::{Failure, OrBadInput};
use crate::board::board_directory;
use crate::store::{self, JournalReader};

/// Print what the sensors showed during one stored game, as a trace for `replay`
#[derive(clap::Args)]
pub struct Args {
    /// The game's id, as `events` shows it
    game_id: String,

    #[command(flatten)]
    place: StateArgs,
}

pub fn run(Args { game_id, place }: Args) -> Result<(), Failure> {
    let (journal, path) = place.journal()?;
    let (journal, path) = boards_own(&journal, &path, &game_id).unwrap_or((journal, path));
    let trace = journal
        .trace(&game_id.as_str().into())
        .with_context(|| cannot_read(&path));
    let trace = trace.or_bad_input()?.with_context(|| {
        format!(
            "{} has no game {game_id:?}, or has dropped its evidence; `boardwatch events` shows \
             each game's id",
            path.display()
        )
    });
    let mut stdout = io::stdout().lock();
    for lines in trace.or_bad_input()? {
        let lines = lines.with_context(|| cannot_read(&path)).or_bad_input()?;
        stdout.write_all(lines.as_bytes())?;
    }
    Ok(())
}

/// Where one process watches many boards, each has its games' evidence in a journal of its own.
fn boards_own(hub: &JournalReader, path: &Path, game_id: &str) -> Option<(JournalReader, PathBuf)> {
    let mut games = hub.games().ok()?.into_iter().map(|it| it.game);
    let game = games.find(|it| it.game_id.as_str() == game_id)?;
    let directory = board_directory(path.parent()?, game.board);
    let journal = JournalReader::open(&directory).ok()??;
    Some((journal, store::database_in(&directory)))
}
