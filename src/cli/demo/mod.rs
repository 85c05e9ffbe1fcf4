//! `boardwatch demo`: simulated players, watched by the real daemon.

mod chain;
mod hall;
mod narration;

use std::io;
use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use anyhow::Context;

use self::narration::{narrate, sign_in_link};
use super::options::OutputArgs;
use super::{Failure, OrBadInput};
use crate::board::Daemon;
use crate::config::{self, Config};
use crate::devices::demo::{self, DemoStep};
use crate::devices::simulator::{BoardModel, Simulator};
use crate::devices::{BoardKind, BoardSpec, SourceSpec};
use crate::server::http::ApiToken;

/// The pause after a violation: enough to read the evidence, enter a claim and accept its ruling.
const PAUSE_SECONDS: u8 = 30;

/// Practise on the console while short games are played at a simulated board, with no hardware
#[derive(clap::Args)]
pub struct Args {
    /// Where to serve the console and the feed. Port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = config::parse_address)]
    listen: SocketAddr,

    /// How long the players wait after each violation [default: 30, or 0 with --once]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u8).range(..=240))]
    pause: Option<u8>,

    /// Stop after the last game, instead of playing them all again
    #[arg(long)]
    once: bool,

    /// Run a hall of N boards, through Mosquitto and the hub
    #[arg(long, value_name = "N", conflicts_with = "once", value_parser = clap::value_parser!(u16).range(1..=200))]
    boards: Option<u16>,

    /// Watch a DGT chain of N boards, all in one process
    #[arg(long, value_name = "N", conflicts_with_all = ["once", "boards"], value_parser = clap::value_parser!(u16).range(1..=24))]
    chain: Option<u16>,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let directory = tempfile::Builder::new()
        .prefix("boardwatch-demo-")
        .tempdir();
    let directory = directory.context("cannot make a directory for the demo; set TMPDIR")?;
    let pause = Duration::from_secs(args.pause.unwrap_or(PAUSE_SECONDS).into());
    let (listen, format) = (args.listen, args.output.format());
    if let Some(boards) = args.boards {
        return hall::run(directory.path(), boards.try_into()?, listen, pause, format);
    }
    if let Some(boards) = args.chain {
        return chain::run(directory.path(), boards, listen, pause, format);
    }
    let simulator = Simulator::start(BoardModel::Dgt, directory.path().join("board"))
        .context("cannot open a pseudo-terminal for the simulated board")?;
    let state_dir = directory.path().join("state");
    let token = ApiToken::in_shell(&state_dir);
    let config = Config {
        sources: vec![SourceSpec::Board(BoardSpec {
            kind: BoardKind::Dgt,
            path: Some(simulator.path().to_owned()),
        })],
        state_dir: Some(state_dir.clone()),
        listen: args.listen,
        ..Config::default()
    };
    let daemon = Daemon::prepare(&config, None).or_bad_input()?;
    let (address, handle) = (daemon.address()?, daemon.handle());
    let link = sign_in_link(&state_dir, address)?;
    thread::spawn(move || {
        demo::wait_until_watched(&simulator);
        // Printing fails only when nobody is reading any more.
        let _ = narrate(format, &introduction(address, &link, &token))
            .and_then(|()| play_games(&simulator, &args));
        handle.stop();
        // The board stays plugged in until the daemon has gone, or it would be reported lost.
        loop {
            thread::park();
        }
    });
    Ok(daemon.run(format)?)
}

fn introduction(address: SocketAddr, link: &str, token: &str) -> String {
    format!(
        "\nThe players, board and clock are simulated, and the daemon is the real one. Open the\n\
         TD's console in a browser:\n\n  {link}\n\n\
         Below, lines that start with > are what the players do; the rest is what boardwatch makes\n\
         of it. Ctrl-C stops it. The same events are on the feed:\n\n  \
         curl -N -H \"Authorization: Bearer {token}\" http://{address}/api/events"
    )
}

fn play_games(simulator: &Simulator, args: &Args) -> io::Result<()> {
    let format = args.output.format();
    let say = |words: &str| narrate(format, &format!("{:>8}  {words}", ">"));
    let pause = args
        .pause
        .unwrap_or(if args.once { 0 } else { PAUSE_SECONDS });
    let is_pause = |step: &DemoStep| matches!(step, DemoStep::Linger);
    loop {
        for game in demo::GAMES {
            narrate(format, "")?;
            for steps in game.split_inclusive(is_pause) {
                demo::play(simulator, steps, say)?;
                if pause > 0 && steps.last().is_some_and(is_pause) {
                    say(&format!(
                        "They wait {pause} s. Try the claim in the console."
                    ))?;
                    thread::sleep(Duration::from_secs(pause.into()));
                }
            }
        }
        if args.once {
            let last = "To watch a real board, plug it in and use `boardwatch run`.";
            return narrate(format, &format!("\nThat is the demo. {last}"));
        }
    }
}
