//! `boardwatch demo --chain N`: simulated boards on one line, and one daemon for them all.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;

use super::hall::play;
use super::narration::{narrate, sign_in_link};
use crate::board::ManyBoards;
use crate::cli::{Failure, OrBadInput};
use crate::config::Config;
use crate::devices::SourceSpec;
use crate::devices::simulator::ChainSimulator;
use crate::server::terminal::OutputFormat;

pub fn run(
    directory: &Path,
    boards: u16,
    listen: SocketAddr,
    pause: Duration,
    format: OutputFormat,
) -> Result<(), Failure> {
    let chain = ChainSimulator::start(boards.into(), directory.join("chain"))
        .context("cannot open a pseudo-terminal for the simulated chain")?;
    let (chain, state_dir) = (Arc::new(chain), directory.join("state"));
    let config = Config {
        sources: vec![SourceSpec::Chain(chain.path().to_owned())],
        state_dir: Some(state_dir.clone()),
        listen,
        ..Config::default()
    };
    let daemon = ManyBoards::prepare(config, None).or_bad_input()?;
    let link = sign_in_link(&state_dir, daemon.address()?)?;
    for number in 1..=boards {
        let chain = chain.clone();
        let players = move || play(&chain.tables[usize::from(number) - 1], number, pause);
        thread::Builder::new().spawn(players)?;
    }
    let introduction = format!(
        "\nThe players and their chain of {boards} boards are simulated, and the daemon is the real\n\
         one. It takes some seconds to find them. Open the TD's console in a browser:\n\n  {link}\n\n\
         Ctrl-C stops it.\n"
    );
    narrate(format, &introduction)?;
    Ok(daemon.run(format)?)
}
