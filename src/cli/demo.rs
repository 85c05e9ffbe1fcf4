//! `boardwatch demo`: simulated players, watched by the real daemon.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::thread;

use anyhow::Context;

use super::options::Output;
use super::{Failure, OrBadInput};
use crate::config::{self, Config};
use crate::daemon::Daemon;
use crate::demo;
use crate::devices::{BoardKind, BoardSpec};
use crate::outputs::http::Token;
use crate::outputs::terminal::Format;
use crate::simulator::{Model, Simulator};

/// Watch a few short games on a simulated board, with no hardware
#[derive(clap::Args)]
pub struct Args {
    /// Where to serve the feed. Port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = config::parse_address)]
    listen: SocketAddr,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let directory = tempfile::Builder::new()
        .prefix("boardwatch-demo-")
        .tempdir();
    let directory = directory.context("cannot make a directory for the demo; set TMPDIR")?;
    let table = Simulator::start(Model::Dgt, directory.path().join("board"))
        .context("cannot open a pseudo-terminal for the simulated board")?;
    let state_dir = directory.path().join("state");
    let token = Token::in_shell(&state_dir);
    let config = Config {
        board: Some(BoardSpec {
            kind: BoardKind::Dgt,
            path: Some(table.path().to_owned()),
        }),
        state_dir: Some(state_dir),
        listen: args.listen,
        ..Config::default()
    };
    let daemon = Daemon::prepare(&config, None).or_bad_input()?;
    let (address, handle, format) = (daemon.address()?, daemon.handle(), args.output.format());
    thread::spawn(move || {
        demo::wait_until_watched(&table);
        // It fails only when nobody is reading any more.
        let _ = narrate(format, &introduction(address, &token)).and_then(|()| show(&table, format));
        handle.stop();
        // The board stays plugged in until the daemon has gone, or it would be reported lost.
        loop {
            thread::park();
        }
    });
    Ok(daemon.run(format)?)
}

fn introduction(address: SocketAddr, token: &str) -> String {
    format!(
        "\nThe players, board and clock are simulated, and the daemon is the real one. Lines that\n\
         start with > are what the players do; the rest is what boardwatch makes of it. The same\n\
         events are on the feed:\n\n  \
         curl -N -H \"Authorization: Bearer {token}\" http://{address}/api/events"
    )
}

fn show(table: &Simulator, format: Format) -> io::Result<()> {
    for game in demo::GAMES {
        narrate(format, "")?;
        demo::play(table, game, |words| {
            narrate(format, &format!("{:>8}  {words}", ">"))
        })?;
    }
    narrate(
        format,
        "\nThat is the demo. To watch a real board, plug it in and use `boardwatch run`.",
    )
}

fn narrate(format: Format, text: &str) -> io::Result<()> {
    match format {
        Format::Text => writeln!(io::stdout(), "{text}"),
        Format::Json => writeln!(io::stderr(), "{text}"),
    }
}
