//! `boardwatch hub`: set up a hall, and run it.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context, anyhow};

use super::options::OutputArgs;
use super::{Failure, OrBadInput};
use crate::config::{self, HubConfig};
use crate::devices::MAX_SOURCE_BOARDS;
use crate::games::BoardNumber;
use crate::hall::hub::{self, Hub};

/// Set up and run a hall: one feed and one console for many boards
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: HubSubcommand,
}

#[derive(clap::Subcommand)]
enum HubSubcommand {
    Init(InitArgs),
    Group(GroupArgs),
    Run(RunArgs),
    Revoke(RevokeArgs),
}

/// Write a hall's configs and credentials. Run it again to add boards: it keeps every key
#[derive(clap::Args)]
struct InitArgs {
    /// The hall's directory
    directory: PathBuf,

    /// Boards 1 to N each get a file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=5000))]
    boards: u16,

    /// This machine's name or IPv4 address, as the boards will reach it
    #[arg(long, value_parser = config::parse_host)]
    host: String,

    /// The broker's port
    #[arg(long, default_value = "8883")]
    port: NonZeroU16,
}

/// Write one file for a machine that reads several boards, with a credential for just those
#[derive(clap::Args)]
struct GroupArgs {
    /// The hall's directory
    directory: PathBuf,

    /// The number of its first board
    #[arg(long, value_name = "N")]
    first: BoardNumber,

    /// The number of its last board
    #[arg(long, value_name = "N")]
    last: BoardNumber,
}

/// Gather every board's events, and serve the feed and the console
#[derive(clap::Args)]
#[command(
    after_help = "The feed's token is BOARDWATCH_TOKEN, or else the state directory's `token`."
)]
struct RunArgs {
    /// The hall's hub.toml. Flags win over it
    #[arg(long, value_name = "FILE")]
    config: PathBuf,

    /// Where the journal and the token are kept [default: `state`, beside the config]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,

    /// Where to serve the feed and the console [default: 127.0.0.1:8065]
    #[arg(long, value_name = "ADDR", value_parser = config::parse_address)]
    listen: Option<SocketAddr>,

    /// Also start Mosquitto, with the mosquitto.conf beside the config, and keep it running
    #[arg(long)]
    with_broker: bool,

    #[command(flatten)]
    output: OutputArgs,
}

/// Shut out a lost Pi, and write a new file for its board
#[derive(clap::Args)]
struct RevokeArgs {
    /// The hall's directory
    directory: PathBuf,

    /// The board whose Pi or card is lost
    #[arg(long, value_name = "N")]
    board: BoardNumber,
}

const RELOAD: &str = "A hub that runs --with-broker notices by itself; reload any other Mosquitto.";

pub fn run(args: Args) -> Result<(), Failure> {
    match args.command {
        HubSubcommand::Init(args) => init(args),
        HubSubcommand::Group(args) => group(args),
        HubSubcommand::Run(args) => serve(args),
        HubSubcommand::Revoke(args) => revoke(args),
    }
}

fn init(args: InitArgs) -> Result<(), Failure> {
    let directory = args.directory.display();
    let last = BoardNumber::try_from(args.boards)?;
    let written = hub::init(&args.directory, last, &args.host, args.port.get())
        .with_context(|| format!("cannot set up a hall in {directory}"))
        .or_bad_input()?;
    if let Err(missing) = hub::find_mosquitto() {
        tracing::warn!("{missing}, and then run this again");
    }
    let mut stdout = io::stdout();
    let (new, kept) = (written.len(), usize::from(args.boards) - written.len());
    if kept > 0 {
        writeln!(
            stdout,
            "Boards added: {new}. Left as they were: {kept}. {RELOAD}"
        )?;
    }
    let any = SocketAddr::from((Ipv4Addr::UNSPECIFIED, HubConfig::PORT));
    Ok(writeln!(
        stdout,
        "Copy each {directory}/boards/N.toml to that board's SD card as boardwatch.toml. Then:\n\n  \
         boardwatch hub run --config {directory}/hub.toml --with-broker --listen {any}"
    )?)
}

fn group(
    GroupArgs {
        directory,
        first,
        last,
    }: GroupArgs,
) -> Result<(), Failure> {
    if !(1..MAX_SOURCE_BOARDS).contains(&usize::from(last.get().saturating_sub(first.get()))) {
        let cause = anyhow!("--last must be above --first, for at most {MAX_SOURCE_BOARDS} boards");
        return Err(Failure::BadInput(cause));
    }
    let file = hub::group(&directory, first..=last)
        .with_context(|| format!("cannot add boards to {}", directory.display()))
        .or_bad_input()?;
    Ok(writeln!(
        io::stdout(),
        "Copy {} to the machine that reads boards {first} to {last}. {RELOAD}",
        file.display()
    )?)
}

fn serve(args: RunArgs) -> Result<(), Failure> {
    let file = HubConfig::load(&args.config).or_bad_input()?;
    let config = HubConfig {
        state_dir: args.state_dir.unwrap_or(file.state_dir),
        listen: args.listen.unwrap_or(file.listen),
        ..file
    };
    let hub = Hub::prepare(config, args.with_broker).or_bad_input()?;
    Ok(hub.run(args.output.format())?)
}

fn revoke(RevokeArgs { directory, board }: RevokeArgs) -> Result<(), Failure> {
    let files = hub::revoke(&directory, board)
        .with_context(|| format!("cannot revoke a board of {}", directory.display()))
        .or_bad_input()?;
    let files: Vec<_> = files.iter().map(|it| it.display().to_string()).collect();
    Ok(writeln!(
        io::stdout(),
        "Board {board}'s old credential is revoked. {RELOAD}\n\
         Copy the new {} to the card that takes its place.",
        files.join(" or ")
    )?)
}
