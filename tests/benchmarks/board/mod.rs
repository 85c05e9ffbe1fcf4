//! The daemon at one simulated board: how soon a flag is on the feed, and what games and idling
//! cost in memory, writes, CPU and the time to start again.

mod bare;
mod daemon;
mod players;

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use boardwatch::unstable::simulator::{BoardModel, Simulator};

pub use bare::{BARE, be_bare};

use self::bare::Bare;
use self::daemon::Daemon;
use crate::process;
use crate::report::{Report, Spread};

const STARTS: usize = 21;
/// For the board to be learnt, and the journal read and checked.
const SETTLING: Duration = Duration::from_secs(5);
const IDLING: Duration = Duration::from_secs(20);

pub fn measure(games: u32, report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let (directory, state) = (directory.path(), directory.path().join("state"));
    let table = Simulator::start(BoardModel::Dgt, directory.join("dgt"))?;
    play(games, &table, &state, directory, report)?;
    restart(games, &table, &state, directory, report)?;
    for (kind, model) in [
        ("chessnut", BoardModel::Chessnut),
        ("certabo", BoardModel::Certabo),
    ] {
        let table = Simulator::start(model, directory.join(kind))?;
        idle(kind, &Daemon::start(kind, &table, &state)?, report)?;
    }
    Ok(())
}

fn play(
    games: u32,
    table: &Simulator,
    state: &Path,
    directory: &Path,
    report: &mut Report,
) -> anyhow::Result<()> {
    let daemon = Daemon::start("dgt", table, state)?;
    let (mut feed, mut bare) = (daemon.follow("events")?, Bare::start(directory)?);
    let written = daemon.process.written_megabytes()?;
    let (mut flags, mut bytes) = (Vec::new(), Vec::new());
    for game in 1..=games {
        flags.push(players::play_to_a_flag(game.into(), table, &mut feed)?);
        sleep(players::LULL);
        bytes.push(bare.time_a_byte()?);
        if game == 200 || game == games {
            let resident = daemon.process.resident_megabytes()?;
            let words = format!("{resident:.1} MB resident after {game} games, within 15");
            report.target(resident <= 15.0, &words);
        }
    }
    let written = (daemon.process.written_megabytes()? - written) / f64::from(games);
    let stored = state.join("journal.db").metadata()?.len() as f64 / 1e6 / f64::from(games);
    println!("a game writes {written:.2} MB, and adds {stored:.2} MB to the journal");

    let flags = Spread::print("flags", flags)?;
    let ratio = flags.p99 / Spread::print("bare bytes", bytes)?.p99;
    let words = format!("a flag takes {ratio:.2} times a bare byte at p99, within 2");
    report.target(ratio <= 2.0, &words);
    Ok(())
}

fn restart(
    games: u32,
    table: &Simulator,
    state: &Path,
    directory: &Path,
    report: &mut Report,
) -> anyhow::Result<()> {
    let time_a_start = |state: &Path| {
        let began = Instant::now();
        let _daemon = Daemon::start("dgt", table, state)?;
        anyhow::Ok(began.elapsed())
    };
    let (mut full, mut empty) = (Vec::new(), Vec::new());
    for start in 0..STARTS {
        full.push(time_a_start(state)?);
        empty.push(time_a_start(&directory.join(start.to_string()))?);
    }
    let full = Spread::print(&format!("starts with {games} games"), full)?;
    let ratio = full.median / Spread::print("starts with none", empty)?.median;
    let words = format!("watching again takes {ratio:.2} times the start with none, within 2");
    report.target(ratio <= 2.0, &words);
    Ok(())
}

fn idle(kind: &str, daemon: &Daemon, report: &mut Report) -> anyhow::Result<()> {
    sleep(SETTLING);
    let process = &daemon.process;
    let (used, written) = (process.cpu_time()?, process.written_megabytes()?);
    sleep(IDLING);
    let used = process.cpu_time()?.saturating_sub(used);
    let percent = 100.0 * used.div_duration_f64(IDLING);
    let written = process.written_megabytes()? - written;
    let resident = process.resident_megabytes()?;
    let words = format!(
        "idle at a {kind} board: {percent:.2}% of a core, under 0.5; {written} MB written; {resident:.1} MB resident"
    );
    report.target(percent < 0.5, &words);
    Ok(())
}
