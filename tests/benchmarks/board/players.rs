//! Games with every tick of the clock, played as fast as the daemon sends each move.

use std::thread::sleep;
use std::time::{Duration, Instant};

use boardwatch::unstable::simulator::Simulator;
use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use shakmaty::{Board, Position};

use crate::hands::dice::Dice;
use crate::hands::games::{Game, Ply};
use crate::server::Stream;

const SECONDS_A_MOVE: usize = 7;
/// Long enough for the last move to be judged, and for every program to fall asleep.
pub const PAUSE: Duration = Duration::from_millis(30);
/// What marks a flag's alert on the feed.
pub const FLAG: &str = r#""kind":"flag_fall""#;

pub fn play_to_a_flag(
    seed: u64,
    plies: usize,
    table: &Simulator,
    feed: &mut Stream,
) -> anyhow::Result<()> {
    let loser = play(seed, plies, table, feed)?;
    sleep(PAUSE);
    time_a_flag(loser, table, feed).map(drop)
}

/// Plays the start of a five-minute game, and returns who is to move.
pub fn play(seed: u64, plies: usize, table: &Simulator, feed: &mut Stream) -> anyhow::Result<Side> {
    let game = unfinished_game(&Dice::new(seed), plies);
    begin(300_000, table);
    (game.past.iter()).try_for_each(|&(_, ply)| make(ply, table, feed))?;
    Ok(game.turn())
}

/// Returns how long the flag took to reach the feed.
pub fn time_a_flag(side: Side, table: &Simulator, feed: &mut Stream) -> anyhow::Result<Duration> {
    let began = Instant::now();
    table.flag(side);
    feed.until(FLAG)?;
    Ok(began.elapsed())
}

pub fn begin(time_each: Millis, table: &Simulator) {
    table.set_up(&Board::new());
    table.set_times(time_each, time_each);
    sleep(PAUSE);
    table.start_clock();
}

/// Returns once the move is on the feed.
pub fn make(ply: Ply, table: &Simulator, feed: &mut Stream) -> anyhow::Result<()> {
    (0..SECONDS_A_MOVE).for_each(|_| table.think(Duration::from_secs(1)));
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
    table.press(ply.side());
    feed.until(&format!(r#""uci":"{}""#, ply.uci()))
}

fn unfinished_game(dice: &Dice, plies: usize) -> Game {
    let mut game = Game::default();
    while game.past.len() < plies || game.position.is_game_over() {
        match game.choose(dice).filter(|_| game.past.len() < plies) {
            Some(ply) => game.play(ply),
            None => game = Game::default(),
        }
    }
    game
}
