//! Two faultless players, who make random moves at a simulated board in real time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use boardwatch::unstable::simulator::Simulator;
use fastrand::Rng;
use shakmaty::{Board, Chess, Move, Position};

/// Plays game after game until `is_over`, and returns the number of plies.
pub fn play(table: &Simulator, mut dice: Rng, is_over: &AtomicBool) -> u32 {
    let mut plies = 0;
    loop {
        table.set_times(600_000, 600_000);
        wait(&mut dice, 1_500);
        table.start_clock();
        let mut position = Chess::new();
        for _ in 0..dice.u32(10..36) {
            if is_over.load(Ordering::Relaxed) {
                return plies;
            }
            let Some(next) = dice.choice(position.legal_moves()) else {
                break;
            };
            wait(&mut dice, 500);
            make(table, &position, next, &mut dice);
            wait(&mut dice, 150);
            table.press(position.turn().into());
            position.play_unchecked(next);
            plies += 1;
        }
        wait(&mut dice, 500);
        table.pause_clock();
        table.set_up(&Board::new());
    }
}

fn make(table: &Simulator, position: &Chess, next: Move, dice: &mut Rng) {
    let (before, after) = (position.board(), position.clone().play(next).unwrap());
    let differs = |square: &_| before.piece_at(*square) != after.board().piece_at(*square);
    let mut lifts: Vec<_> = before.occupied().into_iter().filter(differs).collect();
    lifts.sort_by_key(|&square| Some(square) != next.from());
    for square in lifts {
        table.lift(square);
        wait(dice, 150);
    }
    for (square, piece) in after.board().iter().filter(|(square, _)| differs(square)) {
        table.place(square, piece);
    }
}

/// From this long to twice as long.
fn wait(dice: &mut Rng, least_ms: u64) {
    thread::sleep(Duration::from_millis(dice.u64(least_ms..2 * least_ms)));
}
