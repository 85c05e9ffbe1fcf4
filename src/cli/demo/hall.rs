//! `boardwatch demo --boards N`: a daemon at each simulated board, real Mosquitto, and the hub.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::Context;

use super::narration::{narrate, sign_in_link};
use crate::cli::{Failure, OrBadInput};
use crate::config::HubConfig;
use crate::devices::demo::{self, DemoStep};
use crate::devices::simulator::{BoardModel, Simulator};
use crate::games::BoardNumber;
use crate::hall::hub::{self, Hub};
use crate::server::terminal::OutputFormat;

/// Boards start at random within this time, so that their alerts do not all come at once.
const STAGGER_MS: u64 = 15_000;

/// A board's daemon, which ends with the demo.
struct BoardProcess(Child);

impl Drop for BoardProcess {
    fn drop(&mut self) {
        // Ctrl-C may have ended the process already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(
    directory: &Path,
    boards: BoardNumber,
    listen: SocketAddr,
    pause: Duration,
    format: OutputFormat,
) -> Result<(), Failure> {
    hub::find_mosquitto().or_bad_input()?;
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?
        .local_addr()?
        .port();
    hub::init(directory, boards, "127.0.0.1", port)?;
    let config = HubConfig {
        listen,
        ..HubConfig::load(&directory.join("hub.toml"))?
    };
    let state_dir = config.state_dir.clone();
    let hub = Hub::prepare(config, true).or_bad_input()?;
    let link = sign_in_link(&state_dir, hub.address()?)?;
    let processes = (1..=boards.get()).map(|number| start_board(directory, number, pause));
    let _processes = processes.collect::<anyhow::Result<Vec<_>>>()?;
    let introduction = format!(
        "\nThe players and their {boards} boards are simulated. Each board's daemon, the broker and\n\
         the hub are the real ones. Open the TD's console in a browser:\n\n  {link}\n\n\
         Ctrl-C stops it.\n"
    );
    narrate(format, &introduction)?;
    Ok(hub.run(format)?)
}

fn start_board(directory: &Path, number: u16, pause: Duration) -> anyhow::Result<BoardProcess> {
    let simulator = Simulator::start(BoardModel::Dgt, directory.join(format!("table-{number}")))
        .context("cannot open a pseudo-terminal for a simulated board")?;
    let daemon = Command::new(env::current_exe()?)
        .args(["run", "--listen", "127.0.0.1:0", "--board"])
        .arg(format!("dgt:{}", simulator.path().display()))
        .arg("--config")
        .arg(directory.join(format!("boards/{number}.toml")))
        .arg("--state-dir")
        .arg(directory.join(format!("pi-{number}")))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let process = BoardProcess(daemon.context("cannot start a board's daemon")?);
    thread::Builder::new().spawn(move || play(&simulator, number, pause))?;
    Ok(process)
}

/// Plays the games at one of many boards, without end.
pub fn play(simulator: &Simulator, number: u16, pause: Duration) -> io::Result<()> {
    demo::wait_until_watched(simulator);
    if number > 1 {
        thread::sleep(Duration::from_millis(fastrand::u64(..STAGGER_MS)));
    }
    let games = demo::GAMES.iter().cycle().skip(usize::from(number) - 1);
    for &step in games.copied().flatten() {
        demo::play(simulator, &[step], |_| Ok(()))?;
        if matches!(step, DemoStep::Linger) {
            thread::sleep(pause);
        }
    }
    Ok(())
}
