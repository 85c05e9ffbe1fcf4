//! `boardwatch bundle`

use std::io::{self, Write};

use anyhow::{Context, anyhow};

use super::options::StateArgs;
use super::stored_games::StoredGames;
use super::{Failure, OrBadInput};
use crate::review::{Answer, Bundle};

/// Print one stored game as a trace with no name in it, for reporting what was wrong
#[derive(clap::Args)]
#[command(
    after_help = "What the bundle holds is listed on standard error. Nothing is sent anywhere."
)]
pub struct Args {
    /// The game's id, as `events` shows it
    game_id: String,

    /// What should have happened, as often as you need: no-alert:KIND:PLY, alert:KIND:PLY:SIDE,
    /// uphold:RULING, deny:RULING, move:PLY:SAN, result:RESULT or other
    #[arg(long, value_name = "ANSWER")]
    should: Vec<Answer>,

    #[command(flatten)]
    place: StateArgs,
}

pub fn run(
    Args {
        game_id,
        should,
        place,
    }: Args,
) -> Result<(), Failure> {
    let stored = StoredGames::open(place)?;
    let path = stored.path.display();
    let mut games = stored.evening.games.iter().map(|it| &it.game);
    let game = games
        .find(|it| it.game_id.as_str() == game_id)
        .with_context(|| {
            format!("{path} has no game {game_id:?}; `boardwatch events` shows each game's id")
        });
    let (game, trace) = stored.read(game.or_bad_input()?)?;
    let trace = trace.with_context(|| {
        format!(
            "{path} has dropped that game's evidence, or is a hub's, which keeps only that of games \
             with a violation; its console can fetch any from a board"
        )
    });
    let bundle = Bundle::of(&game, &trace.or_bad_input()?, should);
    let Bundle { text, contents } = bundle
        .map_err(|cause| anyhow!("no bundle can be made of that game, since {cause}"))
        .or_bad_input()?;
    io::stdout().lock().write_all(text.as_bytes())?;
    for sentence in contents.holds.iter().chain(&contents.should) {
        tracing::info!("{sentence}");
    }
    Ok(())
}
