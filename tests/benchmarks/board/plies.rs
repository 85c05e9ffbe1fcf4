//! What the daemon writes to the disk for a ply late in a very long game, against an early one.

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
/// Each figure is the mean of this many plies on either side.
const REACH: usize = 30;
/// SQLite writes whole pages, and copies its log to the database in lumps, so equal costs differ.
const TOLERANCE: f64 = 1.15;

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
            *sum += written[ply + REACH] - written[ply - REACH];
        }
    }
    let [early, late] = megabytes.map(|sum| sum * 1e3 / (2 * REACH * GAMES) as f64);
    let ratio = late / early;
    let words = format!(
        "ply 640 writes {late:.1} KB and ply 40 {early:.1} KB: {ratio:.2} times, within {TOLERANCE}"
    );
    report.target(ratio <= TOLERANCE, &words);
    Ok(())
}

/// Where there is a choice, nothing is taken, and a pawn moves just often enough to keep off the
/// fifty-move rule.
fn long_game(seed: u64) -> Option<Vec<Ply>> {
    let (dice, mut game) = (Dice::new(seed), Game::default());
    let next = |index: usize| {
        let is_slow =
            |ply: Ply| ply.is_quiet() && (ply.piece.role == Role::Pawn) == index.is_multiple_of(61);
        let ply = game
            .choose_among(&dice, is_slow)
            .or_else(|| game.choose(&dice))?;
        game.play(ply);
        Some(ply)
    };
    (0..COMPARED[1] + REACH).map(next).collect()
}
