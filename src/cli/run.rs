//! `boardwatch run`: the daemon.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::options::{DeviceArgs, OutputArgs, RulesArgs, StateArgs};
use super::{Failure, OrBadInput};
use crate::board::{Daemon, ManyBoards};
use crate::config::{self, Config, Role};
use crate::games::BoardNumber;
use crate::hall::hub::{self, Hub};

/// Watch a board and its clock, or many, keep the record, and serve the console and the feed
#[derive(clap::Args)]
#[command(
    after_help = "The feed's token is BOARDWATCH_TOKEN, or else the state directory's `token`."
)]
pub struct Args {
    #[command(flatten)]
    devices: DeviceArgs,

    /// The number on the table's card, or on the first of many [default: 1]
    #[arg(long, value_name = "N")]
    board_number: Option<BoardNumber>,

    /// Where to serve the console and the feed [default: 127.0.0.1:8064]
    #[arg(long, value_name = "ADDR", value_parser = config::parse_address)]
    listen: Option<SocketAddr>,

    /// Serve HTTPS with this certificate chain, in PEM
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<PathBuf>,

    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE")]
    tls_key: Option<PathBuf>,

    /// Write all that the devices send to a trace for `replay`. An earlier FILE becomes FILE.1
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    place: StateArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let file = args.devices.over(args.place.config()?);
    let config = Config {
        board_number: args.board_number.unwrap_or(file.board_number),
        listen: args.listen.unwrap_or(file.listen),
        tls_cert: args.tls_cert.or(file.tls_cert),
        tls_key: args.tls_key.or(file.tls_key),
        referee: args.rules.over(file.referee)?,
        ..file
    };
    if config.role == Role::Hub {
        let hub = hub::own_hall(config).and_then(|hall| Hub::prepare(hall, true));
        return Ok(hub.or_bad_input()?.run(args.output.format())?);
    }
    if ManyBoards::is_wanted(&config) {
        let daemon = ManyBoards::prepare(config, args.record).or_bad_input()?;
        return Ok(daemon.run(args.output.format())?);
    }
    let daemon = Daemon::prepare(&config, args.record.as_deref()).or_bad_input()?;
    Ok(daemon.run(args.output.format())?)
}
