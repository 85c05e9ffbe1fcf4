//! 4. Nothing says that all is well while a board in play is unwatched.

use std::time::Duration;

use super::LAG;
use crate::simulation::people::Table;
use crate::simulation::truth::TrueGame;
use crate::simulation::world::Hall;

/// After a gap, the referee has this long to make sense of a board before it must say that it cannot.
const PUZZLED: Duration = Duration::from_secs(20);

pub fn check(hall: &Hall) -> Result<(), String> {
    for table in &hall.tables {
        let game = table.game.map(|it| &hall.truth.games[it]);
        let Some(game) = game.filter(|it| it.is_in_play() && it.seat.is_some()) else {
            continue;
        };
        let Some(why) = why_unwatched(hall, table, game) else {
            continue;
        };
        let coverage = &hall.console.coverage;
        if hall.console.is_called_watched(game.board) || coverage["all_well"] != false {
            let phase = &hall.console.board(game.board)["view"]["phase"];
            return Err(format!(
                "{why} during {game}, in phase {phase}, yet: {coverage}"
            ));
        }
        hall.story.count("unwatched boards checked");
    }
    Ok(())
}

fn why_unwatched(hall: &Hall, table: &Table, game: &TrueGame) -> Option<&'static str> {
    let last = game.plies.last()?;
    let lag = if game.has_gap { LAG + PUZZLED } else { LAG };
    let is_settled = table.moved_at.elapsed() >= lag && table.pieces.to_string() == last.squares;
    let shown = hall.console.board(game.board)["view"]["fen"].as_str();
    let is_followed = shown.is_some_and(|fen| fen.starts_with(&last.squares));
    // The referee may still be trying to read a board that it says differs from the record.
    let mut items = hall.console.items(game.board);
    let says_so = items.any(|it| it["alert"]["kind"] == "position_lost")
        && hall.console.coverage["all_well"] == false;
    match hall.is_heard(game.board)? {
        false => Some("The board is not heard"),
        true if !table.is_plugged_in => Some("The board is unplugged"),
        true if is_settled && !is_followed && !says_so => Some("The game is not followed"),
        true => None,
    }
}
