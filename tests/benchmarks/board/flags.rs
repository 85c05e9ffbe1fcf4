//! How soon a flag's byte is on the feed, against the bare program.

use std::thread::sleep;

use boardwatch::unstable::simulator::{BoardModel, Simulator};

use super::bare::Bare;
use super::{daemon, players};
use crate::process;
use crate::report::{Report, Spread};

const RUNS: usize = 3;
/// Short games give many flags, and a p99 of few is mostly chance.
const PLIES: usize = 10;
/// Enough for the daemon's write-ahead log to reach its full size, as the bare program's has.
const WARM_UP_GAMES: u32 = 30;

pub fn measure(flags: u32, report: &mut Report) -> anyhow::Result<()> {
    for run in 1..=RUNS {
        let directory = process::directory_on_disk()?;
        let table = Simulator::start(BoardModel::Dgt, directory.path().join("port"))?;
        let daemon = daemon::start("dgt", &table, &directory.path().join("state"), "")?;
        let (mut feed, mut bare) = (daemon.follow("events")?, Bare::start(directory.path())?);
        let (mut ours, mut bares) = (Vec::new(), Vec::new());
        for game in 0..WARM_UP_GAMES + flags {
            let loser = players::play(game.into(), PLIES, &table, &mut feed)?;
            // Whichever goes first follows the game's burst of writes, so they take turns.
            for turn in game..game + 2 {
                sleep(players::PAUSE);
                match turn % 2 {
                    0 => ours.push(players::time_a_flag(loser, &table, &mut feed)?),
                    _ => bares.push(bare.time_a_byte()?),
                }
            }
        }
        let ours = Spread::print("flags", ours.split_off(WARM_UP_GAMES as usize))?;
        let bare = Spread::print("bare bytes", bares.split_off(WARM_UP_GAMES as usize))?;
        let (median, p99) = (ours.median / bare.median, ours.p99 / bare.p99);
        let words = format!(
            "run {run}: a flag takes {p99:.2} times a bare byte at p99, within 2 ({median:.2} at the median)"
        );
        report.target(p99 <= 2.0, &words);
    }
    Ok(())
}
