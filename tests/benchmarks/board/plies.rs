//! What the daemon writes to the disk for a ply late in a very long game, against an early one.

use std::collections::HashMap;
use std::thread::sleep;

use anyhow::Context;
use boardwatch::unstable::simulator::{BoardModel, Simulator};
use boardwatch_core::chess::Side;
use shakmaty::Role;

use super::{daemon, players};
use crate::hands::dice::Dice;
use crate::hands::games::{Game, Ply};
use crate::process;
use crate::report::Report;

const GAMES: usize = 5;
const COMPARED: [usize; 2] = [40, 640];
/// Each figure is the mean of this many plies on either side, less the costliest.
const REACH: usize = 30;
/// SQLite writes whole pages, so equal costs differ.
const TOLERANCE: f64 = 1.15;
/// How often one kind of piece may land on one square.
const MAX_ARRIVALS: u32 = 5;

pub fn measure(report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let table = Simulator::start(BoardModel::Dgt, directory.path().join("port"))?;
    let daemon = daemon::start("dgt", &table, &directory.path().join("state"), "")?;
    let mut feed = daemon.follow("events")?;
    let mut megabytes = [0.0; 2];
    for plies in (0..).filter_map(long_game).take(GAMES) {
        players::begin(90 * 60_000, &table);
        let mut written = vec![daemon.process.written_megabytes()?];
        for ply in plies {
            let made = players::make(ply, &table, &mut feed);
            made.with_context(|| format!("at ply {}", written.len()))?;
            written.push(daemon.process.written_megabytes()?);
        }
        sleep(players::PAUSE);
        players::time_a_flag(Side::White, &table, &mut feed)?;
        for (sum, ply) in megabytes.iter_mut().zip(COMPARED) {
            let window = &written[ply - REACH..=ply + REACH];
            // Every few hundred plies, SQLite copies to the database what they have all logged.
            let costliest = window
                .windows(2)
                .map(|it| it[1] - it[0])
                .fold(0.0, f64::max);
            *sum += window[2 * REACH] - window[0] - costliest;
        }
    }
    let [early, late] = megabytes.map(|sum| sum * 1e3 / ((2 * REACH - 1) * GAMES) as f64);
    let ratio = late / early;
    let words = format!(
        "ply 640 writes {late:.1} KB and ply 40 {early:.1} KB: {ratio:.2} times, within {TOLERANCE}"
    );
    report.target(ratio <= TOLERANCE, &words);
    Ok(())
}

/// Where there is a choice, nothing is taken, and a pawn moves just often enough to keep off the
/// fifty-move rule. No piece keeps returning to one square, which at this speed looks like a flicker.
fn long_game(seed: u64) -> Option<Vec<Ply>> {
    let (dice, mut game) = (Dice::new(seed), Game::default());
    let mut arrivals = HashMap::new();
    let next = |index: usize| {
        let is_fresh = |ply: Ply| {
            arrivals
                .get(&(ply.piece, ply.to))
                .is_none_or(|&count| count < MAX_ARRIVALS)
        };
        let is_slow =
            |ply: Ply| ply.is_quiet() && (ply.piece.role == Role::Pawn) == index.is_multiple_of(61);
        let ply = game
            .choose_among(&dice, |ply| is_fresh(ply) && is_slow(ply))
            .or_else(|| game.choose_among(&dice, is_fresh))?;
        *arrivals.entry((ply.piece, ply.to)).or_insert(0) += 1;
        game.play(ply);
        Some(ply)
    };
    (0..COMPARED[1] + REACH).map(next).collect()
}
