//! The daemon at one simulated board: what games and idling cost in memory, writes and CPU.

mod bare;
pub mod daemon;
pub mod flags;
pub mod players;
pub mod plies;

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use boardwatch::unstable::simulator::{BoardModel, Simulator};

pub use bare::{BARE, be_bare};

use crate::hall::LocalHall;
use crate::process;
use crate::report::Report;
use crate::server::Server;

const PLIES: usize = 80;
/// For the board to be learnt, and the journal read and checked.
const SETTLING: Duration = Duration::from_secs(5);
const IDLING: Duration = Duration::from_secs(20);

pub fn measure(games: u32, report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let (directory, state) = (directory.path(), directory.path().join("alone"));
    play("alone", games, &state, None, report)?;
    let hall = LocalHall::open(1)?;
    play("in a hall", games, &hall.path("pi"), Some(&hall), report)?;
    for (kind, model) in [
        ("chessnut", BoardModel::Chessnut),
        ("certabo", BoardModel::Certabo),
    ] {
        let table = Simulator::start(model, directory.join(kind))?;
        idle(kind, &daemon::start(kind, &table, &state, "")?, report)?;
    }
    Ok(())
}

fn play(
    place: &str,
    games: u32,
    state: &Path,
    hall: Option<&LocalHall>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let table = Simulator::start(BoardModel::Dgt, state.with_extension("port"))?;
    let hub = hall
        .map(|hall| hall.start_hub(&hall.path("state")))
        .transpose()?;
    let config = hall
        .map(|hall| fs::read_to_string(hall.path("boards/1.toml")))
        .transpose()?;
    let daemon = daemon::start("dgt", &table, state, &config.unwrap_or_default())?;
    let mut feed = daemon.follow("events")?;
    let mut hubs_feed = hub.as_ref().map(|hub| hub.follow("events")).transpose()?;
    let written = daemon.process.written_megabytes()?;
    let (mut resident, mut private) = (0.0_f64, 0.0_f64);
    for game in 1..=games {
        players::play_to_a_flag(game.into(), PLIES, &table, &mut feed)?;
        // This shows that the uplink is at work.
        hubs_feed
            .as_mut()
            .map(|feed| feed.until(players::FLAG))
            .transpose()?;
        resident = resident.max(daemon.process.peak_megabytes()?);
        private = private.max(daemon.process.private_megabytes()?);
    }
    let written = (daemon.process.written_megabytes()? - written) / f64::from(games);
    daemon.process.stop()?;
    let stored = state.join("journal.db").metadata()?.len() as f64 / 1e6 / f64::from(games);
    println!("{place}, a game writes {written:.2} MB, and adds {stored:.2} MB to the journal");
    let words = format!(
        "{place}, over {games} games: {resident:.1} MB resident, within 20, and {private:.1} MB private, within 4"
    );
    report.target(resident <= 20.0 && private <= 4.0, &words);
    Ok(())
}

fn idle(kind: &str, daemon: &Server, report: &mut Report) -> anyhow::Result<()> {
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
