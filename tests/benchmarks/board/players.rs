//! Five-minute games with every tick of the clock, played as fast as the daemon sends each move.

use std::thread::sleep;
use std::time::{Duration, Instant};

use boardwatch::unstable::simulator::Simulator;
use shakmaty::{Board, Position};

use super::daemon::Stream;
use crate::hands::dice::Dice;
use crate::hands::games::{Game, Ply};

const PLIES: usize = 80;
const SECONDS_A_MOVE: usize = 7;
/// Long enough for the last move to be judged, and for both programs to fall asleep.
pub const LULL: Duration = Duration::from_millis(30);

/// Returns how long the flag took to reach the feed.
pub fn play_to_a_flag(seed: u64, table: &Simulator, feed: &mut Stream) -> anyhow::Result<Duration> {
    let game = unfinished_game(&Dice::new(seed));
    table.set_up(&Board::new());
    table.set_times(300_000, 300_000);
    sleep(LULL);
    table.start_clock();
    for &(_, ply) in &game.past {
        (0..SECONDS_A_MOVE).for_each(|_| table.think(Duration::from_secs(1)));
        make(ply, table);
        table.press(ply.side());
        feed.until(&format!(r#""uci":"{}""#, ply.uci()))?;
    }
    sleep(LULL);
    let began = Instant::now();
    table.flag(game.turn());
    feed.until(r#""kind":"flag_fall""#)?;
    Ok(began.elapsed())
}

fn unfinished_game(dice: &Dice) -> Game {
    let mut game = Game::default();
    while game.past.len() < PLIES || game.position.is_game_over() {
        match game.choose(dice).filter(|_| game.past.len() < PLIES) {
            Some(ply) => game.play(ply),
            None => game = Game::default(),
        }
    }
    game
}

fn make(ply: Ply, table: &Simulator) {
    table.lift(ply.from);
    if let Some((square, _)) = ply.victim {
        table.lift(square);
    }
    table.place(ply.to, ply.landed());
    if let Some((from, to)) = ply.rook
        && let Some(rook) = table.lift(from)
    {
        table.place(to, rook);
    }
}
